#include "vm/jit/x64/runtime.h"

#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstring>

#include "vm/coroutines/switchboard.h"
#include "vm/interpreter/interpreter.h"
#include "vm/interpreter/quick_calls.h"
#include "vm/jit/jit.h"
#include "vm/jit/x64/block_compiler.h"
#include "vm/system/host.h"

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
  if (vm.budget > most) vm.budget = most - (most > 2 ? vm.budget & 31 : 0);
}

std::size_t exact_count(const Facts& facts) { return std::ranges::count_if(facts.tags, fact::has_type); }

std::string hexadecimal(std::uintptr_t number) {
  std::array<char, 16> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), number, 16).ptr};
}

}  // namespace

Instruction* run_if_hot(Vm& vm, Instruction* pc, bool is_carried) {
  if (vm.settings.jit == JitMode::Off) return pc;
  const std::uint32_t heat = vm.period_is_short() ? 1 : heat_of_sample;
  if (Jit::heat_up(vm, *vm.frame->function, heat)) return vm.state<Jit>().run(pc, is_carried);
  sample_soon(vm);
  return pc;
}

Instruction* run_compiled(Vm& vm, Instruction* pc, bool is_carried) {
  Function& function = *vm.frame->function;
  if (function.native_code != nullptr) return vm.jit->run(pc, is_carried);
  return Jit::heat_up(vm, function, 1) ? vm.state<Jit>().run(pc, is_carried) : pc;
}

Instruction* return_to_compiled(Vm& vm, const void* code, Tag tag, std::int64_t payload, bool is_carried) {
  vm.jit->returning = {code, payload, tag};
  return vm.enter_compiled(&vm, vm.frame, vm.jit->trampolines.come_back, is_carried);
}

Jit::Jit(Vm& engine)
    : vm(engine),
      shows_code(is_on(vm, "minphp.jit_dump")),
      shows_counters(is_on(vm, "minphp.jit_counters")),
      writes_perf_map_(is_on(vm, "minphp.jit_perf_map")) {
  vm.jit = this;
  if (memory.is_usable()) {
    trampolines = write_trampolines(memory);
    vm.enter_compiled = trampolines.enter;
  } else {
    vm.settings.jit = JitMode::Off;
  }
}

Jit::~Jit() { vm.jit = nullptr; }

bool Jit::heat_up(const Vm& vm, Function& function, std::uint32_t heat) {
  function.heat = std::min(function.heat + heat, hot);
  return function.heat == hot || vm.settings.jit == JitMode::Always;
}

void Jit::give_records(Function& function) {
  if (function.native_code == nullptr) function.native_code = &records_.emplace_back(function);
}

const void* Jit::leave_to(Instruction* pc) {
  exit_pc = pc;
  sample_soon(vm);
  return trampolines.exit;
}

const void* Jit::make_entry(Instruction* pc) {
  Function& function = *vm.frame->function;
  if (function.native_code == nullptr && !heat_up(vm, function, 1)) {
    ++counters.left_for_cold_code;
    return nullptr;
  }
  give_records(function);
  Stub start{.kind = Stub::Kind::Continue, .function = &function, .pc = pc};
  const void* code = function.native_code->words[pc - function.words.get()].entry = compile(start);
  if (pc == function.entry) function.compiled_entry = code;
  return code;
}

inline const void* Jit::entry_at(Instruction* pc) {
  const Function& function = *vm.frame->function;
  const void* entry =
      function.native_code != nullptr ? function.native_code->words[pc - function.words.get()].entry : nullptr;
  return entry != nullptr ? entry : make_entry(pc);
}

Instruction* Jit::run(Instruction* pc, bool is_carried) {
  const void* code = memory.is_usable() ? entry_at(pc) : nullptr;
  if (code != nullptr) pc = trampolines.enter(&vm, vm.frame, code, is_carried);
  sample_soon(vm);
  return pc;
}

const void* Jit::finish_builtin(Vm* vm, const void* back, Frame* frame, Value* result, bool is_carried) {
  if (vm->switch_target == nullptr) return transfer(vm, minphp::finish_builtin(*vm, *frame, std::move(*result)));
  result->~Value();
  if (!vm->frame->has(Frame::HasExtras)) {
    vm->frame->native_return = back;
    vm->frame->flags |= Frame::HasNativeCaller;
  }
  return is_carried && vm->switchboard().switch_in_place(*result) ? vm->frame->native_return
                                                                  : vm->jit->trampolines.stop;
}

const void* Jit::transfer(Vm* vm, Instruction* pc) {
  while (pc != nullptr && (vm->failed() || --vm->budget <= 0)) [[unlikely]] {
    pc = vm->failed() ? unwind(*vm) : serve_safe_point(*vm, pc);
  }
  Jit& jit = *vm->jit;
  if (pc == nullptr) return jit.trampolines.stop;
  const void* code = jit.entry_at(pc);
  return code != nullptr ? code : jit.leave_to(pc);
}

const void* Jit::find_version(const Function& function, const Instruction* pc, Facts& facts) const {
  if (function.native_code == nullptr) return nullptr;
  const auto found = function.native_code->versions.find(pc);
  if (found == function.native_code->versions.end()) return nullptr;
  const std::vector<NativeCode::Version>& versions = found->second;
  const NativeCode::Version* best = nullptr;
  for (const NativeCode::Version& version : versions) {
    if (version.facts == facts) return version.code;
    const bool fits = version.facts.shared_with(facts) == version.facts;
    if (fits && (best == nullptr || exact_count(version.facts) > exact_count(best->facts))) best = &version;
  }
  if (versions.size() < most_exact_versions) return nullptr;
  if (best != nullptr) return best->code;
  // It keeps what it shares with the nearest version, which is likely to hold for the next jump too.
  const auto likeness = [&facts](const NativeCode::Version& version) {
    return exact_count(version.facts.shared_with(facts));
  };
  facts = versions.size() < most_versions ? facts.shared_with(std::ranges::max(versions, {}, likeness).facts) : Facts();
  return nullptr;
}

std::uint32_t Jit::add_stub(const Stub& stub) {
  stubs.push_back(stub);
  return static_cast<std::uint32_t>(stubs.size() - 1);
}

void Jit::patch(Stub& stub, const void* code) {
  for (const std::uint32_t site : std::exchange(stub.sites, {})) {
    const std::uint32_t distance = memory.offset_of(code) - site;
    std::memcpy(memory.writable(site - sizeof distance), &distance, sizeof distance);
  }
}

const void* Jit::compile(Stub& stub) {
  if (!memory.has_room()) {
    ++counters.left_for_lack_of_room;
    return nullptr;
  }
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
  if (stub.kind == Stub::Kind::Jump) stub.function->native_code->versions[stub.pc].push_back({stub.facts, code});
  BlockCompiler::compile(*this, stub);
  ++counters.blocks;
  if (stub.kind == Stub::Kind::Retry) ++counters.failed_guards;
  if (writes_perf_map_) name_for_perf(stub, start);
  return code;
}

const void* Jit::hit_stub(Vm* vm, Frame* frame, std::uint32_t number) {
  Jit& jit = *vm->jit;
  Stub& stub = jit.stubs[number];
  vm->frame = frame;
  frame->pc = stub.pc;
  if (stub.function->native_code == nullptr && !heat_up(*vm, *stub.function, 1)) {
    ++jit.counters.left_for_cold_code;
    return jit.leave_to(stub.pc);
  }
  jit.give_records(*stub.function);
  const void* code = stub.kind == Stub::Kind::Jump ? jit.find_version(*stub.function, stub.pc, stub.facts) : nullptr;
  if (code == nullptr) code = jit.compile(stub);
  if (code == nullptr) return jit.leave_to(stub.pc);
  jit.patch(stub, code);
  return code;
}

void Jit::name_for_perf(const Stub& stub, std::uint32_t start) {
  const Function& function = *stub.function;
  const std::uint32_t bytes = memory.common_end - start;
  perf_map_ += concat(hexadecimal(reinterpret_cast<std::uintptr_t>(memory.address(start))), " ",
                      hexadecimal(bytes > jump_bytes ? bytes - jump_bytes : bytes), " ",
                      function.name ? function.qualified_name() : "{main}", ":",
                      function.code->lines[stub.pc - function.words.get()], "\n");
}

void Jit::show_counters() const {
  std::string text = concat("functions ", records_.size(), "\nblocks ", counters.blocks, "\nbytes ", memory.common_end,
                            "\nfailed guards ", counters.failed_guards, "\nleft for cold code ",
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
  const auto path =
      writes_perf_map_ ? vm.system.resolve(concat("/tmp/perf-", getpid(), ".map"), FileAccess::Write) : std::nullopt;
  if (std::FILE* file = path ? std::fopen(path->c_str(), "wx") : nullptr) {
    std::fwrite(perf_map_.data(), 1, perf_map_.size(), file);
    std::fclose(file);
  }
}

}  // namespace minphp
