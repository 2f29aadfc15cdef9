// Scripts wait for work that the host does on other threads, while the host keeps its own event loop.
#include <minphp/minphp.h>
#include <poll.h>

#include <algorithm>
#include <iostream>
#include <thread>

// How long poll() may sleep.
int milliseconds_until(std::optional<std::chrono::steady_clock::time_point> deadline) {
  if (!deadline) return -1;
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(*deadline - std::chrono::steady_clock::now());
  return static_cast<int>(std::clamp<long>(left.count(), 0, 60'000));
}

int main() {
  std::vector<std::jthread> workers;
  minphp::Engine engine;
  *engine.define("stock(string $item): int", [&workers](std::string item) {
    minphp::Promise<std::size_t> promise;
    workers.emplace_back([promise, item] { promise.resolve(item.size()); });
    return promise;  // parks the caller
  });
  *engine.eval(R"php(
    function report(string $item): string {
      usleep(1000);
      return "$item: " . stock($item);
    }
  )php");

  const auto apples = engine.start<std::string>("report", "apples");
  const auto figs = engine.start<std::string>("report", "figs");
  pollfd wake{.fd = *engine.descriptor(), .events = POLLIN, .revents = 0};
  while (engine.has_work()) {
    poll(&wake, 1, milliseconds_until(engine.next_deadline()));
    *engine.poll();
  }
  std::cout << *apples.result() << '\n' << *figs.result() << '\n';
}
