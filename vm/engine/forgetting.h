// Clearing what instructions and type checks remember of code that is being freed.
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
