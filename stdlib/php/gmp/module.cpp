// PHP's gmp extension.
#include <array>

#include "vm/sdk/builtin.h"

namespace minphp {
namespace gmp {

extern const Builtins arithmetic_builtins;
extern const Builtins bit_builtins;
extern const Builtins number_theory_builtins;
extern const Builtins object_builtins;

namespace {
constexpr std::array parts{&object_builtins, &arithmetic_builtins, &number_theory_builtins, &bit_builtins};
}  // namespace
}  // namespace gmp

extern constexpr Module gmp_module{"gmp", gmp::parts};

}  // namespace minphp
