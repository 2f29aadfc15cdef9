// Running instructions one at a time while their profiles fill, and finding the way back into compiled code.
#include "vm/engine/host.h"
#include "vm/interpreter/handlers.h"
#include "vm/interpreter/interpreter.h"
#include "vm/interpreter/listed_calls.h"
#include "vm/jit/runtime/jit.h"
#include "vm/semantics/generator.h"

namespace minphp::jit {
namespace {

// Heat is lost time, in units of about 60 ns. A function is hot once that has come to part of what compiling it would
// take, since going between the interpreter and compiled code costs time too.
constexpr std::uint32_t least_heat = 220;
constexpr std::uint32_t most_heat = 3000;  // What is hot in a long function is seldom more than a part of it.
// With this much, a function is compiled whatever the script has spent on others.
constexpr std::uint32_t sure_heat = 64'000;

std::size_t heat_to_compile(const Function& function) {
  constexpr std::size_t for_word = 7;
  return std::min<std::size_t>(least_heat + (for_word * function.code->lines.size()), most_heat);
}

// Until an instruction has run so often, it is worth observing even if it shows nothing new.
constexpr std::uint32_t few_runs = 16;
// After so many runs, the start or a loop of a function that is not hot has little new to show.
constexpr std::uint32_t enough_runs = 60;
// A callee that is no longer than this is observed with its caller, in case it is worth inlining.
constexpr std::size_t most_words_of_callee = 300;

// Has the interpreter come to the JIT at the header of each loop.
void hand_over_loops(Function& function) {
  for (Instruction* pc = function.entry; pc < function.words.get() + function.code->lines.size();
       pc += length_of(*pc)) {
    Instruction* const header = jump_target(*pc);
    // The interpreter may feed a temporary to an instruction, and then picks the case by the variant.
    if (header != nullptr && header <= pc && header->kind_b() != OperandKind::Temporary &&
        info_of(header->op).family != OpFamily::IntrinsicCall)
      header->variant = Instruction::compiled_variant;
  }
}

bool can_have_door(const Frame& frame) {
  return !frame.has(Frame::IsGenerator | Frame::IsScript | Frame::HasExtras | Frame::IsEntry | Frame::AsksPresence);
}

// Keeps the caches for as long as the runtime holds addresses in them.
class Pin {
 public:
  explicit Pin(Vm& vm) : vm_(vm) { ++vm.machine_code.pins; }
  Pin(const Pin&) = delete;
  Pin& operator=(const Pin&) = delete;
  ~Pin() { --vm_.machine_code.pins; }

 private:
  Vm& vm_;
};

}  // namespace

bool Jit::heat_up(const Vm& vm, Function& function, std::uint32_t heat) {
  function.heat = std::min(function.heat + heat, sure_heat);
  return (function.heat >= least_heat && function.heat >= heat_to_compile(function)) ||
         vm.settings.jit == JitMode::Always;
}

Profile* Jit::profile_to_observe(bool has_followed) {
  const Frame& frame = *vm.frame;
  Function& function = *frame.function;
  if (function.is_hot) return function.profile;
  // Discarded code may still be returned into while a debugger watches, and nothing may then turn hot.
  if (vm.host.watcher != nullptr) return nullptr;
  const bool turns_hot = heat_up(vm, function, 1) && (function.heat >= sure_heat || can_afford_more());
  has_followed =
      has_followed || (frame.has(Frame::HasCompiledCaller) && frame.compiled_return == cache->landings.come_back);
  if (!turns_hot && !(has_followed && function.code->lines.size() <= most_words_of_callee)) return nullptr;
  if (function.profile == nullptr && !cache->has_room()) {
    note_lack_of_room();
    return nullptr;
  }
  Profile& profile = cache->profile_of(function);
  if (profile.is_too_large) return nullptr;
  if (turns_hot) {
    function.is_hot = true;
    hand_over_loops(function);
    ++hot_functions_;
  }
  return &profile;
}

Onward Jit::leave_to_interpreter(Instruction* pc) {
  ++counters.left_for_cold_code;
  return {.pc = pc};
}

Onward Jit::deliver(std::uint32_t flags, RawValue result) {
  // A hidden function has finished the work of a built-in, which compiled code may have called.
  Frame& builtin = *vm.frame;
  if ((flags & Frame::IsEntry) == 0 && !builtin.has_instructions() && builtin.has(Frame::HasCompiledCaller) &&
      can_have_door(builtin) && !vm.failed()) {
    const Pin pin(vm);
    const void* const door = builtin.compiled_return;
    flags = builtin.flags;
    pop_frame(vm, builtin);
    if (!vm.failed()) return {.door = door, .value = result};
  }
  return {.pc = deliver_result(vm, flags, result)};
}

Onward Jit::step(Instruction* pc) {
  Frame& frame = *vm.frame;
  frame.pc = pc;
  const Handler handler = general_handlers[static_cast<std::size_t>(pc->op)];
  const bool returns = pc->op == Op::Return || pc->op == Op::MakeGenerator;
  const bool is_awaited =
      returns && can_have_door(frame) && (frame.has(Frame::HasCompiledCaller) || frame.function->is_hidden);
  if (!is_awaited) return {.pc = handler(Site(vm, frame, *pc))};

  // As an entry frame, it leaves its result for compiled code instead of finishing its caller's instruction.
  const Pin pin(vm);
  const std::uint32_t flags = frame.flags;
  const void* const door = frame.compiled_return;
  frame.flags |= Frame::IsEntry;
  if (handler(Site(vm, frame, *pc)) != nullptr) {
    frame.flags &= ~Frame::IsEntry;
    return {.pc = pc};
  }
  if (vm.failed()) return {.pc = pc};
  // The door may be the landing of a retired cache, which reads them.
  frame.flags = flags;
  const RawValue result = vm.returned.leak();
  return (flags & Frame::HasCompiledCaller) != 0 && door != cache->landings.come_back
             ? Onward{.door = door, .value = result}
             : deliver(flags, result);
}

Onward Jit::start() {
  const Function& function = *vm.frame->function;
  Profile* const profile = profile_to_observe(false);
  const void* const code = profile != nullptr ? visit(cache->start_of(*profile)) : nullptr;
  return code != nullptr ? Onward{code} : go_on(function.entry, profile != nullptr);
}

Onward Jit::resume(RawValue sent) {
  Frame& frame = *vm.frame;
  Instruction* const stop = frame.pc;
  if (!stop->has(Instruction::discards_result)) {
    Profile* const profile = profile_to_observe(false);
    if (profile != nullptr) {
      note_result(*profile, frame, *stop);
      if (const void* code = visit(cache->resumption_at(*profile, stop))) return {.door = code, .value = sent};
    }
    Value borrowed = Value::adopt(sent);
    receive(vm, frame, borrowed);
    static_cast<void>(borrowed.leak());
    return go_on(stop + 1, profile != nullptr);
  }
  return go_on(stop + 1);
}

const void* Jit::code_at(Profile& profile, Instruction* pc, bool has_arrived) {
  const Seen& seen = profile.at(pc);
  if (profile.function.is_hot && (has_arrived || seen.is_loop_header)) return visit(cache->entry_at(profile, pc));
  return seen.entry != nullptr ? seen.entry->code : nullptr;
}

Onward Jit::go_on(Instruction* pc, bool must_step, bool is_detour) {
  // Whether the instruction is worth an entry of its own. Otherwise only a loop's header is.
  bool has_arrived = true;
  // Whether the observer has been in this frame, or has come from its caller.
  bool has_followed = must_step;
  int dull_steps = 0;
  for (;;) {
    if (pc != nullptr && !vm.failed() && --vm.limits.budget <= 0) [[unlikely]] {
      pc = serve_safe_point(vm, pc);
    }
    if (pc != nullptr && vm.failed()) [[unlikely]] {
      pc = unwind(vm);
      has_arrived = true;
      has_followed = must_step = false;
      continue;
    }
    if (pc == nullptr) return {};
    Frame& frame = *vm.frame;
    Profile* const profile = profile_to_observe(has_followed);
    if (profile == nullptr) return leave_to_interpreter(pc);
    if (const void* code =
            must_step ? nullptr : code_at(*profile, pc, has_arrived && (!is_detour || pc == frame.function->entry)))
      return {.door = code};
    Seen& seen = profile->at(pc);
    const bool is_known = !frame.function->is_hot && (has_arrived || seen.is_loop_header) && seen.runs > enough_runs;
    if (!must_step && (is_known || (is_detour && dull_steps >= 2) || (seen.entry != nullptr && !cache->has_room())))
      return leave_to_interpreter(pc);

    const std::uint8_t news = seen.news;
    observe(vm, *profile, frame, *pc, *cache);
    dull_steps = seen.news == news && seen.runs > few_runs ? dull_steps + 1 : 0;
    ++counters.observed;
    const std::uint64_t generation = counters.evictions;
    const Instruction* const after = pc + length_of(*pc);
    const OpInfo& info = info_of(pc->op);
    const Onward onward = step(pc);
    if (onward.door != nullptr) return onward;
    pc = onward.pc;
    const bool is_same_frame = vm.frame == &frame;
    const bool has_entered =
        !is_same_frame && !info.has(effect::returns | effect::yields) && pc != nullptr && !vm.failed();
    if (generation == counters.evictions && !vm.failed()) {
      if (has_entered && !seen.has(Seen::EnteredFrame)) {
        seen.events |= Seen::EnteredFrame;
        ++seen.news;
        ++profile->call_count;
      }
      if (has_entered && info.has(effect::calls) && info.family != OpFamily::GeneratorMethod &&
          vm.frame->function == &profile->function)
        profile->calls_itself = true;
      if (is_same_frame && pc != after) ++seen.jumps;
    }
    // If the interpreter or compiled code runs the callee, it is to hand the caller back.
    if (Frame* const callee = vm.frame; has_entered && !(is_detour && dull_steps > 0) && can_have_door(*callee) &&
                                        !callee->has(Frame::HasCompiledCaller)) {
      callee->flags |= Frame::HasCompiledCaller;
      callee->compiled_return = cache->landings.come_back;
    }
    has_arrived = has_entered && pc == vm.frame->function->entry;
    has_followed = is_same_frame || has_entered || info.family == OpFamily::Generator;
    must_step = false;
  }
}

}  // namespace minphp::jit
