#include "vm/tools/leak_check.h"

#include <cstdio>
#include <cstdlib>

#include "vm/gc/garbage_finder.h"
#include "vm/semantics/lifetime.h"
#include "vm/semantics/references.h"

namespace minphp {
namespace {

template <typename T>
std::vector<T*> everything_in(const SlotTable<T>& table) {
  std::vector<T*> all;
  for (std::uint32_t number = 1; number <= table.last(); ++number) {
    if (T* each = table.at(number)) all.push_back(each);
  }
  return all;
}

}  // namespace

// Starting from the suspects must find as much as starting from everything.
void LeakCheck::check_collector(Vm& vm) {
  const std::size_t found = find_garbage(vm, Reach::Suspects, false).garbage.size();
  const std::size_t all = find_garbage(vm, Reach::Everything, false).garbage.size();
  if (all != found) faults_ += concat("the collector has lost track of ", all - found, " values in cycles\n");
}

void LeakCheck::take_values_apart(Vm& vm) {
  heap_ = &vm.heap;
  objects_ = &vm.objects;
  check_collector(vm);
  const std::vector<Object*> objects = everything_in(vm.objects);
  const std::vector<Reference*> references = everything_in(vm.heap.references);
  for (Object* object : objects) {
    outlast_class(*object);
    headers_.push_back({object, object->klass().native_bytes + sizeof(Object) + (object->slot_count * sizeof(Value)),
                        concat("an object of class ", object->klass().display_name())});
  }
  for (Reference* reference : references) {
    reference->count += Heap::outlasting;
    headers_.push_back({reference, sizeof(Reference), "a reference"});
  }
  for (Object* object : objects) destroy_native_state(*object);
  for (const auto [header, bytes] : vm.heap.destroy_managed())
    headers_.push_back({header, bytes, "a resource or a walk"});
  for (Object* object : objects) release_properties_of(*object);
  for (Reference* reference : references) {
    reference->value = {};
    // Those of static properties.
    while (reference->sources != nullptr) remove_type_source(vm.heap, *reference, *reference->sources->property);
  }
}

LeakCheck::~LeakCheck() {
  if (heap_ == nullptr) return;
  std::size_t expected = objects_->bytes() + heap_->references.bytes();
  for (const auto& [counted, bytes, name] : headers_) {
    expected += bytes <= Heap::largest_small ? Heap::rounded(bytes) : bytes;
    if (counted->count != Heap::outlasting)
      faults_ += concat(name, " has a count of ", static_cast<std::int32_t>(counted->count - Heap::outlasting), "\n");
  }
  for (const ArrayData* array : heap_->suspect_arrays)
    expected += array->standing == Counted::Husk ? sizeof(ArrayData) : 0;
  if (heap_->used() != expected)
    faults_ += concat(static_cast<std::int64_t>(heap_->used() - expected), " bytes are still in use\n");
  if (faults_.empty()) return;
  std::fputs(concat("minphp.check_leaks: ", faults_).c_str(), stderr);
  std::abort();
}

}  // namespace minphp
