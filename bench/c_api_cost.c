// The calls of embedding_cost.cpp through the C API, with all the handles that they need made and freed.
#include <minphp/minphp_c.h>
#include <stdio.h>
#include <time.h>

enum { call_count = 5000000 };

static void report(const char* name, clock_t start) {
  printf("%s %.1f ns\n", name, (double)(clock() - start) * 1e9 / CLOCKS_PER_SEC / call_count);
}

static minphp_status host_add(minphp_engine engine, void* data, const minphp_value* arguments, size_t count,
                              minphp_value* result) {
  int64_t left = 0, right = 0;
  (void)data, (void)count;
  minphp_to_int(engine, arguments[0], &left);
  minphp_to_int(engine, arguments[1], &right);
  *result = minphp_new_int(engine, left + right);
  return MINPHP_OK;
}

static int64_t call(minphp_engine engine, minphp_value function, int64_t first, int64_t second) {
  const minphp_value arguments[] = {minphp_new_int(engine, first), minphp_new_int(engine, second)};
  minphp_value result = 0;
  int64_t number = 0;
  minphp_call(engine, function, arguments, 2, &result);
  minphp_to_int(engine, result, &number);
  minphp_free(engine, arguments[0]);
  minphp_free(engine, arguments[1]);
  minphp_free(engine, result);
  return number;
}

int main(void) {
  const minphp_engine engine = minphp_new_engine(0);
  minphp_value add = 0, spin = 0;
  minphp_define(engine, "host_add(int $a, int $b): int", host_add, NULL, NULL);
  minphp_eval(engine,
              "function add($a, $b) { return $a + $b; }"
              "function spin($n, $step) { for ($sum = 0; $n > 0; --$n) $sum = host_add($sum, $step); return $sum; }",
              NULL);
  minphp_find_function(engine, "add", &add);
  minphp_find_function(engine, "spin", &spin);

  int64_t sum = 0;
  clock_t start = clock();
  for (int each = 0; each < call_count; ++each) sum = call(engine, add, sum, 1);
  report("host_calls_script", start);

  start = clock();
  sum += call(engine, spin, call_count, 1);
  report("script_calls_host", start);
  return minphp_free_engine(engine) != MINPHP_OK || sum != 2 * call_count;
}
