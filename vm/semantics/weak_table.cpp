#include "vm/semantics/weak_table.h"

#include "vm/engine/vm.h"
#include "vm/semantics/builtin_state.h"

namespace minphp {
namespace {

Key key_for(const WeakHolder& holder) { return reinterpret_cast<std::int64_t>(&holder); }
WeakHolder& holder_at(Key key) { return *reinterpret_cast<WeakHolder*>(key.as_int()); }

}  // namespace

WeakTable::WeakTable(Vm& vm) : heap_(vm.heap), entries_(vm.heap) {}

void WeakTable::add(Object& object, WeakHolder& holder) {
  object.flags |= Object::IsWeaklyHeld;
  entries_[&object].edit(heap_).add(key_for(holder), nullptr);
}

void WeakTable::remove(Object& object, WeakHolder& holder) {
  const auto entry = entries_.find(&object);
  if (entry == entries_.end()) return;
  entry->second->remove(key_for(holder));
  if (!entry->second.empty()) return;
  entries_.erase(entry);
  object.flags &= ~Object::IsWeaklyHeld;
}

void WeakTable::object_freed(Object& object) {
  object.flags &= ~Object::IsWeaklyHeld;
  const auto entry = entries_.extract(&object);
  if (entry.empty()) return;
  std::vector<Value> dropped;
  for (const auto [key, nothing] : entry.mapped()) dropped.push_back(holder_at(key).forget(object));
}

WeakHolder* WeakTable::find_holder(const Object& object, absl::FunctionRef<bool(const WeakHolder&)> test) const {
  if ((object.flags & Object::IsWeaklyHeld) == 0) return nullptr;
  for (const auto [key, nothing] : entries_.find(&object)->second) {
    if (test(holder_at(key))) return &holder_at(key);
  }
  return nullptr;
}

void WeakTable::for_each_value_of(Object& object,
                                  absl::FunctionRef<void(const Object&, const Object&, const Value&)> visit) const {
  static_cast<void>(find_holder(object, [&](const WeakHolder& holder) {
    if (const Value* value = holder.value_under(object)) visit(holder.owner(), object, *value);
    return false;
  }));
  const BuiltinState* state = (object.flags & Object::IsEmptied) == 0 ? object.builtin_state() : nullptr;
  if (const WeakHolder* map = state != nullptr ? state->as_weak_holder() : nullptr)
    map->for_each_value([&](const Object& key, const Value& value) { visit(object, key, value); });
}

}  // namespace minphp
