// The built-ins that every engine has, and what lies behind a host's handle on an optional module.
#pragma once

#include <span>
#include <vector>

#include "minphp/modules.h"
#include "vm/engine/optional_modules.h"

namespace minphp {

struct api::Module : OptionalModule {};

std::span<const Module* const> standard_modules();
// The chosen modules and those that they need, each once.
std::vector<const OptionalModule*> with_needs(std::span<const api::Module* const> chosen);

}  // namespace minphp
