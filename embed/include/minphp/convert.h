// The conversions that come with the library. value.h says how to add one.
#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "minphp/value.h"

namespace minphp::api {

// The error for a from_php() that was given the wrong kind of value.
[[gnu::cold]] Error wrong_type(std::string_view expected, const Value& given);

namespace detail {

[[gnu::cold]] Failure mismatch(std::string_view expected, const Value& given);
[[gnu::cold]] Failure out_of_range(std::int64_t lowest, std::int64_t highest);
// Says in which element the conversion failed.
[[gnu::cold]] Failure inside(const Value& key, const Error& error);
Result<std::int64_t> whole_number(const Value& value);
Result<std::string_view> text_of(const Value& value);
Result<Value> make_string(Engine& engine, std::string_view text);
Result<Value> make_array(Engine& engine, std::size_t capacity);
std::string or_null(std::string type);

// Its address stands for the type, without RTTI.
template <typename T>
inline char type_key = 0;

// An instance of a bound class. `owner` is null if the host has only lent it.
struct Instance {
  const void* type;
  void* pointer;
  std::shared_ptr<void> owner;
  std::size_t bytes = 0;  // to count against the memory limit
  bool is_const = false;
};
Result<Value> make_object(Engine& engine, Instance instance);
// A const instance is refused to a caller that `changes` it.
Result<void*> instance_of(const Value& value, const void* type, std::shared_ptr<void>* owner = nullptr,
                          bool changes = false);
// Between a number and its case. Where the engine has not bound the enum, these give the value as it is.
Result<Value> make_case(Engine& engine, const void* type, std::int64_t number);
Result<Value> number_of_case(const Value& value, const void* type);

template <typename T>
std::string php_type() {
  if constexpr (requires { Convert<T>::php_type(); }) {
    return Convert<T>::php_type();
  } else if constexpr (requires { Convert<T>::php_type; }) {
    return std::string(Convert<T>::php_type);
  } else {
    return "mixed";
  }
}

template <typename T>
concept BoundClass = std::is_class_v<T> && requires { Convert<T>::is_bound_class; };

template <typename T>
concept Map = requires(T map) {
  typename T::key_type;
  typename T::mapped_type;
  map.begin();
};

// Calls `add` with each key and converted element.
template <typename Element, typename Add>
Result<void> read_elements(const Value& array, Add add) {
  if (array.type() != Value::Type::Array) return mismatch("array", array);
  return array.for_each([&add](const Value& key, const Value& value) -> Result<void> {
    Result<Element> element = value.as<Element>();
    if (!element) return inside(key, element.error());
    return add(key, *std::move(element));
  });
}

}  // namespace detail

// A bound class by value: the script gets an object of its own, and the host a copy.
template <typename T>
struct Convert {
  static_assert(std::is_class_v<T>, "This type has no minphp::Convert");
  static constexpr bool is_bound_class = true;
  static constexpr std::string_view php_type = "object";

  static Result<Value> to_php(Engine& engine, T value) {
    const std::shared_ptr<T> owned = std::make_shared<T>(std::move(value));
    return detail::make_object(engine, {&detail::type_key<T>, owned.get(), owned, sizeof(T)});
  }
  static Result<T> from_php(const Value& value) {
    Result<void*> pointer = detail::instance_of(value, &detail::type_key<T>);
    if (!pointer) return std::move(pointer).failure();
    return *static_cast<const T*>(*pointer);
  }
};

// Only from PHP, where null is nullptr. To hand a script an object that the host keeps, use Engine::lend().
template <typename T>
  requires detail::BoundClass<std::remove_const_t<T>>
struct Convert<T*> {
  static constexpr std::string_view php_type = "?object";

  static Result<T*> from_php(const Value& value) {
    if (value.is_null()) return static_cast<T*>(nullptr);
    Result<void*> pointer =
        detail::instance_of(value, &detail::type_key<std::remove_const_t<T>>, nullptr, !std::is_const_v<T>);
    if (!pointer) return std::move(pointer).failure();
    return static_cast<T*>(*pointer);
  }
};

template <typename T>
struct Convert<std::shared_ptr<T>> {
  static constexpr std::string_view php_type = "object";

  static Result<Value> to_php(Engine& engine, std::shared_ptr<T> shared) {
    if (shared == nullptr) return Value();
    using Plain = std::remove_const_t<T>;
    Plain* const pointer = const_cast<Plain*>(shared.get());
    return detail::make_object(engine, {&detail::type_key<Plain>, pointer,
                                        std::const_pointer_cast<Plain>(std::move(shared)), 0, std::is_const_v<T>});
  }
  // Null is refused, so that no script can make a host follow a null pointer; std::optional takes it.
  static Result<std::shared_ptr<T>> from_php(const Value& value) {
    std::shared_ptr<void> owner;
    Result<void*> pointer =
        detail::instance_of(value, &detail::type_key<std::remove_const_t<T>>, &owner, !std::is_const_v<T>);
    if (!pointer) return std::move(pointer).failure();
    return std::shared_ptr<T>(owner, static_cast<T*>(*pointer));
  }
};

template <typename T>
struct Convert<std::unique_ptr<T>> {
  static Result<Value> to_php(Engine& engine, std::unique_ptr<T> owned) {
    if (owned == nullptr) return Value();
    using Plain = std::remove_const_t<T>;
    Plain* const pointer = const_cast<Plain*>(owned.release());
    return detail::make_object(
        engine, {&detail::type_key<Plain>, pointer, std::shared_ptr<Plain>(pointer), sizeof(T), std::is_const_v<T>});
  }
};

template <>
struct Convert<Value> {
  static Result<Value> to_php(Engine& /*engine*/, Value value) { return value; }
  static Result<Value> from_php(const Value& value) { return value; }
};

template <>
struct Convert<Function> {
  static constexpr std::string_view php_type = "callable";
  static Result<Value> to_php(Engine& /*engine*/, const Function& function) { return function.given_; }
  static Result<Function> from_php(const Value& value) { return Function::resolve(value); }
};

template <typename T>
  requires(std::same_as<T, std::nullptr_t> || std::same_as<T, std::monostate> || std::same_as<T, std::nullopt_t>)
struct Convert<T> {
  static constexpr std::string_view php_type = "null";
  static Result<Value> to_php(Engine& /*engine*/, T /*nothing*/) { return Value(); }
  static Result<T> from_php(const Value& value) {
    if (!value.is_null()) return detail::mismatch(php_type, value);
    return T{};
  }
};

template <>
struct Convert<bool> {
  static constexpr std::string_view php_type = "bool";
  static Result<Value> to_php(Engine& /*engine*/, bool truth) { return Value(truth); }
  static Result<bool> from_php(const Value& value) {
    if (value.type() != Value::Type::Bool) return detail::mismatch(php_type, value);
    return detail::Access::slot(value).tag == detail::Slot::true_;
  }
};

template <std::integral T>
struct Convert<T> {
  static constexpr std::string_view php_type = "int";
  static constexpr bool exceeds_php = std::is_unsigned_v<T> && sizeof(T) == sizeof(std::int64_t);
  static constexpr std::int64_t lowest = std::numeric_limits<T>::min();
  static constexpr std::int64_t highest = exceeds_php ? INT64_MAX : std::int64_t(std::numeric_limits<T>::max());

  static Result<Value> to_php(Engine& /*engine*/, T number) {
    if (exceeds_php && static_cast<std::int64_t>(number) < 0) return detail::out_of_range(lowest, highest);
    return Value(static_cast<std::int64_t>(number));
  }
  static Result<T> from_php(const Value& value) {
    std::int64_t number = detail::Access::slot(value).payload;
    if (detail::Access::slot(value).tag != detail::Slot::integer) [[unlikely]] {
      Result<std::int64_t> whole = detail::whole_number(Value(value));
      if (!whole) return std::move(whole).failure();
      number = *whole;
    }
    if (number < lowest || number > highest) return detail::out_of_range(lowest, highest);
    return static_cast<T>(number);
  }
};

template <std::floating_point T>
struct Convert<T> {
  static constexpr std::string_view php_type = "float";
  static Result<Value> to_php(Engine& /*engine*/, T number) { return Value(number); }
  static Result<T> from_php(const Value& value) {
    const detail::Slot& slot = detail::Access::slot(value);
    if (slot.tag == detail::Slot::real) return static_cast<T>(__builtin_bit_cast(double, slot.payload));
    if (slot.tag == detail::Slot::integer) return static_cast<T>(slot.payload);
    return detail::mismatch(php_type, Value(value));
  }
};

// As a case, in an engine that has bound it with Enum<T>. Otherwise as its number, and a script can then pass any
// number that the underlying type holds.
template <typename T>
  requires std::is_enum_v<T>
struct Convert<T> {
  using Number = std::underlying_type_t<T>;
  static constexpr std::string_view php_type = "int";
  static Result<Value> to_php(Engine& engine, T item) {
    Result<Value> number = Convert<Number>::to_php(engine, Number(item));
    if (!number || number->type() != Value::Type::Int) return number;
    return detail::make_case(engine, &detail::type_key<T>, static_cast<std::int64_t>(item));
  }
  static Result<T> from_php(const Value& value) {
    Result<Value> plain = detail::number_of_case(value, &detail::type_key<T>);
    Result<Number> number = plain ? plain->template as<Number>() : std::move(plain).failure();
    if (!number) return std::move(number).failure();
    return static_cast<T>(*number);
  }
};

template <typename T>
  requires(std::same_as<T, std::string> || std::same_as<T, std::string_view>)
struct Convert<T> {
  static constexpr std::string_view php_type = "string";
  static Result<Value> to_php(Engine& engine, std::string_view text) { return detail::make_string(engine, text); }
  static Result<T> from_php(const Value& value) {
    Result<std::string_view> text = detail::text_of(value);
    if (!text) return std::move(text).failure();
    return T(*text);
  }
};

template <typename T>
  requires std::same_as<std::remove_const_t<T>, char>
struct Convert<T*> {
  static constexpr std::string_view php_type = "string";
  static Result<Value> to_php(Engine& engine, const char* text) {
    return text == nullptr ? Value() : detail::make_string(engine, text);
  }
  // PHP's strings end in a NUL.
  static Result<const char*> from_php(const Value& value) { return (*detail::text_of(value)).data(); }
};

template <typename T>
struct Convert<std::optional<T>> {
  static std::string php_type() { return detail::or_null(detail::php_type<T>()); }
  template <typename Optional>
  static Result<Value> to_php(Engine& engine, Optional&& optional) {
    if (!optional) return Value();
    return Convert<T>::to_php(engine, *std::forward<Optional>(optional));
  }
  static Result<std::optional<T>> from_php(const Value& value) {
    if (value.is_null()) return std::optional<T>();
    Result<T> present = value.as<T>();
    if (!present) return std::move(present).failure();
    return std::optional<T>(*std::move(present));
  }
};

// From PHP, the keys are dropped.
template <typename T, typename Allocator>
struct Convert<std::vector<T, Allocator>> {
  static constexpr std::string_view php_type = "array";
  static Result<Value> to_php(Engine& engine, const std::vector<T, Allocator>& elements) {
    Value array = *detail::make_array(engine, elements.size());
    for (const T& element : elements) *array.append(element);
    return array;
  }
  static Result<std::vector<T, Allocator>> from_php(const Value& value) {
    std::vector<T, Allocator> elements;
    *detail::read_elements<T>(value, [&elements](const Value& /*key*/, T element) -> Result<void> {
      elements.push_back(std::move(element));
      return {};
    });
    return elements;
  }
};

// std::map, std::unordered_map and their like, with integers or strings for keys.
template <detail::Map T>
struct Convert<T> {
  using KeyType = typename T::key_type;
  using Element = typename T::mapped_type;
  static constexpr std::string_view php_type = "array";

  static Result<Value> to_php(Engine& engine, const T& map) {
    Value array = *detail::make_array(engine, 0);
    for (const auto& [key, element] : map) *array.set(key, element);
    return array;
  }
  static Result<T> from_php(const Value& value) {
    T map;
    *detail::read_elements<Element>(value, [&map](const Value& key, Element element) -> Result<void> {
      // PHP has turned the key "12" into 12.
      if constexpr (std::is_same_v<KeyType, std::string>) {
        const bool is_number = key.type() == Value::Type::Int;
        map.emplace(is_number ? std::to_string(*key.as<std::int64_t>()) : *key.as<std::string>(), std::move(element));
      } else {
        map.emplace(*key.as<KeyType>(), std::move(element));
      }
      return {};
    });
    return map;
  }
};

// From PHP, the first alternative of the value's own type wins, and then the first that the value converts to.
template <typename... Alternatives>
struct Convert<std::variant<Alternatives...>> {
  using Variant = std::variant<Alternatives...>;

  static Result<Value> to_php(Engine& engine, const Variant& variant) {
    return std::visit([&engine]<typename T>(const T& held) { return Convert<T>::to_php(engine, held); }, variant);
  }
  static Result<Variant> from_php(const Value& value) {
    std::optional<Variant> found;
    const std::string type = value.type_name();
    if (((detail::php_type<Alternatives>() == type && take<Alternatives>(value, found)) || ...) ||
        ((detail::php_type<Alternatives>() != type && take<Alternatives>(value, found)) || ...)) {
      return std::move(*found);
    }
    std::string expected;
    ((expected += (expected.empty() ? "" : "|") + detail::php_type<Alternatives>()), ...);
    return detail::mismatch(expected, value);
  }

 private:
  template <typename T>
  static bool take(const Value& value, std::optional<Variant>& found) {
    Result<T> converted = value.as<T>();
    if (converted) found.emplace(std::in_place_type<T>, std::move(*converted));
    return converted.has_value();
  }
};

}  // namespace minphp::api
