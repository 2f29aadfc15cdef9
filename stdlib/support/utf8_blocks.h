// Walking over the UTF-8 in a String, 32 bytes at a time
//
// Where the processor has AVX2, one step both checks a block and counts its characters, and a text of a few words takes
// a single step. The check is that of Keiser and Lemire, "Validating UTF-8 In Less Than One Instruction Per Byte". A
// text that fails it is left to base/utf8.h, which knows how malformed bytes divide into characters.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/utf8.h"

namespace minphp {

// As utf8::walk(), for a text that is part of a String.
utf8::Walk walk_string(std::string_view text, std::size_t most = SIZE_MAX);

}  // namespace minphp
