// The shape of the bytecode for the constructs whose speed or order of evaluation depends on it.
#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "lang/bytecode/disassembler.h"
#include "tests/lang/compiler/compiling.h"

namespace minphp {
namespace {

// The instructions of a function of $a and $b, from the line break before the first.
std::string bytecode_of(std::string_view body, CompileOptions options = {}) {
  const std::string text = disassemble(*compile_function(body, options));
  constexpr std::string_view heading = "f, line 1";
  const std::size_t start = text.find(heading);
  return start == std::string::npos
             ? text
             : text.substr(start + heading.size(), text.find_last_not_of('\n') + 2 - start - heading.size());
}

TEST(CompilerTest, StopsWhenTheNativeStackIsLow) {
  struct NearlyFull final : CompileEnvironment {
    [[nodiscard]] std::optional<KnownBuiltin> find_builtin(std::string_view /*name*/) const override { return {}; }
    [[nodiscard]] bool native_stack_is_low() override { return true; }
  } environment;
  EXPECT_EQ(compile("<?php $a->b->c;", {}, environment)->messages.at(0).text,
            "Maximum call stack size reached during compilation. Try splitting expression");
}

TEST(CompilerTest, FoldsArithmeticOnConstants) {
  EXPECT_EQ(bytecode_of("return 2 * 3 + 1;"), R"(
2: Return 7
3: Return null
)");
}

TEST(CompilerTest, LeavesWhatWouldRaiseToRunTime) {
  EXPECT_EQ(bytecode_of("return 1 % 0;"), R"(
2: Copy T0, 1
3: ModuloK T0, T0, 0 /4
4: Return T0
5: Return null
)");
}

TEST(CompilerTest, MakesAConstantArrayALiteral) {
  EXPECT_EQ(bytecode_of("return [1, 'k' => [2]];"), R"(
2: Return array(2)
3: Return null
)");
}

TEST(CompilerTest, WritesAResultStraightToItsVariable) {
  EXPECT_EQ(bytecode_of("$c = $a + $b;"), R"(
2: Add $c, $a, $b
3: Return null
)");
}

TEST(CompilerTest, ComparesAndBranchesInOneInstruction) {
  EXPECT_EQ(bytecode_of("if ($a < 10) echo 1;"), R"(
2: JumpIfLessK @4, $a, 10 /1
3: Echo 1
4: Return null
)");
}

TEST(CompilerTest, TestsALoopAtItsEnd) {
  EXPECT_EQ(bytecode_of("while ($a > $b) $a--;"), R"(
2: Jump @4
3: Decrement $a /3
4: JumpIfLess @3, $b, $a
5: Return null
)");
}

TEST(CompilerTest, BranchesOnEachTermOfACondition) {
  EXPECT_EQ(bytecode_of("if ($a && !$b) echo 1;"), R"(
2: JumpIf @5, $a /1
3: JumpIf @5, $b
4: Echo 1
5: Return null
)");
}

TEST(CompilerTest, JoinsAnInterpolatedStringAtOnce) {
  EXPECT_EQ(bytecode_of(R"(return "<$a|$b>";)"), R"(
2: Concat T0, "<", $a, "|", $b, ">"
5: Return T0
6: Return null
)");
}

TEST(CompilerTest, CallsInOneInstructionWhenArgumentsAreQuiet) {
  EXPECT_EQ(bytecode_of("return unknown($a, 1);"), R"(
2: CallFunction T0, "unknown", _, $a, 1
5: Return T0
6: Return null
)");
}

TEST(CompilerTest, AsksAnUnknownCalleeHowToPassAnElement) {
  EXPECT_EQ(bytecode_of("return unknown($a[0]);"), R"(
2: FindFunction T0, "unknown", _
4: JumpIfByValue @9, T0, _
5: ElementPlace T2, $a, 0 /6
7: MakeReference T2, T2
8: Jump @11
9: GetElement T2, $a, 0
11: Call T0, T0, T2
14: Return T0
15: Return null
)");
}

TEST(CompilerTest, PassesAnElementToAKnownBuiltinByValue) {
  EXPECT_EQ(bytecode_of("return abs($a[0]);"), R"(
2: GetElement T0, $a, 0
4: CallFunction T0, "abs", _, T0
7: Return T0
8: Return null
)");
}

TEST(CompilerTest, ReadsAVariableWhenItsOperatorRuns) {
  EXPECT_EQ(bytecode_of("return $a + $a++;"), R"(
2: Step T0, $a /2
3: Add T0, $a, T0
4: Return T0
5: Return null
)");
}

TEST(CompilerTest, ReusesTemporariesBetweenStatements) {
  EXPECT_EQ(bytecode_of("echo $a->x + $a->y; echo $b->x;"), R"(
2: GetProperty T0, $a, "x"
5: GetProperty T1, $a, "y"
8: Add T0, T0, T1
9: Echo T0
10: GetProperty T0, $b, "x"
13: Echo T0
14: Return null
)");
}

TEST(CompilerTest, DropsAnUnusedResultOfYield) {
  EXPECT_EQ(bytecode_of("foreach ($a as $b) yield $b;"), R"(
2: MakeGenerator
3: IterateStart T0, $a, @5
4: Yield _, $b, _
5: IterateNext $b, T0, @4
6: Free T0
7: GeneratorReturn null
)");
}

TEST(CompilerTest, SharesOneCopyOfAFinallyBlock) {
  EXPECT_EQ(bytecode_of("try { if ($b) return; $a(); } finally { echo 1; }"), R"(
2: JumpIf @5, $b /1
3: CallFinally @9, T0
4: Return null
5: CallValue _, $a
7: CallFinally @9, T0
8: Jump @11
9: Echo 1
10: EndFinally T0
11: Return null
finally 2..3 @9
finally 5..7 @9
in finally 9..10 @11
)");
}

TEST(CompilerTest, LeavesOutAssertsWhenAsked) {
  EXPECT_EQ(bytecode_of("assert($a());", {.keeps_asserts = false}).find("Call"), std::string::npos);
  EXPECT_NE(bytecode_of("assert($a());").find("Call"), std::string::npos);
}

TEST(CompilerTest, GivesAnErrorInsteadOfAScript) {
  const auto file = compile_function("break;");
  EXPECT_EQ(file->script, nullptr);
  ASSERT_FALSE(file->messages.empty());
  EXPECT_EQ(file->messages.back().text, "'break' not in the 'loop' or 'switch' context");
}

TEST(CompilerTest, FindsAndCallsAtOnceEvenIfAnArgumentCanFail) {
  EXPECT_EQ(bytecode_of("return $a->m($b % 2);"), R"(
2: ModuloK T0, $b, 2 /68
3: CallMethod T0, $a, "m", T0
6: Return T0
7: Return null
)");
}

TEST(CompilerTest, TakesNoMoreInstructionsForAnExpressionOfManyLines) {
  EXPECT_EQ(bytecode_of("return g(\n$a,\n[\n$a,\n$b\n],\n$a\n. $b\n);"),
            bytecode_of("return g($a, [$a, $b], $a . $b);"));
}

TEST(CompilerTest, ReleasesWhatAnOperatorAssignsToThis) {
  EXPECT_EQ(bytecode_of("$this .= $a;"), R"(
2: CheckThis
3: Binary T0, $this, $a /11
4: Free T0
5: Return null
)");
}

std::string error_in(std::string_view body) {
  const auto file = compile_function(body);
  return file->script != nullptr ? "" : file->messages.back().text;
}

TEST(CompilerTest, RefusesWritingIntoATemporary) {
  for (const std::string_view body : {"(new A)->x = 1;", "unset((new A)[0]);", "($a ?? $b)->x++;",
                                      "$r = &($a = $b)->x;", "($a |> g(...))[0] ??= 1;"}) {
    EXPECT_EQ(error_in(body), "Cannot use temporary expression in write context") << body;
  }
}

TEST(CompilerTest, RefusesWritingIntoTheResultOfACallThatPhpInlines) {
  for (const std::string_view body :
       {"count($a)[0] = 1;", "$r = &count($a);", "g(...)->x = 1;", "$r = &sprintf('%s', $a);",
        "$r = &in_array($a, ['x']);", "foreach (trim($a) as &$r);"}) {
    EXPECT_EQ(error_in(body), "Cannot use result of built-in function in write context") << body;
  }
}

TEST(CompilerTest, AllowsWritingIntoTheResultOfAnyOtherCall) {
  for (const std::string_view body : {"g()[0] = 1;", "(new A)->m()->x = 1;", "$r = &count($a, 1);", "trim($a)[0] = 1;",
                                      "$r = &sprintf('%5s', $a);", "$r = &in_array($a, $b);", "g((new A)->x);"}) {
    EXPECT_EQ(error_in(body), "") << body;
  }
}

}  // namespace
}  // namespace minphp
