#include "vm/gc/birth_order.h"

#include <algorithm>
#include <limits>

#include "vm/vm.h"

namespace minphp {
namespace {

struct Births : ModuleState {
  explicit Births(Vm& vm) : by_id(HeapAllocator<std::uint32_t>(vm.heap)) {}

  HeapVector<std::uint32_t> by_id;
  std::uint32_t count = 0;  // It may wrap around.
  std::uint32_t count_at_collection = 0;
};

}  // namespace

void note_birth(Vm& vm, const Object& object) {
  auto& births = vm.state<Births>();
  if (births.by_id.size() <= object.id) births.by_id.resize(object.id + 1);
  births.by_id[object.id] = births.count++;
}

void sort_by_birth(Vm& vm, std::span<ObjectRef> objects) {
  const auto* births = vm.states.find<Births>();
  if (births == nullptr) return;
  std::ranges::stable_sort(objects, {}, [births](const ObjectRef& object) -> std::uint64_t {
    constexpr std::uint64_t last = std::numeric_limits<std::uint64_t>::max();
    const Class::MagicMethods& methods = object->klass().magic;
    if (methods.destructor == nullptr || object->id >= births->by_id.size()) return last;
    const std::uint32_t rank = births->by_id[object->id] - births->count_at_collection;
    if (rank >= births->count - births->count_at_collection) return 0;
    return methods.constructor != nullptr ? std::uint64_t{rank} + 1 : last - 1;
  });
}

void begin_generation(Vm& vm) {
  if (auto* births = vm.states.find<Births>()) births->count_at_collection = births->count;
}

}  // namespace minphp
