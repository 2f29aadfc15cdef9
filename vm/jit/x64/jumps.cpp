// Conditional jumps.
#include <algorithm>

#include "lang/values/numbers.h"
#include "vm/jit/x64/block_compiler.h"
#include "vm/semantics/operators.h"

namespace minphp {
namespace {

using namespace x86;

int order_loosely(const StringData* left, const StringData* right) {
  return compare_strings_loosely(left->view(), right->view());
}

std::int64_t find_case(const ArrayData* table, const StringData* subject) {
  const Value* offset = table->find_verbatim(subject);
  return offset != nullptr ? offset->as_int() : 0;
}

}  // namespace

// Not for a float, since NAN has a warning.
std::optional<BlockCompiler::Truth> BlockCompiler::truth_of(const Input& value) {
  if (!fact::has_type(value.known) || !value.is_plain() || value.is(Type::Float)) return std::nullopt;
  if (value.is(Type::Int)) {
    const Gp bits = payload(value);
    a_.test(bits, bits);
  } else if (value.is(Type::Array)) {
    a_.cmp(dword_ptr(payload(value), MemoryLayout::array_size), 0);
  } else if (value.is(Type::String)) {
    const Gp string = payload(value);
    const Label decided = a_.newLabel();
    a_.mov(eax, dword_ptr(string, MemoryLayout::string_size));
    a_.cmp(eax, 1);
    a_.short_().jne(decided);
    a_.movzx(eax, byte_ptr(string, StringData::header_bytes));
    a_.sub(eax, '0');
    a_.bind(decided);
    a_.test(eax, eax);
  } else {
    return Truth{.answer = fact::type_of(value.known) >= Type::True};
  }
  return Truth{Condition::kNE};
}

BlockCompiler::Outcome BlockCompiler::jump_if() {
  // A bool that is not known yet is a jump of its own, with no need of two versions.
  if (pc_->kind_b() != OperandKind::Constant && !fact::has_type(facts_.of(pc_->b)) &&
      minphp::slot_at(&frame_, pc_->b).is_bool()) {
    a_.mov(eax, tag_at(slot_at(pc_->b)));
    a_.sub(eax, tag::false_);
    a_.test(eax, ~(tag::true_ - tag::false_));
    retry(Condition::kNZ);
    facts_.set(pc_->b, fact::uncounted);
    a_.test(eax, eax);
    return branch({Condition::kNZ},
                  {{.known = fact::uncounted, .slot = pc_->b, .is_temporary = pc_->kind_b() != OperandKind::Local}});
  }
  const Input value = b();
  const std::optional<Truth> truth = truth_of(value);
  return truth ? branch(*truth, {value}) : Outcome::Unsupported;
}

// isset() or !empty() of an element or a property, which may be undefined.
BlockCompiler::Outcome BlockCompiler::jump_if_present(const Mem& slot, const Value* sample,
                                                      std::initializer_list<Input> operands) {
  if ((pc_->mode & jump_mode::truthy) == 0) {
    a_.cmp(tag_at(slot), tag::reference);
    general(Condition::kE);
    a_.cmp(tag_at(slot), tag::null);
    return branch({Condition::kA}, operands);
  }
  if (sample == nullptr || sample->type() <= Type::True) {
    a_.cmp(tag_at(slot), tag::true_);
    retry(Condition::kA);
    return branch({Condition::kE}, operands);
  }
  unpin_caches();
  const std::optional<Truth> truth = truth_of(inside(slot, sample, true));
  return truth ? branch(*truth, operands) : Outcome::Unsupported;
}

BlockCompiler::Outcome BlockCompiler::jump_if_type() {
  const Input value = any(pc_->kind_b(), pc_->b);
  if (!value.is_plain()) return Outcome::Unsupported;
  if (fact::has_type(value.known))
    return branch({.answer = (type_mask::of(fact::type_of(value.known)) & static_cast<TypeMask>(pc_->c)) != 0},
                  {value});
  a_.mov(ecx, value.tag());
  a_.shr(ecx, 2);
  a_.mov(eax, pc_->c);
  a_.bt(eax, ecx);
  return branch({Condition::kC}, {value});
}

void BlockCompiler::compare_integers(const Input& left, const Input& right) {
  const Gp x = payload(left);
  right.is_constant&& fits_immediate(right.sample->as_int()) ? a_.cmp(x, right.sample->as_int())
                                                             : a_.cmp(x, payload(right));
}

void BlockCompiler::order_strings(const Input& left, const Input& right) {
  load_payload(rdi, left);
  load_payload(rsi, right);
  call(order_loosely);
  a_.test(eax, eax);
}

BlockCompiler::Outcome BlockCompiler::jump_if_ordered() {
  const Input left = b();
  const Input right = c();
  const bool are_strings = left.is(Type::String) && right.is(Type::String);
  if (!are_strings && (!left.is_number() || !right.is_number())) return Outcome::Unsupported;
  const BinaryOperator operation = info_of(pc_->op).operation;
  const bool is_greater = operation == BinaryOperator::Greater || operation == BinaryOperator::GreaterOrEqual;
  const bool is_strict = operation == BinaryOperator::Less || operation == BinaryOperator::Greater;
  Condition condition = is_strict ? Condition::kA : Condition::kAE;
  if (are_strings || (left.is(Type::Int) && right.is(Type::Int))) {
    are_strings ? order_strings(left, right) : compare_integers(left, right);
    condition =
        is_greater ? (is_strict ? Condition::kG : Condition::kGE) : (is_strict ? Condition::kL : Condition::kLE);
  } else {
    // "Above" is false for NAN, either way round.
    const Xmm x = as_float(left);
    const Xmm y = as_float(right);
    is_greater ? a_.ucomisd(x, y) : a_.ucomisd(y, x);
  }
  return branch({condition}, {left, right});
}

BlockCompiler::Outcome BlockCompiler::jump_if_equal() {
  const Input left = b();
  const Input right = c();
  const bool is_strict = info_of(pc_->op).operation == BinaryOperator::Identical;
  if (!left.is_plain() || !right.is_plain()) return Outcome::Unsupported;
  const Type type = fact::type_of(left.known);
  const bool is_same_type = right.is(type);
  Truth truth{Condition::kE};
  if (is_strict ? !is_same_type || type <= Type::True : is_same_type && type <= Type::True) {
    truth = {.answer = is_same_type};
  } else if (is_same_type &&
             (type == Type::Int ||
              (type == Type::Object && (is_strict || left.sample->as_object().klass().is(modifier::is_enum))))) {
    if (type == Type::Object && !is_strict) guard_class(left);
    compare_integers(left, right);
  } else if (left.is_number() && right.is_number()) {
    const Xmm x = as_float(left);
    a_.ucomisd(x, as_float(right));
    general(Condition::kP);
  } else if (is_same_type && type == Type::String) {
    const bool is_bytewise = is_strict || (right.is_constant && !parse_number(right.sample->as_string()).is_numeric());
    is_bytewise ? compare_bytes(left, right) : order_strings(left, right);
  } else if (is_same_type && type == Type::Array && right.is_constant && right.sample->as_array().empty()) {
    a_.cmp(dword_ptr(payload(left), MemoryLayout::array_size), 0);
  } else {
    return Outcome::Unsupported;
  }
  return branch(truth, {left, right});
}

BlockCompiler::Outcome BlockCompiler::call_finally() {
  a_.mov(slot_at(pc_->b), next() - function_.entry);
  a_.mov(tag_at(slot_at(pc_->b)), tag::integer);
  learn(pc_->b, tag::integer);
  go_to(jump_from(pc_, pc_->a));
  return Outcome::Ended;
}

BlockCompiler::Outcome BlockCompiler::end_finally() {
  const Input state = b();
  if (!state.is(Type::Int)) return Outcome::Unsupported;
  a_.cmp(state.at, state.sample->as_int());
  retry(Condition::kNE);
  consume(state);
  go_to(function_.entry + state.sample->as_int());
  return Outcome::Ended;
}

// A search by halves over the integer keys, or over the targets that strings have.
BlockCompiler::Outcome BlockCompiler::jump_table() {
  const Input subject = b();
  constexpr std::size_t most_cases = 256;
  const ArrayData& table = *constant_at(pc_, pc_->c).as_array();
  const bool is_text = subject.is(Type::String);
  if (!subject.is_plain() || table.size() > most_cases) return Outcome::Unsupported;
  if ((type_mask::of(fact::type_of(subject.known)) & pc_->mode) == 0) return Outcome::Next;
  std::vector<std::pair<std::int64_t, Instruction*>> cases;
  for (const auto [key, offset] : table) {
    if (key.is_string() == is_text)
      cases.emplace_back(is_text ? offset.as_int() : key.as_int(),
                         jump_from(pc_, static_cast<std::int32_t>(offset.as_int())));
  }
  std::ranges::sort(cases);
  cases.erase(std::unique(cases.begin(), cases.end()), cases.end());
  load_payload(is_text ? rsi : rax, subject);
  if (is_text) {
    a_.mov(rdi, asmjit::imm(&table));
    call(find_case);
  }
  go_home(homes_at(pc_));
  const std::function<void(std::size_t, std::size_t)> search = [&](std::size_t first, std::size_t end) {
    if (first == end) {
      const LocalFacts before = local_;
      go_to(jump_from(pc_, pc_->a));
      local_ = before;
      return;
    }
    const std::size_t middle = end - first <= 3 ? first : (first + end) / 2;
    a_.mov(rcx, cases[middle].first);
    a_.cmp(rax, rcx);
    go_to(cases[middle].second, Condition::kE);
    if (middle > first) {
      const Label above = a_.newLabel();
      a_.jg(above);
      search(first, middle);
      a_.bind(above);
    }
    search(middle + 1, end);
  };
  search(0, cases.size());
  return Outcome::Ended;
}

}  // namespace minphp
