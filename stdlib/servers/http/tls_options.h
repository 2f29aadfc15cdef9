// Swoole's ssl_ options, which servers and clients share.
#pragma once

#include "stdlib/io/tls.h"

namespace minphp::http {

// It may run PHP code.
TlsOptions read_tls_options(Vm& vm, const Array& given, bool is_server);

}  // namespace minphp::http
