#include "lang/values/string_index.h"

#include <algorithm>
#include <utility>

namespace minphp {

void StringIndex::grow() {
  constexpr std::size_t first_size = 64;
  constexpr std::size_t quadrupled_below = 4096;
  const std::size_t size = std::max(first_size, cells_.size() * (cells_.size() < quadrupled_below ? 4 : 2));
  strings_.reserve(size / 2);
  for (const Cell cell : std::exchange(cells_, std::vector<Cell>(size))) {
    if (cell.hash == 0) continue;
    std::size_t at = cell.hash & (size - 1);
    while (cells_[at].hash != 0) at = (at + 1) & (size - 1);
    cells_[at] = cell;
  }
}

}  // namespace minphp
