// Methods by class and call site, for sites that meet more classes than their own cache holds.
#pragma once

#include <array>
#include <cstdint>

#include "vm/objects/class.h"

namespace minphp {

struct MethodCache {
  struct Entry {
    const Class* klass;
    const Instruction* site;
    Function* method;
  };

  Entry& entry(const Class& klass, const Instruction* site) {
    const std::uintptr_t key = reinterpret_cast<std::uintptr_t>(&klass) ^ (reinterpret_cast<std::uintptr_t>(site) << 3);
    return entries[(key * 0x9e37'79b9'7f4a'7c15U) >> (64 - index_bits)];
  }

  static constexpr int index_bits = 9;
  std::array<Entry, 1U << index_bits> entries{};
};

}  // namespace minphp
