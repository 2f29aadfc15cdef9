#include "vm/interpreter/joining.h"

#include <algorithm>
#include <charconv>

namespace minphp {
namespace {

constexpr std::size_t longest_int = 20;

std::size_t most_digits(std::int64_t number) { return number >= 0 && number < 1'000'000 ? 6 : longest_int; }

}  // namespace

bool join_quickly(const Site& site, std::span<const ListedOperand> operands) {
  const auto value_of = [&site](ListedOperand operand) -> Value& {
    Value& value = operand_at(&site.frame, &site.pc, operand.kind(), operand.offset());
    return is_plain(value) ? value : cell_of(value).dereferenced();
  };
  std::size_t most = 0;
  for (const ListedOperand operand : operands) {
    const Value& value = value_of(operand);
    if (!value.is_string() && !value.is_int()) return false;
    most += value.is_string() ? value.as_string().size() : most_digits(value.as_int());
  }
  Heap& heap = site.vm.heap;
  if (most > Heap::largest_small && (most > StringData::max_size || heap.used() + (2 * most) > heap.limit()))
    return false;

  // A first operand that is about to go grows in place, which keeps `$s = $s . $x` linear.
  Value& first = operand_at(&site.frame, &site.pc, operands[0].kind(), operands[0].offset());
  const auto is_first = [&](ListedOperand operand) { return &value_of(operand) == &first; };
  const bool extends = first.tag() == tag::string && first.counted()->is_unique() &&
                       (operands[0].kind() != OperandKind::Local || operands[0].offset() == site.pc.a) &&
                       std::none_of(operands.begin() + 1, operands.end(), is_first);
  StringData* string = extends ? first.as_string().get() : StringData::allocate(heap, 0, most);
  if (extends) {
    first.set_tag(tag::null);
    operands = operands.subspan(1);
    if (most > string->capacity())
      string = string->with_capacity(heap, std::min(most + (most / 2), StringData::max_size));
  }
  char* end = string->data() + string->size();
  for (const ListedOperand operand : operands) {
    const Value& value = value_of(operand);
    end = value.is_int() ? std::to_chars(end, end + longest_int, value.as_int()).ptr
                         : copy_bytes(end, value.as_string().c_str(), value.as_string().size());
    if (operand.kind() != OperandKind::Local && operand.kind() != OperandKind::Constant)
      slot_at(&site.frame, operand.offset()) = {};
  }
  string->set_size(static_cast<std::size_t>(end - string->data()));
  store(site.vm, slot_at(&site.frame, site.pc.a), String::adopt(string));
  return true;
}

}  // namespace minphp
