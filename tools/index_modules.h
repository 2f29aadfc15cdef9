// What tools/index_modules makes a catalog from.
#pragma once

#include <span>
#include <string_view>

namespace minphp {

struct Module;

struct ModuleToIndex {
  std::string_view name;
  const Module* tables;
  bool is_linked;  // into whatever has the catalog; otherwise it is loaded
  bool is_optional;
  std::string_view needs;  // the numbers of the modules to load before it, with commas between them
};

// cmake/catalogs.cmake writes its definition, and links the tool once for each catalog.
extern const std::span<const ModuleToIndex> modules_to_index;

}  // namespace minphp
