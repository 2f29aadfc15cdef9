#include "stdlib/support/string_blocks.h"

namespace minphp {

std::uint64_t places_in_window(std::string_view text, char byte) {
  return passed_in_window(text, [wanted = filled_block(byte)](ByteBlock bytes) { return bytes == wanted; });
}

}  // namespace minphp
