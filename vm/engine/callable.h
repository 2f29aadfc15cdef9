// A function together with what it is called on, and the usual way to call PHP code from C++.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "vm/engine/upcalls.h"
#include "vm/model/bound_function.h"

namespace minphp {

// What a frame is made from. All of it is borrowed.
struct CallTarget {
  Function& function;
  const Value& self;          // $this, the class of `static`, or undefined
  Object* closure = nullptr;  // the Closure that has the captured variables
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
  // Whether the call goes to __call or __callStatic.
  [[nodiscard]] bool is_magic() const { return target.is_string(); }
  [[nodiscard, gnu::always_inline]] CallTarget unpacked() const {
    if (!target.is_object()) return {is_magic() ? function() : *target.pointer<Function>(), receiver};
    const BoundFunction& bound = BoundFunction::of(target.as_object());
    return {*bound.function, bound.receiver, &target.as_object()};
  }
  // Whether a reference that is passed there stays one, as it does in the array that __call gets.
  [[nodiscard]] bool takes_reference_at(std::size_t position) const;
  [[nodiscard]] bool operator==(const Callable& other) const;
  void trace(Tracer& tracer) const {
    tracer(target);
    tracer(receiver);
  }

  // These do nothing while the engine has failed, and give undefined if the call fails.
  Value call(Vm& vm, Arguments arguments = {}) const { return call_callable(vm, *this, arguments); }
  // These arguments own their counts, so the collector is shown them.
  Value call(Vm& vm, std::initializer_list<Value> arguments) const;
  // String keys are named arguments.
  Value apply(Vm& vm, const Array& arguments) const { return apply_callable(vm, *this, arguments); }

 private:
  void copy_extra(const Callable& other) { receiver.set_extra(other.receiver.extra()); }
};

}  // namespace minphp
