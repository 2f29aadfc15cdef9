// The conversions of bound classes, enums and handles. With the headers that it includes, these are all that come with
// the library, but for std::function and generators. value.h says how to add one.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "minphp/buffer.h"

namespace minphp::api {
namespace detail {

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
concept BoundClass = std::is_class_v<T> && requires { Convert<T>::is_bound_class; };

// Whether a class is one that a host seldom binds, and more likely expects to convert. Only its name tells.
template <typename T>
constexpr bool is_standard_or_lambda() {
  std::string_view name = __PRETTY_FUNCTION__;
  name.remove_prefix(name.find("T = ") + 4);
  return name.starts_with("std::") || name.starts_with("(lambda") ||
         (name.find("<lambda(") != std::string_view::npos && name.ends_with(")>]"));
}

template <typename T>
constexpr void require_bindable() {
  static_assert(is_bound<T> || !is_standard_or_lambda<T>(),
                "minphp: this type has no conversion. Put a lambda in a std::function. For any other, specialise "
                "minphp::Convert<T>, or bind it with Class<T> and set minphp::is_bound<T>");
}

}  // namespace detail

// A bound class by value: the script gets an object of its own, and the host a copy.
template <typename T>
struct Convert {
  static_assert(std::is_class_v<T>, "minphp: this type has no conversion. Specialise minphp::Convert<T>");
  static constexpr bool is_bound_class = true;
  static constexpr std::string_view php_type = "object";

  static Result<Value> to_php(Engine& engine, T value) {
    detail::require_bindable<T>();
    const std::shared_ptr<T> owned = std::make_shared<T>(std::move(value));
    return detail::make_object(engine, {&detail::type_key<T>, owned.get(), owned, sizeof(T)});
  }
  static Result<T> from_php(const Value& value) {
    detail::require_bindable<T>();
    static_assert(std::is_copy_constructible_v<T>,
                  "minphp: this class cannot be copied. Take it by reference, or as a std::shared_ptr");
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
  static Result<Value> from_php(const Value& value) {
    if (detail::Access::is_moved_from(value)) return detail::moved_from();
    return value;
  }
};

template <>
struct Convert<Function> {
  static constexpr std::string_view php_type = "callable";
  static Result<Value> to_php(Engine& /*engine*/, const Function& function) {
    if (detail::Access::link(function.given_) == nullptr) return detail::engine_is_gone();
    return function.given_;
  }
  static Result<Function> from_php(const Value& value) { return Function::resolve(value); }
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

}  // namespace minphp::api
