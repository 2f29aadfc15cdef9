// Finds a string by its text, among strings that something else owns.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "lang/values/string.h"

namespace minphp {

class StringIndex {
 public:
  // If the text is new, `make` gives its string.
  template <typename Make>
  StringData* find_or_add(std::string_view text, Make make) {
    if (2 * strings_.size() == cells_.size()) grow();
    const std::uint32_t hash = hash_bytes(text);
    const std::size_t mask = cells_.size() - 1;
    std::size_t at = hash & mask;
    for (; cells_[at].hash != 0; at = (at + 1) & mask) {
      const Cell cell = cells_[at];
      if (cell.hash == hash && same_bytes(strings_[cell.position]->view(), text)) return strings_[cell.position];
    }
    cells_[at] = {hash, static_cast<std::uint32_t>(strings_.size())};
    return strings_.emplace_back(make());
  }

  [[nodiscard]] std::size_t size() const { return strings_.size(); }

 private:
  // With the hash at hand, neither a look-up nor growing reads any string but the one that is sought.
  struct Cell {
    std::uint32_t hash = 0;      // 0 if it is free
    std::uint32_t position = 0;  // in `strings_`
  };

  void grow();

  std::vector<StringData*> strings_;
  std::vector<Cell> cells_;  // open addressing; a power of two, and at most half full
};

}  // namespace minphp
