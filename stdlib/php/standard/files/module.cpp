// Files and folders by name.
#include <array>

#include "vm/sdk/builtin.h"

namespace minphp {

extern const Builtins file_status_builtins;
extern const Builtins file_operation_builtins;
extern const Builtins file_contents_builtins;
extern const Builtins folder_builtins;
extern const Builtins glob_builtins;

namespace {
constexpr std::array parts{&file_status_builtins, &file_operation_builtins, &file_contents_builtins, &folder_builtins,
                           &glob_builtins};
}  // namespace

extern constexpr Module files_module{"standard", parts};

}  // namespace minphp
