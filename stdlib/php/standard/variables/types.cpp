// Asking for a value's type, and changing it.
#include <cmath>
#include <cstdlib>

#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

std::string_view legacy_type_name(const Value& value) {
  switch (value.type()) {
    case Type::False:
    case Type::True:
      return "boolean";
    case Type::Int:
      return "integer";
    case Type::Float:
      return "double";
    case Type::String:
      return "string";
    case Type::Array:
      return "array";
    case Type::Object:
      return "object";
    case Type::Resource:
      return value.as_resource().is_closed() ? "resource (closed)" : "resource";
    default:
      return "NULL";
  }
}

struct LegacyTypeNames final : LastingState {
  std::array<String, static_cast<std::size_t>(Type::Object) + 1> by_type;
};

String gettype(Call& call, const Value& value) {
  if (value.type() > Type::Object) return call.string(legacy_type_name(value));
  String& name = call.vm().state<LegacyTypeNames>().by_type[static_cast<std::size_t>(value.type())];
  if (!name) name = call.vm().registry.intern(legacy_type_name(value));
  return name;
}

String get_debug_type(Call& call, const Value& value) {
  if (value.is_object()) {
    const Class& klass = value.as_object().klass();
    return klass.is(modifier::is_anonymous) ? call.string(klass.display_name()) : klass.name;
  }
  if (!value.is_resource()) return call.string(type_name(value));
  const Resource& resource = value.as_resource();
  return call.string(concat("resource (", resource.is_closed() ? "closed" : resource.type_name(), ")"));
}

Value converted(Call& call, const Value& value, std::string_view type) {
  Vm& vm = call.vm();
  const auto names = [type](std::string_view name) { return equals_ignoring_case(type, name); };
  if (names("int") || names("integer")) return to_int(vm, value);
  if (names("float") || names("double")) return to_float(vm, value);
  if (names("bool") || names("boolean")) return to_bool(vm, value);
  if (names("string")) return to_string(vm, value);
  if (names("array")) return to_array(vm, value);
  if (names("object")) return to_object(vm, value);
  if (names("resource")) {
    vm.throw_new("ValueError", "Cannot convert to resource type");
  } else if (!names("null")) {
    call.value_error(2, "must be a valid type");
  } else if (value.is_float() && std::isnan(value.as_float())) {
    vm.warning("unexpected NAN value was coerced to null");
  }
  return nullptr;
}

bool settype(Call& call, Reference& variable, std::string_view type) {
  const bool was_float = variable.value.is_float();
  Value result = converted(call, Value(variable.value), type);
  // PHP wraps what the variable holds after the warning about NAN, whose handler may have changed it.
  if (was_float && result.is_array()) result.edit_array(call.heap()).set(0, variable.value);
  if (was_float && result.is_object())
    result.as_object().edit_dynamic_properties(call.heap()).set_text("scalar", variable.value);
  // PHP leaves an empty string where an object could not become one.
  if (call.failed() && !result.is_string()) return false;
  return assign(call.vm(), variable, std::move(result));
}

std::int64_t intval(Call& call, const Value& value, std::int64_t base) {
  if (!value.is_string()) return to_int(call.vm(), value);
  if (base == 10) return string_to_int(value.as_string());
  constexpr std::int64_t highest_base = 36;
  if (base < 0 || base == 1 || base > highest_base) return 0;
  std::string_view text = value.as_string();
  text.remove_prefix(std::min(text.find_first_not_of(" \t\n\r\v\f"), text.size()));
  const std::size_t sign = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
  if ((base == 0 || base == 2) && equals_ignoring_case(text.substr(sign, 2), "0b")) {
    return std::strtoll(concat(text.substr(0, sign), text.substr(sign + 2)).c_str(), nullptr, 2);
  }
  return std::strtoll(value.as_string().c_str(), nullptr, static_cast<int>(base));
}

double floatval(Call& call, const Value& value) { return to_float(call.vm(), value); }
bool boolval(Call& call, const Value& value) { return to_bool(call.vm(), value); }
String strval(Call& call, const Value& value) { return to_string(call.vm(), value); }

template <TypeMask types>
bool has_type(Call& /*call*/, const Value& value) {
  return (type_mask::of(value.type()) & types) != 0;
}

bool is_resource(Call& /*call*/, const Value& value) { return value.is_resource() && !value.as_resource().is_closed(); }

bool is_numeric(Call& /*call*/, const Value& value) {
  return value.is_int() || value.is_float() || (value.is_string() && parse_number(value.as_string()).is_numeric());
}

bool looks_callable(const Value& value) {
  if (value.is_string()) return true;
  const Value* receiver = value.as_array()->find(0);
  const Value* method = value.as_array()->find(1);
  return value.as_array().size() == 2 && receiver != nullptr && method != nullptr &&
         method->dereferenced().is_string() &&
         (receiver->dereferenced().is_string() || receiver->dereferenced().is_object());
}

bool is_callable(Call& call, const Value& value, bool syntax_only, Reference* name) {
  const bool callable = syntax_only && (value.is_string() || value.is_array())
                            ? looks_callable(value)
                            : static_cast<bool>(resolve_callable(call.vm(), value));
  if (name != nullptr && !call.failed()) assign(call.vm(), *name, callable_name(call.vm(), value));
  return callable;
}

bool is_iterable(Call& /*call*/, const Value& value) {
  return value.is_array() || (value.is_object() && value.as_object().klass().has(Class::IsTraversable));
}

bool is_countable(Call& /*call*/, const Value& value) {
  return value.is_array() || (value.is_object() && value.as_object().is_instance_of("Countable"));
}

// Whether a resource is closed is state, so the functions that can tell are not pure.
constexpr auto functions = builtin_table(
    builtin<gettype>("gettype(mixed $value): string").only(effect::uses_state).php_inlines(1, 1),
    builtin<get_debug_type>("get_debug_type(mixed $value): string").only(effect::uses_state),
    builtin<settype>("settype(mixed &$var, string $type): bool"),
    builtin<intval>("intval(mixed $value, int $base = 10): int").php_inlines(1, 1),
    builtin<floatval>("floatval(mixed $value): float").php_inlines(1, 1),
    builtin<floatval>("doubleval(mixed $value): float").php_inlines(1, 1),
    builtin<boolval>("boolval(mixed $value): bool").php_inlines(1, 1),
    builtin<strval>("strval(mixed $value): string").php_inlines(1, 1),
    builtin<has_type<type_mask::null>>("is_null(mixed $value): bool").tests_type(type_mask::null).php_inlines(1, 1),
    builtin<has_type<type_mask::boolean>>("is_bool(mixed $value): bool")
        .tests_type(type_mask::boolean)
        .php_inlines(1, 1),
    builtin<has_type<type_mask::integer>>("is_int(mixed $value): bool")
        .tests_type(type_mask::integer)
        .php_inlines(1, 1),
    builtin<has_type<type_mask::integer>>("is_integer(mixed $value): bool")
        .tests_type(type_mask::integer)
        .php_inlines(1, 1),
    builtin<has_type<type_mask::integer>>("is_long(mixed $value): bool")
        .tests_type(type_mask::integer)
        .php_inlines(1, 1),
    builtin<has_type<type_mask::real>>("is_float(mixed $value): bool").tests_type(type_mask::real).php_inlines(1, 1),
    builtin<has_type<type_mask::real>>("is_double(mixed $value): bool").tests_type(type_mask::real).php_inlines(1, 1),
    builtin<has_type<type_mask::string>>("is_string(mixed $value): bool")
        .tests_type(type_mask::string)
        .php_inlines(1, 1),
    builtin<has_type<type_mask::array>>("is_array(mixed $value): bool").tests_type(type_mask::array).php_inlines(1, 1),
    builtin<has_type<type_mask::object>>("is_object(mixed $value): bool")
        .tests_type(type_mask::object)
        .php_inlines(1, 1),
    builtin<has_type<type_mask::scalar>>("is_scalar(mixed $value): bool")
        .tests_type(type_mask::scalar)
        .php_inlines(1, 1),
    builtin<is_resource>("is_resource(mixed $value): bool").only(effect::uses_state).php_inlines(1, 1),
    builtin<is_numeric>("is_numeric(mixed $value): bool").pure().php_frameless(1, 1),
    builtin<is_callable>("is_callable(mixed $value, bool $syntax_only = false, &$callable_name = null): bool"),
    builtin<is_iterable>("is_iterable(mixed $value): bool").pure(),
    builtin<is_countable>("is_countable(mixed $value): bool").pure());

}  // namespace

extern constexpr Builtins type_builtins{.functions = functions};

}  // namespace minphp
