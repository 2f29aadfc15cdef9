// Conditional jumps.
#include "lang/values/truth.h"
#include "vm/interpreter/caches.h"
#include "vm/jit/x64/block_compiler.h"

namespace minphp {
namespace {

using namespace x86;

bool have_same_bytes(const StringData* left, const StringData* right) {
  return left == right || left->view() == right->view();
}
bool is_subtype(const Class* klass, const Class* other) { return klass->is_subtype_of(*other); }

}  // namespace

BlockCompiler::Outcome BlockCompiler::jump_if() {
  // A bool that is not known yet is a jump of its own, with no need of two versions.
  const Fact known = facts_.of(pc_->b);
  if (!fact::is_exact(known) && minphp::slot_at(&frame_, pc_->b).is_bool()) {
    a_.mov(eax, tag_at(slot_at(pc_->b)));
    a_.sub(eax, tag::false_);
    a_.test(eax, ~(tag::true_ - tag::false_));
    retry(Condition::kNZ);
    facts_.set(pc_->b, fact::uncounted);
    consume({.known = fact::uncounted, .slot = pc_->b, .is_temporary = pc_->kind_b() != OperandKind::Local});
    a_.test(eax, eax);
    return branch(Condition::kNZ);
  }
  const Source value = b();
  if (value.is(Type::Int) || value.is(Type::Array)) {
    const Gp bits = payload(value);
    value.is(Type::Int) ? a_.test(bits, bits) : a_.cmp(dword_ptr(bits, MemoryLayout::array_size), 0);
    consume(value);
    return branch(Condition::kNE);
  }
  if (!value.is_plain() || value.is(Type::Float) || value.is(Type::String)) return Outcome::Unsupported;
  consume(value);
  return branch(fact::type_of(value.known) >= Type::True);
}

BlockCompiler::Outcome BlockCompiler::jump_if_type() {
  const Source value = any(pc_->kind_b(), pc_->b);
  if (!value.is_plain()) return Outcome::Unsupported;
  if (fact::is_exact(value.known)) {
    consume(value);
    return branch((type_mask::of(fact::type_of(value.known)) & static_cast<TypeMask>(pc_->c)) != 0);
  }
  a_.mov(ecx, value.tag());
  consume(value);
  a_.shr(ecx, 2);
  a_.mov(eax, pc_->c);
  a_.bt(eax, ecx);
  return branch(Condition::kC);
}

void BlockCompiler::compare_integers(const Source& left, const Source& right) {
  const Gp x = payload(left);
  right.is_constant&& fits_immediate(right.sample->as_int()) ? a_.cmp(x, right.sample->as_int())
                                                             : a_.cmp(x, payload(right));
}

BlockCompiler::Outcome BlockCompiler::jump_if_ordered() {
  const Source left = b();
  const Source right = c();
  if (!left.is_number() || !right.is_number()) return Outcome::Unsupported;
  const Op op = pc_->op;
  const bool is_greater = op >= Op::JumpIfGreaterK;
  const bool is_strict = op <= Op::JumpIfLessK || op == Op::JumpIfGreaterK;
  Condition condition = is_strict ? Condition::kA : Condition::kAE;
  if (left.is(Type::Int) && right.is(Type::Int)) {
    compare_integers(left, right);
    condition =
        is_greater ? (is_strict ? Condition::kG : Condition::kGE) : (is_strict ? Condition::kL : Condition::kLE);
  } else {
    // "Above" is false for NAN, either way round.
    const Xmm x = as_float(left);
    const Xmm y = as_float(right);
    is_greater ? a_.ucomisd(x, y) : a_.ucomisd(y, x);
  }
  consume(left);
  consume(right);
  return branch(condition);
}

BlockCompiler::Outcome BlockCompiler::jump_if_equal() {
  const Source left = b();
  const Source right = c();
  const bool is_strict = pc_->op >= Op::JumpIfIdentical;
  if (!left.is_plain() || !right.is_plain()) return Outcome::Unsupported;
  const Type type = fact::type_of(left.known);
  const bool is_same_type = right.is(type);
  std::optional<bool> answer;
  Condition condition = Condition::kE;
  if (is_strict && (!is_same_type || type <= Type::True)) {
    answer = is_same_type;
  } else if (is_same_type &&
             (type == Type::Int ||
              (type == Type::Object && (is_strict || left.sample->as_object().klass().is(modifier::is_enum))))) {
    if (type == Type::Object && !is_strict) guard_class(left);
    compare_integers(left, right);
  } else if (left.is_number() && right.is_number()) {
    const Xmm x = as_float(left);
    a_.ucomisd(x, as_float(right));
    general(Condition::kP);
  } else if (is_same_type && type == Type::String &&
             (is_strict || (right.is_constant && right.sample->as_string().c_str()[0] > '9'))) {
    const Gp x = payload(left);
    const Gp y = payload(right);
    const Label decided = a_.newLabel();
    a_.cmp(x, y);
    a_.je(decided);
    a_.mov(eax, dword_ptr(x, MemoryLayout::string_size));
    a_.cmp(eax, dword_ptr(y, MemoryLayout::string_size));
    a_.jne(decided);
    a_.mov(al, byte_ptr(x, StringData::header_bytes));
    a_.cmp(al, byte_ptr(y, StringData::header_bytes));
    a_.je(rarely([this, x, y, decided] {
      a_.mov(rdi, x);
      a_.mov(rsi, y);
      call_preserving(reinterpret_cast<const void*>(have_same_bytes));
      a_.cmp(al, 1);
      a_.jmp(decided);
    }));
    a_.bind(decided);
  } else {
    return Outcome::Unsupported;
  }
  consume(left);
  consume(right);
  return answer ? branch(*answer) : branch(condition);
}

BlockCompiler::Outcome BlockCompiler::jump_if_instance() {
  const Source value = b();
  const Class* wanted = cache_of<InstanceCache>(pc_).wanted;
  if (!value.is_plain() || (value.is(Type::Object) && wanted == nullptr)) return Outcome::Unsupported;
  constexpr std::uint8_t most_classes = 4;
  if (value.is(Type::Object) && depth_ >= most_classes) {
    a_.mov(rdi, MINPHP_FIELD(qword, payload(value), ObjectHeader, class_header));
    a_.mov(rsi, asmjit::imm(wanted));
    call(is_subtype);
    a_.test(al, al);
    consume(value);
    return branch(Condition::kNZ);
  }
  if (value.is(Type::Object)) guard_class(value);
  consume(value);
  return branch(value.is(Type::Object) && value.sample->as_object().is_instance_of(*wanted));
}

// A search by halves over the integer keys.
BlockCompiler::Outcome BlockCompiler::jump_table() {
  const Source subject = b();
  constexpr std::size_t most_cases = 256;
  const ArrayData& table = *constant_at(pc_, pc_->c).as_array();
  if (!subject.is(Type::Int) || pc_->mode != type_mask::integer || table.size() > most_cases)
    return Outcome::Unsupported;
  std::vector<std::pair<std::int64_t, Instruction*>> cases;
  for (const auto [key, offset] : table)
    cases.emplace_back(key.as_int(), jump_from(pc_, static_cast<std::int32_t>(offset.as_int())));
  std::ranges::sort(cases);
  const Gp number = payload(subject);
  const std::function<void(std::size_t, std::size_t)> search = [&](std::size_t first, std::size_t end) {
    if (first == end) return go_to(jump_from(pc_, pc_->a));
    const std::size_t middle = end - first <= 3 ? first : (first + end) / 2;
    a_.mov(rax, cases[middle].first);
    a_.cmp(number, rax);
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
