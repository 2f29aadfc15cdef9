// The optional modules that were built with the program. Each is loaded when a script first names a part of it.
#pragma once

#include <minphp/modules.h>

#include <vector>

namespace cli {

// tools/index_modules.cpp writes its definition.
std::vector<const minphp::api::Module*> loadable_modules();

}  // namespace cli
