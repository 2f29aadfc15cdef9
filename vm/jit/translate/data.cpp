// Making data, testing their types, and moving them to and from memory.
#include "vm/jit/translate/tracker.h"

namespace minphp::jit {

Datum Tracker::of_tag(Tag tag, Id payload) {
  return {.tag = constant(tag), .payload = payload != 0 ? payload : constant(0), .types = types::of_tag(tag)};
}

Datum Tracker::literal(const Value& value) {
  const bool has_payload = value.type() > Type::True;
  Datum datum =
      of_tag(value.tag(), value.is_float() ? real(value.as_float()) : constant(has_payload ? value.as_int() : 0));
  datum.is_borrowed = value.is_counted();
  if (value.is_object()) {
    datum.klass = &value.as_object().klass();
    datum.has_exact_class = true;
    cache.hold(datum.klass->home);
  }
  return datum;
}

Datum Tracker::boolean(Test test) {
  if (test.is_true() || test.is_false()) return of_tag(test.is_true() ? tag::true_ : tag::false_);
  return {.tag = select(test, constant(tag::true_), constant(tag::false_)),
          .payload = constant(0),
          .types = types::boolean};
}

Datum Tracker::string_at(Id pointer) {
  static_assert(Counted::immortal == tag::counted);
  const Id flags = load({pointer, MINPHP_OFFSET(Counted, flags)}, 1);
  const Id tag = compute_with(Code::Xor, compute_with(Code::And, flags, Counted::immortal), tag::string);
  return {.tag = tag, .payload = pointer, .types = types::string, .is_borrowed = true};
}

Datum Tracker::defined(Datum datum) {
  if (!datum.may_be(types::undefined)) return datum;
  const Types left = (datum.types & ~types::undefined) | types::null;
  datum.tag = left == types::null ? constant(tag::null)
                                  : select(has_type(datum, types::undefined), constant(tag::null), datum.tag);
  datum.types = left;
  return datum;
}

// The cheapest test that tells the wanted tags from the others that it may have.
Test Tracker::has_type(const Datum& datum, Types wanted) {
  const Types passing = datum.types & wanted;
  const Types failing = datum.types & ~wanted;
  if (passing == 0 || failing == 0) return Test::of(passing != 0);
  if (types::is_one_tag(passing)) return test_with(Condition::Equal, datum.tag, types::first_tag(passing));
  if (types::is_one_tag(failing)) return test_with(Condition::NotEqual, datum.tag, types::first_tag(failing));
  if (passing == (datum.types & types::junk))
    return test_with(Condition::LacksBits, datum.tag, tag::counted | tag::aliased);

  const Tag first = types::first_tag(passing);
  const Tag last = types::last_tag(passing);
  const Types below = failing & (types::of_tag(first) - 1);
  const Types above = failing & ~(types::of_tag(last) - 1);
  if (failing == above) return test_with(Condition::BelowOrEqual, datum.tag, last);
  if (failing == below) return test_with(Condition::AboveOrEqual, datum.tag, first);
  if (failing == (below | above))
    return test_with(Condition::BelowOrEqual, compute_with(Code::Subtract, datum.tag, first), last - first);
  std::uint64_t mask = 0;
  for (Types rest = passing; rest != 0; rest &= rest - 1) mask |= std::uint64_t{1} << types::first_tag(rest);
  return test_with(Condition::HasBits,
                   compute(Code::ShiftRightUnsigned, constant(static_cast<std::int64_t>(mask)), datum.tag), 1);
}

void Tracker::learn_type(Datum& datum, Types types) {
  if (datum.is(types)) return;
  const Id tag = datum.tag;
  const Id payload = datum.payload;
  // After a test that cannot pass, what follows is never run.
  const Types left = datum.may_be(types) ? datum.types & types : types;
  const auto proof = static_cast<Id>(graph.nodes.size());
  const auto learn = [&](Datum& each) {
    each.types = left;
    each.proof = proof;
    if (types::is_one_tag(left)) each.tag = constant(types::first_tag(left));
    if (each.payload != 0 && each.is(types::without_payload)) each.payload = constant(0);
  };
  if (datum.may_be(types)) {
    for_each_datum([&](Datum& each) {
      if (each.tag == tag && each.payload == payload) learn(each);
    });
  }
  learn(datum);
}

void Tracker::learn_class(Datum& datum, const Class& klass, bool is_exact) {
  const Id payload = datum.payload;
  const auto proof = static_cast<Id>(graph.nodes.size());
  const auto learn = [&](Datum& each) {
    // Of two classes, the one that is no interface says more about its members.
    if (each.has_exact_class || (!is_exact && each.klass != nullptr && klass.is(modifier::is_interface))) return;
    each.klass = &klass;
    each.has_exact_class = is_exact || klass.is(modifier::is_final);
    each.proof = proof;
  };
  for_each_datum([&](Datum& each) {
    if (each.payload == payload && each.may_be(types::object) && payload != 0) learn(each);
  });
  learn(datum);
}

Id Tracker::load_payload(Address value, Area area, Types types) {
  if (types::are_within(types, types::without_payload)) return constant(0);
  const Types with_payload = types & ~types::without_payload;
  const ir::Areas read = types::are_within(with_payload, types::number) ? areas::numbers_in(area)
                         : (with_payload & types::number) == 0          ? areas::tags_in(area)
                                                                        : areas::of(area);
  return load({value.base, value.offset, read | (value.areas & areas::scratch)}, 8, types == types::real);
}

void Tracker::store_datum(Address to, const Datum& datum, Types old) {
  assert(datum.payload != 0 && "a virtual thing has no address to store");
  const bool keeps_tag = old == datum.types && types::is_one_tag(old);
  // Only the bits for numbers are odd.
  if (keeps_tag && datum.is(types::number) && (to.areas & ~areas::all_values) == 0)
    to.areas &= areas::numbers_in(Area::Unknown);
  if (!datum.is(types::without_payload)) store(to, datum.payload);
  if (!keeps_tag) store(to + MemoryLayout::tag, datum.tag, 4);
}

void Tracker::call_if(Test test, Service service, ir::Areas changed, Id first, Id second, ir::ExitId exit) {
  if (test.is_false()) return;
  add({.code = Code::CallIf,
       .condition = test.condition,
       .in = {test.x, test.y, first, second},
       .exit = exit,
       .number = reinterpret_cast<std::int64_t>(service),
       .areas = changed});
}

Id Tracker::rarely(Test test, Service service, ir::Areas changed, Id first, Id second, Id usual) {
  call_if(test, service, changed, first, second);
  return select(test, load({scratch(), MINPHP_OFFSET(NativeFrame, passed), areas::scratch}), usual);
}

}  // namespace minphp::jit
