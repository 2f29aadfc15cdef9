// Strings
//
// A string is one counted block: a header, the bytes and a NUL. It is never changed while it is shared, but its only
// owner may append in place, for which it knows its capacity. Its hash is computed on first use and kept. The empty
// string and those of one byte are static.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "base/text.h"
#include "lang/values/counted.h"
#include "lang/values/heap.h"

namespace minphp {

// Seeded once a process. Never 0.
std::uint32_t hash_bytes(std::string_view bytes);

// memcpy(), without its cliff on some AMD processors.
void copy_bytes(char* out, std::string_view bytes);

// Gives the end of the copy. Most pieces are short, and for them two overlapping moves beat a call of memcpy.
[[gnu::always_inline]] inline char* put_bytes(char* out, std::string_view bytes) {
  const std::size_t size = bytes.size();
  const char* const from = bytes.data();
  if (size > 16) {
    copy_bytes(out, bytes);
  } else if (size >= 8) {
    std::memcpy(out, from, 8);
    std::memcpy(out + size - 8, from + size - 8, 8);
  } else if (size >= 4) {
    std::memcpy(out, from, 4);
    std::memcpy(out + size - 4, from + size - 4, 4);
  } else if (size > 0) {
    out[0] = from[0];
    out[size / 2] = from[size / 2];
    out[size - 1] = from[size - 1];
  }
  return out + size;
}

// The bytes follow the header, and a NUL follows the bytes.
class StringData : public Counted {
 public:
  static constexpr std::size_t header_bytes = 20;
  static constexpr std::size_t max_size = 0x7fff'ff00;

  // A flag: it is the counted form of a literal, which its file holds unchanged.
  static constexpr std::uint8_t literal = 8;

  StringData(std::size_t size, std::size_t capacity)
      : Counted(Kind::String),
        size_(static_cast<std::uint32_t>(size)),
        capacity_(static_cast<std::uint32_t>(capacity)) {}

  // The bytes are left unwritten. `capacity` must have been admitted.
  static StringData* allocate(Heap& heap, std::size_t size, std::size_t capacity) {
    const std::size_t bytes = Heap::rounded(header_bytes + capacity + 1);
    auto* string = new (heap.allocate(bytes)) StringData(size, bytes - header_bytes - 1);
    string->data()[size] = '\0';
    return string;
  }
  void free() { Heap::of(this, allocated_bytes()).free(this, allocated_bytes()); }

  [[nodiscard]] char* data() { return reinterpret_cast<char*>(this) + header_bytes; }
  [[nodiscard]] const char* data() const { return reinterpret_cast<const char*>(this) + header_bytes; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  [[nodiscard]] std::size_t allocated_bytes() const { return header_bytes + capacity_ + 1; }
  [[nodiscard]] std::string_view view() const { return {data(), size_}; }

  [[nodiscard]] std::uint32_t hash() const {
    if (hash_ == 0) [[unlikely]] {
      compute_hash();
    }
    return hash_;
  }

  // 0 until hash() has been asked for.
  [[nodiscard]] std::uint32_t known_hash() const { return hash_; }
  // For a short string. It makes no call, and so spills no register.
  [[nodiscard, gnu::always_inline]] bool has_bytes_of(const StringData& other) const {
    if (size_ != other.size_) return false;
    const auto difference_at = [&](std::ptrdiff_t at) {
      return word_at({data() + at, 8}, 0) ^ word_at({other.data() + at, 8}, 0);
    };
    // From the NUL backwards. The part of the first word that lies in the header does not count.
    std::ptrdiff_t at = static_cast<std::ptrdiff_t>(size_) - 7;
    for (; at > 0; at -= 8) {
      if (difference_at(at) != 0) return false;
    }
    return difference_at(at) >> (-8 * at) == 0;
  }
  // Whether a file spells it out.
  [[nodiscard]] bool is_literal() const { return (flags & (immortal | literal)) != 0; }

  // Whether it is known to be valid UTF-8. Every change to the bytes zeroes the hash, and nothing else need remember
  // this mark: it counts only while there is a hash, and computing one clears it.
  [[nodiscard]] bool is_marked_utf8() const { return hash_ != 0 && (flags & valid_utf8) != 0; }
  // It must not be immortal.
  void mark_utf8() {
    static_cast<void>(hash());
    flags |= valid_utf8;
  }

  // For a unique string whose bytes have changed; `size` is within the capacity.
  void set_size(std::size_t size) {
    size_ = static_cast<std::uint32_t>(size);
    hash_ = 0;
    data()[size] = '\0';
  }
  // The capacity for a string that is being appended to. The larger it is, the smaller the share that is spare.
  static std::size_t roomy(std::size_t size);
  // Moves a unique string to a block of at least `capacity`.
  StringData* with_capacity(Heap& heap, std::size_t capacity);

 private:
  friend struct MemoryLayout;

  static constexpr std::uint8_t valid_utf8 = 2;  // a flag

  // An immortal string has its hash from the start.
  void compute_hash() const;

  mutable std::uint32_t hash_ = 0;
  std::uint32_t size_;
  std::uint32_t capacity_;
};
static_assert(sizeof(StringData) == StringData::header_bytes);

// The empty string and the one-byte strings, which are never allocated.
struct StaticStrings {
  struct Entry {
    StringData header{0, 1};
    std::array<char, 12> bytes{};
  };
  StaticStrings();

  std::uint64_t hash_seed;
  Entry empty;
  std::array<Entry, 256> bytes;
};
extern const StaticStrings static_strings;

// A default-constructed String is null: it stands for "no string", and only `operator bool` may be asked of it.
class String : public Ref<StringData> {
 public:
  String() = default;
  explicit String(const StringData* shared) : Ref(const_cast<StringData*>(shared)) {}
  // Copies bytes that already exist somewhere, so the size needs no admitting.
  String(Heap& heap, std::string_view bytes);

  static String adopt(StringData* owned) { return String(Ref::adopt(owned)); }
  static String empty_string() { return adopt(const_cast<StringData*>(&static_strings.empty.header)); }
  static String of_byte(char byte) {
    return adopt(const_cast<StringData*>(&static_strings.bytes[static_cast<unsigned char>(byte)].header));
  }
  static String of_int(Heap& heap, std::int64_t number);
  // A unique string to be filled through `(*this)->data()`. Null if the memory limit refuses it.
  static String uninitialized(Heap& heap, std::size_t size);

  [[nodiscard]] std::string_view view() const { return get()->view(); }
  operator std::string_view() const { return view(); }
  [[nodiscard]] const char* c_str() const { return get()->data(); }
  [[nodiscard]] std::size_t size() const { return get()->size(); }
  [[nodiscard]] bool empty() const { return size() == 0; }

  // Grows a unique string in place, and copies a shared one. False if the memory limit refuses it.
  bool append(Heap& heap, std::string_view tail);

  friend bool operator==(const String& left, std::string_view right) { return left.view() == right; }
  friend bool operator==(const String& left, const String& right) {
    return left.get() == right.get() || same_bytes(left, right);
  }

 private:
  explicit String(Ref&& owned) : Ref(std::move(owned)) {}
};

// Builds a string in place. Past the memory limit it drops what it is given, and the fatal error is then pending.
class StringBuilder {
 public:
  explicit StringBuilder(Heap& heap, std::size_t expected_size = 0) : heap_(heap) {
    if (expected_size > 0) grow(expected_size);
  }
  StringBuilder(const StringBuilder&) = delete;
  StringBuilder& operator=(const StringBuilder&) = delete;
  ~StringBuilder() {
    if (string_ != nullptr) string_->free();
  }

  [[nodiscard]] bool has_room_for(std::size_t count) const { return static_cast<std::size_t>(end_ - cursor_) > count; }
  // Room for `count` more bytes, to be written and then passed to advance(). Null past the memory limit.
  char* reserve(std::size_t count) {
    if (!has_room_for(count) && !grow(count)) [[unlikely]] {
      return nullptr;
    }
    return cursor_;
  }
  void advance(std::size_t count) { cursor_ += count; }

  StringBuilder& operator<<(std::string_view bytes) {
    if (!bytes.empty() && reserve(bytes.size()) != nullptr) {
      if (__builtin_constant_p(bytes.size())) {  // a literal is copied inline, and anything else by one call
        std::memcpy(cursor_, bytes.data(), bytes.size());
      } else {
        copy_bytes(cursor_, bytes);
      }
      cursor_ += bytes.size();
    }
    return *this;
  }
  StringBuilder& operator<<(char byte) {
    if (reserve(1) != nullptr) *cursor_++ = byte;
    return *this;
  }
  StringBuilder& operator<<(std::int64_t number);
  StringBuilder& repeat(char byte, std::size_t count);

  [[nodiscard]] std::size_t size() const { return string_ == nullptr ? 0 : cursor_ - string_->data(); }
  [[nodiscard]] std::string_view view() const { return {string_ == nullptr ? "" : string_->data(), size()}; }
  void truncate(std::size_t size) { cursor_ -= this->size() - size; }
  [[nodiscard]] bool failed() const { return failed_; }
  [[nodiscard]] Heap& heap() const { return heap_; }

  // Leaves the builder empty.
  String finish();

 private:
  bool grow(std::size_t count);

  Heap& heap_;
  StringData* string_ = nullptr;
  char* cursor_ = nullptr;
  char* end_ = nullptr;  // one past the place of the final NUL
  bool failed_ = false;
};

}  // namespace minphp
