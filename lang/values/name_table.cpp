#include "lang/values/name_table.h"

#include <bit>

namespace minphp {

Value& NameTable::entry_for(std::string_view name, std::uint32_t hash) {
  for (std::size_t probe = hash;; ++probe) {
    Value& entry = entries_[probe & (entries_.size() - 1)];
    if (entry.is_undefined() || (entry.extra() == hash && same_bytes(entry.as_string(), name))) return entry;
  }
}

String NameTable::intern(const StringData* name) {
  if (2 * size_ >= entries_.size()) drop_unused();
  Value& entry = entry_for(name->view(), name->hash());
  if (entry.is_undefined()) {
    entry = String(name);
    entry.set_extra(name->hash());
    ++size_;
  }
  return entry.as_string();
}

// This reads no immortal string, because at the end of an engine their files have gone.
void NameTable::drop_unused() {
  const auto is_used = [](const Value& entry) {
    return entry.is_counted() ? !entry.counted()->is_unique() : !entry.is_undefined();
  };
  constexpr std::size_t fewest_entries = 32;
  size_ = std::ranges::count_if(entries_, is_used);
  HeapVector<Value> old(std::bit_ceil(std::max(4 * size_, fewest_entries)), heap_);
  old.swap(entries_);
  for (Value& entry : old) {
    if (!is_used(entry)) continue;
    std::size_t probe = entry.extra();
    while (!entries_[probe & (entries_.size() - 1)].is_undefined()) ++probe;
    Value& moved = entries_[probe & (entries_.size() - 1)];
    moved.set_extra(entry.extra());
    moved.initialize(std::move(entry));
  }
}

}  // namespace minphp
