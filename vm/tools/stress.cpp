#include "vm/tools/stress.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <charconv>

#include "lang/bytecode/opcode.h"
#include "vm/engine/vm.h"
#include "vm/model/frame.h"

namespace minphp {
namespace {

// A short script makes a few hundred requests for memory, and suspends a few times.
constexpr int request_bits = 9;
constexpr int suspension_bits = 5;

}  // namespace

bool Stress::begin(Vm& vm, std::string_view modes) {
  if (modes.empty()) return vm.states.find<Stress>() == nullptr;
  Modes chosen;
  while (!modes.empty()) {
    const std::string_view word = modes.substr(0, modes.find(','));
    modes.remove_prefix(std::min(modes.size(), word.size() + 1));
    if (word == "collect") {
      chosen.collect = true;
    } else if (word == "refuse") {
      chosen.refuse = true;
    } else if (word == "exits") {
      vm.probes.takes_every_exit = true;
    } else if (word == "end") {
      chosen.end = true;
    } else if (std::from_chars(word.begin(), word.end(), chosen.seed).ptr != word.end()) {
      return false;
    }
  }
  // The others stop at every step, which would leave compiled code little to do.
  if (vm.probes.takes_every_exit && !chosen.collect && !chosen.refuse && !chosen.end) return true;
  auto& stress = vm.state<Stress>();
  vm.probes.stress = &stress;
  stress.modes_ = chosen;
  stress.last_runner_ = &vm.coroutine();
  stress.suspensions_until_end_ = chosen.end ? stress.draw_count(suspension_bits) : 0;
  vm.heap.requests_until_refusal = chosen.refuse ? stress.draw_count(request_bits) : 0;
  vm.limits.budget = 0;
  return true;
}

// From 1 to 2^most_bits, with each length in bits equally likely, so that short and long scripts are both hit.
std::uint64_t Stress::draw_count(int most_bits) {
  const std::uint64_t bits = XXH3_64bits(&++modes_.seed, sizeof modes_.seed);
  return 1 + ((bits >> 32) % (std::uint64_t{2} << (bits % most_bits)));
}

void Stress::reach_safe_point() {
  if (modes_.collect) collect_cycles(vm_);
  // Shutdown functions still run after a refusal.
  if (modes_.refuse && vm_.heap.requests_until_refusal == 0) vm_.heap.requests_until_refusal = draw_count(request_bits);
  if (suspensions_until_end_ > 0 && !vm_.failed()) end_at_suspension();
}

// Leaving a safe point takes a step. Compiled code may then count the same instruction again, and must get past it.
std::int32_t Stress::budget() const { return vm_.machine_code.jit == nullptr ? 2 : 3; }

// Switches and yields are too hot to test a flag, so a suspension shows as a change in what is running, or as a
// generator that is just past a yield.
void Stress::end_at_suspension() {
  const bool is_in_generator = vm_.frame != nullptr && vm_.frame->has(Frame::IsGenerator);
  const void* const runner = is_in_generator ? static_cast<const void*>(vm_.frame) : &vm_.coroutine();
  const bool has_changed = std::exchange(last_runner_, runner) != runner;
  const bool has_resumed = is_in_generator && vm_.frame->pc[-1].op == Op::Yield;
  if ((!has_changed && !has_resumed) || --suspensions_until_end_ > 0) return;
  // A host that destroys its engine from a callback interrupts it; from outside, it lets destructors run, as exit does.
  if (draw_count(1) == 1) {
    vm_.limits.interrupted = true;
  } else {
    vm_.exit(255);
  }
}

}  // namespace minphp
