// Loading slots, and writing them and the headers of their frames back.
#include "vm/jit/translate/tracker.h"

namespace minphp::jit {
namespace {

using Kind = Thing::Kind;
using Status = Generator::Status;

void make_room_on_stack(Vm& vm, std::size_t bytes, int /*unused*/) { vm.stack.make_room(vm.heap, bytes); }

std::int32_t bytes_of(const Thing& frame) {
  return static_cast<std::int32_t>(this_offset + (frame.size * sizeof(Value)));
}

}  // namespace

ThingId Tracker::add_thing(Thing thing, std::uint32_t size, const Slot& initial) {
  assert(state.things.size() < Step::most_things && "things are renumbered between instructions");
  thing.first = static_cast<std::uint32_t>(state.slots.size());
  thing.size = size;
  state.slots.resize(thing.first + size, initial);
  state.things.push_back(thing);
  return static_cast<ThingId>(state.things.size() - 1);
}

ThingId Tracker::add_real_frame(Function& function, Id address, Instruction* pc) {
  const FunctionCode& code = *function.code;
  const bool is_generator = code.is_generator && (pc != function.entry || state.stack.size() > 0);
  const Thing frame{.kind = is_generator ? Kind::Generator : Kind::Call,
                    .status = Status::Running,
                    .address = address,
                    .function = &function,
                    .pc = pc};
  const ThingId id = add_thing(frame, slot_count_of(function) + (is_generator ? Thing::GeneratorSlotCount : 0), {});
  const Thing& added = state.things[id];
  Slot* const slots = &state.slots[added.first];

  const bool is_method = code.kind == FunctionCode::Kind::Method || code.kind == FunctionCode::Kind::Hook;
  slots[self_index].types = code.kind == FunctionCode::Kind::Function ? types::undefined
                            : !is_method                              ? types::undefined | types::object | types::klass
                            : function.is(modifier::is_static)        ? types::klass
                                                                      : types::object;
  if (is_method && !function.scope->is(modifier::is_trait)) {
    slots[self_index].klass = function.scope;
    slots[self_index].has_exact_class = function.scope->is(modifier::is_final);
  }
  slots[closure_index].types = function.is_closure() ? types::object : types::undefined;
  const Types of_variable = types::undefined | types::plain | types::reference |
                            (function.is_hidden ? types::function | types::klass : 0) |
                            (code.kind == FunctionCode::Kind::Script ? types::alias : 0);
  for (Slot& local : std::span(slots + first_local_index, function.local_count)) local.types = of_variable;
  const Liveness& liveness = findings.liveness_of(function);
  for (std::uint32_t index = first_local_index + function.local_count; index < slot_count_of(function); ++index)
    slots[index].types = liveness.is_live(pc, index) ? types::any & ~types::alias : types::junk;
  if (!is_generator) return id;

  for (const auto which : {Thing::Value, Thing::Key, Thing::Result})
    state.slots[added.slot_of(which)].types = types::undefined | types::plain | types::reference;
  if (!function.profile->yields_keys)
    state.slots[added.slot_of(Thing::Key)].types = types::undefined | types::null | types::integer;
  for (const auto which : {Thing::LastKey, Thing::IsPastFirstYield})
    state.slots[added.slot_of(which)].types = types::integer;
  static_cast<Datum&>(state.slots[added.slot_of(Thing::Hold)]) = of_tag(tag::undefined);
  return id;
}

ThingId Tracker::owner_of(std::uint32_t slot) const {
  ThingId id = static_cast<ThingId>(state.things.size() - 1);
  while (id > 0 && (state.things[id].kind == Kind::Gone || slot - state.things[id].first >= state.things[id].size))
    --id;
  return id;
}

Tracker::Field Tracker::field_of(const Thing& thing, std::uint32_t slot) const {
  const auto index = static_cast<std::int32_t>(slot - thing.first);
  constexpr std::int32_t value = sizeof(Value);
  switch (thing.kind) {
    case Kind::Object:
      return {std::int32_t{sizeof(Object)} + (index * value), value, area_of_property(index)};
    case Kind::Array:
      return {std::int32_t{sizeof(ArrayData)} + (index * value), value, Area::Element};
    case Kind::Closure:
      return {
          index == 0 ? MINPHP_STATE_OFFSET(Closure, receiver) : std::int32_t{sizeof(Object)} + ((index - 1) * value),
          value, Area::Frame};
    default:
      break;
  }
  if (thing.kind == Kind::Generator && slot >= thing.slot_of(Thing::Value)) {
    static constexpr Field fields[] = {
        {MINPHP_STATE_OFFSET(Generator, value), value},           {MINPHP_STATE_OFFSET(Generator, current_key), value},
        {MINPHP_STATE_OFFSET(Generator, result), value},          {MINPHP_STATE_OFFSET(Generator, last_integer_key), 8},
        {MINPHP_STATE_OFFSET(Generator, is_past_first_yield), 1}, {0, 0}};
    return fields[slot - thing.slot_of(Thing::Value)];
  }
  const std::uint8_t width = index != closure_index ? value : state.slots[slot].is(types::object) ? 8 : 0;
  return {thing.frame_offset() + this_offset + (index * value), width, Area::Frame};
}

Address Tracker::address_of_slot(std::uint32_t slot) const {
  const Thing& thing = state.things[owner_of(slot)];
  assert(thing.address != 0 && "all slots of a virtual thing are cached");
  return {thing.address, field_of(thing, slot).offset, areas::of(Area::Frame)};
}

Slot& Tracker::load_slot(std::uint32_t slot) {
  Slot& cached = state.slots[slot];
  if (cached.is_cached()) return cached;
  const Thing& thing = state.things[owner_of(slot)];
  const std::uint8_t width = field_of(thing, slot).width;
  const Address at = address_of_slot(slot);
  cached.tag = types::is_one_tag(cached.types) ? constant(types::first_tag(cached.types)) : load_tag(at, Area::Frame);
  cached.payload = cached.thing != 0 ? state.things[cached.thing].address
                   : width == sizeof(Value) || cached.is(types::without_payload)
                       ? load_payload(at, Area::Frame, cached.types)
                       : load(at, width);
  return cached;
}

Id Tracker::load_extra(std::uint32_t slot) {
  if (state.slots[slot].extra == 0) state.slots[slot].extra = load(address_of_slot(slot) + MemoryLayout::extra, 4);
  return state.slots[slot].extra;
}

void Tracker::set_slot(std::uint32_t slot, const Datum& datum) {
  Slot& changed = state.slots[slot];
  if (!std::exchange(changed.is_dirty, true)) changed.stored = changed.types;
  static_cast<Datum&>(changed) = current(datum);
  current_exit_ = 0;
}

void Tracker::set_extra(std::uint32_t slot, Id extra) {
  state.slots[slot].extra = extra;
  state.slots[slot].is_extra_dirty = true;
  current_exit_ = 0;
}

bool Tracker::may_leave(std::uint32_t slot, Types stored) const {
  const Thing& frame = state.things[owner_of(slot)];
  const std::uint32_t index = slot - frame.first;
  if (!frame.is_frame() || index < first_local_index || index >= slot_count_of(*frame.function))
    return stored == types::undefined;
  return types::are_within(stored,
                           index < first_local_index + frame.function->local_count ? types::leftover : types::junk);
}

Datum Tracker::empty_slot(std::uint32_t slot) {
  const Datum datum = state.slots[slot].may_be(types::counted) ? load_slot(slot) : state.slots[slot];
  Slot& emptied = state.slots[slot];
  const Types stored = emptied.is_dirty ? emptied.stored : emptied.types;
  const bool must_store = !may_leave(slot, stored) || state.things[owner_of(slot)].address == 0;
  emptied = must_store ? Slot{of_tag(tag::undefined), 0, stored, true} : Slot{{.types = stored}};
  current_exit_ = 0;
  return datum;
}

void Tracker::forget_slot(std::uint32_t slot, Types types) {
  assert(!state.slots[slot].is_dirty && "only memory has it now");
  state.slots[slot] = {{.types = types}};
}

void Tracker::forget_dead_slots(const Thing& frame) {
  const Liveness& liveness = findings.liveness_of(*frame.function);
  for (std::uint32_t index = first_local_index; index < slot_count_of(*frame.function); ++index) {
    const Slot& slot = state.slots[frame.first + index];
    const bool holds_nothing = slot.is(types::junk) || (slot.is_borrowed && slot.is(types::junk | types::string));
    if (slot.is_cached() && holds_nothing && !(slot.is(types::undefined) && slot.extra == 0) &&
        !liveness.is_live(frame.pc, index))
      empty_slot(frame.first + index);
  }
}

void Tracker::write_back(std::uint32_t slot) {
  if (!state.slots[slot].is_dirty && !state.slots[slot].is_extra_dirty) return;
  const Datum datum = state.slots[slot].is_dirty ? owned(state.slots[slot]) : state.slots[slot];
  Slot& written = state.slots[slot];
  static_cast<Datum&>(written) = datum;
  const std::uint8_t width = field_of(state.things[owner_of(slot)], slot).width;
  const Address at = address_of_slot(slot);
  if (std::exchange(written.is_extra_dirty, false)) store(at + MemoryLayout::extra, written.extra, 4);
  if (!std::exchange(written.is_dirty, false) || width == 0) return;
  width == sizeof(Value) ? store_datum(at, datum, written.stored) : store(at, datum.payload, width);
}

Tracker::Header Tracker::unstored_header(ThingId id) {
  const Thing& frame = state.things[id];
  Header header;
  if (!frame.is_frame()) return header;
  const std::int32_t base = frame.frame_offset();
  if (frame.stored_pc != frame.pc) header.push_back({base + MINPHP_OFFSET(Frame, pc), 8, pointer(frame.pc)});
  if (frame.unstored == Thing::Unstored::Nothing) return header;

  const auto* const place = std::ranges::find(state.stack, id);
  if (place != state.stack.end() && place != state.stack.begin())
    header.push_back({base + MINPHP_OFFSET(Frame, caller), 8, 0, place[-1], state.things[place[-1]].frame_offset()});
  if (frame.unstored == Thing::Unstored::All) {
    header.push_back({base + MINPHP_OFFSET(Frame, function), 8, pointer(frame.function)});
    header.push_back(
        {base + MINPHP_OFFSET(Frame, flags), 8, constant((std::int64_t{frame.argument_count} << 32) | frame.flags)});
  }
  if (frame.kind != Kind::Generator) return header;

  const bool is_new = frame.unstored == Thing::Unstored::All;
  if (frame.status != Status::Unstarted)
    header.push_back({MINPHP_STATE_OFFSET(Generator, status), 1, constant(static_cast<int>(frame.status))});
  header.push_back({MINPHP_STATE_OFFSET(Generator, resume_code), 8, constant(0)});
  if (!is_new && (frame.status == Status::Running || frame.status == Status::Finished)) {
    header.push_back({MINPHP_STATE_OFFSET(Generator, driver), 8, 0, id,
                      MINPHP_STATE_OFFSET(Generator, value) - MINPHP_OFFSET(Generator, value)});
    header.push_back({MINPHP_STATE_OFFSET(Generator, consumer_code), 8, constant(0)});
  }
  if (is_new && frame.walk_id != 0) header.push_back({MINPHP_STATE_OFFSET(Generator, walk_id), 4, frame.walk_id});
  if (is_new && frame.status == Status::Finished)
    header.push_back({MINPHP_OFFSET(Counted, flags), 1, constant(Object::SkipsDestructor)});
  return header;
}

void Tracker::write_back_header(ThingId id) {
  for (HeaderField field : unstored_header(id)) {
    const Thing& frame = state.things[id];
    const bool can_be_resumed = frame.kind == Kind::Generator && frame.status <= Status::Suspended;
    if (can_be_resumed && field.offset == MINPHP_STATE_OFFSET(Generator, resume_code))
      field.value =
          load({pointer(&cache.resumption_at(cache.profile_of(*frame.function), frame.pc).code), 0, areas::tables});
    const Id value =
        field.value != 0 ? field.value : compute_with(Code::Add, state.things[field.thing].address, field.delta);
    store({frame.address, field.offset, areas::frame_headers}, value, field.width);
  }
  Thing& frame = state.things[id];
  frame.stored_pc = frame.pc;
  frame.unstored = Thing::Unstored::Nothing;
  frame.walk_id = 0;
}

void Tracker::write_back_thing(ThingId id) {
  write_back_header(id);
  for (std::uint32_t index = 0; index < state.things[id].size; ++index) write_back(state.things[id].first + index);
}

// As VmStack::has_room() and make_room().
Id Tracker::take_stack(Id bytes) {
  const Address top = in_engine(MINPHP_OFFSET(Vm, stack.top), areas::stack);
  const Id before = load(top);
  const Id room = compute(Code::Subtract, load(in_engine(MINPHP_OFFSET(Vm, stack.limit), areas::stack)), before);
  const Test is_in_segment =
      test(Condition::Above, before, load(in_engine(MINPHP_OFFSET(Vm, stack.segment), areas::stack)));
  call_if(test(Condition::Less, select(is_in_segment, room, constant(0)), bytes), as_service<make_room_on_stack>,
          areas::stack | areas::allocator, bytes);
  const Id start = load(top);
  store(top, compute(Code::Add, start, bytes));
  return start;
}

void Tracker::push_frames() {
  const auto is_unpushed = [this](ThingId id) {
    return state.things[id].kind == Kind::Call && state.things[id].address == 0;
  };
  std::int32_t total = 0;
  for (const ThingId id : state.stack) total += is_unpushed(id) ? bytes_of(state.things[id]) : 0;
  if (total == 0) return;
  const Id start = take_stack(constant(total));
  std::int32_t offset = 0;
  for (const ThingId id : state.stack) {
    if (!is_unpushed(id)) continue;
    state.things[id].address = compute_with(Code::Add, start, offset);
    offset += bytes_of(state.things[id]);
  }
  current_exit_ = 0;
}

void Tracker::pop_frame() {
  const ThingId id = state.stack.back();
  Thing& frame = state.things[id];
  for (std::uint32_t slot = frame.first; slot < frame.first + frame.size && frame.address != 0; ++slot) {
    const Slot& each = state.slots[slot];
    if (each.is_dirty && (each.stored & types::counted) != 0 && slot != frame.first + closure_index)
      store(address_of_slot(slot) + MemoryLayout::tag, constant(tag::undefined), 4);
  }
  if (frame.address != 0) store(in_engine(MINPHP_OFFSET(Vm, stack.top), areas::stack), frame.address);
  state.stack.pop_back();
  std::fill_n(&state.slots[frame.first], frame.size, Slot{of_tag(tag::undefined)});
  frame.kind = Kind::Gone;
  if (id + 1U == state.things.size()) {
    state.slots.resize(frame.first);
    state.things.pop_back();
  }
  current_exit_ = 0;
}

void Tracker::flush() {
  assert(state.dropped.empty() && "nothing is left to release");
  for (const ThingId id : state.stack) {
    Thing& frame = state.things[id];
    forget_dead_slots(frame);
    if (frame.kind != Kind::Call) continue;
    // What is dead may keep whatever memory has.
    const Liveness& liveness = findings.liveness_of(*frame.function);
    for (std::uint32_t index = first_local_index; index < slot_count_of(*frame.function); ++index) {
      Slot& slot = state.slots[frame.first + index];
      const bool is_needless =
          slot.is_dirty && slot.is(types::undefined) && may_leave(frame.first + index, slot.stored);
      if (is_needless && !liveness.is_live(frame.pc, index)) slot = {{.types = slot.stored}};
    }
  }
  push_frames();
  materialise_all();
  for (const ThingId id : state.stack) write_back_thing(id);
  for (ThingId id = 1; id < state.thing_count(); ++id) {
    if (state.things[id].kind == Kind::Generator && std::ranges::find(state.stack, id) == state.stack.end())
      stop_tracking(id);
  }
  give_back_ids();
}

void Tracker::forget_nodes(Id frame) {
  const auto is_fixed = [this](Id id) { return graph[id].is_fixed(); };
  for (Slot& slot : state.slots) {
    if (!is_fixed(slot.tag) || !is_fixed(slot.payload)) slot.tag = slot.payload = 0;
    if (!is_fixed(slot.extra)) slot.extra = 0;
    slot.proof = 0;
  }
  for (std::size_t depth = state.stack.size(); depth-- > 0;) {
    Thing& each = state.things[state.stack[depth]];
    each.address = compute_with(Code::Subtract, frame, each.frame_offset());
    if (depth > 0) frame = load({frame, MINPHP_OFFSET(Frame, caller), areas::frame_headers});
  }
  // Only the region's own frame can be exposed. An alias stays one.
  const Thing& own = state.things[state.stack[0]];
  for (std::uint32_t index = 0; own.function->profile->is_exposed && index < own.function->local_count; ++index) {
    const std::uint32_t slot = own.first + first_local_index + index;
    const Types alias = state.slots[slot].types & types::alias;
    forget_slot(slot, state.slots[slot].types == types::alias
                          ? alias
                          : alias | types::undefined | types::plain | types::reference);
  }
  current_exit_ = 0;
}

}  // namespace minphp::jit
