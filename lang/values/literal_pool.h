// The immortal strings and arrays of a compiled file, which engines on any thread may read.
#pragma once

#include <memory_resource>
#include <string_view>

#include "lang/values/array.h"
#include "lang/values/name_map.h"
#include "lang/values/string_index.h"

namespace minphp {

class LiteralPool {
 public:
  // Equal texts give the same string, unless seal() has come between them.
  String intern(std::string_view text);
  // An immortal copy of a scalar, or of an array of such values.
  Value freeze(const Value& value);

  // Forgets which texts it has. Their strings stay.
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

  void* allocate(std::size_t bytes);
  void number(Counted& literal);

  std::pmr::monotonic_buffer_resource arena_{256};
  StringIndex strings_;
  std::size_t bytes_ = 0;
  std::uint32_t size_ = 0;
};

}  // namespace minphp
