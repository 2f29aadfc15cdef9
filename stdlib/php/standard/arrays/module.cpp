// The array functions.
#include <array>

#include "vm/sdk/builtin.h"

namespace minphp {

extern const Builtins array_callback_builtins;
extern const Builtins array_editing_builtins;
extern const Builtins array_filling_builtins;
extern const Builtins array_merging_builtins;
extern const Builtins array_pointer_builtins;
extern const Builtins array_query_builtins;
extern const Builtins array_reshaping_builtins;
extern const Builtins array_set_builtins;
extern const Builtins array_sorting_builtins;
extern const Builtins array_symbol_builtins;

namespace {
constexpr std::array parts{&array_query_builtins,   &array_editing_builtins, &array_reshaping_builtins,
                           &array_merging_builtins, &array_filling_builtins, &array_callback_builtins,
                           &array_sorting_builtins, &array_set_builtins,     &array_pointer_builtins,
                           &array_symbol_builtins};
}

extern constexpr Module arrays_module{"standard", parts};

}  // namespace minphp
