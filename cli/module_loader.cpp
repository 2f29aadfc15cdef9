#include "cli/module_loader.h"

#include <unistd.h>

#include <array>
#include <climits>

#include "base/text.h"
#include "embed/module_file.h"
#include "embed/modules.h"

namespace cli {

const minphp::Module* load_module(std::string_view name, std::string& problem) {
  using minphp::concat;
  std::array<char, PATH_MAX> buffer{};
  const ssize_t size = readlink("/proc/self/exe", buffer.data(), buffer.size());
  if (size <= 0) {
    problem = "/proc/self/exe does not say where the program is";
    return nullptr;
  }
  std::string_view folder(buffer.data(), static_cast<std::size_t>(size));
  folder = folder.substr(0, folder.rfind('/') + 1);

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
