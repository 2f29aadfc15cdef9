#include "lang/values/string.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

#include "base/digits.h"
#include "base/platform/machine.h"

namespace minphp {
namespace {

constexpr std::size_t longest_int = 20;

bool admit_string(Heap& heap, std::size_t size, std::size_t already_held = 0) {
  if (size <= Heap::largest_small) return true;
  return size <= StringData::max_size ? heap.admit(size - already_held) : heap.refuse(size);
}

// A string that fits must not be refused for its spare room.
std::size_t within_limit(const Heap& heap, std::size_t wanted, std::size_t needed, std::size_t present) {
  return std::max(needed, std::min({wanted, StringData::max_size, present + (heap.room() / 2)}));
}

}  // namespace

// Before a host's own static objects, which may make an engine.
[[gnu::init_priority(101)]] const StaticStrings static_strings;

StaticStrings::StaticStrings() : hash_seed(reinterpret_cast<std::uintptr_t>(&hash_seed)) {
  platform::fill_with_random_bytes(std::as_writable_bytes(std::span(&hash_seed, 1)));
  const auto seal = [](StringData& string, std::size_t size) {
    string.set_size(size);
    static_cast<void>(string.hash());
    string.make_immortal();
  };
  seal(empty.header, 0);
  for (std::size_t byte = 0; byte < bytes.size(); ++byte) {
    bytes[byte].bytes[0] = static_cast<char>(byte);
    seal(bytes[byte].header, 1);
  }
}

std::uint32_t hash_bytes(std::string_view bytes) {
  const auto hash = XXH3_64bits_withSeed(bytes.data(), bytes.size(), static_strings.hash_seed);
  return static_cast<std::uint32_t>(hash) | 0x8000'0000U;
}

std::size_t StringData::roomy(std::size_t size) {
  constexpr std::size_t small = 512;
  constexpr std::size_t large = std::size_t{256} << 10;
  const std::size_t spare = std::max({std::min(size, small), std::min(size / 4, large), size / 16});
  return std::min(size + spare, max_size);
}

void StringData::compute_hash() const {
  const_cast<StringData*>(this)->flags &= static_cast<std::uint8_t>(~valid_utf8);
  hash_ = hash_bytes(view());
}

// Above about 2 KB glibc copies with `rep movsb`. On a Zen 3 that is 15 times slower if, within their pages, the copy
// starts up to 31 bytes after the original. Long strings start alike, so that is the usual case after a short prefix.
[[gnu::noinline]] void copy_bytes(char* out, std::string_view bytes) {
  constexpr std::size_t block = 64;
  const char* const from = bytes.data();
  const std::uintptr_t distance = reinterpret_cast<std::uintptr_t>(out) - reinterpret_cast<std::uintptr_t>(from);
  if (bytes.size() <= 2048 || (distance - 1) % 4096 >= 31) [[likely]] {
    std::memcpy(out, from, bytes.size());
    return;
  }
  const std::size_t last = bytes.size() - block;
  for (std::size_t at = 0; at < last; at += block) std::memcpy(out + at, from + at, block);
  std::memcpy(out + last, from + last, block);
}

StringData* StringData::with_capacity(Heap& heap, std::size_t capacity) {
  const std::size_t bytes = Heap::rounded(header_bytes + capacity + 1);
  auto* moved = static_cast<StringData*>(heap.reallocate(this, allocated_bytes(), bytes));
  moved->capacity_ = static_cast<std::uint32_t>(bytes - header_bytes - 1);
  return moved;
}

String::String(Heap& heap, std::string_view bytes) {
  if (bytes.size() > 1) {
    *this = adopt(StringData::allocate(heap, bytes.size(), bytes.size()));
    put_bytes(get()->data(), bytes);
  } else {
    *this = bytes.empty() ? empty_string() : of_byte(bytes[0]);
  }
}

String String::of_int(Heap& heap, std::int64_t number) {
  std::array<char, longest_int> digits;
  return {heap, {digits.data(), put_integer(digits.data(), number)}};
}

[[gnu::flatten]] String String::uninitialized(Heap& heap, std::size_t size) {
  return admit_string(heap, size) ? adopt(StringData::allocate(heap, size, size)) : String();
}

bool String::append(Heap& heap, std::string_view tail) {
  if (tail.empty()) return true;
  StringData* string = get();
  const std::size_t old_size = string->size();
  const std::size_t new_size = old_size + tail.size();
  const bool overlaps = tail.data() >= string->data() && tail.data() < string->data() + old_size;
  if (!string->is_unique() || overlaps) {
    String joined = uninitialized(heap, new_size);
    if (!joined) return false;
    put_bytes(put_bytes(joined->data(), string->view()), tail);
    *this = std::move(joined);
    return true;
  }
  if (new_size > string->capacity()) {
    if (!admit_string(heap, new_size, string->capacity())) return false;
    string = leak()->with_capacity(heap, within_limit(heap, StringData::roomy(new_size), new_size, string->capacity()));
    *this = adopt(string);
  }
  put_bytes(string->data() + old_size, tail);
  string->set_size(new_size);
  return true;
}

bool StringBuilder::grow(std::size_t count) {
  constexpr std::size_t smallest = 43;
  if (string_ == nullptr && count <= Heap::largest_small && !failed_) {
    string_ = StringData::allocate(heap_, 0, std::max(count, smallest));
    cursor_ = string_->data();
    end_ = cursor_ + string_->capacity() + 1;
    return true;
  }
  const std::size_t size = this->size();
  const std::size_t present = string_ == nullptr ? 0 : string_->capacity();
  failed_ = failed_ || !admit_string(heap_, count > StringData::max_size ? count : size + count, present);
  if (failed_) return false;
  const std::size_t capacity = within_limit(heap_, 2 * present, std::max(size + count, smallest), present);
  string_ = string_ == nullptr ? StringData::allocate(heap_, 0, capacity) : string_->with_capacity(heap_, capacity);
  cursor_ = string_->data() + size;
  end_ = string_->data() + string_->capacity() + 1;
  return true;
}

StringBuilder& StringBuilder::operator<<(std::int64_t number) {
  if (reserve(longest_int) != nullptr) cursor_ = put_integer(cursor_, number);
  return *this;
}

StringBuilder& StringBuilder::repeat(char byte, std::size_t count) {
  if (count > 0 && reserve(count) != nullptr) {
    std::memset(cursor_, byte, count);
    cursor_ += count;
  }
  return *this;
}

String StringBuilder::finish() {
  const std::size_t size = this->size();
  if (size == 0) return String::empty_string();
  StringData* string = std::exchange(string_, nullptr);
  cursor_ = end_ = nullptr;
  constexpr std::size_t tolerated_slack = 64;
  if (string->capacity() - size > tolerated_slack + (size / 8)) string = string->with_capacity(heap_, size);
  string->set_size(size);
  return String::adopt(string);
}

}  // namespace minphp
