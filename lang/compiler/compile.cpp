#include "lang/compiler/compile.h"

#include <cassert>

#include "lang/bytecode/verifier.h"
#include "lang/compiler/file_compiler.h"
#include "lang/compiler/function_compiler.h"
#include "lang/compiler/race_hooks.h"

namespace minphp {
namespace {

// Whether a function or a class is among the statements, or in the blocks and namespaces among them.
bool declares_a_name(const Node& root) {
  absl::InlinedVector<const Node*, 4> blocks{&root};
  while (!blocks.empty()) {
    const Node& block = *blocks.back();
    blocks.pop_back();
    for (const Node* statement : block.children()) {
      if (statement == nullptr) continue;
      if (statement->is(NodeKind::Function) || statement->is(NodeKind::Class)) return true;
      if (statement->is(NodeKind::List) || statement->is(NodeKind::Namespace)) blocks.push_back(statement);
    }
  }
  return false;
}

}  // namespace

void FileCompiler::fail_with(std::uint32_t line, TextPieces message) {
  file.messages.push_back({SourceMessage::Kind::Fatal, join_pieces(message), line});
  throw CompileFailure{};
}

void FileCompiler::check_limits(const Node& node, const char* frame) {
  if (frame < deepest_frame_) {
    if (environment.native_stack_is_low())
      fail(node.line, "Maximum call stack size reached during compilation. Try splitting expression");
    deepest_frame_ = frame;
  }
  if (bytes_made() < bytes_at_next_question_) return;
  literals.forget_texts_if_many();
  const std::size_t outside_engine = literals.are_counted() ? instruction_bytes_ : bytes_made();
  if (environment.must_stop(tree_bytes + outside_engine)) fail(node.line, stopped_message);
  bytes_at_next_question_ = bytes_made() + bytes_between_questions;
}

void FileCompiler::compile_script(const Node& root, std::uint32_t last_line) {
  std::string_view in_namespace;
  note_hoisted_functions(root, in_namespace);
  function = &add_function(FunctionCode::Kind::Script, 1);
  function->end_line = last_line;
  FunctionCompiler(*this, *function).compile_script(root);
  file.script = function;
}

std::shared_ptr<CompiledFile> compile(std::string_view source, const CompileOptions& options,
                                      CompileEnvironment& environment) {
  auto file = std::make_shared<CompiledFile>();
  SyntaxTree tree = parse(
      source, options.kind, [&environment](std::size_t bytes) { return environment.must_stop(bytes); },
      options.has_short_tags);
  LiteralMaker literals(*file, tree.root != nullptr && !declares_a_name(*tree.root) ? options.engine_heap : nullptr);
  file->path = literals.intern(options.path);
  file->messages = std::move(tree.messages);
  if (tree.root == nullptr) return file;
  if (options.detects_races) race_hooks::insert(tree, environment);
  try {
    FileCompiler compiler(*file, literals, options, environment);
    compiler.tree_bytes = tree.memory.bytes();
    compiler.compile_script(*tree.root, tree.last_line);
  } catch (const CompileFailure&) {
    file->script = nullptr;
    file->hoisted.clear();
    file->constants.clear();
    file->classes.clear();
    file->functions.clear();
  }
  assert((file->script == nullptr || passes_verifier(*file)) && "the compiler makes only sound bytecode");
  return file;
}

}  // namespace minphp
