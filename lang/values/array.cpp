#include "lang/values/array.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>
#include <memory>

namespace minphp {
namespace {

constexpr std::size_t smallest_capacity = 4;
constexpr std::size_t chain_bytes_per_bucket = 2 * sizeof(std::uint32_t);
// So few may just have been stored field by field, and wider loads would have to wait for that.
constexpr std::size_t few_values = 8;

void retain_key(StringData* string) {
  if (string != nullptr && !string->is_immortal()) ++string->count;
}

void release_key(StringData* string) {
  if (string != nullptr && !string->is_immortal() && --string->count == 0) string->free();
}

// Calls `visit` for at least the values that are counted. Runs of numbers are passed over four at a time.
template <typename Visit>
[[gnu::always_inline]] inline void for_each_counted(std::span<Value> values, Visit visit) {
  constexpr std::size_t run = 4;
  Value* at = values.data();
  for (const Value* end = at + (values.size() / run * run); at != end; at += run) {
    if (((at[0].tag() | at[1].tag() | at[2].tag() | at[3].tag()) & tag::counted) == 0) continue;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < run; ++i) visit(at[i]);
  }
  for (const Value* end = values.data() + values.size(); at != end; ++at) visit(*at);
}

// Counts an element that has been copied from `original`. A reference that only that array holds is a plain value by
// now, unless it is how the array holds itself.
[[gnu::always_inline]] inline void share_element(Value& element, const ArrayData* original) {
  if (!element.is_counted()) return;
  if (element.is_reference() && element.counted()->is_unique()) [[unlikely]] {
    const Value& held = element.as_reference().value;
    if (!held.is_array() || held.counted() != original) element.set_raw(held);
    if (!element.is_counted()) return;
  }
  ++element.counted()->count;
}

}  // namespace

constinit const ArrayData ArrayData::empty_array{Immortal{}};

std::optional<std::int64_t> parse_integer_key(std::string_view text) {
  const std::string_view digits = text.starts_with('-') ? text.substr(1) : text;
  if (digits.empty() || (digits[0] == '0' && text.size() > 1)) return std::nullopt;
  std::int64_t integer = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), integer);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return integer;
}

std::size_t ArrayData::storage_bytes() const {
  return is_hash_table() ? capacity_ * (sizeof(Bucket) + chain_bytes_per_bucket)
                         : (std::size_t{capacity_} + shifted()) * sizeof(Value);
}

char* ArrayData::storage() const {
  return reinterpret_cast<char*>(values_) -
         (is_hash_table() ? capacity_ * chain_bytes_per_bucket : shifted() * sizeof(Value));
}

void ArrayData::point_at(char* storage) {
  values_ = reinterpret_cast<Value*>(storage + (is_hash_table() ? capacity_ * chain_bytes_per_bucket : 0));
}

ArrayData* ArrayData::make_hash(Heap& heap, std::size_t capacity) {
  ArrayData* array = make_packed(heap, 0);
  array->allocate_buckets(capacity);
  array->link_buckets();
  return array;
}

[[gnu::always_inline]] inline void ArrayData::allocate_buckets(std::size_t capacity) {
  flags = (flags & ~shaped) | hashed;
  capacity_ = static_cast<std::uint32_t>(std::bit_ceil(std::max(capacity, smallest_capacity)));
  mask_ = (2 * capacity_) - 1;
  heap().expect_array_of(storage_bytes());
  point_at(static_cast<char*>(heap().allocate(storage_bytes())));
}

void ArrayData::link_buckets() {
  // What memset() stores with a mask cannot be read back at once.
  constexpr std::size_t smallest_bytes = smallest_capacity * chain_bytes_per_bucket;
  if (capacity_ <= 2 * smallest_capacity) {
    std::memset(storage(), 0xff, smallest_bytes);
    std::memset(reinterpret_cast<char*>(buckets_) - smallest_bytes, 0xff, smallest_bytes);
  } else {
    std::memset(storage(), 0xff, capacity_ * chain_bytes_per_bucket);
  }
  for (std::uint32_t position = 0; position < used_; ++position) {
    Bucket& bucket = buckets_[position];
    bucket.value.set_extra(std::exchange(chain_of(bucket), position));
  }
}

[[gnu::always_inline]] inline void ArrayData::copy_position_to(ArrayData& copy) const {
  if (pointer_ != 0 && pointer() < used_) copy.pointer_ = pointer_;
  if ((flags & has_cursors) == 0) [[likely]] {
    return;
  }
  copy.flags |= has_cursors;
  auto& cursors = heap().cursor_positions;
  for (auto at = cursors.lower_bound(this); at != cursors.end() && at->first == this; ++at)
    at->second.cursor->in_copies_.push_back(cursors.emplace(&copy, at->second));
}

ArrayData* ArrayData::copy(Heap& heap) const {
  if (this == &empty_array) return make_packed(heap, smallest_capacity);
  Shape* const shape = shape_for_copy(heap);
  return shape != nullptr ? copy_as_record(heap, *shape) : copy_in_same_layout(heap);
}

ArrayData* ArrayData::copy_as_record(Heap& heap, Shape& shape) const {
  // It is about to be written, and if its like have grown, that may be to add a field.
  ArrayData* copy = make_packed(heap, shape.size() + (shape.usual_child() != nullptr ? 1 : 0));
  copy->take_shape(shape);
  const std::size_t stride = is_record() ? 1 : sizeof(Bucket) / sizeof(Value);
  const Value* from = values_;
  for (Value& slot : copy->list_values()) {
    slot.set_raw(*std::exchange(from, from + stride));
    share_element(slot, this);
  }
  copy_position_to(*copy);
  return copy;
}

ArrayData* ArrayData::copy_in_same_layout(Heap& heap) const {
  if (is_record()) return copy_as_record(heap, *shape_);
  // A little of the room is kept, since the copy is about to be written.
  const std::size_t wanted = std::min(capacity_, used_ + (used_ / 8));
  ArrayData* copy = make_packed(heap, is_packed() ? std::max(wanted, smallest_capacity) : 0);
  const auto share = [this](Value& element) { share_element(element, this); };
  if (is_packed() && used_ > few_values) {
    std::memcpy(static_cast<void*>(copy->values_), values_, used_ * sizeof(Value));
    for_each_counted({copy->values_, is_immortal() ? 0 : used_}, share);
  } else if (is_packed()) {
    Value* slot = copy->values_;
    for (const Value& value : list_values()) {
      slot->set_raw(value);
      share(*slot++);
    }
  } else {
    copy->flags |= hashed;
    copy->capacity_ = capacity_;
    copy->mask_ = mask_;
    copy->point_at(static_cast<char*>(heap.allocate(storage_bytes())));
    std::memcpy(copy->storage(), storage(), (capacity_ * chain_bytes_per_bucket) + (used_ * sizeof(Bucket)));
    // Nothing in a literal is counted.
    for (Bucket& bucket : std::span(copy->buckets_, is_immortal() ? 0 : used_)) {
      share(bucket.value);
      retain_key(bucket.string);
    }
  }
  copy->size_ = size_;
  copy->used_ = used_;
  copy->next_key_ = next_key_;
  copy->leading_holes_ = leading_holes_;
  copy_position_to(*copy);
  return copy;
}

ArrayData* ArrayData::copy_keys(Heap& heap) const {
  assert(size_ == used_ && "the caller fills every position");
  ArrayData* copy = is_packed() ? make_packed(heap, size_) : make_hash(heap, size_);
  for (const auto [key, value] : *this) copy->add(key, nullptr);
  return copy;
}

void ArrayData::push_copies(std::span<const Value> values) {
  Value* slot = push_slots(values.size());
  const auto share = [](Value& element) {
    if (element.is_reference() && element.counted()->is_unique()) element.set_raw(element.as_reference().value);
    if (element.is_counted()) ++element.counted()->count;
  };
  if (values.size() > few_values) {
    copy_bytes(reinterpret_cast<char*>(slot), {reinterpret_cast<const char*>(values.data()), values.size_bytes()});
    return for_each_counted({slot, values.size()}, share);
  }
  for (const Value& value : values) {
    slot->set_raw(value);
    share(*slot++);
  }
}

// Most arrays that are freed are small, and hold the last count of nothing but short strings.
void ArrayData::free() {
  Heap& heap = this->heap();
  if (values_ != own_room() || (flags & (hashed | has_cursors)) != 0 || flags >> room_shift == 0 || standing == Suspect)
    return free_in_general(heap);
  for (Value& value : list_values()) {
    if (!value.is_counted()) continue;
    if (!value.counted()->is_unique()) {
      if (value.counted()->may_become_suspect()) return free_in_general(heap);
      --value.counted()->count;
    } else if (value.is_string() && value.as_string()->allocated_bytes() <= Heap::largest_small) {
      value.as_string()->free();
    } else {
      return free_in_general(heap);
    }
    value.set_tag(tag::null);
  }
  if (is_record()) shape_->release();
  heap.free(this, block_bytes());
}

[[gnu::noinline]] void ArrayData::free_in_general(Heap& heap) {
  heap.free_nested(this, [&] {
    if ((flags & has_cursors) != 0) forget_cursors();
    if (is_hash_table()) {
      for (Bucket& bucket : std::span(buckets_, used_)) {
        bucket.value.~Value();
        release_key(bucket.string);
      }
    } else {
      for_each_counted(list_values(), [](Value& value) { value.~Value(); });
      if (is_record()) shape_->release();
    }
    if (has_storage_apart()) heap.free(storage(), storage_bytes());
    if (standing == Suspect) [[unlikely]] {
      standing = Husk;
    } else {
      heap.free(this, block_bytes());
    }
  });
}

bool ArrayData::is_list() const {
  if (is_packed()) return size_ == used_;
  std::int64_t expected = 0;
  for (const auto [key, value] : *this) {
    if (!key.is_int() || key.as_int() != expected++) return false;
  }
  return true;
}

bool ArrayData::has_numeric_key() const {
  if (!is_hash_table()) return is_record() ? shape_->has_numeric_key() : size_ > 0;
  return std::ranges::any_of(std::span(buckets_, used_), [](const Bucket& bucket) {
    return bucket.string != nullptr ? Key::may_be_integer(bucket.string->data()) : !bucket.value.is_undefined();
  });
}

Value* ArrayData::find_text(std::string_view key) const {
  if (!key.empty() && Key::may_be_integer(key.data())) {
    if (const auto integer = parse_integer_key(key)) return find(*integer);
  }
  if (!is_hash_table()) {
    const std::uint32_t position = is_record() ? shape_->position_of(key) : Shape::missing;
    return position != Shape::missing ? values_ + position : nullptr;
  }
  const std::uint32_t hash = hash_bytes(key);
  for (std::uint32_t position = chain(hash); position != no_position; position = buckets_[position].value.extra()) {
    Bucket& bucket = buckets_[position];
    if (bucket.integer == hash && bucket.string != nullptr && same_bytes(bucket.string->view(), key))
      return &bucket.value;
  }
  return nullptr;
}

std::uint32_t ArrayData::previous_position(std::uint32_t position) const {
  for (position = std::min(position, used_); position-- > 0;) {
    if (!value_at(position).is_undefined()) return position;
  }
  return no_position;
}

void ArrayData::move_storage(std::size_t old_bytes, bool was_apart) {
  Heap& heap = this->heap();
  heap.expect_array_of(storage_bytes());
  if (was_apart) return point_at(static_cast<char*>(heap.reallocate(values_, old_bytes, storage_bytes())));
  const Value* from = std::exchange(values_, static_cast<Value*>(heap.allocate(storage_bytes())));
  for (Value& slot : list_values()) slot.set_raw(*from++);
}

[[gnu::noinline]] void ArrayData::grow_packed(std::size_t capacity) {
  const std::size_t old_bytes = storage_bytes();
  const bool was_apart = has_storage_apart();
  if (shifted_ > 0) point_at(static_cast<char*>(std::memmove(storage(), values_, used_ * sizeof(Value))));
  // Room that shift() left is enough if the move is paid for by as many shifts.
  const bool has_room = shifted_ >= used_ && std::size_t{capacity_} + shifted_ >= capacity;
  capacity_ = static_cast<std::uint32_t>(has_room ? capacity_ + shifted_ : std::max(capacity, smallest_capacity));
  shifted_ = 0;
  if (!has_room) move_storage(old_bytes, was_apart);
}

[[gnu::noinline]] void ArrayData::grow_record(std::size_t capacity) {
  const std::size_t old_bytes = storage_bytes();
  const bool was_apart = has_storage_apart();
  capacity_ = static_cast<std::uint32_t>(std::max(capacity, smallest_capacity));
  move_storage(old_bytes, was_apart);
}

void ArrayData::leave_own_room() {
  if (values_ == nullptr || has_storage_apart()) return;
  capacity_ += shifted();
  if (is_packed()) shifted_ = 0;
  move_storage(0, false);
}

void ArrayData::become_record(Founding founding) {
  if (!could_be_record()) return;
  Heap& heap = this->heap();
  Shape* shape = &heap.shapes().root();
  for (const Bucket& bucket : std::span(buckets_, used_)) {
    shape = heap.shapes().child(*shape, bucket.string, founding);
    if (shape == nullptr) return;
  }
  const ArrayData old = *this;
  flags &= ~hashed;
  take_shape(*shape);
  capacity_ = size_;
  values_ = static_cast<Value*>(heap.allocate(storage_bytes()));
  for (std::uint32_t position = 0; position < size_; ++position) {
    values_[position].set_raw(old.buckets_[position].value);
    release_key(old.buckets_[position].string);
  }
  heap.free(old.storage(), old.storage_bytes());
}

[[gnu::noinline]] void ArrayData::rebuild_as_hash(std::size_t capacity) {
  const auto elements_before = [this](std::uint32_t position) {
    std::uint32_t elements = 0;
    for (std::uint32_t at = 0; at < std::min(position, used_); ++at) elements += value_at(at).is_undefined() ? 0 : 1;
    return elements;
  };
  if (size_ != used_) {
    move_cursors(elements_before);
    pointer_ = elements_before(pointer_);
  }
  const ArrayData old = *this;
  const bool was_apart = has_storage_apart();
  next_key_ = next_key();
  allocate_buckets(capacity);
  used_ = leading_holes_ = 0;
  for (std::uint32_t position = 0; position < old.used_; ++position) {
    const Value& value = old.value_at(position);
    if (value.is_undefined()) continue;
    Bucket& bucket = buckets_[used_++];
    const Key key = old.key_at(position);
    bucket.value.set_raw(value);
    bucket.string = const_cast<StringData*>(key.string_);
    bucket.integer = old.is_record() ? key.string_->hash() : key.integer_;
    if (old.is_record()) retain_key(bucket.string);
  }
  link_buckets();
  if (old.is_record()) old.shape_->release();
  if (was_apart) heap().free(old.storage(), old.storage_bytes());
}

// Twice what is needed stays, so that an array that fills and empties in turn is not moved each time.
[[gnu::noinline]] void ArrayData::shrink() {
  if (!is_packed() || size_ < used_ / 2) return rebuild_as_hash(std::size_t{2} * size_);
  char* block = storage();
  const std::size_t old_bytes = storage_bytes();
  std::memmove(block, values_, used_ * sizeof(Value));
  capacity_ = static_cast<std::uint32_t>(std::max(std::size_t{2} * used_, smallest_capacity));
  shifted_ = 0;
  point_at(static_cast<char*>(heap().reallocate(block, old_bytes, storage_bytes())));
}

void ArrayData::reserve(std::size_t capacity) {
  if (capacity <= capacity_) return;
  if (is_packed()) {
    grow_packed(capacity);
  } else if (is_record() && capacity <= Shape::most_keys) {
    grow_record(capacity);
  } else {
    rebuild_as_hash(capacity);
  }
}

void ArrayData::set_next_key(std::int64_t key) {
  if (is_record()) become_hash_table();
  next_key_ = key;
}

std::int64_t ArrayData::next_key() const {
  if (is_record()) return no_integer_key;
  return is_packed() && used_ > 0 ? std::max<std::int64_t>(next_key_, used_) : next_key_;
}

// The fields are read first, since any store could change them as far as the compiler knows.
[[gnu::always_inline]] inline Value& ArrayData::push_bucket(Key key, Value&& value) {
  const std::uint32_t position = used_;
  const std::uint32_t hash = key.is_int() ? hash_integer(key.integer_) : key.string_->hash();
  std::uint32_t& head = chain(hash);
  Bucket& bucket = buckets_[position];
  if (key.is_int() && key.integer_ >= next_key_) next_key_ = key.integer_ == INT64_MAX ? INT64_MAX : key.integer_ + 1;
  ++size_;
  used_ = position + 1;
  bucket.integer = key.is_int() ? key.integer_ : hash;
  retain_key(bucket.string = const_cast<StringData*>(key.string_));
  bucket.value.initialize(std::move(value));
  bucket.value.set_extra(std::exchange(head, position));
  return bucket.value;
}

Value& ArrayData::add(Key key, Value value) {
  if (is_hash_table() && used_ < capacity_) [[likely]] {
    assert(is_unique());
    return push_bucket(key, std::move(value));
  }
  return is_record() && key.is_string() ? add_field(key.string_, std::move(value), Founding::Never)
                                        : add_in_general(key, std::move(value));
}

Value& ArrayData::add_in_general(Key key, Value value) {
  assert(is_unique());
  if (is_packed()) {
    // An array stays packed while keys ascend and at least about half of it is filled.
    const auto position = static_cast<std::uint64_t>(key.integer_);
    constexpr std::uint64_t tolerated_holes = 8;
    if (key.is_int() && position >= used_ && (position < capacity_ || position < (2 * size_) + tolerated_holes)) {
      if (position >= capacity_) grow_packed(std::max<std::size_t>(position + 1, std::size_t{2} * used_));
      while (used_ < position) values_[used_++].set_tag(tag::undefined);
      Value& slot = push_slot();
      slot.initialize(std::move(value));
      next_key_ = used_;  // even if a higher key has been removed, as on PHP
      return slot;
    }
    if (used_ == 0 && !has_storage_apart()) {
      allocate_buckets(smallest_capacity);
      link_buckets();
    } else {
      rebuild_as_hash(std::size_t{size_} + 1);
    }
  } else if (is_record()) {
    rebuild_as_hash(std::size_t{size_} + 1);
  } else if (used_ == capacity_) {
    rebuild_as_hash(size_ + (size_ / 4) < capacity_ ? capacity_ : std::size_t{2} * capacity_);
  }
  return push_bucket(key, std::move(value));
}

void ArrayData::set_unusual_field(Key key, Value&& value, Founding founding) {
  if (key.is_string() && (is_record() ? find_verbatim(key.string_) == nullptr : is_unused())) {
    add_field(key.string_, std::move(value), founding);
  } else {
    set(key, std::move(value));
  }
}

void ArrayData::set(Key key, Value value) {
  assert(is_unique());
  if (Value* slot = find(key)) {
    *slot = std::move(value);
  } else if (key.is_string() && is_hash_table() && used_ < capacity_) {
    push_bucket(key, std::move(value));
  } else {
    add(key, std::move(value));
  }
}

Value* ArrayData::append_slowly(Value value) {
  const std::int64_t key = next_key();
  if (key == INT64_MAX && find(key) != nullptr) return nullptr;
  return &add(key == no_integer_key ? 0 : key, std::move(value));
}

Value ArrayData::remove(Key key) {
  const Value* element = find(key);
  if (element == nullptr) return {};
  Value removed = remove_at(position_of(element));
  shrink_if_sparse();
  return removed;
}

Value ArrayData::remove_at(std::uint32_t position) {
  assert(is_unique());
  if (is_record()) become_hash_table();
  next_key_ = next_key();
  if (!is_packed()) {
    Bucket& bucket = buckets_[position];
    std::uint32_t& head = chain_of(bucket);
    if (head == position) {
      head = bucket.value.extra();
    } else {
      Value* before = &buckets_[head].value;
      while (before->extra() != position) before = &buckets_[before->extra()].value;
      before->set_extra(bucket.value.extra());
    }
    release_key(std::exchange(bucket.string, nullptr));
  }
  Value removed = std::move(value_at(position));
  --size_;
  if (position + 1 == used_) {
    used_ = size_ == 0 ? 0 : previous_position(position) + 1;
    leading_holes_ = std::min(leading_holes_, used_);
    pointer_ = std::min(pointer_, used_);
    move_cursors([this](std::uint32_t cursor) { return std::min(cursor, used_); });
  } else {
    leading_holes_ = skip_holes(leading_holes_);
    if (position == pointer_) pointer_ = skip_holes(position);
  }
  return removed;
}

Value ArrayData::pop() {
  const Key key = key_at(used_ - 1);
  const bool was_highest = key.is_int() && key.as_int() == next_key() - 1;
  Value last = remove_at(used_ - 1);
  if (was_highest) next_key_ = key.as_int();
  pointer_ = 0;
  shrink_if_sparse();
  return last;
}

Value ArrayData::shift() {
  assert(is_unique());
  pointer_ = 0;
  if (is_dense()) {
    Value first = std::move(*values_++);
    ++shifted_;
    --capacity_;
    --size_;
    --used_;
    next_key_ = 0;
    move_cursors([](std::uint32_t cursor) { return cursor == 0 ? 0 : cursor - 1; });
    shrink_if_sparse();
    return first;
  }
  Value first = remove_at(skip_holes(0));
  // Without integer keys there is nothing to renumber.
  if (!is_packed() && next_key_ == no_integer_key && (flags & has_cursors) == 0) {
    shrink_if_sparse();
    return first;
  }
  const Array renumbered(heap(), size_);
  std::vector<std::uint32_t> moved_to;
  for (std::uint32_t position = 0; position < used_; ++position) {
    if ((flags & has_cursors) != 0) moved_to.push_back(renumbered.size());
    Value& value = value_at(position);
    if (value.is_undefined()) continue;
    const Key key = key_at(position);
    if (key.is_int()) {
      renumbered->append(std::move(value));
    } else {
      renumbered->add(key, std::move(value));
    }
  }
  swap_elements(*renumbered, [&](std::uint32_t cursor) { return cursor < moved_to.size() ? moved_to[cursor] : size_; });
  return first;
}

void ArrayData::swap_storage(ArrayData& other) {
  leave_own_room();
  other.leave_own_room();
  std::swap(size_, other.size_);
  std::swap(used_, other.used_);
  std::swap(values_, other.values_);
  std::swap(capacity_, other.capacity_);
  std::swap(mask_, other.mask_);
  std::swap(next_key_, other.next_key_);
  std::swap(pointer_, other.pointer_);
  std::swap(leading_holes_, other.leading_holes_);
  const auto differing = static_cast<std::uint8_t>((flags ^ other.flags) & (hashed | shaped));
  flags ^= differing;
  other.flags ^= differing;
}

void ArrayData::forget_cursors() {
  auto& cursors = heap().cursor_positions;
  for (auto at = cursors.lower_bound(this); at != cursors.end() && at->first == this; at = cursors.erase(at))
    at->second.cursor->forget(at);
}

Array Array::list(Heap& heap, std::span<const Value> values) {
  if (values.empty()) return {};
  Array list(heap, values.size());
  std::uninitialized_copy(values.begin(), values.end(), list->push_slots(values.size()));
  return list;
}

std::uint32_t ArrayCursor::search_in(const ArrayData& array) const {
  const auto found = std::ranges::find(in_copies_, &array, [](Entry each) { return each->first; });
  return found != in_copies_.end() ? (*found)->second.position : array.pointer();
}

void ArrayCursor::attach(ArrayData& array) {
  detach();
  array.flags |= ArrayData::has_cursors;
  own_ = positions_.emplace(&array, Heap::CursorPosition{this, 0});
}

void ArrayCursor::detach() {
  if (own_ != positions_.end()) positions_.erase(std::exchange(own_, positions_.end()));
  for (const Entry each : in_copies_) positions_.erase(each);
  in_copies_.clear();
}

void ArrayCursor::forget(Entry entry) {
  if (own_ == entry) own_ = positions_.end();
  std::erase(in_copies_, entry);
}

}  // namespace minphp
