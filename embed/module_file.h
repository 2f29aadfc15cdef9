// Loads a module's shared object. Only a host's own code comes here: no script can name a file to load.
#pragma once

#include <string>

#include "minphp/modules.h"

namespace minphp {

// The file stays loaded for as long as the process. It takes the engine's symbols from the program, which must export
// them. Null, with the reason, if it will not load, is no module, or was built for another minphp.
const api::Module* load_module_file(const std::string& path, std::string& problem);

}  // namespace minphp
