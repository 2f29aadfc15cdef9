#include "embed/modules.h"

#include <algorithm>
#include <array>

#include "vm/language/module.h"

namespace minphp {

#define MINPHP_MODULE(topic) extern const Module topic##_module;
#include "stdlib/modules.def"

namespace {

constexpr std::array modules{
    &language_module,
#define MINPHP_MODULE(topic) &topic##_module,
#include "stdlib/modules.def"  // NOLINT(readability-duplicate-include)
};

void add_with_needs(std::vector<const OptionalModule*>& all, const OptionalModule* module) {
  if (std::ranges::find(all, module) != all.end()) return;
  all.push_back(module);
  for (const OptionalModule* other : module->needs) add_with_needs(all, other);
}

}  // namespace

std::span<const Module* const> standard_modules() { return modules; }

std::vector<const OptionalModule*> with_needs(std::span<const api::Module* const> chosen) {
  std::vector<const OptionalModule*> all;
  for (const api::Module* module : chosen) {
    if (module != nullptr) add_with_needs(all, module);
  }
  return all;
}

}  // namespace minphp
