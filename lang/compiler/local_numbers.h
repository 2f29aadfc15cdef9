// Numbers the variables of one function in the order in which they appear.
//
// All names come from one LiteralPool, so equal names are one string. Most functions have so few that comparing
// pointers beats a map.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "lang/values/name_map.h"
#include "lang/values/string.h"

namespace minphp {

class LocalNumbers {
 public:
  // A new name takes the next number.
  std::uint32_t number_of(const String& name) {
    for (std::uint32_t number = 0; number < std::min(count_, most_unmapped); ++number) {
      if (first_[number] == name.get()) return number;
    }
    return count_ < most_unmapped ? add(name.get()) : number_of_later(name);
  }
  // Gives the next number to no name.
  void skip() { add(nullptr); }

  [[nodiscard]] std::vector<String> names() const {
    std::vector<String> all;
    all.reserve(count_);
    for (std::uint32_t number = 0; number < count_; ++number)
      all.emplace_back(number < most_unmapped ? first_[number] : later_[number - most_unmapped]);
    return all;
  }

 private:
  static constexpr std::uint32_t most_unmapped = 24;

  std::uint32_t add(const StringData* name) {
    if (count_ < most_unmapped) {
      first_[count_] = name;
    } else {
      later_.push_back(name);
    }
    return count_++;
  }
  [[gnu::noinline]] std::uint32_t number_of_later(const String& name) {
    if (const std::uint32_t number = later_numbers_.find(name); number != 0) return number;
    later_numbers_.set(name, count_);
    return add(name.get());
  }

  std::uint32_t count_ = 0;
  std::array<const StringData*, most_unmapped> first_;
  std::vector<const StringData*> later_;
  NameMap<std::uint32_t> later_numbers_;
};

}  // namespace minphp
