// The setting minphp.check_leaks: an engine that ends takes its values apart one by one, instead of dropping its heap
// as a whole, and aborts if a count or a byte is then left over.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "lang/values/heap.h"

namespace minphp {

// It is a member of the Vm that outlives all but the heap and the table of objects, and gives its verdict as it goes.
class LeakCheck {
 public:
  LeakCheck() = default;
  LeakCheck(const LeakCheck&) = delete;
  LeakCheck& operator=(const LeakCheck&) = delete;
  ~LeakCheck();

#ifdef NDEBUG
  static constexpr bool is_on_by_default = false;
#else
  static constexpr bool is_on_by_default = true;
#endif
  bool is_on = is_on_by_default;

  // vm/tools/dismantling.h fills in the rest.
  struct Header {
    const Counted* counted;
    std::size_t bytes;
    std::string name;
  };
  Heap* heap = nullptr;  // null if there is nothing to check
  const NumberTable* objects = nullptr;
  std::vector<Header> headers;  // of the values that have been emptied, which nothing should hold any more
  std::string faults;
};

}  // namespace minphp
