// Strings for the keys that a parser reads. Records repeat their keys, so most need no allocation and no hashing.
#pragma once

#include <cstddef>
#include <string_view>

#include "lang/values/string.h"

namespace minphp {

class KeyCache {
 public:
  KeyCache(Heap& heap, std::size_t text_size) : heap_(heap), keys_(text_size < shortest_text ? 0 : slots, heap) {}

  String string_for(std::string_view key) {
    if (keys_.empty() || key.size() < 2) return {heap_, key};
    const auto byte = [key](std::size_t at) { return std::size_t{static_cast<unsigned char>(key[at])}; };
    const std::size_t mixed = (byte(0) * 31) + (byte(key.size() / 2) * 7) + (byte(key.size() - 1) * 13) + key.size();
    String& cached = keys_[mixed % slots];
    if (!cached || cached != key) cached = String(heap_, key);
    return cached;
  }

 private:
  static constexpr std::size_t slots = 128;
  static constexpr std::size_t shortest_text = 512;

  Heap& heap_;
  HeapVector<String> keys_;
};

}  // namespace minphp
