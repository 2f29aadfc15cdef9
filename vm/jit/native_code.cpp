#include "vm/jit/native_code.h"

#include "vm/interpreter/site.h"

namespace minphp {
namespace {

bool exposes_variables(const Instruction& pc) {
  const auto is_named_extract = [&pc](OperandKind kind, std::int32_t offset) {
    return kind == OperandKind::Constant && equals_ignoring_case(constant_at(&pc, offset).as_string(), "extract");
  };
  if (pc.op == Op::CallFunction || pc.op == Op::FindFunction) {
    return is_named_extract(pc.kind_b(), pc.b) || is_named_extract(pc.kind_c(), pc.c);
  }
  return pc.op == Op::Include || (pc.op == Op::VariablePlace && pc.c == 0);
}

}  // namespace

NativeCode::NativeCode(const Function& function)
    : words(function.code->lines.size() + 1), is_exposed(function.code->kind == FunctionCode::Kind::Script) {
  for (std::size_t at = function.code->parameters.size(); at < function.code->lines.size();
       at += function.words[at].length) {
    const Instruction& pc = function.words[at];
    const OpInfo& info = info_of(pc.op);
    is_exposed = is_exposed || exposes_variables(pc);
    if (info.a == OperandRole::Target) words[at + (pc.a / 16)].is_jumped_to = true;
    if (info.c == OperandRole::Target) words[at + (pc.c / 16)].is_jumped_to = true;
  }
}

}  // namespace minphp
