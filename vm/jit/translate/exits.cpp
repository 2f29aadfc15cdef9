// Recording the state in an exit, as the steps that would settle it.
#include "vm/jit/translate/tracker.h"

namespace minphp::jit {

class ExitWriter {
 public:
  explicit ExitWriter(Tracker& tracker)
      : tracker_(tracker),
        state_(tracker.state),
        values_(tracker.graph.exit_values),
        steps_(tracker.region.steps),
        first_value_(values_.size()) {}

  void write(Exit& exit) {
    exit.first_step = static_cast<std::uint32_t>(steps_.size());
    for (const Id id : state_.spare_ids) steps_.push_back({.kind = Kind::GiveBackId, .x = operand(id)});
    for (const ThingId id : state_.stack) {
      const Thing& frame = state_.things[id];
      if (frame.kind == Thing::Kind::Call && frame.address == 0) {
        steps_.push_back({.kind = Kind::PushFrame,
                          .thing = id,
                          .offset = static_cast<std::int32_t>(this_offset + (frame.size * sizeof(Value)))});
        is_located_[id] = true;
      }
    }
    for (ThingId id = 1; id < state_.thing_count(); ++id) {
      const Thing& thing = state_.things[id];
      if (!thing.is_virtual() || thing.kind == Thing::Kind::Call) continue;
      steps_.push_back({.kind = Kind::MakeBlock,
                        .thing = id,
                        .x = operand(tracker_.pointer(thing.blueprint)),
                        .y = operand(thing.id),
                        .offset = static_cast<std::int32_t>(thing.count)});
      is_located_[id] = true;
    }
    for (ThingId id = 1; id < state_.thing_count(); ++id) {
      if (state_.things[id].kind != Thing::Kind::Gone) write_thing(id);
    }
    for (const Datum& each : state_.dropped) write_datum(each.is_object_id ? Kind::DropId : Kind::Drop, each);
    if (exit.sequel != Exit::Sequel::GoOn && exit.sequel != Exit::Sequel::EndGenerator)
      write_datum(Kind::Result, state_.slots[State::result]);
    exit.frame =
        static_cast<std::uint8_t>(address_of(state_.stack.back(), tracker_.top().frame_offset()) - Step::first_thing);
    exit.step_count = static_cast<std::uint16_t>(steps_.size() - exit.first_step);
    tracker_.graph.exits.push_back(
        {static_cast<std::uint32_t>(first_value_), static_cast<std::uint32_t>(values_.size() - first_value_)});
  }

 private:
  using Kind = Step::Kind;

  Step::Operand operand(Id id) {
    if (id == 0) return Step::first_thing;
    // A float's bits serve in either kind of register.
    if (tracker_.graph[id].code == Code::Reinterpret) id = tracker_.graph[id].in[0];
    std::uint32_t& position = tracker_.graph[id].latest_in_exits;
    if (position < first_value_ || position == 0) {
      position = static_cast<std::uint32_t>(values_.size());
      values_.push_back(id);
    }
    return static_cast<Step::Operand>(Step::first_constant + position - first_value_);
  }

  ThingId located(ThingId id) {
    if (std::exchange(is_located_[id], true)) return id;
    // The address of a generator is often derived from that of its frame, which need not keep two registers.
    const ir::Node& node = tracker_.graph[state_.things[id].address];
    const std::optional<std::int64_t> added = node.code == Code::Add ? tracker_.value_of(node.in[1]) : std::nullopt;
    steps_.push_back({.kind = Kind::Locate,
                      .thing = id,
                      .x = operand(added ? node.in[0] : state_.things[id].address),
                      .offset = static_cast<std::int32_t>(added.value_or(0))});
    return id;
  }

  // It holds until the next one with a `delta` is asked for.
  Step::Operand address_of(ThingId id, std::int32_t delta = 0) {
    const auto own = static_cast<Step::Operand>(Step::first_thing + located(id));
    if (delta == 0) return own;
    steps_.push_back({.kind = Kind::Locate, .thing = Step::most_things, .x = own, .offset = delta});
    return Step::first_thing + Step::most_things;
  }

  void write_datum(Kind kind, const Datum& datum, ThingId thing = 0, Tracker::Field field = {}) {
    const Step::Operand payload = tracker_.is_virtual(datum) ? address_of(datum.thing) : operand(datum.payload);
    const Step::Operand tag = operand(datum.tag);
    if (datum.is_borrowed && datum.may_be(types::counted))
      steps_.push_back({.kind = Kind::Retain, .x = payload, .y = tag});
    if (thing == 0 || field.width != 0)
      steps_.push_back({kind, thing != 0 ? located(thing) : thing, field.width, payload, tag, field.offset});
  }

  void write_thing(ThingId id) {
    for (const Tracker::HeaderField& field : tracker_.unstored_header(id)) {
      located(id);
      const Step::Operand value = field.value != 0 ? operand(field.value) : address_of(field.thing, field.delta);
      steps_.push_back({.kind = Kind::Store, .thing = id, .width = field.width, .x = value, .offset = field.offset});
    }
    const Thing& thing = state_.things[id];
    for (std::uint32_t index = 0; index < thing.size; ++index) {
      const Slot& slot = state_.slots[thing.first + index];
      if (!slot.is_dirty && !slot.is_extra_dirty) continue;
      const Tracker::Field field = tracker_.field_of(thing, thing.first + index);
      if (slot.is_extra_dirty)
        steps_.push_back({.kind = Kind::Store,
                          .thing = located(id),
                          .width = 4,
                          .x = operand(slot.extra),
                          .offset = field.offset + MemoryLayout::extra});
      // A new block starts as zeros, and a temporary may keep any tag that has no count.
      const bool is_temporary = thing.kind == Thing::Kind::Call &&
                                index >= first_local_index + thing.function->local_count &&
                                index < slot_count_of(*thing.function);
      const bool is_needless =
          slot.is(types::undefined) && types::are_within(slot.stored, types::junk) &&
          (thing.kind == Thing::Kind::Call
               ? is_temporary && !tracker_.findings.liveness_of(*thing.function).is_live(thing.pc, index)
               : thing.is_virtual());
      if (slot.is_dirty && !is_needless)
        write_datum(field.width == sizeof(Value) ? Kind::StoreValue : Kind::Store, slot, id, field);
    }
  }

  Tracker& tracker_;
  const State& state_;
  std::vector<Id>& values_;
  std::vector<Step>& steps_;
  const std::size_t first_value_;
  std::array<bool, Step::most_things> is_located_{};
};

ir::ExitId Tracker::make_exit(Exit::Reason reason, Exit::Sequel sequel, Instruction* next) {
  Profile& profile = *top().function->profile;
  Exit exit{.region = &region,
            .next = next,
            .profile = &profile,
            .instruction = top().pc,
            .news = profile.at(top().pc).news,
            .trouble = profile.at(top().pc).trouble,
            .reason = reason,
            .sequel = sequel};
  ExitWriter(*this).write(exit);
  region.exits.push_back(exit);
  return static_cast<ir::ExitId>(graph.exits.size() - 1);
}

}  // namespace minphp::jit
