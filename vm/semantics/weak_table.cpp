#include "vm/semantics/weak_table.h"

#include "vm/engine/vm.h"
#include "vm/semantics/builtin_state.h"

namespace minphp {
namespace {

std::int64_t address_of(const WeakHolder& holder) { return reinterpret_cast<std::int64_t>(&holder); }
WeakHolder& holder_at(std::int64_t address) { return *reinterpret_cast<WeakHolder*>(address); }

}  // namespace

WeakTable::WeakTable(Vm& vm) : heap_(vm.heap) {}

void WeakTable::add(Object& object, WeakHolder& holder) {
  if ((object.flags & Object::IsWeaklyHeld) == 0) {
    object.flags |= Object::IsWeaklyHeld;
    if (holders_->is_immortal()) holders_ = Array::hash(heap_);
    holders_->add(object.id, address_of(holder));
    return;
  }
  Value& entry = *holders_->find(object.id);
  if (entry.is_int()) {
    Array several = Array::hash(heap_);
    several->add(entry.as_int(), nullptr);
    entry = std::move(several);
  }
  entry.as_array()->add(address_of(holder), nullptr);
}

void WeakTable::remove(Object& object, WeakHolder& holder) {
  const Value* entry = holders_->find(object.id);
  if (entry == nullptr) return;
  if (entry->is_array()) entry->as_array()->remove(address_of(holder));
  if (entry->is_array() ? !entry->as_array().empty() : entry->as_int() != address_of(holder)) return;
  holders_->remove(object.id);
  object.flags &= ~Object::IsWeaklyHeld;
}

void WeakTable::object_freed(Object& object) {
  object.flags &= ~Object::IsWeaklyHeld;
  const Value entry = holders_->remove(object.id);
  if (entry.is_int()) holder_at(entry.as_int()).forget(object);
  if (!entry.is_array()) return;
  std::vector<Value> dropped;
  for (const auto [key, nothing] : entry.as_array()) dropped.push_back(holder_at(key.as_int()).forget(object));
}

WeakHolder* WeakTable::find_holder(const Object& object, absl::FunctionRef<bool(const WeakHolder&)> test) const {
  if ((object.flags & Object::IsWeaklyHeld) == 0) return nullptr;
  const Value& entry = *holders_->find(object.id);
  if (entry.is_int()) return test(holder_at(entry.as_int())) ? &holder_at(entry.as_int()) : nullptr;
  for (const auto [key, nothing] : entry.as_array()) {
    if (test(holder_at(key.as_int()))) return &holder_at(key.as_int());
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
