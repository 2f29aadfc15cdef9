// Numbers the variables of one function in the order in which they appear. Most functions have so few that going
// through their names beats a map.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "lang/compiler/literal_maker.h"
#include "lang/values/name_map.h"

namespace minphp {

class LocalNumbers {
 public:
  explicit LocalNumbers(LiteralMaker& literals) : literals_(literals) {}

  // A new name takes the next number.
  std::uint32_t number_of(std::string_view name) {
    const std::uint32_t sign = sign_of(name);
    for (std::uint32_t number = 0; number < std::min(count_, most_unmapped); ++number) {
      if (signs_[number] == sign && same_bytes(first_[number]->view(), name)) return number;
    }
    return number_of_later(name);
  }
  // The name must be new, and the file's.
  void add(const String& name) {
    if (count_ < most_unmapped) {
      signs_[count_] = sign_of(name);
    } else {
      later_numbers_.set(name, count_);
    }
    add_name(name);
  }
  // As add(), for one that number_of() is not to find.
  void add_hidden(const String& name) {
    if (count_ < most_unmapped) signs_[count_] = 0;
    add_name(name);
  }

  [[nodiscard]] String name_of(std::uint32_t number) const {
    return String(number < most_unmapped ? first_[number] : later_[number - most_unmapped]);
  }
  [[nodiscard]] std::vector<String> names() const {
    std::vector<String> all;
    all.reserve(count_);
    for (std::uint32_t number = 0; number < count_; ++number) all.push_back(name_of(number));
    return all;
  }

 private:
  static constexpr std::uint32_t most_unmapped = 16;

  // Tells most names apart. Never 0.
  static std::uint32_t sign_of(std::string_view name) {
    if (name.empty()) return 1;
    return (static_cast<std::uint32_t>(name.size()) << 17) | (code_of(name.front()) << 9) |
           (code_of(name.back()) << 1) | 1;
  }
  void add_name(const String& name) {
    if (count_ < most_unmapped) {
      first_[count_] = name.get();
    } else {
      later_.push_back(name.get());
    }
    ++count_;
  }
  [[gnu::noinline]] std::uint32_t number_of_later(std::string_view name) {
    if (const std::uint32_t number = later_numbers_.find(name); number != 0) return number;
    add(literals_.intern(name));
    return count_ - 1;
  }

  LiteralMaker& literals_;
  std::uint32_t count_ = 0;
  std::array<std::uint32_t, most_unmapped> signs_;
  std::array<const StringData*, most_unmapped> first_;
  std::vector<const StringData*> later_;
  NameMap<std::uint32_t> later_numbers_;
};

}  // namespace minphp
