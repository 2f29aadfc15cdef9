#include "embed/modules.h"

#include <array>

namespace minphp {

#define MINPHP_MODULE(topic) extern const Module topic##_module;
#include "stdlib/modules.def"

namespace {

constexpr std::array modules{
    &language_module,
#define MINPHP_MODULE(topic) &topic##_module,
#include "stdlib/modules.def"  // NOLINT(readability-duplicate-include)
};

}  // namespace

std::span<const Module* const> all_modules() { return modules; }

}  // namespace minphp
