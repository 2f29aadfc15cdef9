// The process that the script runs in, and the system's log.
#include <array>

#include "vm/sdk/builtin.h"

namespace minphp {

extern const Builtins inventory_builtins;
extern const Builtins own_process_builtins;
extern const Builtins syslog_builtins;

namespace {
constexpr std::array parts{&inventory_builtins, &own_process_builtins, &syslog_builtins};
}  // namespace

extern constexpr Module system_module{"standard", parts};

}  // namespace minphp
