// The state of built-in objects
//
// An instance of a built-in class, or of a script's subclass of one, has a C++ object just before its header. That
// state holds what PHP keeps out of sight, such as a DateTime's moment. Its virtual functions are the ways in which the
// instance may differ from a plain object: its elements, its iteration, its comparison and the properties that it
// shows.
#pragma once

#include <cstdint>
#include <new>
#include <optional>
#include <string_view>
#include <type_traits>

#include "grammar/operators.h"
#include "vm/model/object.h"
#include "vm/model/state_type.h"
#include "vm/semantics/iteration.h"

namespace minphp {

class WeakHolder;

enum class PropertyPurpose : std::uint8_t { Debug, ArrayCast, Serialize, Export, Json, ObjectVars };
enum class Presence : std::uint8_t { Exists, IsSet, IsTruthy };

// A Number is an int or a float, as arithmetic wants one.
enum class CastTarget : std::uint8_t { Int, Float, Number, Text };

// What a checkpoint does with the state of an object.
enum class Saving : std::uint8_t {
  ByCopy,  // if the state has save_from() or copy_from(); otherwise no checkpoint can be taken while the object lives
  Needless,
  Impossible,
};

// Not a std::optional, which GCC returns by a store and a wider load that must wait for it.
inline constexpr std::int64_t no_count = -1;

// A state derives from this alone, and is constructed from a Vm& or from nothing. It may also have:
//   void copy_from(Vm&, Object& original);          without which instances cannot be cloned
//   void save_from(Vm&, Object& original);          the same for a checkpoint, where a clone would lose something
//   void finalize(Vm&, Object& self);               runs when a destructor would, and may run PHP code
//   bool is_true();                                 if an instance can count as false; it may raise and run nothing
//   static constexpr std::string_view refuses_new;  the message of the Error that `new` gives
//   static void destroy_instance(Counted*);         a quicker destroy_object(), for a final class
//   static constexpr bool owns_coroutine;           finalize() unwinds a coroutine, and so runs after a fatal error too
// Its C++ destructor also runs when the engine is destroyed, and must run no PHP code but by releasing values.
class BuiltinState {
 public:
  BuiltinState() = default;
  BuiltinState(const BuiltinState&) = default;
  BuiltinState& operator=(const BuiltinState&) = default;
  virtual ~BuiltinState() = default;

  virtual void trace(Tracer& /*tracer*/) const {}
  [[nodiscard]] virtual const WeakHolder* as_weak_holder() const { return nullptr; }
  [[nodiscard]] virtual Saving saving() const { return Saving::ByCopy; }
  // A function whose old code the state must go on with, if a reload replaces it. Or null.
  virtual Function** function_in_use() { return nullptr; }

  // Nothing means that the properties are compared, as for any object.
  virtual std::optional<int> compare(Vm& /*vm*/, Object& /*self*/, Object& /*other*/) { return std::nullopt; }
  // These three are for objects that stand for numbers or text. Undefined, or nothing, leaves it to the usual rules.
  // `left <=> right`, where one is this object and the other is of any type, null and bool included.
  virtual std::optional<int> compare_with(Vm& /*vm*/, const Value& /*left*/, const Value& /*right*/) {
    return std::nullopt;
  }
  // Arithmetic, a shift or a bitwise operation, where one operand is this object. `-$x` comes as `$x * -1`, `++$x` as
  // `$x + 1`, and `~$x` as BitXor with an undefined `right`.
  virtual Value operate(Vm& /*vm*/, BinaryOperator /*operation*/, const Value& /*left*/, const Value& /*right*/) {
    return {};
  }
  // For a bool see is_true() above. Text is asked for only if the class has no __toString.
  virtual Value cast(Vm& /*vm*/, Object& /*self*/, CastTarget /*target*/) { return {}; }
  // By default, mangled_properties().
  virtual Array properties_for(Vm& vm, Object& self, PropertyPurpose purpose);
  // A quicker way than the Iterator methods, or null. It must notice when a subclass overrides those.
  virtual Ref<Iteration> iterate(Vm& /*vm*/, Object& /*self*/, bool /*by_reference*/) { return nullptr; }

  // By default these call the ArrayAccess methods. `key` is undefined for `[]`.
  // To let a script write inside an element, read_element gives a reference when `access` is Write or later.
  virtual Value read_element(Vm& vm, Object& self, const Value& key, Access access);
  virtual void write_element(Vm& vm, Object& self, const Value& key, const Value& value);
  virtual bool has_element(Vm& vm, Object& self, const Value& key, Presence presence);
  virtual void unset_element(Vm& vm, Object& self, const Value& key);
  // For `=&`: where the element that read_element has just shared is kept, or null. No PHP code may run here.
  virtual Value* element_cell(Vm& /*vm*/, Object& /*self*/, const Value& /*key*/) { return nullptr; }

  // Asked about each property that the class does not declare. If it says yes, the four below serve the access.
  virtual bool intercepts_property(Object& /*self*/, const String& /*name*/) { return false; }
  virtual Value read_property(Vm& /*vm*/, Object& /*self*/, const String& /*name*/, Access /*access*/) {
    return nullptr;
  }
  virtual void write_property(Vm& /*vm*/, Object& /*self*/, const String& /*name*/, const Value& /*value*/) {}
  virtual bool has_property(Vm& /*vm*/, Object& /*self*/, const String& /*name*/, Presence /*presence*/) {
    return false;
  }
  virtual void unset_property(Vm& /*vm*/, Object& /*self*/, const String& /*name*/) {}

  // Short cuts, which are asked only if the script has not overridden the methods that they stand for. They run no PHP
  // code and raise nothing but a limit's fatal error. Where they give null or no_count, the general way is taken.
  // What count() gives. Only a Countable class may answer.
  virtual std::int64_t element_count() { return no_count; }
  // The element, which may be a reference. `key` is no reference, but may be undefined.
  virtual const Value* stored_element(const Value& /*key*/) { return nullptr; }
  // The slot that an assignment overwrites, first added as null if need be. `key` is undefined for `[]`.
  virtual Value* slot_to_assign(Vm& /*vm*/, const Value& /*key*/) { return nullptr; }
};

// Null unless the value is an object with a state.
inline BuiltinState* builtin_state_of(const Value& value) {
  return value.is_object() ? value.as_object().builtin_state() : nullptr;
}
// What the object's state makes of it. Undefined if it has none, or no answer.
Value cast_by_state(Vm& vm, Object& object, CastTarget target);

// What count() gives for the object, if that needs no call of a method. Otherwise no_count.
std::int64_t stored_count(Object& object);

template <typename State>
inline constexpr StateType state_type_of = [] {
  static_assert(std::is_base_of_v<BuiltinState, State> && alignof(State) <= Heap::granule);
  StateType type{.bytes = Heap::rounded(sizeof(State))};
  type.construct = []([[maybe_unused]] Vm& vm, void* memory) {
    if constexpr (std::is_constructible_v<State, Vm&>) {
      new (memory) State(vm);
    } else {
      new (memory) State();
    }
  };
  if constexpr (requires { &State::copy_from; }) {
    type.copy = [](Vm& vm, Object& clone, Object& original) { clone.state<State>().copy_from(vm, original); };
  }
  type.save = type.copy;
  if constexpr (requires { &State::save_from; }) {
    type.save = [](Vm& vm, Object& fresh, Object& original) { fresh.state<State>().save_from(vm, original); };
  }
  if constexpr (requires { &State::finalize; }) {
    type.finalize = [](Vm& vm, Object& self) { self.state<State>().finalize(vm, self); };
  }
  if constexpr (requires { &State::is_true; }) {
    type.is_true = [](Counted& instance) { return static_cast<Object&>(instance).state<State>().is_true(); };
  }
  if constexpr (requires { State::refuses_new; }) type.refuses_new = State::refuses_new;
  if constexpr (requires { &State::destroy_instance; }) type.destroy = State::destroy_instance;
  if constexpr (requires { State::owns_coroutine; }) type.owns_coroutine = State::owns_coroutine;
  return type;
}();

// Null unless the object's class was declared with, or inherits, exactly this state.
template <typename State>
State* state_if(Object& object) {
  return object.klass().state_type == &state_type_of<State> ? &object.state<State>() : nullptr;
}

}  // namespace minphp
