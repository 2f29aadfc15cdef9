// The calls that PHP compiles into instructions of their own, such as `strlen($s)` and `f(...)`.
//
// minphp calls these like any others, but scripts can tell that PHP does not. Their result is a plain value, so writing
// into it is a compile error and no by-reference parameter takes it, and their diagnostics have other lines.
#include <algorithm>

#include "lang/compiler/function_compiler.h"
#include "lang/compiler/node_queries.h"
#include "lang/values/numbers.h"

namespace minphp {
namespace {

struct InlinedFunction {
  std::string_view name;
  std::uint8_t fewest_arguments;
  std::uint8_t most_arguments;
};

// Some have further conditions.
constexpr InlinedFunction always_inlined[] = {{"array_key_exists", 2, 2},
                                              {"array_slice", 2, 2},
                                              {"boolval", 1, 1},
                                              {"clone", 1, 1},
                                              {"count", 1, 1},
                                              {"defined", 1, 1},
                                              {"doubleval", 1, 1},
                                              {"floatval", 1, 1},
                                              {"func_get_args", 0, 0},
                                              {"func_num_args", 0, 0},
                                              {"get_called_class", 0, 0},
                                              {"get_class", 0, 1},
                                              {"gettype", 1, 1},
                                              {"in_array", 2, 3},
                                              {"intval", 1, 1},
                                              {"is_array", 1, 1},
                                              {"is_bool", 1, 1},
                                              {"is_double", 1, 1},
                                              {"is_float", 1, 1},
                                              {"is_int", 1, 1},
                                              {"is_integer", 1, 1},
                                              {"is_long", 1, 1},
                                              {"is_null", 1, 1},
                                              {"is_object", 1, 1},
                                              {"is_resource", 1, 1},
                                              {"is_scalar", 1, 1},
                                              {"is_string", 1, 1},
                                              {"sizeof", 1, 1},
                                              {"sprintf", 1, UINT8_MAX},
                                              {"strlen", 1, 1},
                                              {"strval", 1, 1}};

// What PHP calls frameless functions.
constexpr InlinedFunction inlined_when_read[] = {
    {"class_exists", 1, 2}, {"dechex", 1, 1},      {"dirname", 1, 2},
    {"implode", 1, 2},      {"in_array", 2, 3},    {"is_numeric", 1, 1},
    {"max", 2, 2},          {"min", 2, 2},         {"property_exists", 2, 2},
    {"str_contains", 2, 2}, {"str_replace", 3, 3}, {"str_starts_with", 2, 2},
    {"strpos", 2, 3},       {"strstr", 2, 3},      {"strtr", 2, 3},
    {"substr", 2, 3},       {"trim", 1, 2}};

const InlinedFunction* find_row(std::span<const InlinedFunction> rows, std::string_view name, std::size_t count) {
  for (const InlinedFunction& row : rows) {
    if (count >= row.fewest_arguments && count <= row.most_arguments && equals_ignoring_case(row.name, name))
      return &row;
  }
  return nullptr;
}

// Whether it has only %s, %d and %%, and takes this many values.
bool is_simple_format(std::string_view format, std::size_t value_count) {
  for (std::size_t at = format.find('%'); at != std::string_view::npos; at = format.find('%', at + 2)) {
    const std::string_view letter = format.substr(at + 1, 1);
    if (letter == "%") continue;
    if ((letter != "s" && letter != "d") || value_count-- == 0) return false;
  }
  return value_count == 0;
}

// Whether in_array() on it comes down to looking up a key.
bool is_set_of_keys(const Value& haystack, const Value& strict) {
  if (!haystack.is_array() || !strict.is_bool()) return false;
  for (const auto [key, item] : haystack.as_array()) {
    const bool is_key = item.is_string() ? strict.is_true() || !parse_number(item.as_string()).is_numeric()
                                         : item.is_int() && strict.is_true();
    if (!is_key) return false;
  }
  return true;
}

bool meets_conditions(FileCompiler& file, std::string_view name, const Node& arguments) {
  const std::size_t count = arguments.children.size();
  if (name.starts_with("func_")) return file.function->kind != FunctionCode::Kind::Script;
  if (name == "in_array")
    return is_set_of_keys(file.fold(*arguments.child(1)), count == 3 ? file.fold(*arguments.child(2)) : Value(false));
  if (name != "defined" && name != "sprintf" && name != "array_slice") return true;
  const Node& first = *arguments.child(0);
  if (name == "defined") return first.is(NodeKind::String) && first.text.find_first_of("\\:") == std::string_view::npos;
  if (name == "sprintf") return first.is(NodeKind::String) && is_simple_format(first.text, count - 1);
  return first.is(NodeKind::Call) && first.child(0)->is(NodeKind::Name) &&
         equals_ignoring_case(first.child(0)->text, "func_get_args") && arguments.child(1)->is(NodeKind::Int);
}

}  // namespace

FunctionCompiler::Inlining FunctionCompiler::inlining_of(std::string_view name, const Node& arguments) {
  const std::size_t count = arguments.children.size();
  const InlinedFunction* row = find_row(always_inlined, name, count);
  const bool is_always = row != nullptr && meets_conditions(file_, row->name, arguments);
  if (!is_always && find_row(inlined_when_read, name, count) == nullptr) return Inlining::Never;
  if (!std::ranges::all_of(arguments.children, is_positional)) return Inlining::Never;
  return is_always ? Inlining::Always : Inlining::WhenRead;
}

FunctionCompiler::Inlining FunctionCompiler::inlining_of(const Node& node) {
  if (!is_call(node) || node.is(NodeKind::Pipe)) return Inlining::Never;
  if (node.children.back()->is(NodeKind::CallablePlaceholder)) return Inlining::Always;
  if (!node.is(NodeKind::Call) || !node.child(0)->is(NodeKind::Name)) return Inlining::Never;
  const Inlining inlining = inlining_of(node.child(0)->text, *node.child(1));
  if (inlining == Inlining::Never) return inlining;
  const FileCompiler::KnownFunction known = file_.known_function(file_.resolve(ImportKind::Function, *node.child(0)));
  return known.exists && known.declaration == nullptr ? inlining : Inlining::Never;
}

void FunctionCompiler::refuse_inlined_result() { fail("Cannot use result of built-in function in write context"); }

}  // namespace minphp
