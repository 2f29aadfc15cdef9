// Memory that is lent to a script.
#include <numeric>

#include "tests/support/engine_fixture.h"

namespace embed_test {
namespace {

using Buffer = EngineTest;

TEST_F(Buffer, AScriptReadsAndWritesTheHostsNumbers) {
  std::vector<float> samples{0.5F, -1, 2};
  *engine.eval(
      "function amplify($samples, $gain) { foreach ($samples as $i => $sample) $samples[$i] = $gain * $sample; }");
  const Loan loan = *engine.lend(std::span(samples));
  *engine.call("amplify", loan, 2);
  EXPECT_EQ(samples, (std::vector<float>{1, -2, 4}));

  *engine.set("b", loan);
  samples[0] = 7;
  EXPECT_EQ(run("$b[1] += 5; $b->write(2, [9]); echo count($b), json_encode([[...$b], $b->slice(1, 1)]);"),
            "3[[7,3,9],[3]]");
  EXPECT_EQ(run("echo $b[3] ?? 'none', isset($b[2]), isset($b[-1]), $b instanceof Minphp\\Buffer;"), "none11");
}

TEST_F(Buffer, ItTakesNoMemoryOfTheEngines) {
  Engine small({.memory_limit = 1 << 20});
  std::string text(8 << 20, ' ');
  text += "needle";
  const Loan loan = *small.lend(std::string_view(text));
  *small.set("b", loan);
  EXPECT_EQ(*small.eval<std::string>("return $b->slice($b->find('nee'));"), "needle");
  EXPECT_EQ(small.eval("return (string) $b;").error().kind, Kind::MemoryLimit);
}

TEST_F(Buffer, BytesServeAsAString) {
  std::string text = "GET /a";
  std::array<std::byte, 2> bytes{std::byte{65}, std::byte{66}};
  const Loan lent_text = *engine.lend(std::span(text));
  const Loan lent_bytes = *engine.lend(std::span(bytes));
  *engine.set("t", lent_text);
  *engine.set("b", lent_bytes);
  EXPECT_EQ(run("$t->write(0, 'PUT'); $t[5] = 'b'; $b[1] = 67; echo $t[0], $b[0], strtolower($t), $b;"), "P65put /bAC");
  EXPECT_EQ(run("var_dump($t->find('x'), $t->find('', 6), $t->slice(6));"), "bool(false)\nint(6)\nstring(0) \"\"\n");
  EXPECT_EQ(text, "PUT /b");
}

TEST_F(Buffer, WhatDoesNotFitIsRefusedAndChangesNothing) {
  std::array<std::int8_t, 2> numbers{1, 2};
  const Loan loan = *engine.lend(std::span(numbers));
  *engine.set("b", loan);
  const std::string outside = "OutOfBoundsException: Index invalid or out of range";
  for (const char* use : {"echo $b[2];", "$b[-1] = 1;", "$b->slice(1, 2);", "$b->slice(3);", "$b->slice(PHP_INT_MIN);",
                          "$b->slice(1, PHP_INT_MAX);", "$b->slice(0, -1);", "$b->write(1, [1, 2]);"}) {
    EXPECT_EQ(run(use), outside) << use;
  }
  EXPECT_EQ(run("$b[0] = 128;"), "ValueError: Value must be between -128 and 127");
  EXPECT_EQ(run("$b->write(0, [5, 0.5]);"), "TypeError: Value must be of type int, float given");
  EXPECT_EQ(run("$b[] = 1;"), "Error: [] operator not supported for Minphp\\Buffer");
  EXPECT_EQ(run("echo $b['a'];"), "TypeError: Cannot access offset of type string on Minphp\\Buffer");
  EXPECT_EQ(run("echo $b;"), "Error: Cannot use a Minphp\\Buffer of int8 as a string");
  for (const char* use : {"unset($b[0]);", "clone $b;", "serialize($b);", "new ($b::class);", "foreach ($b as &$n);"}) {
    EXPECT_FALSE(engine.eval(use)) << use;
  }
  EXPECT_EQ(numbers, (std::array<std::int8_t, 2>{1, 2}));

  const std::array<std::uint64_t, 1> large{UINT64_MAX};
  const Loan read_only = *engine.lend(std::span(large));
  *engine.set("b", read_only);
  EXPECT_EQ(run("echo $b[0];"), "ValueError: The element at 0 is too large for an int");
  EXPECT_EQ(run("$b[0] = 1;"), "Error: Cannot modify a read-only Minphp\\Buffer");
}

TEST_F(Buffer, EveryUseIsAnErrorOnceTheLoanHasEnded) {
  auto text = std::make_unique<std::string>(100, 'x');
  Loan loan = *engine.lend(std::span(*text));
  *engine.define("size", [](std::span<const char> bytes) { return bytes.size(); });
  *engine.define("take_back", [&] {
    loan.revoke();
    text.reset();
  });
  *engine.set("b", loan);
  run("$iterator = $b->getIterator(); $iterator->current();");
  for (const char* use : {"foreach ($b as $byte) take_back();", "echo $b[0];", "$b[0] = 'a';", "count($b);",
                          "isset($b[0]);", "$b[0] ?? 1;", "echo $b;", "$b->slice();", "$b->find('x');",
                          "$b->write(0, '');", "[...$b];", "$iterator->current();", "size($b);"}) {
    EXPECT_EQ(run(use), "Error: The Minphp\\Buffer object has been taken back by the host") << use;
  }
  EXPECT_EQ(engine.set("again", loan).error().message, "The loan has ended");
}

TEST_F(Buffer, ALoanMayOutliveItsEngine) {
  std::array<int, 1> numbers{3};
  Loan loan = *engine.lend(std::span(numbers));
  engine = Engine();
  EXPECT_EQ(loan.value().as<std::span<int>>().error().kind, Kind::Usage);
  loan.revoke();
}

TEST_F(Buffer, AHostFunctionTakesASpan) {
  *engine.define("sum", [](std::span<const double> terms) { return std::accumulate(terms.begin(), terms.end(), 0.0); });
  *engine.define("clear", [](std::span<double, 2> pair) { pair[0] = pair[1] = 0; });
  *engine.define("first", [](std::span<const std::uint8_t> bytes) { return bytes[0]; });
  std::array<double, 2> pair{1, 2};
  std::array<int, 2> ints{};
  const std::array loans{*engine.lend(std::span(pair)), *engine.lend(std::span<const double>(pair)),
                         *engine.lend(std::span(pair).first(1)), *engine.lend(std::span(ints))};
  *engine.set("b", loans);
  EXPECT_EQ(run("echo sum([1, 0.5]), ' ', sum($b[0]), ' ', first('A'); clear($b[0]);"), "1.5 3 65");
  EXPECT_EQ(pair[1], 0);
  const std::string argument = "clear(): Argument #1 ($arg1) must ";
  EXPECT_EQ(run("clear([1, 2]);"), "TypeError: " + argument + "be of type Minphp\\Buffer, array given");
  EXPECT_EQ(run("clear($b[1]);"), "ValueError: " + argument + "be a writable buffer");
  EXPECT_EQ(run("clear($b[2]);"), "ValueError: " + argument + "have 2 elements, 1 given");
  EXPECT_EQ(run("clear($b[3]);"), "ValueError: " + argument + "be a buffer of double, not of int32");
}

}  // namespace
}  // namespace embed_test
