#include "vm/semantics/conversions.h"

#include <cmath>

#include "vm/engine/text_work.h"
#include "vm/engine/vm.h"
#include "vm/semantics/calls.h"
#include "vm/semantics/instances.h"
#include "vm/semantics/properties.h"

namespace minphp {
namespace {

void warn_if_nan(Vm& vm, const Value& value, std::string_view target) {
  if (value.is_float() && std::isnan(value.as_float())) vm.warning("unexpected NAN value was coerced to ", target);
}

std::int64_t cast_float(Vm& vm, double number) {
  if (!fits_int(number)) vm.warning("The float ", FloatText(number), " is not representable as an int, cast occurred");
  return float_to_int(number);
}

// `target` is Int or Float.
Value object_as_number(Vm& vm, const Value& object, CastTarget target) {
  if (Value number = cast_by_state(vm, object.as_object(), target); !number.is_undefined()) return number;
  const bool wants_int = target == CastTarget::Int;
  if (!vm.failed())
    vm.warning("Object of class ", type_name(object), " could not be converted to ", wants_int ? "int" : "float");
  return wants_int ? Value(1) : Value(1.0);
}

String object_as_string(Vm& vm, Object& object) {
  Function* method = object.klass().magic.to_string;
  if (method == nullptr) {
    if (const Value text = cast_by_state(vm, object, CastTarget::Text); text.is_string()) return text.as_string();
    if (!vm.failed())
      vm.throw_error("Object of class ", object.klass().display_name(), " could not be converted to string");
    return String::empty_string();
  }
  const Value text = call_method(vm, object, *method);
  return text.is_string() ? text.as_string() : String::empty_string();
}

// A copy in which keys such as "12" are integers, or the other way round. The same array if none is affected.
Array with_keys_for(Heap& heap, const Array& source, Type target) {
  if (!source->has_numeric_key()) return source;
  const auto must_change = [target](Key key) {
    if (target == Type::Object) return key.is_int();
    return key.is_string() && Key::may_be_integer(key.as_string()->data()) &&
           parse_integer_key(key.as_string()->view());
  };
  bool changes = false;
  for (const auto [key, value] : source) changes = changes || must_change(key);
  if (!changes) return source;
  Array result = Array::hash(heap, source.size());
  for (const auto [key, value] : source) {
    const String name = key.to_string(heap);
    result->set(target == Type::Object ? Key::verbatim(name.get()) : Key(name), value.copy_for_container());
  }
  return result;
}

bool coerce_to_int(Vm& vm, Value& value, bool prefers_float) {
  if (value.is_bool()) {
    value = value.is_true() ? 1 : 0;
    return true;
  }
  if (value.is_float()) {
    if (!fits_int(value.as_float())) return false;
    value = narrow_to_int(vm, value.as_float());
    return true;
  }
  if (!value.is_string()) return false;
  ParsedNumber parsed = parse_number(value.as_string());
  if (!parsed.is_numeric()) return false;
  if (parsed.number.is_float() && !prefers_float) {
    const double number = parsed.number.as_float();
    if (!fits_int(number)) return false;
    if (!is_exact_int(number)) {
      vm.deprecated("Implicit conversion from float-string \"", value.as_string(), "\" to int loses precision");
    }
    parsed.number = static_cast<std::int64_t>(number);
  }
  value = std::move(parsed.number);
  return true;
}

}  // namespace

bool to_bool(Vm& vm, const Value& value) {
  const bool truth = is_truthy(value);
  warn_if_nan(vm, value.dereferenced(), "bool");
  return truth;
}

std::int64_t to_int(Vm& vm, const Value& given) {
  const Value& value = given.dereferenced();
  switch (value.type()) {
    case Type::Int:
      return value.as_int();
    case Type::Float:
      return cast_float(vm, value.as_float());
    case Type::String:
      return tick_for_text(vm, value) ? string_to_int(value.as_string()) : 0;
    case Type::Object:
      return object_as_number(vm, value, CastTarget::Int).as_int();
    case Type::Resource:
      return value.as_resource().id();
    default:
      return is_truthy(value) ? 1 : 0;
  }
}

double to_float(Vm& vm, const Value& given) {
  const Value& value = given.dereferenced();
  if (value.is_float()) return value.as_float();
  if (value.is_string()) return tick_for_text(vm, value) ? string_to_float(value.as_string()) : 0;
  if (value.is_object()) return object_as_number(vm, value, CastTarget::Float).as_float();
  return static_cast<double>(to_int(vm, value));
}

String convert_to_string(Vm& vm, const Value& given) {
  const Value& value = given.dereferenced();
  switch (value.type()) {
    case Type::True:
      return String::of_byte('1');
    case Type::Int:
      return String::of_int(vm.heap, value.as_int());
    case Type::Float: {
      String text(vm.heap, FloatText(value.as_float(), vm.settings.precision));
      warn_if_nan(vm, value, "string");
      return text;
    }
    case Type::String:
      return value.as_string();
    case Type::Array:
      vm.warning("Array to string conversion");
      return {vm.heap, "Array"};
    case Type::Object:
      return object_as_string(vm, value.as_object());
    case Type::Resource:
      return {vm.heap, concat("Resource id #", value.as_resource().id())};
    default:
      return String::empty_string();
  }
}

Array to_array(Vm& vm, const Value& given) {
  const Value value = given.dereferenced();
  if (value.is_array()) return value.as_array();
  if (!value.is_set()) return {};
  if (!value.is_object() || &value.as_object().klass() == vm.registry.closure_class) {
    warn_if_nan(vm, value, "array");
    return Array::list(vm.heap, {&value, 1});
  }
  return with_keys_for(vm.heap, properties_for(vm, value.as_object(), PropertyPurpose::ArrayCast), Type::Array);
}

ObjectRef to_object(Vm& vm, const Value& given) {
  const Value value = given.dereferenced();
  if (value.is_object()) return ObjectRef(&value.as_object());
  warn_if_nan(vm, value, "object");
  ObjectRef object = instantiate(vm, "stdClass");
  if (value.is_array()) {
    if (!value.as_array().empty()) object->dynamic_properties = with_keys_for(vm.heap, value.as_array(), Type::Object);
  } else if (value.is_set()) {
    object->edit_dynamic_properties(vm.heap).set_text("scalar", value);
  }
  return object;
}

std::int64_t narrow_to_int(Vm& vm, double number) {
  const std::int64_t integer = cast_float(vm, number);
  if (std::isnan(number) || (fits_int(number) && !is_exact_int(number))) {
    vm.deprecated("Implicit conversion from float ", FloatText(number), " to int loses precision");
  }
  return integer;
}

Value to_key_value(Vm& vm, const Value& given, Access access) {
  const Value& value = given.dereferenced();
  Value key;
  switch (value.type()) {
    case Type::Int:
    case Type::String:
      return value;
    case Type::False:
    case Type::True:
      return value.is_true() ? 1 : 0;
    case Type::Float:
      key = narrow_to_int(vm, value.as_float());
      break;
    case Type::Resource:
      key = value.as_resource().id();
      vm.warning("Resource ID#", key.as_int(), " used as offset, casting to integer (", key.as_int(), ")");
      break;
    case Type::Undefined:
    case Type::Null:
      key = String::empty_string();
      if (access != Access::Unset)
        vm.deprecated("Using null as an array offset is deprecated, use an empty string instead");
      break;
    default:
      vm.type_error(access == Access::Unset ? "Cannot unset" : "Cannot access", " offset of type ", type_name(value),
                    access == Access::Quiet ? " in isset or empty" : " on array");
  }
  return vm.failed() ? Value() : key;
}

bool coerce_scalar(Vm& vm, Value& value, TypeMask mask) {
  if (value.is_object() && (mask & type_mask::string) != 0) {
    Object& object = value.as_object();
    Value text = object.klass().magic.to_string != nullptr ? Value(object_as_string(vm, object))
                                                           : cast_by_state(vm, object, CastTarget::Text);
    if (text.is_undefined() || vm.failed()) return false;
    value = std::move(text);
    return true;
  }
  if (!value.is_scalar()) return false;
  const bool takes_float = (mask & type_mask::real) != 0;
  if ((mask & type_mask::integer) != 0 && coerce_to_int(vm, value, takes_float)) return !vm.failed();
  if (takes_float && (!value.is_string() || parse_number(value.as_string()).is_numeric())) {
    // Unlike a cast, this reads "-0" as the integer.
    value = value.is_string() ? parse_number(value.as_string()).as_float() : to_float(vm, value);
  } else if ((mask & type_mask::string) != 0) {
    value = to_string(vm, value);
  } else if ((mask & type_mask::boolean) == type_mask::boolean) {
    value = to_bool(vm, value);
  } else {
    return false;
  }
  return !vm.failed();
}

std::string_view type_name(const Value& given) {
  const Value& value = given.dereferenced();
  if (value.is_object()) return value.as_object().klass().display_name();
  static constexpr std::string_view names[] = {"null", "null", "bool", "bool", "int", "float", "string", "array"};
  return value.type() <= Type::Array ? names[static_cast<std::size_t>(value.type())] : "resource";
}

std::string_view value_name(const Value& given) {
  const Value& value = given.dereferenced();
  return value.is_true() ? "true" : value.is_false() ? "false" : type_name(value);
}

}  // namespace minphp
