// Reading, writing, testing and unsetting one property of an object.
#include <absl/functional/function_ref.h>

#include <algorithm>

#include "lang/bytecode/opcode.h"
#include "vm/model/operands.h"
#include "vm/semantics/binding.h"
#include "vm/semantics/builtin_property.h"
#include "vm/semantics/calls.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/exceptions.h"
#include "vm/semantics/lazy_objects.h"
#include "vm/semantics/property_access.h"
#include "vm/semantics/references.h"
#include "vm/semantics/type_checks.h"

namespace minphp {
namespace {

using Kind = PropertyLookup::Kind;

using Guard = CallContext::MagicGuard;

bool is_guard_of(const Guard& guard, const Object& object, std::string_view name, const Function& method) {
  return guard.object == &object && guard.method == &method && guard.name == name;
}

// Fibers share their guards, so it need not be the last.
template <typename Matches>
void lift_guard(Vm& vm, Matches matches) {
  std::vector<Guard>& guards = vm.context().magic_guards;
  for (auto found = guards.end(); found != guards.begin();) {
    if (!matches(*--found)) continue;
    found->object->flags &= ~Object::IsInMagic;
    guards.erase(found);
    return;
  }
}

// One access to `$object->name`. It holds the object, since nearly every step can run PHP code.
class PropertyAccess {
 public:
  PropertyAccess(Vm& vm, Object& object, const String& name, Class* scope)
      : vm_(vm),
        object_(&object),
        class_(object.klass()),
        name_(name),
        scope_(scope),
        found_(look_up_property(class_, name, scope)) {
    if (found_.kind == Kind::Declared) property_ = found_.property;
    if (property_ != nullptr && property_->slot == static_cast<std::uint32_t>(ThrowableSlot::Trace))
      unfold_any_trace(object);
    BuiltinState* state = object.builtin_state();
    const bool is_declared =
        property_ != nullptr && (property_->has_hooks() || (!property_->is_virtual() && !slot().is_undefined()));
    if (state != nullptr && !is_declared && state->intercepts_property(object, name)) interceptor_ = state;
  }

  // A reference if __get or a hook returns one.
  Value read(Access access) {
    const bool quiet = access == Access::Quiet;
    if (interceptor_ != nullptr) return interceptor_->read_property(vm_, *object_, name_, access);
    if (BuiltinProperty* kept = builtin()) return kept->read(object_, access == Access::Update ? Access::Read : access);
    if (!admit(quiet || class_.magic.get != nullptr)) return {};
    if (is_hooked()) {
      if (property_->get_hook != nullptr) return call_for_reference(vm_, *object_, *property_->get_hook);
      if (property_->is_virtual()) return fail("Property ", label(), " is write-only");
    }
    if (property_ != nullptr && property_->is_virtual()) return fail("Must not read from virtual property ", label());
    if (const Value* value = stored()) return value->dereferenced();
    if (allows_magic()) {
      if (quiet && may_call(class_.magic.isset)) {
        if (!is_truthy(call_magic(*class_.magic.isset))) return nullptr;
        if (const Value* value = stored()) return value->dereferenced();
      }
      if (may_call(class_.magic.get)) return checked_magic_result(call_magic(*class_.magic.get));
      if (!admit(quiet && class_.magic.get == nullptr)) return {};
    }
    if (is_pending()) {
      Function* const magic = quiet && class_.magic.isset != nullptr ? class_.magic.isset : class_.magic.get;
      return pass_on(magic, [&](PropertyAccess& real) { return real.read(access); });
    }
    if (quiet) return nullptr;
    if (property_ != nullptr && property_->is_typed()) return fail_uninitialized();
    warn_undefined();
    return nullptr;
  }

  Value write(Value value) {
    if (interceptor_ != nullptr) {
      interceptor_->write_property(vm_, *object_, name_, value);
      return value;
    }
    if (BuiltinProperty* kept = builtin()) {
      kept->write(object_, value);
      return value;
    }
    if (!admit(class_.magic.set != nullptr)) return {};
    if (is_hooked() && (property_->set_hook != nullptr || property_->is_virtual())) {
      if (property_->set_hook == nullptr) return fail("Property ", label(), " is read-only");
      if (check_writer("modify")) call_method(vm_, *object_, *property_->set_hook, {value});
      return value;
    }
    if (property_ != nullptr && property_->is_virtual()) return fail("Must not write to virtual property ", label());
    if (stored() == nullptr && allows_magic() && may_call(class_.magic.set)) {
      call_magic(*class_.magic.set, &value);
      return value;
    }
    if (is_pending()) {
      if (property_ != nullptr ? !check_writer("modify") : !admit(false, false)) return {};
      return pass_on(class_.magic.set, [&](PropertyAccess& real) { return real.write(std::move(value)); });
    }
    if (property_ != nullptr) {
      if (is_frozen()) return fail("Cannot modify readonly property ", qualified_name(*property_));
      return check_writer("modify") && assign_to_slot(vm_, *property_, slot(), value) ? std::move(value) : Value();
    }
    Value* element = admit(false, false) ? dynamic_slot() : nullptr;
    if (element == nullptr) return {};
    if (element->is_reference())
      return assign_checked(vm_, element->as_reference(), value) ? std::move(value) : Value();
    *element = value;
    return value;
  }

  bool has(Presence presence) {
    if (interceptor_ != nullptr) return interceptor_->has_property(vm_, *object_, name_, presence);
    const auto counts = [&](const Value& value) {
      return presence == Presence::Exists ||
             (presence == Presence::IsSet ? value.dereferenced().is_set() : is_truthy(value));
    };
    if (property_ != nullptr && property_->has_hooks() && (property_->is_virtual() || property_->get_hook != nullptr)) {
      return presence == Presence::Exists || counts(read(Access::Quiet));
    }
    if (const Value* value = stored()) return counts(*value);
    if (presence == Presence::Exists || !allows_magic() || !may_call(class_.magic.isset)) {
      return is_pending() &&
             pass_on(class_.magic.isset, [&](PropertyAccess& real) { return Value(real.has(presence)); }).is_true();
    }
    if (!is_truthy(call_magic(*class_.magic.isset))) return false;
    return presence == Presence::IsSet || (may_call(class_.magic.get) && is_truthy(call_magic(*class_.magic.get)));
  }

  void unset() {
    if (interceptor_ != nullptr) return interceptor_->unset_property(vm_, *object_, name_);
    if (!admit(class_.magic.unset != nullptr)) return;
    if (property_ != nullptr && property_->has_hooks()) {
      fail("Cannot unset hooked property ", label());
    } else if (stored() == nullptr && allows_magic() && may_call(class_.magic.unset)) {
      call_magic(*class_.magic.unset);
    } else if (is_pending()) {
      pass_on(class_.magic.unset, [](PropertyAccess& real) { return real.unset(), Value(); });
    } else if (property_ == nullptr) {
      if (admit(false, false) && stored() != nullptr) object_->edit_dynamic_properties(vm_.heap).remove(key());
    } else if (is_frozen()) {
      fail("Cannot unset readonly property ", qualified_name(*property_));
    } else if (check_writer("unset")) {
      if (slot().is_reference()) remove_type_source(vm_.heap, slot().as_reference(), *property_);
      slot().set_extra(Object::WasUnset);
      slot() = {};
    }
  }

  Value place(std::uint8_t mode) {
    const auto access = static_cast<Access>(mode & place_mode::access);
    if (interceptor_ != nullptr) return read(access);
    if (BuiltinProperty* kept = builtin()) return kept->read(object_, access);
    if (!admit(class_.magic.get != nullptr)) return {};
    if (is_hooked() || (property_ != nullptr && property_->is_virtual())) {
      Value value = read(Access::Read);
      if (vm_.failed() || value.is_reference() || value.is_object()) return value;
      return fail("Indirect modification of ", label(), " is not allowed");
    }
    if (stored() == nullptr && allows_magic() && may_call(class_.magic.get)) {
      Value value = checked_magic_result(call_magic(*class_.magic.get));
      if (!value.is_reference() && !value.is_object()) {
        vm_.notice("Indirect modification of overloaded property ", label(), " has no effect");
      }
      return value;
    }
    if (is_pending()) return pass_on(class_.magic.get, [&](PropertyAccess& real) { return real.place(mode); });
    if (property_ != nullptr) return declared_place(access, mode);
    if (!admit(false, false)) return {};
    if (stored() == nullptr && access == Access::Unset) return nullptr;
    const bool warns = stored() == nullptr && access == Access::Update;
    if (dynamic_slot() == nullptr) return {};
    if (warns) warn_undefined();
    return vm_.failed() ? Value() : place_of(object_->edit_dynamic_properties(vm_.heap).find_or_add(key()));
  }

  void bind(Reference& reference) {
    if (is_pending() && !is_hooked() && (!allows_magic() || !may_call(class_.magic.get))) {
      pass_on(class_.magic.get, [&](PropertyAccess& real) { return real.bind(reference), Value(); });
      return;
    }
    const bool has_plain_hooks =
        is_hooked() && (property_->get_hook == nullptr || !property_->get_hook->is(modifier::by_reference));
    const Value target = has_plain_hooks ? Value(nullptr) : place(static_cast<std::uint8_t>(Access::Write));
    if (vm_.failed()) return;
    if (target.tag() == tag::place && property_ != nullptr) {
      bind_slot(vm_, *property_, slot(), reference);
    } else if (target.tag() == tag::place) {
      *target.pointer<Value>() = Ref<Reference>(&reference);
    } else {
      fail("Cannot assign by reference to overloaded object");
    }
  }

 private:
  template <typename... Pieces>
  Value fail(const Pieces&... message) {
    vm_.throw_error(message...);
    return {};
  }
  Value fail_uninitialized() {
    return fail("Typed property ", qualified_name(*property_), " must not be accessed before initialization");
  }
  void warn_undefined() { vm_.warning("Undefined property: ", label()); }
  [[nodiscard]] std::string label() const { return concat(class_.display_name(), "::$", name_.c_str()); }
  [[nodiscard]] Key key() const { return Key::verbatim(name_.get()); }
  [[nodiscard]] Value& slot() const { return object_->slot(property_->slot); }
  [[nodiscard]] BuiltinProperty* builtin() const {
    return property_ != nullptr ? BuiltinProperty::behind(property_->get_hook) : nullptr;
  }
  [[nodiscard]] bool is_hooked() const {
    return property_ != nullptr && property_->has_hooks() && !is_inside_hook(vm_, *object_, *property_);
  }
  [[nodiscard]] bool is_frozen() const {
    return property_->is(modifier::is_readonly) && !slot().is_undefined() &&
           (slot().extra() & Object::IsRewritable) == 0;
  }
  // A typed property that was never initialised does not go to magic methods.
  [[nodiscard]] bool allows_magic() const { return property_ == nullptr || (slot().extra() & Object::WasUnset) != 0; }

  // Whether the object is lazy, and this access must initialise it or go on to its real instance.
  [[nodiscard]] bool is_pending() const {
    return object_->is_lazy() && (property_ == nullptr || minphp::is_pending(*object_, property_->slot));
  }

  // Makes the access again where the property then is. A `magic` method that is running for the name is not called
  // there.
  [[gnu::noinline]] Value pass_on(Function* magic, absl::FunctionRef<Value(PropertyAccess&)> access) {
    const ObjectRef instance = vm_.stack_guard.overflows() ? nullptr : initialize_lazy(vm_, *object_);
    if (!instance) return {};
    if (object_->is_unique()) return fail("Lazy object was released during initialization");
    const ShownToCollector shown(vm_.coroutine(), instance);
    Function* const guarded =
        magic != nullptr && instance.get() != object_.get() && (magic == class_.magic.isset || !may_call(magic))
            ? instance->klass().methods.find(magic->name)
            : nullptr;
    if (guarded != nullptr) begin_magic(vm_, *instance, name_, *guarded, nullptr);
    PropertyAccess real(vm_, *instance, name_, scope_);
    Value result = access(real);
    if (guarded != nullptr)
      lift_guard(vm_, [&](const Guard& guard) { return is_guard_of(guard, *instance, name_, *guarded); });
    // A place must not outlive its object.
    const bool is_orphan = result.tag() == tag::place && instance->count <= 2 && instance.get() != object_.get();
    return is_orphan ? Value(nullptr) : std::move(result);
  }

  [[nodiscard]] const Value* stored() const {
    if (property_ != nullptr) return slot().is_undefined() ? nullptr : &slot();
    const bool has_table = found_.kind == Kind::Dynamic && object_->dynamic_properties;
    return has_table ? object_->dynamic_properties->find_verbatim(name_.get()) : nullptr;
  }

  // Raises what is wrong with the name, unless a magic method may yet take the access.
  bool admit(bool silently, bool notices = true) {
    if (silently || found_.kind == Kind::Declared) return true;
    if (found_.kind == Kind::Illegal) fail("Cannot access property starting with \"\\0\"");
    if (found_.kind == Kind::Hidden)
      fail("Cannot access ", visibility_name(found_.property->modifiers), " property ", label());
    if (found_.kind == Kind::Dynamic && notices && std::exchange(found_.property, nullptr) != nullptr) {
      vm_.notice("Accessing static property ", label(), " as non static");
    }
    return !vm_.failed();
  }

  bool check_writer(std::string_view verb) {
    if (may_write(*property_, scope_)) return true;
    refuse_write(vm_, *property_, scope_, verb);
    return false;
  }

  // Null on failure.
  Value* dynamic_slot() {
    if (stored() == nullptr && !class_.has(Class::AllowsDynamicProperties)) {
      const bool is_allowed = !class_.has(Class::ForbidsDynamicProperties);
      if (is_allowed) vm_.deprecated("Creation of dynamic property ", label(), " is deprecated");
      if (!is_allowed) fail("Cannot create dynamic property ", label());
      if (vm_.failed()) return nullptr;
    }
    ArrayData& table = object_->edit_dynamic_properties(vm_.heap);
    Value* const found = table.find(key());
    return found != nullptr ? found : &table.add_field(name_.get(), nullptr, Founding::IfRepeated);
  }

  Value declared_place(Access access, std::uint8_t mode) {
    if (slot().is_undefined() && access == Access::Unset) return nullptr;
    if (property_->is(modifier::is_readonly) || !may_write(*property_, scope_)) {
      // An object in it may still be changed.
      if (slot().dereferenced().is_object()) return slot().dereferenced();
      if (slot().is_undefined() && access == Access::Update) return fail_uninitialized();
      if (property_->is(modifier::is_readonly))
        return fail("Cannot indirectly modify readonly property ", qualified_name(*property_));
      check_writer("indirectly modify");
      return {};
    }
    if (slot().is_undefined() && access == Access::Update) {
      if (property_->is_typed()) return fail_uninitialized();
      warn_undefined();
    }
    if (property_->is_typed()) return typed_place(vm_, *property_, slot(), mode);
    if (slot().is_undefined()) slot() = nullptr;
    return place_of(slot());
  }

  [[nodiscard]] bool may_call(const Function* method) const {
    return method != nullptr && may_call_magic(vm_, *object_, name_, *method);
  }
  Value call_magic(Function& method, const Value* value = nullptr) {
    begin_magic(vm_, *object_, name_, method, nullptr);
    const std::array<Value, 2> arguments{name_, value != nullptr ? *value : Value()};
    Value result = call_for_reference(vm_, *object_, method, std::span(arguments).first(value != nullptr ? 2 : 1));
    lift_guard(vm_, [&](const Guard& guard) { return is_guard_of(guard, *object_, name_, method); });
    return result;
  }

  Value checked_magic_result(Value value) {
    if (property_ == nullptr || vm_.failed() ||
        coerce_in_place(vm_, property_->type, value, property_->owner, class_.magic.get->code->file->strict_types)) {
      return value;
    }
    vm_.type_error("Value of type ", type_name(value), " returned from ", class_.display_name(),
                   "::__get() must be compatible with unset ", describe(*property_));
    return {};
  }

  Vm& vm_;
  ObjectRef object_;
  ShownToCollector<ObjectRef> shown_{vm_.coroutine(), object_};
  const Class& class_;
  String name_;
  Class* scope_;
  PropertyLookup found_;
  const Property* property_ = nullptr;  // if it is declared and accessible
  BuiltinState* interceptor_ = nullptr;
};

}  // namespace

bool may_call_magic(Vm& vm, const Object& object, std::string_view name, const Function& method) {
  return (object.flags & (Object::IsInMagic | Object::HasNestedMagic)) == 0 ||
         std::ranges::none_of(vm.context().magic_guards,
                              [&](const Guard& guard) { return is_guard_of(guard, object, name, method); });
}

void begin_magic(Vm& vm, Object& object, String name, const Function& method, const Frame* frame) {
  vm.context().magic_guards.push_back({&object, std::move(name), &method, frame});
  object.flags |= (object.flags & Object::IsInMagic) != 0 ? Object::HasNestedMagic : Object::IsInMagic;
}

void end_magic(Vm& vm, const Frame* frame) {
  lift_guard(vm, [frame](const Guard& guard) { return guard.frame == frame; });
}

Value read_property(Vm& vm, Object& object, const String& name, Class* scope, Access access) {
  return by_value(PropertyAccess(vm, object, name, scope).read(access));
}

Value write_property(Vm& vm, Object& object, const String& name, Value value, Class* scope) {
  return PropertyAccess(vm, object, name, scope).write(std::move(value));
}

bool has_property(Vm& vm, Object& object, const String& name, Class* scope, Presence presence) {
  return PropertyAccess(vm, object, name, scope).has(presence);
}

void unset_property(Vm& vm, Object& object, const String& name, Class* scope) {
  PropertyAccess(vm, object, name, scope).unset();
}

void bind_property(Vm& vm, Object& object, const String& name, Reference& reference, Class* scope) {
  PropertyAccess(vm, object, name, scope).bind(reference);
}

Value property_place(Vm& vm, Object& object, const String& name, Class* scope, std::uint8_t mode) {
  return PropertyAccess(vm, object, name, scope).place(mode);
}

Ref<Reference> share_property(Vm& vm, Object& object, const String& name, Class* scope) {
  const ObjectRef held(&object);
  Value place = property_place(vm, object, name, scope, static_cast<std::uint8_t>(Access::Reference));
  if (vm.failed()) return nullptr;
  return Ref<Reference>(&(place.tag() == tag::place ? *place.pointer<Value>() : place).make_reference(vm.heap));
}

}  // namespace minphp
