// Constant folding: the value of an expression that is known while compiling.
//
// An expression that would warn or throw, or whose value depends on a setting, is not folded, so that all of that still
// happens when and where PHP does it.
#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <cmath>

#include "lang/compiler/file_compiler.h"
#include "lang/compiler/prefetching.h"
#include "lang/values/numbers.h"
#include "lang/values/truth.h"

namespace minphp {
namespace {

Value fold_ints(BinaryOperator operation, std::int64_t left, std::int64_t right) {
  const bool is_shift = right >= 0 && right < 64;
  switch (operation) {
    case BinaryOperator::Add:
      return add_ints(left, right);
    case BinaryOperator::Subtract:
      return subtract_ints(left, right);
    case BinaryOperator::Multiply:
      return multiply_ints(left, right);
    case BinaryOperator::Divide:
      return right != 0 ? divide_ints(left, right) : Value();
    case BinaryOperator::Modulo:
      return right > 0 ? Value(left % right) : Value();
    case BinaryOperator::Power:
      return right >= 0 ? raise_ints(left, right) : Value();
    case BinaryOperator::ShiftLeft:
      return is_shift ? Value(static_cast<std::uint64_t>(left) << right) : Value();
    case BinaryOperator::ShiftRight:
      return is_shift ? Value(left >> right) : Value();
    case BinaryOperator::BitAnd:
      return left & right;
    case BinaryOperator::BitOr:
      return left | right;
    case BinaryOperator::BitXor:
      return left ^ right;
    default:
      return {};
  }
}

Value fold_floats(BinaryOperator operation, double left, double right) {
  switch (operation) {
    case BinaryOperator::Add:
      return left + right;
    case BinaryOperator::Subtract:
      return left - right;
    case BinaryOperator::Multiply:
      return left * right;
    case BinaryOperator::Divide:
      return right != 0 ? Value(left / right) : Value();
    default:
      return {};
  }
}

bool is_number(const Value& value) { return value.is_int() || value.is_float(); }
double float_of(const Value& number) {
  return number.is_int() ? static_cast<double>(number.as_int()) : number.as_float();
}

Value special_constant(std::string_view name) {
  if (equals_ignoring_case(name, "null")) return nullptr;
  if (equals_ignoring_case(name, "true")) return true;
  if (equals_ignoring_case(name, "false")) return false;
  return {};
}

std::string_view folder_of(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string_view::npos ? "." : path.substr(0, std::max<std::size_t>(slash, 1));
}

}  // namespace

Value FileCompiler::fold_binary(BinaryOperator operation, const Value& left, const Value& right) {
  if (operation == BinaryOperator::Concat) {
    // How a float is written depends on a setting.
    if (!(left.is_string() || left.is_int()) || !(right.is_string() || right.is_int())) return {};
    StringBuilder joined(heap);
    for (const Value* part : {&left, &right}) {
      if (part->is_int()) {
        joined << part->as_int();
      } else {
        joined << part->as_string().view();
      }
    }
    return joined.finish();
  }
  if (left.is_int() && right.is_int()) return fold_ints(operation, left.as_int(), right.as_int());
  return is_number(left) && is_number(right) ? fold_floats(operation, float_of(left), float_of(right)) : Value();
}

Value FileCompiler::fold_magic_constant(const Node& constant) {
  const bool in_closure = function->kind == FunctionCode::Kind::Closure;
  const bool in_class_body = klass != nullptr && !in_closure && function->kind != FunctionCode::Kind::Method &&
                             function->kind != FunctionCode::Kind::Hook;
  const String function_name = function->name && !in_class_body ? function->name : String::empty_string();
  switch (constant.flags_as<MagicConstant>()) {
    case MagicConstant::Line:
      return constant.line;
    case MagicConstant::File:
      return file.path;
    case MagicConstant::Directory:
      return folder_of(file.path) == "." ? Value() : Value(intern(folder_of(file.path)));
    case MagicConstant::Class:
      if (!scope_is_known()) return {};
      return klass != nullptr ? klass->name : String::empty_string();
    case MagicConstant::Trait:
      return klass != nullptr && klass->is(modifier::is_trait) ? klass->name : String::empty_string();
    case MagicConstant::Method:
      if (klass == nullptr || in_closure || in_class_body) return function_name;
      return intern(concat(klass->name, "::", function_name));
    case MagicConstant::Function:
      return function_name;
    case MagicConstant::Property:
      return intern(property);
    case MagicConstant::Namespace:
      return intern(current_namespace);
  }
  return {};
}

Value FileCompiler::fold_class_name(const Node& reference) {
  if (reference.is(NodeKind::Int) || reference.is(NodeKind::Float)) fail(reference.line, "Illegal class name");
  if (reference.is(NodeKind::String) && !relative_class_named(reference.text())) {
    return intern(reference.text().substr(reference.text().starts_with('\\') ? 1 : 0));
  }
  if (!reference.is(NodeKind::Name)) return {};
  const auto relative = relative_class(reference);
  if (!relative) return class_name(reference);
  check_relative_class(*relative, reference.line);
  if (!scope_is_known() || *relative == RelativeClass::Static) return {};
  return *relative == RelativeClass::Self ? klass->name : klass->parent;
}

Value FileCompiler::fold_class_constant(const Node& node) {
  const Node& reference = *node.child(0);
  if (klass == nullptr || !scope_is_known() || !reference.is(NodeKind::Name) || !node.child(1)->is(NodeKind::String)) {
    return {};
  }
  if (relative_class(reference) != RelativeClass::Self && !equals_ignoring_case(class_name(reference), klass->name)) {
    return {};
  }
  const std::size_t number = members_.constants.find(node.child(1)->text());
  if (number == 0) return {};
  const ConstantCode& constant = klass->constants[number - 1];
  return constant.is_case || !constant.attributes.empty() ? Value() : constant.value.literal;
}

Value FileCompiler::fold_array(const Node& array) {
  if (array.flags_as<ArraySyntax>() == ArraySyntax::List)
    fail(array.line, "Cannot use list() as standalone expression");
  const std::span<Node*> items = array.children();
  if (const auto gap = std::ranges::find(items, nullptr); gap != items.end())
    fail(gap == items.begin() ? array.line : gap[-1]->line, "Cannot use empty array elements in arrays");
  constexpr std::size_t shortest_long = 64;
  if (items.size() < shortest_long) return fold_items(array, false);
  // Immortal rows of a long table go to the pool one by one, so that it is never held twice. Nothing leaves the pool,
  // so this is done only once, however many of the expressions around the table are tried.
  const auto [known, is_new] = long_arrays_.try_emplace(&array);
  if (is_new) known->second = literals.keep(fold_items(array, true));
  return known->second;
}

Value FileCompiler::fold_items(const Node& array, bool is_long) {
  struct Item {
    Value key;  // null if it has none
    Value value;
  };
  const std::size_t count = array.children().size();
  if (count == 0) return Array();
  // The array is filled afterwards, so that a large one stays in the processor's cache meanwhile.
  absl::InlinedVector<Item, 8> items;
  items.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    const Node& item = is_long ? *child_fetching_ahead(array, i) : *array.child(i);
    if (item.is(NodeKind::Spread) || item.flags != 0) return {};
    Value value = fold(*item.child(0));
    if (value.is_undefined()) return {};
    Value key = item.child(1) != nullptr ? fold(*item.child(1)) : nullptr;
    if (item.child(1) != nullptr && !key.is_int() && !key.is_string()) return {};
    items.push_back({std::move(key), is_long && !literals.are_counted() ? literals.keep(value) : std::move(value)});
  }
  const bool has_names = items[0].key.is_string() && Key(items[0].key.as_string()).is_string();
  // Shapes belong to an engine, so an immortal literal has none.
  const bool may_have_shape = has_names && literals.are_counted() && count <= Shape::most_keys;
  const Array result = has_names && !may_have_shape ? Array::hash(heap, count) : Array(heap, count);
  for (auto& [key, value] : items) {
    if (!key.is_null()) {
      const Key name = key.is_int() ? Key(key.as_int()) : Key(key.as_string());
      may_have_shape ? result->set_field(name, std::move(value), Founding::Always)
                     : result->set(name, std::move(value));
    } else if (result->append(std::move(value)) == nullptr) {
      return {};
    }
  }
  return result;
}

Value FileCompiler::fold_constant(const Node& name) {
  // The commonest need no look-up, unless an import has taken the name.
  if (name.flags_as<NameKind>() == NameKind::Plain && constant_imports_.empty()) {
    if (Value special = special_constant(name.text()); !special.is_undefined()) return special;
  }
  const ResolvedName resolved = resolve(ImportKind::Constant, name);
  const std::string_view global = resolved.fallback.empty() ? resolved.name.view() : resolved.fallback;
  if (global == "__COMPILER_HALT_OFFSET__" && file.halt_offset >= 0) return file.halt_offset;
  const FoldedConstant builtin = environment.find_folded_constant(resolved.name);
  if (const auto* number = std::get_if<std::int64_t>(&builtin)) return *number;
  if (const auto* text = std::get_if<std::string_view>(&builtin)) return intern(*text);
  return special_constant(global);
}

Value FileCompiler::fold(const Node& node) {
  check_nesting(node);
  switch (node.kind) {
    case NodeKind::Int:
      return node.integer();
    case NodeKind::Float:
      return node.real();
    case NodeKind::String:
      return intern(node.text());
    case NodeKind::MagicConstant:
      return fold_magic_constant(node);
    case NodeKind::Constant:
      return fold_constant(*node.child(0));
    case NodeKind::ClassConstant:
      return fold_class_constant(node);
    case NodeKind::ClassName:
      return fold_class_name(*node.child(0));
    case NodeKind::Array:
      return fold_array(node);
    case NodeKind::Binary: {
      const Value right = fold(*node.child(1));
      return right.is_undefined() ? right : fold_binary(node.flags_as<BinaryOperator>(), fold(*node.child(0)), right);
    }
    case NodeKind::Unary: {
      const Value operand = fold(*node.child(0));
      const auto operation = node.flags_as<UnaryOperator>();
      if (operand.is_undefined()) return {};
      if (operation == UnaryOperator::Not) return !is_truthy(operand);
      if (operation == UnaryOperator::BitNot) return operand.is_int() ? Value(~operand.as_int()) : Value();
      return fold_binary(BinaryOperator::Multiply, operand, operation == UnaryOperator::Minus ? -1 : 1);
    }
    default:
      return {};
  }
}

}  // namespace minphp
