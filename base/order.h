// The result of a three-way comparison, in the form that PHP gives it to scripts.
#pragma once

#include <cstdint>

namespace minphp {

// -1, 0 or 1.
constexpr int order_of(std::int64_t left, std::int64_t right) {
  return static_cast<int>(left > right) - static_cast<int>(left < right);
}

}  // namespace minphp
