// A built-in's view of its call
//
// A built-in is a plain C++ function whose first parameter is a Call. That leads to the engine and the frame, and words
// errors as PHP does, with the function's name and the argument's. To fail, a built-in raises the error and returns
// what that gives, a Failed, which converts to any Result. builtin.h puts such a function into a table.
#pragma once

#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "vm/engine/vm.h"

namespace minphp {

// The return type of a built-in that can fail or suspend. Whether it did is in the engine, not here.
template <typename T>
class Result {
 public:
  Result(Failed /*failed*/) {}
  template <typename From>
    requires std::is_convertible_v<From, T>
  Result(From&& value) : value_(static_cast<T>(std::forward<From>(value))) {}

  // Undefined after a failure.
  Value take() && { return std::move(value_); }

 private:
  Value value_;
};

// `return {};` is success.
template <>
class Result<void> {
 public:
  Result() = default;
  Result(Failed /*failed*/) {}

  static Value take() { return nullptr; }
};

// The arguments of a variadic parameter: references if it is by reference, and else never.
using Variadic = std::span<Value>;

// A variadic parameter that also takes unknown named arguments, as call_user_func's does.
struct NamedVariadic {
  Array arguments;
};

class Call {
 public:
  Call(Vm& vm, Frame& frame) : vm_(vm), frame_(frame) {}

  [[nodiscard]] Vm& vm() const { return vm_; }
  [[nodiscard]] Heap& heap() const { return vm_.heap; }
  [[nodiscard]] Frame& frame() const { return frame_; }
  [[nodiscard]] bool failed() const { return vm_.failed(); }
  [[nodiscard]] String string(std::string_view bytes) const { return {vm_.heap, bytes}; }

  [[nodiscard]] std::uint32_t argument_count() const { return frame_.argument_count; }
  // Counted from 1, as in messages. It lets a built-in return a string argument without copying it.
  [[nodiscard]] Value& argument(std::size_t number) const { return frame_.slots()[number - 1]; }

  // In a method.
  [[nodiscard]] Object& self() const { return frame_.self.as_object(); }
  template <typename State>
  [[nodiscard]] State& state() const {
    return self().state<State>();
  }
  [[nodiscard]] Class& called_class() const { return *frame_.called_class(); }

  // The class of the code that made the call, or null.
  [[nodiscard]] Class* caller_scope() const;
  // The frame of the code that called by name, for compact() and its like. Null, with an Error, for a dynamic call.
  Frame* direct_caller() const;
  // In `$list = f(...)`, the value of $list, which the result replaces as soon as the arguments have been released.
  // Null if the result goes anywhere else. A built-in that asks is not pure.
  [[nodiscard]] const Value* value_replaced_by_result() const;

  // Throws "name(): Argument #2 ($length) " and the message.
  template <typename... Pieces>
  Failed value_error(std::size_t number, const Pieces&... message) const {
    return argument_error("ValueError", number, {message...});
  }
  template <typename... Pieces>
  Failed type_error(std::size_t number, const Pieces&... message) const {
    return argument_error("TypeError", number, {message...});
  }
  Failed argument_error(std::string_view builtin_class, std::size_t number, TextPieces message) const;

  // Raises "name(): " and the message.
  template <typename... Pieces>
  void warning(const Pieces&... message) const {
    raise(level::warning, {message...});
  }
  template <typename... Pieces>
  void notice(const Pieces&... message) const {
    raise(level::notice, {message...});
  }
  template <typename... Pieces>
  void deprecated(const Pieces&... message) const {
    raise(level::deprecated, {message...});
  }
  void raise(int level, TextPieces message) const;
  // A pure built-in asks this before it raises a diagnostic in any other way. False, with a failure, if the call has no
  // frame; it is then made again with one.
  [[nodiscard]] bool can_raise() const;

  // Empty, with PHP's TypeError, if the argument is not callable.
  Callable callable_argument(std::size_t number, const Value& value, bool nullable = false) const;

 private:
  Vm& vm_;
  Frame& frame_;
};

}  // namespace minphp
