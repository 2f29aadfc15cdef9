// An engine's beginning and end, its pending failure and its output.
#include "vm/vm.h"

#include "vm/coroutines/switchboard.h"
#include "vm/interpreter/method_cache.h"
#include "vm/loop/loop.h"
#include "vm/objects/native_state.h"
#include "vm/runtime/exceptions.h"
#include "vm/system/host.h"

namespace minphp {

Vm::Vm(Host& owner, std::span<const Module* const> modules)
    : host(owner), registry(*this, modules), switchboard_(std::make_unique<Switchboard>(*this)) {
  plan_next_collection();
}

Vm::~Vm() {
  runs_destructors = false;
  switchboard_->unwind_kept_stacks();
  failure = Failure::Fatal;
  // Values go with the heap. Only what holds memory or descriptors elsewhere is destroyed singly.
  heap.abandon_values();
  for (std::uint32_t id = 1; id <= objects.last(); ++id) {
    if (Object* object = objects.at(id)) object->count = UINT32_MAX / 2;
  }
  for (std::uint32_t id = 1; id <= objects.last(); ++id) {
    Object* object = objects.at(id);
    if (object == nullptr || (object->flags & Object::IsEmptied) != 0) continue;
    if (NativeState* state = object->native_state()) state->~NativeState();
  }
  heap.destroy_managed();
  states.clear();
  switchboard_.reset();
}

Coroutine& Vm::main_coroutine() const { return switchboard_->main(); }

void Vm::adapt_to_fork() {
  forks_seen_ = fork_count();
  for (std::size_t index = 0; index < states.size(); ++index) states[index].forked();
}

MethodCache& Vm::make_method_cache() { return *(method_cache_ = std::make_unique<MethodCache>()); }

Failed Vm::throw_object(ObjectRef throwable) {
  if (!throwable) return {};
  PendingFailure older = take_failure();
  failure = Failure::Exception;
  exception_ = std::move(throwable);
  restore_failure(std::move(older));
  return {};
}

Failed Vm::throw_message(std::string_view builtin_class, TextPieces message) {
  if (failure >= Failure::Exit) return {};
  PendingFailure older = take_failure();
  throw_object(make_throwable(*this, registry.builtin_class(builtin_class), join_pieces(message)));
  restore_failure(std::move(older));
  return {};
}

Failed Vm::exit(int status) {
  exit_status = status;
  restore_failure({Failure::Exit});
  return {};
}

PendingFailure Vm::take_failure() { return {std::exchange(failure, Failure::None), std::move(exception_)}; }

void Vm::restore_failure(PendingFailure older) {
  if (failure == Failure::Exception && older.kind == Failure::Exception) {
    chain_previous(*exception_, std::move(older.exception));
  } else if (older.kind > failure && !(failure == Failure::Exception && older.kind == Failure::Unwind)) {
    failure = older.kind;
    exception_ = std::move(older.exception);
  }
}

Frame* Vm::user_frame() const {
  Frame* innermost = frame;
  while (innermost != nullptr && !innermost->is_user_code()) innermost = innermost->caller;
  return innermost;
}

SourcePosition Vm::position() const {
  const Frame* user = user_frame();
  if (user != nullptr) return {user->function->code->file->path, user->line()};
  // A coroutine that has yet to call anything, or has returned, counts as being where it was started.
  const Loop* loop = Loop::existing(*this);
  return loop != nullptr ? loop->current().origin : SourcePosition();
}

void Vm::write(std::string_view bytes) {
  const CallContext* context = coroutine_->context_if_any();
  if (context != nullptr && context->output != nullptr) return context->output->write(*this, bytes);
  write_unfiltered(bytes);
}

void Vm::write_unfiltered(std::string_view bytes) {
  constexpr std::size_t buffer_bytes = std::size_t{32} << 10;
  if (output_.size() + bytes.size() > buffer_bytes) flush_output();
  if (bytes.size() <= buffer_bytes) {
    output_.append(bytes);
  } else if (!host.write_output(bytes)) {
    exit(255);
  }
}

void Vm::send_output() {
  // The host may call in again, and print.
  std::string full = std::exchange(output_, {});
  if (!host.write_output(full)) exit(255);
  full.clear();
  if (output_.empty()) output_ = std::move(full);
}

}  // namespace minphp
