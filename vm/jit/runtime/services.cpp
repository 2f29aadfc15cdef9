// What compiled code calls when it needs the runtime. See Service in vm/jit/code/native_frame.h.
#include "vm/interpreter/generator_calls.h"
#include "vm/interpreter/interpreter.h"
#include "vm/interpreter/listed_calls.h"
#include "vm/jit/runtime/settling.h"
#include "vm/model/operands.h"
#include "vm/scheduling/switchboard.h"
#include "vm/semantics/frameless.h"

namespace minphp::jit {
namespace {

Vm& engine_of(NativeFrame& native) { return *static_cast<Vm*>(native.engine); }
Jit& jit_of(NativeFrame& native) { return *engine_of(native).machine_code.jit; }

template <typename Pointee>
Pointee& pointee(std::uint64_t address) {
  return *reinterpret_cast<Pointee*>(address);
}

RawValue passed_value(const NativeFrame& native) {
  return {static_cast<Tag>(native.passed[1]), static_cast<std::int64_t>(native.passed[2])};
}

// The door for what has been settled on.
[[gnu::always_inline]] inline const void* door_to(NativeFrame& native, const Onward& onward) {
  const Vm& vm = engine_of(native);
  native.passed[0] =
      onward.door != nullptr ? reinterpret_cast<std::uintptr_t>(vm.frame) : reinterpret_cast<std::uintptr_t>(onward.pc);
  native.passed[1] = onward.value.tag;
  native.passed[2] = onward.value.payload;
  return onward.door != nullptr ? onward.door : vm.machine_code.jit->cache->trampolines.leave;
}

// The same for what a handler might give, unless there is a door already.
const void* go_on_with(NativeFrame& native, const Onward& onward, bool must_step = false) {
  return door_to(native,
                 onward.door != nullptr || onward.pc == nullptr ? onward : jit_of(native).go_on(onward.pc, must_step));
}

const void* finish(NativeFrame& native, Settlement& settlement, Exit& exit) {
  // The observer sees what has failed the check. Elsewhere the next instruction may well have code.
  bool must_step = exit.reason != Exit::Reason::Step && exit.reason != Exit::Reason::End &&
                   (exit.reason != Exit::Reason::Release || exit.next == exit.instruction) &&
                   exit.sequel == Exit::Sequel::GoOn;
  Jit& jit = jit_of(native);
  const std::uint64_t observed = jit.counters.observed;
  Onward onward = settlement.finish();
  // A yield is done even if a destructor has thrown as it dropped the last value.
  if (exit.reason == Exit::Reason::Release && must_step && jit.vm.failed() &&
      info_of(exit.instruction->op).has(effect::yields)) {
    onward = jit.step(onward.pc);
    must_step = false;
  }
  if (onward.door == nullptr && onward.pc != nullptr)
    onward = jit.go_on(onward.pc, must_step, exit.reason < Exit::Reason::Step);
  const void* const door = door_to(native, onward);
  jit.count_loss(exit, jit.counters.observed - observed);
  return door;
}

const void* leave(NativeFrame& native, std::uint64_t record, std::uint64_t /*unused*/) {
  Settlement settlement(native, pointee<Exit>(record));
  if (pointee<Exit>(record).reason == Exit::Reason::Step) engine_of(native).limits.end_budget();
  return finish(native, settlement, pointee<Exit>(record));
}

// For stress tests. The exit does not count as a loss.
const void* take_exit_once(NativeFrame& native, std::uint64_t record, std::uint64_t /*unused*/) {
  Exit& exit = pointee<Exit>(record);
  if (std::exchange(exit.has_been_forced, true)) return nullptr;
  Settlement settlement(native, exit);
  return go_on_with(native, settlement.finish(), exit.sequel == Exit::Sequel::GoOn && exit.next == exit.instruction);
}

// A count has reached 0, or a survivor has lost an owner. Without an exit, no destructor can be due.
const void* released(NativeFrame& native, std::uint64_t record, std::uint64_t counted) {
  if (record == 0) {
    destroy_or_suspect(&pointee<Counted>(counted));
    return nullptr;
  }
  Settlement settlement(native, pointee<Exit>(record));
  const bool goes_on = settlement.gets_by([&] {
    if (engine_of(native).probes.takes_every_exit && !std::exchange(pointee<Exit>(record).has_been_forced, true))
        [[unlikely]] {
      settlement.settle();
    }
    destroy_or_suspect(&pointee<Counted>(counted));
  });
  return goes_on ? nullptr : finish(native, settlement, pointee<Exit>(record));
}

const void* ran_out(NativeFrame& native, std::uint64_t record, std::uint64_t /*unused*/) {
  Vm& vm = engine_of(native);
  Exit& exit = pointee<Exit>(record);
  Settlement settlement(native, pointee<Exit>(record));
  bool is_served = false;
  jit_of(native).count_sample(*exit.region);
  // Code that has been replaced gives way here, in case its loop goes on for long.
  const bool is_current = exit.region->entry->region == exit.region;
  if (settlement.gets_by([&] { is_served = is_current && serve_safe_point_unseen(vm); }) && is_served) return nullptr;
  if (!is_served) vm.limits.budget = 0;
  return finish(native, settlement, exit);
}

// See vm/semantics/frameless.h. The frame's flags and arguments are among the native frame's values.
const void* call_pure_builtin(NativeFrame& native, std::uint64_t record, std::uint64_t function) {
  Vm& vm = engine_of(native);
  auto& header = *reinterpret_cast<Frame*>(native.values.data());
  header.function = &pointee<Function>(function);
  header.caller = nullptr;
  Settlement settlement(native, pointee<Exit>(record));
  RawValue result{};
  if (settlement.gets_by([&] { result = header.function->body(vm, header).leak(); }) && !vm.failed()) [[likely]] {
    reinterpret_cast<Value*>(native.values.data())->set_raw(result.tag, result.payload);
    return nullptr;
  }
  static_cast<void>(Value::adopt(result));
  drop_exception_of_frameless_call(vm);
  return finish(native, settlement, pointee<Exit>(record));
}

// After a handler. The lowest bit says only that compiled code could not simply go on.
const void* go_on(NativeFrame& native, std::uint64_t outcome, std::uint64_t /*unused*/) {
  return go_on_with(native, {.pc = reinterpret_cast<Instruction*>(outcome & ~std::uint64_t{1})});
}

// For an instruction that leaves its frame, or may go anywhere in it.
const void* step(NativeFrame& native, std::uint64_t frame, std::uint64_t pc) {
  engine_of(native).frame = &pointee<Frame>(frame);
  return go_on_with(native, jit_of(native).step(&pointee<Instruction>(pc)));
}

// The door that starts the frame which a handler has pushed, and which now comes back to `door`. Null if it is not so.
const void* enter_pushed_frame(Vm* vm, Frame* caller, std::uintptr_t outcome, const void* door) {
  Frame& frame = *vm->frame;
  const bool is_call = outcome > 1 && !vm->failed() && frame.caller == caller &&
                       outcome - 1 == reinterpret_cast<std::uintptr_t>(frame.function->entry);
  if (!is_call || frame.has(Frame::IsGenerator | Frame::IsScript | Frame::HasExtras | Frame::AsksPresence) ||
      frame.function->is(modifier::by_reference))
    return nullptr;
  frame.flags |= Frame::HasCompiledCaller;
  frame.compiled_return = door;
  return frame.function->compiled_entry != nullptr ? frame.function->compiled_entry
                                                   : vm->machine_code.jit->cache->landings.start;
}

// For a built-in that has failed, asked for a switch or done something else unusual.
[[gnu::noinline]] const void* finish_unusual_builtin(NativeFrame& native, Frame* frame, const void* door,
                                                     RawValue raw) {
  Vm& vm = engine_of(native);
  const auto leave_door = [&](Frame& waiting) {
    if (!waiting.has(Frame::HasExtras)) waiting.flags |= Frame::HasCompiledCaller;
  };
  Value result = Value::adopt(raw);
  while (vm.coroutines.switch_target != nullptr) {
    leave_door(*frame);
    result = {};
    // The other coroutine's frame gives up its flag before its built-in is finished.
    ++vm.machine_code.pins;
    const bool has_switched = native.is_carried && vm.coroutines.switchboard->switch_in_place(result);
    --vm.machine_code.pins;
    if (!has_switched) return door_to(native, {});
    frame = vm.frame;
    door = frame->compiled_return;
  }
  if (vm.frame != frame) {
    // A hidden function goes on with its work.
    leave_door(*frame);
    Frame& hidden = *vm.frame;
    if (hidden.function->compiled_entry != nullptr) return door_to(native, {hidden.function->compiled_entry});
    hidden.flags |= Frame::HasCompiledCaller;
    hidden.compiled_return = jit_of(native).cache->landings.come_back;
    return go_on_with(native, {.pc = hidden.pc});
  }
  const std::uint32_t flags = frame->flags;
  if (vm.failed() || !is_plain(result) || frame->has(Frame::HasExtras))
    return go_on_with(native, {.pc = finish_builtin(vm, *frame, result.leak())});
  if ((flags & Frame::IsConstructing) != 0) result = frame->self;
  ++vm.machine_code.pins;
  pop_frame(vm, *frame);
  --vm.machine_code.pins;
  if (vm.failed()) return go_on_with(native, {.pc = deliver_result(vm, flags, result.leak())});
  if ((flags & Frame::IsConstructing) != 0) result.as_object().flags &= ~Object::SkipsDestructor;
  return door_to(native, {.door = door, .value = result.leak()});
}

// The frame has its door in `compiled_return`, but not the flag that says so.
const void* call_builtin(NativeFrame& native, std::uint64_t address, std::uint64_t /*unused*/) {
  Vm& vm = engine_of(native);
  Frame& frame = *(vm.frame = &pointee<Frame>(address));
  const void* const door = frame.compiled_return;
  const Function& function = *frame.function;
  const RawValue result = function.body(vm, frame).leak();
  if ((frame.flags & ~Frame::IsDynamic) != 0 || !is_plain(result.tag) || vm.failed() ||
      vm.coroutines.switch_target != nullptr) [[unlikely]] {
    return finish_unusual_builtin(native, &frame, door, result);
  }
  ++vm.machine_code.pins;
  pop_call(vm, frame, frame.slots() + std::max(frame.argument_count, function.fixed_count), 0);
  --vm.machine_code.pins;
  if (vm.failed()) [[unlikely]] {
    return go_on_with(native, {.pc = deliver_result(vm, 0, result)});
  }
  return door_to(native, {.door = door, .value = result});
}

// A generator has yielded, and its consumer has no door.
const void* leave_generator(NativeFrame& native, std::uint64_t frame, std::uint64_t /*unused*/) {
  Frame& running = pointee<Frame>(frame);
  return go_on_with(native, {.pc = leave_to_consumer(engine_of(native), running, *Generator::of(running).driver)});
}

// Compiled code has called a function that has none. It has left the other locals for the callee to clear.
const void* start(NativeFrame& native, std::uint64_t /*unused*/, std::uint64_t /*unused*/) {
  Frame& frame = *(engine_of(native).frame = &pointee<Frame>(native.passed[0]));
  const Function& function = *frame.function;
  const std::size_t filled =
      function.code->parameters.size() + function.capture_count + (function.code->rest_slot() ? 1 : 0);
  for (std::size_t index = filled; index < function.local_count; ++index) frame.slots()[index].set_tag(tag::undefined);
  frame.pc = function.entry;
  return door_to(native, jit_of(native).start());
}

const void* resume(NativeFrame& native, std::uint64_t /*unused*/, std::uint64_t /*unused*/) {
  engine_of(native).frame = &pointee<Frame>(native.passed[0]);
  return door_to(native, jit_of(native).resume(passed_value(native)));
}

// Compiled code has come to an entry that has none.
const void* arrive(NativeFrame& native, std::uint64_t /*unused*/, std::uint64_t /*unused*/) {
  Frame& frame = *(engine_of(native).frame = &pointee<Frame>(native.passed[0]));
  return go_on_with(native, {.pc = frame.pc});
}

// A frame has returned to a caller that has no door. It has just been popped, and so lies at the top of the stack.
const void* come_back(NativeFrame& native, std::uint64_t /*unused*/, std::uint64_t /*unused*/) {
  Vm& vm = engine_of(native);
  vm.frame = &pointee<Frame>(native.passed[0]);
  const std::uint32_t flags = reinterpret_cast<const Frame*>(vm.stack.top)->flags;
  const Onward onward = jit_of(native).deliver(flags, passed_value(native));
  if ((flags & Frame::HasCompiledCaller) != 0) return go_on_with(native, onward);
  // It is the interpreter that has called.
  if (onward.pc != nullptr) Jit::heat_up(vm, *vm.frame->function, 1);
  return door_to(native, onward);
}

}  // namespace

const Services services{{leave, released, ran_out},
                        go_on,
                        step,
                        call_builtin,
                        call_pure_builtin,
                        leave_generator,
                        take_exit_once,
                        enter_pushed_frame,
                        start,
                        resume,
                        come_back,
                        arrive};

}  // namespace minphp::jit
