// The quick cases of instructions on variables, of casts, and of joining strings. See quick_cases.h.
#pragma once

#include "vm/interpreter/quick_cases.h"
#include "vm/semantics/generator.h"

namespace minphp::quick {

[[gnu::noinline]] inline Next copy_variable(Vm& vm, Frame* frame, Instruction* pc) {
  const Value& value = seen_through(slot_at(frame, pc->b), pc->kind_b());
  if (value.is_undefined() && pc->op == Op::CopyQuietly) return give(vm, frame, pc, tag::null, 0, pc + 1);
  return is_plain(value) ? give_copy(vm, frame, pc, value, pc + 1) : general(vm, frame, pc);
}

// A variant is the kind of B.
struct Copy {
  static constexpr unsigned variants = 3;
  static unsigned choose(const Site& site) { return static_cast<unsigned>(site.pc.kind_b()); }

  template <unsigned variant>
  static Next run(Vm& vm, Frame* frame, Instruction* pc) {
    constexpr auto kind = static_cast<OperandKind>(variant);
    Value& value = operand_at(frame, pc, kind, pc->b);
    if (kind != OperandKind::Constant && !is_plain(value)) [[unlikely]] {
      return copy_variable(vm, frame, pc);
    }
    if constexpr (kind != OperandKind::Temporary) return give_copy(vm, frame, pc, value, pc + 1);
    const Tag moved = value.tag();
    value.set_tag(tag::undefined);
    return give(vm, frame, pc, moved, value.as_int(), pc + 1);
  }
};

inline Next copy_cached(Vm& vm, Frame* frame, Instruction* pc) {
  return give_copy(vm, frame, pc, cache_of<Value>(pc), pc + 2);
}

inline Next free_temporary(Vm& vm, Frame* frame, Instruction* pc) {
  Value& value = slot_at(frame, pc->b);
  // The end of a foreach must tell a generator that goes on living.
  if (value.is_object() && &value.as_object().klass() == vm.registry.generator_class && !value.counted()->is_unique())
    return general(vm, frame, pc);
  return replace(vm, frame, pc, value, tag::undefined, 0, pc + 1);
}

inline Next unset(Vm& vm, Frame* frame, Instruction* pc) {
  Value& variable = slot_at(frame, pc->a);
  if (pc->kind_a() != OperandKind::Local || variable.tag() == tag::alias) return general(vm, frame, pc);
  return replace(vm, frame, pc, variable, tag::undefined, 0, pc + 1);
}

inline Next check_this(Vm& vm, Frame* frame, Instruction* pc) {
  return frame->self.is_object() ? go_to(vm, frame, pc + 1) : general(vm, frame, pc);
}

// An assignment to a variable whose value is wanted too.
inline Next assign(Vm& vm, Frame* frame, Instruction* pc) {
  const Value& value = operand_c(frame, pc);
  const Value& target = slot_at(frame, pc->a);
  if (pc->kind_a() != OperandKind::Local || !pc->has(Instruction::keeps_result) || !is_plain(value) ||
      target.is_reference() || target.tag() == tag::alias) {
    return general(vm, frame, pc);
  }
  return give_copy(vm, frame, pc, value, pc + 1);
}

// Ends `target op= C`, where the target is a value that stays where it is, as long as that keeps its type.
[[gnu::noinline]] inline Next modify_otherwise(Vm& vm, Frame* frame, Instruction* pc, Value* target,
                                               Instruction* next) {
  Value& c = operand_c(frame, pc);
  const Value& operand = seen_through(c, pc->kind_c());
  const auto operation = pc->mode_as<BinaryOperator>();
  if (operation != BinaryOperator::Concat) {
    if (!modify_number(*target, operation, operand)) return general(vm, frame, pc);
    if (pc->has(Instruction::keeps_result)) c.set_raw(*target);
    return go_to(vm, frame, next);
  }
  if (pc->has(Instruction::keeps_result) || !append_quickly(vm, *target, operand)) return general(vm, frame, pc);
  consume(c, pc->kind_c());
  return go_to(vm, frame, next);
}

// As modify_otherwise(), with the commonest operators inline.
[[gnu::always_inline]] inline Next modify_in(Vm& vm, Frame* frame, Instruction* pc, Value& target, Instruction* next) {
  const Value& operand = operand_c(frame, pc);
  if (pc->mode_as<BinaryOperator>() == BinaryOperator::Add && !pc->has(Instruction::keeps_result) &&
      modify_number(target, BinaryOperator::Add, operand)) {
    return go_to(vm, frame, next);
  }
  return modify_otherwise(vm, frame, pc, &target, next);
}

inline Next modify(Vm& vm, Frame* frame, Instruction* pc) {
  Value& slot = slot_at(frame, pc->a);
  if (pc->kind_a() == OperandKind::Temporary && slot.tag() != tag::place) return general(vm, frame, pc);
  return modify_in(vm, frame, pc, seen_through(slot, pc->kind_a()), pc + 1);
}

inline Next append(Vm& vm, Frame* frame, Instruction* pc) {
  Value& target = seen_through(slot_at(frame, pc->a), OperandKind::Local);
  const Value& tail = operand_c(frame, pc);
  // A longer one takes a call, and a counted temporary may.
  constexpr std::size_t longest_inline = 16;
  if (tail.is_string() && tail.as_string().size() <= longest_inline &&
      (!tail.is_counted() || pc->kind_c() != OperandKind::Temporary) && append_in_place(target, tail)) [[likely]] {
    return go_to(vm, frame, pc + 1);
  }
  return modify_otherwise(vm, frame, pc, &target, pc + 1);
}

// The second variant is for `$text .= "$a and $b"`, and joins straight onto the variable.
struct Concat {
  static constexpr unsigned variants = 2;
  static unsigned choose(const Site& site) {
    const Instruction& next = *site.next();
    return next.op == Op::Append && next.kind_c() == OperandKind::Temporary && next.c == site.pc.a ? 1 : 0;
  }

  template <unsigned variant>
  static Next run(Vm& vm, Frame* frame, Instruction* pc) {
    Instruction* const next = pc + 1 + ((pc->mode + 3) / 4);
    if (variant == 1 && append_listed(vm, frame, pc, seen_through(slot_at(frame, next->a), OperandKind::Local)))
      return go_to(vm, frame, next + 1);
    const StringData* const joined = join_listed(vm, frame, pc);
    return joined != nullptr ? give(vm, frame, pc, tag::string, payload_of(joined), next) : general(vm, frame, pc);
  }
};

inline Next make_reference(Vm& vm, Frame* frame, Instruction* pc) {
  Value& source = slot_at(frame, pc->b);
  if (pc->kind_b() != OperandKind::Local && source.tag() != tag::place) return general(vm, frame, pc);
  slot_at(frame, pc->a).set_raw(tag::reference, payload_of(share_slot(vm.heap, cell_of(source))));
  return go_to(vm, frame, pc + 1);
}

inline Next bind(Vm& vm, Frame* frame, Instruction* pc) {
  Value& target = slot_at(frame, pc->a);
  Value& shared = slot_at(frame, pc->c);
  if (pc->kind_a() != OperandKind::Local || !shared.is_reference() || target.tag() == tag::alias ||
      pc->has(Instruction::keeps_result)) {
    return general(vm, frame, pc);
  }
  shared.set_tag(tag::undefined);
  return replace(vm, frame, pc, target, tag::reference, shared.as_int(), pc + 1);
}

// Makes the variable A share a cell that is a reference already.
[[gnu::always_inline]] inline Next bind_to(Vm& vm, Frame* frame, Instruction* pc, const Value* cell,
                                           Instruction* next) {
  Value& variable = slot_at(frame, pc->a);
  if (cell == nullptr || !cell->is_reference() || !variable.is_undefined()) return general(vm, frame, pc);
  new (&variable) Value(*cell);
  return go_to(vm, frame, next);
}

inline Next bind_global(Vm& vm, Frame* frame, Instruction* pc) {
  return bind_to(vm, frame, pc, cache_of<const Value*>(pc), pc + 2);
}

inline Next bind_static(Vm& vm, Frame* frame, Instruction* pc) {
  return bind_to(vm, frame, pc, &frame->static_variable(pc->b), jump_from(pc, pc->c));
}

// Between ints and strings, and to bools.
[[gnu::noinline]] inline Next convert(Vm& vm, Frame* frame, Instruction* pc) {
  Value& source = operand_b(frame, pc);
  const Value& value = seen_through(source, pc->kind_b());
  const auto kind = pc->mode_as<CastKind>();
  constexpr std::size_t longest_int_text = 18;
  RawValue result{tag::undefined, 0};
  if (kind == CastKind::String && value.is_int()) {
    result = text_of_int(vm.heap, value.as_int());
  } else if (kind == CastKind::Int && value.is_string() && value.as_string().size() <= longest_int_text) {
    result = {tag::integer, string_to_int(value.as_string())};
  } else if (kind == CastKind::Bool && is_plain(value) && !value.is_float() && !value.is_object() &&
             consumes_quietly(source, pc->kind_b())) {
    result.tag = bool_tag(is_truthy_quickly(value));
  } else {
    return general(vm, frame, pc);
  }
  consume(source, pc->kind_b());
  return give(vm, frame, pc, result.tag, result.payload, pc + 1);
}

inline Next cast(Vm& vm, Frame* frame, Instruction* pc) {
  Value& source = operand_b(frame, pc);
  const Value& value = seen_through(source, pc->kind_b());
  const auto kind = pc->mode_as<CastKind>();
  if (kind == CastKind::Int) {
    if (value.is_int()) return give(vm, frame, pc, tag::integer, value.as_int(), pc + 1);
    if (value.is_float() && fits_int(value.as_float()))
      return give(vm, frame, pc, tag::integer, static_cast<std::int64_t>(value.as_float()), pc + 1);
    if (value.is_bool()) return give(vm, frame, pc, tag::integer, value.is_true() ? 1 : 0, pc + 1);
  } else if (kind == CastKind::Float) {
    if (value.is_float()) return give(vm, frame, pc, tag::real, value.as_int(), pc + 1);
    if (value.is_int()) return give(vm, frame, pc, tag::real, bits_of(static_cast<double>(value.as_int())), pc + 1);
  } else if ((kind == CastKind::String && value.is_string()) || (kind == CastKind::Array && value.is_array())) {
    const Tag kept = value.tag();
    acquire_through(source, value, pc->kind_b());
    return give(vm, frame, pc, kept, value.as_int(), pc + 1);
  }
  return convert(vm, frame, pc);
}

}  // namespace minphp::quick
