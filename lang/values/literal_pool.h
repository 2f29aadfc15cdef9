// The immortal strings and arrays of a compiled file, which engines on any thread may read.
#pragma once

#include <memory_resource>
#include <string_view>

#include "lang/values/array.h"
#include "lang/values/name_map.h"

namespace minphp {

class LiteralPool {
 public:
  // Equal texts give the same string.
  String intern(std::string_view text);
  // An immortal copy of a scalar, or of an array of such values.
  Value freeze(const Value& value);

  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  void* allocate(std::size_t bytes);

  std::pmr::monotonic_buffer_resource arena_{256};
  NameMap<StringData*> strings_;
  std::size_t bytes_ = 0;
};

}  // namespace minphp
