// SPL's iterators over other iterators.
#include "vm/sdk/builtin.h"

namespace minphp {

extern const Builtins spl_outer_iterator_builtins, spl_filter_iterator_builtins, spl_caching_iterator_builtins,
    spl_recursive_iterator_builtins;

namespace {

constexpr std::array parts{&spl_outer_iterator_builtins, &spl_filter_iterator_builtins, &spl_caching_iterator_builtins,
                           &spl_recursive_iterator_builtins};

}  // namespace

extern constexpr Module spl_iterators_module{"SPL", parts};

}  // namespace minphp
