// The properties of objects and of classes.
#include "vm/interpreter/quick_paths.h"
#include "vm/interpreter/variable_names.h"
#include "vm/jit/translate/instructions.h"
#include "vm/semantics/property_access.h"

namespace minphp::jit {
namespace {

constexpr Types of_slot = types::undefined | types::plain | types::reference;

enum class Use : std::uint8_t { Read, Assign, Change };

struct FoundProperty {
  Cell cell;
  const Property* declared = nullptr;
};

const Value* find_dynamic(const Object* object, const Value* name, const PropertyCache* cache, bool writes) {
  const ArrayData* const table = object->dynamic_properties.get();
  const Value* const found =
      table != nullptr && (!writes || table->is_unique()) ? cache->dynamic_field.find(*table, *name) : nullptr;
  return found != nullptr ? found : &undefined_value();
}

// The property that the name means in the class, if the instruction may use its slot as it is.
const Property* plain_property(Translator& t, const Class& klass, const String& name, Use use) {
  // The cache also knows the cases that depend on more than the class, as the inside of a hook does.
  if (const auto& cache = cache_of<PropertyCache>(&t.pc());
      cache.klass == &klass && t.function().code->kind != FunctionCode::Kind::Initializer)
    return cache.property;
  const Class* const scope = t.function().scope;
  const auto [kind, property] = look_up_property(klass, name, scope);
  if (kind != PropertyLookup::Kind::Declared || property->is_virtual() || property->has_hooks() ||
      t.function().code->kind == FunctionCode::Kind::Initializer)
    return nullptr;
  const bool is_writable = may_write(*property, scope) && (use == Use::Assign || !property->is(modifier::is_readonly));
  return use == Use::Read || is_writable ? property : nullptr;
}

// The same for every subclass too. One can declare it again only in the same slot, and no less accessible.
const Property* inherited_property(Translator& t, const Class& base, const String& name, Use use) {
  const Class* const scope = t.function().scope;
  const Property* const property = base.is(modifier::is_interface) ? nullptr : plain_property(t, base, name, use);
  if (property == nullptr || property->has_hooks()) return nullptr;
  if (property->is(modifier::is_private)) return property;
  const Property* const own = scope != nullptr ? scope->properties.find(name) : nullptr;
  const bool is_restricted = !property->is(modifier::is_public) || (use != Use::Read && !may_write(*property, nullptr));
  if ((own != nullptr && own != property) || (is_restricted && own == nullptr)) return nullptr;
  return t.assume_false(base.has_hooks_below) ? property : nullptr;
}

// The class that declares the property for all the classes that have been seen, or null.
const Class* common_owner(Translator& t, const String& name) {
  const Class* owner = nullptr;
  for (const Targets::Target& target :
       t.seen->targets != nullptr ? std::span(t.seen->targets->list) : std::span<Targets::Target>()) {
    const Property* const property = look_up_property(*target.as<Class>(), name, t.function().scope).property;
    const Class* const first = property == nullptr              ? nullptr
                               : property->prototype != nullptr ? property->prototype->owner
                                                                : property->owner;
    if (first == nullptr || (owner != nullptr && owner != first)) return nullptr;
    owner = first;
  }
  return owner;
}

const Property* find_declared(Translator& t, Operand& holder, const String& name, Use use) {
  if (holder.has_exact_class) return plain_property(t, *holder.klass, name, use);
  if (const Property* property = holder.klass != nullptr ? inherited_property(t, *holder.klass, name, use) : nullptr)
    return property;
  const Class* const owner = common_owner(t, name);
  const bool may_vary = owner != nullptr && (t.seen->targets->list.size() > 1 || (t.is_hasty() && owner->has_children));
  if (const Property* property = may_vary ? inherited_property(t, *owner, name, use) : nullptr) {
    expect_instance(t, holder, *owner);
    return property;
  }
  constexpr std::size_t most_classes = 4;
  return narrow_class(t, holder, most_classes) ? plain_property(t, *holder.klass, name, use) : nullptr;
}

std::optional<FoundProperty> find_property(Translator& t, Operand& holder, const Value& name, Use use,
                                           bool needs_memory) {
  const Property* const property = find_declared(t, holder, name.as_string(), use);
  if (property != nullptr) t.cache.hold(property->owner->home);
  if (property != nullptr && t.is_virtual(holder) && !needs_memory)
    return FoundProperty{{.slot = t.state.things[holder.thing].first + property->slot}, property};
  const auto& cache = cache_of<PropertyCache>(&t.pc());
  if (property == nullptr && (!holder.has_exact_class || cache.dynamic_class != holder.klass)) return std::nullopt;
  const Id object = t.made_real(holder).payload;
  if (property == nullptr) {
    if (t.seen->has(Seen::Missing)) t.foresee_failure();
    const Id found =
        t.call(find_dynamic, 0, {object, t.pointer(&name), t.pointer(&cache), t.constant(use != Use::Read ? 1 : 0)});
    return FoundProperty{{.at = {found}, .area = Area::Element, .types = of_slot}};
  }
  const auto offset = static_cast<std::int32_t>(sizeof(Object) + (property->slot * sizeof(Value)));
  const Types possible = types::of_declaration(property->code->type) | types::undefined | types::reference;
  return FoundProperty{{.at = {object, offset}, .area = area_of_property(property->slot), .types = possible}, property};
}

// `$object->$name`, where the site has remembered the name.
Outcome get_named_property(Translator& t, const Operand& holder) {
  const std::optional<Operand> name = t.pc().op == Op::GetProperty ? t.c(types::string) : std::nullopt;
  if (!name) return Outcome::Unsupported;
  const Id slot = t.call(remembered_slot, 0,
                         {t.engine(), t.pointer(&t.pc()), t.made_real(holder).payload, name->payload, t.constant(0)});
  t.expect(t.test_with(Condition::NotEqual, slot, 0));
  const std::optional<Operand> value = t.item({.at = {slot}, .types = of_slot});
  if (!value) return Outcome::Unsupported;
  const Datum result = t.copy(*value);
  t.consume(*name);
  t.consume(holder);
  return t.give(result);
}

// Makes sure that nothing is written through the place that the property's type would have to see.
Outcome give_property_place(Translator& t, const FoundProperty& found, std::initializer_list<Operand> consumed) {
  const bool must_be_listed = static_cast<Access>(t.pc().mode & place_mode::access) == Access::Reference &&
                              found.declared != nullptr && found.declared->is_typed();
  const std::optional<Operand> value = t.item(found.cell, types::plain & ~(types::null | types::false_));
  if (!value || (must_be_listed && value->cell.reference == 0)) return Outcome::Unsupported;
  if (must_be_listed)
    t.expect(t.test_with(Condition::NotEqual,
                         t.load({value->cell.reference, MINPHP_OFFSET(Reference, sources), areas::object_headers}), 0));
  for (const Operand& holder : consumed) {
    t.suspect_holder(t.current(holder).payload);
    t.consume(holder);
  }
  return t.give(place_of(t, found.cell));
}

// It gives what is there, once that can simply be replaced by C.
std::optional<Operand> prepare_to_assign(Translator& t, const FoundProperty& found) {
  const bool is_readonly = found.declared != nullptr && found.declared->is(modifier::is_readonly);
  const bool may_be_unset = found.declared != nullptr && !found.declared->is(modifier::is_static);
  const Types allowed = is_readonly ? types::undefined : may_be_unset ? types::plain | types::undefined : types::plain;
  // No property of a virtual object has been unset.
  if (found.cell.slot != 0) {
    const Operand old = t.in_slot(found.cell.slot, 0, Seen::Item, false);
    return old.is(allowed) ? std::optional(old) : std::nullopt;
  }
  const Types seen = t.seen->types[Seen::Item];
  if ((seen & types::reference) != 0 && found.declared != nullptr && found.declared->is_typed()) t.foresee_failure();
  const std::optional<Operand> old =
      t.look_at(found.cell, seen, Seen::Item,
                (seen & types::undefined) != 0 || is_readonly ? allowed : allowed & ~types::undefined);
  if (old) t.expect_untyped(old->cell);
  if (old && old->may_be(types::undefined))
    t.expect(t.test_with(
        Condition::Equal,
        t.load({found.cell.at.base, found.cell.at.offset + MemoryLayout::extra, areas::of(found.cell.area)}, 4), 0));
  return old;
}

Outcome assign(Translator& t, const FoundProperty& found, std::initializer_list<Operand> holders) {
  std::optional<Operand> value = t.c();
  if (!value || (found.declared != nullptr && !fit_type(t, *value, found.declared->type, found.declared->owner)))
    return Outcome::Unsupported;
  if (value->is_converted && t.pc().has(Instruction::keeps_result)) return Outcome::Unsupported;
  const std::optional<Operand> old = prepare_to_assign(t, found);
  if (!old) return Outcome::Unsupported;
  t.replace(*old, value->is_converted ? take_fitted(t, *value) : t.take_assigned(*value));
  for (const Operand& holder : holders) {
    if (found.cell.slot == 0 && value->may_be(types::container) && value->literal == nullptr)
      t.suspect_holder(t.current(holder).payload);
    t.consume(holder);
  }
  return Outcome::Next;
}

Outcome change(Translator& t, const FoundProperty& found, bool steps, std::initializer_list<Operand> holders) {
  const std::optional<Operand> old = t.item(found.cell);
  if (!old) return Outcome::Unsupported;
  return steps ? step(t, *old, holders)
               : modify(t, *old, found.declared != nullptr && found.declared->is_typed(), holders);
}

}  // namespace

Outcome translate_get_property(Translator& t) {
  const Instruction& pc = t.pc();
  const bool jumps = pc.op == Op::JumpIfProperty;
  const bool is_quiet = jumps || pc.mode_as<Access>() == Access::Quiet;
  std::optional<Operand> holder = t.b();
  if (!holder ||
      !t.narrow(*holder, types::object | (is_quiet && pc.kind_c() == OperandKind::Constant ? types::null : 0)))
    return Outcome::Unsupported;
  if (holder->is(types::null)) {
    t.consume(*holder);
    return jumps ? branch(t, Test::of(false), {}) : t.give(t.of_tag(tag::null));
  }
  if (pc.kind_c() != OperandKind::Constant) return get_named_property(t, *holder);
  const std::optional<FoundProperty> found = find_property(t, *holder, constant_at(&pc, pc.c), Use::Read, false);
  // One that has no value may have a magic method, or be left to the state of a built-in class.
  const bool lacks_magic = holder->has_exact_class && holder->klass->magic.get == nullptr &&
                           holder->klass->magic.isset == nullptr && holder->klass->state_type == nullptr;
  const bool may_be_missing = is_quiet && lacks_magic && t.assume_false(holder->klass->has_lazy_instances);
  const Types seen = t.seen->types[Seen::Item] | (t.seen->has(Seen::Missing) ? types::undefined | types::direct : 0);
  std::optional<Operand> value =
      found ? t.look_at(found->cell, seen, Seen::Item, types::plain | (may_be_missing ? types::undefined : 0))
            : std::nullopt;
  if (!value) return Outcome::Unsupported;
  if (jumps) return jump_if_present(t, *value, {*holder});
  if (found->declared != nullptr) know_declared_class(t, *value, found->declared->type);
  const Datum result = t.defined(t.copy(*value));
  t.consume(*holder);
  return t.give(result);
}

Outcome translate_change_property(Translator& t) {
  const Instruction& pc = t.pc();
  const bool has_result = pc.op == Op::PropertyPlace || pc.op == Op::StepProperty;
  if ((has_result ? pc.kind_c() : pc.kind_b()) != OperandKind::Constant) return Outcome::Unsupported;
  std::optional<Operand> holder = has_result ? t.b(types::object) : t.a(types::object);
  if (!holder) return Outcome::Unsupported;
  // A place must not outlive its object.
  const bool is_place = pc.op == Op::PropertyPlace;
  if (is_place && holder->temporary != 0 && t.state.slots[holder->temporary].may_be(types::counted))
    return Outcome::Unsupported;
  const std::optional<FoundProperty> found =
      find_property(t, *holder, constant_at(&pc, has_result ? pc.c : pc.b),
                    pc.op == Op::AssignProperty ? Use::Assign : Use::Change, is_place);
  if (!found) return Outcome::Unsupported;
  if (is_place) return give_property_place(t, *found, {*holder});
  return pc.op == Op::AssignProperty ? assign(t, *found, {*holder})
                                     : change(t, *found, pc.op == Op::StepProperty, {*holder});
}

Outcome translate_static_property(Translator& t) {
  Instruction& pc = t.pc();
  const auto& cache = cache_of<StaticCache>(&pc);
  const bool takes_value = pc.op == Op::AssignStatic || pc.op == Op::ModifyStatic;
  if (cache.property == nullptr || cache.klass->has(Class::IsVolatile) ||
      class_operand(t, takes_value ? pc.kind_a() : pc.kind_b(), takes_value ? pc.a : pc.b, cache.klass) != cache.klass)
    return Outcome::Unsupported;
  const Types possible = types::of_declaration(cache.property->code->type) | types::undefined | types::reference;
  const FoundProperty found{{.at = {t.pointer(&cache.property->static_value)}, .area = Area::Global, .types = possible},
                            cache.property};
  if (pc.op == Op::StaticPlace) return give_property_place(t, found, {});
  if (pc.op == Op::AssignStatic) return assign(t, found, {});
  if (pc.op != Op::GetStatic) return change(t, found, pc.op == Op::StepStatic, {});
  std::optional<Operand> value = t.item(found.cell);
  if (!value) return Outcome::Unsupported;
  know_declared_class(t, *value, cache.property->type);
  return t.give(t.copy(*value));
}

}  // namespace minphp::jit
