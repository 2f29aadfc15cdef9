// Counts, which are changed only when something could tell
//
// A borrowed datum stands for a count that has not been added. Two things could tell:
//
// - A release may free the value. So before one, each borrowed datum gets its count, unless a slot owns that value.
// - A write asks whether its array or string is shared. So before one, all that may be the same get theirs.
//
// Dropping a borrowed datum is free. So is dropping an owner while another slot borrows the value: that inherits the
// count.
#include "vm/jit/translate/tracker.h"

namespace minphp::jit {
namespace {

bool are_same(const Datum& one, const Datum& other) {
  if (one.thing != 0 || other.thing != 0) return one.thing == other.thing;
  return one.payload == other.payload && one.payload != 0 && (one.types & other.types & types::counted) != 0;
}

void suspect_counted(Vm& /*vm*/, Counted* counted, int /*unused*/) { suspect(*counted); }

}  // namespace

Datum Tracker::current(Datum datum) const {
  if (datum.thing == 0) return datum;
  const Thing& thing = state.things[datum.thing];
  if (datum.is_borrowed || datum.payload == 0) datum.payload = thing.address;
  if (thing.kind == Thing::Kind::Gone) datum.thing = 0;
  return datum;
}

Datum Tracker::copy(const Datum& datum) {
  Datum copied = current(datum);
  copied.is_borrowed = !is_virtual(copied) && copied.may_be(types::counted);
  if (is_virtual(copied)) ++state.things[copied.thing].count;
  return copied;
}

Datum Tracker::made_real(const Datum& datum) {
  const Datum before = datum;
  if (!is_virtual(before)) return current(before);
  const Likeness* const likeness = likeness_of(before);
  materialise(before.thing);
  Datum after = current(before);
  after.likeness = likeness;
  return after;
}

void Tracker::count_slot(Datum& slot) {
  if (!std::exchange(slot.is_borrowed, false) || !slot.may_be(types::counted)) return;
  add({.code = Code::Retain,
       .in = {as_integer(slot.payload), slot.is(types::counted) ? 0 : slot.tag},
       .areas = areas::counts});
  current_exit_ = 0;
}

Datum Tracker::owned(const Datum& datum) {
  Datum result = made_real(datum);
  count_slot(result);
  return result;
}

// A literal's file keeps a count of it, so it is neither freed nor unique.
void Tracker::count_borrowed(Types types) {
  for_each_datum([&](Datum& each) {
    if (each.is_borrowed && each.may_be(types & types::counted) && !value_of(each.payload)) count_slot(each);
  });
}

void Tracker::count_unprotected(Types types) {
  for_each_datum([&](Datum& each) {
    if (!each.is_borrowed || !each.may_be(types) || value_of(each.payload)) return;
    const auto protects = [&each](const Slot& slot) { return slot.is_owner() && are_same(slot, each); };
    if (std::ranges::none_of(state.slots, protects)) count_slot(each);
  });
}

void Tracker::drop(const Datum& datum) {
  if (datum.may_be(types::counted)) state.dropped.push_back(current(datum));
  current_exit_ = 0;
}

void Tracker::release_dropped(Exit::Sequel sequel, Instruction* next) {
  while (!state.dropped.empty()) {
    const Datum datum = state.dropped.front();
    state.dropped.erase(state.dropped.begin());
    current_exit_ = 0;
    if (datum.is_object_id) state.spare_ids.push_back(datum.payload);
    if (is_virtual(datum) && --state.things[datum.thing].count == 0) dissolve(datum.thing);
    if (datum.payload == 0 || !datum.is_owner()) continue;

    Datum* heir = nullptr;
    bool has_other_owner = false;
    for_each_datum([&](Datum& each) {
      if (!are_same(each, datum)) return;
      if (each.is_borrowed && heir == nullptr) heir = &each;
      has_other_owner = has_other_owner || each.is_owner();
    });
    if (heir != nullptr) {
      heir->is_borrowed = false;
      continue;
    }
    const bool is_string = types::are_within(datum.types & types::counted, types::string);
    const bool may_run_code = !is_string && !has_other_owner;
    if (may_run_code) {
      give_up_unreachable_things();
      give_back_ids();
    }
    if (!has_other_owner) count_unprotected(is_string ? types::string : types::counted);
    add({.code = Code::Release,
         .in = {as_integer(datum.payload), datum.is(types::counted) ? 0 : datum.tag},
         .offset = MINPHP_OFFSET(Counted, standing),
         .exit = may_run_code ? make_exit(Exit::Reason::Release, sequel, next) : 0,
         .number = is_string ? 0 : Counted::Watched,
         .areas = areas::counts | areas::allocator});
  }
}

void Tracker::suspect_holder(Id holder, Test is_needed) {
  if (is_needed.is_false()) return;
  static constexpr std::uint64_t young_header = 0;
  const Id standing =
      load({select(is_needed, holder, pointer(&young_header)), MINPHP_OFFSET(Counted, standing), areas::scratch}, 1);
  call_if(test_with(Condition::HasBits, standing, Counted::Watched), as_service<suspect_counted>, 0, holder);
}

}  // namespace minphp::jit
