// The bytes of strings, and joining and comparing them.
#include <algorithm>
#include <bit>
#include <cstring>

#include "vm/interpreter/joining.h"
#include "vm/jit/x64/block_compiler.h"

namespace minphp {
namespace {

using namespace x86;

bool have_same_bytes(const StringData* left, const StringData* right) { return left->view() == right->view(); }

}  // namespace

// The string of the one byte in rax.
Gp BlockCompiler::byte_string() {
  static_assert(sizeof(StaticStrings::Entry) == 32);
  const Gp string = allocate();
  a_.shl(eax, 5);
  a_.mov(string, asmjit::imm(static_strings.bytes.data()));
  a_.add(string, rax);
  return string;
}

void BlockCompiler::guard_offset(const Gp& string, const Gp& offset) {
  a_.mov(ecx, dword_ptr(string, MemoryLayout::string_size));
  a_.cmp(offset, rcx);
  general(Condition::kAE);
}

BlockCompiler::Outcome BlockCompiler::get_byte(const Input& text, const Input& index) {
  if (!index.is(Type::Int) || pc_->mode_as<Access>() == Access::List) return Outcome::Unsupported;
  const Gp string = payload(text);
  const Gp offset = payload(index);
  guard_offset(string, offset);
  a_.movzx(eax, byte_ptr(string, offset, 0, StringData::header_bytes));
  const Gp byte = byte_string();
  consume(text);
  consume(index);
  give(tag::of(Type::String), byte);
  return Outcome::Next;
}

BlockCompiler::Outcome BlockCompiler::set_byte(const Input& text) {
  const Input index = b();
  const Input value = c();
  if (text.is_temporary || !index.is(Type::Int) || !value.is(Type::String) || pc_->has(Instruction::keeps_result))
    return Outcome::Unsupported;
  const Gp string = payload(text);
  const Gp offset = payload(index);
  guard_offset(string, offset);
  a_.cmp(dword_ptr(string), 1);
  general(Condition::kNE);
  load_payload(rax, value);
  a_.cmp(dword_ptr(rax, MemoryLayout::string_size), 1);
  general(Condition::kNE);
  a_.mov(al, byte_ptr(rax, StringData::header_bytes));
  a_.mov(byte_ptr(string, offset, 0, StringData::header_bytes), al);
  a_.mov(dword_ptr(string, MemoryLayout::string_hash), 0);
  consume(index);
  consume(value);
  return Outcome::Next;
}

// As the first arguments of join_values() or append_values(). They are borrowed.
void BlockCompiler::pass_pieces(Inputs pieces) {
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    Input borrowed = pieces[i];
    borrowed.is_temporary = false;
    if (borrowed.is(Type::String)) borrowed.known = tag::of(Type::String);
    put(qword_ptr(rsp, layout::values + static_cast<int>(i * sizeof(Value))), borrowed);
  }
  a_.mov(rdi, vm_register);
  a_.lea(rsi, ptr(rsp, layout::values));
  a_.mov(edx, pieces.size());
}

BlockCompiler::Outcome BlockCompiler::append(const Input& target, Inputs pieces) {
  const Input& tail = pieces[0];
  if (!target.is(Type::String) || !(tail.is(Type::String) || tail.is(Type::Int))) return Outcome::Unsupported;
  const auto by_call = [this, target, copies = std::vector(pieces.begin(), pieces.end())] {
    pass_pieces(copies);
    a_.lea(rcx, target.at);
    call_preserving(append_values);
    a_.test(al, al);
    general(Condition::kZ);
  };
  if (pieces.size() == 1 && tail.is(Type::String) && tail.sample->as_string().size() == 1) {
    const Label done = a_.newLabel();
    const Label otherwise = rarely([this, by_call, done] {
      by_call();
      a_.jmp(done);
    });
    load_payload(rax, target);
    load_payload(rdx, tail);
    a_.cmp(dword_ptr(rdx, MemoryLayout::string_size), 1);
    a_.jne(otherwise);
    a_.cmp(dword_ptr(rax), 1);
    a_.jne(otherwise);
    a_.mov(ecx, dword_ptr(rax, MemoryLayout::string_size));
    a_.cmp(ecx, dword_ptr(rax, MemoryLayout::string_capacity));
    a_.jae(otherwise);
    a_.movzx(edx, byte_ptr(rdx, StringData::header_bytes));
    a_.mov(word_ptr(rax, rcx, 0, StringData::header_bytes), dx);
    a_.add(ecx, 1);
    a_.mov(dword_ptr(rax, MemoryLayout::string_size), ecx);
    a_.mov(dword_ptr(rax, MemoryLayout::string_hash), 0);
    a_.bind(done);
  } else {
    by_call();
  }
  target.slot != 0 ? learn(target.slot, tag::string) : forget_payloads();
  return Outcome::Next;
}

BlockCompiler::Outcome BlockCompiler::join() {
  const ListedOperand first = *operand_list(*pc_, 0);
  // The handler extends the first operand of `$s = $s . $x`.
  if (pc_->mode > layout::most_values || is_assigned_to(*pc_, first)) return Outcome::Unsupported;
  std::vector<Input> pieces;
  for (std::size_t i = 0; i < pc_->mode; ++i) {
    pieces.push_back(listed(i, true));
    if (!pieces.back().is(Type::String) && !pieces.back().is(Type::Int)) return Outcome::Unsupported;
  }
  const auto drop_pieces = [&] {
    for (const Input& piece : pieces) drop_string(piece);
  };
  // `$s .= $x . $y` needs no string in between.
  Instruction* const then = next();
  if (then->op == Op::Append && pc_->kind_a() == OperandKind::Temporary && then->kind_c() == OperandKind::Temporary &&
      then->c == pc_->a && then->kind_a() == OperandKind::Local && !then->has(Instruction::keeps_result) &&
      !records_.words[then - function_.words.get()].is_jumped_to &&
      append(typed(OperandKind::Local, then->a), pieces) == Outcome::Next) {
    drop_pieces();
    pc_ = then;
    return Outcome::Next;
  }
  // The handler extends a long first operand that is about to go, which keeps `f() . $x` linear.
  if (pieces[0].is_temporary && pieces[0].is(Type::String)) {
    load_payload(rax, pieces[0]);
    constexpr int longest_copied = 1024;
    a_.cmp(dword_ptr(rax, MemoryLayout::string_size), longest_copied);
    general(Condition::kA);
  }
  pass_pieces(pieces);
  call(join_values);
  a_.test(rax, rax);
  general(Condition::kZ);
  const Gp result = allocate();
  a_.mov(result, rax);
  drop_pieces();
  give(tag::string, result);
  return Outcome::Next;
}

// Consumes a string or an int at once, which takes no register.
void BlockCompiler::drop_string(const Input& piece) {
  if (!piece.is_temporary) return;
  release_slot(piece.at, piece.known);
  consume({.known = piece.may_be_counted() ? fact::uncounted : piece.known, .slot = piece.slot, .is_temporary = true});
}

// Sets the zero flag if they are the same.
void BlockCompiler::compare_bytes(const Input& left, const Input& right) {
  const Gp x = payload(left);
  const Label decided = a_.newLabel();
  constexpr std::size_t longest_spelled_out = 16;
  if (right.is_constant && right.sample->as_string().size() <= longest_spelled_out) {
    const std::string_view text = right.sample->as_string();
    a_.cmp(dword_ptr(x, MemoryLayout::string_size), text.size());
    const std::size_t width = std::min<std::size_t>(std::bit_floor(text.size()), 4);
    for (std::size_t next = 0; next < text.size(); next += width) {
      const std::size_t at = std::min(next, text.size() - width);
      std::uint32_t bytes = 0;
      std::memcpy(&bytes, text.data() + at, width);
      a_.short_().jne(decided);
      a_.cmp(ptr(x, static_cast<std::int32_t>(StringData::header_bytes + at), static_cast<std::uint32_t>(width)),
             bytes);
    }
    return void(a_.bind(decided));
  }
  const Gp y = payload(right);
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
    call_preserving(have_same_bytes);
    a_.cmp(al, 1);
    a_.jmp(decided);
  }));
  a_.bind(decided);
}

}  // namespace minphp
