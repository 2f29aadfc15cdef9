#include "vm/lifecycle/instance.h"

#include "vm/gc/collector.h"
#include "vm/semantics/lifetime.h"
#include "vm/tools/dismantling.h"

namespace minphp {
namespace {

// Values go with the heap. Only what holds memory or descriptors elsewhere is destroyed singly.
void abandon_values(Vm& vm) {
  vm.heap.abandon_values();
  for (std::uint32_t id = 1; id <= vm.objects.last(); ++id) {
    if (Object* object = vm.objects.at(id)) outlast_class(*object);
  }
  for (std::uint32_t id = 1; id <= vm.objects.last(); ++id) {
    if (Object* object = vm.objects.at(id)) destroy_native_state(*object);
  }
  vm.heap.destroy_managed();
}

}  // namespace

VmInstance::VmInstance(Host& owner, const Catalog& catalog) : Vm(owner, catalog) { plan_collection(*this); }

VmInstance::~VmInstance() {
  destructors.are_enabled = false;
  switchboard_.unwind_kept_stacks();
  failures.kind = Failure::Fatal;
  if (leak_check.is_on) {
    take_values_apart(*this);
  } else {
    abandon_values(*this);
  }
  probes = {};
  states.clear();
}

}  // namespace minphp
