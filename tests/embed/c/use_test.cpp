// The C API, as it is meant to be used.
#include <poll.h>

#include <cmath>
#include <thread>

#include "tests/embed/c/fixture.h"

namespace minphp::test {
namespace {

TEST_F(CApi, ScalarsGoBothWays) {
  int truth = 0;
  std::int64_t number = 0;
  double real = 0;
  int type = 0;
  EXPECT_EQ(json(minphp_new_null(engine)) + json(minphp_new_bool(engine, 7)) + json(integer(INT64_MIN)) +
                json(minphp_new_float(engine, 2)),
            "nulltrue-92233720368547758082.0");
  ASSERT_EQ(minphp_to_bool(engine, eval("return 1 < 2;"), &truth), MINPHP_OK);
  ASSERT_EQ(minphp_to_int(engine, eval("return PHP_INT_MAX;"), &number), MINPHP_OK);
  ASSERT_EQ(minphp_to_float(engine, eval("return 1 / 4;"), &real), MINPHP_OK);
  ASSERT_EQ(minphp_type(engine, eval("return [];"), &type), MINPHP_OK);
  EXPECT_EQ(std::tuple(truth, number, real, type), std::tuple(1, INT64_MAX, 0.25, int{MINPHP_ARRAY}));
}

TEST_F(CApi, StringsMayHoldAnyBytes) {
  const std::string bytes("a\0\xff", 3);
  const char* start = nullptr;
  EXPECT_EQ(text(string(bytes)), bytes);
  EXPECT_EQ(text(minphp_new_string(engine, nullptr, 0)), "");
  EXPECT_EQ(error_if(MINPHP_CONVERSION, minphp_to_string(engine, string(bytes), &start, nullptr)),
            "ValueError: Value must not contain any null bytes");
}

TEST_F(CApi, ACopyOfAnArrayIsASeparateArray) {
  const minphp_value array = minphp_new_array(engine);
  ASSERT_EQ(minphp_append(engine, array, integer(1)), MINPHP_OK);
  const minphp_value copy = minphp_new_copy(engine, array);
  ASSERT_EQ(minphp_set_name(engine, array, "self", array), MINPHP_OK);
  ASSERT_EQ(minphp_set_index(engine, array, 5, string("five")), MINPHP_OK);
  ASSERT_EQ(minphp_set(engine, array, string("0"), integer(2)), MINPHP_OK);
  EXPECT_EQ(json(array) + json(copy), R"({"0":2,"self":[1],"5":"five"}[1])");

  minphp_value found[3] = {};
  std::size_t size = 0;
  ASSERT_EQ(minphp_get(engine, array, integer(5), &found[0]), MINPHP_OK);
  ASSERT_EQ(minphp_get_name(engine, array, "self", &found[1]), MINPHP_OK);
  ASSERT_EQ(minphp_get_index(engine, array, 9, &found[2]), MINPHP_OK);
  ASSERT_EQ(minphp_size(engine, array, &size), MINPHP_OK);
  EXPECT_EQ(json(found[0]) + json(found[1]) + json(found[2]) + std::to_string(size), R"("five"[1]null3)");
}

TEST_F(CApi, ObjectsAreMadeChangedCalledAndFreed) {
  eval(R"php(class Box {
    function __construct(public int $size) {}
    function times(int $factor) { return $this->size * $factor; }
    function __destruct() { echo 'gone'; }
  })php");
  const minphp_value two = integer(2);
  minphp_value box = 0;
  minphp_value product = 0;
  minphp_value name = 0;
  ASSERT_EQ(minphp_create(engine, "Box", &two, 1, &box), MINPHP_OK);
  ASSERT_EQ(minphp_set_name(engine, box, "size", integer(21)), MINPHP_OK);
  ASSERT_EQ(minphp_call_method(engine, box, "times", &two, 1, &product), MINPHP_OK);
  ASSERT_EQ(minphp_type_name(engine, box, &name), MINPHP_OK);
  EXPECT_EQ(text(name) + json(product) + output, "Box42");
  ASSERT_EQ(minphp_free(engine, box), MINPHP_OK);
  EXPECT_EQ(output, "gone");
}

TEST_F(CApi, GlobalsAndConstants) {
  minphp_value sum = 0;
  ASSERT_EQ(minphp_set_global(engine, "left", integer(2)), MINPHP_OK);
  ASSERT_EQ(minphp_define_constant(engine, "RIGHT", integer(3)), MINPHP_OK);
  eval("$sum = $left + RIGHT;");
  ASSERT_EQ(minphp_get_global(engine, "sum", &sum), MINPHP_OK);
  EXPECT_EQ(json(sum), "5");
}

TEST_F(CApi, AWalkGoesOnUntilItsVisitorStopsOrFails) {
  std::int64_t sum = 0;
  const minphp_visitor add = [](minphp_engine own, void* data, minphp_value /*key*/, minphp_value value) {
    std::int64_t number = 0;
    if (const minphp_status status = minphp_to_int(own, value, &number)) return status;
    *static_cast<std::int64_t*>(data) += number;
    return minphp_status{number == 0 ? MINPHP_DONE : MINPHP_OK};
  };
  EXPECT_EQ(minphp_for_each(engine, eval("return [1, 2];"), add, &sum), MINPHP_OK);
  EXPECT_EQ(minphp_for_each(engine, eval("return new ArrayIterator([10, 0, 5]);"), add, &sum), MINPHP_OK);
  EXPECT_EQ(error_if(MINPHP_CONVERSION, minphp_for_each(engine, eval("return [100, 'x', 5];"), add, &sum)),
            "TypeError: Value must be of type int, string given");
  EXPECT_EQ(sum, 113);
}

TEST_F(CApi, AnyCallableIsCalledWithAnyNumberOfArguments) {
  eval(
      "function total(...$all) { return array_sum($all); } class Sums { static function of(...$all) { return "
      "total(...$all); } }");
  minphp_value found = 0;
  ASSERT_EQ(minphp_find_function(engine, "Sums::of", &found), MINPHP_OK);
  const std::vector<minphp_value> ones(100, integer(1));
  for (const minphp_value callable :
       {found, string("total"), eval("return total(...);"), eval("return ['Sums', 'of'];")}) {
    for (const std::size_t count : {0, 1, 100}) {
      minphp_value sum = 0;
      ASSERT_EQ(minphp_call(engine, callable, ones.data(), count, &sum), MINPHP_OK) << minphp_error_message();
      EXPECT_EQ(json(sum), std::to_string(count));
    }
  }
}

TEST_F(CApi, AnExceptionIsDescribedInFull) {
  const std::string_view source = "<?php\nfunction f() { throw new LogicException(\"a\\0b\", 7); }\nf();";
  const minphp_script script = minphp_new_script("rule.php", source.data(), source.size());
  minphp_value untouched = 5;
  ASSERT_EQ(minphp_run_script(engine, script, &untouched), MINPHP_EXCEPTION);
  EXPECT_EQ(std::string(minphp_error_message(), minphp_error_message_size()), std::string("a\0b", 3));
  EXPECT_STREQ(minphp_error_class(), "LogicException");
  EXPECT_STREQ(minphp_error_file(), "rule.php");
  EXPECT_STREQ(minphp_error_trace(), "#0 rule.php(3): f()\n#1 {main}");
  EXPECT_EQ(std::tuple(minphp_error_code(), minphp_error_line(), untouched), std::tuple(7, 2, 5U));
  EXPECT_EQ(minphp_free_script(script), MINPHP_OK);

  EXPECT_EQ(minphp_new_script("bad.php", "<?php )", 7), 0U);
  EXPECT_STREQ(minphp_error_class(), "ParseError");
}

TEST_F(CApi, EachEndOfAScriptHasItsStatus) {
  EXPECT_EQ(minphp_eval(engine, "exit(3);", nullptr), MINPHP_EXIT);
  EXPECT_EQ(minphp_error_code(), 3);
  EXPECT_EQ(minphp_eval(engine, "function strlen() {}", nullptr), MINPHP_FATAL);
  ASSERT_EQ(minphp_set_memory_limit(engine, 1 << 20), MINPHP_OK);
  EXPECT_EQ(minphp_eval(engine, "return str_repeat('x', 2 << 20);", nullptr), MINPHP_MEMORY_LIMIT);
  EXPECT_EQ(string(std::string(2 << 20, 'x')), 0U);
  EXPECT_EQ(minphp_error_status(), MINPHP_MEMORY_LIMIT);
  std::thread other([this] { minphp_interrupt(engine); });
  EXPECT_EQ(minphp_eval(engine, "while (true);", nullptr), MINPHP_INTERRUPTED);
  other.join();
  ASSERT_EQ(minphp_set_time_limit(engine, 0.01), MINPHP_OK);
  EXPECT_EQ(minphp_eval(engine, "while (true);", nullptr), MINPHP_TIME_LIMIT);
}

TEST_F(CApi, OptionsReachTheEngine) {
  std::string heard;
  minphp_options_setting(options, "precision", "3");
  minphp_options_on_log(options, append, &heard);
  const minphp_reporter report = [](void* all, int level, const char* message, const char* file, int line) {
    *static_cast<std::string*>(all) += std::to_string(level) + message + file + std::to_string(line);
  };
  minphp_options_on_diagnostic(options, report, &heard);
  const minphp_source_finder find = [](void* /*data*/, const char* path, std::size_t* size) {
    *size = 16;
    return path == std::string_view("pi.php") ? "<?php echo M_PI; and no more" : nullptr;
  };
  minphp_options_on_include(options, find, nullptr);
  restart();
  eval("error_log('logged'); echo $missing; require 'pi.php';");
  EXPECT_EQ(output, "3.14");
  EXPECT_EQ(heard, "logged\n2Undefined variable $missingeval1");
}

TEST_F(CApi, NothingIsGrantedUntilItIsAskedFor) {
  const char* const probe = "return [@is_file('README.md'), @is_file('docs/c-api.md'), getenv() !== []];";
  EXPECT_EQ(json(eval(probe)), "[false,false,false]");
  minphp_options_grant_read(options, "docs");
  minphp_options_grant(options, MINPHP_GRANT_ENVIRONMENT);
  restart();
  EXPECT_EQ(json(eval(probe)), "[false,true,true]");
  minphp_options_grant(options, MINPHP_GRANT_ALL_FILES);
  restart();
  EXPECT_EQ(json(eval(probe)), "[true,true,true]");
}

TEST_F(CApi, AFilterDecidesOnAddresses) {
  const minphp_address_filter only_ipv4 = [](void* seen, int family, const char* host, std::size_t size, int /*port*/) {
    append(seen, host, size);
    return family == MINPHP_IPV4 ? 1 : 0;
  };
  minphp_options_grant_network(options, only_ipv4, &output);
  restart();
  EXPECT_EQ(
      json(eval("return array_map(fn($at) => (bool) @stream_socket_server(\"tcp://$at:0\"), ['127.0.0.1', '[::1]']);")),
      "[true,false]");
  EXPECT_EQ(output, "127.0.0.1::1");
}

TEST_F(CApi, AHostFunctionGetsCoercedArgumentsAndDefaults) {
  ASSERT_EQ(define("show(int $a, float $b = 2, string ...$rest): string",
                   [&](auto arguments, minphp_value* result) {
                     *result = string(json(arguments[0]) + json(arguments[1]) + json(arguments[2]));
                     return MINPHP_OK;
                   }),
            MINPHP_OK)
      << minphp_error_message();
  EXPECT_EQ(text(eval("return show('1') . show(b: 4, a: 3) . show(5, 6, 7, 8);")), R"(12.0[]34.0[]56.0["7","8"])");
  EXPECT_EQ(thrown("show([]);"), "TypeError: show(): Argument #1 ($a) must be of type int, array given");
}

TEST_F(CApi, AHostFunctionMayHaveManyParameters) {
  define("last($a, $b, $c, $d, $e, $f, $g, $h, $i, $j)",
         [](auto arguments, minphp_value* result) { return *result = arguments.back(), MINPHP_OK; });
  EXPECT_EQ(json(eval("return last(...range(1, 10));")), "10");
}

TEST_F(CApi, AHostFunctionThrowsOrPassesOnTheSameException) {
  define("refuse()",
         [](auto /*arguments*/, minphp_value* /*result*/) { return minphp_throw("DomainException", "No", 4); });
  define("relay(callable $call)",
         [&](auto arguments, minphp_value* result) { return minphp_call(engine, arguments[0], nullptr, 0, result); });
  EXPECT_EQ(thrown("refuse();"), "DomainException: No");
  EXPECT_EQ(json(eval(R"php(
    $made = new Exception;
    try { relay(fn() => throw $made); } catch (Exception $caught) { return [$caught === $made, relay(fn() => 5)]; }
  )php")),
            "[true,5]");
  EXPECT_EQ(minphp_eval(engine, "try { relay(fn() => exit); } finally { echo 'never'; }", nullptr), MINPHP_EXIT);
  EXPECT_EQ(output, "");
}

TEST_F(CApi, DataIsReleasedOnceWhenItIsNoLongerNeeded) {
  int released = 0;
  const minphp_releaser release = [](void* count) { ++*static_cast<int*>(count); };
  const minphp_host_function second = [](minphp_engine, void*, const minphp_value* given, std::size_t,
                                         minphp_value* result) {
    *result = given[1];
    return minphp_status{MINPHP_OK};
  };
  const minphp_value closure = minphp_new_closure(engine, 2, second, &released, release);
  minphp_set_global(engine, "second", closure);
  minphp_free(engine, closure);
  EXPECT_EQ(json(eval("return $second('a', 'b', 'c');")), R"("b")");
  EXPECT_EQ(released, 0);
  eval("unset($second);");
  EXPECT_EQ(released, 1);

  EXPECT_EQ(minphp_define(engine, "second($a, $b)", second, &released, release), MINPHP_OK);
  EXPECT_EQ(minphp_define(engine, "second($a, $b)", second, &released, release), MINPHP_USAGE);
  EXPECT_EQ(minphp_define(0, "second($a, $b)", second, &released, release), MINPHP_USAGE);
  EXPECT_EQ(released, 3);
  restart();
  EXPECT_EQ(released, 4);
}

TEST_F(CApi, AGeneratorIsSteppedSentToAndThrownInto) {
  const minphp_value generator = eval(R"php(return (function () {
    $sent = yield 'k' => 1;
    try { yield $sent * 2; } catch (RangeException $caught) { yield $caught->getMessage(); }
    return 'end';
  })();)php");
  minphp_value seen[5] = {};
  int is_valid = 0;
  ASSERT_EQ(minphp_generator_key(engine, generator, &seen[0]), MINPHP_OK);
  ASSERT_EQ(minphp_generator_current(engine, generator, &seen[1]), MINPHP_OK);
  ASSERT_EQ(minphp_generator_send(engine, generator, integer(4), &seen[2]), MINPHP_OK);
  ASSERT_EQ(minphp_generator_throw(engine, generator, "RangeException", "far", 0, &seen[3]), MINPHP_OK);
  ASSERT_EQ(minphp_generator_valid(engine, generator, &is_valid), MINPHP_OK);
  EXPECT_EQ(is_valid, 1);
  ASSERT_EQ(minphp_generator_next(engine, generator), MINPHP_OK);
  ASSERT_EQ(minphp_generator_valid(engine, generator, &is_valid), MINPHP_OK);
  EXPECT_EQ(is_valid, 0);
  ASSERT_EQ(minphp_generator_return(engine, generator, &seen[4]), MINPHP_OK);
  EXPECT_EQ(json(seen[0]) + json(seen[1]) + json(seen[2]) + json(seen[3]) + json(seen[4]), R"("k"18"far""end")");

  const minphp_value broken = eval("return (function () { throw new Exception('at once'); yield; })();");
  EXPECT_EQ(error_if(MINPHP_EXCEPTION, minphp_generator_valid(engine, broken, &is_valid)), "Exception: at once");
}

TEST_F(CApi, ASequenceMakesItsItemsAsTheyAreAskedFor) {
  int made = 0;
  Body next = [&](auto /*arguments*/, minphp_value* result) -> minphp_status {
    if (++made == 3) return MINPHP_DONE;
    if (made == 5) return minphp_throw("UnderflowException", "Dry", 0);
    *result = integer(made);
    return MINPHP_OK;
  };
  minphp_set_global(engine, "first", minphp_new_sequence(engine, run_body, &next, nullptr));
  minphp_set_global(engine, "second", minphp_new_sequence(engine, run_body, &next, nullptr));
  EXPECT_EQ(made, 0);
  EXPECT_EQ(json(eval("return [...$first];")), "[1,2]");
  EXPECT_EQ(thrown("foreach ($second as $item) echo $item;"), "UnderflowException: Dry");
  EXPECT_EQ(output, "4");
}

TEST_F(CApi, JobsRunInTheHostsOwnLoop) {
  const minphp_value nap = eval("return function (int $n) { Co::sleep(0.001); return intdiv(6, $n); };");
  const minphp_value two = integer(2);
  const minphp_value zero = integer(0);
  const minphp_job good = minphp_new_job(engine, nap, &two, 1);
  const minphp_job bad = minphp_new_job(engine, nap, &zero, 1);
  minphp_value result = 0;
  EXPECT_EQ(misuse(minphp_job_result(engine, good, &result)), "Error: The job has not finished");
  for (int has_work = 0; minphp_has_work(engine, &has_work) == MINPHP_OK && has_work != 0;) {
    pollfd wake{.fd = -1, .events = POLLIN, .revents = 0};
    double seconds = 0;
    ASSERT_EQ(minphp_next_work(engine, &wake.fd, &seconds), MINPHP_OK);
    poll(&wake, 1, static_cast<int>(std::ceil(seconds * 1000)));
    ASSERT_EQ(minphp_poll(engine), MINPHP_OK);
  }
  int is_done = 0;
  ASSERT_EQ(minphp_job_is_done(engine, good, &is_done), MINPHP_OK);
  ASSERT_EQ(minphp_job_result(engine, good, &result), MINPHP_OK);
  EXPECT_EQ(std::to_string(is_done) + json(result), "13");
  EXPECT_EQ(error_if(MINPHP_EXCEPTION, minphp_job_result(engine, bad, &result)),
            "DivisionByZeroError: Division by zero");
  EXPECT_EQ(minphp_free_job(engine, good), MINPHP_OK);
  EXPECT_EQ(minphp_free_job(engine, good), MINPHP_USAGE);
}

TEST_F(CApi, ThreadsShareAScriptButNotTheirErrors) {
  const std::string_view source = "<?php throw new Exception('', $number);";
  const minphp_script script = minphp_new_script("shared.php", source.data(), source.size());
  const auto work = [&](int number) {
    for (int round = 0; round < 50; ++round) {
      const minphp_engine own = minphp_new_engine(options);
      minphp_set_global(own, "number", minphp_new_int(own, number));
      EXPECT_EQ(minphp_run_script(own, script, nullptr), MINPHP_EXCEPTION);
      EXPECT_EQ(minphp_free_engine(own), MINPHP_OK);
      EXPECT_EQ(minphp_error_code(), number);
    }
  };
  std::thread other(work, 1);
  work(2);
  other.join();
  minphp_free_script(script);
}

TEST_F(CApi, FreedHandlesAndLentOnesLeaveNoMemoryBehind) {
  define("twice(string $text): string", [&](auto arguments, minphp_value* result) {
    *result = string(text(arguments[0]) + text(arguments[0]));
    return MINPHP_OK;
  });
  const auto used_after = [this](int rounds) {
    for (int round = 0; round < rounds; ++round) {
      const minphp_value given = string("some text");
      minphp_value result = 0;
      minphp_call_name(engine, "twice", &given, 1, &result);
      minphp_free(engine, given);
      minphp_free(engine, result);
    }
    std::size_t bytes = 0;
    EXPECT_EQ(minphp_memory_used(engine, &bytes), MINPHP_OK);
    return bytes;
  };
  const std::size_t before = used_after(10);
  EXPECT_EQ(used_after(5000), before);
}

}  // namespace
}  // namespace minphp::test
