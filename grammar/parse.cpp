#include "grammar/parse.h"

#include <limits>

#include "grammar/parser_actions.h"

namespace minphp {
namespace {

Lexer start_lexer(std::string_view source, SourceKind kind) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (kind == SourceKind::Code) return {source, Lexer::Mode::Code};
  if (source.starts_with(byte_order_mark)) source.remove_prefix(byte_order_mark.size());
  const std::size_t newline = source.starts_with("#!") ? source.find('\n') : std::string_view::npos;
  if (newline == std::string_view::npos) return {source, Lexer::Mode::Html};
  return {source.substr(newline + 1), Lexer::Mode::Html, 2};
}

}  // namespace

SyntaxTree parse(std::string_view source, SourceKind kind) {
  constexpr std::size_t first_arena_block = 4096;
  SyntaxTree result{std::make_unique<std::pmr::monotonic_buffer_resource>(first_arena_block)};
  TreeBuilder tree(source, *result.arena);
  if (source.size() >= std::numeric_limits<std::uint32_t>::max()) {
    tree.compile_error("Source code must be smaller than 4 GB");
  } else {
    TokenStream tokens(source, start_lexer(source, kind), tree);
    const Node* root = run_parser(tokens, tree);
    if (!tree.failed()) result.root = root;
  }
  result.last_line = tree.position().line;
  result.messages = tree.take_messages();
  return result;
}

}  // namespace minphp
