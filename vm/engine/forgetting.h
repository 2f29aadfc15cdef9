// Inline caches and type checks remember classes and functions by address, and hold no count. Before one is freed,
// every such memory must be wiped, or another that comes to lie at that address would be taken for it. FreedCode does
// that for a batch.
#pragma once

#include <vector>

#include "vm/model/class.h"

namespace minphp {

class FreedCode {
 public:
  explicit FreedCode(std::vector<const void*> classes_and_functions);

  [[nodiscard]] bool includes(const void* address) const;
  // They are still there, but the engine lists them no more.
  void make_all_forget(Vm& vm) const;

 private:
  void clear(const TypeCheck& type) const;
  void clear_instructions(Function& function) const;

  std::vector<const void*> freed_;  // sorted
};

}  // namespace minphp
