// Unicode's normal forms
//
// Most characters are settled in a form: they stay as they are, and nothing before them can combine with them. A text
// is copied up to the character before the first that is not, and only the run from there to the next settled one is
// decomposed, put in order and composed again.
#pragma once

#include <cstdint>
#include <string_view>

#include "vm/sdk/builtin.h"

namespace minphp::unicode {

enum class Form : std::uint8_t {
  Decomposed,
  CompatiblyDecomposed,
  Composed,
  CompatiblyComposed,
  CompatiblyFolded,
  Caseless,  // decomposed and folded, for searching
};

// Appends the form of a text that is valid UTF-8.
void normalize(Vm& vm, std::string_view text, Form form, StringBuilder& out);
// Whether all of it is settled, and so needs no work.
bool is_settled(Vm& vm, std::string_view text, Form form);

}  // namespace minphp::unicode
