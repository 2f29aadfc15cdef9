#include "vm/jit/x64/runtime.h"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdio>
#include <cstring>

#include "vm/engine/host.h"
#include "vm/engine/upcalls.h"
#include "vm/interpreter/interpreter.h"
#include "vm/interpreter/listed_calls.h"
#include "vm/jit/x64/block_compiler.h"
#include "vm/scheduling/switchboard.h"

namespace minphp {
namespace {

// Compiling an instruction costs about as much as interpreting it a few thousand times.
constexpr std::int32_t ticks_between_samples = 1000;
constexpr std::uint32_t heat_of_sample = 64;
constexpr std::uint32_t hot = 256;
constexpr std::size_t most_exact_versions = 4;
constexpr std::size_t most_versions = 12;
constexpr std::uint32_t jump_bytes = 5;

bool is_on(const Vm& vm, std::string_view setting) { return setting_is_on(*vm.settings.get(setting)); }

void sample_soon(Vm& vm) {
  // It keeps the low bits, by which the engine varies its period.
  const std::int32_t most = vm.settings.jit == JitMode::Always ? 2 : ticks_between_samples;
  if (vm.limits.budget > most) vm.limits.budget = most - (most > 2 ? vm.limits.budget & 31 : 0);
}

std::size_t exact_count(const Facts& facts) { return std::ranges::count_if(facts.tags, fact::has_type); }

std::string hexadecimal(std::uintptr_t number) {
  std::array<char, 16> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), number, 16).ptr};
}

}  // namespace

Instruction* run_if_hot(Vm& vm, Instruction* pc, bool is_carried) {
  if (vm.settings.jit == JitMode::Off) return pc;
  const std::uint32_t heat = vm.limits.period_is_short() ? 1 : heat_of_sample;
  if (Jit::heat_up(vm, *vm.frame->function, heat)) return vm.state<Jit>().run(pc, is_carried);
  sample_soon(vm);
  return pc;
}

Instruction* run_compiled(Vm& vm, Instruction* pc, bool is_carried) {
  Function& function = *vm.frame->function;
  if (function.jit_records != nullptr) return vm.machine_code.jit->run(pc, is_carried);
  return Jit::heat_up(vm, function, 1) ? vm.state<Jit>().run(pc, is_carried) : pc;
}

Instruction* return_to_compiled(Vm& vm, const void* code, Tag tag, std::int64_t payload, bool is_carried) {
  vm.machine_code.jit->returning = {code, payload, tag};
  return vm.machine_code.enter(&vm, vm.frame, vm.machine_code.jit->cache->trampolines.come_back, is_carried);
}

std::size_t machine_code_bytes(const Vm& vm) {
  return vm.machine_code.jit != nullptr ? vm.machine_code.jit->bytes() : 0;
}

void discard_machine_code(Vm& vm) {
  if (vm.machine_code.jit != nullptr) vm.machine_code.jit->discard_code();
}

Jit::Jit(Vm& engine)
    : vm(engine),
      cache(std::make_unique<CodeCache>(engine)),
      shows_code(is_on(vm, "minphp.jit_dump")),
      shows_counters(is_on(vm, "minphp.jit_counters")),
      writes_perf_map_(is_on(vm, "minphp.jit_perf_map")) {
  vm.machine_code.jit = this;
  if (cache->memory.is_usable()) {
    vm.machine_code.enter = cache->trampolines.enter;
  } else {
    vm.settings.jit = JitMode::Off;
  }
}

Jit::~Jit() { vm.machine_code.jit = nullptr; }

bool Jit::heat_up(const Vm& vm, Function& function, std::uint32_t heat) {
  function.heat = std::min(function.heat + heat, hot);
  return function.heat == hot || vm.settings.jit == JitMode::Always;
}

std::size_t Jit::bytes() const {
  std::size_t total = cache->bytes();
  for (const auto& each : retired_) total += each->bytes();
  return total;
}

void Jit::discard_code() {
  if (cache->bytes() == 0) return;
  auto fresh = std::make_unique<CodeCache>(vm);
  if (!fresh->memory.is_usable()) return;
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

// Compiling the same code over and over would be slower than interpreting some of it. So a full cache stays for several
// times as long as it took to fill.
void Jit::note_lack_of_room() {
  constexpr std::int64_t nanoseconds_for_each_block = 50'000;
  constexpr std::uint32_t refusals_between_looks = 64;
  ++counters.left_for_lack_of_room;
  if (++refusals_ % refusals_between_looks != 0) return;
  const std::int64_t now = monotonic_nanoseconds();
  if (full_since_ == 0) full_since_ = now;
  if (now - full_since_ <= nanoseconds_for_each_block * static_cast<std::int64_t>(cache->blocks)) return;
  is_due_for_eviction_ = true;
  vm.housekeeping.ask();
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

void Jit::give_records(Function& function) {
  if (function.jit_records == nullptr) ++counters.functions;
  cache->give_records(function);
}

const void* Jit::leave_to(Instruction* pc) {
  exit_pc = pc;
  sample_soon(vm);
  return cache->trampolines.exit;
}

const void* Jit::make_entry(Instruction* pc) {
  Function& function = *vm.frame->function;
  if (function.jit_records == nullptr && !heat_up(vm, function, 1)) {
    ++counters.left_for_cold_code;
    return nullptr;
  }
  if (!may_compile()) return nullptr;
  give_records(function);
  Stub start{.kind = Stub::Kind::Continue, .function = &function, .pc = pc};
  const void* code = function.jit_records->words[pc - function.words.get()].entry = compile(start);
  if (pc == function.entry) function.compiled_entry = code;
  return code;
}

inline const void* Jit::entry_at(Instruction* pc) {
  const Function& function = *vm.frame->function;
  const void* entry =
      function.jit_records != nullptr ? function.jit_records->words[pc - function.words.get()].entry : nullptr;
  return entry != nullptr ? entry : make_entry(pc);
}

Instruction* Jit::run(Instruction* pc, bool is_carried) {
  const void* code = cache->memory.is_usable() ? entry_at(pc) : nullptr;
  if (code != nullptr) pc = vm.machine_code.enter(&vm, vm.frame, code, is_carried);
  sample_soon(vm);
  return pc;
}

const void* Jit::finish_builtin(Vm* vm, const void* back, Frame* frame, Value* result, bool is_carried,
                                const void* back_from_hidden) {
  if (vm->coroutines.switch_target == nullptr) {
    if (!vm->frame->function->is_hidden) return transfer(vm, minphp::finish_builtin(*vm, *frame, result->leak()));
    vm->frame->compiled_return = back_from_hidden;
    vm->frame->flags |= Frame::HasCompiledCaller;
    return transfer(vm, vm->frame->pc);
  }
  result->~Value();
  if (!vm->frame->has(Frame::HasExtras)) {
    vm->frame->compiled_return = back;
    vm->frame->flags |= Frame::HasCompiledCaller;
  }
  // The other coroutine's frame gives up its flag before its built-in is finished.
  ++vm->machine_code.pins;
  const bool has_switched = is_carried && vm->coroutines.switchboard->switch_in_place(*result);
  --vm->machine_code.pins;
  return has_switched ? vm->frame->compiled_return : vm->machine_code.jit->cache->trampolines.stop;
}

const void* Jit::transfer(Vm* vm, Instruction* pc) {
  while (pc != nullptr && (vm->failed() || --vm->limits.budget <= 0)) [[unlikely]] {
    pc = vm->failed() ? unwind(*vm) : serve_safe_point(*vm, pc);
  }
  Jit& jit = *vm->machine_code.jit;
  if (pc == nullptr) return jit.cache->trampolines.stop;
  const void* code = jit.entry_at(pc);
  return code != nullptr ? code : jit.leave_to(pc);
}

const void* Jit::find_version(const Function& function, const Instruction* pc, Facts& facts) const {
  if (function.jit_records == nullptr) return nullptr;
  const auto found = function.jit_records->versions.find(pc);
  if (found == function.jit_records->versions.end()) return nullptr;
  const std::vector<JitRecords::Version>& versions = found->second;
  const JitRecords::Version* best = nullptr;
  for (const JitRecords::Version& version : versions) {
    if (version.facts == facts) return version.code;
    const bool fits = version.facts.shared_with(facts) == version.facts;
    if (fits && (best == nullptr || exact_count(version.facts) > exact_count(best->facts))) best = &version;
  }
  if (versions.size() < most_exact_versions) return nullptr;
  if (best != nullptr) return best->code;
  // It keeps what it shares with the nearest version, which is likely to hold for the next jump too.
  const auto likeness = [&facts](const JitRecords::Version& version) {
    return exact_count(version.facts.shared_with(facts));
  };
  facts = versions.size() < most_versions ? facts.shared_with(std::ranges::max(versions, {}, likeness).facts) : Facts();
  return nullptr;
}

void Jit::patch(Stub& stub, const void* code) {
  CodeMemory& memory = cache->memory;
  if (!memory.make_writable()) return;
  for (const std::uint32_t site : std::exchange(stub.sites, {})) {
    const std::uint32_t distance = memory.offset_of(code) - site;
    std::memcpy(memory.writable(site - sizeof distance), &distance, sizeof distance);
  }
}

bool Jit::may_compile() {
  if (cache->has_room() && cache->memory.make_writable()) return true;
  note_lack_of_room();
  return false;
}

const void* Jit::compile(Stub& stub) {
  CodeMemory& memory = cache->memory;
  if (BlockCompiler::waits_for_cache(vm, stub)) {
    ++counters.left_to_fill_caches;
    return nullptr;
  }
  // A block that follows the jump to it takes that jump's place, so the path that ran first is straight.
  const std::uint32_t end = memory.common_end;
  Stub* const other = stub.otherwise;
  if (other != nullptr && other->sites == std::vector{end} && stub.sites == std::vector{end - jump_bytes}) {
    std::uint8_t* const jump = memory.writable(end - jump_bytes);
    std::uint32_t distance = 0;
    std::memcpy(&distance, jump + 1, sizeof distance);
    distance += jump_bytes;
    std::memcpy(jump - sizeof distance, &distance, sizeof distance);
    jump[-5] ^= 1;  // the opposite condition
    std::swap(other->sites, stub.sites);
  }
  const bool is_unconditional =
      stub.kind <= Stub::Kind::Continue && stub.sites == std::vector{end} &&
      (other != nullptr ? other->sites == std::vector{end - jump_bytes} : *memory.writable(end - jump_bytes) == 0xe9);
  if (is_unconditional) {
    memory.common_end -= jump_bytes;
    stub.sites.clear();
  }
  const std::uint32_t start = memory.common_end;
  const void* code = memory.address(start);
  if (stub.kind == Stub::Kind::Jump) cache->add_version(stub, code);
  BlockCompiler::compile(*this, stub);
  cache->settle_charge();
  ++cache->blocks;
  ++counters.blocks;
  counters.bytes += std::max(memory.common_end, end) - end;
  if (stub.kind == Stub::Kind::Retry) ++counters.failed_guards;
  if (writes_perf_map_) name_for_perf(stub, start);
  return code;
}

const void* Jit::hit_stub(Vm* vm, Frame* frame, std::uint32_t number, CodeCache* cache) {
  Jit& jit = *vm->machine_code.jit;
  vm->frame = frame;
  if (cache->is_retired()) return jit.leave_to(frame->pc = cache->instruction_of_retired_stub(number));
  Stub& stub = cache->stubs[number];
  frame->pc = stub.pc;
  if (stub.function->jit_records == nullptr && !heat_up(*vm, *stub.function, 1)) {
    ++jit.counters.left_for_cold_code;
    return jit.leave_to(stub.pc);
  }
  const void* code = stub.kind == Stub::Kind::Jump ? jit.find_version(*stub.function, stub.pc, stub.facts) : nullptr;
  if (code == nullptr && jit.may_compile()) {
    jit.give_records(*stub.function);
    code = jit.compile(stub);
  }
  if (code == nullptr) return jit.leave_to(stub.pc);
  jit.patch(stub, code);
  return code;
}

void Jit::name_for_perf(const Stub& stub, std::uint32_t start) {
  const Function& function = *stub.function;
  const CodeMemory& memory = cache->memory;
  const std::uint32_t bytes = memory.common_end - start;
  perf_map_ += concat(hexadecimal(reinterpret_cast<std::uintptr_t>(memory.address(start))), " ",
                      hexadecimal(bytes > jump_bytes ? bytes - jump_bytes : bytes), " ",
                      function.name ? function.qualified_name() : "{main}", ":",
                      function.code->lines[stub.pc - function.words.get()], "\n");
}

void Jit::show_counters() const {
  std::string text =
      concat("functions ", counters.functions, "\nblocks ", counters.blocks, "\nbytes ", counters.bytes, "\nevictions ",
             counters.evictions, "\nfailed guards ", counters.failed_guards, "\nleft for cold code ",
             counters.left_for_cold_code, "\nleft to fill caches ", counters.left_to_fill_caches,
             "\nleft for lack of room ", counters.left_for_lack_of_room, "\nhandlers called:\n");
  std::multimap<std::uint64_t, std::string_view, std::greater<>> by_count;
  for (const auto& [place, count] : counters.handler_calls) by_count.emplace(count, place);
  for (const auto& [count, place] : by_count) text += concat("  ", count, " ", place, "\n");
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

}  // namespace minphp
