// How error_log(), which is in the core, writes to a file without linking the streams into the core: the last part of
// the module `streams` is one of these.
#pragma once

#include <string_view>

#include "vm/sdk/builtin.h"

namespace minphp {

struct AppendingOffer : Builtins {
  bool (*append_to_file)(Call& call, std::string_view path, std::string_view bytes) = nullptr;
};

}  // namespace minphp
