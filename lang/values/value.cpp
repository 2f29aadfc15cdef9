#include "lang/values/value.h"

#include "lang/values/array.h"

namespace minphp {
namespace {

[[gnu::noinline]] void destroy_reference(Reference* reference) {
  Heap& heap = Heap::of(reference, sizeof(Reference));
  heap.free_nested(reference, [&] {
    heap.references.remove(reference->value.extra(), *reference);
    const Value held = std::move(reference->value);
    heap.free(reference, sizeof(Reference));
  });
}

}  // namespace

Heap& heap_of(const Counted& container) {
  if (container.kind == Counted::Kind::Object) return *static_cast<const ObjectHeader&>(container).class_header->heap;
  return Heap::of(&container, container.kind == Counted::Kind::Array ? sizeof(ArrayData) : sizeof(Reference));
}

// Inlined, it would make every release save registers.
[[gnu::noinline]] void suspect(Counted& counted) {
  assert(counted.kind != Counted::Kind::String && !counted.is_immortal() && counted.standing != Counted::Suspect);
  counted.standing = Counted::Suspect;
  switch (counted.kind) {
    case Counted::Kind::Array:
      return heap_of(counted).suspect_arrays.push_back(static_cast<ArrayData*>(&counted));
    case Counted::Kind::Object: {
      const auto& object = static_cast<ObjectHeader&>(counted);
      return object.class_header->instances->list_suspect(object.id);
    }
    case Counted::Kind::Reference:
      return heap_of(counted).references.list_suspect(static_cast<Reference&>(counted).value.extra());
    default:
      return static_cast<Managed&>(counted).list_as_suspect();
  }
}

void destroy_or_suspect(Counted* released) {
  if (released->kind == Counted::Kind::String) [[likely]] {
    return static_cast<StringData*>(released)->free();
  }
  if (released->count != 0) [[unlikely]] {
    return suspect(*released);
  }
  switch (released->kind) {
    case Counted::Kind::Array:
      return static_cast<ArrayData*>(released)->free();
    case Counted::Kind::Object:
      return static_cast<ObjectHeader*>(released)->class_header->destroy_instance(released);
    case Counted::Kind::Reference:
      return destroy_reference(static_cast<Reference*>(released));
    default:
      return static_cast<Managed*>(released)->free();
  }
}

}  // namespace minphp
