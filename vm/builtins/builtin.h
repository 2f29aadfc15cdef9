// Makes plain typed functions into rows of built-in tables. signature.h has the syntax of a signature.
//
// A function takes Call& and then one parameter for each in its signature:
//   bool, std::int64_t, double        bool, int, float
//   std::string_view, const String&   string
//   const Array&                      array
//   Object&, Resource&                a class or object; resource
//   const Callable&                   callable
//   Reference&                        by reference: write with assign() from vm/semantics/references.h
//   const Value&                      any type, unions too; undefined for an UNKNOWN default
//   Variadic, NamedVariadic           ...
//   std::optional<T>, or T* for T&    nullable, or with an UNKNOWN or null default
// It returns void, anything that converts to Value, or a Result of one.
//
// A row may go on to state its effects, as in builtin<f>("...").pure(); see Builtin in vm/model/tables.h.
#pragma once

#include <array>
#include <bit>
#include <optional>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "vm/builtins/call.h"
#include "vm/model/tables.h"
#include "vm/semantics/builtin_state.h"

namespace minphp {
namespace binding {

// What a C++ parameter can take.
struct Takes {
  TypeMask types = 0;
  bool optional = false;
  bool by_reference = false;
  bool variadic = false;
};

template <typename T>
struct Parameter;

#define MINPHP_PARAMETER(Type, Given, mask, expression)                                                             \
  template <>                                                                                                       \
  struct Parameter<Type> {                                                                                          \
    static constexpr Takes takes{.types = (mask)};                                                                  \
    static Given read([[maybe_unused]] const Call& call, [[maybe_unused]] std::size_t number, const Value& value) { \
      return expression;                                                                                            \
    }                                                                                                               \
  };
MINPHP_PARAMETER(bool, bool, type_mask::boolean, value.is_true())
MINPHP_PARAMETER(std::int64_t, std::int64_t, type_mask::integer, value.as_int())
MINPHP_PARAMETER(double, double, type_mask::real, value.as_float())
MINPHP_PARAMETER(std::string_view, std::string_view, type_mask::string, value.as_string().view())
MINPHP_PARAMETER(String, const String&, type_mask::string, value.as_string())
MINPHP_PARAMETER(Array, const Array&, type_mask::array, value.as_array())
MINPHP_PARAMETER(Object, Object&, type_mask::object | type_mask::static_, value.as_object())
MINPHP_PARAMETER(Resource, Resource&, type_mask::resource, value.as_resource())
MINPHP_PARAMETER(Callable, Callable, type_mask::callable, call.callable_argument(number, value))
#undef MINPHP_PARAMETER

template <>
struct Parameter<Value> {
  static constexpr Takes takes{.types = ~TypeMask{0}, .optional = true};
  static const Value& read(const Call& /*call*/, std::size_t /*number*/, const Value& value) { return value; }
};

template <>
struct Parameter<Reference> {
  static constexpr Takes takes{.types = ~TypeMask{0}, .by_reference = true};
  static Reference& read(const Call& /*call*/, std::size_t /*number*/, const Value& value) {
    return value.as_reference();
  }
};

template <>
struct Parameter<Variadic> {
  static constexpr Takes takes{.types = ~TypeMask{0}, .variadic = true};
  static Variadic read(const Call& call, std::size_t number, const Value& value);
};

template <>
struct Parameter<NamedVariadic> {
  static constexpr Takes takes = Parameter<Variadic>::takes;
  static NamedVariadic read(const Call& call, std::size_t number, const Value& value);
};

constexpr Takes or_absent(Takes takes) {
  takes.types |= type_mask::null;
  takes.optional = true;
  return takes;
}

template <typename T>
struct Parameter<std::optional<T>> {
  static constexpr Takes takes = or_absent(Parameter<T>::takes);
  static std::optional<T> read(const Call& call, std::size_t number, const Value& value) {
    if (!value.is_set()) return std::nullopt;
    if constexpr (std::is_same_v<T, Callable>) {
      return call.callable_argument(number, value, true);
    } else {
      return Parameter<T>::read(call, number, value);
    }
  }
};

template <typename T>
struct Parameter<T*> {
  using Pointee = Parameter<std::remove_const_t<T>>;
  static constexpr Takes takes = or_absent(Pointee::takes);
  static T* read(const Call& call, std::size_t number, const Value& value) {
    return value.is_set() ? &Pointee::read(call, number, value) : nullptr;
  }
};

// Reading these can fail.
template <typename T>
inline constexpr bool is_fallible =
    std::is_same_v<T, Callable> || std::is_same_v<T, std::optional<Callable>> || std::is_same_v<T, Variadic>;

// The count that a parameter keeps of a callback while the built-in runs, or null.
template <typename Declared, typename Read>
Counted* callback_held_by([[maybe_unused]] const Read& read) {
  if constexpr (std::is_same_v<Declared, const Callable&>) {
    return read.target.is_object()     ? read.target.counted()
           : read.receiver.is_object() ? read.receiver.counted()
                                       : nullptr;
  } else if constexpr (std::is_same_v<Declared, const std::optional<Callable>&>) {
    return read ? callback_held_by<const Callable&>(*read) : nullptr;
  } else {
    return nullptr;
  }
}

template <typename Returned>
Value to_value(Returned&& returned) {
  if constexpr (requires { std::forward<Returned>(returned).take(); }) {
    return std::forward<Returned>(returned).take();
  } else if constexpr (std::is_same_v<Returned, Failed>) {
    return {};
  } else {
    return std::forward<Returned>(returned);
  }
}

template <auto function, typename Type = decltype(function)>
struct Thunk;

template <auto function, typename Returned, typename... Parameters>
struct Thunk<function, Returned (*)(Call&, Parameters...)> {
  static constexpr std::array<Takes, sizeof...(Parameters)> parameters{
      Parameter<std::remove_cvref_t<Parameters>>::takes...};

  template <typename... Read>
  [[gnu::always_inline]] static Value finish(Call& call, Read&&... read) {
    if constexpr ((is_fallible<std::remove_cvref_t<Parameters>> || ...)) {
      if (call.failed()) return {};
    }
    if constexpr (((std::is_same_v<Parameters, const Callable&> ||
                    std::is_same_v<Parameters, const std::optional<Callable>&>) ||
                   ...)) {
      Counted* held = nullptr;
      ((held = held != nullptr ? held : callback_held_by<Parameters>(read)), ...);
      const ShownToCollector shown(call.vm().coroutine(), held);
      return invoke(call, std::forward<Read>(read)...);
    } else {
      return invoke(call, std::forward<Read>(read)...);
    }
  }

  template <typename... Read>
  [[gnu::always_inline]] static Value invoke(Call& call, Read&&... read) {
    if constexpr (std::is_void_v<Returned>) {
      function(call, std::forward<Read>(read)...);
      return nullptr;
    } else {
      return to_value(function(call, std::forward<Read>(read)...));
    }
  }

  template <std::size_t... index>
  [[gnu::always_inline]] static Value read_all(Call& call, std::index_sequence<index...> /*indices*/) {
    return finish(call, Parameter<std::remove_cvref_t<Parameters>>::read(call, index + 1, call.argument(index + 1))...);
  }

  static Value run(Vm& vm, Frame& frame) {
    Call call(vm, frame);
    return read_all(call, std::index_sequence_for<Parameters...>());
  }
};

// Not constexpr, so that reaching it stops the compilation, and the reason shows in the message.
void signature_is_wrong(const char* reason);

consteval void check_parameter(const ParameterText& parameter, Takes takes) {
  const bool by_reference = (parameter.modifiers & modifier::by_reference) != 0;
  if (takes.variadic != ((parameter.modifiers & modifier::is_variadic) != 0)) signature_is_wrong("variadic or not");
  if (takes.variadic || parameter.prefers_reference) return;
  if (takes.by_reference != by_reference) signature_is_wrong("by reference or not");
  if ((parameter.type.rough_mask() & ~takes.types) != 0) signature_is_wrong("the C++ type cannot hold the PHP type");
  const bool may_be_absent = parameter.default_value == "UNKNOWN" || parameter.default_value == "null";
  if (may_be_absent && !takes.optional) signature_is_wrong("the C++ type must be optional");
}

consteval Builtin checked_row(std::string_view signature, BuiltinBody function, std::span<const Takes> parameters) {
  SignatureReader reader(signature);
  reader.modifiers();
  Builtin row{.signature = signature, .function = function, .hash = name_hash(reader.word())};
  reader.expect("(");
  std::size_t count = 0;
  for (ParameterText parameter; reader.next_parameter(parameter); ++count) {
    if (count == parameters.size()) signature_is_wrong("too many parameters");
    check_parameter(parameter, parameters[count]);
    row.takes_references = row.takes_references || (parameter.modifiers & modifier::by_reference) != 0;
  }
  if (!reader.is_sound()) signature_is_wrong("malformed");
  if (count != parameters.size()) signature_is_wrong("too few parameters");
  return row;
}

}  // namespace binding

// A typed function as the engine calls it.
template <auto function>
inline constexpr BuiltinBody body_of = &binding::Thunk<function>::run;

// A function or a method. A method is public unless it says otherwise.
template <auto function>
consteval Builtin builtin(std::string_view signature) {
  return binding::checked_row(signature, body_of<function>, binding::Thunk<function>::parameters);
}

// A member without code: "abstract count(): int", "const int LIMIT = 3", "protected ?int $size = null", "case Up".
consteval Builtin member(std::string_view declaration) { return {.signature = declaration}; }

template <typename Row, typename... Rows>
consteval std::array<Row, 1 + sizeof...(Rows)> builtin_table(Row first, Rows... rest) {
  return {first, rest...};
}

// The header is "[modifiers] class|interface|enum Name [extends A] [implements B, C]". It may end with "; " and any of:
// unserializable, sealed (no dynamic properties), dynamic (allows them), attribute N (its Attribute flags).
// A class without a State of its own inherits its parent's.
template <typename State = void>
consteval BuiltinClass builtin_class(std::string_view header, std::span<const Builtin> members = {}) {
  SignatureReader reader(header);
  reader.modifiers();
  reader.word();
  BuiltinClass row{.header = header, .name = reader.word(), .members = members};
  row.hash = name_hash(row.name);
  if constexpr (!std::is_void_v<State>) row.state_type = &state_type_of<State>;
  return row;
}

// `value` is null, a bool, a number, text, or a function that computes it for an engine.
template <typename T>
consteval BuiltinConstant constant(std::string_view name, T value) {
  BuiltinConstant row{.name = name, .hash = name_hash(name)};
  if constexpr (std::is_same_v<T, bool>) {
    row.type = value ? Type::True : Type::False;
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    row.type = Type::Int;
    row.integer = static_cast<std::int64_t>(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    row.type = Type::Float;
    row.integer = std::bit_cast<std::int64_t>(value);
  } else if constexpr (std::is_null_pointer_v<T>) {
    row.type = Type::Null;
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    row.type = Type::String;
    row.text = value;
  } else {
    row.compute = value;
  }
  return row;
}

consteval BuiltinSetting setting(std::string_view name, std::string_view default_value,
                                 bool (*apply)(Vm&, std::string_view) = nullptr) {
  return {name, name_hash(name), default_value, apply};
}

consteval BuiltinAlias alias(std::string_view name, std::string_view target) { return {name, name_hash(name), target}; }
consteval BuiltinAlias short_name(std::string_view name, std::string_view target) {
  return {name, name_hash(name), target, true};
}

}  // namespace minphp
