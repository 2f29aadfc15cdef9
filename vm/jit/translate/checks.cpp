// The checks of an instruction's first phase, and its cases.
#include "vm/jit/translate/translator.h"

namespace minphp::jit {
namespace {

std::uint32_t code_of(Question question, std::uint32_t index) {
  return (index << 8) | static_cast<std::uint32_t>(question);
}

}  // namespace

ir::ExitId Translator::exit_here(Exit::Reason reason) {
  assert(state.dropped.empty() && "an instruction drops nothing before its last check");
  if (reason == Exit::Reason::Check && current_exit_ != 0) return current_exit_;
  forget_dead_slots(top());
  const ir::ExitId exit = make_exit(reason, Exit::Sequel::GoOn, &pc());
  if (reason == Exit::Reason::Check) current_exit_ = exit;
  return exit;
}

void Translator::guard_with(Test test, ir::ExitId exit) {
  if (options_.takes_every_exit) call_if({}, cache.services.take_exit_once, 0, 0, 0, exit);
  guard(test, exit);
}

void Translator::expect(Test test, Exit::Reason reason) {
  if (test.is_true()) return;
  if (!foresees_failure_ || reason != Exit::Reason::Check) return guard_with(test, exit_here(reason));
  const ir::BlockId passed = new_block(block().is_cold);
  Path onward{state, passed, answers_};
  const ir::BlockId failed = new_block(true);
  branch(test, passed, failed);
  switch_to(failed);
  queue(true);
  resume(std::move(onward));
}

void Translator::expect_firmly(Test test) {
  if (test.is_true()) return;
  expect(test);
  if (block().nodes.empty()) {
    block().is_barrier = true;
  } else {
    graph[block().nodes.back()].number = 1;
  }
}

void Translator::expect_done(Id outcome) {
  // No stress test may take this exit, since the work would then be done twice.
  const Test is_done = test_with(Condition::NotEqual, outcome, 0);
  foresees_failure_ ? expect(is_done) : guard(is_done, exit_here());
}

void Translator::expect_type(Datum& datum, Types types) {
  expect(has_type(datum, types));
  learn_type(datum, types);
}

Id Translator::compute_checked(Code code, Id x, Id y) {
  if (const std::optional<Id> plain = compute_unchecked(code, x, y)) return *plain;
  if (!foresees_failure_) return checked(code, x, y, exit_here());
  // Without an exit, the signs tell of an overflow.
  if (code == Code::CheckedMultiply) {
    const Id low = compute(Code::Multiply, x, y);
    expect(test(Condition::Equal, compute(Code::MultiplyHigh, x, y), compute_with(Code::ShiftRight, low, 63)));
    return low;
  }
  const Id result = compute(code == Code::CheckedAdd ? Code::Add : Code::Subtract, x, y);
  const Id other = code == Code::CheckedAdd ? compute(Code::Xor, y, result) : compute(Code::Xor, x, y);
  expect(test_with(Condition::GreaterOrEqual, compute(Code::And, compute(Code::Xor, x, result), other), 0));
  return result;
}

bool Translator::has_rejected(Question question, std::uint32_t index) const {
  return std::ranges::find(answers_, std::pair(code_of(question, index), false)) != answers_.end();
}

bool Translator::takes_case(Question question, std::uint32_t index, Test test) {
  const std::uint32_t code = code_of(question, index);
  for (const auto& [asked, answer] : answers_) {
    if (asked == code) return answer;
  }
  if (test.is_true() || test.is_false()) return test.is_true();
  const bool is_cold = block().is_cold;
  const ir::BlockId taken = new_block(is_cold);
  Path& other = other_cases_.emplace_back(Path{state, new_block(is_cold), answers_});
  other.answers.emplace_back(code, false);
  answers_.emplace_back(code, true);
  branch(test, taken, other.block);
  switch_to(taken);
  return true;
}

bool Translator::takes_case(Question question, std::uint32_t index, Test test, bool is_last) {
  if (!is_last) return takes_case(question, index, test);
  expect(test);
  return true;
}

Outcome Translator::go_again(Question question, std::uint32_t index) {
  release_dropped(Exit::Sequel::GoOn, &pc());
  queue(false, {{code_of(question, index), false}});
  return Outcome::Ended;
}

bool Translator::assume_false(const bool& flag) {
  if (flag) return false;
  if (std::ranges::find(result_.assumptions, &flag) == result_.assumptions.end()) result_.assumptions.push_back(&flag);
  // Only a call can load a class. So this check is made once after each, and not at all in a loop without any.
  const Id holds = load({pointer(&region.assumptions_hold), 0, areas::tables}, 1);
  guard_with(test_with(Condition::NotEqual, holds, 0), exit_here());
  return true;
}

}  // namespace minphp::jit
