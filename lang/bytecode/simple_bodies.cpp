#include "lang/bytecode/simple_bodies.h"

#include <algorithm>
#include <array>

#include "lang/bytecode/compiled_file.h"
#include "lang/bytecode/opcode.h"

namespace minphp {
namespace {

bool is_this(OperandKind kind, std::int32_t offset) { return kind == OperandKind::Local && offset == this_offset; }

bool returns_property(const Instruction& get) {
  if (get.op != Op::GetProperty || !is_this(get.kind_b(), get.b) || get.kind_c() != OperandKind::Constant ||
      get.kind_a() != OperandKind::Temporary) {
    return false;
  }
  const Instruction& next = *(&get + length_of(get));
  return next.op == Op::Return && next.kind_b() == OperandKind::Temporary && next.b == get.a;
}

bool stores_parameters(const Instruction* pc, std::size_t count) {
  // More are rare, and each name is compared with all before it.
  constexpr std::size_t most = 32;
  if (count > most) return false;
  std::array<std::string_view, most> names;
  for (std::size_t i = 0; i < count; ++i, pc += length_of(*pc)) {
    if (pc->op != Op::AssignProperty || !is_this(pc->kind_a(), pc->a) || pc->kind_b() != OperandKind::Constant ||
        pc->kind_c() != OperandKind::Local ||
        static_cast<std::size_t>(pc->c) != first_slot_offset + (i * sizeof(Value))) {
      return false;
    }
    names[i] = constant_of(*pc, pc->b).as_string();
    if (std::find(names.begin(), names.begin() + i, names[i]) != names.begin() + i) return false;
  }
  return pc->op == Op::Return && pc->kind_b() == OperandKind::Constant;
}

}  // namespace

SimpleBody simple_body_of(const FunctionCode& code) {
  if (code.kind != FunctionCode::Kind::Method || code.is_variadic()) return SimpleBody::None;
  const Instruction* const first = &code.words[code.parameters.size()];
  if (code.parameters.empty() && returns_property(*first)) return SimpleBody::ReturnsProperty;
  return stores_parameters(first, code.parameters.size()) ? SimpleBody::StoresParameters : SimpleBody::None;
}

}  // namespace minphp
