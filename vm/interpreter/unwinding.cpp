// Taking a failure to the catch or finally block that is next to see it.
#include "vm/engine/host.h"
#include "vm/engine/watcher.h"
#include "vm/interpreter/generator_calls.h"
#include "vm/interpreter/interpreter.h"
#include "vm/scheduling/first_use_marks.h"
#include "vm/semantics/binding.h"
#include "vm/semantics/exceptions.h"
#include "vm/semantics/silence.h"

namespace minphp {
namespace {

bool stops_for(const Region& region, Failure failure) {
  return failure == Failure::Exception || (failure == Failure::Unwind && region.kind == Region::Kind::Finally);
}

Instruction* find_handler(Vm& vm, Frame& frame) {
  if (!frame.function->code->statics.empty()) release_static(vm, frame);
  Instruction* const words = frame.function->words.get();
  const auto at = static_cast<std::uint32_t>(frame.pc - words);
  const Value* const end = frame.surplus().data();
  for (const Region& region : frame.function->code->regions) {
    if (at < region.start || at >= region.end) continue;
    Value& slot = frame.slots()[region.slot];
    if (region.kind == Region::Kind::Silence) {
      restore_error_level(vm, slot);
    } else if (region.kind == Region::Kind::InFinally) {
      if (slot.is_object() && vm.failures.kind == Failure::Exception)
        chain_previous(*vm.failures.exception.get(), ObjectRef(&slot.as_object()));
      // Once a finally block has run for a generator that is being destroyed, the exception that it held up goes on.
      if (slot.is_object() && vm.failures.kind == Failure::Unwind && frame.pc->op == Op::EndFinally &&
          frame.has(Frame::IsGenerator) && Generator::of(frame).is_being_destroyed) {
        vm.take_failure();
        vm.throw_object(ObjectRef(&slot.as_object()));
      }
    } else if (stops_for(region, vm.failures.kind)) {
      release_slots(&slot, end);
      // A destructor may have made it graver.
      if (!stops_for(region, vm.failures.kind)) continue;
      PendingFailure pending = vm.take_failure();
      slot.initialize(pending.exception ? Value(std::move(pending.exception)) : Value(true));
      return words + region.handler;
    }
  }
  release_slots(frame.slots() + frame.function->local_count, end);
  return nullptr;
}

}  // namespace

Instruction* unwind(Vm& vm) {
  if (vm.host.watcher != nullptr) vm.host.watcher->unwinding();
  for (;;) {
    assert(vm.failed() && "only a pending failure is unwound");
    Frame& frame = *vm.frame;
    if (frame.has(Frame::IsGenerator)) Generator::of(frame).delegate = nullptr;
    if (Instruction* handler = frame.has_instructions() ? find_handler(vm, frame) : nullptr) return handler;
    if (frame.has(Frame::IsGenerator)) {
      if (end_generator(vm, Generator::of(frame)) == nullptr) return nullptr;
      continue;
    }
    const bool is_entry = frame.has(Frame::IsEntry);
    pop_frame(vm, frame);
    if (is_entry) return nullptr;
  }
}

}  // namespace minphp
