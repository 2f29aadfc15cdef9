// The stable sort under sort(), ksort(), usort() and the rest of their family
//
// It first finds the order of the elements' positions (ordering.h), and then builds the result in that order. Where all
// that is compared has one type, a radix sort finds it (radix_sort.h). Otherwise the very pairs that PHP compares are
// compared (comparison_sort.h).
#pragma once

#include <cstdint>

#include "vm/sdk/builtin.h"

namespace minphp {

// PHP's SORT_ constants.
namespace sort_flag {
inline constexpr std::int64_t regular = 0;
inline constexpr std::int64_t numeric = 1;
inline constexpr std::int64_t string = 2;
inline constexpr std::int64_t descending = 3;
inline constexpr std::int64_t ascending = 4;
inline constexpr std::int64_t locale_string = 5;
inline constexpr std::int64_t natural = 6;
inline constexpr std::int64_t fold_case = 8;
}  // namespace sort_flag

struct SortOrder {
  bool by_key = false;
  bool descending = false;
  bool renumbers = false;
  std::int64_t flags = sort_flag::regular;
  const Callable* comparator = nullptr;  // takes the place of the flags
};

// The elements in order; after a failure, in some order. PHP code that runs meanwhile cannot disturb it.
Array sorted(Call& call, Array array, const SortOrder& order);

}  // namespace minphp
