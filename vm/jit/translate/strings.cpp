// The bytes of strings, and joining, comparing and printing them.
#include <charconv>
#include <cstring>

#include "vm/interpreter/joining.h"
#include "vm/jit/translate/instructions.h"

namespace minphp::jit {
namespace {

constexpr int byte_string_shift = 5;
static_assert(sizeof(StaticStrings::Entry) == 1 << byte_string_shift);
constexpr std::size_t most_pieces = 11;  // The last value of the native frame is for the string that they are added to.
constexpr Types joinable = types::string | types::integer;

bool bytes_differ(Vm& /*vm*/, const StringData* left, const StringData* right) { return left->view() != right->view(); }

std::int64_t append_or_refuse(Vm* vm, const Value* pieces, std::size_t count, Value* target) {
  return append_values(vm, pieces, count, target) ? 1 : 0;
}

std::int64_t print_text(Vm* vm, const StringData* text) { return vm->output.write_quietly(text->view()) ? 1 : 0; }

std::int64_t print_integer(Vm* vm, std::int64_t number) {
  std::array<char, 20> digits{};
  return vm->output.write_quietly({digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr}) ? 1 : 0;
}

Address field_of_string(Id string, std::int32_t offset) { return {string, offset, areas::strings}; }

const StringData* constant_string(Translator& t, const Datum& string) {
  return reinterpret_cast<const StringData*>(t.value_of(string.payload).value_or(0));
}

Id address_of_byte(Translator& t, const Datum& string, Id offset) {
  t.expect(t.test(Condition::Below, offset, size_of_string(t, string)));
  return t.compute(Code::Add, string.payload, offset);
}

Test is_unique(Translator& t, const Datum& string) {
  t.count_borrowed(types::string);
  return t.test_with(Condition::Equal, t.load({string.payload, 0, areas::counts}, 4), 1);
}

// Pieces of either type need no case of their own, since C++ reads their tags.
bool fit_pieces(Translator& t, std::span<Operand> pieces) {
  for (Operand& piece : pieces) {
    if (!piece.may_be(joinable) || (piece.may_be(piece.seen & joinable) == false && piece.seen != 0)) return false;
    if ((piece.seen & piece.types & ~joinable) != 0) t.foresee_failure();
    t.expect_type(piece, worth_checking(piece.seen & piece.types, joinable));
  }
  return true;
}

Id stage(Translator& t, std::span<const Operand> pieces) {
  for (std::size_t i = 0; i < pieces.size(); ++i)
    t.store_datum(Tracker::staged(i),
                  pieces[i].is(types::string) ? t.of_tag(tag::of(Type::String), pieces[i].payload) : Datum(pieces[i]));
  return t.address_of(Tracker::staged(0));
}

// True if it has appended the byte where the string is.
bool append_byte(Translator& t, const Operand& target, Id byte) {
  const Id size = size_of_string(t, target);
  const Id capacity = t.load(field_of_string(target.payload, MemoryLayout::string_capacity), 4);
  if (!t.takes_case(Question::Quick, 0,
                    t.test(Condition::Below, size, t.select(is_unique(t, target), capacity, t.constant(0)))))
    return false;
  t.store(field_of_string(t.compute(Code::Add, target.payload, size), StringData::header_bytes), byte,
          2);  // and the NUL
  t.store(field_of_string(target.payload, MemoryLayout::string_size), t.compute_with(Code::Add, size, 1), 4);
  t.store(field_of_string(target.payload, MemoryLayout::string_hash), t.constant(0), 4);
  return true;
}

// The Append that follows, if it only adds this instruction's result to a variable.
Instruction* following_append(Translator& t) {
  Instruction* const then = t.next();
  const bool takes_result = then->op == Op::Append && t.pc().kind_a() == OperandKind::Temporary &&
                            then->kind_c() == OperandKind::Temporary && then->c == t.pc().a;
  const bool is_plain = then->kind_a() == OperandKind::Local && !then->has(Instruction::keeps_result);
  return takes_result && is_plain && t.function().profile->at(then).trouble == Seen::Trouble::None ? then : nullptr;
}

}  // namespace

Id known_byte_of(Translator& t, const Datum& string) {
  if (const StringData* known = constant_string(t, string))
    return known->size() == 1 ? t.constant(static_cast<unsigned char>(known->data()[0])) : 0;
  const ir::Node& sum = t.graph[string.payload];
  const bool is_in_table =
      sum.code == Code::Add && t.value_of(sum.in[1]) == reinterpret_cast<std::int64_t>(static_strings.bytes.data());
  return is_in_table && t.graph[sum.in[0]].code == Code::ShiftLeft ? t.graph[sum.in[0]].in[0] : 0;
}

Datum string_of_byte(Translator& t, Id byte) {
  return t.of_tag(tag::of(Type::String), t.compute(Code::Add, t.compute_with(Code::ShiftLeft, byte, byte_string_shift),
                                                   t.pointer(static_strings.bytes.data())));
}

Id size_of_string(Translator& t, const Datum& string) {
  if (const StringData* known = constant_string(t, string)) return t.constant(static_cast<std::int64_t>(known->size()));
  return known_byte_of(t, string) != 0 ? t.constant(1)
                                       : t.load(field_of_string(string.payload, MemoryLayout::string_size), 4);
}

Id first_byte_of(Translator& t, const Datum& string) {
  const Id known = known_byte_of(t, string);
  return known != 0 ? known : t.load(field_of_string(string.payload, StringData::header_bytes), 1);
}

Test have_same_bytes(Translator& t, const Operand& left, const Operand& right) {
  if (const Id x = known_byte_of(t, left), y = known_byte_of(t, right); x != 0 && y != 0)
    return t.test(Condition::Equal, x, y);
  const Id sizes = t.compute(Code::Xor, size_of_string(t, left), size_of_string(t, right));
  if (t.value_of(sizes).value_or(0) != 0) return Test::of(false);
  // Every string's block reaches at least 12 bytes past its header.
  const StringData* const text = constant_string(t, right);
  Id difference = sizes;
  if (text != nullptr && text->size() > 1) {
    const std::size_t size = std::min<std::size_t>(text->size(), 8);
    std::int64_t bytes = 0;
    std::memcpy(&bytes, text->data(), size);
    const Id differing =
        t.compute_with(Code::Xor, t.load(field_of_string(left.payload, StringData::header_bytes)), bytes);
    difference = t.compute(Code::Or, sizes,
                           t.compute_with(Code::ShiftLeft, differing, static_cast<std::int64_t>(64 - (8 * size))));
  } else if (text == nullptr || text->size() == 1) {
    difference = t.compute(Code::Or, sizes, t.compute(Code::Xor, first_byte_of(t, left), first_byte_of(t, right)));
  }
  if ((text != nullptr && text->size() <= 8) || known_byte_of(t, left) != 0 || known_byte_of(t, right) != 0)
    return t.test_with(Condition::Equal, difference, 0);
  // What looks alike so far is mostly the very same string.
  const Id doubt = t.select(t.test(Condition::Equal, left.payload, right.payload), t.constant(1), difference);
  return t.test_with(Condition::Equal,
                     t.rarely(t.test_with(Condition::Equal, doubt, 0), as_service<bytes_differ>, 0, left.payload,
                              right.payload, difference),
                     0);
}

Outcome get_byte(Translator& t, const Operand& string, Operand offset) {
  if (t.pc().mode_as<Access>() == Access::List || !t.narrow(offset, types::integer)) return Outcome::Unsupported;
  // An offset from the end is mostly spelt out.
  if (t.value_of(offset.payload).value_or(0) < 0)
    offset.payload = t.compute(Code::Add, size_of_string(t, string), offset.payload);
  const Id byte = t.load(field_of_string(address_of_byte(t, string, offset.payload), StringData::header_bytes), 1);
  t.consume(offset);
  t.consume(string);
  return t.give(string_of_byte(t, byte));
}

Outcome set_byte(Translator& t, const Operand& string) {
  const std::optional<Operand> offset = t.b(types::integer);
  const std::optional<Operand> value = offset ? t.c(types::string) : std::nullopt;
  if (!value || t.pc().has(Instruction::keeps_result) || constant_string(t, string) != nullptr)
    return Outcome::Unsupported;
  const Id at = address_of_byte(t, string, offset->payload);
  t.expect(t.test_with(Condition::Equal, size_of_string(t, *value), 1));
  // The first write to a parameter or a literal copies it, which the handler does.
  t.foresee_failure();
  t.expect(is_unique(t, string));
  t.store(field_of_string(at, StringData::header_bytes), first_byte_of(t, *value), 1);
  t.store(field_of_string(string.payload, MemoryLayout::string_hash), t.constant(0), 4);
  for (const Operand& each : {*offset, *value, string}) t.consume(each);
  return Outcome::Next;
}

bool append(Translator& t, const Operand& target, std::span<Operand> pieces) {
  if (!fit_pieces(t, pieces)) return false;
  if (target.cell.slot != 0) t.count_slot(t.state.slots[target.cell.slot]);
  const Id byte = pieces.size() == 1 && pieces[0].is(types::string) ? known_byte_of(t, pieces[0]) : 0;
  if (byte != 0 && constant_string(t, target) == nullptr && append_byte(t, target, byte)) return true;

  t.count_borrowed(types::string);
  const Cell& cell = target.cell;
  const Address place = cell.slot != 0 ? Tracker::staged(most_pieces) : cell.at;
  if (cell.slot != 0) t.store_datum(place, target);
  const ir::Areas changed =
      areas::strings | areas::counts | areas::allocator | (cell.slot != 0 ? 0 : areas::of(cell.area));
  const Id has_appended =
      t.call(append_or_refuse, changed,
             {t.engine(), stage(t, pieces), t.constant(static_cast<std::int64_t>(pieces.size())), t.address_of(place)});
  t.expect_done(has_appended);
  if (cell.slot != 0) t.set_slot(cell.slot, t.of_tag(tag::string, t.load(place)));
  return true;
}

Outcome translate_concat(Translator& t) {
  const Instruction& pc = t.pc();
  if (pc.mode > most_pieces || pc.mode == 0) return Outcome::Unsupported;
  std::vector<Operand> pieces;
  for (std::size_t i = 0; i < pc.mode; ++i) {
    const std::optional<Operand> piece = t.listed(i);
    if (!piece) return Outcome::Unsupported;
    pieces.push_back(*piece);
  }
  const auto consume_pieces = [&] {
    for (const Operand& piece : pieces) t.consume(piece);
  };
  // `$s = $s . $x` grows in place, and `$s .= $x . $y` needs no string in between.
  if (is_assigned_to(pc, listed_operands(pc)[0]) && pc.mode > 1) {
    if (!t.narrow(pieces[0], types::string) || !append(t, pieces[0], std::span(pieces).subspan(1)))
      return Outcome::Unsupported;
    consume_pieces();
    return Outcome::Next;
  }
  if (Instruction* const then = following_append(t)) {
    const Types seen = t.function().profile->at(then).types[Seen::A];
    const bool is_text = types::are_within(seen & ~(types::indirect | types::direct), types::string) && seen != 0;
    const std::optional<Cell> cell = is_text ? t.cell_of(then->a, seen) : std::nullopt;
    if (const std::optional<Operand> target = cell ? t.look_at(*cell, seen, Seen::A, types::string) : std::nullopt) {
      if (!append(t, *target, pieces)) return Outcome::Unsupported;
      consume_pieces();
      return t.go_to(then + 1);
    }
  }
  if (!fit_pieces(t, pieces)) return Outcome::Unsupported;
  // The handler extends a long first operand that is about to go, which keeps `f() . $x` linear.
  constexpr int longest_copied = 1024;
  if (pieces[0].temporary != 0 && pieces[0].may_be(types::string) && !pieces[0].is_borrowed) {
    if (!t.narrow(pieces[0], joinable)) return Outcome::Unsupported;
    if (pieces[0].is(types::string))
      t.expect(t.test_with(Condition::BelowOrEqual, size_of_string(t, pieces[0]), longest_copied));
  }
  const Id joined = t.call(join_values, areas::allocator, {t.engine(), stage(t, pieces), t.constant(pc.mode)});
  t.expect_done(joined);
  consume_pieces();
  return t.give(t.of_tag(tag::string, joined));
}

Outcome translate_echo(Translator& t) {
  std::optional<Operand> value = t.b();
  if (!value || !t.narrow(*value, joinable)) return Outcome::Unsupported;
  // The handler runs whenever the buffer is full.
  t.foresee_failure();
  t.expect_done(value->is(types::string) ? t.call(print_text, areas::allocator, {t.engine(), value->payload})
                                         : t.call(print_integer, areas::allocator, {t.engine(), value->payload}));
  t.consume(*value);
  return Outcome::Next;
}

}  // namespace minphp::jit
