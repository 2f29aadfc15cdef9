#include "cli/module_loader.h"

#include <dlfcn.h>
#include <unistd.h>

#include "base/platform/processes.h"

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
    // Global, so that two modules agree on the addresses that identify types.
    void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
    void* entry = library != nullptr ? dlsym(library, concat("minphp_", name, "_module").c_str()) : nullptr;
    if (entry != nullptr) return reinterpret_cast<const minphp::Module* (*)()>(entry)();
    problem = dlerror();
    return nullptr;
  }
  problem = concat(file, " is in neither ", folder, " nor ", installed);
  return nullptr;
}

}  // namespace cli
