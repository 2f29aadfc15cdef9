// The pcre extension: its errors, settings and constants.
#include "stdlib/php/pcre/matcher.h"
#include "vm/sdk/builtin.h"

namespace minphp {

extern const Builtins preg_replace_builtins;
extern const Builtins preg_search_builtins;

namespace {

std::int64_t preg_last_error(Call& call) { return static_cast<std::int64_t>(last_preg_error(call.vm())); }

String preg_last_error_msg(Call& call) {
  static constexpr std::array<std::string_view, 7> messages{
      "No error",
      "Internal error",
      "Backtrack limit exhausted",
      "Recursion limit exhausted",
      "Malformed UTF-8 characters, possibly incorrectly encoded",
      "The offset did not correspond to the beginning of a valid UTF-8 code point",
      "JIT stack limit exhausted"};
  return call.string(messages[preg_last_error(call)]);
}

// The JIT maps memory that is both writable and executable, so a script may not turn on what its host turned off.
bool apply_jit(Vm& vm, std::string_view value) {
  PcreState& state = vm.state<PcreState>();
  const bool is_on = setting_is_on(value);
  const bool is_by_script = vm.frame != nullptr && !vm.settings.script_may_raise_limits;
  if (!is_by_script) state.host_allows_jit = is_on;
  if (is_on && !state.host_allows_jit) return false;
  if (std::exchange(state.uses_jit, is_on) != is_on) state.drop_caches(vm);
  return true;
}

template <std::uint32_t PcreState::* limit>
bool apply_limit(Vm& vm, std::string_view value) {
  vm.state<PcreState>().*limit = static_cast<std::uint32_t>(parse_quantity(value));
  return true;
}

Value version_text(Vm& vm) {
  std::array<char, 64> text{};
  pcre2_config(PCRE2_CONFIG_VERSION, text.data());
  return String(vm.heap, text.data());
}

Value has_jit(Vm& /*vm*/) {
  std::uint32_t is_built_in = 0;
  pcre2_config(PCRE2_CONFIG_JIT, &is_built_in);
  return is_built_in != 0;
}

constexpr auto functions = builtin_table(builtin<preg_last_error>("preg_last_error(): int"),
                                         builtin<preg_last_error_msg>("preg_last_error_msg(): string"));

constexpr auto constants =
    builtin_table(constant("PREG_NO_ERROR", PregError::None), constant("PREG_INTERNAL_ERROR", PregError::Internal),
                  constant("PREG_BACKTRACK_LIMIT_ERROR", PregError::BacktrackLimit),
                  constant("PREG_RECURSION_LIMIT_ERROR", PregError::RecursionLimit),
                  constant("PREG_BAD_UTF8_ERROR", PregError::BadUtf8),
                  constant("PREG_BAD_UTF8_OFFSET_ERROR", PregError::BadUtf8Offset),
                  constant("PREG_JIT_STACKLIMIT_ERROR", PregError::JitStackLimit),
                  constant("PCRE_VERSION", version_text), constant("PCRE_VERSION_MAJOR", PCRE2_MAJOR),
                  constant("PCRE_VERSION_MINOR", PCRE2_MINOR), constant("PCRE_JIT_SUPPORT", has_jit));

// PcreState starts with the same values.
constexpr auto settings =
    builtin_table(setting("pcre.jit", "1", apply_jit),
                  setting("pcre.backtrack_limit", "1000000", apply_limit<&PcreState::backtrack_limit>),
                  setting("pcre.recursion_limit", "100000", apply_limit<&PcreState::recursion_limit>));

constexpr Builtins pcre_builtins{.functions = functions, .constants = constants, .settings = settings};
constexpr std::array parts{&preg_search_builtins, &preg_replace_builtins, &pcre_builtins};

}  // namespace

extern constexpr Module pcre_module{"pcre", parts};

}  // namespace minphp
