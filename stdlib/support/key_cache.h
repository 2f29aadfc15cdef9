// Strings for the keys that parsers read
//
// Records repeat their keys, within a JSON text and from one text to the next. A small table, indexed by three of a
// key's bytes and its size, remembers the String that was made for it, so most keys need no allocation and no hashing.
// A collision only replaces the entry. Get the engine's cache with vm.state<KeyCache>().
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "vm/sdk/builtin.h"

namespace minphp {

class KeyCache final : public LastingState {
 public:
  explicit KeyCache(Vm& vm) : heap_(vm.heap) {}

  [[gnu::always_inline]] String string_for(std::string_view key) {
    if (key.size() < 2 || key.size() > longest) return {heap_, key};
    const auto byte = [key](std::size_t at) { return std::size_t{static_cast<unsigned char>(key[at])}; };
    const std::size_t mixed = (byte(0) * 31) + (byte(key.size() / 2) * 7) + (byte(key.size() - 1) * 13) + key.size();
    Slot& slot = slots_[mixed % slots_.size()];
    return slot.key && same_bytes(slot.key, key) ? slot.key : slot.offer(String(heap_, key), mixed);
  }

  // For a key that goes into `fields` next.
  [[gnu::always_inline]] String string_for(std::string_view key, const ArrayData& fields) {
    const Shape* const usual = fields.usual_next_shape();
    return usual != nullptr && same_bytes(usual->last_key()->view(), key) ? String(usual->last_key()) : string_for(key);
  }

 private:
  static constexpr std::size_t longest = 40;

  struct Slot {
    // A key is kept when it comes a second time, so that those which never repeat displace nothing and hold no memory.
    String offer(String offered, std::size_t mixed) {
      if (std::exchange(last_offered, mixed) == mixed) key = offered;
      return offered;
    }

    String key;
    std::size_t last_offered = 0;
  };

  Heap& heap_;
  std::array<Slot, 256> slots_;
};

}  // namespace minphp
