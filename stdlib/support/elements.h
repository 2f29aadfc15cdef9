// A quicker walk over an array that cannot change meanwhile, as one that is an argument cannot.
// ArrayData's own iterator reads the array's header again at each step, because a loop may be writing to it.
#pragma once

#include <cstdint>

#include "vm/sdk/builtin.h"

namespace minphp {

class Elements {
 public:
  explicit Elements(const ArrayData& array)
      : first_(array.list_values().data()),
        at_(first_),
        stride_(array.is_hash_table() ? sizeof(ArrayData::Bucket) / sizeof(Value) : 1),
        shape_(array.is_record() ? &array.shape() : nullptr),
        end_(first_ + (array.end_position() * stride_)) {
    skip_holes();
  }

  [[gnu::always_inline]] ArrayData::Element operator*() const { return {key(), *at_}; }
  [[gnu::always_inline]] Elements& operator++() {
    at_ += stride_;
    skip_holes();
    return *this;
  }
  bool operator==(std::nullptr_t) const { return at_ == end_; }

  [[nodiscard]] Elements begin() const { return *this; }
  [[nodiscard]] static std::nullptr_t end() { return nullptr; }

 private:
  [[nodiscard, gnu::always_inline]] Key key() const {
    if (stride_ == 1) return shape_ != nullptr ? Key::verbatim(shape_->key_at(at_ - first_)) : Key(at_ - first_);
    const auto& bucket = *reinterpret_cast<const ArrayData::Bucket*>(at_);
    return bucket.string != nullptr ? Key::verbatim(bucket.string) : Key(bucket.integer);
  }
  [[gnu::always_inline]] void skip_holes() {
    while (at_ != end_ && __builtin_expect(at_->is_undefined(), false)) at_ += stride_;
  }

  Value* first_;
  Value* at_;
  std::size_t stride_;
  const Shape* shape_;
  Value* end_;
};

}  // namespace minphp
