// What has changed in the top-level code of a file.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "vm/engine/vm.h"

namespace minphp {

struct TopLevelComparison {
  // Declarations and line numbers apart, the line at which the new code first differs.
  std::optional<std::uint32_t> differs_at;
  // Otherwise these correspond, the old one first.
  std::vector<std::pair<const FunctionCode*, const FunctionCode*>> closures;
  std::vector<std::pair<const ClassCode*, const ClassCode*>> anonymous_classes;
};

TopLevelComparison compare_top_level(Vm& vm, const CompiledFile& old_file, const CompiledFile& new_file);

// What the top-level code declares, whether or not it comes to that.
std::vector<const ClassCode*> top_level_classes(const CompiledFile& file);

}  // namespace minphp
