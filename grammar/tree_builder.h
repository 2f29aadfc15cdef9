// Makes the nodes and collects the messages of one parse.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <new>
#include <string>
#include <string_view>
#include <vector>

#include "grammar/ast.h"
#include "grammar/source_message.h"
#include "grammar/tree_memory.h"

namespace minphp {

// A piece of the source and its line. It has no constructor, because it sits in the union of the parser's values.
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
  // Written as {first, second}. With the count known, making a node takes no loop.
  template <std::size_t count>
  using Children = Node* const (&)[count];

  TreeBuilder(std::string_view source, TreeMemory& memory) : source_(source), memory_(memory) {}

  // The last token read, with the line that the lexer has reached.
  [[nodiscard]] Lexeme position() const { return position_; }
  void move_to(Lexeme position) { position_ = position; }

  Node* node(NodeKind kind) { return new (memory_.allocate(sizeof(Node))) Node(kind, position_.line); }
  template <std::size_t count>
  Node* node(NodeKind kind, Children<count> children) {
    return make<Node, count>(kind, children);
  }
  template <typename Flags, std::size_t count>
  Node* node(NodeKind kind, Flags flags, Children<count> children) {
    return with_flags(node(kind, children), flags);
  }
  // A node that can take a doc comment and attributes.
  template <std::size_t count>
  Node* headed(NodeKind kind, Children<count> children) {
    return make<HeadedNode, count>(kind, children);
  }
  Node* headed_copy(NodeKind kind, const Node& original);

  // These take their text and their line from `name`.
  Node* named(NodeKind kind, Lexeme name) {
    return new (memory_.allocate(sizeof(Node))) Node(kind, name.line, name.text());
  }
  template <std::size_t count>
  Node* named(NodeKind kind, Lexeme name, Children<count> children) {
    Node* made = headed(kind, children);
    made->headed().name = name.text();
    made->line = name.line;
    return made;
  }
  Node* string(Lexeme text) { return named(NodeKind::String, text); }
  Node* name(Lexeme text, NameKind kind = NameKind::Plain) { return with_flags(named(NodeKind::Name, text), kind); }
  Node* variable(Lexeme token) { return node(NodeKind::Variable, {string(token.without_prefix(1))}); }
  Node* empty_string() { return string(Lexeme::of("", position_.line)); }

  // Only a node made by list() can be appended to.
  Node* list() { return node(NodeKind::List); }
  template <std::size_t count>
  Node* list(NodeKind kind, Children<count> children) {
    return make<Node, smallest_list>(kind, children);
  }
  template <std::size_t count>
  Node* list(Children<count> children) {
    return list(NodeKind::List, children);
  }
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
  [[nodiscard]] std::size_t bytes() const { return memory_.bytes(); }
  [[nodiscard]] bool failed() const { return failed_; }
  std::vector<SourceMessage> take_messages();

 private:
  // A list stores no capacity. That is 0, or this, or the least power of two that holds the list.
  static constexpr std::size_t smallest_list = 4;

  template <typename Made, std::size_t capacity, std::size_t count>
  [[gnu::noinline]] Node* make(NodeKind kind, Children<count> children) {
    static_assert(count <= capacity);
    auto* const place = static_cast<Made*>(memory_.allocate(sizeof(Made) + (capacity * sizeof(Node*))));
    auto* const slots = reinterpret_cast<Node**>(place + 1);
    std::uint32_t line = position_.line;
    bool holds_yield = false;
#pragma GCC unroll 4
    for (std::size_t i = 1; i <= count; ++i) {
      const Node* child = slots[count - i] = children[count - i];
      if (child == nullptr) continue;
      line = child->line;
      holds_yield |= child->holds_yield;
    }
    Node* made = new (place) Made(kind, line, std::span(slots, count));
    const bool has_own_scope = kind >= NodeKind::Function && kind <= NodeKind::Class;
    made->holds_yield = kind == NodeKind::Yield || kind == NodeKind::YieldFrom || (holds_yield && !has_own_scope);
    return made;
  }
  [[nodiscard]] std::uint32_t column_of(const char* at) const;

  std::string_view source_;
  TreeMemory& memory_;
  Lexeme position_{nullptr, 0, 1};
  std::vector<SourceMessage> messages_;
  std::vector<SourceMessage> late_messages_;
  bool failed_ = false;
};

}  // namespace minphp
