// When a region is compiled, and the steps from its entry to its code.
#include <charconv>

#include "vm/engine/host.h"
#include "vm/jit/passes/passes.h"
#include "vm/jit/runtime/jit.h"
#include "vm/jit/translate/translate.h"

namespace minphp::jit {
namespace {

// Before an entry is compiled.
constexpr std::uint32_t visits_of_start = 16;
constexpr std::uint32_t visits_of_loop = 80;
constexpr std::uint32_t visits_of_others = 200;
// In nanoseconds, roughly.
constexpr std::int64_t cost_of_observing = 45;  // an instruction
constexpr std::int64_t cost_of_function = 150'000;
constexpr std::int64_t cost_of_exit = 350;
constexpr std::int64_t cost_of_interpreting = 5;  // an instruction

std::string name_of(const Entry& entry) {
  const Function& function = entry.profile->function;
  return concat(function.name ? function.qualified_name() : "{main}", ":",
                function.code->lines[entry.pc - function.words.get()]);
}

std::string hexadecimal(std::uintptr_t number) {
  std::array<char, 16> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), number, 16).ptr};
}

// Keeps only the exits that the code has, and says in their steps where each value is.
void finish_exits(ir::Graph& graph, const Allocation& allocation, Region& region) {
  std::vector<bool> is_used(graph.exits.size());
  for (const ir::BlockId block : allocation.layout) {
    for (const ir::Id id : graph.blocks[block].nodes) is_used[graph[id].exit] = true;
  }
  is_used[0] = false;
  std::vector<Step::Operand> places(graph.nodes.size());
  const auto place_of = [&](ir::Id id) {
    const auto [kind, number] = allocation.locations[id];
    if (kind != Location::Kind::Constant) {
      return static_cast<Step::Operand>(number + (kind == Location::Kind::Spill           ? Step::first_spill
                                                  : kind == Location::Kind::FloatRegister ? Step::first_float
                                                                                          : 0));
    }
    if (places[id] == 0) region.constants.push_back(number);
    return places[id] != 0
               ? places[id]
               : places[id] = static_cast<Step::Operand>(Step::first_constant + region.constants.size() - 1);
  };

  const std::vector<Exit> exits = std::exchange(region.exits, {});
  const std::vector<Step> steps = std::exchange(region.steps, {});
  region.exits.reserve(std::ranges::count(is_used, true));
  for (ir::ExitId id = 1; id < graph.exits.size(); ++id) {
    if (!is_used[id]) continue;
    Exit& exit = region.exits.emplace_back(exits[id - 1]);
    graph.exits[id].record = &exit;
    for (Step step : std::span(steps).subspan(std::exchange(exit.first_step, region.steps.size()), exit.step_count)) {
      for (Step::Operand* operand : {&step.x, &step.y}) {
        if (*operand >= Step::first_constant) *operand = place_of(graph.values_of(id)[*operand - Step::first_constant]);
      }
      region.steps.push_back(step);
    }
  }
  region.steps.shrink_to_fit();
}

// What the next region of the entry should do otherwise, given the exits that have been costly in this one.
void learn_from_exits(const Region& region) {
  std::uint64_t total = 0;
  for (const Exit& exit : region.exits) total += exit.taken;
  for (const Exit& exit : region.exits) {
    if (exit.taken == 0 || std::uint64_t{exit.taken} * 8 < total) continue;
    Seen& seen = exit.profile->at(exit.instruction);
    if (exit.reason == Exit::Reason::Guess) region.entry->forbids_guessing = true;
    if (exit.reason == Exit::Reason::Hoisted) region.entry->forbids_hoisting = true;
    if (exit.reason == Exit::Reason::Release) {
      seen.trouble = Seen::Trouble::General;
      if (exit.sequel >= Exit::Sequel::Return || info_of(exit.instruction->op).has(effect::yields))
        exit.profile->runs_destructors = true;
    } else if (exit.reason == Exit::Reason::Check && seen.copies > 0 && !seen.has(Seen::Shared)) {
      seen.events |= Seen::Shared;
    } else if ((exit.reason == Exit::Reason::Check && seen.news == exit.news) || exit.reason == Exit::Reason::Builtin) {
      seen.trouble = exit.trouble == Seen::Trouble::None ? std::max(seen.trouble, Seen::Trouble::Irregular)
                                                         : Seen::Trouble::General;
    }
  }
}

}  // namespace

// In its first 22 ms a script spends about a millisecond here, and what its compiled code has saved. After that it may
// spend two thirds of its time.
bool Jit::can_afford_more() {
  constexpr std::int64_t free_of_charge = 700'000;
  constexpr std::int64_t saved_by_sample = 10'000;
  constexpr std::int64_t youth = 22'000'000;
  constexpr std::uint32_t asks_between_looks = 8;
  // A function that has only just become hot has yet to be paid for.
  const std::int64_t spent = std::max(counters.compiling_nanoseconds, cost_of_function * hot_functions_) +
                             (cost_of_observing * static_cast<std::int64_t>(counters.observed));
  if (spent >= allowance_ && times_asked_++ % asks_between_looks == 0) {
    const std::int64_t age = monotonic_nanoseconds() - started_at_;
    allowance_ =
        free_of_charge + (age / 50) + (saved_by_sample * samples_) + (std::max<std::int64_t>(age - youth, 0) * 2 / 3);
  }
  return spent < allowance_ || vm.settings.jit == JitMode::Always;
}

const void* Jit::visit(Entry& entry) {
  if (entry.code != nullptr) return entry.code;
  Profile& profile = *entry.profile;
  // A loop that ends soon is better compiled with the rest of its function, at the next call.
  if (profile.at(entry.pc).is_loop_header && entry.kind == Entry::Kind::Middle) {
    const std::uint32_t call = profile.at(profile.function.entry).runs;
    if (entry.pc != profile.function.entry && std::exchange(entry.call, call) != call) entry.visits = 0;
    if (profile.start != nullptr && entry.visits % 8 == 7) ++profile.start->visits;
  }
  // A generator is better compiled into its consumer, which so gets the first turn.
  std::uint32_t needed = entry.kind == Entry::Kind::Start                                            ? visits_of_start
                         : profile.at(entry.pc).is_loop_header && !vm.frame->has(Frame::IsGenerator) ? visits_of_loop
                                                                                                     : visits_of_others;
  if (entry.compilations > 0) needed = (needed / 4) << std::min(entry.compilations / 4, 16U);
  if (vm.settings.jit == JitMode::Always) needed = 2U << std::min(entry.compilations / 2, 16U);
  if (++entry.visits < needed) return nullptr;
  cache->has_room() ? compile(entry) : note_lack_of_room();
  return entry.code;
}

void Jit::count_loss(Exit& exit, std::uint64_t observed) {
  Region& region = *exit.region;
  ++counters.exits;
  if (shows_counters) {
    const Function& function = exit.profile->function;
    constexpr std::string_view reasons[] = {"check",      "guess",    "hoisted check", "unseen",
                                            "destructor", "built-in", "safe point",    "end"};
    ++counters.exits_taken[concat(reasons[static_cast<std::size_t>(exit.reason)], " at ",
                                  info_of(exit.instruction->op).name, " ", function.code->file->path, ":",
                                  function.code->lines[exit.instruction - function.words.get()], " in ",
                                  name_of(*region.entry))];
  }
  // Nothing better could be compiled for a variable whose assignment needs its handler.
  const bool is_inevitable = exit.reason == Exit::Reason::Check && exit.sequel == Exit::Sequel::Give &&
                             exit.profile->at(exit.instruction).news == exit.news;
  if (exit.reason >= Exit::Reason::Step || is_inevitable || region.entry->region != &region) return;
  ++exit.taken;
  const std::int64_t loss = cost_of_exit + (cost_of_observing * static_cast<std::int64_t>(observed)) +
                            (cost_of_interpreting * region.entry->profile->seen_count);
  const bool buys_hoisting =
      exit.reason == Exit::Reason::Hoisted || (exit.profile->at(exit.instruction).copies > 0 && !region.is_hasty);
  // Losses of up to a four-hundredth of the time are forgotten. Hoisting is worth much more than that.
  const std::int64_t now = monotonic_nanoseconds();
  region.losses = std::max<std::int64_t>(region.losses - ((now - std::exchange(region.last_exit_at, now)) / 400), 0) +
                  (loss / (buys_hoisting ? 64 : 1));
  const bool is_eager = vm.settings.jit == JitMode::Always && region.entry->compilations < 4;
  if (is_eager ? exit.taken < 2 : region.losses < region.cost) return;
  learn_from_exits(region);
  CodeCache::unlink(region);
}

void Jit::count_sample(Region& region) {
  ++samples_;
  // The longer it took to compile, the longer it must have run.
  const std::int64_t many = 48 + (region.cost / 4000);
  if (!region.could_be_better || ++region.samples < many ||
      monotonic_nanoseconds() - region.compiled_at < 50 * region.cost)
    return;
  region.entry->deserves_care = true;
  CodeCache::unlink(region);
}

// Compiling the same code over and over would be slower than interpreting some of it. So a full cache stays for several
// times as long as it took to fill.
void Jit::note_lack_of_room() {
  constexpr std::uint32_t refusals_between_looks = 64;
  ++counters.left_for_lack_of_room;
  if (++refusals_ % refusals_between_looks != 0) return;
  const std::int64_t now = monotonic_nanoseconds();
  if (full_since_ == 0) full_since_ = now;
  if (now - full_since_ <= 8 * cache->cost) return;
  is_due_for_eviction_ = true;
  vm.housekeeping.ask();
}

void Jit::name_for_perf(const Entry& entry, std::size_t bytes) {
  perf_map_ += concat(hexadecimal(reinterpret_cast<std::uintptr_t>(entry.code)), " ", hexadecimal(bytes), " ",
                      name_of(entry), "\n");
}

void Jit::compile(Entry& entry) {
  const std::int64_t start = monotonic_nanoseconds();
  const std::size_t used = cache->memory.used();
  std::string log;
  // A program with much warm code gains more from having all of it compiled than from having some of it compiled well.
  // And a generator may well be about to be inlined.
  constexpr std::size_t careful_bytes = 40'000;
  constexpr std::uint32_t few_functions = 8;
  const bool has_much_code =
      used > careful_bytes || (hot_functions_ > few_functions && vm.settings.jit != JitMode::Always);
  const bool is_hasty = !entry.deserves_care &&
                        (has_much_code || (vm.frame->has(Frame::IsGenerator) && vm.settings.jit != JitMode::Always));
  TranslationOptions options{.is_hasty = is_hasty,
                             .stays_small = !entry.deserves_care && vm.settings.jit != JitMode::Always,
                             .takes_every_exit = vm.probes.takes_every_exit,
                             .handler_counts = shows_counters ? &counters.handler_calls : nullptr};
  for (const bool is_frugal : {false, true}) {
    options.is_frugal = is_frugal;
    Translation translation = translate(vm, *cache, entry, *vm.frame, options);
    ir::Graph& graph = translation.graph;
    const auto report = [&](std::string_view stage) {
      if (shows_ir_) log += concat("; ", name_of(entry), ", after ", stage, "\n", ir::to_text(graph), "\n");
#ifndef NDEBUG
      if (const std::string flaw = ir::find_flaw(graph); !flaw.empty()) {
        std::fputs(concat(ir::to_text(graph), name_of(entry), ", after ", stage, ": ", flaw, "\n").c_str(), stderr);
        assert(false && "each pass leaves the IR sound");
      }
#endif
    };
    report("translating");
    const ir::Flow flow(graph);
    for (const Pass& pass : passes) {
      if ((pass.needs_loops || (is_hasty && pass.is_costly)) && flow.loops.empty()) continue;
      pass.run(graph, flow);
      report(pass.name);
    }
    const std::optional<Allocation> allocation = allocate_registers(graph, flow, machine->registers());
    if (!allocation) continue;
    finish_exits(graph, *allocation, *translation.region);
    if (shows_code_) log += concat("; ", name_of(entry), "\n");
    const void* const code =
        write_region(*machine, cache->memory, cache->trampolines, graph, *allocation, shows_code_ ? &log : nullptr);
    if (code == nullptr) continue;
    Region& region = cache->add_region(std::move(translation.region), code);
    for (const bool* flag : translation.assumptions) cache->assume_false(*flag, region);
    region.cost = monotonic_nanoseconds() - start;
    region.is_hasty = is_hasty;
    region.could_be_better = region.could_be_better || is_hasty;
    region.compiled_at = start;
    break;
  }
  // What cannot be compiled is left to the interpreter for good.
  Profile& profile = *entry.profile;
  if (entry.code == nullptr) {
    profile.is_too_large = true;
    profile.function.is_hot = false;
  }
  if (writes_perf_map_ && entry.code != nullptr) name_for_perf(entry, cache->memory.used() - used);
  ++(entry.compilations++ == 0 ? counters.regions : counters.recompiled);
  counters.bytes += cache->memory.used() - used;
  const std::int64_t cost = monotonic_nanoseconds() - start;
  cache->cost += cost;
  counters.compiling_nanoseconds += cost;
  if (!log.empty()) vm.host.write_log(log);
}

}  // namespace minphp::jit
