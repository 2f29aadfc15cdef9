// The calls that PHP compiles into instructions of their own, such as `strlen($s)` and `f(...)`.
//
// minphp calls most of these like any others, but scripts can tell that PHP does not. Their result is a plain value, so
// writing into it is a compile error and no by-reference parameter takes it, and their diagnostics have other lines. A
// built-in's row says with how many arguments PHP does this; see BuiltinFacts.
#include <algorithm>

#include "lang/compiler/function_compiler.h"
#include "lang/compiler/node_queries.h"
#include "lang/values/numbers.h"

namespace minphp {
namespace {

// Whether a format has only %s, %d and %%, and takes this many values.
bool is_simple_format(std::string_view format, std::size_t value_count) {
  for (std::size_t at = format.find('%'); at != std::string_view::npos; at = format.find('%', at + 2)) {
    const std::string_view letter = format.substr(at + 1, 1);
    if (letter == "%") continue;
    if ((letter != "s" && letter != "d") || value_count-- == 0) return false;
  }
  return value_count == 0;
}

// Whether in_array() on this haystack comes down to looking up a key.
bool is_set_of_keys(const Value& haystack, const Value& strict) {
  if (!haystack.is_array() || !strict.is_bool()) return false;
  for (const auto [key, item] : haystack.as_array()) {
    const bool is_key = item.is_string() ? strict.is_true() || !parse_number(item.as_string()).is_numeric()
                                         : item.is_int() && strict.is_true();
    if (!is_key) return false;
  }
  return true;
}

// The default facts unless the call is certain to reach a built-in.
BuiltinFacts facts_of_callee(FileCompiler& file, const Node& call) {
  if (!call.is(NodeKind::Call) || !call.child(0)->is(NodeKind::Name)) return {};
  return file.known_function(file.resolve(ImportKind::Function, *call.child(0))).facts;
}

// What PHP asks of a call besides the number of its arguments.
bool meets_conditions(FileCompiler& file, Intrinsic intrinsic, const Node& arguments) {
  const std::size_t count = arguments.children().size();
  switch (intrinsic) {
    case Intrinsic::FuncGetArgs:
    case Intrinsic::FuncNumArgs:
      return file.function->kind != FunctionCode::Kind::Script;
    case Intrinsic::InArray:
      return is_set_of_keys(file.fold(*arguments.child(1)), count == 3 ? file.fold(*arguments.child(2)) : Value(false));
    case Intrinsic::Defined:
      return arguments.child(0)->is(NodeKind::String) &&
             arguments.child(0)->text().find_first_of("\\:") == std::string_view::npos;
    case Intrinsic::Sprintf:
      return arguments.child(0)->is(NodeKind::String) && is_simple_format(arguments.child(0)->text(), count - 1);
    case Intrinsic::ArraySlice:
      return facts_of_callee(file, *arguments.child(0)).intrinsic == Intrinsic::FuncGetArgs &&
             arguments.child(1)->is(NodeKind::Int);
    default:
      return true;
  }
}

}  // namespace

FunctionCompiler::Inlining FunctionCompiler::inlining_of(const BuiltinFacts& facts, const Node& arguments) {
  const std::size_t count = arguments.children().size();
  const bool is_always = facts.php_inlines.contains(count) && meets_conditions(file_, facts.intrinsic, arguments);
  if (!is_always && !facts.php_frameless.contains(count)) return Inlining::Never;
  if (!std::ranges::all_of(arguments.children(), is_positional)) return Inlining::Never;
  return is_always ? Inlining::Always : Inlining::WhenRead;
}

FunctionCompiler::Inlining FunctionCompiler::inlining_of(const Node& node) {
  if (!is_call(node) || node.is(NodeKind::Pipe)) return Inlining::Never;
  if (node.children().back()->is(NodeKind::CallablePlaceholder)) return Inlining::Always;
  return inlining_of(facts_of_callee(file_, node), *node.children().back());
}

// sprintf() with a simple format is a concatenation, as in PHP.
Operand FunctionCompiler::formatting(const Node& call) {
  const std::uint32_t mark = out_.top;
  const std::span<Node*> nodes = call.child(1)->children();
  // A variable is read only once all the values have been evaluated.
  Operands values;
  for (const Node* each : nodes.subspan(1)) values.push_back(expression(*each));
  const std::string_view format = nodes[0]->text();
  Operands parts;
  std::string literal;
  std::size_t taken = 0;
  for (std::size_t at = 0; at < format.size(); ++at) {
    if (format[at] != '%' || format[++at] == '%') {
      literal += format[at];
      continue;
    }
    if (!literal.empty()) parts.push_back(out_.text(std::exchange(literal, {})));
    Operand value = values[taken++];
    if (format[at] == 'd') {
      const Operand number = value.is_temporary() ? value : out_.temporary();
      out_.emit(Op::Cast, number, value).with_mode(CastKind::Int);
      value = number;
    }
    parts.push_back(value);
  }
  if (parts.empty()) return out_.text(literal);
  if (!literal.empty()) parts.push_back(out_.text(literal));
  const Operand result = result_at(mark);
  out_.emit_list(Op::Concat, result, {}, {}, parts);
  return result;
}

void FunctionCompiler::refuse_inlined_result() { fail("Cannot use result of built-in function in write context"); }

}  // namespace minphp
