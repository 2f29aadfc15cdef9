// The JIT as the rest of the engine sees it, and what becomes of its caches.
#include "vm/jit/runtime/jit.h"

#include <unistd.h>

#include <cstdio>

#include "vm/engine/host.h"
#include "vm/jit/arm64/machine.h"
#include "vm/jit/cache/layout.h"
#include "vm/jit/x64/machine.h"

namespace minphp {
namespace {

using jit::Jit;

constexpr std::uint32_t heat_of_sample = 400;

bool is_on(const Vm& vm, std::string_view setting) { return setting_is_on(*vm.settings.get(setting)); }

std::unique_ptr<jit::Machine> make_machine() {
  constexpr jit::EngineLayout layout{offsetof(Vm, limits.budget), offsetof(Vm, machine_code.activations.innermost)};
#ifdef __aarch64__
  return jit::make_arm64_machine(layout);
#else
  return jit::make_x64_machine(layout);
#endif
}

// Under a time limit safe points come early and often. To start the JIT costs as much as thousands of steps do, so
// samples count only from where they would without a limit.
bool is_too_early(Vm& vm) {
  struct EarlySafePoints final : LastingState {
    int count = 0;
  };
  if (vm.machine_code.jit != nullptr || vm.settings.jit == JitMode::Always || !vm.limits.time.is_set()) return false;
  int& count = vm.state<EarlySafePoints>().count;
  if (count >= Limits::budget_period / Limits::timed_budget_period) return false;
  ++count;
  return true;
}

// While there is code that may be hot, the interpreter's samples come sooner.
Instruction* sample_soon(Vm& vm, Instruction* pc) {
  constexpr std::int32_t steps_between_samples = 1000;
  // It keeps the low bits, by which the engine varies its period.
  const std::int32_t most = vm.settings.jit == JitMode::Always ? 2 : steps_between_samples;
  if (vm.limits.budget > most) vm.limits.budget = most - (most > 2 ? vm.limits.budget & 31 : 0);
  return pc;
}

// Runs compiled code for as long as it can, and gives what a handler does.
[[gnu::always_inline]] inline Instruction* run(Vm& vm, const void* door, bool is_carried, RawValue value = {}) {
  void* const pc = vm.machine_code.enter(&vm, door, is_carried, reinterpret_cast<std::uintptr_t>(vm.frame), value.tag,
                                         value.payload);
  return pc != nullptr ? sample_soon(vm, static_cast<Instruction*>(pc)) : nullptr;
}

[[gnu::noinline]] Instruction* run_from(Vm& vm, Instruction* pc, bool is_carried) {
  Jit& jit = vm.machine_code.jit != nullptr ? *vm.machine_code.jit : vm.state<Jit>();
  if (!jit.cache->is_usable()) return pc;
  const jit::Onward onward = jit.go_on(pc);
  return onward.door != nullptr ? run(vm, onward.door, is_carried, onward.value) : sample_soon(vm, onward.pc);
}

}  // namespace

Instruction* run_if_hot(Vm& vm, Instruction* pc, bool is_carried) {
  if (vm.settings.jit == JitMode::Off || is_too_early(vm)) return pc;
  const std::uint32_t heat = vm.limits.period_is_short() ? 1 : heat_of_sample;
  return vm.frame->function->is_hot || Jit::heat_up(vm, *vm.frame->function, heat) ? run_from(vm, pc, is_carried)
                                                                                   : sample_soon(vm, pc);
}

Instruction* run_compiled(Vm& vm, Instruction* pc, bool is_carried) {
  const Function& function = *vm.frame->function;
  if (function.compiled_entry != nullptr && pc == function.entry && !function.starts_with_loop)
    return run(vm, function.compiled_entry, is_carried);
  return function.is_hot || Jit::heat_up(vm, *vm.frame->function, 1) ? run_from(vm, pc, is_carried) : pc;
}

Instruction* run_compiled_loop(Vm& vm, Instruction* pc, bool is_carried) {
  const Function& function = *vm.frame->function;
  const jit::Entry* const entry = function.profile != nullptr ? function.profile->at(pc).entry : nullptr;
  if (entry != nullptr && entry->code != nullptr) return run(vm, entry->code, is_carried);
  if (function.is_hot && vm.machine_code.jit->cache->has_room()) return run_from(vm, pc, is_carried);
  pc->variant = 0;
  return pc;
}

Instruction* return_to_compiled(Vm& vm, const void* code, Tag tag, std::int64_t payload, bool is_carried) {
  return run(vm, code, is_carried, {tag, payload});
}

std::size_t machine_code_bytes(const Vm& vm) {
  return vm.machine_code.jit != nullptr ? vm.machine_code.jit->bytes() : 0;
}

void discard_machine_code(Vm& vm) {
  if (vm.machine_code.jit != nullptr) vm.machine_code.jit->discard_code();
}

void break_assumption(Vm& vm, bool& flag) {
  if (std::exchange(flag, true) || vm.machine_code.jit == nullptr) return;
  vm.machine_code.jit->counters.discarded += vm.machine_code.jit->cache->assumption_failed(flag);
}

namespace jit {

Jit::Jit(Vm& engine)
    : vm(engine),
      machine(make_machine()),
      cache(std::make_unique<CodeCache>(engine, *machine, services)),
      shows_counters(is_on(vm, "minphp.jit_counters")),
      started_at_(monotonic_nanoseconds()),
      shows_ir_(*vm.settings.get("minphp.jit_dump") == "ir"),
      shows_code_(is_on(vm, "minphp.jit_dump")),
      writes_perf_map_(is_on(vm, "minphp.jit_perf_map")) {
  vm.machine_code.jit = this;
  vm.machine_code.enter = cache->trampolines.enter;
  if (!cache->is_usable()) vm.settings.jit = JitMode::Off;
}

Jit::~Jit() { vm.machine_code.jit = nullptr; }

std::size_t Jit::bytes() const {
  std::size_t total = cache->bytes();
  for (const auto& each : retired_) total += each->bytes();
  return total;
}

void Jit::discard_code() {
  if (cache->bytes() == 0) return;
  auto fresh = std::make_unique<CodeCache>(vm, *machine, services);
  if (!fresh->is_usable()) return;
  cache->retire();
  retired_.push_back(std::exchange(cache, std::move(fresh)));
  vm.machine_code.enter = cache->trampolines.enter;
  ++counters.evictions;
  full_since_ = tries_to_free_ = 0;
  free_retired();
}

void Jit::free_retired() {
  std::erase_if(retired_, [](const auto& each) { return each->cut_last_ways_in(); });
  if (!retired_.empty()) vm.housekeeping.ask();
}

void Jit::keep_house(Vm& /*engine*/) {
  if (std::exchange(is_due_for_eviction_, false)) discard_code();
  if (retired_.empty()) return;
  // A stack that stays in retired code may do so for long, and looking at every stack takes time.
  constexpr std::uint32_t longest_pause = 1024;
  const bool is_due = std::has_single_bit(++tries_to_free_) || tries_to_free_ % longest_pause == 0;
  is_due ? free_retired() : vm.housekeeping.ask();
}

void Jit::entry_ended(Vm& /*engine*/, EntryEnd /*end*/) { free_retired(); }

void Jit::drop_caches(Vm& /*engine*/) {
  discard_code();
  free_retired();
}

void Jit::show_counters() const {
  std::string text = concat(
      "regions ", counters.regions, "\nrecompiled ", counters.recompiled, "\ndiscarded ", counters.discarded,
      "\nbytes ", counters.bytes, "\nmicroseconds compiling ", counters.compiling_nanoseconds / 1000, "\nevictions ",
      counters.evictions, "\nexits ", counters.exits, "\nobserved ", counters.observed, "\nleft for cold code ",
      counters.left_for_cold_code, "\nleft for lack of room ", counters.left_for_lack_of_room, "\n");
  for (const auto& [title, counts] :
       {std::pair("exits taken:\n", &counters.exits_taken), std::pair("handlers called:\n", &counters.handler_calls)}) {
    std::multimap<std::uint64_t, std::string_view, std::greater<>> by_count;
    for (const auto& [place, count] : *counts) {
      if (count > 0) by_count.emplace(count, place);
    }
    text += title;
    for (const auto& [count, place] : by_count) text += concat("  ", count, " ", place, "\n");
  }
  vm.host.write_log(text);
}

void Jit::shut_down(Vm& /*engine*/, ShutdownPhase phase) {
  if (phase != ShutdownPhase::Resources) return;
  if (shows_counters) show_counters();
  const auto path = writes_perf_map_
                        ? vm.system.resolve_granted(concat("/tmp/perf-", getpid(), ".map"), FileAccess::Write)
                        : std::nullopt;
  if (std::FILE* file = path ? std::fopen(path->c_str(), "wx") : nullptr) {
    std::fwrite(perf_map_.data(), 1, perf_map_.size(), file);
    std::fclose(file);
  }
}

}  // namespace jit
}  // namespace minphp
