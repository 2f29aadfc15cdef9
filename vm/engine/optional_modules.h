// Modules that a host adds to the standard ones. Each is either linked in, or loaded when a script first names a part.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "vm/model/tables.h"

namespace minphp {

class Vm;

struct OptionalModule {
  std::string_view name;                         // its folder's
  const Module* linked = nullptr;                // if null, the three below describe it
  std::span<const OptionalModule* const> needs;  // a host that takes this one gets those too

  std::string_view extension;
  std::span<const std::uint32_t> hashes;  // of all its names, sorted
  const Module* (*load)(std::string_view name, std::string& problem) = nullptr;
};

// Each of these loads only what it must. A module that will not load is logged once, and then counts as absent.
const Module* find_optional_module(Vm& vm, std::string_view name);
const Module* find_extension(Vm& vm, std::string_view extension);
// The standard ones first.
std::vector<const Module*> every_module(Vm& vm);
// The same, without those that have yet to be loaded.
std::vector<const Module*> modules_in_use(Vm& vm);

// As Registry::find_builtin, for the optional modules alone and for all. They exist for each kind of row.
template <typename Row>
const Row* find_optional_builtin(Vm& vm, std::span<const Row> Builtins::* table, std::string_view name);
template <typename Row>
const Row* find_any_builtin(Vm& vm, std::span<const Row> Builtins::* table, std::string_view name);

}  // namespace minphp
