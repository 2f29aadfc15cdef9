// Arrays as sets: array_unique, and the families of array_diff and array_intersect.
// Where keys and values can be looked up, they are. Callbacks see the pairs that they see in PHP, in its order, since
// many of them only tell equal from unequal.
#include <vector>

#include "stdlib/php/standard/arrays/ordering.h"
#include "stdlib/php/standard/arrays/text_set.h"
#include "stdlib/support/array_building.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

void add_all(Vm& vm, TextSet& set, const Array& array) {
  for (Elements at(*array); at != nullptr && !vm.failed(); ++at) set.add((*at).value);
}

template <typename Keeps>
Array filtered(Vm& vm, const ArrayData& array, Keeps keeps) {
  // Starting large spares several rebuilds.
  constexpr std::uint32_t most_reserved = 1024;
  constexpr std::uint32_t fewest_reserved = 8;
  const std::uint32_t reserved =
      array.is_packed() ? std::min(array.size(), fewest_reserved) : std::min(array.size() / 2, most_reserved);
  Array kept = array_like(vm.heap, array, reserved);
  for (const auto [key, value] : Elements(array)) {
    if (keeps(key, value)) add_in_order(*kept, key, value.copy_for_container());
    if (vm.failed()) break;
  }
  return without_waste(vm.heap, std::move(kept), reserved);
}

// Where PHP removes from a copy, `[]` goes on from the key that it would have used in the original.
Array with_next_key_of(const Array& original, Array kept) {
  if (kept.get() != original.get()) kept->set_next_key(original->next_key());
  return kept;
}

Array array_unique(Call& call, const Array& array, std::int64_t flags) {
  Vm& vm = call.vm();
  if (array.size() < 2) return array;
  if (flags == sort_flag::string) {
    TextSet seen(vm, std::min(array.size(), 500U));
    return filtered(vm, *array, [&](Key /*key*/, const Value& value) { return seen.add(value); });
  }
  Comparison comparison(call, {.flags = flags});
  const Positions sorted = comparison.sort(*array);
  std::vector<bool> is_repeat(array->end_position());
  std::uint32_t kept = sorted[0];
  for (const std::uint32_t position : std::span(sorted).subspan(1)) {
    const bool differs = comparison(*array, kept, *array, position) != 0;
    if (!differs) is_repeat[std::max(kept, position)] = true;
    kept = differs ? position : std::min(kept, position);
  }
  return with_next_key_of(array, filtered(vm, *array, [&](Key /*key*/, const Value& value) {
                            return !is_repeat[array->position_of(&value)];
                          }));
}

enum class Operation : std::uint8_t { Difference, Intersection };
// How keys or values are matched.
enum class Match : std::uint8_t { Ignored, BuiltIn, Callback };

class SetOperation {
 public:
  SetOperation(Call& call, Operation operation, Match values, Match keys)
      : call_(call),
        vm_(call.vm()),
        intersects_(operation == Operation::Intersection),
        values_(values),
        keys_(keys),
        by_value_(call,
                  {.flags = sort_flag::string, .comparator = values == Match::Callback ? &value_callback_ : nullptr}),
        by_key_(call, {.by_key = true, .comparator = &key_callback_}) {}

  // `rest` is the other arrays, and then the callbacks.
  Result<Array> run(const Array& first, Variadic rest) {
    if (!read_arguments(rest)) return Failed{};
    if (keys_ == Match::BuiltIn) return by_looking_up_keys(*first);
    if (keys_ == Match::Ignored && values_ == Match::BuiltIn) {
      if (!intersects_) return difference_of_texts(first);
      if (has_only_scalars(first) && std::all_of(others_.begin(), others_.end(), [](const Value& other) {
            return has_only_scalars(other.as_array());
          })) {
        return with_next_key_of(first, intersection_of_texts(first));
      }
    }
    return with_next_key_of(first, by_sorting(first));
  }

 private:
  // An array's positions in sorted order, and how many of them have been passed.
  struct Queue {
    const ArrayData* array;
    Positions positions;
    std::size_t next = 0;

    [[nodiscard]] bool is_empty() const { return next == positions.size(); }
    [[nodiscard]] std::uint32_t front() const { return positions[next]; }
  };

  bool read_arguments(Variadic rest) {
    const std::size_t callbacks = (values_ == Match::Callback ? 1 : 0) + (keys_ == Match::Callback ? 1 : 0);
    if (rest.size() < callbacks) {
      vm_.throw_new("ArgumentCountError", call_.frame().function->name, "() expects at least ", callbacks + 1,
                    " arguments, ", rest.size() + 1, " given");
      return false;
    }
    others_ = rest.first(rest.size() - callbacks);
    std::size_t index = others_.size();
    for (const auto& [match, callback] : {std::pair(values_, &value_callback_), std::pair(keys_, &key_callback_)}) {
      if (match != Match::Callback) continue;
      *callback = call_.callable_argument(index + 2, rest[index]);
      if (vm_.failed()) return false;
      ++index;
    }
    for (index = 0; index < others_.size() && !vm_.failed(); ++index) {
      const Value& other = others_[index];
      if (other.is_array()) {
        tick_for(vm_, other.as_array().size());
      } else {
        call_.type_error(index + 2, "must be of type array, ", value_name(other), " given");
      }
    }
    return !vm_.failed();
  }

  static bool has_only_scalars(const Array& array) {
    for (const auto [key, value] : array) {
      if (value.dereferenced().is_array() || value.dereferenced().is_object()) return false;
    }
    return true;
  }

  // Arrays that are compared often descend from one another, and share most of their values.
  [[nodiscard]] bool is_plainly_same(const Value& value, const Value& other) const {
    return values_ == Match::BuiltIn && value.tag() == other.tag() &&
           (value.is_int() ? value.as_int() == other.as_int()
                           : value.is_string() && value.counted() == other.counted());
  }

  Array by_looking_up_keys(const ArrayData& first) {
    return filtered(vm_, first, [&](Key key, const Value& value) {
      for (const Value& each : others_) {
        const ArrayData& other = *each.as_array();
        const Value* found = other.find(key);
        const bool matches =
            found != nullptr && (values_ == Match::Ignored || is_plainly_same(value, *found) ||
                                 by_value_(first, first.position_of(&value), other, other.position_of(found)) == 0);
        if (matches != intersects_) return false;
      }
      return true;
    });
  }

  Array difference_of_texts(const Array& first) {
    if (first.empty()) return {};
    if (first.size() == 1) {
      const String text = to_string(vm_, (*first.begin()).value);
      for (const Value& other : others_) {
        for (const auto [key, value] : other.as_array()) {
          if (vm_.failed() || !tick_for_text(vm_, text.size()) || to_string(vm_, value) == text) return {};
        }
      }
      return first;
    }
    std::size_t total = 0;
    for (const Value& other : others_) total = std::max<std::size_t>(total, other.as_array().size());
    if (total == 0) return first;
    TextSet excluded(vm_, total);
    for (const Value& other : others_) add_all(vm_, excluded, other.as_array());
    return filtered(vm_, *first, [&](Key /*key*/, const Value& value) { return !excluded.contains(value); });
  }

  Array intersection_of_texts(Array common) {
    for (const Value& other : others_) {
      TextSet present(vm_, other.as_array().size());
      add_all(vm_, present, other.as_array());
      common = filtered(vm_, *common, [&](Key /*key*/, const Value& value) { return present.contains(value); });
    }
    return common;
  }

  Array by_sorting(const Array& first) {
    Comparison& leading = keys_ == Match::Ignored ? by_value_ : by_key_;
    Queue candidates{first.get(), leading.sort(*first)};
    std::vector<Queue> queues;
    for (const Value& other : others_) {
      if (vm_.failed()) return Array(vm_.heap);
      queues.push_back({other.as_array().get(), leading.sort(*other.as_array())});
    }
    std::vector<bool> is_kept(first->end_position());
    while (!candidates.is_empty() && !vm_.failed()) {
      if (intersects_) {
        step_through_intersection(candidates, queues, is_kept);
      } else {
        const auto holds_candidate = [&](Queue& queue) { return takes_match(candidates, queue); };
        pass_equals(candidates, is_kept, std::none_of(queues.begin(), queues.end(), holds_candidate));
      }
    }
    return filtered(vm_, *first, [&](Key /*key*/, const Value& value) { return is_kept[first->position_of(&value)]; });
  }

  static int compare_fronts(const Comparison& comparison, const Queue& left, const Queue& right) {
    return comparison(*left.array, left.front(), *right.array, right.front());
  }

  // Drops what sorts before the candidate, and compares the candidate with what is then in front; 1 if nothing is.
  int catch_up(const Queue& candidates, Queue& queue) const {
    int order = 1;
    while (!queue.is_empty() &&
           (order = compare_fronts(keys_ == Match::Ignored ? by_value_ : by_key_, candidates, queue)) > 0) {
      ++queue.next;
    }
    return order;
  }

  // For a difference. Keys are sought in the whole of the other array.
  bool takes_match(const Queue& candidates, Queue& queue) const {
    if (keys_ == Match::Ignored) {
      if (catch_up(candidates, queue) != 0) return false;
      ++queue.next;
      return true;
    }
    queue.next = 0;
    while (!queue.is_empty() && compare_fronts(by_key_, candidates, queue) != 0) ++queue.next;
    return !queue.is_empty() && (values_ == Match::Ignored || compare_fronts(by_value_, candidates, queue) == 0);
  }

  void step_through_intersection(Queue& candidates, std::vector<Queue>& queues, std::vector<bool>& is_kept) const {
    for (Queue& queue : queues) {
      const int order = catch_up(candidates, queue);
      if (queue.is_empty()) {
        candidates.next = candidates.positions.size();
        return;
      }
      const bool compares_both = keys_ != Match::Ignored && values_ != Match::Ignored;
      if (order != 0 || (compares_both && compare_fronts(by_value_, candidates, queue) != 0)) {
        do {
          ++candidates.next;
        } while (keys_ == Match::Ignored && !candidates.is_empty() && compare_fronts(by_value_, candidates, queue) < 0);
        return;
      }
      ++queue.next;
    }
    pass_equals(candidates, is_kept, true);
  }

  // Settles the candidate and, when only values count, those after it that equal it.
  void pass_equals(Queue& candidates, std::vector<bool>& is_kept, bool keeps) const {
    std::uint32_t settled = 0;
    do {
      settled = candidates.positions[candidates.next++];
      is_kept[settled] = keeps;
    } while (keys_ == Match::Ignored && !candidates.is_empty() &&
             by_value_(*candidates.array, settled, *candidates.array, candidates.front()) == 0);
  }

  Call& call_;
  Vm& vm_;
  bool intersects_;
  Match values_;
  Match keys_;
  Callable value_callback_;
  Callable key_callback_;
  Comparison by_value_;
  Comparison by_key_;
  Variadic others_;
};

template <Operation operation, Match values, Match keys>
Result<Array> combine(Call& call, const Array& first, Variadic rest) {
  if constexpr (values == Match::Ignored && keys == Match::BuiltIn) {
    // The usual call is over before an operation would have been set up.
    if (rest.size() == 1 && rest[0].is_array() && tick_for(call.vm(), first.size())) {
      return filtered(call.vm(), *first, [&other = *rest[0].as_array()](Key key, const Value& /*value*/) {
        return (other.find(key) != nullptr) == (operation == Operation::Intersection);
      });
    }
  }
  return SetOperation(call, operation, values, keys).run(first, rest);
}

template <Match values, Match keys>
constexpr auto diff = combine<Operation::Difference, values, keys>;
template <Match values, Match keys>
constexpr auto intersect = combine<Operation::Intersection, values, keys>;

using enum Match;

constexpr auto functions = builtin_table(
    builtin<array_unique>("array_unique(array $array, int $flags = SORT_STRING): array"),
    builtin<diff<BuiltIn, Ignored>>("array_diff(array $array, array ...$arrays): array"),
    builtin<diff<Ignored, BuiltIn>>("array_diff_key(array $array, array ...$arrays): array").pure(),
    builtin<diff<BuiltIn, BuiltIn>>("array_diff_assoc(array $array, array ...$arrays): array"),
    builtin<diff<Callback, Ignored>>("array_udiff(array $array, ...$rest): array"),
    builtin<diff<Ignored, Callback>>("array_diff_ukey(array $array, ...$rest): array"),
    builtin<diff<BuiltIn, Callback>>("array_diff_uassoc(array $array, ...$rest): array"),
    builtin<diff<Callback, BuiltIn>>("array_udiff_assoc(array $array, ...$rest): array"),
    builtin<diff<Callback, Callback>>("array_udiff_uassoc(array $array, ...$rest): array"),
    builtin<intersect<BuiltIn, Ignored>>("array_intersect(array $array, array ...$arrays): array"),
    builtin<intersect<Ignored, BuiltIn>>("array_intersect_key(array $array, array ...$arrays): array").pure(),
    builtin<intersect<BuiltIn, BuiltIn>>("array_intersect_assoc(array $array, array ...$arrays): array"),
    builtin<intersect<Callback, Ignored>>("array_uintersect(array $array, ...$rest): array"),
    builtin<intersect<Ignored, Callback>>("array_intersect_ukey(array $array, ...$rest): array"),
    builtin<intersect<BuiltIn, Callback>>("array_intersect_uassoc(array $array, ...$rest): array"),
    builtin<intersect<Callback, BuiltIn>>("array_uintersect_assoc(array $array, ...$rest): array"),
    builtin<intersect<Callback, Callback>>("array_uintersect_uassoc(array $array, ...$rest): array"));

}  // namespace

extern constexpr Builtins array_set_builtins{.functions = functions};

}  // namespace minphp
