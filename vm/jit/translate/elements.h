// What the files about arrays share.
#pragma once

#include "vm/jit/translate/instructions.h"

namespace minphp::jit {

inline Address in_array(Id array, std::int32_t offset) { return {array, offset, areas::array_headers}; }
inline Cell element_at(Address at, bool may_be_hole = true) {
  return {
      .at = at, .area = Area::Element, .types = types::plain | types::reference | (may_be_hole ? types::undefined : 0)};
}

Test is_packed(Translator& t, Id array);
// Whether it is a string that the instruction spells out, and that stands for no integer.
bool is_name(const Operand& key);

// Each gives the cell of the element, which is undefined if that is missing. The key is an int or a string. Unless it
// `may_be_missing`, a position past the end of a list fails a check.
Cell locate_element(Translator& t, Id array, const Operand& key, bool may_be_missing);
// These two make no call, and give nothing for any other layout.
std::optional<Cell> locate_in_list(Translator& t, Id array, const Operand& key, bool may_be_missing);
std::optional<Cell> locate_by_shape(Translator& t, Id array, const Operand& key);

}  // namespace minphp::jit
