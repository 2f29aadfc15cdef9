// Turns the statements and expressions of one function into instructions.
//
// Compiling an expression emits its instructions, and gives the Operand in which its value will be. For a variable that
// is the local itself, with no copy, so it is read only when the instruction that uses it runs, as in PHP.
//
// Any other value is in a constant or a temporary. Temporaries are allocated as a stack, whose height is Emitter::top.
// A function notes the height as its `mark`, compiles its operands, and calls produce(), which gives up all from the
// mark on and puts the result there. So `$a * 2 + $b * 3` takes T0 and T1, and leaves its sum in T0.
//
// A condition gives no value but jumps (conditions.cpp), and what is written to is first described as a Path
// (variables.cpp). The methods are grouped below by the file that defines them.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "lang/compiler/emitter.h"
#include "lang/compiler/file_compiler.h"

namespace minphp {

class FunctionCompiler {
 public:
  FunctionCompiler(FileCompiler& file, FunctionCode& code) : file_(file), code_(code), out_(code, file.literals) {}

  // bodies.cpp
  void compile_script(const Node& root);
  // A block, the expression after =>, or null for an abstract method.
  void compile_body(const Node* body);
  void compile_initializer(const Node& expression);

 private:
  // A statement that encloses the one being compiled, and that a jump out of it must deal with.
  struct Scope {
    enum class Kind : std::uint8_t { Loop, Switch, Try, Finally };
    Kind kind;
    const Node* node;
    Operand held;  // a loop's walk, a switch's subject, or a try's first temporary
    Label exit{};
    Label next{};
    std::optional<Label> catches;
    std::optional<Label> finally;
    std::uint32_t start = 0;  // of the range of instructions that it now guards
  };

  // The links of `$a->b[c]`, with their names and keys evaluated but nothing fetched yet.
  struct Link {
    enum class Kind : std::uint8_t { Element, Property, StaticProperty, Variable, Global };
    Kind kind;
    Operand key;
    std::uint32_t line;
  };
  struct Path {
    enum class Base : std::uint8_t {
      Writable,   // a variable, or what a call gives
      Result,     // of `new` or its like: only an argument of an unknown callee may go into it by reference
      Temporary,  // any other value
      Inlined,    // see inlined_calls.cpp
    };
    Operand base;  // the class, if the first link is a static property
    absl::InlinedVector<Link, 3> links;
    Base base_kind = Base::Writable;
  };
  // Where a ?-> that meets null goes.
  using Chain = std::optional<Label>;

  // The right side of an assignment: an expression that is yet to be compiled, or else an operand.
  struct RightSide {
    const Node* node = nullptr;
    Operand operand;
  };
  enum class Use : bool { Discarded, Kept };

  // How a call names what it calls.
  struct Callee {
    Op call;  // finds the callee and calls it
    Op find;  // only finds it, where that must come before the arguments
    Operand b;
    Operand c;
    FileCompiler::KnownFunction known;
  };

  // Whether PHP compiles a call into an instruction of its own. WhenRead is for its frameless calls, which it makes
  // only where the result is not written to.
  enum class Inlining : std::uint8_t { Never, WhenRead, Always };

  template <typename... Pieces>
  [[noreturn]] void fail(const Pieces&... message) {
    file_.fail(out_.line, message...);
  }

  // bodies.cpp
  void top_statement(const Node& node, const Node& root);
  void namespace_statement(const Node& node, const Node& root);
  void declare_statement(const Node& node);
  void constant_statement(const Node& node);
  void class_statement(const Node& node, bool is_top_level);
  void assign_promoted_properties();
  void final_return();
  void return_statement(const Node* value);
  void check_return_statement(const Node* value);

  // statements.cpp
  void statement(const Node* node);
  void plain_statement(const Node& node);
  void if_statement(const Node& node);
  void count_step();
  void loop(const Node& node, const Node* body, const Node* conditions, const Node* steps, bool tests_first);
  void foreach_statement(const Node& node);
  void switch_statement(const Node& node);
  void global_statement(const Node& variable);
  void static_statement(const Node& node);

  // jumps.cpp
  void try_statement(const Node& node);
  void catch_clause(const Node& clause, Operand exception, Label done);
  void close_ranges(Scope& scope);
  // Leaves the scopes from the innermost to `depth`, and gives where `result` then is.
  Operand leave_scopes(std::size_t depth, Operand result = {});
  void reopen_scopes(std::size_t depth);
  void break_statement(const Node& node);
  void goto_statement(const Node& node);
  struct GotoLabel {
    const Node* node;
    Label label;
    std::vector<const Node*> enclosing;  // loops, switches, try statements and finally blocks
  };
  const GotoLabel* find_label(std::string_view name);
  void collect_labels(const Node* node, std::vector<const Node*>& enclosing);

  // expressions.cpp
  Operand expression(const Node& node);
  Operand other_expression(const Node& node, std::uint32_t mark);
  void discard(const Node& node);
  // Emits an instruction whose result takes the place of the temporaries from `mark` up.
  template <typename Mode = int>
  Operand produce(std::uint32_t mark, Op op, Operand b = {}, Operand c = {}, Mode mode = {}) {
    const Operand result = result_at(mark);
    out_.emit(op, result, b, c).with_mode(mode);
    return result;
  }
  Operand result_at(std::uint32_t mark);
  void copy_to(Operand target, Operand value);
  Operand in_temporary(Operand value);
  Operand binary(const Node& node);
  Operand operation(std::uint32_t mark, BinaryOperator operation, Operand left, Operand right);
  Operand concatenation(std::span<const Node* const> terms, bool converts_at_once);
  Operand unary(const Node& node);
  Operand constant(const Node& node);
  Operand class_constant(const Node& node, std::uint32_t mark);
  Operand class_name(const Node& node);
  Operand class_reference(const Node& node, Chain* chain, bool loads = true);
  Operand closure(const Node& node);
  Operand yield(const Node& node);
  Operand silence(const Node& node);

  // conditions.cpp
  // Jumps if the condition's truth is `when`.
  void branch(const Node& condition, bool when, Label target);
  void branch_on_comparison(BinaryOperator operation, Operand left, Operand right, bool when, Label target);
  void branch_on_presence(const Node& node, bool when, Label target);
  void branch_on_value(Operand value, bool when, Label target);
  void jump_if_type(Operand value, TypeMask types, bool when, Label target, bool quiet = false);
  Operand truth(const Node& condition);
  Operand conditional(const Node& node);
  Operand coalesce(const Node& node);
  Operand match(const Node& node);
  // Goes to the label of the first condition that the subject equals, or else to `otherwise`.
  void select(Operand subject, std::span<const std::pair<const Node*, Label>> cases, bool strict, Label otherwise);

  // variables.cpp
  Operand this_operand();
  Path path_of(const Node& node, Access access, Chain& chain);
  Path write_path(const Node& node, Access access);
  void check_writable(const Node& node);
  Operand member_name(const Node& name);
  // The value at the end of the path, or its place.
  Operand fetch(const Path& path, Access access, Operand result);
  // Fetches all of the path but its last link, and gives the array or object that this link is applied to.
  Operand container_of(const Path& path, Access access);
  Operand fetch_link(Operand container, const Link& link, std::uint8_t mode, Operand result);
  Operand read(const Node& node, Access access, Chain& chain);
  Operand read(const Node& node, Access access);
  Operand reference_to(const Node& node);
  Operand reference_to(const Path& path, Operand result);
  void unset(const Node& node);

  // assignments.cpp
  Operand assign(const Node& target, RightSide right, Use use);
  Operand value_of(RightSide right) { return right.node != nullptr ? expression(*right.node) : right.operand; }
  // Emits the one of `ops` that fits the end of the path: they are for a place, an element, a property and a static
  // property, in that order.
  Operand store(const Path& path, const std::array<Op, 4>& ops, Access access, Operand value, Use use, int mode = 0);
  Operand assign_reference(const Node& target, RightSide right, Use use);
  Operand modify(const Node& node, Use use);
  Operand assign_if_null(const Node& node);
  Operand step(const Node& node, Use use);
  Operand assign_to_pattern(const Node& pattern, RightSide right, Use use);
  // For a pattern that takes references. It gives the reference to the source.
  Operand share_with_pattern(const Node& pattern, const Node& source);
  bool assign_pairwise(const Node& pattern, const Node& array);
  void destructure(const Node& pattern, Operand value);
  void check_pattern(const Node& pattern);

  // arrays.cpp
  Operand array(const Node& node);
  Operand array_by_items(const Node& node);
  // Operands that still have their values when the last has been evaluated.
  Operands operand_list(std::span<const Node* const> nodes);

  // calls.cpp
  Operand call(const Node& node, Chain& chain);
  Operand call_keeping_reference(const Node& node);
  // Whether a by-reference parameter takes it, though it is no variable: with a notice, unless it gives a reference.
  bool gives_result(const Node& node);
  Operand result_argument(const Node& node);
  bool passes_one_way_only(const Node& argument);
  Callee function_callee(const Node& name);
  Callee static_callee(const Node& node, Chain& chain);
  std::optional<Callee> parent_hook_callee(const Node& node);
  Operand instantiation(const Node& node);
  Operand pipe(const Node& node);
  Operand assertion(const Node& node, const Callee& callee);
  Operand callback_call(const Node& node, bool takes_array);
  Operand formatting(const Node& call);
  Operand finish_call(std::uint32_t mark, const Callee& callee, const Node& arguments, std::uint32_t line);
  Inlining inlining_of(const Callee& callee, const Node& arguments);
  Operand call_by_array(std::uint32_t mark, Operand found, bool constructs, const Node& arguments, std::uint32_t line);
  // `position` is a number, or a constant name.
  Operand argument(const Node& node, Operand found, Operand position);
  Operand known_argument(const Node& node, const Callee& callee, std::size_t position, bool is_read_last);

  // inlined_calls.cpp
  Inlining inlining_of(const BuiltinFacts& facts, const Node& arguments);
  Inlining inlining_of(const Node& node);
  [[noreturn]] void refuse_inlined_result();

  FileCompiler& file_;
  FunctionCode& code_;
  Emitter out_;
  std::vector<Scope> scopes_;
  const Node* body_ = nullptr;
  std::optional<std::vector<GotoLabel>> labels_;
  NameMap<std::size_t> label_numbers_;  // by name, 1 plus the index in `labels_` of the first label with it

  // Only top-level code uses these.
  bool has_braced_namespaces_ = false;
  bool has_namespace_ = false;
  bool in_braced_namespace_ = false;
};

}  // namespace minphp
