// The order in which paths are translated, and how one goes on.
#include "vm/jit/translate/translator.h"

#include "vm/jit/translate/instructions.h"

namespace minphp::jit {
namespace {

// The closures and generators that the value is or holds.
class Sampler {
 public:
  Sampler(const Vm& vm, CodeCache& cache, Findings& findings) : vm_(vm), cache_(cache), findings_(findings) {}

  const Likeness* likeness_of(const Value& slot) {
    const Value& value = slot.is_counted() ? slot.dereferenced() : slot;
    if (!value.is_object() || known_.size() == most_samples) return nullptr;
    Object& object = value.as_object();
    const bool is_closure = &object.klass() == vm_.registry.closure_class;
    if (!is_closure && &object.klass() != vm_.registry.generator_class) return nullptr;
    const auto [place, is_new] = known_.try_emplace(&object);
    if (!is_new) return place->second;
    Likeness& likeness = findings_.likenesses.emplace_back();
    likeness.function = is_closure ? object.state<Closure>().function : object.state<Generator>().frame().function;
    cache_.hold(likeness.function->unit);
    // A generator's first two slots are the start of its frame, and the fourth has the closure.
    if (is_closure) likeness.slots.push_back(nullptr);
    for (std::uint32_t index = is_closure ? 0 : 2; index < object.slot_count; ++index)
      likeness.slots.push_back(!is_closure && index == 3 ? nullptr : likeness_of(object.slot(index)));
    return known_[&object] = &likeness;
  }

 private:
  static constexpr std::size_t most_samples = 64;

  const Vm& vm_;
  CodeCache& cache_;
  Findings& findings_;
  std::map<const Object*, const Likeness*> known_;
};

// What a caller has made sure of.
void assume_parameters(Translator& t) {
  const Function& function = t.function();
  const FunctionCode& code = *function.code;
  for (std::uint32_t index = 0; index < function.local_count; ++index) {
    Slot& slot = t.state.slots[t.top().first + first_local_index + index];
    if (index >= code.parameters.size() + function.capture_count && index != code.rest_slot()) {
      slot = Tracker::fresh_slot(t.of_tag(tag::undefined));
    } else if (index < function.fixed_count && !function.is_hidden &&
               !code.parameters[index].is(modifier::by_reference)) {
      slot.types = types::of_declaration(code.parameters[index].type);
      know_declared_class(t, slot, function.parameter_types[index]);
    }
  }
}

}  // namespace

Translation translate(Vm& vm, CodeCache& cache, Entry& entry, const Frame& frame, TranslationOptions options) {
  constexpr int most_tries = 8;
  Findings findings;
  Translator::Widenings widenings;
  for (int tries = 1;; ++tries) {
    Translation result{.region = std::make_unique<Region>(Region{.entry = &entry})};
    options.is_frugal = options.is_frugal || tries > most_tries;
    if (Translator(vm, cache, result, findings, widenings, options).run(frame)) return result;
  }
}

Translator::Translator(Vm& engine, CodeCache& code_cache, Translation& result, Findings& found, Widenings& widenings,
                       TranslationOptions options)
    : Tracker(engine, code_cache, result.graph, *result.region, found),
      options_(options),
      result_(result),
      widenings_(widenings) {}

void Translator::start(const Frame& sample) {
  const Entry& entry = *region.entry;
  const std::vector<Id> passed = block().parameters;
  Function& own = entry.profile->function;
  seen = &entry.profile->at(entry.pc);
  state.slots.push_back({of_tag(tag::undefined)});
  const std::int32_t frame_offset = sample.has(Frame::IsGenerator) ? sizeof(Object) : 0;
  state.stack.push_back(add_real_frame(own, compute_with(Code::Subtract, passed[0], frame_offset), entry.pc));
  if (entry.kind == Entry::Kind::Start) assume_parameters(*this);

  Sampler sampler(vm, cache, findings);
  for (std::uint32_t index = first_local_index; index < slot_count_of(own); ++index) {
    Slot& slot = state.slots[top().first + index];
    // Each call brings other values, so only a loop's are worth a guess.
    if (slot.may_be(types::object) && entry.kind == Entry::Kind::Middle && !sample.has(Frame::IsGenerator) &&
        may_guess())
      slot.likeness = sampler.likeness_of(minphp::cell_of(
          const_cast<Value&>((&sample.self)[index].tag() == tag::place ? sample.self : (&sample.self)[index])));
  }

  if (entry.kind == Entry::Kind::Resumption) {
    give({.tag = passed[1], .payload = passed[2], .types = types::plain, .is_borrowed = true});
    return;
  }
  // Every cycle of calls, or of generators that start each other, takes a step here. Resuming one later takes a step in
  // the consumer's loop.
  const bool starts_generator = own.entry->op == Op::MakeGenerator && entry.pc == own.entry + length_of(*own.entry);
  if (entry.kind == Entry::Kind::Start || starts_generator) {
    add({.code = Code::Tick, .exit = make_exit(Exit::Reason::Step, Exit::Sequel::GoOn, entry.pc)});
    let_profiler_look();
  }
  queue(false);
}

// Paths that have just made `true` and `false` go on apart, if a jump is about to tell them apart again.
bool Translator::have_each_decided(std::span<const Path> paths) const {
  const State& first = paths[0].state;
  const Instruction& pc = *first.things[first.stack.back()].pc;
  const bool tests = pc.op == Op::JumpIf || pc.op == Op::JumpIfType || (pc.op == Op::Return && first.stack.size() > 1);
  const auto has_decided = [&pc](const Path& path) {
    const Slot& slot = path.state.slots[path.state.things[path.state.stack.back()].first + index_of_slot(pc.b)];
    return types::is_one_tag(slot.types) && slot.is(types::without_payload);
  };
  return tests && paths.size() <= 4 && pc.kind_b() == OperandKind::Temporary && std::ranges::all_of(paths, has_decided);
}

bool Translator::run(const Frame& sample) {
  start(sample);
  while (goes_on_ || !waiting_.empty()) {
    // Most instructions follow straight on, with no other path to wait for.
    if (goes_on_ && (waiting_.empty() || position() < waiting_.begin()->first.first)) {
      goes_on_ = false;
      answers_.clear();
      current_exit_ = 0;
      translate_path(false);
      continue;
    }
    if (goes_on_) queue(false);
    auto first = waiting_.extract(waiting_.begin());
    const bool is_for_handler = first.key().second;
    std::vector<Path>& paths = first.mapped();
    for (Path& path : have_each_decided(paths) ? std::move(paths) : merge(std::move(paths))) {
      resume(std::move(path));
      translate_path(is_for_handler);
    }
  }
  return fits_;
}

void Translator::translate_path(bool is_for_handler) {
  seen = &function().profile->at(&pc());
  if (seen->is_loop_header && !is_for_handler) {
    if (!enter_loop()) return;
    answers_.clear();
  }
  translate_instruction(is_for_handler);
}

Translator::Position Translator::position() const {
  Position position;
  for (const ThingId id : state.stack) position.push_back(state.things[id].pc);
  return position;
}

void Translator::resume(Path&& path) {
  if (goes_on_) queue(false);
  state = std::move(path.state);
  switch_to(path.block);
  answers_ = std::move(path.answers);
  current_exit_ = 0;
}

void Translator::translate_instruction(bool is_for_handler) {
  constexpr std::size_t most_nodes = 3 * plenty_of_nodes;
  if (state.things.size() > 64) renumber_things();
  const bool is_unseen = seen->runs == 0 || (seen->op != pc().op && seen->targets != nullptr);
  if (is_unseen && pc().op != Op::MakeGenerator) return void(leave(Exit::Reason::Unseen));
  if (graph.nodes.size() > most_nodes) return void(leave(Exit::Reason::End));
  Seen* const own = seen;
  for (;;) {
    foresees_failure_ = seen->trouble != Seen::Trouble::None;
    Outcome outcome =
        is_for_handler || seen->trouble == Seen::Trouble::General ? Outcome::Unsupported : translate_guarded(*this);
    if (outcome == Outcome::Unsupported) outcome = call_guarded_handler(*this);
    if (outcome == Outcome::Next) go_to(next());
    if (other_cases_.empty()) return;
    resume(std::move(other_cases_.back()));
    other_cases_.pop_back();
    seen = own;
  }
}

void Translator::queue(bool is_for_handler, Answers answers) {
  if (options_.is_frugal) {
    flush();
    for (std::uint32_t slot = 1; slot < state.slots.size(); ++slot) {
      Slot& each = state.slots[slot];
      if (!graph[each.tag].is_fixed() || !graph[each.payload].is_fixed()) each.tag = each.payload = each.extra = 0;
    }
  }
  goes_on_ = false;
  std::vector<Path>& paths = waiting_[{position(), is_for_handler}];
  paths.reserve(2);
  paths.push_back({std::move(state), Builder::current(), std::move(answers)});
}

Outcome Translator::go_to(Instruction* target) {
  release_dropped(Exit::Sequel::GoOn, target);
  top().pc = target;
  options_.is_frugal ? queue(false) : void(goes_on_ = true);
  return Outcome::Ended;
}

Outcome Translator::fork(Test test, absl::FunctionRef<void()> if_true, absl::FunctionRef<void()> if_false,
                         bool prefers_false) {
  if (test.is_true() || test.is_false()) {
    test.is_true() ? if_true() : if_false();
    return Outcome::Ended;
  }
  const bool is_cold = block().is_cold;
  const ir::BlockId first = new_block(is_cold);
  Path second{state, new_block(is_cold), answers_};
  Seen* const own = seen;
  branch(test, first, second.block, prefers_false);
  switch_to(first);
  if_true();
  resume(std::move(second));
  seen = own;
  if_false();
  return Outcome::Ended;
}

Outcome Translator::leave(Exit::Reason reason) {
  block().is_cold = block().is_cold || Builder::current() != 0;
  add({.code = Code::Leave, .exit = exit_here(reason)});
  return Outcome::Ended;
}

Outcome Translator::divert(Service service, Id first, Id second) {
  add({.code = Code::Divert, .in = {first, second}, .number = reinterpret_cast<std::int64_t>(service)});
  return Outcome::Ended;
}

void Translator::transfer(Code code, Id door, std::array<Id, ir::door_parameter_count> passed,
                          ir::BlockId comes_back_at) {
  for (Id& each : passed) each = each != 0 ? as_integer(each) : 0;
  add({.code = code, .in = {door, passed[0], passed[1], passed[2], passed[3]}});
  block().comes_back_at = comes_back_at;
  if (comes_back_at != ir::no_block) graph.blocks[comes_back_at].is_called_back = true;
}

std::array<Id, ir::door_parameter_count> Translator::come_back_at(ir::BlockId door) {
  switch_to(door);
  std::array<Id, ir::door_parameter_count> passed{};
  std::ranges::copy(block().parameters, passed.begin());
  forget_nodes(passed[0]);
  return passed;
}

bool Translator::affords(std::size_t instructions) {
  const std::size_t most_inlined = options_.is_hasty ? 0 : 900;
  constexpr std::size_t deepest = 16;
  // These take less code than a call would.
  constexpr std::size_t tiny = 5;
  constexpr std::size_t tiny_ones = 300;
  if (!may_keep_things() || inlined_ + instructions > most_inlined + (instructions <= tiny ? tiny_ones : 0) ||
      state.stack.size() >= deepest)
    return false;
  constexpr std::size_t nodes_of_small_region = 1500;
  if (options_.stays_small && instructions > tiny && graph.nodes.size() > nodes_of_small_region) {
    region.could_be_better = true;
    return false;
  }
  inlined_ += instructions;
  return true;
}

void Translator::let_profiler_look() {
  if (vm.probes.profiler == nullptr) return;
  const Id due = load({pointer(&vm.probes.profiler->due_milliseconds), 0, areas::scratch}, 4);
  guard(test_with(Condition::Equal, due, 0), make_exit(Exit::Reason::Step, Exit::Sequel::GoOn, &pc()));
}

}  // namespace minphp::jit
