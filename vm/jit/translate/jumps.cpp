// Conditional jumps.
#include "lang/values/numbers.h"
#include "lang/values/truth.h"
#include "vm/jit/translate/instructions.h"
#include "vm/semantics/operators.h"

namespace minphp::jit {
namespace {

using Operator = BinaryOperator;

std::int64_t order_loosely(const StringData* left, const StringData* right) {
  return compare_strings_loosely(left->view(), right->view());
}

// 0 for the default.
std::int64_t find_case(const ArrayData* table, const StringData* subject) {
  const Value* offset = table->find_verbatim(subject);
  return offset != nullptr ? offset->as_int() : 0;
}

Test compare_integers(Translator& t, Operator operation, Id x, Id y) {
  const Condition condition = operation == Operator::Less             ? Condition::Less
                              : operation == Operator::LessOrEqual    ? Condition::LessOrEqual
                              : operation == Operator::Greater        ? Condition::Greater
                              : operation == Operator::GreaterOrEqual ? Condition::GreaterOrEqual
                                                                      : Condition::Equal;
  return t.test(condition, x, y);
}

Test compare_numbers(Translator& t, Operator operation, const Datum& left, const Datum& right) {
  if (left.is(types::integer) && right.is(types::integer))
    return compare_integers(t, operation, left.payload, right.payload);
  const bool is_mirrored = operation == Operator::Greater || operation == Operator::GreaterOrEqual;
  const Condition condition = operation == Operator::Less || operation == Operator::Greater ? Condition::FloatLess
                              : operation == Operator::LessOrEqual || is_mirrored ? Condition::FloatLessOrEqual
                                                                                  : Condition::FloatEqual;
  return t.test(condition, t.float_of(is_mirrored ? right : left), t.float_of(is_mirrored ? left : right));
}

bool is_empty_array(const Operand& operand) {
  return operand.literal != nullptr && operand.literal->is_array() && operand.literal->as_array().empty();
}

// A virtual thing is the same as nothing else.
Test are_same_object(Translator& t, const Datum& left, const Datum& right) {
  if (t.is_virtual(left) || t.is_virtual(right)) return Test::of(left.thing == right.thing);
  return t.test(Condition::Equal, t.current(left).payload, t.current(right).payload);
}

std::optional<Test> identity(Translator& t, Operand& left, Operand& right) {
  if (!left.may_be(grouped(right.types))) return Test::of(false);
  if (right.is(types::without_payload)) return t.test(Condition::Equal, left.tag, right.tag);
  if (left.is(types::without_payload)) return t.test(Condition::Equal, left.tag, right.tag);
  if (!t.narrow(right, types::plain)) return std::nullopt;
  if (right.is(types::without_payload)) return t.test(Condition::Equal, left.tag, right.tag);
  const Types type = grouped(right.types);
  const bool has_seen_other = (grouped(left.seen) & left.types & ~type) != 0;
  if (!t.takes_case(Question::Type, 0xffff, t.has_type(left, type), !has_seen_other)) return Test::of(false);
  t.learn_type(left, type);
  if (right.is(types::number)) return compare_numbers(t, Operator::Identical, left, right);
  if (right.is(types::string)) return have_same_bytes(t, left, right);
  if (is_empty_array(right)) return t.test_with(Condition::Equal, size_of_array(t, left), 0);
  return right.is(types::array) ? std::nullopt : std::optional(are_same_object(t, left, right));
}

// Whether the value is true if it is an object. Only a few built-in classes, such as SimpleXMLElement, say otherwise.
bool is_true_by_type(Translator& t, const Datum& value) {
  if (!value.may_be(types::object)) return true;
  if (value.klass != nullptr && !value.klass->is(modifier::is_interface)) return value.klass->is_true == nullptr;
  return t.assume_false(t.vm.registry.has_false_objects);
}

std::optional<Test> loose_comparison(Translator& t, Operator operation, Operand& left, Operand& right) {
  const bool is_equality = operation == Operator::Equal;
  const Types handled =
      types::number | types::string | (is_equality ? types::boolean | types::null | types::array | types::object : 0);
  if (!t.narrow(left, handled)) return std::nullopt;
  if (right.cell.slot != 0) static_cast<Datum&>(right) = t.state.slots[right.cell.slot];
  if (!t.narrow(right, handled)) return std::nullopt;
  if (left.is(types::number) && right.is(types::number)) return compare_numbers(t, operation, left, right);
  if (left.is(types::string) && right.is(types::string)) {
    if (is_equality && right.literal != nullptr && !parse_number(right.literal->as_string()).is_numeric())
      return have_same_bytes(t, left, right);
    // Digits have the same order as bytes and as numbers.
    const Id x = known_byte_of(t, left);
    const Id y = known_byte_of(t, right);
    if (x != 0 && y != 0) return compare_integers(t, operation, x, y);
    return compare_integers(t, operation, t.call(order_loosely, 0, {left.payload, right.payload}), t.constant(0));
  }
  if (left.is(types::array) && is_empty_array(right)) return t.test_with(Condition::Equal, size_of_array(t, left), 0);
  if (left.is(types::object) && right.is(types::object)) {
    const auto is_enum = [](const Datum& each) { return each.klass != nullptr && each.klass->is(modifier::is_enum); };
    if (!is_enum(left) && !is_enum(right) && !(narrow_class(t, left, 1) && is_enum(left))) return std::nullopt;
    return are_same_object(t, left, right);
  }
  // Null and the bools compare as bools, but for null with a string.
  const auto is_bool_for = [&t](const Datum& one, const Datum& other) {
    return (one.is(types::boolean) || (one.is(types::null) && !other.is(types::string))) && is_true_by_type(t, other);
  };
  const std::optional<Test> x = is_bool_for(left, right) || is_bool_for(right, left) ? truth_of(t, left) : std::nullopt;
  const std::optional<Test> y = x ? truth_of(t, right) : std::nullopt;
  return y ? std::optional(t.test(Condition::Equal, t.boolean(*x).tag, t.boolean(*y).tag)) : std::nullopt;
}

// For null, a bool or an object.
std::int64_t ask_truth(std::int64_t tag, Object* object) {
  if (static_cast<Tag>(tag) != tag::object) return static_cast<Tag>(tag) == tag::true_ ? 1 : 0;
  return object->klass().is_true == nullptr || object->klass().is_true(*object) ? 1 : 0;
}

using Cases = std::span<const std::pair<std::int64_t, Instruction*>>;

// A search by halves.
void search(Translator& t, Id subject, Cases cases, Instruction* otherwise) {
  if (cases.empty()) return void(t.go_to(otherwise));
  if (cases.size() <= 3) {
    t.fork(
        t.test_with(Condition::Equal, subject, cases[0].first), [&] { t.go_to(cases[0].second); },
        [&] { search(t, subject, cases.subspan(1), otherwise); }, true);
    return;
  }
  const std::size_t middle = cases.size() / 2;
  t.fork(
      t.test_with(Condition::Less, subject, cases[middle].first),
      [&] { search(t, subject, cases.first(middle), otherwise); },
      [&] { search(t, subject, cases.subspan(middle), otherwise); });
}

}  // namespace

Outcome branch(Translator& t, Test test, std::initializer_list<Operand> consumed, absl::FunctionRef<void(bool)> learn) {
  Instruction* const target = jump_target(t.pc());
  const bool is_negated = (t.pc().mode & jump_mode::negated) != 0;
  const Seen seen = *t.seen;
  Test jumps = is_negated ? !test : test;
  // A way that has never been taken needs no block, only an exit.
  const auto is_unseen = [&t](const Instruction* way) { return t.function().profile->at(way).runs == 0; };
  if (!jumps.is_true() && !jumps.is_false() && is_unseen(target) != is_unseen(t.next())) {
    t.expect(is_unseen(target) ? !jumps : jumps, Exit::Reason::Unseen);
    jumps = Test::of(!is_unseen(target));
  }
  for (const Operand& each : consumed) t.consume(each);
  const bool is_open = !jumps.is_true() && !jumps.is_false();
  const auto go = [&](bool has_jumped) {
    learn(has_jumped != is_negated);
    if (is_open && seen.runs > 16 && (has_jumped ? seen.jumps : seen.runs - seen.jumps) == 0 && target > &t.pc())
      t.block().is_cold = true;
    t.go_to(has_jumped ? target : t.next());
  };
  return t.fork(jumps, [&] { go(true); }, [&] { go(false); }, 2 * std::uint64_t{seen.jumps} < seen.runs);
}

// Not for a float, since NAN has a warning.
std::optional<Test> truth_of(Translator& t, Operand& value) {
  constexpr Types by_tag = types::without_payload | types::object;
  if (value.literal != nullptr && !value.is(types::real)) return Test::of(is_truthy(*value.literal));
  if (!value.is(by_tag) && value.may_be(by_tag) && types::are_within(grouped(value.seen) & value.types, by_tag))
    t.expect_type(value, value.may_be(types::object & value.seen) ? by_tag : types::without_payload);
  if (!value.is(by_tag) && !t.narrow(value, by_tag | types::integer | types::string | types::array))
    return std::nullopt;
  if (value.is(by_tag) && is_true_by_type(t, value)) return t.has_type(value, types::true_ | types::object);
  if (value.is(by_tag)) {
    const Datum real = t.made_real(value);
    return t.test_with(Condition::NotEqual,
                       t.call(ask_truth, 0, {real.tag, real.payload != 0 ? real.payload : t.constant(0)}), 0);
  }
  if (value.is(types::integer)) return t.test_with(Condition::NotEqual, value.payload, 0);
  if (value.is(types::array)) return t.test_with(Condition::NotEqual, size_of_array(t, value), 0);
  const Id size = size_of_string(t, value);
  const Id unless_zero = t.compute_with(Code::Xor, first_byte_of(t, value), '0');
  return t.test_with(Condition::NotEqual, t.select(t.test_with(Condition::Equal, size, 1), unless_zero, size), 0);
}

Outcome translate_jump_if(Translator& t) {
  std::optional<Operand> value =
      t.b((t.pc().mode & jump_mode::quiet) != 0 ? types::plain | types::undefined : types::plain);
  const std::optional<Test> truth = value ? truth_of(t, *value) : std::nullopt;
  if (!truth) return Outcome::Unsupported;
  const bool tells_type = value->is(types::without_payload | types::object) && is_true_by_type(t, *value);
  return branch(t, *truth, {*value}, [&](bool is_true) {
    Datum known = *value;
    if (tells_type) t.learn_type(known, is_true ? types::true_ | types::object : ~(types::true_ | types::object));
  });
}

Outcome jump_if_present(Translator& t, Operand item, std::initializer_list<Operand> consumed) {
  const std::optional<Test> test =
      (t.pc().mode & jump_mode::truthy) != 0 ? truth_of(t, item) : t.has_type(item, ~(types::undefined | types::null));
  return test ? branch(t, *test, consumed) : Outcome::Unsupported;
}

Outcome translate_jump_if_type(Translator& t) {
  const std::optional<Operand> value =
      t.b((t.pc().mode & jump_mode::quiet) != 0 ? types::plain | types::undefined : types::plain);
  if (!value) return Outcome::Unsupported;
  Types wanted = types::of_mask(static_cast<TypeMask>(t.pc().c)) & ~types::undefined;
  if ((wanted & types::null) != 0) wanted |= types::undefined;
  return branch(t, t.has_type(*value, wanted), {*value}, [&](bool has_type) {
    Datum known = *value;
    t.learn_type(known, has_type ? wanted : ~wanted);
  });
}

Outcome translate_comparison(Translator& t) {
  std::optional<Operand> left = t.b();
  std::optional<Operand> right = left ? t.c() : std::nullopt;
  if (!right) return Outcome::Unsupported;
  const Operator operation = info_of(t.pc().op).operation;
  const std::optional<Test> test =
      operation == Operator::Identical ? identity(t, *left, *right) : loose_comparison(t, operation, *left, *right);
  if (!test) return Outcome::Unsupported;
  return branch(t, *test, {*left, *right}, [&](bool is_same) {
    Datum known = *left;
    if (operation == Operator::Identical && right->is(types::without_payload) && types::is_one_tag(right->types))
      t.learn_type(known, is_same ? right->types : ~right->types);
  });
}

Outcome translate_jump_table(Translator& t) {
  constexpr std::size_t most_cases = 512;
  Instruction& pc = t.pc();
  const ArrayData& table = *constant_at(&pc, pc.c).as_array();
  std::optional<Operand> subject = table.size() <= most_cases ? t.b(types::plain | types::undefined) : std::nullopt;
  if (!subject || !t.narrow(*subject, types::plain | types::undefined)) return Outcome::Unsupported;
  if (!subject->is(types::of_mask(pc.mode))) return Outcome::Next;
  const bool is_text = subject->is(types::string);
  // One byte is searched for as a number is.
  const Id byte = is_text ? known_byte_of(t, *subject) : 0;
  std::vector<std::pair<std::int64_t, Instruction*>> cases;
  for (const auto [key, offset] : table) {
    if (key.is_string() != is_text || (byte != 0 && key.as_string()->size() != 1)) continue;
    const std::int64_t number = byte != 0 ? static_cast<unsigned char>(key.as_string()->data()[0])
                                : is_text ? offset.as_int()
                                          : key.as_int();
    cases.emplace_back(number, jump_from(&pc, static_cast<std::int32_t>(offset.as_int())));
  }
  std::ranges::sort(cases);
  cases.erase(std::unique(cases.begin(), cases.end()), cases.end());
  search(t,
         byte != 0 ? byte
         : is_text ? t.call(find_case, 0, {t.pointer(&table), subject->payload})
                   : subject->payload,
         cases, jump_target(pc));
  return Outcome::Ended;
}

Outcome translate_call_finally(Translator& t) {
  t.set_temporary(t.pc().b, t.integer(t.constant(t.next() - t.function().entry)));
  return t.go_to(jump_target(t.pc()));
}

Outcome translate_end_finally(Translator& t) {
  const std::optional<Operand> way_back = t.seen->targets != nullptr ? t.b(types::integer) : std::nullopt;
  if (!way_back) return Outcome::Unsupported;
  std::optional<std::int64_t> way = t.value_of(way_back->payload);
  const auto& ways = t.seen->targets->list;
  for (std::uint32_t index = 0; !way; ++index) {
    const auto each = static_cast<std::int64_t>(ways[index].identity);
    if (t.takes_case(Question::Quick, index, t.test_with(Condition::Equal, way_back->payload, each),
                     index + 1 == ways.size()))
      way = each;
  }
  t.consume(*way_back);
  return t.go_to(t.function().entry + *way);
}

}  // namespace minphp::jit
