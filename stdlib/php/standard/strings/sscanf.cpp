// sscanf(), whose work fscanf() shares.
#include "stdlib/php/standard/strings/linear_builtin.h"
#include "stdlib/support/scan.h"

namespace minphp {
namespace {

constexpr auto functions = builtin_table(
    linear_builtin<scan_values>("sscanf(string $string, string $format, mixed &...$vars): array|int|null"));

}  // namespace

extern constexpr Builtins string_scan_builtins{.functions = functions};

}  // namespace minphp
