// What a built-in class knows of the C++ state of its instances. vm/semantics/builtin_state.h makes one from a C++
// type.
#pragma once

#include <string_view>

#include "vm/model/object.h"

namespace minphp {

struct StateType {
  std::uint32_t bytes = 0;
  void (*construct)(Vm& vm, void* memory) = nullptr;
  void (*copy)(Vm& vm, Object& clone, Object& original) = nullptr;
  void (*save)(Vm& vm, Object& fresh, Object& original) = nullptr;  // as `copy`, but for a checkpoint
  void (*finalize)(Vm& vm, Object& self) = nullptr;
  void (*destroy)(Counted* dead) = nullptr;
  bool (*is_true)(Counted& instance) = nullptr;
  std::string_view refuses_new;
  bool owns_coroutine = false;
};

}  // namespace minphp
