// The conversions of null, bools, numbers and strings, and the errors that all conversions give.
#pragma once

#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "minphp/value.h"

namespace minphp::api {

// The error for a from_php() that was given the wrong kind of value.
[[gnu::cold]] Error wrong_type(std::string_view expected, const Value& given);

namespace detail {

[[gnu::cold]] Failure mismatch(std::string_view expected, const Value& given);
// A ValueError. `predicate` goes on from "Value ".
[[gnu::cold]] Failure unfit(std::string_view predicate);
[[gnu::cold]] Failure out_of_range(std::int64_t lowest, std::int64_t highest);
[[gnu::cold]] Failure float_overflow(std::size_t float_bytes);
[[gnu::cold]] Failure inexact_int(std::size_t float_bytes);
// The int that a float stands for.
Result<std::int64_t> whole_number(const Value& value);
Result<Value> make_string(Engine& engine, std::string_view text);

inline bool has_text(const Value& value) {
  return value.type() == Value::Type::String && Access::link(value)->engine != nullptr;
}

inline Result<std::string_view> text_of(const Value& value) {
  if (!has_text(value)) return mismatch("string", value);
  return text_in(Access::slot(value));
}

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

}  // namespace detail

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

  static Result<Value> to_php(Engine& /*engine*/, T number) {
    if (number < T(lowest) || number > T(highest)) return detail::out_of_range(lowest, highest);
    return Value(static_cast<std::int64_t>(number));
  }
  static Result<T> from_php(const Value& value) {
    std::int64_t number = detail::Access::slot(value).payload;
    if (detail::Access::slot(value).tag != detail::Slot::integer) [[unlikely]] {
      Result<std::int64_t> whole = detail::whole_number(value);
      if (!whole) return std::move(whole).failure();
      number = *whole;
    }
    if (number < lowest || number > highest) return detail::out_of_range(lowest, highest);
    return static_cast<T>(number);
  }

 private:
  // The range that both languages have.
  static constexpr bool is_wide = sizeof(T) >= sizeof(std::int64_t);
  static constexpr std::int64_t lowest =
      is_wide && std::is_signed_v<T> ? INT64_MIN : static_cast<std::int64_t>(std::numeric_limits<T>::min());
  static constexpr std::int64_t highest =
      is_wide ? INT64_MAX : static_cast<std::int64_t>(std::numeric_limits<T>::max());
};

// A float is rounded to the nearest that the other type has, but may not overflow. An int must stay exact.
template <std::floating_point T>
struct Convert<T> {
  static constexpr std::string_view php_type = "float";

  static Result<Value> to_php(Engine& /*engine*/, T number) {
    if (detail::overflows<double>(number)) return detail::float_overflow(sizeof(double));
    return Value(static_cast<double>(number));
  }
  static Result<T> from_php(const Value& value) {
    const detail::Slot& slot = detail::Access::slot(value);
    if (slot.tag == detail::Slot::real) [[likely]] {
      const auto real = detail::number_in<double>(slot);
      if (detail::overflows<T>(real)) return detail::float_overflow(sizeof(T));
      return static_cast<T>(real);
    }
    if (slot.tag != detail::Slot::integer) return detail::mismatch(php_type, value);
    if (!detail::holds_exactly<T>(slot.payload)) return detail::inexact_int(sizeof(T));
    return static_cast<T>(slot.payload);
  }
};

template <typename T>
  requires(std::same_as<T, std::string> || std::same_as<T, std::string_view>)
struct Convert<T> {
  static constexpr std::string_view php_type = "string";
  static constexpr bool borrows = std::same_as<T, std::string_view>;

  static Result<Value> to_php(Engine& engine, std::string_view text) { return detail::make_string(engine, text); }
  static Result<T> from_php(const Value& value) {
    if (!detail::has_text(value)) return detail::mismatch(php_type, value);
    const std::string_view text = detail::text_in(detail::Access::slot(value));
    if constexpr (!borrows) detail::Access::link(value)->converted_bytes += text.size();
    return Result<T>(std::in_place, text.data(), text.size());
  }
};

template <typename T>
  requires std::same_as<std::remove_const_t<T>, char>
struct Convert<T*> {
  static constexpr std::string_view php_type = "string";
  static constexpr bool borrows = true;

  static Result<Value> to_php(Engine& engine, const char* text) {
    return text == nullptr ? Value() : detail::make_string(engine, text);
  }
  // PHP's strings end in a NUL.
  static Result<T*> from_php(const Value& value)
    requires std::is_const_v<T>
  {
    if (!detail::has_text(value)) return detail::mismatch(php_type, value);
    const std::string_view text = detail::text_in(detail::Access::slot(value));
    if (text.find('\0') != std::string_view::npos) return detail::unfit("must not contain any null bytes");
    return text.data();
  }
};

}  // namespace minphp::api
