// The declarations of built-ins, read from the text in their tables.
// Beyond signature.h's syntax, a signature may end with "nodiscard " and the message of a #[NoDiscard].
#pragma once

#include <memory>
#include <string_view>

#include "vm/engine/registry.h"

namespace minphp {

// Null if the signature is malformed.
std::unique_ptr<FunctionCode> read_function(Registry& registry, std::string_view signature, bool is_method);

// Fills in all but the methods, whose rows it gives. `flags` gets the bits of Class::Flag that the header asks for.
std::vector<const Builtin*> read_class(Registry& registry, const BuiltinClass& entry, ClassCode& code,
                                       std::uint32_t& flags);

}  // namespace minphp
