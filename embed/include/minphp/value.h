// Handles to what lives in an engine. A handle keeps its value alive, and belongs to the thread that is using the
// engine. One that has outlived its engine, or has been moved from, gives errors.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "minphp/result.h"
#include "minphp/slot.h"

namespace minphp::api {

class Value;

// How a C++ type goes to PHP and back. Specialise it for a type of your own, with either function or both:
//   static constexpr std::string_view php_type = "array";    for signatures that are left out; "mixed" by default
//   static constexpr bool borrows = true;                    if what from_php() gives points into the value
//   static Result<Value> to_php(Engine& engine, const T& value);
//   static Result<T> from_php(const Value& value);
// In a host with exceptions, both may use `*result` freely. A class that has no specialisation is taken to be bound
// with Class<T>.
template <typename T>
struct Convert;

namespace detail {

template <typename T>
concept ComesFromPhp = requires(const Value& value) { Convert<T>::from_php(value); };
template <typename T>
concept GoesToPhp =
    requires(Engine& engine, T&& value) { Convert<std::decay_t<T>>::to_php(engine, std::forward<T>(value)); };
// Such a T lasts only as long as the value that it was converted from.
template <typename T>
concept Borrows = std::is_pointer_v<T> || (!std::is_void_v<T> && requires { requires Convert<T>::borrows; });
// Its conversion is the library's own, runs no PHP code, and leads to no other.
template <typename T>
concept Simple = std::is_arithmetic_v<T> || std::same_as<T, Value> || std::same_as<T, std::string> ||
                 std::same_as<T, std::string_view> || std::same_as<T, const char*>;

struct Values {
  const Value* first;
  std::size_t count;
};

// A call's arguments. The library takes over their counts, so an array that was made for the call has one owner.
struct PassedSlots {
  const Slot* first;
  std::size_t count;
};

// What a call gives, in two registers: a value, with a count of it and of the link if it points into the engine. With
// the tag `nothing` it is an Error* instead.
using CallResult = Slot;

struct Access;

[[gnu::cold]] Failure engine_is_gone();
[[gnu::cold]] Failure moved_from();
[[gnu::cold]] Failure foreign_value();

template <typename T>
MINPHP_BY_EXCEPTION_MODE Result<Value> to_php(Link* link, T&& value);
template <typename T, typename Run, typename... Arguments>
Result<T> call_with(Link* link, Run run, Arguments&&... arguments);
// For a caller that knows the number of arguments only at run time: a call's one Values stands for them all.
template <typename T, typename Run>
Result<T> call_with(Link* link, Run run, Values values);
CallResult call_with_copies(Link* link, Values values, void* context, CallResult (*run)(void* context, PassedSlots));

template <typename T>
constexpr void require_lasting() {
  static_assert(!Borrows<T>,
                "minphp: this result would dangle, since it points into a value that nothing keeps. Ask for a "
                "std::string, a std::vector, a std::shared_ptr or a Value");
}

// Calls a Convert's function, which may use `*result`.
template <typename Converted, typename Work>
MINPHP_BY_EXCEPTION_MODE [[gnu::always_inline]] inline Converted catching(Work work) {
#ifdef __cpp_exceptions
  try {
    return work();
  } catch (const Exception& exception) {
    return exception.error();
  }
#else
  return work();
#endif
}

// One level of a conversion from PHP. A script can make a value that holds itself, or that holds one array a million
// times, and to copy it would overflow the host's stack or fill its memory. So the levels and the bytes are counted.
class Conversion {
 public:
  Conversion(Link& link, std::size_t bytes) : link_(link) {
    link.converted_bytes = (link.conversion_depth++ == 0 ? 0 : link.converted_bytes) + bytes;
  }
  Conversion(const Conversion&) = delete;
  Conversion& operator=(const Conversion&) = delete;
  ~Conversion() { --link_.conversion_depth; }

  // Nothing, if the conversion may go on.
  static Failure check(Link& link) {
    return link.conversion_depth < usual_depth && link.converted_bytes < usual_bytes ? Failure() : check_unusual(link);
  }

 private:
  static constexpr std::size_t usual_depth = 32;
  static constexpr std::size_t usual_bytes = std::size_t{16} << 20;

  static Failure check_unusual(Link& link);

  Link& link_;
};

}  // namespace detail

// An array's key or a property's name. It borrows its text.
struct Key {
  template <std::integral Integer>
  Key(Integer number)
      : integer(static_cast<std::int64_t>(number)),
        is_sound(static_cast<Integer>(integer) == number && (integer < 0) == (number < Integer{})) {}
  template <std::convertible_to<std::string_view> Text>
  Key(const Text& name) : is_text(true), is_literal(std::is_array_v<Text>) {
    if constexpr (std::is_pointer_v<Text> || std::is_null_pointer_v<Text>) is_sound = name != nullptr;
    if (is_sound) text = name;
  }

  std::string_view text;
  std::int64_t integer = 0;
  bool is_text = false;
  bool is_literal = false;  // and so is likely to come again
  bool is_sound = true;     // not for a null pointer, or a number that is no PHP int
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

  Value(const Value& other) : Value(other.slot_, other.link_, other.is_moved_from_) {
    if (link_ != nullptr) retain(slot_, *link_);
  }
  Value(Value&& other) noexcept : Value(other.slot_, std::exchange(other.link_, nullptr), other.is_moved_from_) {
    other.slot_.tag = detail::Slot::null;
    other.is_moved_from_ = true;
  }
  Value& operator=(Value other) noexcept {
    std::swap(slot_.payload, other.slot_.payload);
    std::swap(slot_.tag, other.slot_.tag);
    std::swap(is_moved_from_, other.is_moved_from_);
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
  // A std::string_view, a span or a pointer lasts while this handle and its engine do, and the value is not changed.
  template <typename T>
  MINPHP_BY_EXCEPTION_MODE [[nodiscard]] Result<T> as() const;

  // The number of an array's elements or a string's bytes, and else 0.
  [[nodiscard]] std::size_t size() const;

  // An array's element or an object's public property. A missing one is null.
  template <typename T = Value>
  [[nodiscard]] Result<T> get(const Key& key) const {
    detail::require_lasting<T>();
    return element<T>(key);
  }
  template <typename T>
  Result<void> set(const Key& key, T&& value) {
    Result<Value> converted = detail::to_php(link_, std::forward<T>(value));
    return converted ? write(key, *converted) : std::move(converted).failure();
  }
  template <typename T>
  Result<void> append(T&& value) {
    Result<Value> converted = detail::to_php(link_, std::forward<T>(value));
    return converted ? push(*converted) : std::move(converted).failure();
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
    return detail::call_with<T>(
        link_, [this](detail::PassedSlots slots) { return invoke(slots); }, std::forward<Arguments>(arguments)...);
  }
  template <typename T = Value, typename... Arguments>
  Result<T> call_method(std::string_view name, Arguments&&... arguments) const {
    return detail::call_with<T>(
        link_, [this, name](detail::PassedSlots slots) { return invoke_method(name, slots); },
        std::forward<Arguments>(arguments)...);
  }

 private:
  friend struct detail::Access;
  using Visitor = Result<void> (*)(void* context, const Value& key, const Value& value);

  Value(const detail::Slot& slot, detail::Link* link, bool is_moved_from = false)
      : slot_{slot.payload, slot.tag}, is_moved_from_(is_moved_from), link_(link) {}

  static void retain(detail::Slot slot, detail::Link& link) noexcept;
  static void release(detail::Slot slot, detail::Link& link) noexcept;
  template <typename T>
  Result<T> element(const Key& key) const;
  // These give the element, borrowed; or `nothing`, if it takes read() to find it or to say what is wrong.
  [[nodiscard]] detail::Slot peek(std::string_view name) const;
  [[nodiscard]] detail::Slot peek(std::int64_t index) const;
  [[nodiscard]] Result<Value> read(const Key& key) const;
  // These take the value, which belongs to this handle's engine.
  Result<void> write(const Key& key, Value& value);
  Result<void> push(Value& value);
  Result<void> walk(void* context, Visitor visit) const;
  [[nodiscard]] detail::CallResult invoke(detail::PassedSlots arguments) const;
  [[nodiscard]] detail::CallResult invoke_method(std::string_view name, detail::PassedSlots arguments) const;

  [[no_unique_address]] detail::Slot slot_;
  bool is_moved_from_ = false;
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
  // The library has one for each usual number of arguments, which unrolls its loop, and one for any.
  static constexpr std::size_t any_count = 4;
  template <std::size_t count>
  [[nodiscard]] detail::CallResult invoke(detail::PassedSlots arguments) const;
  [[nodiscard]] detail::CallResult invoke_in_general(detail::PassedSlots arguments) const;

  Value given_;
  Value target_;
  Value receiver_;
  // That of the closure or the receiver. An object that Engine::restore() has emptied has another.
  const void* object_class_ = nullptr;
  std::uint32_t magic_depth_ = 0;  // how many classes above the receiver's its __call is looked up
};

namespace detail {

// The insides of handles, for the rest of the library.
struct Access {
  static const Slot& slot(const Value& value) { return value.slot_; }
  static Link* link(const Value& value) { return value.link_; }
  static bool is_moved_from(const Value& value) { return value.is_moved_from_; }
  // Takes over the counts that the caller holds on both.
  static Value adopt(const Slot& slot, Link* link) { return {slot, link}; }
  // Gives the caller the value's count. Something else must hold the link.
  static Slot leak(Value& value) {
    if (value.link_ != nullptr) --std::exchange(value.link_, nullptr)->count;
    return {value.slot_.payload, std::exchange(value.slot_.tag, Slot::null)};
  }
  // As Value::get(), also for a T that borrows from the element.
  template <typename T>
  static Result<T> element(const Value& container, const Key& key) {
    return container.element<T>(key);
  }
  static const Value& given(const Function& function) { return function.given_; }
  static const Value& target(const Function& function) { return function.target_; }
  static const Value& receiver(const Function& function) { return function.receiver_; }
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

// Nothing, if the engine of `link` may be given the value.
inline Failure check_usable(const Link* link, const Value& value) {
  if (Access::link(value) == link) return {};
  if (Access::link(value) != nullptr) return foreign_value();
  return Access::is_moved_from(value) ? moved_from() : Failure();
}

template <typename T>
[[gnu::always_inline]] inline Result<Value> to_php(Link* link, T&& value) {
  using Plain = std::decay_t<T>;
  if constexpr (!GoesToPhp<T>) {
    static_assert(GoesToPhp<T>,
                  "minphp: this type cannot go to PHP. Give minphp::Convert<T> a to_php(). A std::unique_ptr must be "
                  "moved, and what a pointer points to is passed with Engine::lend()");
    return Value();
  } else {
    if (!is_alive(link)) [[unlikely]] {
      return engine_is_gone();
    }
    if constexpr (Simple<Plain> && !std::same_as<Plain, Value>) {
      return Convert<Plain>::to_php(*link->engine, std::forward<T>(value));
    } else {
      auto converted =
          catching<Result<Value>>([&] { return Convert<Plain>::to_php(*link->engine, std::forward<T>(value)); });
      if (converted && Access::link(*converted) != link) {
        if (Failure failure = check_usable(link, *converted)) converted = std::move(failure);
      }
      return converted;
    }
  }
}

template <typename T>
Result<T> from_result(Result<Value>&& result) {
  require_lasting<T>();
  if constexpr (std::is_same_v<T, Value>) {
    return std::move(result);
  } else if constexpr (std::is_void_v<T>) {
    return std::move(result).failure();
  } else {
    if (!result) return std::move(result).failure();
    return result->template as<T>();
  }
}

template <typename T>
Result<T> take_call_result(CallResult given, Link* link) {
  if (given.tag == Slot::nothing) [[unlikely]] {
    return Failure::adopt(reinterpret_cast<Error*>(given.payload));
  }
  Value value = Access::adopt(given, given.tag > Slot::real ? link : nullptr);
  if constexpr (std::is_same_v<T, Value>) {
    return value;
  } else if constexpr (std::is_void_v<T>) {
    return {};
  } else {
    return value.as<T>();
  }
}

// Out of line, so that a call that gives a number as it is stays small.
template <typename T>
[[gnu::noinline]] Result<T> take_unusual_call_result(CallResult given, Link* link) {
  return take_call_result<T>(given, link);
}

template <typename T>
[[gnu::always_inline]] inline Result<T> from_call_result(CallResult given, Link* link) {
  require_lasting<T>();
  if constexpr (Arithmetic<T>) {
    if (holds<T>(given)) [[likely]] {
      return number_in<T>(given);
    }
    return take_unusual_call_result<T>(given, link);
  } else if constexpr (std::is_void_v<T>) {
    if (given.tag != Slot::nothing && given.tag <= Slot::real) [[likely]] {
      return {};
    }
    return take_unusual_call_result<T>(given, link);
  } else {
    return take_call_result<T>(given, link);
  }
}

// A null for each argument from the first that fails.
template <typename T>
[[gnu::always_inline]] inline Value argument_to_php(Link* link, Failure& failure, T&& argument) {
  if (failure) return {};
  Result<Value> converted = to_php(link, std::forward<T>(argument));
  if (converted) [[likely]] {
    return std::move(*converted);
  }
  failure = std::move(converted).failure();
  return {};
}

// `run` takes Values and gives a Result<Value>.
template <typename T, typename Run, typename... Arguments>
Result<T> with_arguments([[maybe_unused]] Link* link, Run run, Arguments&&... arguments) {
  Failure failure;
  const std::array<Value, sizeof...(Arguments)> values{
      argument_to_php(link, failure, std::forward<Arguments>(arguments))...};
  if (failure) return failure;
  return from_result<T>(run(Values{values.data(), values.size()}));
}

template <typename T, typename Run>
Result<T> with_arguments(Link* /*link*/, Run run, Values values) {
  return from_result<T>(run(values));
}

template <typename T, typename Run>
Result<T> call_with(Link* link, Run run, Values values) {
  const auto run_typed = [](void* context, PassedSlots slots) { return (*static_cast<Run*>(context))(slots); };
  return from_call_result<T>(call_with_copies(link, values, &run, run_typed), link);
}

// The quicker way, for a handle that holds the link. `run` takes PassedSlots and gives a CallResult.
template <typename T, typename Run, typename... Arguments>
[[gnu::always_inline]] inline Result<T> call_with(Link* link, Run run, Arguments&&... arguments) {
  constexpr std::size_t count = sizeof...(Arguments);
  if constexpr ((Number<std::remove_cvref_t<Arguments>> && ...)) {
    const std::array<Slot, count> slots{slot_of(arguments)...};
    return from_call_result<T>(run(PassedSlots{slots.data(), count}), link);
  } else {
    Failure failure;
    std::array<Value, count> values{argument_to_php(link, failure, std::forward<Arguments>(arguments))...};
    if (failure) return failure;
    Value* next = values.data();
    const std::array<Slot, count> slots{(static_cast<void>(sizeof(Arguments&)), Access::leak(*next++))...};
    return from_call_result<T>(run(PassedSlots{slots.data(), count}), link);
  }
}

}  // namespace detail

template <typename T>
[[gnu::always_inline]] inline Result<T> Value::as() const {
  if constexpr (!detail::ComesFromPhp<T>) {
    static_assert(detail::ComesFromPhp<T>,
                  "minphp: this type cannot come from PHP. Give minphp::Convert<T> a from_php()");
    return detail::Failure();
  } else if constexpr (detail::Simple<T>) {
    return Convert<T>::from_php(*this);
  } else {
    const auto convert = [this] { return Convert<T>::from_php(*this); };
    if (link_ == nullptr) return is_moved_from_ ? detail::moved_from() : detail::catching<Result<T>>(convert);
    constexpr std::size_t least_bytes = 16;
    const detail::Conversion conversion(*link_, std::max(sizeof(T), least_bytes));
    if (detail::Failure failure = detail::Conversion::check(*link_)) return failure;
    return detail::catching<Result<T>>(convert);
  }
}

template <typename T>
[[gnu::always_inline]] inline Result<T> Value::element(const Key& key) const {
  const detail::Slot found = !key.is_sound ? detail::Slot{0, detail::Slot::nothing}
                             : key.is_text ? peek(key.text)
                                           : peek(key.integer);
  if (found.tag == detail::Slot::nothing) [[unlikely]] {
    Result<Value> held = read(key);
    return held ? held->as<T>() : std::move(held).failure();
  }
  const detail::Borrowed borrowed(found, link_);
  if constexpr (detail::Simple<T>) {
    return borrowed.get().as<T>();
  } else {
    return Value(borrowed.get()).as<T>();  // The conversion may run code that changes the container.
  }
}

template <typename T, typename... Arguments>
[[gnu::always_inline]] inline Result<T> Function::call(Arguments&&... arguments) const {
  constexpr bool is_list = (std::is_same_v<std::remove_cvref_t<Arguments>, detail::Values> || ...);
  constexpr std::size_t count = is_list ? any_count : std::min(sizeof...(Arguments), any_count);
  return detail::call_with<T>(
      detail::Access::link(target_), [this](detail::PassedSlots slots) { return invoke<count>(slots); },
      std::forward<Arguments>(arguments)...);
}

}  // namespace minphp::api
