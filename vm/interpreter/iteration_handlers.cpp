// foreach and generators.
//
// A walk is a temporary that holds an array, a generator or an Iteration. Its extra is the position in the array, or
// else whether the first item has been given.
#include "vm/interpreter/calling.h"
#include "vm/interpreter/generator_calls.h"
#include "vm/interpreter/handlers.h"
#include "vm/interpreter/serving_calls.h"
#include "vm/loading/hidden_functions.h"
#include "vm/semantics/binding.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/walks.h"

namespace minphp {
namespace {

using Status = Generator::Status;

bool is_generator(const Vm& vm, const Value& value) {
  return value.is_object() && &value.as_object().klass() == vm.registry.generator_class;
}
Generator& generator_in(const Value& value) { return value.as_object().state<Generator>(); }

// Null on failure.
Value rewound_iteration(Vm& vm, Object& traversable, bool by_reference) {
  const Ref<Iteration> iteration = iterate(vm, traversable, by_reference);
  if (iteration) iteration->rewind(vm);
  return iteration;
}

// The generator that a call of the function gives, made without running its first instruction. Null if the call cannot
// take the quick way.
Value generator_from(Vm& vm, Function& function, const Value& self, Arguments arguments) {
  if (!function.is_prepared()) prepare(vm, function);
  if (!vm.stack.has_room(function.frame_bytes)) vm.stack.make_room(vm.heap, function.frame_bytes);
  if (function.entry->op != Op::MakeGenerator || !enter_quickly(vm, {function, self}, arguments, 0)) return nullptr;
  Frame& call = *vm.frame;
  Value generator = ObjectRef::adopt(Generator::make(vm, call));
  leave_released_call(vm, call);
  return generator;
}

// A foreach drives a script's own Iterator through one of these generators. Its object id is the one that PHP gives to
// its own wrapper of the iterator.
constexpr HiddenFunction walk_values{R"php(function walk($iterator) {
  for ($iterator->rewind(); $iterator->valid(); $iterator->next()) yield $iterator->current();
})php"};
constexpr HiddenFunction walk_pairs{R"php(function walk($iterator) {
  for ($iterator->rewind(); $iterator->valid(); $iterator->next()) {
    $value = $iterator->current();
    yield $iterator->key() => $value;
    $value = null;
  }
})php"};

// Null unless the script has written the iterator's methods.
Value walk_by_methods(const Site& site, const Value& iterator) {
  const Class& klass = iterator.as_object().klass();
  if (klass.state_type != nullptr || klass.magic.valid == nullptr) return nullptr;
  const Instruction& step = *jump_from(&site.pc, site.pc.c);
  const bool has_keys = (&site.pc + 1)->op == Op::IterateKey && (&site.pc + 1)->b == step.b;
  Function& walk = hidden_copy(site.vm, has_keys ? walk_pairs : walk_values, *klass.magic.valid);
  return generator_from(site.vm, walk, {}, std::span(&iterator, 1));
}

Value start_walk(const Site& site, Value source, bool by_reference) {
  Vm& vm = site.vm;
  // First, because one more count of the array would have it copied.
  if (by_reference && source.dereferenced().is_array()) return walk_by_reference(vm, source.make_reference(vm.heap));
  Value subject = source.dereferenced();
  if (subject.is_array()) return subject;
  if (!subject.is_object()) {
    vm.warning("foreach() argument must be of type array|object, ", value_name(subject), " given");
    return Array();
  }
  if (!subject.as_object().klass().has(Class::IsTraversable))
    return walk_properties(vm, subject.as_object(), site.scope(), by_reference);
  const Value iterator = is_generator(vm, subject) ? subject : Value(iterator_behind(vm, subject.as_object()));
  if (vm.failed()) return {};
  if (Value walk = by_reference ? nullptr : walk_by_methods(site, iterator); walk.is_object()) return walk;
  const bool is_driven_here = is_generator(vm, iterator) && !by_reference && !generator_in(iterator).is_finished() &&
                              !generator_in(iterator).is_past_first_yield;
  if (!is_driven_here) return rewound_iteration(vm, iterator.as_object(), by_reference);
  generator_in(iterator).begin_walk(vm.objects);
  return iterator;
}

Instruction* resume_from(const Site& site, Generator& driver, Value sent) {
  Frame& frame = enter_generator(site.vm, driver.innermost(), driver, &site.frame);
  receive(site.vm, frame, std::move(sent));
  return frame.pc + 1;
}

// Gives the result of a generator's method, and consumes the call's operands.
Instruction* answer(const Site& site, Generator& generator) {
  Value result = nullptr;
  if (site.pc.op == Op::GeneratorValid) {
    result = !generator.is_finished();
  } else if (site.pc.op != Op::GeneratorNext && !generator.is_finished()) {
    result = read_slot(site.pc.op == Op::GeneratorKey ? generator.source().current_key : generator.source().value);
  }
  if (site.pc.op == Op::GeneratorSend) site.listed(*site.list()).drop();
  site.b().drop();
  return site.give(std::move(result));
}

Instruction* call_as_method(const Site& site) {
  if (site.c().is_present()) return handlers::call_method(site);
  return call_listed(site, std::move(*reinterpret_cast<Callable*>(&site.b().raw() - 1)), 0);
}

Instruction* give_item(const Site& site, Value item) {
  if (site.pc.has(Instruction::keeps_result)) {
    item.make_reference(site.vm.heap);
    site.a().cell() = std::move(item);
  } else if (!site.vm.failed()) {
    store(site.vm, site.a().raw(), is_plain(item) ? std::move(item) : read_slot(item));
  }
  return jump_from(&site.pc, site.pc.c);
}

Instruction* suspend(const Site& site, Instruction& stopped_at) {
  Generator& generator = Generator::of(site.frame);
  assert(generator.status == Status::Running && generator.driver != nullptr && "only a running generator can yield");
  if (site.vm.failed()) return site.next();
  generator.status = Status::Suspended;
  site.frame.pc = &stopped_at;
  return leave_to_consumer(site.vm, site.frame, *generator.driver);
}

[[gnu::always_inline]] inline Instruction* delegate_to(const Site& site, Generator& inner) {
  Generator& outer = Generator::of(site.frame);
  Generator& driver = *outer.driver;
  if (driver.leaf == &outer && inner.leaf == &inner) {
    outer.extend_chain(inner);
  } else {
    outer.delegate = &inner;
    driver.release_chain();
  }
  if (inner.status != Status::Unstarted) return suspend(site, *(&site.pc - 1));
  outer.status = Status::Suspended;
  site.frame.pc = &site.pc - 1;
  inner.is_past_first_yield = true;
  const std::uint32_t entry_flag = site.frame.flags & Frame::IsEntry;
  site.frame.flags &= ~Frame::IsEntry;
  return pass_to(site.vm, driver.innermost(), driver, site.frame.caller, entry_flag).pc + 1;
}

Instruction* begin_loop(const Site& site, Value source, const Value& outer = {}) {
  const Value& subject = source.dereferenced();
  Function* const method = subject.is_object() ? subject.as_object().klass().magic.get_iterator : nullptr;
  if (method != nullptr && !method->is_builtin() && !site.vm.failed()) {
    if (Value generator = generator_from(site.vm, *method, subject, {}); generator.is_object()) {
      source = std::move(generator);
    } else if (Instruction* first = serve_walk(site, subject.as_object(), outer)) {
      return first;
    }
  }
  Value walk = start_walk(site, std::move(source), site.pc.mode != 0);
  site.a().raw() = std::move(walk);
  site.a().raw().set_extra(0);
  return jump_from(&site.pc, site.pc.c);
}

}  // namespace

Instruction* continue_walk(const Site& site, Value inner) {
  const Value waiting = std::move(site.a().raw());
  const Object& aggregate = (waiting.is_array() ? waiting.as_array()->value_at(0) : waiting).as_object();
  return check_iterator(site.vm, aggregate, inner) ? begin_loop(site, std::move(inner), waiting) : site.next();
}

Instruction* leave_to_consumer(Vm& vm, Frame& running, Generator& driver) {
  vm.frame = running.caller;
  if (running.has(Frame::IsEntry)) {
    running.flags &= ~Frame::IsEntry;
    return nullptr;
  }
  const Site site(vm, *vm.frame, *vm.frame->pc);
  if (site.pc.op == Op::IterateNext)
    return driver.is_finished() || vm.failed() ? site.next() : give_item(site, driver.source().value);
  const ObjectRef held = ObjectRef::adopt(&driver.object());
  // If the call has only started the generator, it is now made again.
  return vm.failed() || !driver.is_past_first_yield ? &site.pc : answer(site, driver);
}

Instruction* end_generator(Vm& vm, Generator& generator) {
  assert(&generator.frame() == vm.frame && "only the innermost generator can end");
  vm.frame = generator.frame().caller;
  // A destructor in the frame could let another consumer drop it.
  const ObjectRef held(&generator.object());
  Generator& driver = *generator.driver;
  generator.close();
  return go_on_after_generator(vm, generator.frame(), driver);
}

Instruction* go_on_after_generator(Vm& vm, Frame& frame, Generator& driver) {
  const Generator& generator = Generator::of(frame);
  Frame* const consumer = frame.caller;
  if (&driver == &generator || driver.is_finished() || !check_not_running(vm, driver.innermost()))
    return leave_to_consumer(vm, frame, driver);
  Generator& outer = driver.innermost();
  return pass_to(vm, outer, driver, consumer, frame.flags & Frame::IsEntry).pc + 1;
}

namespace handlers {

Instruction* iterate_start(const Site& site) { return begin_loop(site, site.b().take_shared()); }

Instruction* iterate_next(const Site& site) {
  Value& walk = site.b().raw();
  if (walk.is_array()) {
    const ArrayData& array = *walk.as_array();
    const std::uint32_t position = array.skip_holes(walk.extra());
    walk.set_extra(position + 1);
    return position < array.end_position() ? give_item(site, array.value_at(position)) : site.next();
  }
  if (!walk.is_object()) {
    if (site.pc.has(Instruction::keeps_result) && move_reference_on(*walk.counted(), site.a().raw()))
      return jump_from(&site.pc, site.pc.c);
    Value item = advance(site.vm, walk);
    return item.is_undefined() ? site.next() : give_item(site, std::move(item));
  }
  Generator& generator = generator_in(walk);
  const bool is_first = walk.extra() == 0;
  walk.set_extra(1);
  if (!is_first) generator.is_past_first_yield = true;
  if (is_first && generator.status != Status::Unstarted) {
    return generator.valid(site.vm) ? give_item(site, generator.source().value) : site.next();
  }
  const bool can_run = !generator.is_finished() && check_not_running(site.vm, generator.innermost());
  return can_run ? resume_from(site, generator, nullptr) : site.next();
}

Instruction* iterate_key(const Site& site) {
  const Value& walk = site.b().raw();
  if (walk.is_array()) return site.give(walk.as_array()->key_at(walk.extra() - 1).to_value());
  if (walk.is_object()) return site.give(read_slot(generator_in(walk).source().current_key));
  return site.give(by_value(static_cast<Iteration*>(walk.counted())->key(site.vm)));
}

Instruction* call_generator(const Site& site) {
  const Value& holder = site.b().cell().dereferenced();
  if (!is_generator(site.vm, holder)) return call_as_method(site);
  Generator& generator = generator_in(holder);
  const Generator& last = generator.innermost();
  if (last.status == Status::Running || last.delegate != nullptr) return call_as_method(site);
  const bool sends = site.pc.op == Op::GeneratorSend;
  const Value* sent = sends ? &site.listed(*site.list()).cell().dereferenced() : nullptr;
  if (sends && sent->is_undefined()) return call_as_method(site);
  if (generator.status != Status::Unstarted) {
    if (!sends && site.pc.op != Op::GeneratorNext) return answer(site, generator);
    generator.is_past_first_yield = true;
    if (generator.is_finished()) return answer(site, generator);
  }
  ++generator.object().count;  // until leave_to_consumer
  return resume_from(site, generator, sends ? *sent : Value(nullptr));
}

Instruction* make_generator(const Site& site) {
  // `new` gives the object even if its constructor is a generator, which takes the frame's $this.
  Value constructed = site.frame.has(Frame::IsConstructing) ? site.frame.self : Value();
  Value generator = ObjectRef::adopt(Generator::make(site.vm, site.frame));
  site.frame.self.initialize(std::move(constructed));
  return return_from(site.vm, site.frame, std::move(generator));
}

Instruction* yield(const Site& site) {
  Generator& generator = Generator::of(site.frame);
  if (generator.is_being_destroyed) {
    site.vm.throw_error("Cannot yield from finally in a force-closed generator");
    return site.next();
  }
  Value value = site.b().take_shared();
  if (site.pc.mode != 0 && !value.is_reference())
    site.vm.notice("Only variable references should be yielded by reference");
  generator.value = std::move(value);
  const Value key = site.c().is_present() ? site.c().take() : Value(generator.next_integer_key());
  if (key.is_int()) generator.last_integer_key = std::max(generator.last_integer_key, key.as_int());
  generator.current_key = key;
  return suspend(site, site.pc);
}

Instruction* yield_from(const Site& site) {
  Vm& vm = site.vm;
  Value source = site.b().take();
  const bool is_being_destroyed = Generator::of(site.frame).is_being_destroyed;
  if (is_generator(vm, source) && generator_in(source).status == Status::Unstarted && !is_being_destroyed) [[likely]] {
    Generator& inner = generator_in(source);
    site.c().raw().initialize(std::move(source));
    site.c().raw().set_extra(0);
    return delegate_to({vm, site.frame, *site.next()}, inner);
  }
  if (is_being_destroyed) {
    vm.throw_error("Cannot use \"yield from\" in a force-closed generator");
  } else if (is_generator(vm, source)) {
    Generator& inner = generator_in(source);
    if (inner.is_finished() && inner.result.is_undefined()) {
      vm.throw_error("Generator passed to yield from was aborted without proper return and is unable to continue");
    } else if (&inner.innermost() == &Generator::of(site.frame)) {
      vm.throw_error("Impossible to yield from the Generator being currently run");
    } else {
      check_not_running(vm, inner.innermost());
    }
  } else if (source.is_object() && source.as_object().klass().has(Class::IsTraversable)) {
    source = rewound_iteration(vm, source.as_object(), false);
  } else if (!source.is_array() && !vm.failed()) {
    vm.throw_error("Can use \"yield from\" only with arrays and Traversables");
  }
  site.c().raw() = std::move(source);
  site.c().raw().set_extra(0);
  if (vm.failed() || !site.c().raw().is_object() || generator_in(site.c().raw()).is_finished()) return site.next();
  return delegate_to({vm, site.frame, *site.next()}, generator_in(site.c().raw()));
}

Instruction* yield_next(const Site& site) {
  Vm& vm = site.vm;
  Generator& generator = Generator::of(site.frame);
  Value& walk = site.b().raw();
  Value result = nullptr;
  if (walk.is_object()) {
    Generator& inner = generator_in(walk);
    if (!inner.is_finished()) return delegate_to(site, inner);
    generator.delegate = nullptr;
    result = inner.result;
    if (result.is_undefined())
      vm.throw_new("ClosedGeneratorException", "Generator yielded from aborted, no return value available");
  } else if (walk.is_array()) {
    const ArrayData& array = *walk.as_array();
    const std::uint32_t position = array.skip_holes(walk.extra());
    walk.set_extra(position + 1);
    if (position < array.end_position()) {
      generator.value = array.value_at(position).dereferenced();
      generator.current_key = array.key_at(position).to_value();
      return suspend(site, *(&site.pc - 1));
    }
  } else if (Value item = advance(vm, walk); !item.is_undefined()) {
    auto& iteration = *static_cast<Iteration*>(walk.counted());
    generator.value = std::move(item);
    if (!vm.failed()) generator.current_key = iteration.key(vm);
    return suspend(site, *(&site.pc - 1));
  }
  site.b().drop();
  return site.give(std::move(result));
}

Instruction* generator_return(const Site& site) {
  Generator& generator = Generator::of(site.frame);
  Value result = site.b().take();
  if (site.vm.failed()) return site.next();
  assert(no_temporary_is_counted(site.frame) && "each instruction releases what it consumes");
  generator.result = std::move(result);
  return end_generator(site.vm, generator);
}

}  // namespace handlers
}  // namespace minphp
