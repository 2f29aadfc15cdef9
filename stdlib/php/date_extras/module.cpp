// What few programs use of the date extension.
#include "vm/sdk/builtin.h"

namespace minphp {

extern const Builtins date_procedural_builtins, date_field_builtins, date_abbreviation_builtins, date_period_builtins;

namespace {

constexpr std::array parts{&date_procedural_builtins, &date_field_builtins, &date_abbreviation_builtins,
                           &date_period_builtins};

}  // namespace

extern constexpr Module date_extras_module{"date", parts};

}  // namespace minphp
