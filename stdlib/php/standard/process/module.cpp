// Running other programs: proc_open() and the functions that use a shell.
#include <array>

#include "vm/sdk/builtin.h"

namespace minphp {

extern const Builtins proc_open_builtins;
extern const Builtins shell_builtins;

namespace {
constexpr std::array parts{&proc_open_builtins, &shell_builtins};
}  // namespace

extern constexpr Module process_module{"standard", parts};

}  // namespace minphp
