// What embedding costs: a fresh engine, its memory, and a call in each direction. All with the default limits on.
#include <malloc.h>
#include <minphp/minphp.h>

#include <cstdio>
#include <ctime>

namespace {

constexpr int engine_count = 5'000;
constexpr std::int64_t call_count = 5'000'000;

// The thread's own time, which other programs on the machine disturb less than the clock's.
double now() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return (static_cast<double>(time.tv_sec) * 1e9) + static_cast<double>(time.tv_nsec);
}

bool measure_short_lives() {
  const double start = now();
  for (int round = 0; round < engine_count; ++round) {
    if (*minphp::Engine().eval<int>("return 1 + 1;") != 2) return false;
  }
  std::printf("create_eval_destroy %.0f ns\n", (now() - start) / engine_count);
  return true;
}

// All that malloc has given out, for engines that have run some code.
void measure_memory() {
  const auto allocated = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
  const std::size_t before = allocated();
  std::vector<minphp::Engine> engines(engine_count);
  for (minphp::Engine& engine : engines) *engine.eval("return 1 + 1;");
  std::printf("engine_heap %zu bytes\n", (allocated() - before) / engine_count);
}

bool measure_calls() {
  minphp::Engine engine;
  *engine.define("host_add(int $a, int $b): int", [](std::int64_t a, std::int64_t b) { return a + b; });
  *engine.eval(R"php(
    function add($a, $b) { return $a + $b; }
    function spin($n) { $sum = 0; for ($i = 0; $i < $n; $i++) $sum = host_add($sum, 1); return $sum; }
  )php");

  const minphp::Function add = *engine.function("add");
  std::int64_t sum = 0;
  double start = now();
  for (std::int64_t call = 0; call < call_count; ++call) sum = *add.call<std::int64_t>(sum, 1);
  std::printf("host_calls_script %.1f ns\n", (now() - start) / call_count);

  start = now();
  const std::int64_t spun = *engine.call<std::int64_t>("spin", call_count);
  std::printf("script_calls_host %.1f ns\n", (now() - start) / call_count);
  return sum == call_count && spun == call_count;
}

}  // namespace

int main() {
  if (!measure_short_lives()) return 1;
  measure_memory();
  return measure_calls() ? 0 : 1;
}
