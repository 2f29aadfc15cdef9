#include "vm/interpreter/joining.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "base/digits.h"
#include "lang/values/numbers.h"

namespace minphp {
namespace {

constexpr std::size_t longest_int = 20;
// Up to this size, a string is sooner copied than grown in place.
constexpr std::size_t longest_copied = 128;

// put_integer() writes eight bytes at least, of which the last may go where the NUL does.
[[gnu::always_inline]] inline std::size_t most_bytes(const Value& piece) {
  if (!piece.is_int()) return piece.as_string().size();
  return static_cast<std::uint64_t>(piece.as_int()) < 10'000'000 ? 7 : longest_int;
}

[[gnu::always_inline]] inline char* put_piece(char* end, const Value& piece) {
  return piece.is_int() ? put_integer(end, piece.as_int()) : put_bytes(end, piece.as_string());
}

// Anything nearer to a limit is left to the general case, which asks Heap::admit().
bool has_room(const Heap& heap, std::size_t bytes) {
  return bytes <= Heap::largest_small || (bytes <= StringData::max_size && heap.has_plenty_for(2 * bytes));
}

// Whether one of the pieces is all of a long result, as in `$nothing . $text`. The general case shares that one.
template <typename Range, typename Read = std::identity>
[[gnu::always_inline]] inline bool is_one_piece(const Range& pieces, std::size_t bytes, Read read = {}) {
  const auto is_whole = [bytes](const Value& piece) { return piece.is_string() && piece.as_string().size() == bytes; };
  return bytes > Heap::largest_small && std::ranges::any_of(pieces, is_whole, read);
}

StringData* grown(Heap& heap, StringData* string, std::size_t size) {
  return size > string->capacity() ? string->with_capacity(heap, StringData::roomy(size)) : string;
}

[[gnu::always_inline]] inline void put_pieces(StringData& string, std::span<const Value> pieces) {
  char* end = string.data() + string.size();
  for (const Value& piece : pieces) end = put_piece(end, piece);
  string.set_size(static_cast<std::size_t>(end - string.data()));
}

// Of the other scalars, only NAN raises something.
bool is_quiet_scalar(const Value& piece) {
  return piece.is_null() || piece.is_bool() || (piece.is_float() && !std::isnan(piece.as_float()));
}

char* put_scalar(char* end, const Value& piece, int precision) {
  if (piece.is_float()) return put_bytes(end, FloatText(piece.as_float(), precision));
  if (piece.is_true()) *end++ = '1';
  return end;
}

// Some operands of a Concat. They are strings and ints or, `with_scalars`, other scalars too.
template <bool with_scalars = false>
struct Pieces {
  static constexpr std::size_t unfit = SIZE_MAX / 2;

  // At least `unfit` if one is of another type, or is the string `excluded`.
  template <bool excludes>
  [[nodiscard, gnu::always_inline]] std::size_t measure(const StringData* excluded = nullptr) const {
    std::size_t most = 0;
    for (const ListedOperand listed : list) {
      const Value* piece = &operand_at(frame, pc, listed.kind(), listed.offset());
      if (!piece->is_string() && !piece->is_int()) [[unlikely]] {
        piece = &cell_of(*const_cast<Value*>(piece)).dereferenced();
        if (with_scalars && is_quiet_scalar(*piece)) {
          constexpr std::size_t around_digits = 32;
          most += piece->is_float() ? std::max(precision, 0) + around_digits : piece->is_true() ? 1 : 0;
          continue;
        }
        if (!piece->is_string() && !piece->is_int()) return unfit;
      }
      if (excludes && piece->counted() == excluded) return unfit;
      most += most_bytes(*piece);
    }
    return most;
  }

  // It also consumes them.
  [[gnu::always_inline]] void put_onto(StringData& string) const {
    char* end = string.data() + string.size();
    for (const ListedOperand listed : list) {
      Value& operand = operand_at(frame, pc, listed.kind(), listed.offset());
      const Value* piece = &operand;
      if (!is_plain(operand)) [[unlikely]] {
        piece = &cell_of(operand).dereferenced();
      }
      end = with_scalars && is_quiet_scalar(*piece) ? put_scalar(end, *piece, precision) : put_piece(end, *piece);
      if (!is_borrowed(listed.kind())) release_slots(&operand, &operand + 1);
    }
    string.set_size(static_cast<std::size_t>(end - string.data()));
  }

  // Null, with nothing done, if one does not fit or is the whole, or near the memory limit.
  [[gnu::always_inline]] StringData* join(Heap& heap) const {
    const std::size_t most = measure<false>();
    const auto read = [this](ListedOperand listed) -> const Value& {
      return cell_of(operand_at(frame, pc, listed.kind(), listed.offset())).dereferenced();
    };
    if (!has_room(heap, most) || is_one_piece(list, most, read)) return nullptr;
    StringData* const string = StringData::allocate(heap, 0, most);
    put_onto(*string);
    return string;
  }

  Frame* frame;
  const Instruction* pc;
  std::span<const ListedOperand> list;
  int precision = 0;  // of floats
};

[[gnu::noinline]] StringData* join_scalars(Vm& vm, Frame* frame, const Instruction* pc) {
  return Pieces<true>{frame, pc, {operand_list(*pc, 0), pc->mode}, vm.settings.precision}.join(vm.heap);
}

// From position `first` on. `target` is a unique string.
[[gnu::noinline]] bool append_pieces(Vm& vm, Frame* frame, const Instruction* pc, std::size_t first, Value& target) {
  const Pieces<> pieces{frame, pc, std::span(operand_list(*pc, 0), pc->mode).subspan(first)};
  StringData* string = target.as_string().get();
  if (const std::size_t most = string->size() + pieces.measure<true>(string); most > string->capacity()) {
    if (!has_room(vm.heap, most)) return false;
    string = grown(vm.heap, string, most);
    target.set_raw(tag::string, reinterpret_cast<std::int64_t>(string));
  }
  pieces.put_onto(*string);
  return true;
}

[[gnu::noinline]] StringData* join_any(Vm& vm, Frame* frame, const Instruction* pc) {
  if (pc->mode == 0) return nullptr;
  const Pieces<> pieces{frame, pc, {operand_list(*pc, 0), pc->mode}};
  // A first operand that is about to go grows in place, which keeps `$s = $s . $x` linear.
  const ListedOperand head = pieces.list.front();
  Value& first = operand_at(frame, pc, head.kind(), head.offset());
  const bool may_grow = first.tag() == tag::string && first.as_string().size() > longest_copied &&
                        first.counted()->is_unique() && (!is_borrowed(head.kind()) || is_assigned_to(*pc, head));
  if (may_grow && append_pieces(vm, frame, pc, 1, first)) {
    first.set_tag(tag::null);
    return first.as_string().get();
  }
  StringData* const string = pieces.join(vm.heap);
  // With other scalars, only the general handler can grow the first piece in place.
  return string != nullptr || may_grow ? string : join_scalars(vm, frame, pc);
}

// Most joins have a few short pieces. With their number known, each is found only once.
template <std::size_t count>
[[gnu::noinline]] StringData* join_few(Vm& vm, Frame* frame, const Instruction* pc) {
  const ListedOperand* const list = operand_list(*pc, 0);
  std::array<Value*, count> pieces;
  std::size_t most = 0;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) {
    pieces[i] = &operand_at(frame, pc, list[i].kind(), list[i].offset());
    if (!pieces[i]->is_string() && !pieces[i]->is_int()) return join_any(vm, frame, pc);
    most += most_bytes(*pieces[i]);
  }
  if (most > longest_copied) return join_any(vm, frame, pc);
  StringData* const string = StringData::allocate(vm.heap, 0, most);
  char* end = string->data();
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) {
    end = put_piece(end, *pieces[i]);
    if (!is_borrowed(list[i].kind())) release_slots(pieces[i], pieces[i] + 1);
  }
  string->set_size(static_cast<std::size_t>(end - string->data()));
  return string;
}

}  // namespace

StringData* join_values(Vm* vm, const Value* pieces, std::size_t count) {
  std::size_t most = 0;
  for (const Value& piece : std::span(pieces, count)) most += most_bytes(piece);
  if (!has_room(vm->heap, most) || is_one_piece(std::span(pieces, count), most)) return nullptr;
  StringData* string = StringData::allocate(vm->heap, 0, most);
  put_pieces(*string, {pieces, count});
  return string;
}

bool append_values(Vm* vm, const Value* pieces, std::size_t count, Value* target) {
  StringData* string = target->as_string().get();
  std::size_t most = string->size();
  for (const Value& piece : std::span(pieces, count)) {
    if (piece.counted() == string && string->is_unique()) return false;
    most += most_bytes(piece);
  }
  if (!string->is_unique() || most > string->capacity()) {
    if (!has_room(vm->heap, most) || is_one_piece(std::span(pieces, count), most) ||
        is_one_piece(std::span(target, 1), most)) {
      return false;
    }
    if (string->is_unique()) {
      string = grown(vm->heap, string, most);
    } else {
      StringData* copy = StringData::allocate(vm->heap, string->size(), most);
      put_bytes(copy->data(), string->view());
      if (target->is_counted()) release_shared(*string);
      string = copy;
    }
    target->set_raw(tag::string, reinterpret_cast<std::int64_t>(string));
  }
  put_pieces(*string, {pieces, count});
  return true;
}

StringData* join_listed(Vm& vm, Frame* frame, const Instruction* pc) {
  switch (pc->mode) {
    case 2:
      return join_few<2>(vm, frame, pc);
    case 3:
      return join_few<3>(vm, frame, pc);
    case 4:
      return join_few<4>(vm, frame, pc);
    default:
      return join_any(vm, frame, pc);
  }
}

bool append_listed(Vm& vm, Frame* frame, const Instruction* pc, Value& target) {
  return pc->mode != 0 && target.tag() == tag::string && target.counted()->is_unique() &&
         append_pieces(vm, frame, pc, 0, target);
}

}  // namespace minphp
