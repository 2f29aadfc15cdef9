// INI files, and what describes the engine's configuration.
#include <array>

#include "vm/sdk/builtin.h"

namespace minphp {

extern const Builtins ini_file_builtins;
extern const Builtins installation_builtins;
extern const Builtins phpinfo_builtins;
extern const Builtins setting_list_builtins;

namespace {
constexpr std::array parts{&ini_file_builtins, &setting_list_builtins, &installation_builtins, &phpinfo_builtins};
}  // namespace

extern constexpr Module configuration_module{"standard", parts};

}  // namespace minphp
