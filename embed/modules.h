// The modules that an engine starts with: its catalog's, and those that its host has chosen.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "minphp/modules.h"
#include "vm/engine/catalog.h"
#include "vm/engine/optional_module.h"

namespace minphp {

class Vm;

// The build writes its definition: one each for libminphp_core, libminphp and the minphp program.
extern const Catalog engine_catalog;

const Module& tables_of(const api::Module& module);

// How what a module was built for differs from this minphp. Empty if it does not.
std::string mismatch_of(const BuildStamp& stamp);

// Puts the chosen modules and those that they need, each once, in `added`, which is what the engine's host gives it.
// Those that the catalog has are left out.
// It returns why one cannot be used: a mismatch, or a name that is taken. That is empty if all can.
std::string take_in_modules(Vm& vm, std::span<const api::Module* const> chosen,
                            std::vector<const OptionalModule*>& added);

}  // namespace minphp
