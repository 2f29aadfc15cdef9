#include "embed/modules.h"

#include <algorithm>

#include "vm/engine/modules.h"
#include "vm/sdk/module.h"

namespace minphp {
namespace {

void add_with_needs(std::vector<const OptionalModule*>& all, const OptionalModule* module) {
  if (std::ranges::find(all, module) != all.end()) return;
  all.push_back(module);
  for (const OptionalModule* other : module->needs) add_with_needs(all, other);
}

// One of the module's names for which the engine finds another row. Empty if there is none.
std::string_view hidden_name(Vm& vm, const Module& module) {
  std::string_view hidden;
  for_each_table([&](auto table) {
    for (const Builtins* part : module.parts) {
      for (const auto& row : part->*table) {
        if (find_builtin(vm, table, name_in(row)) != &row) hidden = name_in(row);
      }
    }
  });
  return hidden;
}

}  // namespace

const Module& tables_of(const api::Module& module) { return *module.tables; }

std::string mismatch_of(const BuildStamp& stamp) {
  if (std::string_view(stamp.version) != build_stamp.version) {
    return concat("it was built for minphp ", stamp.version, ", and this is ", build_stamp.version);
  }
  if (std::string_view(stamp.headers) != build_stamp.headers) {
    return concat("it was built against the headers of another copy of minphp ", stamp.version);
  }
  if (stamp.layouts != build_stamp.layouts) {
    return "it was built with options that lay out the engine's classes differently, such as a sanitizer";
  }
  return {};
}

std::string take_in_modules(Vm& vm, std::span<const api::Module* const> chosen,
                            std::vector<const OptionalModule*>& added) {
  for (const api::Module* module : chosen) {
    if (module == nullptr) continue;
    if (const std::string mismatch = mismatch_of(module->stamp); !mismatch.empty()) {
      return concat("Cannot use a module: ", mismatch);
    }
    add_with_needs(added, module);
  }
  std::erase_if(added, [&vm](const OptionalModule* module) {
    const std::span<const CatalogModule> standard = vm.registry.catalog().modules;
    return std::ranges::find(standard, module->tables, &CatalogModule::linked) != standard.end();
  });
  // Of two rows with one name the later is hidden, so the modules whose names need no check go first.
  std::ranges::stable_partition(added, &OptionalModule::is_bundled);
  for (const OptionalModule* module : added) {
    const std::string_view hidden = module->is_bundled ? "" : hidden_name(vm, *module->tables);
    if (!hidden.empty()) return concat("Cannot use the module \"", module->name, "\": the name ", hidden, " is taken");
  }
  return {};
}

}  // namespace minphp
