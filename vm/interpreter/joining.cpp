#include "vm/interpreter/joining.h"

#include <algorithm>

#include "base/digits.h"

namespace minphp {
namespace {

constexpr std::size_t longest_int = 20;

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

StringData* grown(Heap& heap, StringData* string, std::size_t size) {
  return size > string->capacity() ? string->with_capacity(heap, StringData::roomy(size)) : string;
}

[[gnu::always_inline]] inline void put_pieces(StringData& string, std::span<const Value> pieces) {
  char* end = string.data() + string.size();
  for (const Value& piece : pieces) end = put_piece(end, piece);
  string.set_size(static_cast<std::size_t>(end - string.data()));
}

// The operands of a Concat, behind their references.
struct Pieces {
  // False if one is neither a string nor an int.
  [[gnu::always_inline]] bool gather(Frame* frame, const Instruction* pc) {
    const ListedOperand* const list = operand_list(*pc, 0);
    const std::size_t listed = pc->mode;
    if (listed == 0) return false;
    for (; count < listed; ++count) {
      Value* value = &operand_at(frame, pc, list[count].kind(), list[count].offset());
      if (value->is_counted() && !is_borrowed(list[count].kind())) owns_any = true;
      if (!value->is_string() && !value->is_int()) [[unlikely]] {
        value = &cell_of(*value).dereferenced();
        if (!value->is_string() && !value->is_int()) return false;
      }
      all[count] = value;
      most_bytes += minphp::most_bytes(*value);
    }
    return true;
  }
  [[nodiscard]] bool has_after_first(const Value& value) const {
    return std::find(all.begin() + 1, all.begin() + count, &value) != all.begin() + count;
  }
  [[gnu::always_inline]] void put(StringData& string, std::size_t first) const {
    char* end = string.data() + string.size();
    for (std::size_t i = first; i < count; ++i) end = put_piece(end, *all[i]);
    string.set_size(static_cast<std::size_t>(end - string.data()));
  }
  [[gnu::always_inline]] void consume(Frame* frame, const Instruction* pc) const {
    if (!owns_any) return;
    for (const ListedOperand listed : std::span(operand_list(*pc, 0), count)) {
      Value* const operand = &slot_at(frame, listed.offset());
      if (!is_borrowed(listed.kind())) release_slots(operand, operand + 1);
    }
  }

  std::array<const Value*, longest_operand_list> all;
  std::size_t count = 0;
  std::size_t most_bytes = 0;
  bool owns_any = false;
};

}  // namespace

StringData* join_values(Vm* vm, const Value* pieces, std::size_t count) {
  std::size_t most = 0;
  for (const Value& piece : std::span(pieces, count)) most += most_bytes(piece);
  if (!has_room(vm->heap, most)) return nullptr;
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
    if (!has_room(vm->heap, most)) return false;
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
  Pieces pieces;
  if (!pieces.gather(frame, pc) || !has_room(vm.heap, pieces.most_bytes)) return nullptr;
  // A first operand that is about to go grows in place, which keeps `$s = $s . $x` linear.
  const ListedOperand head = *operand_list(*pc, 0);
  Value& first = operand_at(frame, pc, head.kind(), head.offset());
  const bool extends = first.tag() == tag::string && (!is_borrowed(head.kind()) || is_assigned_to(*pc, head)) &&
                       first.counted()->is_unique() && !pieces.has_after_first(first);
  StringData* const string = extends ? grown(vm.heap, first.as_string().get(), pieces.most_bytes)
                                     : StringData::allocate(vm.heap, 0, pieces.most_bytes);
  if (extends) first.set_tag(tag::null);
  pieces.put(*string, extends ? 1 : 0);
  pieces.consume(frame, pc);
  return string;
}

bool append_listed(Vm& vm, Frame* frame, const Instruction* pc, Value& target) {
  Pieces pieces;
  if (target.tag() != tag::string || !target.counted()->is_unique() || !pieces.gather(frame, pc) ||
      pieces.all[0] == &target || pieces.has_after_first(target)) {
    return false;
  }
  StringData* string = target.as_string().get();
  if (const std::size_t most = string->size() + pieces.most_bytes; most > string->capacity()) {
    if (!has_room(vm.heap, most)) return false;
    string = grown(vm.heap, string, most);
    target.set_raw(tag::string, reinterpret_cast<std::int64_t>(string));
  }
  pieces.put(*string, 0);
  pieces.consume(frame, pc);
  return true;
}

}  // namespace minphp
