// The steps before a script's first line that a program and a web page have in common.
#pragma once

#include <string_view>

#include "vm/engine/vm.h"

namespace minphp {

void define_global(Vm& vm, std::string_view name, Value value);
// As $_ENV.
Array environment_of(Vm& vm);
// Adds REQUEST_TIME and REQUEST_TIME_FLOAT.
void note_request_time(Vm& vm, ArrayData& server);
// Does what the host has asked for by output_buffering, output_handler, zlib.output_compression and session.auto_start.
// It may run PHP code.
void obey_start_settings(Vm& vm);

}  // namespace minphp
