#include "stdlib/php/standard/arrays/comparison_sort.h"

#include <algorithm>

#include "stdlib/support/array_building.h"

namespace minphp {
namespace {

using Run = std::span<std::uint32_t>;

// A quicksort that leaves short runs to insertion.
class Sorter {
 public:
  Sorter(Vm& vm, PositionOrder& order) : vm_(vm), order_(order) {}

  void sort(Run run) {
    while (run.size() > longest_short_run) {
      if (vm_.failed() || !tick_for(vm_, run.size())) return;
      const std::size_t pivot = partition(run);
      Run shorter = run.first(pivot);
      run = run.subspan(pivot + 1);
      if (shorter.size() >= run.size()) std::swap(shorter, run);
      sort(shorter);
    }
    if (run.size() <= longest_sample) {
      if (run.size() > 1) sort_sample(run.size(), [run](std::size_t index) -> std::uint32_t& { return run[index]; });
      return;
    }
    for (std::size_t next = 1; next < run.size(); ++next) {
      const std::uint32_t item = run[next];
      const std::size_t place = next <= longest_sample ? place_by_steps(run, next) : place_by_strides(run, next);
      std::copy_backward(&run[place], &run[next], &run[next] + 1);
      run[place] = item;
    }
  }

 private:
  static constexpr std::size_t longest_sample = 5;
  static constexpr std::size_t longest_short_run = 16;
  static constexpr std::size_t shortest_long_run = 1024;

  bool follows(std::uint32_t left, std::uint32_t right) {
    const int order = order_.compare(left, right);
    return order != 0 ? order > 0 : left > right;
  }

  bool order_pair(std::uint32_t& left, std::uint32_t& right) {
    if (!follows(left, right)) return false;
    std::swap(left, right);
    return true;
  }

  // From two to five items, which need not be neighbours.
  template <typename At>
  void sort_sample(std::size_t size, At at) {
    const bool swapped = order_pair(at(0), at(1));
    std::size_t next = 2;
    if (swapped && size > 2) {
      // The third is first tried against the least.
      if (follows(at(2), at(0))) {
        order_pair(at(1), at(2));
      } else {
        std::swap(at(1), at(2));
        std::swap(at(0), at(1));
      }
      ++next;
    }
    for (; next < size; ++next) {
      for (std::size_t place = next; place > 0 && order_pair(at(place - 1), at(place));) --place;
    }
  }

  // Where run[next] belongs among the sorted items before it.
  std::size_t place_by_steps(Run run, std::size_t next) {
    std::size_t place = next;
    while (place > 0 && follows(run[place - 1], run[next])) --place;
    return place;
  }

  // As place_by_steps(), but looking at every other item.
  std::size_t place_by_strides(Run run, std::size_t next) {
    const std::uint32_t item = run[next];
    if (!follows(run[next - 1], item)) return next;
    std::size_t place = next - 1;
    for (; place >= 2; place -= 2) {
      if (!follows(run[place - 2], item)) return follows(run[place - 1], item) ? place - 1 : place;
    }
    return place == 1 && follows(item, run[0]) ? 1 : 0;
  }

  // Splits the run round the median of a sample, and gives that item's place.
  std::size_t partition(Run run) {
    const std::size_t middle = run.size() / 2;
    const std::size_t last = run.size() - 1;
    const bool is_long = run.size() >= shortest_long_run;
    const std::array<std::size_t, longest_sample> sample =
        is_long ? std::array<std::size_t, longest_sample>{0, middle / 2, middle, middle + (middle / 2), last}
                : std::array<std::size_t, longest_sample>{0, middle, last};
    sort_sample(is_long ? 5 : 3, [&](std::size_t index) -> std::uint32_t& { return run[sample[index]]; });
    std::swap(run[1], run[middle]);
    const std::uint32_t pivot = run[1];
    std::size_t low = 2;
    std::size_t high = last;
    while (low < high) {
      if (follows(pivot, run[low])) {
        ++low;
        continue;
      }
      do {
        --high;
      } while (high > low && follows(run[high], pivot));
      if (high > low) std::swap(run[low++], run[high]);
    }
    std::swap(run[1], run[low - 1]);
    return low - 1;
  }

  Vm& vm_;
  PositionOrder& order_;
};

}  // namespace

void sort_by_comparing(Vm& vm, std::span<std::uint32_t> positions, PositionOrder& order) {
  Sorter(vm, order).sort(positions);
}

}  // namespace minphp
