// The immortal strings and arrays of a compiled file, which engines on any thread may read.
#pragma once

#include <memory_resource>
#include <string_view>
#include <vector>

#include "lang/values/array.h"
#include "lang/values/name_map.h"

namespace minphp {

class LiteralPool {
 public:
  // Equal texts give the same string.
  String intern(std::string_view text);
  // An immortal copy of a scalar, or of an array of such values.
  Value freeze(const Value& value);

  // Forgets which texts it has, for when no more will be added.
  void seal();
  // Nothing may point at its literals any more.
  void clear();

  [[nodiscard]] std::size_t bytes() const { return bytes_ + (strings_.size() * bytes_to_find_one); }
  // Each literal has a number below this, which it keeps in place of a count.
  [[nodiscard]] std::uint32_t size() const { return size_; }
  static std::uint32_t number_of(const Counted& literal) { return literal.count - 3; }
  // False for the empty array and the shortest strings, which are the process's.
  static bool is_pooled(const Counted& literal) { return literal.count >= 3; }

 private:
  static constexpr std::size_t bytes_to_find_one = 40;

  // With the hash at hand, neither a look-up nor growing the table reads any string but the one that is sought.
  struct Cell {
    std::uint32_t hash = 0;      // 0 if it is free
    std::uint32_t position = 0;  // in `strings_`
  };

  void* allocate(std::size_t bytes);
  void number(Counted& literal);
  void grow_index();

  std::pmr::monotonic_buffer_resource arena_{256};
  std::vector<StringData*> strings_;
  std::vector<Cell> index_;  // open addressing; a power of two, and at most half full
  std::size_t bytes_ = 0;
  std::uint32_t size_ = 0;
};

}  // namespace minphp
