#include "vm/engine/leak_check.h"

#include <cstdio>
#include <cstdlib>

#include "base/text.h"
#include "lang/values/array.h"

namespace minphp {

LeakCheck::~LeakCheck() {
  if (heap == nullptr) return;
  heap->free_shapes();
  std::size_t expected = objects->bytes() + heap->references.bytes();
  for (const auto& [counted, bytes, name] : headers) {
    expected += bytes <= Heap::largest_small ? Heap::rounded(bytes) : bytes;
    if (counted->count != Heap::outlasting)
      faults += concat(name, " has a count of ", static_cast<std::int32_t>(counted->count - Heap::outlasting), "\n");
  }
  for (const ArrayData* array : heap->suspect_arrays)
    expected += array->standing == Counted::Husk ? array->block_bytes() : 0;
  if (heap->used() != expected)
    faults += concat(static_cast<std::int64_t>(heap->used() - expected), " bytes are still in use\n");
  if (faults.empty()) return;
  std::fputs(concat("minphp.check_leaks: ", faults).c_str(), stderr);
  std::abort();
}

}  // namespace minphp
