// An engine's beginning and end, its pending failure and its output.
#include "vm/engine/vm.h"

#include "vm/engine/host.h"
#include "vm/model/method_cache.h"
#include "vm/scheduling/loop.h"
#include "vm/scheduling/switchboard.h"
#include "vm/semantics/exceptions.h"
#include "vm/semantics/lifetime.h"

namespace minphp {

Vm::Vm(Host& owner, const Catalog& catalog)
    : host(owner), registry(*this, catalog), switchboard_(std::make_unique<Switchboard>(*this)) {
  plan_collection(*this);
}

Vm::~Vm() {
  runs_destructors = false;
  switchboard_->unwind_kept_stacks();
  failure = Failure::Fatal;
  if (leak_check.is_on) {
    leak_check.take_values_apart(*this);
  } else {
    // Values go with the heap. Only what holds memory or descriptors elsewhere is destroyed singly.
    heap.abandon_values();
    for (std::uint32_t id = 1; id <= objects.last(); ++id) {
      if (Object* object = objects.at(id)) outlast_class(*object);
    }
    for (std::uint32_t id = 1; id <= objects.last(); ++id) {
      if (Object* object = objects.at(id)) destroy_native_state(*object);
    }
    heap.destroy_managed();
  }
  states.clear();
  switchboard_.reset();
  stack.free_spares(heap);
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
  if (user != nullptr) {
    const String& path = user->function->code->file->path;
    return {path, user->line(), 0, path};
  }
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
  if (!output_.has_room_for(bytes.size())) [[unlikely]] {
    flush_output();
    if (bytes.size() > output_.capacity) return deliver_output(bytes);
  }
  PendingOutput::Change(output_).bytes().append(bytes);
}

void Vm::send_output() {
  const PendingOutput::Change change(output_);
  // The host may call in again, and print.
  std::string full = std::exchange(change.bytes(), {});
  deliver_output(full);
  full.clear();
  if (output_.empty()) change.bytes() = std::move(full);
}

// As in PHP, losing the reader ends the script once: what its shutdown functions then print is dropped.
void Vm::deliver_output(std::string_view bytes) {
  const PendingOutput::Change change(output_);
  const bool is_lost = !host.write_output(bytes);
  if (!std::exchange(output_.has_lost_reader, is_lost) && is_lost) exit(255);
}

}  // namespace minphp
