#include "cli/module_loader.h"

#include <unistd.h>

#include "base/platform/processes.h"
#include "base/text.h"
#include "embed/module_file.h"
#include "embed/modules.h"

namespace cli {

const minphp::Module* load_module(std::string_view name, std::string& problem) {
  using minphp::concat;
  const std::string program = minphp::platform::program_path();
  if (program.empty()) {
    problem = "the system does not say where the program is";
    return nullptr;
  }
  const std::string folder = program.substr(0, program.rfind('/') + 1);

  const std::string file = concat("libminphp_", name, ".so." MINPHP_ABI_VERSION);
  const std::string installed = concat(folder, MINPHP_LIBRARY_FOLDER "/");
  for (const std::string& path : {concat(folder, file), installed + file}) {
    if (access(path.c_str(), F_OK) != 0) continue;
    const minphp::api::Module* module = minphp::load_module_file(path, problem);
    return module != nullptr ? &minphp::tables_of(*module) : nullptr;
  }
  problem = concat(file, " is in neither ", folder, " nor ", installed);
  return nullptr;
}

}  // namespace cli
