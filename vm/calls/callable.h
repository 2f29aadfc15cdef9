// Calling PHP code from C++. A call does nothing while the engine has failed, and gives undefined if it fails.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "vm/calls/function.h"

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
  Callable() = default;
  explicit Callable(Function& function);
  Callable(Function& method, Object& object);
  Callable(Function& static_method, Class& called_class);

  Value target;    // a Function, a Closure object, or the name to pass to __call or __callStatic
  Value receiver;  // an object, a Class or undefined; unused with a Closure

  explicit operator bool() const { return !target.is_undefined(); }
  // For a name, this is __call or __callStatic.
  [[nodiscard]] Function& function() const;
  [[nodiscard]] bool takes_reference_at(std::size_t position) const;
  [[nodiscard]] bool operator==(const Callable& other) const;
  void trace(Tracer& tracer) const {
    tracer(target);
    tracer(receiver);
  }

  Value call(Vm& vm, Arguments arguments = {}) const;
  // String keys are named arguments.
  Value apply(Vm& vm, const Array& arguments) const;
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
