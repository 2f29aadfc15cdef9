#include "stdlib/php/standard/arrays/search_indexes.h"

#include <algorithm>

namespace minphp {
namespace {

constexpr std::size_t most_bytes = std::size_t{16} << 20;
constexpr std::size_t most_held_bytes = std::size_t{1} << 20;  // of one array that is not immortal, with its strings
constexpr std::size_t bytes_to_index_one = 80;                 // at most

// An array that is not immortal may be changing between the searches, and its index would then be wasted.
std::int64_t steps_worth_an_index(const ArrayData& haystack) {
  return std::int64_t{haystack.size()} * (haystack.is_immortal() ? 16 : 256);
}

Key key_of(const Value& int_or_string) {
  return int_or_string.is_int() ? Key(int_or_string.as_int()) : Key::verbatim(int_or_string.as_string().get());
}

bool is_numeric(const Value& string) { return parse_number(string.as_string()).is_numeric(); }

}  // namespace

std::size_t SearchIndexes::place_of(const Array& haystack) {
  return (reinterpret_cast<std::uintptr_t>(haystack.get()) * std::uint64_t{0x9e37'79b9'7f4a'7c15U}) >>
         (64 - place_bits);
}

std::optional<std::uint32_t> SearchIndexes::find(const Array& haystack, const Value& needle, bool strict) {
  const Index& index = indexes_[place_of(haystack)];
  if (index.haystack.get() != haystack.get()) return std::nullopt;
  const std::uint32_t nowhere = haystack->end_position();
  if (!needle.is_int() && !needle.is_string()) return strict ? std::optional(nowhere) : std::nullopt;
  // Among ints and strings, == is === unless it compares a numeric string with an int or with another of its kind.
  if (!strict && needle.is_int() && index.has_numeric_strings) return std::nullopt;
  if (!strict && needle.is_string() && (index.has_ints || index.has_numeric_strings) && is_numeric(needle))
    return std::nullopt;
  if (needle.is_string() && needle.as_string().size() > index.longest_string) return nowhere;
  const Value* position = index.positions->find(key_of(needle));
  return position != nullptr ? static_cast<std::uint32_t>(position->as_int()) : nowhere;
}

std::optional<SearchIndexes::Index> SearchIndexes::make_index(const Array& haystack) {
  constexpr std::size_t longest_element = 1024;  // so that making an index, and asking it, take little time
  Index index{.haystack = haystack, .bytes = haystack.size() * bytes_to_index_one};
  if (index.bytes > std::min(most_bytes, heap_.room() / 8)) return std::nullopt;
  std::size_t held_bytes = haystack->storage_bytes();
  for (const auto [key, element] : haystack) {
    if (key.is_string()) held_bytes += key.as_string()->allocated_bytes();
    if (element.is_int()) {
      index.has_ints = true;
      continue;
    }
    if (!element.is_string() || element.as_string().size() > longest_element) return std::nullopt;
    index.longest_string = std::max(index.longest_string, element.as_string().size());
    index.has_numeric_strings = index.has_numeric_strings || is_numeric(element);
    held_bytes += element.as_string()->allocated_bytes();
  }
  if (!haystack->is_immortal()) {
    if (held_bytes > most_held_bytes) return std::nullopt;
    index.bytes += held_bytes;
  }
  index.positions = Array::hash(heap_, haystack.size());
  for (std::uint32_t at = haystack->skip_holes(0); at < haystack->end_position(); at = haystack->skip_holes(at + 1)) {
    const Key key = key_of(haystack->value_at(at));
    if (index.positions->find(key) == nullptr) index.positions->add(key, at);
  }
  return index;
}

void SearchIndexes::count_search(const Array& haystack, std::uint32_t steps) {
  Candidate& candidate = candidates_[place_of(haystack)];
  if (candidate.address != haystack.get() || candidate.size != haystack.size())
    candidate = {haystack.get(), haystack.size(), steps_worth_an_index(*haystack)};
  candidate.steps_left -= steps;
  if (candidate.steps_left > 0) return;
  candidate = {};
  Index& place = indexes_[place_of(haystack)];
  std::optional<Index> index = place.haystack.get() != haystack.get() ? make_index(haystack) : std::nullopt;
  if (!index) return;
  // An array that only its index still holds is dead.
  for (Index& other : indexes_) {
    if (&other == &place || other.haystack->is_unique()) bytes_ -= std::exchange(other, {}).bytes;
  }
  if (bytes_ + index->bytes > most_bytes) clear();
  bytes_ += index->bytes;
  place = std::move(*index);
}

void SearchIndexes::clear() {
  indexes_.fill({});
  bytes_ = 0;
}

}  // namespace minphp
