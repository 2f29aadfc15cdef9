#include "embed/module_file.h"

#include <dlfcn.h>

#include "embed/modules.h"
#include "vm/sdk/module.h"
#include "vm/sdk/system.h"

namespace minphp {

const api::Module* load_module_file(const std::string& path, std::string& problem) {
  void* library = nullptr;
  with_spare_descriptors([&] {
    // Global, so that a module finds the symbols of one that it uses.
    library = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
    if (library == nullptr) problem = dlerror();
  });
  if (library == nullptr) {
    // A module for another minphp often lacks a symbol, and then its stamp is out of reach.
    if (problem.find("undefined symbol") != std::string::npos) {
      problem += concat("; it must be built against this copy of minphp ", build_stamp.version);
    }
    return nullptr;
  }
  const auto entry = reinterpret_cast<const api::Module* (*)()>(dlsym(library, "minphp_module"));
  problem = entry != nullptr ? mismatch_of(entry()->stamp) : "it is not a module for minphp";
  return problem.empty() ? entry() : nullptr;
}

}  // namespace minphp
