// A module with one function and one class.
#include "vm/sdk/builtin.h"
#include "vm/sdk/module.h"

namespace {

using namespace minphp;

Result<String> greet(Call& call, std::string_view name) {
  if (name.empty()) return call.value_error(1, "must not be empty");
  return call.string(concat("Hello, ", name, "!"));
}

// What each Tally holds.
struct Tally final : BuiltinState {
  double total = 0;
};

void add(Call& call, double amount) { call.state<Tally>().total += amount; }
double total(Call& call) { return call.state<Tally>().total; }

constexpr auto functions = builtin_table(builtin<greet>("greet(string $name = 'world'): string"));
constexpr auto tally_members =
    builtin_table(builtin<add>("add(float $amount): void"), builtin<total>("total(): float"));
constexpr auto classes = builtin_table(builtin_class<Tally>("final class Tally; unserializable", tally_members));

constexpr Builtins builtins{.functions = functions, .classes = classes};
constexpr std::array parts{&builtins};
constexpr Module greeting_module{"greeting", parts};

}  // namespace

MINPHP_DEFINE_MODULE(greeting, greeting_module)
