// A sound host that has a sanitizer, while the library has none. It must get no report, though its own code runs,
// throws and is parked on the stacks of coroutines.
#include <minphp/minphp.h>

#include <stdexcept>

int main() {
  int sum = 0;
  // More stacks than the process keeps, so that some are freed and their addresses come again.
  for (int round = 0; round < 3; ++round) {
    minphp::Engine engine;
    *engine.define("fail", [](const std::vector<std::string>& words) { throw std::runtime_error(words.at(0)); });
    *engine.define("through", [&sum](const minphp::Function& inner) {
      std::array<char, 300> local{};
      sum += *inner.call<int>() + local[sum % local.size()];
    });
    *engine.eval(R"php(
      for ($i = 0; $i < 20; $i++) go(fn() => through(function () {
        usleep(1);
        try { fail(['no']); } catch (RuntimeException) { return 1; }
      }));
    )php");
    *engine.run();
  }
  return sum == 60 ? 0 : 1;
}
