// Cookies between a script's array of plain values and the header fields, where values are percent-encoded.
#pragma once

#include "vm/sdk/builtin.h"

namespace minphp::http_client {

class CookieCodec {
 public:
  // The value of a Cookie field. It may run PHP code, and fails with a ValueError for a name that cannot be sent.
  String encode(Call& call, const Array& cookies) const;
  // Applies the value of a Set-Cookie field.
  void apply(Heap& heap, Array& cookies, std::string_view field);

 private:
  Array as_received_;  // by name: a server must get its own spelling back
};

}  // namespace minphp::http_client
