// Bytes as hexadecimal or base64 text. Each gives null past the memory limit.
#pragma once

#include <string_view>

#include "vm/sdk/builtin.h"

namespace minphp {

String encode_hex(Heap& heap, std::string_view bytes);
String encode_base64(Heap& heap, std::string_view bytes);
// Also null if the text is malformed. Unless it is strict, it skips what does not belong.
String decode_base64(Heap& heap, std::string_view text, bool is_strict);

}  // namespace minphp
