// The string functions of the standard extension.
#include <array>

#include "vm/builtins/tables.h"

namespace minphp {

extern const Builtins string_format_builtins;
extern const Builtins string_replace_builtins;
extern const Builtins string_scan_builtins;
extern const Builtins string_search_builtins;
extern const Builtins string_split_builtins;
extern const Builtins string_transform_builtins;

namespace {
constexpr std::array parts{&string_format_builtins, &string_replace_builtins, &string_scan_builtins,
                           &string_search_builtins, &string_split_builtins,   &string_transform_builtins};
}  // namespace

extern constexpr Module strings_module{"standard", parts};

}  // namespace minphp
