#include "vm/tools/dismantling.h"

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

// Starting from the suspects must find as much as starting from everything.
void check_collector(Vm& vm) {
  const std::size_t found = find_garbage(vm, Reach::Suspects, false).garbage.size();
  const std::size_t all = find_garbage(vm, Reach::Everything, false).garbage.size();
  if (all != found)
    vm.leak_check.faults += concat("the collector has lost track of ", all - found, " values in cycles\n");
}

}  // namespace

void take_values_apart(Vm& vm) {
  LeakCheck& check = vm.leak_check;
  check.heap = &vm.heap;
  check.objects = &vm.objects;
  check_collector(vm);
  const std::vector<Object*> objects = everything_in(vm.objects);
  const std::vector<Reference*> references = everything_in(vm.heap.references);
  for (Object* object : objects) {
    outlast_class(*object);
    check.headers.push_back({object,
                             object->klass().state_bytes + sizeof(Object) + (object->slot_count * sizeof(Value)),
                             concat("an object of class ", object->klass().display_name())});
  }
  for (Reference* reference : references) {
    reference->count += Heap::outlasting;
    check.headers.push_back({reference, sizeof(Reference), "a reference"});
  }
  for (Object* object : objects) destroy_builtin_state(*object);
  for (const auto [header, bytes] : vm.heap.destroy_managed())
    check.headers.push_back({header, bytes, "a resource or a walk"});
  for (Object* object : objects) release_properties_of(*object);
  for (Reference* reference : references) {
    reference->value = {};
    // Those of static properties.
    while (reference->sources != nullptr) remove_type_source(vm.heap, *reference, *reference->sources->property);
  }
}

}  // namespace minphp
