// Finds an optional module's shared object relative to the program, and loads it for good.
#pragma once

#include <string>
#include <string_view>

#include "cli/modules.h"
#include "vm/model/tables.h"

namespace cli {

const minphp::Module* load_module(std::string_view name, std::string& problem);

}  // namespace cli
