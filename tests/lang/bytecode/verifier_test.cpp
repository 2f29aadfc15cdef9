// Each test compiles sound code, breaks it in one way, and expects the verifier to say which.
#include "lang/bytecode/verifier.h"

#include <gtest/gtest.h>

#include <stdexcept>
#include <string>
#include <string_view>

#include "lang/bytecode/opcode.h"
#include "tests/lang/compiler/compiling.h"

namespace minphp {
namespace {

constexpr std::int32_t word_bytes = sizeof(Instruction);

class VerifierTest : public testing::Test {
 protected:
  // As the body of a function of $a and $b.
  void given(std::string_view body) {
    file_ = compile_function(body);
    ASSERT_NE(file_->script, nullptr) << file_->messages.back().text;
    code = file_->functions[1].get();
    ASSERT_EQ(find_flaw(*code), std::nullopt);
  }

  Instruction& first(Op op) const {
    for (std::size_t at = code->parameters.size(); at < code->lines.size(); at += length_of(code->words[at])) {
      if (code->words[at].op == op) return code->words[at];
    }
    throw std::logic_error("the code has no " + std::string(info_of(op).name));
  }

  static ListedOperand* list_of(Instruction& at) { return const_cast<ListedOperand*>(listed_operands(at).data()); }
  static void set_kind_b(Instruction& at, OperandKind kind) {
    at.kinds = static_cast<std::uint8_t>((at.kinds & ~0b1100) | (static_cast<int>(kind) << 2));
  }
  // For an instruction of one word.
  static void remove(Instruction& at) {
    constexpr std::uint8_t no_operands = 0b111111;
    at = {Op::CheckThis, 0, no_operands, 0, 0, 0, 0};
  }

  // Without the position.
  [[nodiscard]] std::string flaw() const {
    const std::string text = find_flaw(*code).value_or(": none");
    return text.substr(text.find(": ") + 2);
  }

  FunctionCode* code = nullptr;

 private:
  std::shared_ptr<const CompiledFile> file_;
};

TEST_F(VerifierTest, AcceptsJumpsThroughFinallyBlocks) {
  given(R"php(
    foreach (g() as $key => [$x, &$y]) {
      try {
        try {
          switch (g()?->p ?? 1) { case 1: continue 2; case 2: break 2; case 3: return g(...$a, k: @$b[g()]); }
        } catch (E) {
          yield from g();
        } finally {
          if ($a) return g();
        }
      } finally {
        g()->p[g()] ??= yield;
      }
    })php");
  EXPECT_EQ(flaw(), "none");
}

TEST_F(VerifierTest, GivesThePositionOfAFlaw) {
  given("echo $a; echo $b;");
  code->words[3].b += 8;
  EXPECT_EQ(find_flaw(*code), "3: Echo: B is outside the frame");
}

TEST_F(VerifierTest, RefusesAnUnknownInstruction) {
  given("echo $a;");
  first(Op::Echo).op = static_cast<Op>(op_table.size());
  EXPECT_EQ(flaw(), "?: there is no such instruction");
}

TEST_F(VerifierTest, RefusesAnInstructionThatNeedsAFilledCache) {
  given("return g($a);");
  first(Op::CallFunction).op = Op::CallStrlen;
  EXPECT_EQ(flaw(), "CallStrlen: only the interpreter may make it");
}

TEST_F(VerifierTest, RefusesAVariant) {
  given("echo $a;");
  first(Op::Echo).variant = 1;
  EXPECT_EQ(flaw(), "Echo: it has a variant before it has run");
}

TEST_F(VerifierTest, RefusesAWrongLength) {
  given("g($a);");
  first(Op::CallFunction).mode = 200;
  EXPECT_EQ(flaw(), "CallFunction: it runs past the end of the code");
}

TEST_F(VerifierTest, RefusesACacheThatIsNotEmpty) {
  given("return $a->p;");
  (&first(Op::GetProperty))[2].c = 1;
  EXPECT_EQ(flaw(), "GetProperty: its cache is not empty");
}

TEST_F(VerifierTest, RefusesFallingOffTheEnd) {
  given("");
  first(Op::Return).op = Op::Echo;
  EXPECT_EQ(flaw(), "Echo: it falls off the end of the code");
}

TEST_F(VerifierTest, RefusesAFrameWithoutRoom) {
  given("return $a + $b;");
  code->temporary_count = 0;
  EXPECT_EQ(flaw(), "Add: A is outside the frame");
  code->locals.pop_back();
  EXPECT_EQ(flaw(), "Add: the parameters and captures lack locals");
  given("$a->m(...);");
  code->temporary_count = 1;
  EXPECT_EQ(flaw(), "FindMethod: A is outside the frame");
}

TEST_F(VerifierTest, RefusesAnOperandInTheHeader) {
  given("echo $a;");
  first(Op::Echo).b = first_slot_offset - word_bytes;
  EXPECT_EQ(flaw(), "Echo: B is outside the frame");
}

TEST_F(VerifierTest, RefusesAConstantOutsideTheConstants) {
  given("echo 1;");
  first(Op::Echo).b = word_bytes;
  EXPECT_EQ(flaw(), "Echo: B is outside the constants");
  first(Op::Echo).b = 100 * word_bytes;
  EXPECT_EQ(flaw(), "Echo: B is outside the constants");
}

TEST_F(VerifierTest, RefusesAConstantThatIsNoLiteral) {
  given("echo 1;");
  code->words.back() = {};
  EXPECT_EQ(flaw(), "Echo: a constant is not a literal");
}

TEST_F(VerifierTest, RefusesAnOperandOfTheWrongKind) {
  given("return $a + 1;");
  first(Op::AddK).op = Op::Add;
  EXPECT_EQ(flaw(), "Add: C is of the wrong kind");
  given("return g();");
  first(Op::CallFunction).b += word_bytes;  // from the name to null
  EXPECT_EQ(flaw(), "CallFunction: B is of the wrong kind");
  given("$a = $b;");
  first(Op::Copy).a = this_offset;
  EXPECT_EQ(flaw(), "Copy: A is of the wrong kind");
}

TEST_F(VerifierTest, RefusesConsumingAVariable) {
  given("echo $a;");
  set_kind_b(first(Op::Echo), OperandKind::Temporary);
  EXPECT_EQ(flaw(), "Echo: B is a variable, which cannot be consumed");
}

TEST_F(VerifierTest, RefusesANumberOutsideItsTable) {
  given("function inner() {}");
  ++first(Op::DeclareFunction).b;
  EXPECT_EQ(flaw(), "DeclareFunction: B is outside its table");
  given("static $s = 1;");
  first(Op::BindStatic).b = -1;
  EXPECT_EQ(flaw(), "BindStatic: B is outside its table");
}

TEST_F(VerifierTest, RefusesAJumpToNoInstruction) {
  given("if ($a) echo $a->p;");
  for (const std::int32_t offset : {2 * word_bytes, -word_bytes, 8, 100 * word_bytes}) {
    first(Op::JumpIf).a = offset;
    EXPECT_EQ(flaw(), "JumpIf: A leads to no instruction") << offset;
  }
}

TEST_F(VerifierTest, RefusesACaseThatLeadsToNoInstruction) {
  given("switch ($a) { case 1: case 2: case 3: echo $a; }");
  const Instruction& jump = first(Op::JumpTable);
  *constant_of(jump, jump.c).as_array()->find(2) = 100 * word_bytes;
  EXPECT_EQ(flaw(), "JumpTable: a case leads to no instruction");
}

TEST_F(VerifierTest, RefusesABadList) {
  given("return function () use ($a, $b) {};");
  --first(Op::MakeClosure).c;
  EXPECT_EQ(flaw(), "MakeClosure: its list has the wrong length");
  given("return [$a, $b];");
  list_of(first(Op::NewList))[1].bits += 10 * word_bytes;
  EXPECT_EQ(flaw(), "NewList: a listed operand is outside the frame");
}

TEST_F(VerifierTest, RefusesKeysOrNamesThatDoNotFit) {
  given("return ['x' => $a, 'y' => $b];");
  list_of(first(Op::NewRecord))[--first(Op::NewRecord).mode] = {};
  EXPECT_EQ(flaw(), "NewRecord: its keys do not fit its values");
  given("return g(x: $a, y: $b);");
  list_of(first(Op::CallNamed))[--first(Op::CallNamed).mode] = {};
  EXPECT_EQ(flaw(), "CallNamed: its names do not fit its arguments");
}

TEST_F(VerifierTest, RefusesAModeOutOfRange) {
  given("return $a ** $b;");
  first(Op::Binary).mode = 60;
  EXPECT_EQ(flaw(), "Binary: it has no operator");
  given("return $a[$b];");
  first(Op::GetElement).mode = 7;
  EXPECT_EQ(flaw(), "GetElement: it has no access");
}

TEST_F(VerifierTest, RefusesAResultThatHasNowhereToGo) {
  given("$a++;");
  first(Op::Increment).kinds ^= Instruction::discards_result;
  EXPECT_EQ(flaw(), "Increment: it has nowhere to put a result");
  given("$a[0] = 1;");
  first(Op::AssignElement).kinds |= Instruction::keeps_result;
  EXPECT_EQ(flaw(), "AssignElement: it leaves its result outside a temporary");
}

TEST_F(VerifierTest, RefusesTheWrongKindOfFrame) {
  given("yield;");
  first(Op::GeneratorReturn).op = Op::Return;
  EXPECT_EQ(flaw(), "Return: it cannot end a generator");
  code->is_generator = false;
  EXPECT_EQ(flaw(), "MakeGenerator: it is outside a generator");
}

TEST_F(VerifierTest, RefusesHalfOfAPair) {
  given("echo $a + $b;");
  first(Op::Add).kinds |= feeds_next;
  EXPECT_EQ(flaw(), "Add: the next instruction does not take its result");
  given("yield from $a;");
  remove(first(Op::YieldNext));
  EXPECT_EQ(flaw(), "YieldFrom: YieldFrom and YieldNext are not a pair");
  given("static $s = 1;");
  remove(first(Op::InitializeStatic));
  EXPECT_EQ(flaw(), "BindStatic: nothing initialises its variable");
  given("return [$a + $b];");
  first(Op::Add).mode |= precedes_callee;
  EXPECT_EQ(flaw(), "Add: its call does not follow");
}

TEST_F(VerifierTest, RefusesAPlaceThatIsKeptWhileOtherCodeRuns) {
  given("$a[$b][] = $b; echo $b;");
  std::swap(first(Op::PushElement), first(Op::Echo));
  EXPECT_EQ(flaw(), "ElementPlace: other code runs before its place is used");
}

TEST_F(VerifierTest, RefusesAMalformedRegion) {
  const auto flaw_after = [this](auto change) {
    given("try { g(); } catch (E) {}");
    change(code->regions[0]);
    return flaw();
  };
  EXPECT_EQ(flaw_after([](Region& region) { --region.end; }), "CallFunction: a region is not a range of instructions");
  EXPECT_EQ(flaw_after([](Region& region) { ++region.handler; }), "CallFunction: a region's handler is no instruction");
  EXPECT_EQ(flaw_after([](Region& region) { region.handler = region.start; }),
            "CallFunction: a region guards its own handler");
  EXPECT_EQ(flaw_after([](Region& region) { region.slot = 0; }), "CallFunction: a region's slot is no temporary");
}

TEST_F(VerifierTest, RefusesAnOuterRegionBeforeAnInnerOne) {
  given("try { try { g(); } catch (E) {} } catch (F) {}");
  std::swap(code->regions[0], code->regions[1]);
  EXPECT_EQ(flaw(), "CallFunction: regions do not nest with the inner one first");
}

TEST_F(VerifierTest, RefusesATemporaryThatOnePathDoesNotWrite) {
  given("echo $a ? $b : 1;");
  remove(first(Op::Copy));
  EXPECT_EQ(flaw(), "Echo: T0 may be read before it is written");
}

TEST_F(VerifierTest, RefusesATemporaryThatIsConsumedTwice) {
  given("echo g() ?: 1;");
  set_kind_b(first(Op::JumpIf), OperandKind::Temporary);
  EXPECT_EQ(flaw(), "Echo: T0 may be read before it is written");
}

TEST_F(VerifierTest, RefusesATemporaryThatAnExceptionReleases) {
  given("foreach ($a as $b) { try { g(); } finally {} }");
  --code->regions[0].slot;
  EXPECT_EQ(flaw(), "EndFinally: T1 may be read before it is written");
}

TEST_F(VerifierTest, RefusesATemporaryOfAnotherKind) {
  given("foreach ($a as $b);");
  first(Op::Free).op = Op::Echo;
  EXPECT_EQ(flaw(), "Echo: T0 may hold another kind of thing");
}

TEST_F(VerifierTest, RefusesACountThatIsOverwritten) {
  given("$a[0]; $a[1];");
  remove(first(Op::Free));
  EXPECT_EQ(flaw(), "GetElement: T0 is overwritten while it may own a count");
}

TEST_F(VerifierTest, RefusesACountThatAReturnLeavesBehind) {
  given("foreach ($a as $b) return 1;");
  remove(first(Op::Free));
  EXPECT_EQ(flaw(), "Return: T0 may still own a count when the frame is left");
}

}  // namespace
}  // namespace minphp
