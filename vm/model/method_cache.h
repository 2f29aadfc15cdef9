// The engine's shared cache for sites
//
// An instruction's own inline cache holds one class. A site that meets a member in several, or whose name is
// computed, keeps its answers here instead, by class and instruction. The table has no chains: a new entry replaces
// whatever had its place.
#pragma once

#include <array>
#include <cstdint>

#include "vm/model/class.h"

namespace minphp {

struct MethodCache {
  struct Entry {
    const Class* klass;
    const Instruction* site;
    // The site's instruction says which.
    union {
      Function* method;
      const Property* property;
      const ClassConstant* constant;
      Class* named_class;
    };
  };

  // `name_hash` is for a site whose name varies. Such a site must compare the name with that of what it finds.
  Entry& entry(const Class* klass, const Instruction* site, std::uint32_t name_hash = 0) {
    const std::uintptr_t key =
        reinterpret_cast<std::uintptr_t>(klass) ^ (reinterpret_cast<std::uintptr_t>(site) << 3) ^ name_hash;
    return entries[(key * 0x9e37'79b9'7f4a'7c15U) >> (64 - index_bits)];
  }

  static constexpr int index_bits = 10;
  std::array<Entry, 1U << index_bits> entries{};
};

}  // namespace minphp
