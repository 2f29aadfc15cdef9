// The bulk of a base64 conversion, where the processor has AVX2. Elsewhere these do nothing.
// Each takes whole blocks from the front of its input and moves `out` on. The caller finishes the rest.
#pragma once

#include <string_view>

namespace minphp {

void encode_base64_blocks(std::string_view& bytes, char*& out);
// Stops at a block that holds anything but digits. `out` has room for three quarters of the text.
void decode_base64_blocks(std::string_view& text, char*& out);

}  // namespace minphp
