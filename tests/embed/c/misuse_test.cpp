// Each mistake that a host can make with the C API is an error with a message.
#include <pthread.h>

#include <cmath>
#include <random>
#include <stdexcept>

#include "tests/embed/c/fixture.h"

namespace minphp::test {
namespace {

using CApiMisuse = CApi;

TEST_F(CApiMisuse, AHandleOfZero) {
  EXPECT_EQ(misuse(minphp_eval(0, "", nullptr)), "Error: The engine handle is 0");
  EXPECT_EQ(misuse(minphp_free(engine, 0)), "Error: The value handle is 0");
  EXPECT_EQ(misuse(minphp_run_script(engine, 0, nullptr)), "Error: The script handle is 0");
  EXPECT_EQ(misuse(minphp_free_job(engine, 0)), "Error: The job handle is 0");
  EXPECT_EQ(misuse(minphp_free_options(0)), "Error: The options handle is 0");
}

TEST_F(CApiMisuse, AFreedHandleStaysDeadWhenItsEntryIsUsedAgain) {
  const minphp_value freed = integer(1);
  ASSERT_EQ(minphp_free(engine, freed), MINPHP_OK);
  const minphp_value next = integer(2);
  EXPECT_EQ(misuse(minphp_free(engine, freed)), dead_value);
  EXPECT_EQ(misuse(minphp_new_copy(engine, freed)), dead_value);
  EXPECT_EQ(misuse(minphp_call_name(engine, "abs", &freed, 1, nullptr)), dead_value);
  EXPECT_EQ(json(next), "2");
}

TEST_F(CApiMisuse, HandlesOfAFreedEngine) {
  const minphp_engine old = engine;
  const minphp_value value = integer(1);
  restart();
  integer(2);
  EXPECT_EQ(misuse(minphp_free(old, value)), dead_engine);
  EXPECT_EQ(misuse(minphp_interrupt(old)), dead_engine);
  EXPECT_EQ(misuse(minphp_free_engine(old)), dead_engine);
  EXPECT_EQ(misuse(minphp_free(engine, value)), dead_value);
}

TEST_F(CApiMisuse, AValueOfAnotherEngine) {
  const minphp_engine other = minphp_new_engine(0);
  const minphp_value array = minphp_new_array(engine);
  EXPECT_EQ(misuse(minphp_append(engine, array, minphp_new_int(other, 1))), dead_value);
  EXPECT_EQ(json(array), "[]");
  minphp_free_engine(other);
}

TEST_F(CApiMisuse, AHandleOfAnotherKindOrNone) {
  EXPECT_EQ(misuse(minphp_free(engine, engine)), dead_value);
  EXPECT_EQ(misuse(minphp_free_engine(options)), dead_engine);
  EXPECT_EQ(minphp_new_engine(engine), 0U);
  std::mt19937_64 random(1);
  for (int round = 0; round < 200; ++round) {
    const std::uint64_t number = round == 0 ? UINT64_MAX : random() >> (round % 64);
    EXPECT_EQ(minphp_free(engine, number), MINPHP_USAGE);
    EXPECT_EQ(minphp_poll(number), MINPHP_USAGE);
  }
}

TEST_F(CApiMisuse, ManyHandlesKeepTheirOwnValues) {
  std::vector<minphp_value> handles;
  for (int number = 0; number < 5000; ++number) handles.push_back(integer(number));
  for (int number = 0; number < 5000; ++number) {
    std::int64_t held = -1;
    minphp_to_int(engine, handles[number], &held);
    ASSERT_EQ(held, number);
  }
}

TEST_F(CApiMisuse, ANullPointer) {
  EXPECT_EQ(misuse(minphp_eval(engine, nullptr, nullptr)), "Error: The argument `code` is NULL");
  EXPECT_EQ(misuse(minphp_to_int(engine, integer(1), nullptr)), "Error: The argument `number` is NULL");
  EXPECT_EQ(misuse(minphp_new_string(engine, nullptr, 1)), "Error: The argument `bytes` is NULL");
  EXPECT_EQ(misuse(minphp_call_name(engine, "abs", nullptr, 1, nullptr)), "Error: The argument `arguments` is NULL");
  EXPECT_EQ(misuse(minphp_define(engine, "f()", nullptr, nullptr, nullptr)), "Error: The argument `function` is NULL");
  EXPECT_EQ(misuse(minphp_options_on_output(options, nullptr, nullptr)), "Error: The argument `writer` is NULL");
  EXPECT_EQ(misuse(minphp_throw("Error", nullptr, 0)), "Error: The argument `message` is NULL");
}

TEST_F(CApiMisuse, ANegativeCount) {
  const minphp_value one = integer(1);
  EXPECT_EQ(misuse(minphp_call_name(engine, "abs", &one, -1, nullptr)), "Error: The argument `count` is too large");
}

TEST_F(CApiMisuse, AnOptionThatMeansNothing) {
  EXPECT_EQ(misuse(minphp_options_time_limit(options, NAN)), "Error: The argument `seconds` must be 0 or more");
  EXPECT_EQ(misuse(minphp_options_jit(options, 3)), "Error: The JIT has no mode 3");
  EXPECT_EQ(misuse(minphp_options_grant(options, 128)), "Error: The grants 128 are unknown");
  string(std::string(1000, 'x'));
  EXPECT_EQ(misuse(minphp_set_memory_limit(engine, 100)), "Error: The script holds more than 100 bytes");
  minphp_options_setting(options, "no.such", "1");
  EXPECT_NE(misuse(minphp_new_engine(options)).find("no.such"), std::string::npos);
}

TEST_F(CApiMisuse, AValueOfTheWrongType) {
  const auto wrong = [](minphp_status status) { return error_if(MINPHP_CONVERSION, status).substr(17); };
  std::int64_t number = 9;
  std::size_t size = 0;
  EXPECT_EQ(wrong(minphp_to_int(engine, string("2"), &number)), "must be of type int, string given");
  EXPECT_EQ(wrong(minphp_to_int(engine, eval("return 2.5;"), &number)), "must be of type int, float given");
  EXPECT_EQ(number, 9);
  EXPECT_EQ(wrong(minphp_size(engine, integer(1), &size)), "must be of type array|string, int given");
  EXPECT_EQ(wrong(minphp_append(engine, string(""), integer(1))), "must be of type array, string given");
  EXPECT_EQ(wrong(minphp_get(engine, eval("return [];"), eval("return 1.0;"), nullptr)),
            "must be of type int|string, float given");
  EXPECT_EQ(wrong(minphp_generator_next(engine, eval("return [];"))), "must be of type Generator, array given");
  EXPECT_EQ(wrong(minphp_call(engine, integer(1), nullptr, 0, nullptr)), "must be of type callable, int given");
}

TEST_F(CApiMisuse, ABadSignature) {
  for (const char* signature :
       {"", "f", "f(", "f(int)", "f(&$a)", "f(...$a, $b)", "1f()", "f(): int junk", "strlen($a)"}) {
    EXPECT_EQ(misuse(define(signature, {})).substr(0, 14), "Error: Cannot ") << signature;
  }
}

TEST_F(CApiMisuse, AResultThatTheSignatureDoesNotAllow) {
  for (const char* signature :
       {"an_int($v): int", "a_float($v): float", "a_list($v): ?Countable", "nothing($v): void"}) {
    define(signature, [](auto arguments, minphp_value* result) { return *result = arguments[0], MINPHP_OK; });
  }
  EXPECT_EQ(json(eval("return [an_int(1), a_float(1), a_list(null), count(a_list(new SplStack)), nothing(null)];")),
            "[1,1.0,null,0,null]");
  EXPECT_EQ(thrown("an_int([]);"), "TypeError: an_int(): Return value must be of type int, array returned");
  EXPECT_EQ(thrown("a_list(new stdClass);"),
            "TypeError: a_list(): Return value must be of type ?Countable, stdClass returned");
}

TEST_F(CApiMisuse, AResultThatIsNoHandleOrAStatusThatIsNoError) {
  const minphp_value kept = integer(1);
  define("kept()", [&](auto /*arguments*/, minphp_value* result) { return *result = kept, MINPHP_OK; });
  define("unmade()", [&](auto /*arguments*/, minphp_value* result) {
    return *result = minphp_new_string(engine, nullptr, 1), MINPHP_OK;
  });
  define("odd()", [](auto /*arguments*/, minphp_value* /*result*/) { return -1; });
  EXPECT_EQ(thrown("echo kept(); echo kept();"), dead_value);
  EXPECT_EQ(output, "1");
  EXPECT_EQ(thrown("unmade();"), "Error: The argument `bytes` is NULL");
  EXPECT_EQ(thrown("odd();"), "Error: The host's callback returned the status -1 without an error");
}

TEST_F(CApiMisuse, ALentValueIsNeitherFreedNorKept) {
  minphp_value kept = 0;
  define("keep($value)",
         [&](auto arguments, minphp_value* /*result*/) { return minphp_free(engine, kept = arguments[0]); });
  EXPECT_EQ(thrown("keep('text');"), "Error: The value is lent to a callback, and cannot be freed");
  EXPECT_EQ(misuse(minphp_new_copy(engine, kept)), dead_value);
}

TEST_F(CApiMisuse, AHandleMayBeFreedWhileItIsBeingCalled) {
  minphp_value closure = 0;
  define("drop()", [&](auto /*arguments*/, minphp_value* /*result*/) {
    const minphp_status status = minphp_free(engine, closure);
    for (int count = 0; count < 100; ++count) integer(count);
    return status;
  });
  closure = eval("$text = str_repeat('a', 3); return function () use ($text) { drop(); return $text; };");
  minphp_value result = 0;
  ASSERT_EQ(minphp_call(engine, closure, nullptr, 0, &result), MINPHP_OK);
  EXPECT_EQ(text(result), "aaa");
  EXPECT_EQ(misuse(minphp_call(engine, closure, nullptr, 0, &result)), dead_value);
}

TEST_F(CApiMisuse, FreeingTheEngineFromAHostFunction) {
  define("quit()", [&](auto /*arguments*/, minphp_value* /*result*/) { return minphp_free_engine(engine); });
  EXPECT_EQ(thrown("quit();"), "Error: An engine cannot be freed while it is running");
  eval("register_shutdown_function(function () { try { quit(); } catch (Error $e) { echo $e->getMessage(); } });");
  EXPECT_EQ(minphp_free_engine(engine), MINPHP_OK);
  EXPECT_EQ(output, "The engine is being freed");
}

TEST_F(CApiMisuse, AnEngineIsFreedWhileAHostFunctionIsParked) {
  minphp_status inner = MINPHP_OK;
  define("nap()", [&](auto /*arguments*/, minphp_value* result) {
    return inner = minphp_eval(engine, "Co::sleep(100);", result);
  });
  minphp_new_job(engine, string("nap"), nullptr, 0);
  ASSERT_EQ(minphp_poll(engine), MINPHP_OK);
  EXPECT_EQ(inner, MINPHP_OK);
  EXPECT_EQ(minphp_free_engine(engine), MINPHP_OK);
  EXPECT_NE(inner, MINPHP_OK);
}

TEST_F(CApiMisuse, AReleaserMayOnlyFree) {
  struct Kept {
    minphp_engine engine;
    minphp_value value;
    std::string outcome;
  } kept{engine, string("kept"), ""};
  const minphp_releaser release = [](void* data) {
    auto& [own, value, outcome] = *static_cast<Kept*>(data);
    outcome = misuse(minphp_eval(own, "", nullptr));
    outcome += std::to_string(minphp_free(own, value));
  };
  minphp_new_closure(engine, 0, run_body, &kept, release);
  restart();
  EXPECT_EQ(kept.outcome, "Error: A releaser may call only minphp_free()0");
}

TEST_F(CApiMisuse, ACppExceptionFromACallbackDoesNotCrossTheApi) {
  const minphp_visitor throws = [](minphp_engine, void*, minphp_value, minphp_value) -> minphp_status {
    throw std::runtime_error("thrown");
  };
  EXPECT_EQ(error_if(MINPHP_FATAL, minphp_for_each(engine, eval("return [1];"), throws, nullptr)), ": thrown");
}

TEST_F(CApiMisuse, AThreadMayEndInAHostFunction) {
  define("leave()", [](auto /*arguments*/, minphp_value* /*result*/) -> minphp_status { pthread_exit(nullptr); });
  const auto run = [](void* own) -> void* {
    minphp_eval(*static_cast<minphp_engine*>(own), "leave();", nullptr);
    return own;
  };
  pthread_t thread{};
  void* returned = &thread;
  ASSERT_EQ(pthread_create(&thread, nullptr, run, &engine), 0);
  pthread_join(thread, &returned);
  EXPECT_EQ(returned, nullptr);
  EXPECT_EQ(json(eval("return 1;")), "1");
  EXPECT_EQ(minphp_free_engine(engine), MINPHP_OK);
}

}  // namespace
}  // namespace minphp::test
