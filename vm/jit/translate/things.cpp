// Virtual things: making them, putting them in memory after all, and their ends.
#include "vm/jit/translate/tracker.h"

namespace minphp::jit {
namespace {

using Kind = Thing::Kind;

void* allocate_block(Vm* vm, std::size_t bytes) { return vm->heap.allocate(bytes); }

// Puts a few blocks on their free list, in the order of their addresses.
void stock_blocks(Vm& vm, std::size_t bytes, int /*unused*/) {
  std::array<void*, 8> blocks{};
  for (void*& block : blocks) block = vm.heap.allocate(bytes);
  for (std::size_t i = blocks.size(); i-- > 0;) vm.heap.free(blocks[i], bytes);
}

void stock_id(Vm& vm, int /*unused*/, int /*unused*/) { vm.objects.remove(vm.objects.add(nullptr)); }

constexpr Address next_id = {1, MemoryLayout::next_object_id, areas::allocator};

// Where the table of objects has this id.
Address entry_of_id(Tracker& tracker, Id id) {
  const Id table = tracker.load(Tracker::in_engine(MemoryLayout::object_slots, areas::allocator));
  return {tracker.compute(Code::Add, table, tracker.compute_with(Code::ShiftLeft, id, 3)), -8, areas::allocator};
}

bool has_finally_around(const Thing& frame) {
  const auto at = static_cast<std::uint32_t>(frame.pc - frame.function->words.get());
  return std::ranges::any_of(frame.function->code->regions, [at](const minphp::Region& region) {
    return region.kind == minphp::Region::Kind::Finally && at >= region.start && at < region.end;
  });
}

}  // namespace

// As NumberTable::add(), with no object yet.
Id Tracker::take_id() {
  current_exit_ = 0;
  if (!state.spare_ids.empty()) {
    const Id spare = state.spare_ids.back();
    state.spare_ids.pop_back();
    return spare;
  }
  call_if(test_with(Condition::Equal, load(next_id, 4), 0), as_service<stock_id>, areas::allocator);
  const Id id = load(next_id, 4);
  const Address entry = entry_of_id(*this, id);
  store(next_id, compute_with(Code::ShiftRightUnsigned, load(entry), 1), 4);
  store(entry, constant(0));
  return id;
}

// As NumberTable::remove().
void Tracker::give_back_ids() {
  for (const Id id : std::exchange(state.spare_ids, {})) {
    const Id link = compute_with(Code::Or, compute_with(Code::ShiftLeft, load(next_id, 4), 1), 1);
    store(entry_of_id(*this, id), link);
    store(next_id, id, 4);
    current_exit_ = 0;
  }
}

// As Heap::allocate().
Id Tracker::allocate(std::uint32_t bytes) {
  if (bytes > Heap::largest_small) return call(allocate_block, areas::allocator, {engine(), constant(bytes)});
  const Address list = in_engine(
      static_cast<std::int32_t>(MemoryLayout::free_lists + (bytes / Heap::granule * sizeof(void*))), areas::allocator);
  call_if(test_with(Condition::Equal, load(list), 0), as_service<stock_blocks>, areas::allocator, constant(bytes));
  const Id block = load(list);
  store(list, load({block, 0, areas::allocator}));
  const Address used = in_engine(MemoryLayout::heap_used, areas::allocator);
  store(used, compute_with(Code::Add, load(used), bytes));
  return block;
}

Datum Tracker::make_thing(Thing thing, std::uint32_t size) {
  thing.count = 1;
  if (thing.blueprint->has_id) thing.id = take_id();
  Datum datum = of_tag(thing.kind == Kind::Array ? tag::array : tag::object);
  datum.payload = 0;
  datum.thing = add_thing(thing, size, fresh_slot(of_tag(tag::undefined)));
  return datum;
}

void Tracker::unlink(ThingId id) {
  const Likeness* const likeness = likeness_of({.thing = id});
  Thing& thing = state.things[id];
  for_each_datum([&](Datum& each) {
    if (each.thing != id) return;
    each.thing = 0;
    each.likeness = likeness;
  });
  std::fill_n(&state.slots[thing.first], thing.size, Slot{of_tag(tag::undefined)});
  thing.kind = Kind::Gone;
  current_exit_ = 0;
}

void Tracker::materialise(ThingId id) {
  // A running generator's header names its consumer, which must be there first.
  if (std::ranges::find(state.stack, id) != state.stack.end()) {
    push_frames();
    for (const ThingId outer : state.stack) {
      if (outer == id) break;
      if (state.things[outer].is_virtual()) materialise(outer);
    }
    if (!state.things[id].is_virtual()) return;
  }
  const Thing thing = state.things[id];
  const Blueprint& blueprint = *thing.blueprint;
  const Id header = compute_with(Code::Add, allocate(blueprint.bytes), blueprint.state_bytes);
  const auto is_in_slot = [&](std::int32_t offset) {
    for (std::uint32_t slot = thing.first; slot < thing.first + thing.size; ++slot) {
      const Field field = field_of(thing, slot);
      if (field.width >= 8 && offset >= field.offset && offset < field.offset + field.width) return true;
    }
    return thing.kind == Kind::Generator && offset == MINPHP_STATE_OFFSET(Generator, resume_code);
  };
  for (const auto& [offset, bits, is_own_address] : blueprint.words) {
    Id word = constant(static_cast<std::int64_t>(offset == 0 ? (bits >> 32 << 32) | thing.count : bits));
    if (is_own_address) word = compute(Code::Add, header, word);
    if (offset >= 0 || !is_in_slot(offset)) store({header, offset}, word);
  }
  if (blueprint.has_id) {
    store({header, MINPHP_OFFSET(Object, id)}, thing.id, 4);
    store(entry_of_id(*this, thing.id), header);
  }
  if (const Address holders{pointer(blueprint.holders), 0, areas::allocator}; blueprint.holders != nullptr)
    store(holders, compute_with(Code::Add, load(holders, 4), 1), 4);

  state.things[id].address = header;
  state.things[id].id = 0;
  for_each_datum([&](Datum& each) { each.payload = each.thing == id ? header : each.payload; });
  current_exit_ = 0;
  if (thing.kind == Kind::Generator) {
    for (Slot& slot : std::span(&state.slots[thing.first], thing.size)) slot.stored = types::any;
    return write_back_thing(id);
  }
  for (std::uint32_t slot = thing.first; slot < thing.first + thing.size; ++slot) {
    const Datum datum = owned(state.slots[slot]);
    state.slots[slot].is_borrowed = false;
    const Address at{header, field_of(thing, slot).offset};
    if (!datum.is(types::without_payload)) store(at, datum.payload);
    store(at + MemoryLayout::tag, datum.tag);  // with an extra of 0
  }
  unlink(id);
}

void Tracker::materialise_all() {
  for (ThingId id = 1; id < state.thing_count(); ++id) {
    if (state.things[id].is_virtual() && state.things[id].kind != Kind::Call) materialise(id);
  }
}

void Tracker::stop_tracking(ThingId id) {
  write_back_thing(id);
  unlink(id);
}

// What it holds is dropped in the order in which freeing it would release that.
void Tracker::dissolve(ThingId id) {
  Thing& thing = state.things[id];
  if (thing.kind == Kind::Generator && thing.status == Generator::Status::Suspended && has_finally_around(thing)) {
    thing.count = 1;
    materialise(id);
    stop_tracking(id);
    state.dropped.insert(state.dropped.begin(), of_tag(tag::object, state.things[id].address));
    return;
  }
  std::vector<Datum> parts;
  const auto take = [&](std::uint32_t first, std::uint32_t end) {
    std::copy_if(&state.slots[first], &state.slots[first] + (end - first), std::back_inserter(parts),
                 [](const Datum& each) { return each.may_be(types::counted); });
  };
  if (thing.kind == Kind::Generator) {
    take(thing.first + first_local_index, thing.slot_of(Thing::Value));
    take(thing.first, thing.first + first_local_index);
    for (const auto which : {Thing::Result, Thing::Key, Thing::Value})
      take(thing.slot_of(which), thing.slot_of(which) + 1);
  } else {
    take(thing.first, thing.first + thing.size);
  }
  for (const Id each : {thing.id, thing.walk_id}) {
    if (each != 0)
      parts.push_back({.tag = constant(tag::integer), .payload = each, .types = types::integer, .is_object_id = true});
  }
  state.dropped.insert(state.dropped.begin(), parts.begin(), parts.end());
  unlink(id);
}

absl::InlinedVector<ThingId, 16> Tracker::reachable_things() const {
  absl::InlinedVector<ThingId, 16> reached(state.stack.begin(), state.stack.end());
  const auto reach = [&reached](ThingId id) {
    if (id != 0 && std::ranges::find(reached, id) == reached.end()) reached.push_back(id);
  };
  reach(state.slots[State::result].thing);
  for (const Datum& each : state.dropped) reach(each.thing);
  for (const Thing& thing : state.things) {
    if (thing.kind == Kind::Generator) reach(state.slots[thing.slot_of(Thing::Hold)].thing);
  }
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const Thing& thing = state.things[reached[next]];
    for (std::uint32_t index = 0; index < thing.size; ++index) reach(state.slots[thing.first + index].thing);
  }
  return reached;
}

void Tracker::give_up_unreachable_things() {
  const auto is_off_stack = [](const Thing& thing) { return thing.kind != Kind::Gone && thing.kind != Kind::Call; };
  if (std::ranges::none_of(state.things, is_off_stack)) return;
  const auto reached = reachable_things();
  for (ThingId id = 1; id < state.thing_count(); ++id) {
    if (!is_off_stack(state.things[id]) || std::ranges::find(reached, id) != reached.end()) continue;
    if (state.things[id].is_virtual()) materialise(id);
    if (state.things[id].kind == Kind::Generator) stop_tracking(id);
  }
}

void Tracker::renumber_things() {
  if (state.things.size() == state.stack.size() + 1 && std::ranges::is_sorted(state.stack)) return;
  give_up_unreachable_things();
  std::array<ThingId, Step::most_things> numbers{};
  State renumbered{.slots = {state.slots[State::result]}};
  renumbered.slots.reserve(state.slots.size());
  for (const ThingId id : reachable_things()) {
    numbers[id] = static_cast<ThingId>(renumbered.things.size());
    Thing& thing = renumbered.things.emplace_back(state.things[id]);
    const auto first = state.slots.begin() + std::exchange(thing.first, renumbered.slots.size());
    renumbered.slots.insert(renumbered.slots.end(), first, first + thing.size);
  }
  state.slots = std::move(renumbered.slots);
  state.things = std::move(renumbered.things);
  for (ThingId& id : state.stack) id = numbers[id];
  for_each_datum([&numbers](Datum& each) { each.thing = numbers[each.thing]; });
  current_exit_ = 0;
}

const Likeness* Tracker::likeness_of(const Datum& datum, int depth) {
  if (datum.thing == 0) return datum.likeness;
  const Thing& thing = state.things[datum.thing];
  if (thing.function == nullptr || thing.kind == Kind::Gone || depth == 0) return datum.likeness;
  Likeness& likeness =
      findings.likenesses.emplace_back(Likeness{thing.function, std::vector<const Likeness*>(thing.size)});
  // Slots with the same thing, such as a parameter and the walk over it, share one answer.
  for (std::uint32_t index = 0; index < thing.size; ++index) {
    const std::span earlier(&state.slots[thing.first], index);
    const Slot& slot = state.slots[thing.first + index];
    const auto same = slot.thing != 0 ? std::ranges::find(earlier, slot.thing, &Slot::thing) : earlier.end();
    if (slot.thing != datum.thing)
      likeness.slots[index] =
          same != earlier.end() ? likeness.slots[same - earlier.begin()] : likeness_of(slot, depth - 1);
  }
  return &likeness;
}

}  // namespace minphp::jit
