// A service that runs its customers' scripts. Each call starts from a checkpoint, and has budgets that no script can
// tell from one run to the next.
#include <minphp/minphp.h>

#include <iostream>
#include <map>

namespace {

struct Customer {
  std::string name;
};

// Described once, for any number of engines.
const minphp::Api api = minphp::Api()
                            .function("customer(): string", [](minphp::Data<Customer> own) { return own->name; })
                            .function("time(): int", [] { return 1'700'000'000; });

minphp::Script compile(const std::string& name, const std::string& code) {
  return *minphp::Script::compile({"<?php " + code, name});
}

const std::map<std::string, minphp::Script, std::less<>> library{
    {"Prices", compile("Prices.php", R"php(
      class Prices {
        public static $discount = 0;
        static function total(array $cents) { return array_sum($cents) - self::$discount; }
      }
    )php")},
};

}  // namespace

int main() {
  minphp::Engine engine({
      .on_output = [](std::string_view bytes) { std::cout << bytes; },
      .step_limit = 10'000,
      .on_include_script = [](std::string_view name) -> std::optional<minphp::Script> {
        const auto found = library.find(name);
        return found != library.end() ? std::optional(found->second) : std::nullopt;
      },
      .output_limit = 30,
      .functions = {.removed = {"time", "sleep"}},
  });
  *engine.define(api);
  *engine.eval("spl_autoload_register(fn($class) => include $class);");
  *engine.checkpoint();

  const auto serve = [&engine](const std::string& customer, const minphp::Script& rule) {
    engine.set_data(Customer{customer});
    const minphp::Result<std::string> answer = engine.run<std::string>(rule);
    std::cout << (answer ? *answer : answer.error().message) << " [" << engine.steps_used() << " steps]\n";
    *engine.restore();
  };

  const minphp::Script plain = compile("plain", R"php(
    function rule() { return Prices::total([250, 750]); }
    return customer() . ' pays ' . rule() . ' at ' . time();
  )php");
  const minphp::Script generous = compile("generous", R"php(
    function rule() { Prices::$discount += 100; return Prices::total([250, 750]); }
    return customer() . ' pays ' . rule();
  )php");
  serve("first", generous);
  serve("second", plain);
  serve("first", generous);
  serve("third", compile("endless", "for (;;);"));
  serve("fourth", compile("talkative", "for (;;) echo 'and so on ';"));
  serve("fifth", compile("sleepy", "sleep(60);"));
  serve("second", plain);
}
