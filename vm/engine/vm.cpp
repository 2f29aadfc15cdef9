#include "vm/engine/vm.h"

namespace minphp {

Vm::Vm(Host& owner, const Catalog& catalog) : host(owner), registry(*this, catalog) {
  heap.has_lasting_literals = true;
}

Vm::~Vm() {
  // The stack and the failures are declared before the heap, and so must let go of it here.
  stack.free_spares(heap);
  failures.exception = nullptr;
}

void Vm::raise(int level, TextPieces message) {
  if (admit_message(heap, message)) raise_diagnostic(*this, level, join_pieces(message), position());
}

void Vm::raise_at(int level, std::string message, SourcePosition position) {
  raise_diagnostic(*this, level, std::move(message), std::move(position));
}

Frame* Vm::user_frame() const {
  settle();
  Frame* innermost = frame;
  while (innermost != nullptr && !innermost->is_user_code()) innermost = innermost->caller;
  return innermost;
}

SourcePosition Vm::position() const {
  if (const Frame* user = user_frame()) {
    const String& path = user->function->code->file->path;
    return {path, user->line(), 0, path};
  }
  // A coroutine that has yet to call anything, or has returned, counts as being where it was started.
  return coroutines.loop != nullptr ? coroutines.loop->strand_origin() : SourcePosition();
}

void Vm::adapt_to_fork() {
  entries.forks_seen = fork_count();
  for (std::size_t index = 0; index < states.size(); ++index) states[index].forked();
}

}  // namespace minphp
