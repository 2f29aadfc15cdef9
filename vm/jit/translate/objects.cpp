// Making objects and closures.
#include "vm/jit/translate/instructions.h"
#include "vm/semantics/instances.h"
#include "vm/semantics/lifetime.h"

namespace minphp::jit {
namespace {

Object* allocate_instance(Vm* vm, Class* klass, std::uint8_t flags) {
  Object* const object = allocate_with_defaults(*vm, *klass, klass->state_bytes);
  if (klass->state_type != nullptr) klass->state_type->construct(*vm, object->builtin_state());
  object->flags |= flags;
  return object;
}

Object* copy_instance(Vm* vm, Object* original) { return copy_plain_object(*vm, *original); }

Datum with_class(Datum object, const Class& klass) {
  object.klass = &klass;
  object.has_exact_class = true;
  return object;
}

Datum make_closure(Translator& t, Function& function, const Blueprint& blueprint, const Datum& receiver) {
  const Datum closure = t.make_thing({.kind = Thing::Kind::Closure, .blueprint = &blueprint, .function = &function},
                                     1 + function.capture_count);
  t.set_slot(t.state.things[closure.thing].first, receiver);
  return with_class(closure, *t.vm.registry.closure_class);
}

}  // namespace

Datum instantiate(Translator& t, Class& klass, bool is_constructed) {
  const Blueprint* const blueprint = klass.state_type == nullptr ? t.cache.blueprint_of_object(klass) : nullptr;
  if (blueprint == nullptr) {
    t.give_back_ids();
    const Id flags = t.constant(is_constructed ? 0 : Object::SkipsDestructor);
    return with_class(t.of_tag(tag::object, t.call(allocate_instance, areas::allocator | areas::counts,
                                                   {t.engine(), t.pointer(&klass), flags})),
                      klass);
  }
  const Datum object = t.make_thing({.kind = Thing::Kind::Object, .blueprint = blueprint}, klass.defaults.size());
  for (std::uint32_t slot = 0; slot < klass.defaults.size(); ++slot)
    t.set_slot(t.state.things[object.thing].first + slot, t.literal(klass.defaults[slot]));
  return with_class(object, klass);
}

Outcome translate_clone(Translator& t) {
  constexpr std::size_t most_classes = 3;
  std::optional<Operand> original = t.b(types::object);
  if (!original || !narrow_class(t, *original, most_classes) || !is_cloned_plainly(*original->klass) ||
      !t.assume_false(original->klass->has_lazy_instances))
    return Outcome::Unsupported;
  Datum clone;
  if (t.is_virtual(*original)) {
    const Thing source = t.state.things[original->thing];
    clone = t.make_thing({.kind = Thing::Kind::Object, .blueprint = source.blueprint}, source.size);
    for (std::uint32_t slot = 0; slot < source.size; ++slot)
      t.set_slot(t.state.things[clone.thing].first + slot, t.copy(t.state.slots[source.first + slot]));
  } else {
    // It asks which references are shared.
    t.count_borrowed(types::reference);
    t.give_back_ids();
    clone = t.of_tag(tag::object, t.call(copy_instance, areas::allocator | areas::counts | areas::object_headers,
                                         {t.engine(), t.current(*original).payload}));
  }
  t.consume(*original);
  return t.give(with_class(clone, *original->klass));
}

Outcome translate_make_closure(Translator& t) {
  Function* const function = cache_of<Function*>(&t.pc());
  const Blueprint* const blueprint = function != nullptr ? t.cache.blueprint_of_closure(*function) : nullptr;
  if (blueprint == nullptr) return Outcome::Unsupported;
  Operand self = t.in_slot(t.top().first + self_index, 0, Seen::B, false);
  const bool drops_this = function->is(modifier::is_static) && self.may_be(types::object);
  // The handler sees to it that a class of a unit stays.
  if (drops_this && !self.is(types::object)) return Outcome::Unsupported;
  if (drops_this) t.expect(t.test_with(Condition::Equal, t.load({class_of(t, self), MINPHP_OFFSET(Class, unit)}), 0));

  std::vector<Operand> captured;
  for (std::uint32_t i = 0; i < function->capture_count; ++i) {
    const Types allowed = types::plain | (t.pc().mode != 0 ? types::undefined : 0);
    const std::optional<Operand> variable =
        function->code->captures[i].by_reference ? variable_to_share(t, i) : t.listed(i, allowed);
    if (!variable) return Outcome::Unsupported;
    captured.push_back(*variable);
  }
  const Datum closure = make_closure(t, *function, *blueprint,
                                     drops_this ? t.of_tag(tag::of(Type::Class), class_of(t, self)) : t.copy(self));
  for (std::uint32_t i = 0; i < function->capture_count; ++i) {
    const Datum value = function->code->captures[i].by_reference ? share(t, captured[i]) : t.copy(captured[i]);
    t.set_slot(t.state.things[closure.thing].first + 1 + i, value);
  }
  return t.give(closure);
}

Outcome translate_make_callable(Translator& t) {
  const std::uint32_t pair = t.slot_index(t.pc().b);
  const Slot& target = t.state.slots[pair];
  auto* const function =
      reinterpret_cast<Function*>(target.is(types::function) ? t.value_of(target.payload).value_or(0) : 0);
  const Blueprint* const blueprint = function != nullptr ? t.cache.blueprint_of_closure(*function) : nullptr;
  if (blueprint == nullptr) return Outcome::Unsupported;
  t.load_slot(pair + 1);
  t.empty_slot(pair);
  return t.give(make_closure(t, *function, *blueprint, t.empty_slot(pair + 1)));
}

}  // namespace minphp::jit
