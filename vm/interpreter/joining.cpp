#include "vm/interpreter/joining.h"

#include <algorithm>
#include <charconv>

namespace minphp {
namespace {

constexpr std::size_t longest_int = 20;

std::size_t most_bytes(const Value& piece) {
  if (!piece.is_int()) return piece.as_string().size();
  return piece.as_int() >= 0 && piece.as_int() < 1'000'000 ? 6 : longest_int;
}

[[gnu::always_inline]] inline char* put_piece(char* end, const Value& piece) {
  return piece.is_int() ? std::to_chars(end, end + longest_int, piece.as_int()).ptr : put_bytes(end, piece.as_string());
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

bool join_quickly(const Site& site, std::span<const ListedOperand> operands) {
  const auto value_of = [&site](ListedOperand operand) -> Value& {
    Value& value = operand_at(&site.frame, &site.pc, operand.kind(), operand.offset());
    return is_plain(value) ? value : cell_of(value).dereferenced();
  };
  std::size_t most = 0;
  for (const ListedOperand operand : operands) {
    const Value& value = value_of(operand);
    if (!value.is_string() && !value.is_int()) return false;
    most += most_bytes(value);
  }
  Heap& heap = site.vm.heap;
  if (!has_room(heap, most)) return false;

  // A first operand that is about to go grows in place, which keeps `$s = $s . $x` linear.
  Value& first = operand_at(&site.frame, &site.pc, operands[0].kind(), operands[0].offset());
  const auto is_first = [&](ListedOperand operand) { return &value_of(operand) == &first; };
  const bool extends = first.tag() == tag::string && first.counted()->is_unique() &&
                       (!is_borrowed(operands[0].kind()) || is_assigned_to(site.pc, operands[0])) &&
                       std::none_of(operands.begin() + 1, operands.end(), is_first);
  StringData* string = extends ? first.as_string().get() : StringData::allocate(heap, 0, most);
  if (extends) {
    first.set_tag(tag::null);
    operands = operands.subspan(1);
    string = grown(heap, string, most);
  }
  char* end = string->data() + string->size();
  for (const ListedOperand operand : operands) {
    end = put_piece(end, value_of(operand));
    if (!is_borrowed(operand.kind())) slot_at(&site.frame, operand.offset()) = {};
  }
  string->set_size(static_cast<std::size_t>(end - string->data()));
  store(site.vm, slot_at(&site.frame, site.pc.a), String::adopt(string));
  return true;
}

}  // namespace minphp
