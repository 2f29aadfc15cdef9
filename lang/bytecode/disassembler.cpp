#include "lang/bytecode/disassembler.h"

#include "lang/bytecode/opcode.h"
#include "lang/values/numbers.h"

namespace minphp {
namespace {

std::string constant_text(const Value& value) {
  switch (value.type()) {
    case Type::Int:
      return concat(value.as_int());
    case Type::Float:
      return std::string(FloatText(value.as_float(), FloatText::shortest, true).view());
    case Type::String: {
      std::string text = "\"";
      for (const char byte : value.as_string().view()) text += byte == '\n' ? "\\n" : std::string(1, byte);
      return text + "\"";
    }
    case Type::Array:
      return concat("array(", value.as_array().size(), ")");
    default:
      return value.is_null() ? "null" : value.is_true() ? "true" : "false";
  }
}

std::string slot_text(const FunctionCode& function, std::int32_t offset) {
  if (offset == this_offset) return "$this";
  const std::size_t slot = (offset - first_slot_offset) / sizeof(Value);
  return slot < function.locals.size() ? concat("$", function.locals[slot])
                                       : concat("T", slot - function.locals.size());
}

std::string operand_text(const FunctionCode& function, const Instruction& at, OperandKind kind, std::int32_t offset) {
  if (kind != OperandKind::Constant) return slot_text(function, offset);
  return constant_text(constant_of(at, offset));
}

std::string instruction_text(const FunctionCode& function, std::size_t index) {
  const Instruction& at = function.words[index];
  const OpInfo& info = info_of(at.op);
  std::string text(info.name);
  std::string_view separator = " ";
  const auto add = [&](const std::string& operand) { text.append(std::exchange(separator, ", ")).append(operand); };
  const auto add_operand = [&](OperandRole role, OperandKind kind, std::int32_t offset) {
    if (role == OperandRole::None) return;
    if (role == OperandRole::Target) return add(concat("@", static_cast<std::int64_t>(index) + (offset / 16)));
    if (kind != OperandKind::Other) return add(operand_text(function, at, kind, offset));
    add(role == OperandRole::Number || offset != 0 ? concat(offset) : "_");
  };
  add_operand(info.a, at.has(Instruction::discards_result) ? OperandKind::Other : at.kind_a(),
              at.has(Instruction::discards_result) ? 0 : at.a);
  add_operand(info.b, at.kind_b(), at.b);
  add_operand(info.c, at.kind_c(), at.c);
  const std::span<const ListedOperand> list = listed_operands(at);
  for (const ListedOperand listed : list) add(operand_text(function, at, listed.kind(), listed.offset()));
  if (list.empty() && at.mode != 0) text += concat(" /", int{at.mode});
  return text;
}

}  // namespace

std::string disassemble(const FunctionCode& function) {
  std::string text;
  for (std::size_t at = function.parameters.size(); at < function.lines.size(); at += length_of(function.words[at])) {
    text += concat(at, ": ", instruction_text(function, at), "\n");
  }
  static constexpr std::string_view region_names[] = {"catch", "finally", "in finally", "silence"};
  for (const Region& region : function.regions) {
    text += concat(region_names[static_cast<std::size_t>(region.kind)], " ", region.start, "..", region.end, " @",
                   region.handler, "\n");
  }
  return text;
}

std::string disassemble(const CompiledFile& file) {
  std::string text;
  for (const auto& function : file.functions) {
    const std::string_view name = function->name ? function->name.view() : "{main}";
    text += concat(text.empty() ? "" : "\n", name, ", line ", function->line, "\n", disassemble(*function));
  }
  return text;
}

}  // namespace minphp
