// How a stream of bytes divides into packets, by Swoole's open_eof_split and open_length_check options.
#pragma once

#include <string_view>

#include "vm/sdk/builtin.h"

namespace minphp::swoole {

struct Framing {
  // Takes the options that it knows, and says what is wrong with them, if anything.
  std::string_view read(Vm& vm, const Array& settings);

  // For packets that carry their length: the bytes that it takes to know it, and then the size of the whole packet.
  [[nodiscard]] std::size_t header_size() const { return length_offset + length_bytes; }
  [[nodiscard]] std::size_t stated_size(std::string_view header) const;

  String ending;  // null if packets carry their length
  std::size_t length_bytes = 0;
  bool is_big_endian = true;
  std::size_t length_offset = 0;
  std::size_t body_offset = 0;
  std::size_t longest = 2 << 20;
};

}  // namespace minphp::swoole
