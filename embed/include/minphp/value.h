// Handles to what lives in an engine. A handle keeps its value alive, and belongs to the thread that is using the
// engine. It may outlive the engine: it then gives errors.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "minphp/result.h"

namespace minphp::api {

class Engine;
class Value;

// How a C++ type goes to PHP and back. Specialise it for a type of your own, with either function or both:
//   static constexpr std::string_view php_type = "array";    for signatures that are left out; "mixed" by default
//   static Result<Value> to_php(Engine& engine, const T& value);
//   static Result<T> from_php(const Value& value);
// Both may use `*result` freely. A class that has no specialisation is taken to be bound with Class<T>.
template <typename T>
struct Convert;

namespace detail {

class Core;

// What an engine and its handles share. It lasts as long as any of them.
struct Link {
  Engine* engine = nullptr;  // null once that is destroyed
  Core* core = nullptr;
  std::size_t count = 1;
};

// A value as the engine lays it out, so that numbers cross without a call.
struct Slot {
  static constexpr std::uint32_t null = 4;
  static constexpr std::uint32_t false_ = 8;
  static constexpr std::uint32_t true_ = 12;
  static constexpr std::uint32_t integer = 16;
  static constexpr std::uint32_t real = 20;  // the tags above this one point into an engine

  std::int64_t payload = 0;
  std::uint32_t tag = null;
};

// Calls that pass only these skip Convert and make no handles.
template <typename T>
concept Number = std::same_as<T, bool> || std::floating_point<T> || std::signed_integral<T>;

template <Number T>
Slot slot_of(T number) {
  if constexpr (std::same_as<T, bool>) return {0, number ? Slot::true_ : Slot::false_};
  if constexpr (std::floating_point<T>) return {__builtin_bit_cast(std::int64_t, double(number)), Slot::real};
  return {static_cast<std::int64_t>(number), Slot::integer};
}

template <Number T>
T number_in(const Slot& slot) {
  if constexpr (std::same_as<T, bool>) return slot.tag == Slot::true_;
  if constexpr (std::floating_point<T>) return static_cast<T>(__builtin_bit_cast(double, slot.payload));
  return static_cast<T>(slot.payload);
}

// Whether number_in() gives the value as it is.
template <Number T>
bool holds(const Slot& slot) {
  if constexpr (std::same_as<T, bool>) return slot.tag == Slot::true_ || slot.tag == Slot::false_;
  if constexpr (std::floating_point<T>) return slot.tag == Slot::real;
  return slot.tag == Slot::integer && slot_of(number_in<T>(slot)).payload == slot.payload;
}

struct Values {
  const Value* first;
  std::size_t count;
};

struct Access;
union Unusual;

template <typename T>
Result<Value> to_php(Link* link, T&& value);
template <typename T>
Result<T> from_result(Result<Value>&& result);
template <typename T, typename Run, typename... Arguments>
Result<T> with_arguments(Link* link, Run run, Arguments&&... arguments);

}  // namespace detail

// An array's key or a property's name. It borrows its text.
struct Key {
  template <std::integral Integer>
  Key(Integer number) : integer(static_cast<std::int64_t>(number)) {}
  template <std::convertible_to<std::string_view> Text>
  Key(const Text& name) : text(name), is_text(true) {}

  std::string_view text;
  std::int64_t integer = 0;
  bool is_text = false;
};

// Any PHP value. As in PHP, a copy of an array is a separate array, and a copy of an object is the same object.
// Engine::value() makes strings, arrays and objects.
class Value {
 public:
  enum class Type : std::uint8_t { Null, Bool, Int, Float, String, Array, Object, Resource };

  Value() = default;
  Value(std::nullptr_t) {}
  template <detail::Number T>
  Value(T number) : slot_(detail::slot_of(number)) {}

  Value(const Value& other) : Value(other.slot_, other.link_) {
    if (link_ != nullptr) retain(slot_, *link_);
  }
  Value(Value&& other) noexcept : Value(other.slot_, std::exchange(other.link_, nullptr)) {
    other.slot_.tag = detail::Slot::null;
  }
  Value& operator=(Value other) noexcept {
    std::swap(slot_.payload, other.slot_.payload);
    std::swap(slot_.tag, other.slot_.tag);
    std::swap(link_, other.link_);
    return *this;
  }
  // This can run a PHP destructor.
  ~Value() {
    if (link_ != nullptr) release(slot_, *link_);
  }

  [[nodiscard]] Type type() const {
    const std::uint32_t number = slot_.tag >> 2;
    return static_cast<Type>(number - (number > 2 ? 2 : 1));
  }
  [[nodiscard]] bool is_null() const { return slot_.tag == detail::Slot::null; }
  // As get_debug_type() gives it: "int", "array", or the name of a class.
  [[nodiscard]] std::string type_name() const;

  // Converts only where nothing is lost: 2 is a double and 2.0 an int, but "2" is neither.
  // A std::string_view or a pointer lasts while this handle and its engine do.
  template <typename T>
  [[nodiscard]] Result<T> as() const {
    try {
      return Convert<T>::from_php(*this);
    } catch (const Exception& exception) {
      return exception.error();
    }
  }

  // The number of an array's elements or a string's bytes, and else 0.
  [[nodiscard]] std::size_t size() const;

  // An array's element or an object's public property. A missing one is null.
  template <typename T = Value>
  [[nodiscard]] Result<T> get(Key key) const {
    return detail::from_result<T>(read(key));
  }
  template <typename T>
  Result<void> set(Key key, T&& value) {
    Result<Value> converted = detail::to_php(link_, std::forward<T>(value));
    return converted ? write(&key, *converted) : std::move(converted).failure();
  }
  template <typename T>
  Result<void> append(T&& value) {
    Result<Value> converted = detail::to_php(link_, std::forward<T>(value));
    return converted ? write(nullptr, *converted) : std::move(converted).failure();
  }

  // Calls `visit(key, value)` for each item of an array or a Traversable, or each public property of another object.
  // If `visit` returns a Result<void>, an error ends the walk.
  template <typename Visit>
  Result<void> for_each(Visit visit) const {
    return walk(&visit, [](void* context, const Value& key, const Value& value) -> Result<void> {
      Visit& typed = *static_cast<Visit*>(context);
      if constexpr (std::is_void_v<decltype(typed(key, value))>) {
        typed(key, value);
        return {};
      } else {
        return typed(key, value);
      }
    });
  }

  // Calls a closure or any other callable. For many calls, as<Function>() is quicker.
  template <typename T = Value, typename... Arguments>
  Result<T> call(Arguments&&... arguments) const {
    return detail::with_arguments<T>(
        link_, [this](detail::Values values) { return invoke(values); }, std::forward<Arguments>(arguments)...);
  }
  template <typename T = Value, typename... Arguments>
  Result<T> call_method(std::string_view name, Arguments&&... arguments) const {
    return detail::with_arguments<T>(
        link_, [&](detail::Values values) { return invoke_method(name, values); },
        std::forward<Arguments>(arguments)...);
  }

 private:
  friend struct detail::Access;
  using Visitor = Result<void> (*)(void* context, const Value& key, const Value& value);

  Value(const detail::Slot& slot, detail::Link* link) : slot_{slot.payload, slot.tag}, link_(link) {}

  static void retain(detail::Slot slot, detail::Link& link) noexcept;
  static void release(detail::Slot slot, detail::Link& link) noexcept;
  [[nodiscard]] Result<Value> read(Key key) const;
  Result<void> write(const Key* key, const Value& value);
  Result<void> walk(void* context, Visitor visit) const;
  Result<Value> invoke(detail::Values arguments) const;
  Result<Value> invoke_method(std::string_view name, detail::Values arguments) const;

  detail::Slot slot_;
  detail::Link* link_ = nullptr;  // null for null, a bool or a number, which belong to no engine
};

// A callable that has been looked up once, for many calls.
class Function {
 public:
  Function() = default;

  template <typename T = Value, typename... Arguments>
  Result<T> call(Arguments&&... arguments) const;
  template <typename... Arguments>
  Result<Value> operator()(Arguments&&... arguments) const {
    return call(std::forward<Arguments>(arguments)...);
  }

 private:
  friend struct detail::Access;
  friend struct Convert<Function>;

  static Result<Function> resolve(const Value& callable);
  [[nodiscard]] Result<Value> invoke(detail::Values arguments) const;
  // Gives a number as it is. Anything else, or an error, goes to `other`, and the result then has no tag.
  detail::Slot invoke(const detail::Slot* numbers, std::size_t count, detail::Unusual& other) const;

  Value given_;
  Value target_;
  Value receiver_;
};

namespace detail {

// The insides of handles, for the rest of the library.
struct Access {
  static const Slot& slot(const Value& value) { return value.slot_; }
  static Link* link(const Value& value) { return value.link_; }
  // Takes over the counts that the caller holds on both.
  static Value adopt(const Slot& slot, Link* link) { return {slot, link}; }
  static const Value& target(const Function& function) { return function.target_; }
  static const Value& receiver(const Function& function) { return function.receiver_; }
  static const Value& given(const Function& function) { return function.given_; }
};

// A Value that counts nothing, for a slot that outlasts it.
class Borrowed {
 public:
  Borrowed(const Slot& slot, Link* link) : value_(Access::adopt(slot, slot.tag > Slot::real ? link : nullptr)) {}
  Borrowed(const Borrowed&) = delete;
  Borrowed& operator=(const Borrowed&) = delete;
  ~Borrowed() {}

  [[nodiscard]] const Value& get() const { return value_; }

 private:
  union {
    Value value_;
  };
};

// Room for a result that is seldom there.
union Unusual {
  Unusual() {}
  ~Unusual() {}

  Result<Value> result;
};

[[gnu::cold]] Failure engine_is_gone();

template <typename T>
Result<Value> to_php(Link* link, T&& value) {
  if (link == nullptr || link->engine == nullptr) return engine_is_gone();
  try {
    return Convert<std::decay_t<T>>::to_php(*link->engine, std::forward<T>(value));
  } catch (const Exception& exception) {
    return exception.error();
  }
}

template <typename T>
Result<T> from_result(Result<Value>&& result) {
  static_assert(!std::is_same_v<T, std::string_view> && !std::is_pointer_v<T>,
                "This would dangle: ask for a std::string, a std::shared_ptr or a Value");
  if constexpr (std::is_same_v<T, Value>) {
    return std::move(result);
  } else if constexpr (std::is_void_v<T>) {
    return std::move(result).failure();
  } else {
    if (!result) return std::move(result).failure();
    return result->template as<T>();
  }
}

template <typename T, typename Run, typename... Arguments>
Result<T> with_arguments([[maybe_unused]] Link* link, Run run, Arguments&&... arguments) {
  Failure failure;
  [[maybe_unused]] const auto convert = [&failure](Result<Value>&& converted) -> Value {
    if (converted) return *std::move(converted);
    if (!failure) failure = std::move(converted).failure();
    return {};
  };
  const std::array<Value, sizeof...(Arguments)> values{convert(to_php(link, std::forward<Arguments>(arguments)))...};
  if (failure) return failure;
  return from_result<T>(run(Values{values.data(), values.size()}));
}

template <typename T>
[[gnu::noinline]] Result<T> from_unusual(Slot slot, Unusual& other) {
  if (slot.tag != 0) return from_result<T>(Access::adopt(slot, nullptr));
  Result<Value> result = std::move(other.result);
  other.result.~Result();
  return from_result<T>(std::move(result));
}

}  // namespace detail

template <typename T, typename... Arguments>
[[gnu::always_inline]] inline Result<T> Function::call(Arguments&&... arguments) const {
  if constexpr ((detail::Number<std::remove_cvref_t<Arguments>> && ...)) {
    const std::array<detail::Slot, sizeof...(Arguments)> numbers{detail::slot_of(arguments)...};
    detail::Unusual other;
    const detail::Slot result = invoke(numbers.data(), numbers.size(), other);
    if constexpr (detail::Number<T>) {
      if (detail::holds<T>(result)) return detail::number_in<T>(result);
    } else if constexpr (std::is_void_v<T>) {
      if (result.tag != 0) return {};
    }
    return detail::from_unusual<T>(result, other);
  } else {
    return detail::with_arguments<T>(
        detail::Access::link(target_), [this](detail::Values values) { return invoke(values); },
        std::forward<Arguments>(arguments)...);
  }
}

}  // namespace minphp::api
