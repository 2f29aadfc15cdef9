// Calling PHP code from C++. A call does nothing while the engine has failed, and gives undefined if it fails.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "vm/model/function.h"

namespace minphp {

// An argument that is a reference is shared with a by-reference parameter.
class Arguments : public std::span<const Value> {
 public:
  Arguments() = default;
  Arguments(std::span<const Value> values) : span(values) {}
  Arguments(std::span<Value> values) : span(values) {}
  Arguments(const std::vector<Value>& values) : span(values) {}
  Arguments(std::initializer_list<Value> values) : span(values.begin(), values.size()) {}
};

// A resolved function with what it is called on. The interpreter keeps the same pair in two temporaries.
struct Callable {
  Callable() { receiver.set_extra(0); }
  explicit Callable(Function& function);
  Callable(Function& method, Object& object);
  Callable(Function& static_method, Class& called_class);

  // A call of `name` through the __call or __callStatic of `owner`, which is the receiver's class or an ancestor.
  Callable(const String& name, const Class& owner, Value object_or_class);
  Callable(const Callable& other) : target(other.target), receiver(other.receiver) { copy_extra(other); }
  Callable(Callable&& other) noexcept : target(std::move(other.target)), receiver(std::move(other.receiver)) {
    copy_extra(other);
  }
  Callable& operator=(Callable other) noexcept {
    copy_extra(other);
    target = std::move(other.target);
    receiver = std::move(other.receiver);
    return *this;
  }
  ~Callable() = default;

  Value target;  // a Function, a Closure object, or the name to pass to __call or __callStatic
  // An object, a Class or undefined. With a name, its extra says how many classes above it the magic method is looked
  // up. With a Closure it is only true or undefined: whether that was called as `__invoke`.
  Value receiver;

  explicit operator bool() const { return !target.is_undefined(); }
  // For a name, this is __call or __callStatic.
  [[nodiscard]] Function& function() const;
  // Whether a reference that is passed there stays one, as it does in the array that __call gets.
  [[nodiscard]] bool takes_reference_at(std::size_t position) const;
  [[nodiscard]] bool operator==(const Callable& other) const;
  void trace(Tracer& tracer) const {
    tracer(target);
    tracer(receiver);
  }

  Value call(Vm& vm, Arguments arguments = {}) const;
  // String keys are named arguments.
  Value apply(Vm& vm, const Array& arguments) const;

 private:
  void copy_extra(const Callable& other) { receiver.set_extra(other.receiver.extra()); }
};

// Resolves a PHP callable as the calling script sees it. Without one, `problem` says why, in the words that follow
// "must be a valid callback, ". This can autoload.
Callable resolve_callable(Vm& vm, const Value& value, std::string* problem = nullptr);
// The name that is_callable() reports.
String callable_name(Vm& vm, const Value& value);

Value call_method(Vm& vm, Object& object, Function& method, Arguments arguments = {});
// Ignores visibility, and falls back to __call. A missing method is an Error.
Value call_method(Vm& vm, Object& object, std::string_view name, Arguments arguments = {});

}  // namespace minphp
