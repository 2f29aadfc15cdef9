// Generators as C++ drives them. vm/interpreter/iteration_handlers.cpp has what their own instructions do.
#include "vm/semantics/generator.h"

#include <algorithm>

#include "vm/semantics/compiled_resumes.h"
#include "vm/semantics/lifetime.h"

namespace minphp {
namespace {

class GeneratorIteration final : public Iteration {
 public:
  GeneratorIteration(Object& generator, bool by_reference) : object_(&generator), by_reference_(by_reference) {}

  void rewind(Vm& vm) override { generator().rewind(vm); }
  [[gnu::flatten]] bool valid(Vm& vm) override { return generator().valid(vm); }
  Value current(Vm& vm) override {
    return by_reference_ && generator().valid(vm) ? Ref<Reference>(&generator().source().value.make_reference(vm.heap))
                                                  : generator().current(vm);
  }
  [[gnu::flatten]] Value key(Vm& vm) override { return generator().key(vm); }
  [[gnu::flatten]] void next(Vm& vm) override { generator().next(vm); }
  [[gnu::flatten]] Value turn(Vm& vm, bool moves_on) override { return take_turn(vm, *this, moves_on); }
  void trace(Tracer& tracer) const override { tracer(object_); }

 private:
  [[nodiscard]] Generator& generator() const { return object_->state<Generator>(); }

  ObjectRef object_;
  bool by_reference_;
};

bool has_finally_around(const Frame& frame) {
  const auto at = static_cast<std::uint32_t>(frame.pc - frame.function->words.get());
  return std::ranges::any_of(frame.function->code->regions, [at](const Region& region) {
    return region.kind == Region::Kind::Finally && at >= region.start && at < region.end;
  });
}

// Makes the end of the chain go on from where it stopped: with `sent`, or else with the failure that is pending.
bool enter(Vm& vm, Generator& driver, Value&& sent) {
  Generator& running = driver.innermost();
  if (running.is_finished() || !check_not_running(vm, running)) return false;
  Frame& frame = enter_generator(vm, running, driver, vm.frame);
  frame.flags |= Frame::IsEntry;
  if (!vm.failed()) receive(vm, frame, std::move(sent));
  if (!vm.failed()) ++frame.pc;
  return true;
}

void run(Vm& vm, Generator& driver, Value sent) {
  Generator* const running = leaf_at_yield(driver);
  // Machine code only borrows what is sent, and a count that stayed here would be hidden from the collector.
  if (can_jump_into(vm, running) && !sent.is_counted() && !vm.failed() && !vm.stack_guard.is_low()) {
    finish_executing(vm, jump_into(vm, *running, driver, {sent.tag(), sent.as_int()}));
  } else if (enter(vm, driver, std::move(sent))) {
    execute(vm);
  }
}

}  // namespace

Object* Generator::make(Vm& vm, Frame& call) {
  Class& klass =
      vm.registry.generator_class != nullptr ? *vm.registry.generator_class : vm.registry.builtin_class("Generator");
  const Function& function = *call.function;
  assert(function.code->is_generator && !call.has(Frame::IsGenerator) && "a generator is made from a call, once");
  assert(call.surplus().empty() && "a frame that moves keeps its extra arguments in an array");
  Object* object =
      allocate_bare_object(vm, klass, Heap::rounded(sizeof(Generator)), function.frame_bytes / sizeof(Value));
  Generator& generator = *new (&object->state<Generator>()) Generator;
  generator.leaf = generator.claimant = &generator;
  if (function.code->regions.empty()) object->flags |= Object::SkipsDestructor;

  Frame& frame = generator.frame();
  const std::uint32_t taken_over = call.flags & (Frame::HasClosure | Frame::HasExtras);
  frame.begin(*call.function, nullptr, call.argument_count, taken_over | Frame::IsGenerator);
  frame.pc = call.pc;
  frame.self.initialize(std::move(call.self));
  frame.closure = call.closure;
  frame.extras = call.has(Frame::HasExtras) ? call.extras : nullptr;
  call.flags &= ~taken_over;
  Value* slot = frame.slots();
  for (Value& local : std::span(call.slots(), function.local_count)) (slot++)->initialize(std::move(local));
  for (const Value* end = &object->slot(object->slot_count); slot != end; ++slot) slot->set_tag(tag::undefined);
  return object;
}

Generator::~Generator() {
  end_walk(object().klass().vm->objects);
  if (!is_finished()) close();
  if (frame().has(Frame::HasClosure)) release(frame().closure);
}

void Generator::close() {
  finish();
  release_frame(frame(), &object().slot(object().slot_count), frame().flags & ~Frame::HasClosure);
}

Generator& Generator::claim_chain() {
  assert(leaf == nullptr && "a chain is claimed only once it has been released");
  Generator* link = this;
  for (Generator* previous = nullptr;; previous = std::exchange(link, link->delegate)) {
    if (link->claimant != nullptr) link->claimant->release_chain();
    link->claimant = this;
    link->outer = previous;
    if (link->delegate == nullptr || link->delegate->is_finished()) break;
  }
  return *(leaf = link);
}

void Generator::release_chain() {
  for (Generator* link = std::exchange(leaf, nullptr); link != nullptr; link = std::exchange(link->outer, nullptr)) {
    link->claimant = nullptr;
  }
}

// If another consumer has run the delegate to its end, its last value stays until this one is resumed.
Generator& Generator::source() {
  Generator& last = innermost();
  return last.delegate != nullptr ? *last.delegate : last;
}

bool Generator::ensure_started(Vm& vm) {
  const Generator* ended = innermost().delegate;
  if (status == Status::Unstarted || (ended != nullptr && ended->result.is_undefined())) run(vm, *this, nullptr);
  return !vm.failed();
}

void Generator::resume(Vm& vm) {
  is_past_first_yield = true;
  run(vm, *this, nullptr);
}

void Generator::dispatch_from_here(Vm& vm, Value sent) {
  if (status != Status::Unstarted) {
    if (!valid(vm)) return;
    is_past_first_yield = true;
  }
  if (!enter(vm, *this, std::move(sent))) return;
  dispatch(vm, vm.frame->pc);
  vm.returned = {};
}

Value Generator::current(Vm& vm) { return valid(vm) ? read_slot(source().value) : nullptr; }

Value Generator::key(Vm& vm) { return valid(vm) ? read_slot(source().current_key) : nullptr; }

bool Generator::valid(Vm& vm) { return ensure_started(vm) && !is_finished(); }

void Generator::next(Vm& vm) {
  if (ensure_started(vm)) resume(vm);
}

void Generator::rewind(Vm& vm) {
  if (ensure_started(vm) && is_past_first_yield)
    vm.throw_new("Exception", "Cannot rewind a generator that was already run");
}

Value Generator::send(Vm& vm, Value sent) {
  if (!valid(vm)) return nullptr;
  is_past_first_yield = true;
  run(vm, *this, std::move(sent));
  return vm.failed() ? Value() : current(vm);
}

Value Generator::throw_into(Vm& vm, ObjectRef throwable) {
  const bool is_ready = valid(vm) && check_not_running(vm, innermost());
  vm.throw_object(std::move(throwable));
  if (is_ready) resume(vm);
  return vm.failed() ? Value() : current(vm);
}

Value Generator::get_return(Vm& vm) {
  if (ensure_started(vm) && result.is_undefined()) {
    vm.throw_new("Exception", "Cannot get return value of a generator that hasn't returned");
  }
  return result;
}

void Generator::finalize(Vm& vm, Object& /*self*/) {
  if (status != Status::Suspended || innermost().status == Status::Running) return;
  if (!has_finally_around(frame())) return close();
  is_being_destroyed = true;
  claimant->release_chain();
  delegate = nullptr;
  vm.failures.kind = Failure::Unwind;
  run(vm, *this, {});
  if (vm.failures.kind == Failure::Unwind) vm.take_failure();
}

// The frame's slots are the object's, which the collector sees by itself.
void Generator::trace(Tracer& tracer) const {
  tracer(value);
  tracer(current_key);
  tracer(result);
  trace_frame_header(frame(), tracer);
}

Ref<Iteration> Generator::iterate(Vm& vm, Object& self, bool by_reference) {
  if (is_finished()) {
    vm.throw_new("Exception", "Cannot traverse an already closed generator");
  } else if (by_reference && !frame().function->is(modifier::by_reference)) {
    vm.throw_new("Exception",
                 "You can only iterate a generator by-reference if it declared that it yields by-reference");
  }
  return vm.failed() ? Ref<Iteration>() : Managed::make<GeneratorIteration>(vm.heap, self, by_reference);
}

Array Generator::properties_for(Vm& vm, Object& /*self*/, PropertyPurpose purpose) {
  Array properties;
  if (purpose != PropertyPurpose::Debug) return properties;
  const Function& function = *frame().function;
  properties.edit(vm.heap).set_text("function",
                                    function.is_closure() || function.scope == nullptr
                                        ? function.name
                                        : String(vm.heap, concat(function.scope->name, "::", function.name)));
  return properties;
}

bool check_not_running(Vm& vm, const Generator& generator) {
  if (generator.status == Generator::Status::Running) vm.throw_error("Cannot resume an already running generator");
  return generator.status != Generator::Status::Running;
}

Object* generator_held_by_call(Frame& running) {
  if (!running.has(Frame::IsGenerator) || running.has(Frame::IsEntry)) return nullptr;
  const bool is_called = info_of(running.caller->pc->op).family == OpFamily::GeneratorMethod;
  return is_called ? &Generator::of(running).driver->object() : nullptr;
}

Array generator_call_arguments(Vm& vm, const Frame& consumer) {
  if (consumer.pc->op != Op::GeneratorSend) return {};
  const ListedOperand operand = *operand_list(*consumer.pc, 1);
  const Value sent = read_slot(cell_of(operand_at(&consumer, consumer.pc, operand.kind(), operand.offset())));
  return Array::list(vm.heap, {&sent, 1});
}

}  // namespace minphp
