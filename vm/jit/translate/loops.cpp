// The headers of loops, which are where every cycle of the region closes.
#include "vm/jit/translate/translator.h"

namespace minphp::jit {

bool Translator::keeps_loop_in_memory(const Liveness::Loop& loop) {
  const auto has_entered_frame = [](const Seen& each) { return each.has(Seen::EnteredFrame); };
  const Seen* const first = &function().profile->at(&pc());
  return options_.is_frugal ||
         (options_.is_hasty && std::any_of(first, first + (loop.last - &pc()), has_entered_frame));
}

// Checks before the loop what its profile says of the slots that it uses, so that no round need do so. A path that
// comes back to a version checks what it has forgotten since.
void Translator::check_loop_slots(const Version* version) {
  Liveness& liveness = findings.liveness_of(function());
  const Liveness::Loop& loop = liveness.loop_at(&pc());
  const std::vector<Types>& profile = function().profile->slots_at(&pc());
  foresees_failure_ = false;
  if (keeps_loop_in_memory(loop)) return;
  for (std::uint32_t index = 0; index < profile.size(); ++index) {
    Cell cell{.slot = top().first + index};
    const Types known = state.slots[cell.slot].types;
    const bool is_live = liveness.is_live(&pc(), index);
    const bool is_variable = index < first_local_index + function().local_count;
    if (index == closure_index || (!loop.reads[index] && !loop.writes[index]) || (!is_live && !is_variable)) continue;
    const Types seen_types = grouped(profile[index]);
    Types expected =
        seen_types == first_group(seen_types)
            ? seen_types
            : worth_checking(seen_types,
                             (seen_types & types::indirect) != 0 ? types::any : types::undefined | types::plain);
    if (!is_live)
      expected = seen_types | ((seen_types & types::counted) != 0 ? types::undefined | types::plain : types::leftover);
    if (version != nullptr) {
      const Types wanted = version->state.slots[cell.slot].types;
      if (!types::are_within(seen_types & known, wanted)) continue;
      expected = wanted;
    }
    if (types::are_within(known, expected) || (known & expected & seen_types) == 0) continue;
    Datum datum = peek_tag(cell);
    expect(has_type(datum, expected));
    learn_cell(cell, datum, expected);
  }
}

// A guess at what changes in the loop, which saves most second tries.
Translator::Widening Translator::first_widening() {
  Liveness& liveness = findings.liveness_of(function());
  const Liveness::Loop& loop = liveness.loop_at(&pc());
  const std::vector<Types>& profile = function().profile->slots_at(&pc());
  Widening widening{.slots = std::vector<Widening::OfSlot>(state.slots.size())};
  if (options_.is_frugal) {
    for (std::uint32_t index = 1; index < state.slots.size(); ++index) {
      const bool is_value = field_of(top(), index).width == sizeof(Value);
      if (is_value) widening.slots[index] = {.types = types::any, .is_in_memory = true, .forgets_class = true};
    }
    return widening;
  }
  if (keeps_loop_in_memory(loop)) {
    for (std::uint32_t index = 1; index < state.slots.size(); ++index) {
      const Thing& owner = state.things[owner_of(index)];
      const std::uint32_t own = index - owner.first;
      Widening::OfSlot& widened = widening.slots[index];
      widened.is_in_memory = field_of(owner, index).width != 0;
      const bool is_of_frame = &owner == &top() && own < loop.writes.size();
      if (owner.kind == Thing::Kind::Generator && index >= owner.slot_of(Thing::Value) &&
          index <= owner.slot_of(Thing::Result))
        widened.types = types::undefined | types::plain | types::reference;
      if (!is_of_frame || own < first_local_index) continue;
      const bool is_variable = own < first_local_index + function().local_count;
      if (!loop.writes[own] && (is_variable || liveness.is_live(&pc(), own))) continue;
      widened.forgets_class = true;
      widened.types =
          is_variable ? types::undefined | types::plain | (own < profile.size() ? profile[own] & types::reference : 0)
          : liveness.is_live(&pc(), own) ? 0
                                         : types::junk;
    }
    return widening;
  }
  for (std::uint32_t index = first_local_index; index < profile.size(); ++index) {
    const Slot& slot = state.slots[top().first + index];
    Widening::OfSlot& widened = widening.slots[top().first + index];
    const bool is_live = liveness.is_live(&pc(), index);
    if (!loop.writes[index] || slot.thing != 0 || slot.is(types::reference | types::alias)) continue;
    if (index >= first_local_index + function().local_count) {
      widened.extra_varies = is_live && slot.is(types::array);
      if (!is_live && top().address != 0) widened.types = types::junk;
    } else if (is_live || (profile[index] & types::counted) != 0) {
      widened = {
          .types = is_live ? grouped(profile[index]) : (grouped(profile[index]) & types::counted) | types::undefined,
          .varies = true};
    } else if (top().address != 0) {
      widened.types = types::leftover;
    }
  }
  // With generators, the cycle runs through other frames too.
  const auto is_generator = [](const Thing& thing) { return thing.kind == Thing::Kind::Generator; };
  if (std::ranges::none_of(std::span(state.things).subspan(2), is_generator)) return widening;
  for (std::uint32_t index = 1; index < state.slots.size(); ++index) {
    const Slot& slot = state.slots[index];
    widening.slots[index].varies = widening.slots[index].varies || (slot.is_dirty && slot.is(types::number));
    widening.slots[index].extra_varies =
        widening.slots[index].extra_varies || (slot.is_extra_dirty && slot.is(types::array));
  }
  return widening;
}

void Translator::go_to_entry() {
  flush();
  const Id code = load({pointer(&cache.entry_at(*function().profile, &pc()).code), 0, areas::tables});
  transfer(Code::JumpToCode, select(test_with(Condition::Equal, code, 0), pointer(cache.landings.go_on), code),
           {frame_address(top())});
}

bool Translator::enter_loop() {
  constexpr int most_versions = 10;
  const auto depth = static_cast<std::uint8_t>(state.stack.size() - 1);
  Instruction* const header = &pc();
  const Liveness::Loop& loop = findings.liveness_of(function()).loop_at(header);
  // A region that starts inside a loop leaves the next round to that loop's own, so that no loop is compiled many
  // times.
  const Instruction* const start = region.entry->pc;
  if (depth == 0 && top().kind == Thing::Kind::Call && header < start && start <= loop.last) {
    go_to_entry();
    return false;
  }
  while (!state.loops.empty()) {
    const State::Loop& last = state.loops.back();
    if (last.depth < depth || (last.depth == depth && last.first < header && header <= last.last)) break;
    state.loops.pop_back();
  }
  int& version_count = version_counts_[position()];

  // Each version of an outer loop has inner ones of its own, so that those have a single way in.
  const bool is_lean = version_count >= most_versions || graph.nodes.size() >= plenty_of_nodes;
  if (is_lean || keeps_loop_in_memory(loop)) flush();
  for (ThingId id = 1; id < state.thing_count(); ++id) {
    const Thing& thing = state.things[id];
    if (thing.kind == Thing::Kind::Generator && thing.status == Generator::Status::Finished && !thing.is_virtual())
      stop_tracking(id);
  }
  forget_dead_slots(top());
  give_back_ids();
  renumber_things();
  std::string key = shape_key();
  for (const State::Loop& outer : state.loops) {
    const bool counts = !is_lean && outer.depth < state.stack.size() &&
                        state.things[state.stack[outer.depth]].kind == Thing::Kind::Call;
    if (counts) key.append(reinterpret_cast<const char*>(&outer.version), sizeof outer.version);
  }

  if (const auto known = versions_.find(key); known != versions_.end()) {
    check_loop_slots(&known->second);
    fits_ = connect(known->second, &widenings_[key]) && fits_;
    return false;
  }
  ++version_count;
  check_loop_slots(nullptr);
  forget_dead_slots(top());
  Widening& widening = widenings_[key];
  if (widening.slots.empty() || options_.is_frugal) widening = first_widening();
  if (widening.has_real_frames) push_frames();
  state.loops.push_back({depth, header, loop.last, std::hash<std::string>()(key)});

  std::array paths{suspend()};
  const Version& version = versions_[key] = make_version(paths, &widening);
  resume(std::move(paths[0]));
  const ir::BlockId before = Builder::current();
  [[maybe_unused]] const bool fits = connect(version, &widening);
  assert(fits && "a version is made to fit the path that it is made from");
  if (!region.entry->forbids_hoisting)
    graph.blocks[before].exit_before_loop = make_exit(Exit::Reason::Hoisted, Exit::Sequel::GoOn, header);

  resume({version.state, version.block, {}});
  const ir::ExitId exit = make_exit(Exit::Reason::Step, Exit::Sequel::GoOn, header);
  if (options_.takes_every_exit) call_if({}, cache.services.take_exit_once, 0, 0, 0, exit);
  add({.code = Code::Tick, .exit = exit});
  let_profiler_look();
  return true;
}

}  // namespace minphp::jit
