#include "lang/values/value.h"

#include "lang/values/array.h"

namespace minphp {
namespace {

void destroy_reference(Reference* reference) {
  Heap& heap = Heap::of(reference, sizeof(Reference));
  heap.free_nested(reference, [&] {
    heap.references.remove(reference->value.extra());
    const Value held = std::move(reference->value);
    heap.free(reference, sizeof(Reference));
  });
}

}  // namespace

void destroy(Counted* dead) {
  if (dead->kind == Counted::Kind::String) [[likely]] {
    return static_cast<StringData*>(dead)->free();
  }
  switch (dead->kind) {
    case Counted::Kind::Array:
      return static_cast<ArrayData*>(dead)->free();
    case Counted::Kind::Object:
      return static_cast<ObjectHeader*>(dead)->class_header->destroy_instance(dead);
    case Counted::Kind::Reference:
      return destroy_reference(static_cast<Reference*>(dead));
    default:
      return static_cast<Managed*>(dead)->free();
  }
}

}  // namespace minphp
