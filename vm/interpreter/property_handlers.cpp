// Instructions on the properties of objects and of classes.
#include "vm/engine/journal.h"
#include "vm/interpreter/handlers.h"
#include "vm/interpreter/serving_calls.h"
#include "vm/interpreter/variable_names.h"
#include "vm/model/inline_caches.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/elements.h"
#include "vm/semantics/operators.h"
#include "vm/semantics/property_access.h"
#include "vm/semantics/steps.h"
#include "vm/semantics/type_checks.h"

namespace minphp::handlers {
namespace {

enum class Use : std::uint8_t { Read, Assign, Change };

// As in `$this->property->name = 1`, which is allowed even if the property is readonly.
bool only_reaches_object(const Instruction& pc, const Property& property) {
  constexpr std::uint64_t object_tags = std::uint64_t{3} << tag::of(Type::Object);
  return pc.op == Op::PropertyPlace && (pc.mode & place_mode::for_property) != 0 &&
         static_cast<Access>(pc.mode & place_mode::access) != Access::Reference &&
         (property.type.tags & ~object_tags) == 0;
}

void remember(const Site& site, Site::LiveOperand holder, Site::LiveOperand operand, const String& name, Object& object,
              Use use) {
  auto& cache = site.cache<PropertyCache>();
  const Class& klass = object.klass();
  if (cache.klass == &klass || cache.dynamic_class == &klass || (!operand.is_constant() && use == Use::Change)) return;
  const PropertyLookup found = look_up_property(klass, name, site.scope());
  const Property* property = found.property;
  if (found.kind == PropertyLookup::Kind::Dynamic && property == nullptr && klass.state_type == nullptr &&
      operand.is_constant())
    cache.dynamic_class = &klass;
  if (found.kind != PropertyLookup::Kind::Declared || property->is_virtual() || property->shadows_private) return;
  const bool is_this = holder.is_local() && holder.number() == this_offset;
  const bool is_hooked = use == Use::Read ? property->get_hook != nullptr : property->has_hooks();
  if (is_hooked && !(is_this && is_inside_hook(site.vm, object, *property))) return;
  if (use != Use::Read && !only_reaches_object(site.pc, *property) &&
      (!may_write(*property, site.scope()) || (use == Use::Change && property->is(modifier::is_readonly))))
    return;
  if (!operand.is_constant()) {
    if (!property->has_hooks()) remember_property(site.vm, &site.pc, klass, *property);
    return;
  }
  if (!PropertyCache::can_hold(*property)) return;
  if (cache.klass != nullptr) remember_for_class(site.vm, &site.pc, klass).property = property;
  cache.fill(klass, *property);
}

// The slot of `$object->$name`, if the site has met that name and class before and the slot has a value.
Value* slot_by_name(const Site& site, const Value& holder, const Value& name) {
  if (!holder.is_object() || !name.is_string()) return nullptr;
  return remembered_slot(&site.vm, &site.pc, &holder.as_object(), name.as_string().get(), nullptr);
}

// Assigns where nothing but the slot is involved, and says whether it has.
bool assign_plainly(const Site& site, Object& object, const Value& holder, const String& name, const Value& value) {
  const auto& cache = site.cache<PropertyCache>();
  Value* slot = site.b().is_constant() ? cache.slot_to_assign(holder, value)
                                       : remembered_slot(&site.vm, &site.pc, &object, name.get(), &value);
  if (slot == nullptr) slot = cache.dynamic_slot_to_assign(holder, site.b().raw(), value);
  if (slot != nullptr) {
    *slot = value;
    return true;
  }
  if (!site.b().is_constant() || !cache.may_add(holder, site.b().raw())) return false;
  object.edit_dynamic_properties(site.vm.heap).add_field(name.get(), value, Founding::Always);
  return true;
}

// For the sites whose class is one that the cache had before, which compiled code leaves to their handlers.
Value* recalled_slot(const Site& site, const Value& holder) {
  Value* const slot = site.cache<PropertyCache>().slot_in(holder);
  return slot != nullptr ? slot : recall_property(site.vm, &site.pc, holder);
}

// A magic method or a hook, whose frame is then the innermost. Null for any other access.
[[gnu::always_inline]] inline Instruction* serve(const Site& site, Site::LiveOperand holder, Site::LiveOperand name,
                                                 Use use) {
  const Value& value = holder.cell().dereferenced();
  if (!value.is_object()) return nullptr;
  const Class& klass = value.as_object().klass();
  const Class::MagicMethods& magic = klass.magic;
  if (!klass.has(Class::HasHooks) && magic.get == nullptr && magic.set == nullptr && magic.isset == nullptr &&
      magic.unset == nullptr) {
    return nullptr;
  }
  if (name.is_constant() && !klass.has(Class::HasHooks) && site.cache<PropertyCache>().dynamic_class != &klass)
    remember(site, holder, name, name.raw().as_string(), value.as_object(), use);
  return serve_property(site);
}

// The state that serves a read, if the class has no stored or hooked property that could come first. Otherwise null.
[[gnu::always_inline]] inline BuiltinState* sole_interceptor(const Site& site, const Value& holder) {
  BuiltinState* const state = builtin_state_of(holder);
  if (state == nullptr || !site.c().is_constant() || !site.c().raw().is_string()) return nullptr;
  Object& object = holder.as_object();
  const bool is_plain_read = object.slot_count == 0 && !object.klass().has(Class::HasHooks) &&
                             site.frame.function->code->kind != FunctionCode::Kind::Initializer;
  return is_plain_read && state->intercepts_property(object, site.c().raw().as_string()) ? state : nullptr;
}

// An object that stands for a name goes to `kept`, since PHP releases it only after the value that is assigned.
[[gnu::always_inline]] inline String member_name(const Site& site, Site::LiveOperand operand, Value& kept) {
  if (!operand.raw().is_object()) return operand.take_string();
  kept = operand.take();
  return to_string(site.vm, kept);
}

// Null, with an Error, if the value is no object.
ObjectRef writable_object(const Site& site, const Value& holder, const String& name, std::string_view attempt) {
  if (site.vm.failed()) return nullptr;
  if (holder.is_object()) return ObjectRef(&holder.as_object());
  site.vm.throw_error("Attempt to ", attempt, " property \"", name, "\" on ", value_name(holder));
  return nullptr;
}

// The slot of a property that can be changed where it is, with `property` set if it is declared. Otherwise null: a
// hook, a magic method or an error must see a read and then a write.
Value* changeable_slot(const Site& site, Object& object, const String& name, const Property*& property) {
  const PropertyLookup found = look_up_property(object.klass(), name, site.scope());
  property = found.property;
  if (found.kind != PropertyLookup::Kind::Declared || property->has_hooks() || property->is_virtual() ||
      property->is(modifier::is_readonly) || !may_write(*property, site.scope()) ||
      object.slot(property->slot).is_undefined()) {
    return nullptr;
  }
  return &object.slot(property->slot);
}

// PHP creates a missing dynamic property before it warns of reading it.
Value read_for_update(const Site& site, Object& object, const String& name) {
  const auto [kind, property] = look_up_property(object.klass(), name, site.scope());
  const bool is_plain = kind == PropertyLookup::Kind::Dynamic ||
                        (kind == PropertyLookup::Kind::Declared && !property->is_typed() && !property->has_hooks());
  if (!is_plain || object.klass().magic.get != nullptr || object.builtin_state() != nullptr) {
    return read_property(site.vm, object, name, site.scope(), Access::Update);
  }
  Value place = minphp::property_place(site.vm, object, name, site.scope(), static_cast<std::uint8_t>(Access::Update));
  return cell_of(place).dereferenced();
}

Value modify_declared(Vm& vm, const Property& property, Value& slot, BinaryOperator operation, const Value& operand) {
  if (slot.is_reference()) return modify_slot(vm, slot, operation, operand);
  if (modify_quietly(vm, slot, operation, operand)) return slot;
  Value result = combine(vm, operation, slot, operand, [&] { return &slot; });
  if (!vm.failed()) assign_to_slot(vm, property, slot, result);
  return result;
}

// A function's result that is not a reference is assigned instead.
bool is_bindable(Vm& vm, const Value& shared) {
  if (!shared.is_reference()) vm.notice("Only variables should be assigned by reference");
  return shared.is_reference();
}

const Property* static_property(const Site& site, Site::LiveOperand owner, Site::LiveOperand name, Access access) {
  auto& cache = site.cache<StaticCache>();
  const Property* property = cache.property;
  Class* klass = property != nullptr && owner.is_constant() ? nullptr : site.class_of(owner);
  if (site.vm.failed()) return nullptr;
  if (property == nullptr || (klass != nullptr && klass != cache.klass)) {
    const String text = name.take_string();
    property =
        site.vm.failed() ? nullptr : find_static_property(site.vm, *klass, text, site.scope(), access == Access::Quiet);
    if (property == nullptr) return nullptr;
    const bool is_plain =
        !klass->is(modifier::is_trait) && (access < Access::Write || may_write(*property, site.scope()));
    if (name.is_constant() && is_plain) cache = {klass, property};
    if (klass->has(Class::IsVolatile)) site.vm.registry.journal()->note_site(*site.frame.function, site.pc);
  }
  if (property->static_value.is_undefined() && (access == Access::Read || access == Access::Update)) {
    site.vm.throw_error("Typed static property ", qualified_name(*property),
                        " must not be accessed before initialization");
    return nullptr;
  }
  return property;
}

const Property* writable_static(const Site& site, Site::LiveOperand owner, Site::LiveOperand name, Access access,
                                std::string_view verb) {
  const Property* property = static_property(site, owner, name, access);
  if (property == nullptr || may_write(*property, site.scope())) return property;
  refuse_write(site.vm, *property, site.scope(), verb);
  return nullptr;
}

}  // namespace

Instruction* get_property(const Site& site) {
  if (Instruction* method = serve(site, site.b(), site.c(), Use::Read)) return method;
  const auto access = site.pc.mode_as<Access>();
  Value result;
  {
    Value holder = access == Access::Quiet ? site.b().take_quietly() : site.b().take();
    if (BuiltinState* state = sole_interceptor(site, holder)) {
      const ShownToCollector shown(site.vm.coroutine(), holder);
      result = state->read_property(site.vm, holder.as_object(), site.c().raw().as_string(), access);
      holder = nullptr;
      return site.give(by_value(std::move(result)));
    }
    const Value* found = site.cache<PropertyCache>().dynamic_slot_in(holder, site.c().raw());
    if (found == nullptr && !site.c().is_constant()) found = slot_by_name(site, holder, site.c().raw());
    if (found == nullptr) found = recalled_slot(site, holder);
    if (found != nullptr && !found->is_undefined()) {
      // The operands go before the result is stored.
      site.c().drop();
      holder = found->dereferenced();
      return site.give(std::move(holder));
    }
    if (found == nullptr && access == Access::Quiet && site.cache<PropertyCache>().has_no_other_source(holder)) {
      holder = nullptr;
      return site.give(nullptr);
    }
    const String name = site.c().take_string();
    if (site.vm.failed()) return site.next();
    if (!holder.is_object()) {
      if (access != Access::Quiet) site.vm.warning("Attempt to read property \"", name, "\" on ", value_name(holder));
    } else if (site.frame.function->code->kind == FunctionCode::Kind::Initializer &&
               !holder.as_object().klass().is(modifier::is_enum)) {
      site.vm.throw_error("Fetching properties on non-enums in constant expressions is not allowed");
    } else {
      remember(site, site.b(), site.c(), name, holder.as_object(), Use::Read);
      const ShownToCollector shown(site.vm.coroutine(), holder);
      result = read_property(site.vm, holder.as_object(), name, site.scope(), access);
    }
  }
  return site.give(std::move(result));
}

Instruction* jump_if_property(const Site& site) {
  if (Instruction* method = serve(site, site.b(), site.c(), Use::Read)) return method;
  const Value holder = site.b().take_quietly();
  const Value given = site.c().take();
  const String name = holder.is_object() ? to_string(site.vm, given) : String();
  if (!name || site.vm.failed()) return site.jump_if(false);
  const Presence presence = (site.pc.mode & jump_mode::truthy) != 0 ? Presence::IsTruthy : Presence::IsSet;
  const auto is_present = [presence](const Value& found) {
    return presence == Presence::IsTruthy ? is_truthy(found) : found.dereferenced().is_set();
  };
  if (const Value* found = site.c().is_constant() ? nullptr : slot_by_name(site, holder, given))
    return site.jump_if(is_present(*found));
  if (const auto& cache = site.cache<PropertyCache>(); cache.has_no_other_source(holder)) {
    const Value* const found = cache.dynamic_slot_in(holder, given);
    return site.jump_if(found != nullptr && is_present(*found));
  }
  remember(site, site.b(), site.c(), name, holder.as_object(), Use::Read);
  const ShownToCollector shown(site.vm.coroutine(), holder);
  return site.jump_if(has_property(site.vm, holder.as_object(), name, site.scope(), presence));
}

Instruction* property_place(const Site& site) {
  const auto access = static_cast<Access>(site.pc.mode & place_mode::access);
  const Value holder = site.b().cell().dereferenced();
  // The object outlasts the instruction, and the slot needs no array made in it.
  if (Value* slot = site.cache<PropertyCache>().slot_in(holder);
      slot != nullptr && access != Access::Reference && is_plain(*slot) && slot->type() > Type::False &&
      holder.counted()->count > 2 && site.b().raw().is_object()) {
    site.b().drop();
    site.a().raw() = place_of(*slot);
    return site.next();
  }
  const String name = site.c().take_string();
  if (!holder.is_object()) {
    if (access == Access::Update || access == Access::Unset) site.b().warn_if_undefined();
    if (access != Access::Unset && !site.vm.failed())
      site.vm.throw_error("Attempt to modify property \"", name, "\" on ", value_name(holder));
    return give_place(site, nullptr);
  }
  if (site.vm.failed()) return site.next();
  remember(site, site.b(), site.c(), name, holder.as_object(), Use::Change);
  Value place = minphp::property_place(site.vm, holder.as_object(), name, site.scope(), site.pc.mode);
  site.b().drop();
  // An object that nothing else holds goes now, so what is written next goes to a copy.
  if (place.tag() == tag::place && holder.counted()->is_unique()) place = *place.pointer<Value>();
  site.a().raw() = place.is_undefined() ? Value(nullptr) : std::move(place);
  return site.next();
}

Instruction* assign_property(const Site& site) {
  if (Instruction* method = serve(site, site.a(), site.b(), Use::Assign)) return method;
  const Value holder = site.a().cell().dereferenced();
  Value given_name;  // outlives the value
  Value value = site.c().take();
  const String name = member_name(site, site.b(), given_name);
  if (const ObjectRef object = writable_object(site, holder, name, "assign")) {
    if (!assign_plainly(site, *object, holder, name, value)) {
      remember(site, site.a(), site.b(), name, *object, Use::Assign);
      value = write_property(site.vm, *object, name, std::move(value), site.scope());
    }
  }
  site.a().drop();
  return site.leave(std::move(value));
}

Instruction* modify_property(const Site& site) {
  const Value holder = site.a().take();
  Value given_name;
  const String name = member_name(site, site.b(), given_name);
  const Value operand = site.c().take();
  const ObjectRef object = writable_object(site, holder, name, "assign");
  if (!object) return site.next();
  const auto operation = site.pc.mode_as<BinaryOperator>();
  Value* found = site.cache<PropertyCache>().dynamic_slot_in(holder, site.b().raw());
  if (found != nullptr && object->dynamic_properties->is_unique() &&
      modify_quietly(site.vm, *found, operation, operand)) {
    return site.leave(*found);
  }
  remember(site, site.a(), site.b(), name, *object, Use::Change);
  const Property* property = nullptr;
  if (Value* slot = changeable_slot(site, *object, name, property)) {
    return site.leave(modify_declared(site.vm, *property, *slot, operation, operand));
  }
  const ShownToCollector shown(site.vm.coroutine(), holder, operand, object);
  Value old = read_for_update(site, *object, name);
  const auto find_dynamic = [&]() -> Value* {
    Value* slot = site.cache<PropertyCache>().dynamic_slot_in(holder, name);
    return slot != nullptr && object->dynamic_properties->is_unique() ? &slot->dereferenced() : nullptr;
  };
  Value result = site.vm.failed() ? Value() : combine(site.vm, operation, std::move(old), operand, find_dynamic);
  return site.leave(site.vm.failed() ? Value()
                                     : write_property(site.vm, *object, name, std::move(result), site.scope()));
}

Instruction* step_property(const Site& site) {
  const Value holder = site.b().take();
  const String name = site.c().take_string();
  const ObjectRef object = writable_object(site, holder, name, "increment/decrement");
  if (!object) return site.next();
  const auto kind = site.pc.mode_as<StepKind>();
  remember(site, site.b(), site.c(), name, *object, Use::Change);
  const Property* property = nullptr;
  if (Value* slot = changeable_slot(site, *object, name, property))
    return site.give(step_slot(site.vm, *slot, kind, property));
  const ShownToCollector shown(site.vm.coroutine(), holder, object);
  Value value = read_for_update(site, *object, name);
  if (site.vm.failed()) return site.next();
  Value result = step_slot(site.vm, value, kind, nullptr);
  // PHP tries the write even after a step that failed, as long as that takes no call.
  const bool takes_call = object->klass().magic.set != nullptr || object->klass().has(Class::HasHooks) ||
                          object->builtin_state() != nullptr;
  if (!site.vm.failed() || (site.vm.failures.kind == Failure::Exception && !takes_call)) {
    PendingFailure pending = site.vm.take_failure();
    Value written = write_property(site.vm, *object, name, std::move(value), site.scope());
    // A built-in property has coerced it.
    if (object->builtin_state() != nullptr && kind <= StepKind::PreDecrement) result = std::move(written);
    site.vm.restore_failure(std::move(pending));
  }
  return site.give(std::move(result));
}

Instruction* bind_property(const Site& site) {
  const Value holder = site.a().take_quietly();
  const String name = site.b().take_string();
  const Value shared = site.c().take_shared();
  const ObjectRef object = writable_object(site, holder, name, "modify");
  if (!object) return site.next();
  if (!is_bindable(site.vm, shared)) {
    return site.leave(site.vm.failed() ? Value() : write_property(site.vm, *object, name, shared, site.scope()));
  }
  minphp::bind_property(site.vm, *object, name, shared.as_reference(), site.scope());
  return site.leave(shared.dereferenced());
}

Instruction* unset_property(const Site& site) {
  if (Instruction* method = serve(site, site.a(), site.b(), Use::Change)) return method;
  const Value holder = site.a().take();
  const String name = site.b().take_string();
  if (holder.is_object() && !site.vm.failed()) minphp::unset_property(site.vm, holder.as_object(), name, site.scope());
  return site.next();
}

Instruction* get_static(const Site& site) {
  const Property* property = static_property(site, site.b(), site.c(), site.pc.mode_as<Access>());
  return site.give(property != nullptr ? property->static_value.dereferenced() : Value());
}

Instruction* static_place(const Site& site) {
  const Property* property =
      static_property(site, site.b(), site.c(), static_cast<Access>(site.pc.mode & place_mode::access));
  if (property == nullptr) return site.next();
  Value& slot = property->static_value;
  if (!may_write(*property, site.scope())) {
    const bool unsets_nothing =
        slot.is_undefined() && static_cast<Access>(site.pc.mode & place_mode::access) == Access::Unset;
    if (!slot.dereferenced().is_object() && !unsets_nothing)
      refuse_write(site.vm, *property, site.scope(), "indirectly modify");
    return site.give(slot.dereferenced());
  }
  return site.give(property->is_typed() ? typed_place(site.vm, *property, slot, site.pc.mode) : place_of(slot));
}

Instruction* assign_static(const Site& site) {
  const Property* property = writable_static(site, site.a(), site.b(), Access::Write, "modify");
  if (property == nullptr) return site.next();
  Value value = site.c().take();
  if (!site.vm.failed()) assign_to_slot(site.vm, *property, property->static_value, value);
  return site.leave(std::move(value));
}

Instruction* modify_static(const Site& site) {
  const Property* property = writable_static(site, site.a(), site.b(), Access::Update, "indirectly modify");
  if (property == nullptr) return site.next();
  const Value operand = site.c().take();
  return site.leave(
      modify_declared(site.vm, *property, property->static_value, site.pc.mode_as<BinaryOperator>(), operand));
}

Instruction* step_static(const Site& site) {
  const Property* property = writable_static(site, site.b(), site.c(), Access::Update, "indirectly modify");
  return site.give(property != nullptr
                       ? step_slot(site.vm, property->static_value, site.pc.mode_as<StepKind>(), property)
                       : Value());
}

Instruction* bind_static_property(const Site& site) {
  const Property* property = writable_static(site, site.a(), site.b(), Access::Write, "indirectly modify");
  if (property == nullptr) return site.next();
  Value shared = site.c().take_shared();
  if (is_bindable(site.vm, shared)) {
    bind_slot(site.vm, *property, property->static_value, shared.as_reference());
  } else if (!site.vm.failed()) {
    assign_to_slot(site.vm, *property, property->static_value, shared);
  }
  return site.leave(shared.dereferenced());
}

Instruction* unset_static(const Site& site) {
  const Class* klass = site.class_of(site.a());
  const String name = site.b().take_string();
  if (!site.vm.failed()) site.vm.throw_error("Attempt to unset static property ", klass->display_name(), "::$", name);
  return site.next();
}

}  // namespace minphp::handlers
