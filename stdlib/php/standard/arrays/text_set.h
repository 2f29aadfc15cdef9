// A set of values that are told apart by their string forms, as array_unique() and array_diff() tell them
//
// It is an open-addressed table of the keys that the values would be in an array, so 12 and "12" are one member. Unlike
// an array, it keeps no order and no values, and borrows its strings: the arrays that they came from must outlive it.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "stdlib/support/array_building.h"
#include "vm/sdk/builtin.h"

namespace minphp {

class TextSet {
 public:
  // It grows past `expected_size` if it must.
  TextSet(Vm& vm, std::size_t expected_size) : vm_(vm), slots_(vm.heap), converted_(vm.heap) {
    constexpr std::size_t most_expected = 4000;
    slots_.resize(std::bit_ceil((2 * std::min(expected_size, most_expected)) + 2));
  }

  // False if it was there, and on failure.
  [[gnu::always_inline]] bool add(const Value& value) {
    if (!value.is_int() && !value.is_string()) return add_converted(value);
    return tick_for_text(vm_, value) && add_key(as_key(value));
  }
  [[nodiscard, gnu::always_inline]] bool contains(const Value& value) {
    if (!value.is_int() && !value.is_string()) return contains_converted(value);
    return tick_for_text(vm_, value) && slot_for(member(as_key(value))).kind != Kind::Empty;
  }

 private:
  enum class Kind : std::uint32_t { Empty, Integer, Text };
  struct Slot {
    std::int64_t payload = 0;  // the integer, or the address of the StringData
    std::uint32_t hash = 0;
    Kind kind = Kind::Empty;

    [[nodiscard]] std::string_view text() const { return reinterpret_cast<const StringData*>(payload)->view(); }
  };

  // The seed keeps a script's input from choosing integers that collide.
  [[gnu::always_inline]] static Slot member(Key key) {
    if (key.is_string()) return {reinterpret_cast<std::int64_t>(key.as_string()), key.as_string()->hash(), Kind::Text};
    const auto fold = [](std::uint64_t bits) {
      const auto product = static_cast<__uint128_t>(bits) * 0x9e37'79b9'7f4a'7c15U;
      return static_cast<std::uint64_t>(product >> 64) ^ static_cast<std::uint64_t>(product);
    };
    return {key.as_int(), static_cast<std::uint32_t>(fold(fold(key.as_int() ^ static_strings.hash_seed))),
            Kind::Integer};
  }

  // Where the member is, or else the empty slot where it belongs.
  [[gnu::always_inline]] Slot& slot_for(const Slot& wanted) {
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t at = wanted.hash & mask;; at = (at + 1) & mask) {
      Slot& slot = slots_[at];
      if (slot.kind == Kind::Empty) return slot;
      if (slot.hash != wanted.hash || slot.kind != wanted.kind) continue;
      if (slot.payload == wanted.payload || (slot.kind == Kind::Text && same_bytes(slot.text(), wanted.text())))
        return slot;
    }
  }

  [[gnu::always_inline]] bool add_key(Key key) {
    // Half of the slots stay empty.
    if (2 * size_ >= slots_.size() && !grow()) return false;
    const Slot added = member(key);
    Slot& slot = slot_for(added);
    if (slot.kind != Kind::Empty) return false;
    slot = added;
    ++size_;
    return true;
  }
  [[gnu::noinline]] bool grow() {
    if (vm_.failed() || !vm_.heap.admit(2 * slots_.size(), sizeof(Slot)) || !tick_for(vm_, size_)) return false;
    HeapVector<Slot> old(2 * slots_.size(), vm_.heap);
    slots_.swap(old);
    const std::size_t mask = slots_.size() - 1;
    for (const Slot& slot : old) {
      if (slot.kind == Kind::Empty) continue;
      std::size_t at = slot.hash & mask;
      while (slots_[at].kind != Kind::Empty) at = (at + 1) & mask;
      slots_[at] = slot;
    }
    return true;
  }

  // References come here too, since PHP code may change what they hold.
  [[gnu::noinline]] bool add_converted(const Value& value) {
    String text = to_string(vm_, value);
    if (vm_.failed() || !tick_for_text(vm_, text.size()) || !add_key(text)) return false;
    converted_.push_back(std::move(text));
    return true;
  }
  [[gnu::noinline]] bool contains_converted(const Value& value) {
    const String text = to_string(vm_, value);
    return !vm_.failed() && tick_for_text(vm_, text.size()) && slot_for(member(text)).kind != Kind::Empty;
  }

  Vm& vm_;
  HeapVector<Slot> slots_;        // a power of two of them
  HeapVector<String> converted_;  // the members that no array keeps alive
  std::size_t size_ = 0;
};

}  // namespace minphp
