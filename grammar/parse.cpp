#include "grammar/parse.h"

#include <limits>

#include "base/platform/memory.h"
#include "grammar/parser_actions.h"

namespace minphp {
namespace {

// A large source's tree is written once from end to end, and huge pages spare it most of its page faults.
class TreeMemory final : public std::pmr::memory_resource {
  static constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

  static std::size_t alignment_for(std::size_t bytes, std::size_t alignment) {
    return bytes >= huge_page_bytes ? huge_page_bytes : alignment;
  }
  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    void* const block = std::pmr::new_delete_resource()->allocate(bytes, alignment_for(bytes, alignment));
    if (bytes >= huge_page_bytes) platform::prefer_huge_pages(block, bytes);
    return block;
  }
  void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override {
    std::pmr::new_delete_resource()->deallocate(block, bytes, alignment_for(bytes, alignment));
  }
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

Lexer start_lexer(std::string_view source, SourceKind kind) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (kind == SourceKind::Code) return {source, Lexer::Mode::Code};
  if (source.starts_with(byte_order_mark)) source.remove_prefix(byte_order_mark.size());
  const std::size_t newline = source.starts_with("#!") ? source.find('\n') : std::string_view::npos;
  if (newline == std::string_view::npos) return {source, Lexer::Mode::Html};
  return {source.substr(newline + 1), Lexer::Mode::Html, 2};
}

}  // namespace

SyntaxTree parse(std::string_view source, SourceKind kind, const std::function<bool(std::size_t)>& must_stop) {
  constexpr std::size_t first_arena_block = 4096;
  static TreeMemory memory;
  SyntaxTree result{std::make_unique<std::pmr::monotonic_buffer_resource>(first_arena_block, &memory)};
  TreeBuilder tree(source, *result.arena);
  if (source.size() >= std::numeric_limits<std::uint32_t>::max()) {
    tree.compile_error("Source code must be smaller than 4 GB");
  } else {
    TokenStream tokens(source, start_lexer(source, kind), tree);
    tokens.must_stop = must_stop;
    const Node* root = run_parser(tokens, tree);
    if (!tree.failed()) result.root = root;
  }
  result.bytes = tree.bytes();
  result.last_line = tree.position().line;
  result.messages = tree.take_messages();
  return result;
}

}  // namespace minphp
