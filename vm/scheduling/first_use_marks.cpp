#include "vm/scheduling/first_use_marks.h"

#include <algorithm>
#include <map>

#include "vm/scheduling/loop.h"

namespace minphp {
namespace {

struct Claim {
  std::int64_t owner = 0;
  const Frame* frame = nullptr;  // of a static variable's initialiser
  WaitList waiters;
};

struct WorkInProgress : LastingState {
  std::map<std::string, Claim> claims;
  std::map<std::int64_t, std::string> awaited;  // by strand
};

std::int64_t current_strand(Vm& vm) {
  const Loop* loop = Loop::existing(vm);
  return loop != nullptr ? loop->current().id : Strand::main_id;
}

// Whether the claim is the strand's own, or that of one which waits for the strand, however indirectly.
bool leads_back(const WorkInProgress& work, const Claim& claim, std::int64_t strand) {
  std::int64_t owner = claim.owner;
  for (std::size_t steps = 0; owner != strand && steps < work.awaited.size(); ++steps) {
    const auto awaited = work.awaited.find(owner);
    const auto next = awaited != work.awaited.end() ? work.claims.find(awaited->second) : work.claims.end();
    if (next == work.claims.end()) return false;
    owner = next->second.owner;
  }
  return owner == strand;
}

// Its owner has left it in a suspended fiber and ended, or has stayed in the parent of a fork().
bool is_abandoned(Vm& vm, const Claim& claim) {
  return claim.owner != Strand::main_id && Loop::of(vm).strands.find(claim.owner) == nullptr;
}

bool claim(Vm& vm, const std::string& name, const Frame* frame = nullptr) {
  auto& work = vm.state<WorkInProgress>();
  const std::int64_t self = current_strand(vm);
  while (!vm.failed()) {
    const auto [entry, is_new] = work.claims.try_emplace(name, self, frame);
    if (is_new) return true;
    if (leads_back(work, entry->second, self) || is_abandoned(vm, entry->second)) return false;
    work.awaited[self] = name;
    Loop& loop = Loop::of(vm);
    loop.enlist(entry->second.waiters);
    loop.wait();
    work.awaited.erase(self);
  }
  return false;
}

}  // namespace

bool claim_first_use(Vm& vm, const std::string& name) { return claim(vm, name); }

void release_first_use(Vm& vm, const std::string& name) { vm.state<WorkInProgress>().claims.erase(name); }

void claim_static(Vm& vm, const Value& cell, const Frame& frame) {
  claim(vm, concat("static ", reinterpret_cast<std::intptr_t>(&cell)), &frame);
}

void release_static(Vm& vm, const Frame& frame) {
  if (auto* work = vm.states.find<WorkInProgress>()) {
    std::erase_if(work->claims, [&](const auto& entry) { return entry.second.frame == &frame; });
  }
}

}  // namespace minphp
