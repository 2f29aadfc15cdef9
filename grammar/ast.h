// The syntax tree. One node type serves every kind; node_kinds.def says what each kind holds.
#pragma once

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

struct Node {
  NodeKind kind = NodeKind::List;
  bool parenthesized = false;
  bool holds_yield = false;  // it is one, or has one that is not in a nested function or class
  std::uint32_t flags = 0;
  // PHP's rule, which its messages show: the line of the first child, or else the lexer's line when the node is made.
  // A function, class or hook starts at its keyword.
  std::uint32_t line = 0;
  std::uint32_t end_line = 0;
  std::span<Node*> children;
  std::string_view text;
  union {
    std::int64_t integer = 0;
    double real;
  };
  std::string_view doc_comment;
  Node* attributes = nullptr;

  [[nodiscard]] const Node* child(std::size_t index) const { return children[index]; }
  [[nodiscard]] bool is(NodeKind other) const { return kind == other; }
  template <typename Enum>
  [[nodiscard]] Enum flags_as() const {
    return static_cast<Enum>(flags);
  }
};

}  // namespace minphp
