// minphp::core, and what a host can add to it. This file is a program of its own, which links that library.
#include <gtest/gtest.h>
#include <minphp/minphp.h>
#include <minphp/minphp_c.h>

#include <map>

extern "C" const void* minphp_module_pcre();

namespace minphp::test {
namespace {

// What the code returns as JSON, or its error.
std::string outcome(const std::string& code, std::vector<const Module*> modules = {}) {
  Engine engine({.time_limit = no_time_limit, .modules = std::move(modules)});
  const Result<Value> result = engine.eval(code);
  return result ? *engine.call<std::string>("json_encode", *result) : result.error().message;
}

struct Addition {
  const Module* module;
  const char* code;
  const char* result;
};

const std::map<std::string, Addition> additions{
    {"coroutine", {modules::coroutine(), R"(Co\run(function () use (&$n) { $n = 1; }); return $n;)", "1"}},
    {"date", {modules::date(), "return gmdate('Y', 0);", R"("1970")"}},
    {"files", {modules::files(), "return @is_file('README.md');", "false"}},
    {"filter", {modules::filter(), "return filter_var('12', FILTER_VALIDATE_INT);", "12"}},
    {"hash", {modules::hash(), "return crc32('a');", "3904355907"}},
    {"mbstring", {modules::mbstring(), "return mb_strlen(\"\\u{e9}\");", "1"}},
    {"network", {modules::network(), "return ip2long('127.0.0.1');", "2130706433"}},
    {"password", {modules::password(), "return password_verify('a', 'b');", "false"}},
    {"pcre", {modules::pcre(), "preg_match('/b+/', 'abbc', $found); return $found;", R"(["bb"])"}},
    {"process", {modules::process(), "return escapeshellarg('a b');", R"("'a b'")"}},
    {"reflection", {modules::reflection(), "return new ReflectionClass('splqueue')->name;", R"("SplQueue")"}},
    {"spl_files", {modules::spl_files(), "return new SplFileInfo('a.txt')->getExtension();", R"("txt")"}},
    {"spl_iterators",
     {modules::spl_iterators(), "return [...new LimitIterator(new ArrayIterator([1, 2]), 1)];", "[2]"}},
    {"streams", {modules::streams(), "return fwrite(fopen('php://memory', 'w'), 'ab');", "2"}},
    {"tokenizer", {modules::tokenizer(), "return count(token_get_all('<?php 1;'));", "3"}}};

TEST(CoreLibrary, HasTheBuiltinsThatCompute) {
  EXPECT_EQ(outcome(R"php(
    $stack = new SplStack;
    $stack[] = sprintf('%05.1f', round(sqrt(10), 1));
    ob_start();
    var_export(ctype_digit('1'));
    return [$stack->pop(), ob_get_clean(), array_flip(['a']), unserialize(serialize(2)), basename('/a/b'), random_int(3, 3)];
  )php"),
            R"(["003.2","true",{"a":0},2,"b",3])");
}

TEST(CoreLibrary, HasTheSchedulerAndItsExceptions) {
  EXPECT_EQ(outcome(R"php(
    $scheduler = new Scheduler;
    $seen = [];
    $slow = $scheduler->spawn((function () { yield Scheduler::sleep(100); })());
    $scheduler->spawn((function () use ($scheduler, $slow, &$seen) {
      try { yield Scheduler::join($slow, 0.001); } catch (Exception $late) { $seen[] = $late::class; }
      $seen[] = $scheduler->kill_task($slow);
    })());
    $scheduler->run();
    return $seen;
  )php"),
            R"(["Swoole\\Coroutine\\TimeoutException",true])");
}

TEST(CoreLibrary, ANameThatItLacksIsUndefinedAsInPhpWithoutTheExtension) {
  EXPECT_EQ(outcome("preg_match('/a/', 'a', $found);"), "Call to undefined function preg_match()");
  EXPECT_EQ(outcome("new DateTime;"), R"(Class "DateTime" not found)");
  EXPECT_EQ(outcome("echo STDIN;"), R"(Undefined constant "STDIN")");
  EXPECT_EQ(outcome("return array_map(extension_loaded(...), ['json', 'pcre', 'swoole']);"), "[true,false,false]");
  EXPECT_EQ(outcome("new RegexIterator(new ArrayIterator, '/a/');", {modules::spl_iterators()}),
            "Call to undefined function preg_match()");
}

TEST(CoreLibrary, WithoutDatesItsClockIsInUtc) {
  const char* const code = "ini_set('date.timezone', 'Asia/Tokyo'); return gettimeofday()['minuteswest'];";
  EXPECT_EQ(outcome(code), "0");
  EXPECT_EQ(outcome(code, {modules::date()}), "-540");
}

TEST(CoreLibrary, EachAdditionBringsItsNames) {
  for (const auto& [name, addition] : additions) {
    EXPECT_EQ(outcome(addition.code, {addition.module}), addition.result) << name;
    const std::string without = outcome(addition.code);
    EXPECT_TRUE(without.starts_with("Call to undefined") || without.ends_with("not found")) << name << ": " << without;
  }
}

// A signature that names another module's class or constant works only if its topic.cmake brings that module along.
TEST(CoreLibrary, NoModuleLeansOnOneThatIsAbsent) {
  for (const auto& [name, addition] : additions) {
    EXPECT_EQ(outcome(R"php(
      $functions = array_map(fn($name) => new ReflectionFunction($name), get_defined_functions()['internal']);
      foreach ([...get_declared_classes(), ...get_declared_interfaces()] as $class) {
        array_push($functions, ...new ReflectionClass($class)->getMethods());
      }
      $faults = [];
      foreach ($functions as $function) {
        foreach ($function->getParameters() as $parameter) {
          try {
            if ($parameter->isDefaultValueAvailable()) $parameter->getDefaultValue();
          } catch (Error $error) {
            $faults[] = "$function->name: {$error->getMessage()}";
          }
        }
      }
      return $faults;
    )php",
                      {addition.module, modules::reflection()}),
              "[]")
        << name;
  }
}

TEST(CoreLibrary, AHostInCAddsAModule) {
  const minphp_options options = minphp_new_options();
  ASSERT_EQ(minphp_options_add_module(options, minphp_module_pcre()), MINPHP_OK);
  const minphp_engine engine = minphp_new_engine(options);
  EXPECT_EQ(minphp_eval(engine, "preg_quote('.');", nullptr), MINPHP_OK) << minphp_error_message();
  minphp_free_engine(engine);
  minphp_free_options(options);
}

}  // namespace
}  // namespace minphp::test
