// The functions that reorder an array.
#include "stdlib/php/standard/arrays/sorting.h"

#include <numeric>
#include <vector>

#include "stdlib/php/standard/arrays/comparison_sort.h"
#include "stdlib/php/standard/arrays/ordering.h"
#include "stdlib/support/array_building.h"
#include "stdlib/support/random.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

enum class Keys : std::uint8_t { Kept, Renumbered, IntegersRenumbered };

Array arranged(Heap& heap, const ArrayData& array, const Positions& positions, Keys keys) {
  if (positions.empty()) return Array(&array);
  if (keys == Keys::Renumbered || (keys == Keys::IntegersRenumbered && array.is_packed())) {
    Array list(heap, positions.size());
    Value* slot = list->push_slots(positions.size());
    for (const std::uint32_t position : positions) copy_into(*slot++, array.value_at(position));
    return list;
  }
  const bool stays_packed = keys == Keys::Kept ? array.is_packed() && std::is_sorted(positions.begin(), positions.end())
                                               : array.key_at(positions[0]).is_int();
  if (!stays_packed && array.is_packed() && !admit_table(heap, positions.size())) return Array(&array);
  Array result = stays_packed ? Array(heap, positions.size()) : Array::hash(heap, positions.size());
  for (const std::uint32_t position : positions) {
    Value value = array.value_at(position).copy_for_container();
    if (keys == Keys::Kept) {
      result->add(array.key_at(position), std::move(value));
    } else {
      add_renumbered(*result, array.key_at(position), std::move(value));
    }
  }
  result->set_next_key(keys == Keys::Kept ? array.next_key() : array.size());
  return result;
}

// A comparison may have put anything in the variable.
bool store(Vm& vm, Reference& variable, Array elements) {
  if (!variable.value.is_array()) return assign(vm, variable, std::move(elements));
  replace_elements(vm.heap, variable.value, std::move(elements), [](std::uint32_t index) { return index; });
  return true;
}

bool sort_variable(Call& call, Reference& variable, const SortOrder& order) {
  return store(call.vm(), variable, sorted(call, variable.value.as_array(), order));
}

enum class By : std::uint8_t { Value, ValueKeepingKeys, Key };

constexpr SortOrder order_for(By by) { return {.by_key = by == By::Key, .renumbers = by == By::Value}; }

template <By by, bool descending>
bool sort(Call& call, Reference& variable, std::int64_t flags) {
  SortOrder order = order_for(by);
  order.descending = descending;
  order.flags = flags;
  return sort_variable(call, variable, order);
}

template <By by>
Result<bool> usort(Call& call, Reference& variable, const Callable& comparator) {
  // Finding the callback may have run an autoloader.
  if (!variable.value.is_array())
    return call.type_error(1, "must be of type array, ", value_name(variable.value), " given");
  SortOrder order = order_for(by);
  order.comparator = &comparator;
  return sort_variable(call, variable, order);
}

template <std::int64_t flags>
bool natsort(Call& call, Reference& variable) {
  return sort_variable(call, variable, {.flags = flags});
}

bool shuffle(Call& call, Reference& variable) {
  const ArrayData& array = *variable.value.as_array();
  Positions positions = element_positions(call.heap(), array);
  RandomGenerator& random = call.vm().state<RandomGenerator>();
  for (auto last = static_cast<std::int64_t>(positions.size()) - 1; last > 0; --last) {
    std::swap(positions[last], positions[random.between(0, last)]);
  }
  return store(call.vm(), variable, arranged(call.heap(), array, positions, Keys::Renumbered));
}

// The arrays of array_multisort, whose elements form rows.
class Columns final : public PositionOrder {
 public:
  explicit Columns(Call& call) : call_(call), ranks_(call.heap()) {}

  // False if the argument is refused.
  bool add_argument(std::size_t number, const Value& argument) {
    const Value& value = argument.dereferenced();
    if (value.is_array()) {
      // One array may be given any number of times.
      if (!tick_for(call_.vm(), value.as_array().size())) return false;
      columns_.push_back({argument, value.as_array(), element_positions(call_.heap(), *value.as_array())});
      has_direction_ = has_type_ = false;
      return true;
    }
    if (!value.is_int()) return refuse(number, "");
    const std::int64_t flag = value.as_int() & ~sort_flag::fold_case;
    if (flag < sort_flag::regular || flag > sort_flag::natural) {
      call_.value_error(number, "must be a valid sort flag");
      return false;
    }
    const bool is_direction = flag == sort_flag::ascending || flag == sort_flag::descending;
    if (std::exchange(is_direction ? has_direction_ : has_type_, true)) {
      return refuse(number, " that has not already been specified");
    }
    if (is_direction) {
      columns_.back().order.descending = value.as_int() == sort_flag::descending;
    } else {
      columns_.back().order.flags = value.as_int();
    }
    return true;
  }

  Result<bool> sort() {
    Vm& vm = call_.vm();
    const std::uint32_t size = columns_[0].array.size();
    for (const Column& column : columns_) {
      if (column.array.size() != size) return vm.throw_new("ValueError", "Array sizes are inconsistent");
    }
    Positions rows(size, vm.heap);
    if (!sort_column_by_column(rows)) {
      std::iota(rows.begin(), rows.end(), 0U);
      sort_by_comparing(vm, rows, *this);
    }
    for (const Column& column : columns_) {
      if (vm.failed() || !column.variable.is_reference() || !tick_for(vm, size)) continue;
      Positions positions = rows;
      for (std::uint32_t& position : positions) position = column.positions[position];
      store(vm, column.variable.as_reference(), arranged(vm.heap, *column.array, positions, Keys::IntegersRenumbered));
    }
    return true;
  }

  int compare(std::uint32_t left, std::uint32_t right) override {
    if (!ranks_.empty() && ranks_[left] != ranks_[right]) return ranks_[left] < ranks_[right] ? -1 : 1;
    return compare_by(std::span(columns_).subspan(ranked_columns_), left, right);
  }

 private:
  struct Column {
    Value variable;
    Array array;
    Positions positions;  // by row
    SortOrder order;
  };

  [[nodiscard]] int compare_by(std::span<const Column> columns, std::uint32_t left, std::uint32_t right) const {
    for (const Column& column : columns) {
      const Comparison comparison(call_, column.order);
      const int order = comparison(*column.array, column.positions[left], *column.array, column.positions[right]);
      if (order != 0) return order;
    }
    return 0;
  }

  // A stable sort by each column, from the last to the first. False if the rows must be compared after all, because a
  // column that cannot be sorted so has ties to settle. What the columns before that one say is then left in `ranks_`.
  bool sort_column_by_column(Positions& rows) {
    constexpr std::size_t fewest_worth_it = 16;
    const auto has_holes = [](const Column& column) { return column.array.size() != column.array->end_position(); };
    if (rows.size() < fewest_worth_it || std::ranges::any_of(columns_, has_holes)) return false;
    std::iota(rows.begin(), rows.end(), 0U);
    std::span<const Column> deciding = columns_;
    for (std::size_t index = columns_.size(); index-- > 0 && tick_for(call_.vm(), rows.size());) {
      const Column& column = columns_[index];
      if (!Comparison(call_, column.order).sort_stably(*column.array, rows)) deciding = deciding.first(index);
    }
    if (deciding.size() == columns_.size()) return true;
    ranked_columns_ = deciding.size();
    ranks_.resize(rows.size());
    std::uint32_t rank = 0;
    for (std::size_t index = 1; index < rows.size(); ++index) {
      rank += compare_by(deciding, rows[index - 1], rows[index]) != 0 ? 1 : 0;
      ranks_[rows[index]] = rank;
    }
    return rank + 1 == rows.size();
  }

  bool refuse(std::size_t number, std::string_view detail) {
    call_.type_error(number, "must be an array or a sort flag", detail);
    return false;
  }

  Call& call_;
  std::vector<Column> columns_;
  std::size_t ranked_columns_ = 0;
  HeapVector<std::uint32_t> ranks_;  // each row's place by those first columns; tied rows have the same
  // No flag may come before the first array.
  bool has_direction_ = true;
  bool has_type_ = true;
};

Result<bool> array_multisort(Call& call, const Value& first, Variadic rest) {
  Columns columns(call);
  if (!columns.add_argument(1, first)) return Failed{};
  for (std::size_t index = 0; index < rest.size(); ++index) {
    if (!columns.add_argument(index + 2, rest[index])) return Failed{};
  }
  return columns.sort();
}

constexpr auto functions =
    builtin_table(builtin<sort<By::Value, false>>("sort(array &$array, int $flags = SORT_REGULAR): true"),
                  builtin<sort<By::Value, true>>("rsort(array &$array, int $flags = SORT_REGULAR): true"),
                  builtin<sort<By::ValueKeepingKeys, false>>("asort(array &$array, int $flags = SORT_REGULAR): true"),
                  builtin<sort<By::ValueKeepingKeys, true>>("arsort(array &$array, int $flags = SORT_REGULAR): true"),
                  builtin<sort<By::Key, false>>("ksort(array &$array, int $flags = SORT_REGULAR): true"),
                  builtin<sort<By::Key, true>>("krsort(array &$array, int $flags = SORT_REGULAR): true"),
                  builtin<usort<By::Value>>("usort(array &$array, callable $callback): true"),
                  builtin<usort<By::ValueKeepingKeys>>("uasort(array &$array, callable $callback): true"),
                  builtin<usort<By::Key>>("uksort(array &$array, callable $callback): true"),
                  builtin<natsort<sort_flag::natural>>("natsort(array &$array): true"),
                  builtin<natsort<sort_flag::natural | sort_flag::fold_case>>("natcasesort(array &$array): true"),
                  builtin<shuffle>("shuffle(array &$array): true"),
                  builtin<array_multisort>("array_multisort(&?$array, &?...$rest): true"));

constexpr auto constants =
    builtin_table(constant("SORT_ASC", sort_flag::ascending), constant("SORT_DESC", sort_flag::descending),
                  constant("SORT_REGULAR", sort_flag::regular), constant("SORT_NUMERIC", sort_flag::numeric),
                  constant("SORT_STRING", sort_flag::string), constant("SORT_LOCALE_STRING", sort_flag::locale_string),
                  constant("SORT_NATURAL", sort_flag::natural), constant("SORT_FLAG_CASE", sort_flag::fold_case));

}  // namespace

Array sorted(Call& call, Array array, const SortOrder& order) {
  const ShownToCollector shown(call.vm().coroutine(), array);
  return arranged(call.heap(), *array, Comparison(call, order).sort(*array),
                  order.renumbers ? Keys::Renumbered : Keys::Kept);
}

extern constexpr Builtins array_sorting_builtins{.functions = functions, .constants = constants};

}  // namespace minphp
