// A host in C: it gives a script a function, passes it data, steps its generator, and survives its mistakes.
#include <inttypes.h>
#include <minphp/minphp_c.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(minphp_status status) {
  if (status == MINPHP_OK) return;
  fprintf(stderr, "%s\n", minphp_error_message());
  exit(1);
}

static minphp_status price(minphp_engine engine, void* data, const minphp_value* arguments, size_t count,
                           minphp_value* result) {
  const char* item;
  const minphp_status status = minphp_to_string(engine, arguments[0], &item, NULL);
  (void)data, (void)count;
  if (status != MINPHP_OK) return status;
  if (strcmp(item, "fig") != 0) return minphp_throw("OutOfBoundsException", "We sell only figs", 0);
  *result = minphp_new_int(engine, 40);
  return MINPHP_OK;
}

static void print_total(minphp_engine engine, const char* item, int64_t amount) {
  const minphp_value order = minphp_new_array(engine);
  const minphp_value number = minphp_new_int(engine, amount);
  minphp_value total;
  int64_t cents;
  check(minphp_set_name(engine, order, item, number));
  if (minphp_call_name(engine, "total", &order, 1, &total) == MINPHP_OK) {
    check(minphp_to_int(engine, total, &cents));
    printf("%s: %" PRId64 " cents\n", item, cents);
    check(minphp_free(engine, total));
  } else {
    printf("%s: %s: %s\n", item, minphp_error_class(), minphp_error_message());
  }
  check(minphp_free(engine, number));
  check(minphp_free(engine, order));
}

static void print_receipt(minphp_engine engine) {
  minphp_value lines, line;
  const char* text;
  int is_valid;
  check(minphp_call_name(engine, "receipt", NULL, 0, &lines));
  while (check(minphp_generator_valid(engine, lines, &is_valid)), is_valid) {
    check(minphp_generator_current(engine, lines, &line));
    check(minphp_to_string(engine, line, &text, NULL));
    puts(text);
    check(minphp_free(engine, line));
    check(minphp_generator_next(engine, lines));
  }
  check(minphp_free(engine, lines));
  if (minphp_free(engine, lines) == MINPHP_USAGE) puts(minphp_error_message());
}

int main(void) {
  const minphp_options options = minphp_new_options();
  check(minphp_options_memory_limit(options, 8 << 20));
  const minphp_engine engine = minphp_new_engine(options);
  check(minphp_free_options(options));

  check(minphp_define(engine, "price(string $item): int", price, NULL, NULL));
  check(minphp_eval(engine,
                    "function total(array $order): int {"
                    "  $cents = 0;"
                    "  foreach ($order as $item => $amount) $cents += $amount * price($item);"
                    "  return $cents;"
                    "}"
                    "function receipt(): Generator { yield 'Thank you'; yield 'Come again'; }",
                    NULL));
  print_total(engine, "fig", 3);
  print_total(engine, "yam", 1);
  print_receipt(engine);

  check(minphp_set_time_limit(engine, 0.05));
  if (minphp_eval(engine, "while (true);", NULL) == MINPHP_TIME_LIMIT) puts("An endless loop has ended");
  check(minphp_free_engine(engine));
  return 0;
}
