// The setting minphp.check_leaks: an engine that ends takes its values apart one by one, instead of dropping its heap
// as a whole, and aborts if a count or a byte is then left over.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "lang/values/heap.h"

namespace minphp {

class Vm;

// It is a member of the Vm that outlives all but the heap and the table of objects, and gives its verdict as it goes.
class LeakCheck {
 public:
  LeakCheck() = default;
  LeakCheck(const LeakCheck&) = delete;
  LeakCheck& operator=(const LeakCheck&) = delete;
  ~LeakCheck();

  // Empties every object, reference and resource, which breaks every cycle, and keeps their headers to look at later.
  void take_values_apart(Vm& vm);

#ifdef NDEBUG
  static constexpr bool is_on_by_default = false;
#else
  static constexpr bool is_on_by_default = true;
#endif
  bool is_on = is_on_by_default;

 private:
  struct Header {
    const Counted* counted;
    std::size_t bytes;
    std::string name;
  };

  void check_collector(Vm& vm);

  const Heap* heap_ = nullptr;
  const NumberTable* objects_ = nullptr;
  std::vector<Header> headers_;
  std::string faults_;
};

}  // namespace minphp
