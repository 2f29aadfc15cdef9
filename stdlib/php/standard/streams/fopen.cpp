// fopen(), and the constants for the standard streams.
#include "stdlib/io/context.h"
#include "stdlib/io/opening.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/scripts.h"
#include "vm/sdk/system.h"

namespace minphp {
namespace {

Result<Value> php_fopen(Call& call, std::string_view path, std::string_view mode, bool use_include_path,
                        Resource* given) {
  const OpenOptions options{.context = path_argument(call, 1, path) ? context_argument(call, given) : nullptr,
                            .uses_include_path = use_include_path};
  if (!options.context) return Failed{};
  return or_false(in_vacant_place(call.vm(), open_stream(call, path, mode, options)));
}

Result<Value> resolve_in_include_path(Call& call, std::string_view path) {
  if (!path_argument(call, 1, path)) return Failed{};
  const std::optional<std::string> found = resolve_include_path(call.vm(), path.empty() ? "." : path);
  return found ? Value(call.string(*found)) : Value(false);
}

template <int number>
Value standard_constant(Vm& vm) {
  return standard_stream(vm, number);
}

constexpr auto functions = builtin_table(
    builtin<php_fopen>(
        "fopen(string $filename, string $mode, bool $use_include_path = false, ?resource $context = null)"),
    builtin<resolve_in_include_path>("stream_resolve_include_path(string $filename): string|false"));

constexpr auto constants =
    builtin_table(constant("STDIN", standard_constant<0>), constant("STDOUT", standard_constant<1>),
                  constant("STDERR", standard_constant<2>));

}  // namespace

extern constexpr Builtins stream_opening_builtins{.functions = functions, .constants = constants};

}  // namespace minphp
