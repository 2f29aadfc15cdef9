// The syntax tree
//
// One node type serves every kind; node_kinds.def says what each kind holds. A source has about as many nodes as
// tokens, and the time to compile a large one goes with the memory that they take. So a Node has room for only one of a
// number, a text and a list of children. The few that need more, such as declarations, are Headed nodes.
#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "grammar/modifiers.h"
#include "grammar/operators.h"

namespace minphp {

enum class NodeKind : std::uint8_t {
#define MINPHP_NODE(name, shape) name,
#include "grammar/node_kinds.def"
};

enum class NameKind : std::uint8_t { Plain, FullyQualified, Relative };
enum class MagicConstant : std::uint8_t { Line, File, Directory, Class, Trait, Method, Function, Property, Namespace };
enum class ArraySyntax : std::uint8_t { Short, Long, List };
enum class ImportKind : std::uint8_t { Class, Function, Constant };

struct HeadedNode;

struct Node {
  Node(NodeKind of_kind, std::uint32_t at_line, std::span<Node*> children = {}) : line(at_line), kind(of_kind) {
    set_children(children);
  }
  Node(NodeKind of_kind, std::uint32_t at_line, std::string_view text)
      : line(at_line), kind(of_kind), form_(Form::Text) {
    set_text(text);
  }

  [[nodiscard]] std::int64_t integer() const { return integer_; }
  [[nodiscard]] double real() const { return real_; }
  // What a node does not have reads as empty, null or 0.
  [[nodiscard]] std::span<Node*> children() const { return {children_, form_ == Form::Text ? 0 : size_}; }
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] std::string_view doc_comment() const;
  [[nodiscard]] const Node* attributes() const;
  [[nodiscard]] std::uint32_t end_line() const;

  [[nodiscard]] const Node* child(std::size_t index) const {
    assert(index < children().size() && "the node has the children that node_kinds.def gives its kind");
    return children_[index];
  }
  [[nodiscard]] bool is(NodeKind other) const { return kind == other; }
  template <typename Enum>
  [[nodiscard]] Enum flags_as() const {
    return static_cast<Enum>(flags);
  }

  // These two are for a node without text or children.
  void set_integer(std::int64_t value) { integer_ = value; }
  void set_real(double value) { real_ = value; }
  void set_children(std::span<Node*> children) {
    assert(form_ != Form::Text && "only a HeadedNode has both text and children");
    children_ = children.data();
    size_ = static_cast<std::uint32_t>(children.size());
  }
  void set_text(std::string_view text);
  // The node must be one.
  HeadedNode& headed();

  std::uint32_t flags = 0;
  // PHP's rule, which its messages show: the line of the first child, or else the lexer's line when the node is made.
  // A function, class or hook starts at its keyword.
  std::uint32_t line;
  NodeKind kind;
  bool parenthesized = false;
  bool holds_yield = false;  // it is one, or has one that is not in a nested function or class

 private:
  friend struct HeadedNode;
  enum class Form : std::uint8_t { Plain, Text, Headed };

  [[nodiscard]] const HeadedNode* if_headed() const;

  Form form_ = Form::Plain;
  std::uint32_t size_ = 0;  // of the children or of the text
  union {
    Node** children_ = nullptr;
    const char* text_;
    std::int64_t integer_;
    double real_;
  };
};
static_assert(sizeof(Node) <= 24);

// A node that has more than its children.
struct HeadedNode : Node {
  HeadedNode(NodeKind of_kind, std::uint32_t at_line, std::span<Node*> children) : Node(of_kind, at_line, children) {
    form_ = Form::Headed;
  }

  std::string_view name;  // what text() gives
  std::string_view comment;
  const Node* attribute_groups = nullptr;
  std::uint32_t last_line = 0;
};

inline const HeadedNode* Node::if_headed() const {
  return form_ == Form::Headed ? static_cast<const HeadedNode*>(this) : nullptr;
}

inline HeadedNode& Node::headed() {
  assert(form_ == Form::Headed && "the node was made with room for more than its children");
  return static_cast<HeadedNode&>(*this);
}

inline std::string_view Node::text() const {
  if (form_ == Form::Text) return {text_, size_};
  return if_headed() != nullptr ? if_headed()->name : std::string_view();
}

inline void Node::set_text(std::string_view text) {
  if (form_ != Form::Text) {
    headed().name = text;
    return;
  }
  text_ = text.data();
  size_ = static_cast<std::uint32_t>(text.size());
}

inline std::string_view Node::doc_comment() const {
  return if_headed() != nullptr ? if_headed()->comment : std::string_view();
}
inline const Node* Node::attributes() const { return if_headed() != nullptr ? if_headed()->attribute_groups : nullptr; }
inline std::uint32_t Node::end_line() const { return if_headed() != nullptr ? if_headed()->last_line : 0; }

}  // namespace minphp
