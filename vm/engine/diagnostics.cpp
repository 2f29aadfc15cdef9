#include "vm/engine/diagnostics.h"

#include "vm/engine/vm.h"

namespace minphp {

std::string_view Diagnostic::level_name() const {
  if (level == level::parse) return "Parse error";
  if (level == level::recoverable_error) return "Recoverable fatal error";
  if ((level & level::fatal) != 0) return "Fatal error";
  if ((level & (level::notice | level::user_notice)) != 0) return "Notice";
  return (level & (level::deprecated | level::user_deprecated)) != 0 ? "Deprecated" : "Warning";
}

bool admit_message(Heap& heap, TextPieces message) {
  constexpr std::size_t longest_unchecked = std::size_t{256} << 10;
  constexpr std::size_t copies_charged = 2;
  std::size_t size = 0;
  for (const TextPiece& piece : message) size += piece.text_size();
  return size <= longest_unchecked || heap.admit(copies_charged, size);
}

void HandlerStack::Link::trace(Tracer& tracer) const {
  handler.callable.trace(tracer);
  tracer(handler.given);
  tracer(displaced);
}

void HandlerStack::push(Heap& heap, Handler next) { top_ = Managed::make<Link>(heap, std::move(next), top_); }

// In pop() and replace() the old link goes last, because freeing a handler can run PHP code.
void HandlerStack::pop() {
  const Ref<Link> popped = std::move(top_);
  if (popped) top_ = popped->displaced;
}

void HandlerStack::replace(Heap& heap, Handler next) {
  const Ref<Link> replaced = std::move(top_);
  top_ = Managed::make<Link>(heap, std::move(next), replaced ? replaced->displaced : Ref<Link>());
}

HandlerStack& Diagnostics::own_error_handlers() {
  HandlerStack* of_strand = coroutines_.loop != nullptr ? coroutines_.loop->strand_error_handlers() : nullptr;
  return of_strand != nullptr ? *of_strand : main_error_handlers;
}

HandlerStack& Diagnostics::error_handlers() {
  HandlerStack& own = own_error_handlers();
  return own.empty() ? main_error_handlers : own;
}

}  // namespace minphp
