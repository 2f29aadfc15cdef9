// Remembering that a string is valid UTF-8
//
// A lexer matches a /u pattern against one long subject at offset after offset, and checking the whole subject each
// time would be quadratic. So a long string that has passed the check is marked, and is not read again.
#pragma once

#include "vm/sdk/builtin.h"

namespace minphp {

bool is_utf8(Vm& vm, const String& text);
// Whether is_utf8() would say yes without reading the text.
bool is_known_utf8(Vm& vm, const String& text);

}  // namespace minphp
