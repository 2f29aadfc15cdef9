#include "lang/values/managed.h"

#include "lang/values/value.h"

namespace minphp {

void Tracer::operator()(const Value& value) {
  if (value.is_counted()) visit(*value.counted());
}

void Managed::enlist(Heap& heap, std::size_t bytes) {
  heap_ = &heap;
  bytes_ = bytes;
  next_ = std::exchange(heap.managed_, this);
  if (next_ != nullptr) next_->previous_ = this;
  enlisted(heap);
}

Managed::~Managed() {
  if (heap_ == nullptr) return;
  (previous_ != nullptr ? previous_->next_ : heap_->managed_) = next_;
  if (next_ != nullptr) next_->previous_ = previous_;
}

void Managed::free() {
  Heap& heap = *heap_;
  heap.free_nested(this, [&] {
    void* block = dynamic_cast<void*>(this);
    const std::size_t bytes = bytes_;
    this->~Managed();
    heap.free(block, bytes);
  });
}

}  // namespace minphp
