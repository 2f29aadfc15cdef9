#include "cli/extensions.h"

#include <cstdio>

#include "embed/module_file.h"

namespace cli {
namespace {

bool has_extension(std::string_view name) {
  if (name.ends_with(".so")) name.remove_suffix(3);
  return minphp::Engine().call<bool>("extension_loaded", name).value_or(false);
}

}  // namespace

minphp::Result<void> add_extension(const std::string& value, std::vector<const minphp::api::Module*>& modules) {
  if (value.find('/') == std::string::npos) {
    if (!has_extension(value)) {
      std::fprintf(stderr, "minphp has no extension \"%s\". To load a module, give its path, with a slash.\n",
                   value.c_str());
    }
    return {};
  }
  std::string problem;
  const minphp::api::Module* module = minphp::load_module_file(value, problem);
  if (module == nullptr) return minphp::Error("", "Cannot load the module " + value + ": " + problem);
  modules.push_back(module);
  return {};
}

void try_extension(const std::string& value, std::vector<const minphp::api::Module*>& modules) {
  const std::size_t slash = value.rfind('/');
  if (slash == std::string::npos || has_extension(value.substr(slash + 1))) return;
  if (const minphp::Result<void> added = add_extension(value, modules); !added) {
    std::fprintf(stderr, "%s\n", added.error().message.c_str());
  }
}

}  // namespace cli
