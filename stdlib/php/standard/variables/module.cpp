// Looking at values: their types, conversions and printed forms.
#include <array>

#include "vm/sdk/builtin.h"

namespace minphp {

extern const Builtins dump_builtins;
extern const Builtins export_builtins;
extern const Builtins type_builtins;

namespace {
constexpr std::array parts{&dump_builtins, &export_builtins, &type_builtins};
}

extern constexpr Module variables_module{"standard", parts};

}  // namespace minphp
