#include "vm/loading/reload/comparison.h"

#include <algorithm>

#include "lang/bytecode/opcode.h"
#include "vm/semantics/operators.h"

namespace minphp {
namespace {

// All but the declarations of classes and constants.
std::vector<const Instruction*> statements_of(const FunctionCode& script) {
  std::vector<const Instruction*> all;
  for (std::size_t at = 0; at < script.lines.size(); at += length_of(script.words[at])) {
    const Instruction& pc = script.words[at];
    if (pc.op != Op::DeclareClass && pc.op != Op::DeclareConstant) all.push_back(&pc);
  }
  return all;
}

bool have_same_variables(const FunctionCode& first, const FunctionCode& second) {
  const auto are_same = [](const FunctionCode::Variable& one, const FunctionCode::Variable& other) {
    return one.name == other.name && one.by_reference == other.by_reference;
  };
  return std::ranges::equal(first.captures, second.captures, are_same) &&
         std::ranges::equal(first.statics, second.statics, are_same) &&
         first.is(modifier::is_static) == second.is(modifier::is_static);
}

class Comparer {
 public:
  Comparer(Vm& vm, const CompiledFile& old_file, const CompiledFile& new_file)
      : vm_(vm), old_file_(old_file), new_file_(new_file) {}

  bool are_same(const Instruction& before, const Instruction& now) {
    if (before.op != now.op || before.kinds != now.kinds || before.mode != now.mode) return false;
    const auto same = [&](OperandType type, OperandKind kind, std::int32_t old_offset, std::int32_t new_offset) {
      if (type == OperandType::FunctionNumber) return pair_functions(old_offset, new_offset);
      if (type == OperandType::ClassNumber) return pair_classes(old_offset, new_offset);
      if (kind == OperandKind::Constant)
        return is_same_constant(constant_of(before, old_offset), constant_of(now, new_offset));
      return old_offset == new_offset && (kind != OperandKind::Local || has_same_name(old_offset));
    };
    const auto same_listed = [&](ListedOperand one, ListedOperand other) {
      return one.kind() == other.kind() && same(OperandType::Value, one.kind(), one.offset(), other.offset());
    };
    const auto& types = info_of(now.op).types;
    return same(types[0], now.kind_a(), before.a, now.a) && same(types[1], now.kind_b(), before.b, now.b) &&
           same(types[2], now.kind_c(), before.c, now.c) &&
           std::ranges::equal(listed_operands(before), listed_operands(now), same_listed);
  }

  TopLevelComparison result;

 private:
  bool is_same_constant(const Value& before, const Value& now) {
    return before.is_float() && now.is_float() ? before.as_int() == now.as_int() : identical(vm_, before, now);
  }
  [[nodiscard]] bool has_same_name(std::int32_t offset) const {
    const auto name_in = [offset](const CompiledFile& file) {
      const auto number = static_cast<std::size_t>(offset - first_slot_offset) / sizeof(Value);
      return number < file.script->locals.size() ? file.script->locals[number].view() : std::string_view();
    };
    return name_in(old_file_) == name_in(new_file_);
  }
  bool pair_functions(std::size_t old_number, std::size_t new_number) {
    const FunctionCode& before = *old_file_.functions[old_number];
    const FunctionCode& now = *new_file_.functions[new_number];
    if (now.kind != FunctionCode::Kind::Closure) return equals_ignoring_case(before.name, now.name);
    result.closures.emplace_back(&before, &now);
    return have_same_variables(before, now);
  }
  bool pair_classes(std::size_t old_number, std::size_t new_number) {
    result.anonymous_classes.emplace_back(old_file_.classes[old_number].get(), new_file_.classes[new_number].get());
    return true;
  }

  Vm& vm_;
  const CompiledFile& old_file_;
  const CompiledFile& new_file_;
};

}  // namespace

TopLevelComparison compare_top_level(Vm& vm, const CompiledFile& old_file, const CompiledFile& new_file) {
  const FunctionCode& script = *new_file.script;
  const std::vector<const Instruction*> before = statements_of(*old_file.script);
  const std::vector<const Instruction*> now = statements_of(script);
  Comparer comparer(vm, old_file, new_file);
  const auto [old_end, new_end] = std::ranges::mismatch(
      before, now, [&](const Instruction* one, const Instruction* other) { return comparer.are_same(*one, *other); });
  if (new_end != now.end()) return {.differs_at = script.lines[*new_end - script.words.data()]};
  if (old_end != before.end()) return {.differs_at = script.end_line};
  return std::move(comparer.result);
}

std::vector<const ClassCode*> top_level_classes(const CompiledFile& file) {
  std::vector<const ClassCode*> classes;
  const FunctionCode& script = *file.script;
  for (std::size_t at = 0; at < script.lines.size(); at += length_of(script.words[at])) {
    if (script.words[at].op == Op::DeclareClass) classes.push_back(file.classes[script.words[at].b].get());
  }
  return classes;
}

}  // namespace minphp
