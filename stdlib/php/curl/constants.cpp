#include <algorithm>

#include "stdlib/php/curl/library.h"

namespace minphp::curl {
namespace {

constexpr auto constants = std::to_array<BuiltinConstant>({
#define MINPHP_CURL(name) constant(#name, name),
#include "stdlib/php/curl/constants.def"
#undef MINPHP_CURL
    constant("CURLOPT_BINARYTRANSFER", own_option::binary_transfer)
        .deprecated(" since 8.4, as it had no effect since 5.1.2"),
    constant("CURLOPT_RETURNTRANSFER", own_option::return_transfer),
    constant("CURLOPT_SAFE_UPLOAD", own_option::safe_upload),
});

constexpr bool is_option(const BuiltinConstant& row) { return row.name.starts_with("CURLOPT_"); }

struct Option {
  std::int64_t number;
  std::string_view name;
};

constexpr auto options_by_number = [] {
  std::array<Option, std::ranges::count_if(constants, is_option)> options{};
  std::size_t count = 0;
  for (const BuiltinConstant& row : constants) {
    if (is_option(row)) options[count++] = {row.integer, row.name};
  }
  std::ranges::sort(options, {}, &Option::number);
  return options;
}();

}  // namespace

std::string_view option_name(std::int64_t option) {
  const auto* const found = std::ranges::lower_bound(options_by_number, option, {}, &Option::number);
  return found != options_by_number.end() && found->number == option ? found->name : "";
}

extern constexpr Builtins constant_builtins{.constants = constants};

}  // namespace minphp::curl
