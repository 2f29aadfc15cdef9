#include "vm/engine/output.h"

#include "vm/engine/host.h"
#include "vm/engine/output_limit.h"
#include "vm/engine/vm.h"

namespace minphp {

void Output::write(std::string_view bytes) {
  const CallContext* context = vm_.coroutine().context_if_any();
  if (context != nullptr && context->output != nullptr) return context->output->write(vm_, bytes);
  write_unfiltered(bytes);
}

bool Output::write_quietly(std::string_view bytes) {
  const CallContext* context = vm_.coroutine().context_if_any();
  if (context != nullptr && context->output != nullptr) return context->output->keep(bytes);
  if (!start.has_come || !pending.has_room_for(bytes.size())) return false;
  PendingOutput::Change(pending).bytes().append(bytes);
  return true;
}

void Output::write_first(std::string_view bytes) {
  if (bytes.empty()) return;
  if (start.file.empty() && vm_.user_frame() != nullptr) {
    const SourcePosition position = vm_.position();
    start.file = position.file;
    start.line = position.line;
  }
  std::string kept;  // PHP code could free the bytes
  if (const auto before = std::exchange(start.before, nullptr)) {
    bytes = kept = bytes;
    before(vm_);
  }
  start.has_come = true;
  write_unfiltered(bytes);
}

void Output::write_unfiltered(std::string_view bytes) {
  if (!start.has_come) [[unlikely]] {
    return write_first(bytes);
  }
  if (!pending.has_room_for(bytes.size())) [[unlikely]] {
    flush();
    if (bytes.size() > pending.capacity) return deliver(bytes);
  }
  PendingOutput::Change(pending).bytes().append(bytes);
}

void Output::flush_if_due() {
  constexpr std::int64_t interval = 50'000'000;
  if (pending.empty()) return;
  const std::int64_t now = monotonic_nanoseconds();
  if (flushed_at_ == 0) flushed_at_ = now;
  if (now - flushed_at_ < interval) return;
  flushed_at_ = now;
  send();
}

void Output::send() {
  const PendingOutput::Change change(pending);
  // The host may call in again, and print.
  std::string full = std::exchange(change.bytes(), {});
  deliver(full);
  full.clear();
  if (pending.empty()) change.bytes() = std::move(full);
}

// As in PHP, losing the reader ends the script once: what its shutdown functions then print is dropped.
void Output::deliver(std::string_view bytes) {
  const PendingOutput::Change change(pending);
  send_within_limit(vm_, bytes, [this](std::string_view allowed) {
    const bool is_lost = !vm_.host.write_output(allowed);
    if (!std::exchange(pending.has_lost_reader, is_lost) && is_lost && !outlives_reader) vm_.exit(255);
  });
}

}  // namespace minphp
