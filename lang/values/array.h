// PHP arrays: ordered maps, shared until written
//
// An array has one of three layouts, and changes to a more general one when it must:
//
// - A *packed* array stores only values, and a value's position is its key.
// - A *record* stores only values too, and shares its string keys with others like it; see shape.h.
// - Any other is a chained *hash table* over buckets in insertion order.
//
// A packed array and a hash table leave an undefined value, a *hole*, where an element was removed. A packed array or a
// record that starts with room for up to 16 values has them in the same block as its header, until it outgrows that.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "lang/values/shape.h"
#include "lang/values/value.h"

namespace minphp {

// The integer that a string such as "-12" stands for as an array key.
std::optional<std::int64_t> parse_integer_key(std::string_view text);

// An integer or a string. It borrows the string.
class Key {
 public:
  template <std::integral Integer>
  Key(Integer integer) : integer_(static_cast<std::int64_t>(integer)) {}
  // "12" becomes 12.
  [[gnu::always_inline]] Key(const String& string) : string_(string.get()) {
    if (!may_be_integer(string.c_str())) return;
    if (const auto integer = parse_integer_key(string)) *this = Key(*integer);
  }
  // "12" stays a string, as in an object's properties.
  static Key verbatim(const StringData* string) { return {string, 0}; }
  static bool may_be_integer(const char* text) { return is_digit(text[0]) || text[0] == '-'; }

  [[nodiscard]] bool is_int() const { return string_ == nullptr; }
  [[nodiscard]] bool is_string() const { return string_ != nullptr; }
  [[nodiscard]] std::int64_t as_int() const { return integer_; }
  [[nodiscard]] const StringData* as_string() const { return string_; }
  [[nodiscard]] Value to_value() const { return is_int() ? Value(integer_) : Value(String(string_)); }
  [[nodiscard]] String to_string(Heap& heap) const {
    return is_int() ? String::of_int(heap, integer_) : String(string_);
  }

  friend bool operator==(Key left, Key right) {
    if (left.is_int() || right.is_int()) return left.string_ == right.string_ && left.integer_ == right.integer_;
    return left.string_ == right.string_ || same_bytes(left.string_->view(), right.string_->view());
  }

 private:
  friend class ArrayData;
  Key(const StringData* string, std::int64_t integer) : string_(string), integer_(integer) {}

  const StringData* string_ = nullptr;
  std::int64_t integer_ = 0;
};

// Methods that change an array need it to be unique. Any of them may move the elements.
class ArrayData : public Counted {
 public:
  struct Bucket {
    Value value;           // its extra is the next position in the chain
    std::int64_t integer;  // the key, or the hash of the string
    StringData* string;    // owned; null for an integer key
  };
  struct Element {
    Key key;
    Value& value;  // may be a reference
  };
  class Iterator {
   public:
    Iterator(const ArrayData* array, std::uint32_t position) : array_(array), position_(array->skip_holes(position)) {}
    Element operator*() const { return {array_->key_at(position_), array_->value_at(position_)}; }
    Iterator& operator++() {
      position_ = array_->skip_holes(position_ + 1);
      return *this;
    }
    bool operator==(std::nullptr_t) const { return position_ >= array_->end_position(); }

   private:
    const ArrayData* array_;
    std::uint32_t position_;
  };

  static constexpr std::uint32_t max_size = 1U << 30;
  static constexpr std::uint32_t no_position = UINT32_MAX;

  // A flag for the VM's own use. Copies do not have it.
  static constexpr std::uint8_t marked = 8;

  [[gnu::always_inline]] static ArrayData* make_packed(Heap& heap, std::size_t capacity) {
    const std::uint8_t room = capacity < room_for.size() ? room_for[capacity] : 0;
    auto* array = new (heap.allocate(block_bytes(room))) ArrayData();
    if (room > 0) {
      array->flags = static_cast<std::uint8_t>(room << room_shift);
      array->capacity_ = values_in_room[room];
      array->values_ = array->own_room();
    } else if (capacity > 0) {
      array->capacity_ = static_cast<std::uint32_t>(capacity);
      array->values_ = static_cast<Value*>(heap.allocate(capacity * sizeof(Value)));
    }
    return array;
  }
  // A record whose values the caller must initialise before any PHP code runs.
  [[gnu::always_inline]] static ArrayData* make_record(Heap& heap, Shape& shape) {
    ArrayData* record = make_packed(heap, shape.size());
    record->take_shape(shape);
    return record;
  }
  static ArrayData* make_hash(Heap& heap, std::size_t capacity);
  // An array with the keys of `model`, which has no holes, and values that the caller must initialise as above.
  [[gnu::always_inline]] static ArrayData* make_with_keys_of(Heap& heap, const ArrayData& model) {
    Shape* const shape = model.shape_for_copy(heap);
    return shape != nullptr ? make_record(heap, *shape) : model.copy_keys(heap);
  }
  // Null if a copy of it is to be no record.
  [[gnu::always_inline]] Shape* shape_for_copy(Heap& heap) const {
    if (is_record()) return shape_;
    return is_hash_table() && is_immortal() && heap.has_lasting_literals ? heap.shapes().of_literal(*this) : nullptr;
  }
  static const ArrayData empty_array;
  // Keeps every element's position. The copy of a literal is a record, if it can be one.
  [[nodiscard]] ArrayData* copy(Heap& heap) const;
  // As copy(), but it is a record only if this is.
  [[nodiscard]] ArrayData* copy_in_same_layout(Heap& heap) const;
  void free();
  // Frees what free() has left of a suspect.
  void free_husk() { heap().free(this, block_bytes()); }

  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] bool is_packed() const { return (flags & (hashed | shaped)) == 0; }
  [[nodiscard]] bool is_record() const { return (flags & shaped) != 0; }
  [[nodiscard]] bool is_hash_table() const { return (flags & hashed) != 0; }
  // The id of a record's shape. What any other array gives is no shape's id.
  [[nodiscard]] std::uint32_t shape_id() const { return shape_id_; }
  [[nodiscard]] Shape& shape() const { return *shape_; }
  // Packed and without holes, so that list_values() is all of it.
  [[nodiscard]] bool is_dense() const { return is_packed() && size_ == used_; }
  // The values of a packed array or a record.
  [[nodiscard]] std::span<Value> list_values() const { return {values_, used_}; }
  // Whether the keys are 0, 1, 2 and so on, however they are stored.
  [[nodiscard]] bool is_list() const;
  // Whether a key is an integer or starts as one does, so that it may differ between an array and an object.
  [[nodiscard]] bool has_numeric_key() const;

  [[nodiscard]] Value* find(std::int64_t key) const {
    if (!is_packed()) return is_record() ? nullptr : find_hashed(key);
    return static_cast<std::uint64_t>(key) < used_ && !values_[key].is_undefined() ? values_ + key : nullptr;
  }
  [[nodiscard, gnu::always_inline]] Value* find_verbatim(const StringData* key) const {
    if (!is_hash_table()) {
      const std::uint32_t position = is_record() ? shape_->position_of(key) : Shape::missing;
      return position != Shape::missing ? values_ + position : nullptr;
    }
    const std::uint32_t hash = key->hash();
    for (std::uint32_t position = chain(hash); position != no_position; position = buckets_[position].value.extra()) {
      Bucket& bucket = buckets_[position];
      if (bucket.string == key ||
          (bucket.integer == hash && bucket.string != nullptr && bucket.string->has_bytes_of(*key))) {
        return &bucket.value;
      }
    }
    return nullptr;
  }
  [[nodiscard, gnu::always_inline]] Value* find(Key key) const {
    return key.is_int() ? find(key.integer_) : find_verbatim(key.string_);
  }
  // "12" finds the key 12.
  [[nodiscard]] Value* find_text(std::string_view key) const;

  // The element's slot, added as null if it was missing.
  Value& find_or_add(Key key) {
    Value* found = find(key);
    return found != nullptr ? *found : add(key, nullptr);
  }
  // The key must be missing.
  Value& add(Key key, Value value);
  // As add(), for a key that is the name of a field. An empty array becomes a record, if `founding` allows.
  [[gnu::always_inline]] Value& add_field(const StringData* name, Value value, Founding founding) {
    Shape* const from = is_record() ? shape_ : is_unused() ? &heap().shapes().root() : nullptr;
    Shape* const to = from != nullptr ? heap().shapes().child(*from, name, founding) : nullptr;
    return to != nullptr ? push_field(*to, std::move(value)) : add_in_general(Key::verbatim(name), std::move(value));
  }
  // As set(), for a key that may be the name of a field.
  [[gnu::always_inline]] void set_field(Key key, Value value, Founding founding = Founding::IfRepeated) {
    if (Shape* const usual = usual_next_shape(); usual != nullptr && usual->last_key() == key.string_) {
      push_field(*usual, std::move(value));
    } else {
      set_unusual_field(key, std::move(value), founding);
    }
  }
  // The shape that records like this one last moved on to, or null.
  [[nodiscard, gnu::always_inline]] Shape* usual_next_shape() const {
    return is_record() ? shape_->usual_child() : is_unused() ? heap().shapes().root().usual_child() : nullptr;
  }
  // Moves a record, or an array that has never had an element, to a shape that has one more key.
  [[gnu::always_inline]] Value& push_field(Shape& longer, Value value) {
    if (used_ == capacity_) [[unlikely]] {
      grow_record(std::size_t{2} * used_);
    }
    if (is_record()) shape_->release();
    take_shape(longer);
    Value& slot = values_[used_ - 1];
    slot.initialize(std::move(value));
    return slot;
  }
  // Whether add_field() could keep or make it a record.
  [[nodiscard]] bool takes_fields() const { return is_record() || is_unused(); }
  // Whether it is a hash table that has only string keys, few enough for a shape, and has never lost an element.
  [[nodiscard]] bool could_be_record() const {
    return is_hash_table() && size_ == used_ && size_ - 1 < Shape::most_keys && next_key_ == no_integer_key;
  }
  // Makes a hash table into a record if it can be one, and a record into a hash table. Positions stay as they are.
  void become_record(Founding founding);
  void become_hash_table() { rebuild_as_hash(size_); }
  // Replaces the slot, even if it holds a reference.
  void set(Key key, Value value);
  void set_text(std::string_view key, Value value) { set(String(heap(), key), std::move(value)); }
  // Null if the next integer key would overflow.
  Value* append(Value value) {
    if (!has_room_to_push()) [[unlikely]] {
      return append_slowly(std::move(value));
    }
    Value& slot = push_slot();
    slot.initialize(std::move(value));
    return &slot;
  }
  [[nodiscard]] bool has_room_to_push() const { return is_packed() && used_ < capacity_ && next_key_ <= used_; }
  // An unwritten slot at the end, given has_room_to_push().
  Value& push_slot() {
    ++size_;
    return values_[used_++];
  }
  // Unwritten slots at the end of a list that has the room, all of which the caller must initialise before any PHP code
  // runs. Filling them is several times faster than pushing, which writes the list's size each time.
  Value* push_slots(std::uint32_t added) {
    size_ += added;
    return values_ + std::exchange(used_, used_ + added);
  }
  // As copy_for_container() of each, into a list that has the room.
  void push_copies(std::span<const Value> values);
  // Gives the removed value, so that its destructor runs when the caller is ready. Undefined if the key was missing.
  // This, pop() and shift() give room back once most of it is empty.
  Value remove(Key key);
  // The other elements keep their positions.
  Value remove_at(std::uint32_t position);
  // As array_pop and array_shift, on an array that is not empty. Shifting a list takes constant time.
  Value pop();
  Value shift();
  void reserve(std::size_t capacity);
  // The key that append() would use. Setting it is for a sort that has rebuilt the array.
  [[nodiscard]] std::int64_t next_key() const;
  void set_next_key(std::int64_t key);
  // Takes over the elements of `other`, which gets these. `moved_to(position)` says where a cursor of this array goes.
  template <typename Move>
  void swap_elements(ArrayData& other, Move moved_to) {
    swap_storage(other);
    move_cursors(moved_to);
  }

  // Positions run from 0 to end_position(), holes included, and change only when the array is written.
  [[nodiscard]] std::uint32_t end_position() const { return used_; }
  [[nodiscard]] Value& value_at(std::uint32_t position) const {
    return is_hash_table() ? buckets_[position].value : values_[position];
  }
  [[nodiscard]] Key key_at(std::uint32_t position) const {
    if (is_hash_table()) return {buckets_[position].string, buckets_[position].integer};
    return is_record() ? Key::verbatim(shape_->key_at(position)) : Key(position);
  }
  // Of a hash table.
  [[nodiscard]] Bucket& bucket_at(std::uint32_t position) const { return buckets_[position]; }
  [[nodiscard]] std::uint32_t position_of(const Value* element) const {
    return static_cast<std::uint32_t>(is_hash_table() ? reinterpret_cast<const Bucket*>(element) - buckets_
                                                      : element - values_);
  }
  // The first element at or after `position`; at least end_position() if there is none.
  [[nodiscard]] std::uint32_t skip_holes(std::uint32_t position) const {
    while (position < used_ && value_at(position).is_undefined()) position = std::max(position + 1, leading_holes_);
    return position;
  }
  // The last element before `position`, or no_position.
  [[nodiscard]] std::uint32_t previous_position(std::uint32_t position) const;

  // PHP's internal pointer, which current() and next() use.
  [[nodiscard]] std::uint32_t pointer() const { return skip_holes(pointer_); }
  void set_pointer(std::uint32_t position) { pointer_ = position; }

  [[nodiscard]] Iterator begin() const { return {this, 0}; }
  [[nodiscard]] static std::nullptr_t end() { return nullptr; }

  // What a copy would take, at most.
  [[nodiscard]] std::size_t storage_bytes() const;
  // Of the block that has the header.
  [[nodiscard]] std::size_t block_bytes() const { return block_bytes(flags >> room_shift); }
  [[nodiscard]] Heap& heap() const { return Heap::of(this, sizeof(ArrayData)); }

 private:
  friend class ArrayCursor;
  friend class LiteralPool;
  friend struct MemoryLayout;

  static constexpr std::uint8_t hashed = 2;
  static constexpr std::uint8_t has_cursors = 4;
  static constexpr std::uint8_t shaped = 16;
  // The top three flags number the *room* for values that the header's block has.
  static constexpr int room_shift = 5;
  static constexpr std::array<std::uint8_t, 8> values_in_room{0, 2, 3, 4, 6, 8, 12, 16};
  static constexpr std::array<std::uint8_t, 17> room_for{0, 1, 1, 2, 3, 4, 4, 5, 5, 6, 6, 6, 6, 7, 7, 7, 7};
  static constexpr std::int64_t no_integer_key = INT64_MIN;
  static constexpr std::size_t largest_never_shrunk = 4096;  // bytes
  struct Immortal {};

  constexpr ArrayData() : Counted(Kind::Array) {}
  explicit constexpr ArrayData(Immortal /*tag*/) : ArrayData() {
    count = 2;
    flags = immortal;
  }

  static constexpr std::size_t block_bytes(std::size_t room) {
    return sizeof(ArrayData) + (values_in_room[room] * sizeof(Value));
  }
  [[nodiscard]] Value* own_room() const { return reinterpret_cast<Value*>(const_cast<ArrayData*>(this) + 1); }
  [[nodiscard]] std::uint32_t shifted() const { return is_packed() ? shifted_ : 0; }
  // Whether storage() is a block of its own.
  [[nodiscard]] bool has_storage_apart() const {
    return values_ != nullptr && ((flags >> room_shift) == 0 || values_ - shifted() != own_room());
  }
  [[nodiscard]] bool is_unused() const { return is_packed() && (used_ | shifted_) == 0 && next_key_ == no_integer_key; }
  [[gnu::always_inline]] void take_shape(Shape& shape) {
    shape.hold();
    flags |= shaped;
    shape_ = &shape;
    shape_id_ = shape.id();
    size_ = used_ = shape.size();
  }

  // Keys that lie close together never collide, and keys far apart do so only by chance.
  [[nodiscard]] std::uint32_t hash_integer(std::int64_t key) const {
    const std::uint64_t region = (key | mask_) ^ static_strings.hash_seed;
    const auto product = static_cast<__uint128_t>(region) * 0x9e37'79b9'7f4a'7c15U;
    return static_cast<std::uint32_t>(key + ((product >> 64) ^ (product >> 32)));
  }
  // The chains' heads lie before the buckets, two for each.
  [[nodiscard]] std::uint32_t& chain(std::uint32_t hash) const {
    return reinterpret_cast<std::uint32_t*>(buckets_)[-1 - static_cast<std::ptrdiff_t>(hash & mask_)];
  }
  [[nodiscard]] std::uint32_t& chain_of(const Bucket& bucket) const {
    return chain(bucket.string != nullptr ? static_cast<std::uint32_t>(bucket.integer) : hash_integer(bucket.integer));
  }
  [[nodiscard]] Value* find_hashed(std::int64_t key) const {
    for (std::uint32_t at = chain(hash_integer(key)); at != no_position; at = buckets_[at].value.extra()) {
      if (buckets_[at].integer == key && buckets_[at].string == nullptr) return &buckets_[at].value;
    }
    return nullptr;
  }

  [[nodiscard]] char* storage() const;
  void point_at(char* storage);
  [[nodiscard]] ArrayData* copy_keys(Heap& heap) const;
  [[nodiscard]] ArrayData* copy_as_record(Heap& heap, Shape& shape) const;
  void copy_position_to(ArrayData& copy) const;
  void free_in_general(Heap& heap);
  Value& add_in_general(Key key, Value value);
  void set_unusual_field(Key key, Value&& value, Founding founding);
  Value* append_slowly(Value value);
  // Moves the values of a packed array or a record, which start at storage(), to a block of their own.
  void move_storage(std::size_t old_bytes, bool was_apart);
  void grow_record(std::size_t capacity);
  void leave_own_room();
  Value& push_bucket(Key key, Value&& value);
  void grow_packed(std::size_t capacity);
  void allocate_buckets(std::size_t capacity);
  void rebuild_as_hash(std::size_t capacity);
  void link_buckets();
  void shrink_if_sparse() {
    if (size_ < (capacity_ + shifted()) / 8 && storage_bytes() > largest_never_shrunk) [[unlikely]] {
      shrink();
    }
  }
  void shrink();
  void swap_storage(ArrayData& other);
  void forget_cursors();

  template <typename Move>
  void move_cursors(Move moved_to) {
    if ((flags & has_cursors) == 0) return;
    for (auto [at, end] = heap().cursor_positions.equal_range(this); at != end; ++at)
      at->second.position = moved_to(at->second.position);
  }

  std::uint32_t size_ = 0;
  std::uint32_t used_ = 0;
  union {
    Value* values_ = nullptr;
    Bucket* buckets_;
  };
  std::uint32_t capacity_ = 0;
  union {
    std::uint32_t shifted_ = 0;  // packed: the slots before values_ that shift() has left
    std::uint32_t mask_;
    std::uint32_t shape_id_;
  };
  union {
    std::int64_t next_key_ = no_integer_key;  // in a packed array, it counts only when it is above used_
    Shape* shape_;                            // of a record, which holds it
  };
  std::uint32_t pointer_ = 0;
  std::uint32_t leading_holes_ = 0;  // at least so many, as a queue or a cache leaves that removes its oldest element
};

// A default-constructed Array is the shared empty array.
class Array : public Ref<ArrayData> {
 public:
  Array() : Array(&ArrayData::empty_array) {}
  explicit Array(const ArrayData* shared) : Ref(const_cast<ArrayData*>(shared)) {}
  // A unique array, ready for append(). A capacity that a script chose must have been admitted.
  explicit Array(Heap& heap, std::size_t capacity = 0) : Ref(Ref::adopt(ArrayData::make_packed(heap, capacity))) {}
  // An empty array that is a hash table already, for a map.
  static Array hash(Heap& heap, std::size_t capacity = 0) { return adopt(ArrayData::make_hash(heap, capacity)); }
  // An empty array for about so many calls of set_field().
  static Array for_fields(Heap& heap, std::size_t count) {
    return count <= Shape::most_keys ? Array(heap, count) : hash(heap, count);
  }
  static Array list(Heap& heap, std::span<const Value> values);
  static Array adopt(ArrayData* owned) { return Array(Ref::adopt(owned)); }

  // The array, first copied if it is shared.
  ArrayData& edit(Heap& heap) {
    if (!get()->is_unique()) *this = adopt(get()->copy(heap));
    return **this;
  }

  [[nodiscard]] std::uint32_t size() const { return get()->size(); }
  [[nodiscard]] bool empty() const { return get()->empty(); }
  [[nodiscard]] ArrayData::Iterator begin() const { return get()->begin(); }
  [[nodiscard]] static std::nullptr_t end() { return nullptr; }

 private:
  explicit Array(Ref&& owned) : Ref(std::move(owned)) {}
};

// A position that follows its element while the array changes or is copied on write, as foreach by reference needs.
class ArrayCursor {
 public:
  explicit ArrayCursor(Heap& heap) : positions_(heap.cursor_positions) {}
  ArrayCursor(const ArrayCursor&) = delete;
  ArrayCursor& operator=(const ArrayCursor&) = delete;
  ~ArrayCursor() { detach(); }

  // In an array that it has not met, the cursor starts at the internal pointer.
  [[nodiscard]] std::uint32_t position_in(const ArrayData& array) const {
    return is_in(array) ? own_->second.position : search_in(array);
  }
  // `array` must not be immortal.
  void move_to(ArrayData& array, std::uint32_t position) {
    if (!is_in(array) || !in_copies_.empty()) attach(array);
    own_->second.position = position;
  }

 private:
  friend class ArrayData;
  using Entry = Heap::CursorPositions::iterator;

  [[nodiscard]] bool is_in(const ArrayData& array) const { return own_ != positions_.end() && own_->first == &array; }
  [[nodiscard]] std::uint32_t search_in(const ArrayData& array) const;
  void attach(ArrayData& array);
  void detach();
  void forget(Entry entry);

  Heap::CursorPositions& positions_;
  Entry own_ = positions_.end();  // in the array where it last moved, or else the end
  std::vector<Entry> in_copies_;  // that have been made since
};

inline Value::Value(Array array) : Value(Type::Array, array.leak()) {}

inline ArrayData& Value::edit_array(Heap& heap) {
  if (!counted_->is_unique()) [[unlikely]] {
    ArrayData* copy = as_array()->copy(heap);
    if (is_counted()) release_shared(*counted_);
    set_raw(tag::array, reinterpret_cast<std::int64_t>(copy));
  }
  return *as_array();
}

}  // namespace minphp
