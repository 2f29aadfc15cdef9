// Each actor is a generator, which the game resumes once a frame.
#include <minphp/minphp.h>

#include <iostream>

constexpr auto behaviours = R"php(
  function guard(int $post): Generator {
    $player = yield "waits";
    while (abs($player - $post) > 1) $player = yield "patrols";
    yield "shouts at $player";
    return "leaves";
  }
  function waves(): Generator { yield from [3, 5, 8]; }
)php";

int main() {
  using namespace std::chrono_literals;
  minphp::Engine engine({.time_limit = 500ms});  // for each step
  *engine.eval(behaviours);

  auto guard = *engine.call<minphp::Generator<std::string>>("guard", 4);
  for (int player = 1; guard.valid(); ++player) {
    std::cout << "the guard " << *guard.current() << '\n';
    *guard.send(player);
  }
  std::cout << "the guard " << *guard.get_return<std::string>() << '\n';

  for (const int monsters : *engine.call<minphp::Generator<int>>("waves")) std::cout << monsters << " monsters\n";
}
