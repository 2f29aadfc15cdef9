// Interned names
//
// The same key reaches an engine as many strings: a literal of each file that spells it, and whatever a decoder has
// read. This table picks one string for each name, so that those who have asked it can compare names by pointer. That
// is only ever a short cut for keys, since two different strings may still have the same bytes.
//
// It holds its names weakly: when it is full, it first drops those that nothing else has.
#pragma once

#include <string_view>

#include "lang/values/value.h"

namespace minphp {

class NameTable {
 public:
  explicit NameTable(Heap& heap) : heap_(heap), entries_(heap) {}

  // The engine's string for the name, which is `name` itself if there is none yet.
  String intern(const StringData* name);
  void drop_unused();

 private:
  // The entry that has the name, or else the free one where it belongs.
  Value& entry_for(std::string_view name, std::uint32_t hash);

  Heap& heap_;
  HeapVector<Value> entries_;  // open addressing; each has its hash as its extra
  std::size_t size_ = 0;
};

}  // namespace minphp
