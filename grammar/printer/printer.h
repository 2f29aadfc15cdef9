// The class behind to_source(). The files of this folder each print one family of nodes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "grammar/source_printer.h"

namespace minphp {

class Printer {
 public:
  // How tightly an operator binds, loosest first. One that binds more loosely than its place asks gets parentheses.
  enum class Binding : std::uint8_t {
    Any,
    Xor,
    Print,
    Yield,
    YieldFrom,
    Assign,
    Conditional,
    Coalesce,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Comparison,
    Pipe,
    Concat,
    Shift,
    Sum,
    Product,
    Unary,
    Power,
    Element,
  };

  explicit Printer(const Respellings& respellings) : respellings_(respellings) {}

  // Any node, or nothing for null.
  void print(const Node* node, Binding place = Binding::Any);
  std::string take() { return std::move(out_); }

 private:
  void put(std::string_view text) { out_ += text; }
  void put(std::string_view before, const Node* node, std::string_view after = {});
  void put_if_present(std::string_view before, const Node* node, std::string_view after = {});
  void separated(const Node* list, std::string_view separator = ", ");
  void name_list(const Node& list, std::string_view separator = ", ");

  // Each of these four returns false for a kind that belongs to another.
  bool operation(const Node& node, Binding place);
  bool literal(const Node& node);
  bool access(const Node& node);
  bool declaration(const Node& node);

  enum class Grouping : std::uint8_t { Left, Right, None };
  void infix(const Node& node, std::string_view op, Binding binding, Grouping grouping, Binding place);
  void prefix(const Node& node, std::string_view op, Binding binding, Binding place);
  void binary(const Node& node, Binding place);
  void step(const Node& node, Binding place);
  void conditional(const Node& node, Binding place);
  void yield(const Node& node, Binding place);
  void match(const Node& node);
  void member_name(const Node& name);
  void plain_name(const Node& name);
  void callee_or_class(const Node& node);
  void instantiation(const Node& node);

  void real(double value);
  void string(std::string_view text);
  void escaped(std::string_view text, char quote);
  void interpolation(const Node& node, char quote);

  void indent();
  void statements(const Node* node);
  void block(const Node* node);
  void statement(const Node& node);
  void if_statement(const Node& node);
  void for_statement(const Node& node);
  void switch_statement(const Node& node);
  void try_statement(const Node& node);

  void attributes(const Node& node, bool on_own_lines);
  void modifiers(std::uint32_t flags);
  void function(const Node& node);
  void parameter(const Node& node);
  void properties(const Node& node);
  void hooks(const Node* list);
  void class_declaration(const Node& node);
  void class_tail(const Node& node);
  void trait_rule(const Node& node);

  // Bounds the native stack, which may be a coroutine's small one.
  static constexpr int deepest = 256;

  std::string out_;
  int indentation_ = 0;
  int depth_ = 0;
  const Respellings& respellings_;
};

}  // namespace minphp
