// Classes
//
// The compiler makes a ClassCode, which says only what the declaration says, and which engines share. The linker
// (vm/loading) makes one engine's Class from it, with the members of its parents, interfaces and traits merged in. So
// finding a member is one look-up, and testing for an ancestor is one comparison at that ancestor's depth.
//
// Each stored property has a slot in the instances, and keeps its number in every subclass. That lets an instruction
// remember where a property is.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "lang/values/name_map.h"
#include "vm/model/class_role.h"
#include "vm/model/code_unit.h"
#include "vm/model/function.h"

namespace minphp {

struct StateType;

struct Property {
  static constexpr std::uint32_t no_slot = UINT32_MAX;

  String name;
  String mangled_name;  // "\0Class\0name" if private, "\0*\0name" if protected
  const PropertyCode* code = nullptr;
  Class* owner = nullptr;
  const Property* prototype = nullptr;  // the topmost declaration, which may be this one
  std::uint32_t modifiers = 0;
  std::uint32_t slot = no_slot;  // none if it is static or virtual
  bool shadows_private = false;  // an ancestor has a private property of this name
  TypeCheck type;
  Function* get_hook = nullptr;
  Function* set_hook = nullptr;
  mutable Value static_value;

  [[nodiscard]] bool is(std::uint32_t modifier) const { return (modifiers & modifier) != 0; }
  [[nodiscard]] bool is_typed() const { return code->type.is_declared(); }
  [[nodiscard]] bool has_hooks() const { return get_hook != nullptr || set_hook != nullptr; }
  [[nodiscard]] bool is_virtual() const { return slot == no_slot && !is(modifier::is_static); }
  // For code that may write the property and meets no hook: whether assigning `value` is a plain store into `stored`,
  // its slot. If not, write_property() must coerce it, call __set, write through a reference or refuse.
  [[nodiscard, gnu::always_inline]] bool takes_plainly(const Value& stored, const Value& value) const {
    return type.accepts_quickly(value) && takes(stored);
  }
  // The same, for a value that is known to fit the type.
  [[nodiscard, gnu::always_inline]] bool takes(const Value& stored) const {
    if (stored.is_undefined()) return stored.extra() == 0;
    return !is(modifier::is_readonly) && !stored.is_reference();
  }
};

struct ClassConstant {
  const ConstantCode* code = nullptr;
  Class* owner = nullptr;
  Value value;  // undefined until constant_value() has evaluated it
  bool is_evaluating = false;
  bool is_volatile = false;  // see vm/engine/journal.h
};

class Class : public ClassHeader {
 public:
  enum Flag : std::uint32_t {
    AllowsDynamicProperties = 1U << 0,
    ForbidsDynamicProperties = 1U << 1,
    Unserializable = 1U << 2,
    HasHooks = 1U << 3,
    IsTraversable = 1U << 4,
    IsThrowable = 1U << 5,
    IsInitialized = 1U << 6,      // constants, defaults and static properties are evaluated
    IsLinking = 1U << 7,          // only the inheritance checks of other classes may see it yet
    HasPlainInstances = 1U << 8,  // initialised, instantiable, and without built-in state or a unit
    IsVolatile = 1U << 9,         // going back to the checkpoint leaves it uninitialised
    IsRelinking = 1U << 10,       // by a reload, so that only its declaration can be relied on
  };

  // Null where the class has no such method.
  struct MagicMethods {
    Function* constructor = nullptr;
    Function* destructor = nullptr;
    Function* clone = nullptr;
    Function* get = nullptr;
    Function* set = nullptr;
    Function* isset = nullptr;
    Function* unset = nullptr;
    Function* call = nullptr;
    Function* call_static = nullptr;
    Function* invoke = nullptr;
    Function* to_string = nullptr;
    // Only if it implements ArrayAccess.
    Function* offset_get = nullptr;
    Function* offset_set = nullptr;
    Function* offset_exists = nullptr;
    Function* offset_unset = nullptr;
    // Only if it implements Iterator.
    Function* rewind = nullptr;
    Function* valid = nullptr;
    Function* current = nullptr;
    Function* key = nullptr;
    Function* next = nullptr;
    // Only if it implements IteratorAggregate.
    Function* get_iterator = nullptr;
  };

  Vm* vm = nullptr;
  std::uint32_t flags = 0;
  std::uint32_t modifiers = 0;
  std::uint32_t number = 0;       // in the order in which the engine made its classes
  std::uint32_t state_bytes = 0;  // of the state that lies before each instance
  std::uint32_t depth = 0;        // the number of ancestors
  ClassRole role = ClassRole::None;
  Tenure tenure = Tenure::Lasting;
  bool has_children = false;
  bool has_hooks_below = false;        // a descendant has property hooks
  bool has_lazy_instances = false;     // or has had
  std::vector<Class*> lineage;         // from the root down to this class
  std::vector<Class*> interfaces;      // all of them, inherited ones too
  std::vector<const Property*> slots;  // null where a child has made the property virtual
  std::vector<Value> defaults;
  MethodSlots method_slots;
  MagicMethods magic;

  String name;
  const ClassCode* code = nullptr;
  CodeUnit* home = nullptr;        // its owner, unless it lasts as long as the engine
  CodeUnit* unit = nullptr;        // the same if each instance holds that, as those of anonymous classes do
  CodeHold version;                // of its declaration, if a reload has given it that
  std::uint32_t name_holders = 0;  // with a unit: the count of `name` while no script has it
  Class* parent = nullptr;
  const StateType* state_type = nullptr;
  std::vector<Class*> used_traits;
  // Inherited members are here too, in PHP's order; so are the ancestors' private methods and properties.
  CaselessMap<Function*> methods;
  NameMap<const Property*> properties;
  NameMap<ClassConstant*> constants;
  Array cases_by_value;  // a backed enum's, once it is initialised

  std::vector<std::unique_ptr<Property>> own_properties;
  std::vector<std::unique_ptr<ClassConstant>> own_constants;

  [[nodiscard]] bool is(std::uint32_t modifier) const { return (modifiers & modifier) != 0; }
  [[nodiscard]] bool has(std::uint32_t flag) const { return (flags & flag) != 0; }
  [[nodiscard]] bool is_builtin() const { return code->file == nullptr; }
  // The name up to the NUL that an anonymous class's has, as messages show it.
  [[nodiscard]] std::string_view display_name() const { return name.c_str(); }
  // "class", "interface", "trait" or "enum".
  [[nodiscard]] std::string_view kind_name() const;

  [[nodiscard]] bool is_subtype_of(const Class& other) const {
    if (!other.is(modifier::is_interface)) return other.depth <= depth && lineage[other.depth] == &other;
    for (const Class* interface : interfaces) {
      if (interface == &other) return true;
    }
    return this == &other;
  }
  // For a built-in class or interface, which need not be loaded for this.
  [[nodiscard]] bool is_subtype_of(std::string_view builtin_name) const;
};

// A value that stands for the class, as the `static` of a call does. It is not counted, so the class must stay.
inline Value class_value(Class& klass) {
  CodeUnit::keep(klass.unit);
  return Value::pointing(tag::of(Type::Class), &klass);
}

// The default of a property, if it needs no evaluation. Otherwise undefined.
Value literal_default(const Property& property);
// Leaves the class's evaluated defaults to be evaluated again. Its static properties keep their values.
void uninitialize(Class& klass);

// Whether code in `scope`, which may be null, may use the member.
bool is_accessible(const Function& method, const Class* scope);
bool is_accessible(const Property& property, const Class* scope);
bool is_accessible(const ClassConstant& constant, const Class* scope);
// "public", "protected" or "private".
std::string_view visibility_name(std::uint32_t modifiers);

}  // namespace minphp
