#include "vm/model/type_sources.h"

namespace minphp {

void add_type_source(Heap& heap, Reference& reference, const Property& property) {
  TypeSource** link = &reference.sources;
  while (*link != nullptr && (*link)->property != &property) link = &(*link)->next;
  if (*link == nullptr) *link = new (heap.allocate(sizeof(TypeSource))) TypeSource{&property, nullptr, 0};
  ++(*link)->count;
}

void remove_type_source(Heap& heap, Reference& reference, const Property& property) {
  TypeSource** link = &reference.sources;
  while (*link != nullptr && (*link)->property != &property) link = &(*link)->next;
  if (*link != nullptr && --(*link)->count == 0) heap.free(std::exchange(*link, (*link)->next), sizeof(TypeSource));
}

void overwrite_slot(Heap& heap, const Property* property, Value& slot, const Value& value) {
  const bool is_typed = property != nullptr && property->is_typed();
  if (is_typed && slot.is_reference()) remove_type_source(heap, slot.as_reference(), *property);
  if (is_typed && value.is_reference()) add_type_source(heap, value.as_reference(), *property);
  slot = value;
}

}  // namespace minphp
