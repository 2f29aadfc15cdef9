#include "vm/engine/output_limit.h"

#include <algorithm>

#include "vm/engine/vm.h"

namespace minphp {
namespace {

struct OutputLimit final : LastingState {
  std::size_t for_each_entry = 0;
  std::size_t left = 0;
};

void set_left(Vm& vm, OutputLimit& limit, std::size_t left) {
  limit.left = left;
  vm.output.pending.capacity = std::min(left, PendingOutput::usual_capacity);
}

}  // namespace

void limit_output(Vm& vm, std::size_t bytes_for_each_entry) {
  auto& limit = vm.state<OutputLimit>();
  limit.for_each_entry = bytes_for_each_entry;
  set_left(vm, limit, bytes_for_each_entry);
}

std::string_view count_output(Vm& vm, std::string_view bytes) {
  auto* limit = vm.states.find<OutputLimit>();
  if (limit == nullptr) return bytes;
  // What was printed earlier has the first claim. If that is what is being sent, nothing is pending.
  vm.output.flush();
  const std::string_view allowed = bytes.substr(0, limit->left);
  set_left(vm, *limit, limit->left - allowed.size());
  vm.housekeeping.has_leftovers = true;
  return allowed;
}

void refuse_output(Vm& vm) {
  if (vm.failures.kind == Failure::Fatal) return;
  vm.fatal("Maximum output of ", vm.state<OutputLimit>().for_each_entry, " bytes exceeded");
}

void renew_output_limit(Vm& vm) {
  if (auto* limit = vm.states.find<OutputLimit>()) set_left(vm, *limit, limit->for_each_entry);
}

}  // namespace minphp
