// Finding out, and making sure of, what a call is going to call.
#include "vm/interpreter/selectors.h"
#include "vm/interpreter/variable_names.h"
#include "vm/jit/translate/elements.h"

namespace minphp::jit {
namespace {

constexpr Tag class_tag = tag::of(Type::Class);
constexpr Tag function_tag = tag::of(Type::Function);

Function* find_in_slots(Vm& /*vm*/, const Class* klass, const Function* first) {
  return klass->method_slots.find(first->selector);
}

bool is_small(const Function* function) {
  constexpr std::uint32_t most_instructions = 24;
  return function != nullptr && function->profile != nullptr && function->profile->seen_count <= most_instructions;
}

// The function that `found` is, where that is one of a few that have been seen. Otherwise null.
Function* narrow_function(Translator& t, Id found, bool has_other_ways = true) {
  if (const std::optional<std::int64_t> known = t.value_of(found)) return reinterpret_cast<Function*>(*known);
  const Targets* const targets = t.seen->targets;
  if (targets == nullptr || targets->list.empty()) return nullptr;
  // A case of its own is worth its code if it can be inlined.
  const auto is_worthy = [](const Targets::Target& target) { return is_small(target.as<Function>()); };
  if (has_other_ways && !targets->are_at_most(2) &&
      !(targets->are_at_most(4) && std::ranges::all_of(targets->list, is_worthy)))
    return nullptr;
  for (std::uint32_t index = 0;; ++index) {
    auto* const function = targets->list[index].as<Function>();
    if (t.takes_case(Question::Function, index, t.test(Condition::Equal, found, t.pointer(function)),
                     index + 1 == targets->list.size()))
      return function;
  }
}

// What the name means in the class, if it is a method that the code may call on an object.
Function* method_in(const Class& klass, const String& name, const Class* scope) {
  Function* method = klass.methods.find(name);
  Function* const own = scope != nullptr && klass.is_subtype_of(*scope) ? scope->methods.find(name) : nullptr;
  if (own != nullptr && own->scope == scope && own->is(modifier::is_private)) method = own;
  return method != nullptr && is_accessible(*method, scope) && !method->is(modifier::is_static | modifier::is_abstract)
             ? method
             : nullptr;
}

// The same for every subclass too.
Function* inherited_method(Translator& t, const Class& base, const String& name) {
  const Class* const scope = t.function().scope;
  Function* const method = method_in(base, name, scope);
  if (method == nullptr || method->is(modifier::is_private)) return method;
  const Function* const own = scope != nullptr ? scope->methods.find(name) : nullptr;
  if (own != nullptr && own->is(modifier::is_private)) return nullptr;
  return method->is(modifier::is_final) || t.assume_false(method->is_overridden) ? method : nullptr;
}

// As MethodSlots::find().
Id look_up_method(Translator& t, const Datum& object, const Function& first) {
  t.cache.hold(first.unit);
  const Id klass = class_of(t, object);
  const Id index =
      t.compute_with(Code::And, t.load({klass, MemoryLayout::method_slot_mask, areas::tables}, 4), first.selector.hash);
  const Id slot = t.compute(Code::Add, t.load({klass, MemoryLayout::method_slots, areas::tables}),
                            t.compute_with(Code::ShiftLeft, index, 4));
  const Id method = t.load({slot, MINPHP_OFFSET(MethodSlots::Slot, method), areas::tables});
  const Test is_other =
      t.test(Condition::NotEqual, t.load({slot, MINPHP_OFFSET(MethodSlots::Slot, selector), areas::tables}),
             t.pointer(first.selector.identity));
  const Id found = t.rarely(is_other, as_service<find_in_slots>, 0, klass, t.pointer(&first), method);
  // The interpreter fills the slot when a class is first met.
  t.expect(t.test_with(Condition::NotEqual, found, 0));
  return found;
}

// `$object->$name`
std::optional<Callee> named_method_callee(Translator& t, const Operand& object) {
  const std::optional<Operand> name = t.c(types::string);
  if (!name || (name->temporary != 0 && t.pc().op != Op::FindMethod)) return std::nullopt;
  const Id method = t.call(remembered_callee, 0, {t.engine(), t.pointer(&t.pc()), class_of(t, object), name->payload});
  t.expect(t.test_with(Condition::NotEqual, method, 0));
  return Callee{.unknown = method, .self = object, .name = name};
}

std::optional<Callee> method_callee(Translator& t) {
  Instruction& pc = t.pc();
  std::optional<Operand> object = t.b(types::object);
  if (!object) return std::nullopt;
  if (pc.kind_c() != OperandKind::Constant) return named_method_callee(t, *object);
  const String& name = constant_at(&pc, pc.c).as_string();
  const Class* const scope = t.function().scope;
  const auto found = [&](Function* method) {
    return method != nullptr ? std::optional(Callee{.function = method, .self = object}) : std::nullopt;
  };
  if (object->has_exact_class) return found(method_in(*object->klass, name, scope));
  if (Function* method = object->klass != nullptr ? inherited_method(t, *object->klass, name) : nullptr)
    return found(method);
  const Targets* const targets = t.seen->targets;
  if (targets == nullptr) return std::nullopt;

  const auto method_of = [&](const Targets::Target& target) { return method_in(*target.as<Class>(), name, scope); };
  const Function* const first = method_of(targets->list[0]);
  const bool is_shared = std::ranges::all_of(targets->list, [&](const auto& each) { return method_of(each) == first; });
  const bool may_vary = targets->list.size() > 1 || (t.is_hasty() && first != nullptr && first->scope->has_children);
  if (may_vary && is_shared && first != nullptr && inherited_method(t, *first->scope, name) == first) {
    expect_instance(t, *object, *first->scope);
    return found(method_of(targets->list[0]));
  }
  // A FindMethod's cases would be merged again before the call.
  const bool are_small = std::ranges::all_of(targets->list, is_small, method_of);
  const auto& cache = cache_of<CallCache>(&pc);
  const Function* const cached = cache.function;
  // The interpreter fills no slot for the class that its cache has, until it meets another.
  if (cache.klass != nullptr) fill_method_slot(t.vm, *cache.klass, *cache.function, *cache.function);
  const bool has_slots = cached != nullptr && cached->selector.identity != nullptr;
  const bool has_rivals = may_vary || (first != nullptr && first->prototype != nullptr);
  const std::size_t most_classes = !has_slots                   ? Targets::most
                                   : t.is_hasty() && has_rivals ? 0
                                   : pc.op == Op::FindMethod    ? 1
                                   : are_small                  ? Targets::most
                                                                : 2;
  if (narrow_class(t, *object, most_classes)) return found(method_in(*object->klass, name, scope));
  return has_slots ? std::optional(Callee{.unknown = look_up_method(t, *object, *cached), .self = object})
                   : std::nullopt;
}

std::optional<Callee> closure_callee(Translator& t, Operand closure) {
  Callee callee{.flags = Frame::IsDynamic | Frame::HasClosure};
  if (t.is_virtual(closure)) {
    callee.function = t.state.things[closure.thing].function;
  } else {
    expect_class(t, closure, *t.vm.registry.closure_class);
    const Id function = t.load({closure.payload, MINPHP_STATE_OFFSET(Closure, function)});
    const bool has_rivals = t.seen->targets == nullptr || !t.seen->targets->are_at_most(1);
    if (closure.likeness != nullptr && has_rivals && t.may_guess() && closure.likeness->function->is_prepared() &&
        !closure.likeness->function->code->is_generator) {
      t.expect(t.test(Condition::Equal, function, t.pointer(callee.function = closure.likeness->function)),
               Exit::Reason::Guess);
    } else {
      callee.function = narrow_function(t, function);
    }
    if (callee.function == nullptr) callee.unknown = function;
  }
  callee.closure = closure;
  return callee;
}

std::optional<Callee> value_callee(Translator& t, Operand value) {
  if (!t.narrow(value, types::object | types::string | types::array | types::function)) return std::nullopt;
  // What a hidden function is given in place of a callable. Its receiver follows.
  if (value.is(types::function)) {
    Function* const function = narrow_function(t, value.payload, false);
    return function != nullptr ? std::optional(Callee{.function = function,
                                                      .self = t.in_slot(value.cell.slot + 1, 0, Seen::C, false),
                                                      .flags = Frame::IsDynamic})
                               : std::nullopt;
  }
  if (value.is(types::object)) {
    const Class* const closures = t.vm.registry.closure_class;
    const bool has_seen_others = t.seen->has(Seen::Missing);
    if (closures != nullptr && (value.has_exact_class ? value.klass == closures : !has_seen_others))
      return closure_callee(t, value);
    if (!has_seen_others && !value.has_exact_class) return std::nullopt;
    const Id invoke = value.has_exact_class ? t.pointer(value.klass->magic.invoke)
                                            : t.load({class_of(t, value), MINPHP_OFFSET(Class, magic.invoke)});
    Function* const function = narrow_function(t, invoke, false);
    if (function == nullptr || function->is(modifier::is_static) || function->is_closure()) return std::nullopt;
    return Callee{.function = function, .self = value, .flags = Frame::IsDynamic};
  }
  if (t.seen->targets == nullptr || (value.temporary != 0 && !(t.pc().op == Op::FindValue && value.is(types::string))))
    return std::nullopt;
  const Datum callable = t.made_real(value);
  t.store_datum(Tracker::staged(0), callable);
  const Id found = t.call(remembered_callable, 0, {t.engine(), t.pointer(&t.pc()), t.address_of(Tracker::staged(0))});
  t.expect_firmly(t.test_with(Condition::NotEqual, found, 0));
  Callee callee{.function = narrow_function(t, found), .flags = Frame::IsDynamic};
  if (callee.function == nullptr) callee.unknown = found;
  if (value.is(types::string)) callee.name = value;
  if (value.is(types::array))
    callee.self = Operand{t.of_tag(tag::object, t.load({t.load(in_array(callable.payload, MemoryLayout::array_values)),
                                                        0, areas::of(Area::Element)}))};
  return callee;
}

// The flags that the instruction which has found the callee gives it.
std::uint32_t flags_of_kept(Translator& t, std::uint32_t pair) {
  if (const std::optional<std::int64_t> known = t.value_of(t.state.slots[pair].extra))
    return static_cast<std::uint32_t>(*known);
  Op finder = Op::FindMethod;
  for (const Instruction* pc = t.function().entry; pc < &t.pc(); pc += length_of(*pc)) {
    if (info_of(pc->op).family == OpFamily::FindCallee && pc->a == t.pc().b) finder = pc->op;
  }
  return finder == Op::FindValue ? Frame::IsDynamic : finder == Op::FindConstructor ? Frame::IsConstructing : 0U;
}

std::optional<Callee> kept_callee(Translator& t) {
  const std::uint32_t pair = t.slot_index(t.pc().b);
  Operand target = t.in_slot(pair, t.seen->types[Seen::B], Seen::B, true);
  const std::uint32_t flags = flags_of_kept(t, pair);
  if (!t.narrow(target, types::function | types::object)) return std::nullopt;
  Operand self = t.in_slot(pair + 1, 0, Seen::C, true);
  // Its receiver tells a call of a closure's __invoke, which the handler makes.
  t.expect_type(self, target.is(types::object)         ? types::undefined
                      : flags == Frame::IsConstructing ? types::object
                                                       : types::undefined | types::object | types::klass);
  if (target.is(types::object))
    return t.vm.registry.closure_class != nullptr ? closure_callee(t, target) : std::nullopt;
  Function* const function = narrow_function(t, target.payload);
  if (function == nullptr && flags == Frame::IsConstructing) return std::nullopt;
  // What C++ needs of the receiver follows from the function.
  if (function != nullptr)
    t.learn_type(self, function->scope == nullptr          ? types::undefined
                       : function->is(modifier::is_static) ? self.types
                                                           : types::object);
  return Callee{.function = function,
                .unknown = function == nullptr ? target.payload : 0,
                .self = self,
                .flags = flags,
                .kept_slot = pair};
}

// Until its constructor runs, the state of an object of a host's class is empty, so that making it can do nothing else.
bool is_ready_host_class(const Class& klass) {
  const Function* const constructor = klass.magic.constructor;
  return klass.has(Class::IsInitialized) && klass.unit == nullptr && !klass.is(modifier::is_abstract) &&
         constructor != nullptr && constructor->is_builtin() && constructor->host_data != nullptr;
}

std::optional<Callee> constructor_callee(Translator& t) {
  const auto& cache = cache_of<CallCache>(&t.pc());
  Class* const klass = class_operand(t, t.pc().kind_b(), t.pc().b, cache.klass);
  // A throwable looks at the stack.
  if (klass == nullptr || klass->has(Class::IsThrowable | Class::IsVolatile)) return std::nullopt;
  if (!klass->has(Class::HasPlainInstances) && !is_ready_host_class(*klass)) return std::nullopt;
  Function* const constructor = klass == cache.klass ? cache.function : klass->magic.constructor;
  if (klass != cache.klass && constructor != nullptr && !constructor->is(modifier::is_public)) return std::nullopt;
  return Callee{.function = constructor, .constructed = klass, .flags = Frame::IsConstructing};
}

std::optional<Callee> static_callee(Translator& t) {
  Instruction& pc = t.pc();
  const auto& cache = cache_of<CallCache>(&pc);
  Class* const klass = cache.klass != nullptr ? class_operand(t, pc.kind_b(), pc.b, cache.klass) : nullptr;
  if (klass == nullptr) return std::nullopt;
  Function* const function =
      klass == cache.klass ? cache.function : klass->methods.find(constant_at(&pc, pc.c).as_string());
  if (klass != cache.klass &&
      (function == nullptr || !function->is(modifier::is_static) || function->is(modifier::is_abstract) ||
       klass->is(modifier::is_trait) || !is_accessible(*function, t.function().scope))) {
    return std::nullopt;
  }
  // self::, parent:: and static:: pass on $this, or the class that `static` means.
  if (function->is(modifier::is_static))
    return Callee{
        .function = function,
        .self = Operand{t.of_tag(class_tag, pc.kind_b() == OperandKind::Other ? called_class(t) : t.pointer(klass))}};
  Operand self = t.in_slot(t.top().first + self_index, 0, Seen::B, false);
  t.expect_type(self, types::object);
  return Callee{.function = function, .self = self};
}

std::optional<Callee> callee_by_opcode(Translator& t) {
  const Op op = t.pc().op;
  if (info_of(op).family == OpFamily::CalleeCall) return kept_callee(t);
  switch (op) {
    case Op::CallValue:
    case Op::FindValue: {
      const std::optional<Operand> value = t.b(types::plain | types::function);
      return value ? value_callee(t, *value) : std::nullopt;
    }
    case Op::CallMethod:
    case Op::FindMethod:
      return method_callee(t);
    case Op::New:
    case Op::FindConstructor:
      return constructor_callee(t);
    case Op::CallStatic:
    case Op::FindStatic:
      return static_callee(t);
    default: {
      Function* const function = cache_of<CallCache>(&t.pc()).function;
      return function != nullptr ? std::optional(Callee{function}) : std::nullopt;
    }
  }
}

}  // namespace

std::optional<Callee> find_callee(Translator& t) {
  std::optional<Callee> callee = callee_by_opcode(t);
  if (!callee) return std::nullopt;
  if (callee->function != nullptr) t.cache.hold(callee->function->unit);
  // A temporary that holds a reference would have to be released first.
  const auto is_indirect = [](const std::optional<Operand>& each) {
    return each && each->temporary != 0 && each->temporary != each->cell.slot;
  };
  return is_indirect(callee->self) || is_indirect(callee->closure) ? std::nullopt : callee;
}

Datum part_of_closure(Translator& t, const Datum& closure, const Function* function, std::uint32_t index) {
  if (t.is_virtual(closure)) return t.copy(t.state.slots[t.state.things[closure.thing].first + index]);
  // Nothing changes these once the closure has been made.
  const Address at{t.current(closure).payload,
                   index == 0 ? MINPHP_STATE_OFFSET(Closure, receiver)
                              : static_cast<std::int32_t>(sizeof(Object) + ((index - 1) * sizeof(Value)))};
  Datum part{.types = types::undefined | types::object | types::klass, .is_borrowed = true};
  if (index > 0)
    part.types = function->code->captures[index - 1].by_reference ? types::reference : types::plain | types::undefined;
  if (index == 0 && function != nullptr && function->scope == nullptr) return t.of_tag(tag::undefined);
  part.tag = types::is_one_tag(part.types) ? t.constant(tag::reference) : t.load(at + MemoryLayout::tag, 4);
  part.payload = t.load(at);
  if (closure.likeness != nullptr && closure.likeness->function == function && index < closure.likeness->slots.size())
    part.likeness = closure.likeness->slots[index];
  return part;
}

Datum take_self(Translator& t, const Callee& callee) {
  if (callee.kept_slot != 0) t.empty_slot(callee.kept_slot);
  if (callee.constructed != nullptr) return instantiate(t, *callee.constructed, false);
  if (callee.closure) return part_of_closure(t, *callee.closure, callee.function, 0);
  if (!callee.self) return t.of_tag(tag::undefined);
  Datum self = t.take(*callee.self);
  const Class* const scope = callee.function != nullptr ? callee.function->scope : nullptr;
  if (scope != nullptr && !scope->is(modifier::is_trait) && !self.has_exact_class &&
      (self.klass == nullptr || !self.klass->is_subtype_of(*scope))) {
    self.klass = scope;
    self.has_exact_class = scope->is(modifier::is_final);
  }
  return self;
}

Outcome translate_keep_callee(Translator& t) {
  const Instruction& pc = t.pc();
  std::optional<Callee> callee;
  // Which function a closure has matters only to the call.
  std::optional<Operand> value = pc.op == Op::FindValue ? t.b(types::plain | types::function) : std::nullopt;
  const Class* const closures = t.vm.registry.closure_class;
  if (value && closures != nullptr && !t.seen->has(Seen::Missing) &&
      types::are_within(value->seen & types::plain, types::object) && value->may_be(types::object & value->seen)) {
    t.expect_type(*value, types::object);
    expect_class(t, *value, *closures);
    callee = Callee{.closure = value, .flags = Frame::IsDynamic};
  } else {
    callee = find_callee(t);
  }
  if (!callee || (callee->function == nullptr && callee->unknown == 0 && !callee->closure)) return Outcome::Unsupported;
  if (callee->name) t.consume(*callee->name);
  const Datum self = callee->closure ? t.of_tag(tag::undefined) : take_self(t, *callee);
  t.set_temporary(pc.a, callee->closure ? t.take(*callee->closure)
                                        : t.of_tag(function_tag, callee->unknown != 0 ? callee->unknown
                                                                                      : t.pointer(callee->function)));
  t.set_extra(t.slot_index(pc.a), t.constant(callee->flags & ~Frame::HasClosure));
  t.set_temporary(pc.a + sizeof(Value), self);
  return Outcome::Next;
}

Id kept_function(Translator& t) {
  Operand target = t.in_slot(t.slot_index(t.pc().b), t.seen->types[Seen::B], Seen::B, false);
  if (!t.narrow(target, types::function | types::object)) return 0;
  return target.is(types::function) ? target.payload
         : t.is_virtual(target)     ? t.pointer(t.state.things[target.thing].function)
                                    : t.load({target.payload, MINPHP_STATE_OFFSET(Closure, function)});
}

Outcome translate_jump_if_by_value(Translator& t) {
  const Instruction& pc = t.pc();
  const Id found = kept_function(t);
  if (found == 0) return Outcome::Unsupported;
  const Targets* const targets = t.seen->targets;
  const auto takes_references = [](const Targets::Target& each) { return each.as<Function>()->takes_references; };
  if (!t.value_of(found) && (targets == nullptr || std::ranges::none_of(targets->list, takes_references))) {
    t.expect(t.test_with(Condition::Equal, t.load({found, MINPHP_OFFSET(Function, takes_references)}, 1), 0));
    return branch(t, Test(), {});
  }
  const Function* const function = narrow_function(t, found, false);
  if (function->takes_references && pc.kind_c() == OperandKind::Constant) return Outcome::Unsupported;
  return branch(t, Test::of(!function->takes_references || !function->takes_reference_at(pc.c)), {});
}

}  // namespace minphp::jit
