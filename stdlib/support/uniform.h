// Narrowing random words to a range without bias.
#pragma once

#include <limits>

namespace minphp {

// From 0 to `highest`. It rejects the same words that PHP does, so that seeded sequences agree.
template <typename Word, typename Draw>
Word uniform_up_to(Word highest, Draw draw) {
  constexpr Word largest = std::numeric_limits<Word>::max();
  Word word = draw();
  if ((highest & (highest + 1)) == 0) return word & highest;
  const Word count = highest + 1;
  // Only a word among the last `count` can be rejected, which spares the others a division.
  while (word > largest - count && word >= largest - (largest % count)) word = draw();
  return word % count;
}

}  // namespace minphp
