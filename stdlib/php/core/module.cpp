// The functions and classes through which a script sees and steers the engine.
#include <array>

#include "vm/sdk/builtin.h"

namespace minphp {

extern const Builtins autoload_builtins;
extern const Builtins class_introspection_builtins;
extern const Builtins core_constant_builtins;
extern const Builtins core_function_builtins;
extern const Builtins engine_status_builtins;
extern const Builtins environment_builtins;
extern const Builtins error_handling_builtins;
extern const Builtins getopt_builtins;
extern const Builtins traversal_builtins;
extern const Builtins weak_reference_builtins;

namespace {
constexpr std::array parts{
    &core_function_builtins, &class_introspection_builtins, &core_constant_builtins, &error_handling_builtins,
    &autoload_builtins,      &engine_status_builtins,       &environment_builtins,   &getopt_builtins,
    &traversal_builtins,     &weak_reference_builtins};
}  // namespace

extern constexpr Module core_module{"Core", parts};

}  // namespace minphp
