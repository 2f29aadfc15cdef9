// Loads the modules that came with the program. Its catalog calls this when a script first names a part of one.
#pragma once

#include <string>
#include <string_view>

namespace minphp {
struct Module;
}  // namespace minphp

namespace cli {

// Its file is beside the program, as in a build folder, or in the library folder of the program's installation.
const minphp::Module* load_module(std::string_view name, std::string& problem);

}  // namespace cli
