// Makes the nodes and collects the messages of one parse.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory_resource>
#include <string>
#include <string_view>
#include <vector>

#include "grammar/ast.h"
#include "grammar/source_message.h"

namespace minphp {

// A piece of the source and its line. It has no constructor, because it sits in Bison's union.
struct Lexeme {
  const char* start;
  std::uint32_t size;
  std::uint32_t line;

  static Lexeme of(std::string_view text, std::uint32_t line) {
    return {text.data(), static_cast<std::uint32_t>(text.size()), line};
  }
  [[nodiscard]] std::string_view text() const { return {start, size}; }
  [[nodiscard]] Lexeme without_prefix(std::uint32_t length) const { return {start + length, size - length, line}; }
};

class TreeBuilder {
 public:
  using Children = std::initializer_list<Node*>;

  TreeBuilder(std::string_view source, std::pmr::memory_resource& arena) : source_(source), arena_(arena) {}

  // The last token read, with the line that the lexer has reached.
  [[nodiscard]] Lexeme position() const { return position_; }
  void move_to(Lexeme position) { position_ = position; }

  Node* node(NodeKind kind, Children children = {});
  template <typename Flags>
  Node* node(NodeKind kind, Flags flags, Children children) {
    return with_flags(node(kind, children), flags);
  }
  // A node that takes its text and its line from `name`.
  Node* named(NodeKind kind, Lexeme name, Children children = {});
  Node* string(Lexeme text) { return named(NodeKind::String, text); }
  Node* name(Lexeme text, NameKind kind = NameKind::Plain) { return with_flags(named(NodeKind::Name, text), kind); }
  Node* variable(Lexeme token) { return node(NodeKind::Variable, {string(token.without_prefix(1))}); }

  // Only a node made by list() can be appended to.
  Node* list(NodeKind kind, Children children);
  Node* list(Children children = {}) { return list(NodeKind::List, children); }
  Node* append(Node* list, Node* child);

  // Adds to the flags of `node`.
  template <typename Flags>
  static Node* with_flags(Node* node, Flags flags) {
    node->flags |= static_cast<std::uint32_t>(flags);
    return node;
  }

  // These give text that lives as long as the tree.
  char* allocate_text(std::size_t size);
  std::string_view join(std::initializer_list<std::string_view> pieces);

  // The first error is final: all that is reported after it is dropped, and the parser reads no further.
  void report(SourceMessage::Kind kind, std::string text, Lexeme where);
  void parse_error(std::string text, Lexeme where);
  void compile_error(std::string text);
  // PHP finds this one while compiling: it follows the lexer's messages, and a syntax error hides it.
  void deprecate_when_parsed(std::string text, Lexeme where);
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] bool failed() const { return failed_; }
  std::vector<SourceMessage> take_messages();

 private:
  void* allocate(std::size_t bytes, std::size_t alignment) {
    bytes_ += bytes;
    return arena_.allocate(bytes, alignment);
  }
  Node* make(NodeKind kind, Children children, std::size_t capacity);
  [[nodiscard]] std::uint32_t column_of(const char* at) const;

  std::string_view source_;
  std::pmr::memory_resource& arena_;
  Lexeme position_{nullptr, 0, 1};
  std::vector<SourceMessage> messages_;
  std::vector<SourceMessage> late_messages_;
  std::size_t bytes_ = 0;
  bool failed_ = false;
};

}  // namespace minphp
