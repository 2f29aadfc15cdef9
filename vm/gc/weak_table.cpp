#include "vm/gc/weak_table.h"

#include <algorithm>

namespace minphp {

void WeakTable::add(Object& object, WeakHolder& holder) {
  object.flags |= Object::IsWeaklyHeld;
  entries_[&object].push_back(&holder);
}

void WeakTable::remove(Object& object, WeakHolder& holder) {
  const auto entry = entries_.find(&object);
  if (entry == entries_.end()) return;
  std::erase(entry->second, &holder);
  if (!entry->second.empty()) return;
  entries_.erase(entry);
  object.flags &= ~Object::IsWeaklyHeld;
}

void WeakTable::object_freed(Object& object) {
  object.flags &= ~Object::IsWeaklyHeld;
  const auto entry = entries_.extract(&object);
  if (entry.empty()) return;
  std::vector<Value> dropped;
  for (WeakHolder* holder : entry.mapped()) dropped.push_back(holder->forget(object));
}

}  // namespace minphp
