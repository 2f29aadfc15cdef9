// Which modifiers go together, and on what.
#pragma once

#include <cstdint>

#include "grammar/tree_builder.h"

namespace minphp {

enum class ModifierTarget : std::uint8_t { Class, AnonymousClass, Property, Method, Constant, Parameter, Hook };

// Returns `flags` with `bit`, and reports a compile error if that is not allowed.
std::uint32_t add_modifier(TreeBuilder& tree, ModifierTarget target, std::uint32_t flags, std::uint32_t bit);

// The parser learns what kind of member it has only after the modifiers. Until then they wait in a List, as flags.
std::uint32_t combine_modifiers(TreeBuilder& tree, ModifierTarget target, const Node& list);

}  // namespace minphp
