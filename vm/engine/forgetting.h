// Inline caches and type checks remember classes by address, and hold no count. Before a class is freed, every such
// memory must be wiped, or another class that comes to lie at that address would be taken for it. ClassForgetter does
// that for a batch of classes.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "vm/model/class.h"

namespace minphp {

class ClassForgetter {
 public:
  explicit ClassForgetter(std::vector<const void*> freed_classes);

  void clear_caches_in(std::span<const std::unique_ptr<Function>> functions,
                       std::span<const std::unique_ptr<Class>> classes) const;

 private:
  [[nodiscard]] bool is_freed(const void* address) const;
  void clear(const TypeCheck& type) const;
  void clear_instructions(Function& function) const;

  std::vector<const void*> freed_;  // sorted
};

}  // namespace minphp
