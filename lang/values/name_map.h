// A map from names to small things that keeps insertion order. It does not own the names' bytes.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace minphp {

enum class NameCase : std::uint8_t { Sensitive, Insensitive };

// A missing name reads as T{}.
template <typename T, NameCase name_case = NameCase::Sensitive>
class NameMap {
 public:
  struct Entry {
    std::string_view name;
    T value;
  };

  [[nodiscard]] T find(std::string_view name) const {
    const std::size_t position = position_of(name);
    return position == entries_.size() ? T{} : entries_[position].value;
  }

  // A name that is present keeps its position.
  void set(std::string_view name, T value) {
    const std::size_t position = position_of(name);
    if (position < entries_.size()) {
      entries_[position] = {name, value};
      return;
    }
    if (entries_.empty()) entries_.reserve(largest_unindexed / 2);
    entries_.push_back({name, value});
    if (index_.empty() && entries_.size() <= largest_unindexed) return;
    if (2 * entries_.size() <= index_.size()) {
      enter(position);
      return;
    }
    index_.assign(index_.empty() ? 4 * largest_unindexed : 2 * index_.size(), 0);
    for (std::size_t each = 0; each < entries_.size(); ++each) enter(each);
  }

  // For a name that is present. It takes as long as the map is large, and gives the position that the name had.
  std::size_t erase(std::string_view name) {
    const std::size_t position = position_of(name);
    const std::vector<Entry> later(entries_.begin() + static_cast<std::ptrdiff_t>(position) + 1, entries_.end());
    truncate(position);
    for (const Entry& entry : later) set(entry.name, entry.value);
    return position;
  }
  // Removes all but the first `count` names.
  void truncate(std::size_t count) {
    // No probe for an older name passes the place of the newest.
    for (; entries_.size() > count; entries_.pop_back()) {
      if (index_.empty()) continue;
      std::size_t probe = home(entries_.back().name);
      while (index_[probe] != entries_.size()) probe = (probe + 1) & (index_.size() - 1);
      index_[probe] = 0;
    }
  }

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] const Entry& operator[](std::size_t position) const { return entries_[position]; }
  [[nodiscard]] auto begin() const { return entries_.begin(); }
  [[nodiscard]] auto end() const { return entries_.end(); }

 private:
  static constexpr std::size_t largest_unindexed = 8;

  static bool same(std::string_view left, std::string_view right) {
    // Most names are written as they were declared.
    return left.size() == right.size() &&
           (same_contents(left, right) || (name_case == NameCase::Insensitive && equals_ignoring_case(left, right)));
  }
  [[nodiscard]] std::size_t home(std::string_view name) const {
    const std::uint32_t hash = name_hash(name);
    return (hash ^ (hash >> 15)) & (index_.size() - 1);
  }

  [[nodiscard]] std::size_t position_of(std::string_view name) const {
    if (index_.empty()) {
      std::size_t position = 0;
      while (position < entries_.size() && !same(entries_[position].name, name)) ++position;
      return position;
    }
    for (std::size_t probe = home(name); index_[probe] != 0; probe = (probe + 1) & (index_.size() - 1)) {
      if (same(entries_[index_[probe] - 1].name, name)) return index_[probe] - 1;
    }
    return entries_.size();
  }

  void enter(std::size_t position) {
    std::size_t probe = home(entries_[position].name);
    while (index_[probe] != 0) probe = (probe + 1) & (index_.size() - 1);
    index_[probe] = static_cast<std::uint32_t>(position + 1);
  }

  std::vector<Entry> entries_;
  std::vector<std::uint32_t> index_;  // a position plus 1, or 0
};

template <typename T>
using CaselessMap = NameMap<T, NameCase::Insensitive>;

}  // namespace minphp
