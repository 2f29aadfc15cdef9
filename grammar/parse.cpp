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

SyntaxTree parse(std::string_view source, SourceKind kind, const std::function<bool(std::size_t)>& must_stop,
                 bool has_short_tags) {
  constexpr std::size_t tree_bytes_for_each_byte = 24;  // of dense code
  SyntaxTree result{TreeMemory(source.size() * tree_bytes_for_each_byte)};
  TreeBuilder tree(source, result.memory);
  if (source.size() >= std::numeric_limits<std::uint32_t>::max()) {
    tree.compile_error("Source code must be smaller than 4 GB");
  } else {
    Lexer lexer = start_lexer(source, kind);
    lexer.allow_short_tags(has_short_tags);
    TokenStream tokens(source, std::move(lexer), tree, must_stop);
    const Node* root = run_parser(tokens, tree);
    if (!tree.failed()) result.root = root;
  }
  result.last_line = tree.position().line;
  result.messages = tree.take_messages();
  return result;
}

}  // namespace minphp
