// Stream contexts: options by wrapper and name.
#pragma once

#include "stdlib/php/standard/streams/stream.h"

namespace minphp {

// A `$context` parameter, which is the engine's default context if it is null. Null, with a TypeError, for any other
// kind of resource.
Ref<Resource> context_argument(Call& call, Resource* given);
// Undefined if the option is not set, or there is no context.
Value context_option(const Ref<Resource>& context, std::string_view wrapper, std::string_view name);

}  // namespace minphp
