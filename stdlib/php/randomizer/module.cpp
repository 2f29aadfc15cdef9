// The classes of the random extension. Its functions are in the topic random.
#include "vm/sdk/builtin.h"

namespace minphp {

extern const Builtins random_engine_builtins, randomizer_builtins;

namespace {

constexpr std::array parts{&random_engine_builtins, &randomizer_builtins};

}  // namespace

extern constexpr Module randomizer_module{"random", parts};

}  // namespace minphp
