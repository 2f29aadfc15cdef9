// The order in which the destructors of a collected cycle run. PHP follows the order in which the objects first lost
// an owner, which for most is the end of their constructor. Here young objects are not watched, and their numbers are
// used again, so those with a destructor have their births counted.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lang/values/counted.h"

namespace minphp {

class Object;

class BirthOrder {
 public:
  void note_birth(std::uint32_t id) {
    if (id >= by_id_.size()) [[unlikely]] {
      make_room_for(id);
    }
    by_id_[id] = count_++;
  }
  // Those from before the last collection stay in front, and those that had no constructor to run go behind.
  void sort(std::span<Ref<Object>> objects) const;
  // At the end of a collection.
  void begin_generation() { count_at_collection_ = count_; }

 private:
  void make_room_for(std::uint32_t id);

  std::vector<std::uint32_t> by_id_;
  std::uint32_t count_ = 0;  // It may wrap around.
  std::uint32_t count_at_collection_ = 0;
};

}  // namespace minphp
