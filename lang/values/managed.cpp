#include "lang/values/managed.h"

#include "lang/values/finalized_resource.h"
#include "lang/values/value.h"

namespace minphp {

void Tracer::operator()(const Value& value) {
  if (value.is_counted()) visit(*value.counted());
}

void Managed::enlist(Heap& heap, std::size_t bytes) {
  heap_ = &heap;
  bytes_ = static_cast<std::uint32_t>(bytes);
  next_ = std::exchange(heap.managed_, this);
  if (next_ != nullptr) next_->previous_ = this;
  enlisted(heap);
}

Managed::~Managed() {
  if (heap_ == nullptr) return;
  (previous_ != nullptr ? previous_->next_ : heap_->managed_) = next_;
  if (next_ != nullptr) next_->previous_ = previous_;
}

void Managed::list_as_suspect() {
  suspect_position_ = static_cast<std::uint32_t>(heap_->suspect_managed.size());
  heap_->suspect_managed.push_back(this);
}

void Managed::free() {
  if ((flags & FinalizedResource::awaits_finalizing) != 0) [[unlikely]] {
    flags &= ~FinalizedResource::awaits_finalizing;
    count = 1;
    static_cast<FinalizedResource*>(this)->finalize();
    if (--count != 0) return;
  }
  Heap& heap = *heap_;
  if (std::exchange(standing, Young) == Suspect) {
    std::vector<Managed*>& suspects = heap.suspect_managed;
    (suspects[suspect_position_] = suspects.back())->suspect_position_ = suspect_position_;
    suspects.pop_back();
  }
  heap.free_nested(this, [&] {
    void* block = dynamic_cast<void*>(this);
    const std::size_t bytes = bytes_;
    this->~Managed();
    heap.free(block, bytes);
  });
}

}  // namespace minphp
