// Where the operands of an instruction are: slots at an offset from the frame, constants at one from the instruction.
#pragma once

#include "lang/bytecode/opcode.h"
#include "vm/model/frame.h"

namespace minphp {

[[gnu::always_inline]] inline Value& slot_at(const Frame* frame, std::int32_t offset) {
  return *reinterpret_cast<Value*>(reinterpret_cast<std::intptr_t>(frame) + offset);
}

[[gnu::always_inline]] inline Value& constant_at(const Instruction* pc, std::int32_t offset) {
  return *reinterpret_cast<Value*>(reinterpret_cast<std::intptr_t>(pc) + offset);
}

[[gnu::always_inline]] inline Value& operand_at(const Frame* frame, const Instruction* pc, OperandKind kind,
                                                std::int32_t offset) {
  const void* base = kind == OperandKind::Constant ? static_cast<const void*>(pc) : frame;
  return *reinterpret_cast<Value*>(reinterpret_cast<std::intptr_t>(base) + offset);
}

[[gnu::always_inline]] inline Instruction* jump_from(Instruction* pc, std::int32_t offset) {
  return reinterpret_cast<Instruction*>(reinterpret_cast<char*>(pc) + offset);
}

template <typename Cache>
[[gnu::always_inline]] inline Cache& cache_of(Instruction* pc) {
  return *reinterpret_cast<Cache*>(pc + 1);
}

// The cell that an alias or a place points at, or else the slot itself.
[[gnu::always_inline]] inline Value& cell_of(Value& slot) {
  return slot.tag() == tag::alias || slot.tag() == tag::place ? *slot.pointer<Value>() : slot;
}

// Neither undefined nor any kind of pointer to another value.
[[gnu::always_inline]] inline bool is_plain(Tag tag) { return tag - tag::null < tag::of(Type::Reference) - tag::null; }
[[gnu::always_inline]] inline bool is_plain(const Value& value) { return is_plain(value.tag()); }

// A copy of what a slot shows to a script: null if it is undefined, and never a reference.
inline Value read_slot(const Value& slot) { return slot.is_undefined() ? Value(nullptr) : slot.dereferenced(); }
// A result, without the reference that it may be.
[[gnu::always_inline]] inline Value by_value(Value result) {
  return result.is_reference() ? result.dereferenced() : std::move(result);
}

}  // namespace minphp
