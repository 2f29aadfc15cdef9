// The properties of objects and of classes.
#include "vm/interpreter/variable_names.h"
#include "vm/jit/x64/block_compiler.h"
#include "vm/model/inline_caches.h"

namespace minphp {

using namespace x86;

std::optional<Mem> BlockCompiler::property_slot(const Input& holder, std::int32_t name, bool writes,
                                                const Value*& sample) {
  if (!holder.is(Type::Object)) return std::nullopt;
  const auto& cache = cache_of<PropertyCache>(pc_);
  sample = cache.slot_in(*holder.sample);
  if (sample == nullptr) {
    if (cache.dynamic_slot_in(*holder.sample, constant_at(pc_, name)) == nullptr) return std::nullopt;
    guard_class(holder);
    const Gp table = allocate();
    a_.mov(table, MINPHP_FIELD(qword, payload(holder), Object, dynamic_properties));
    a_.test(table, table);
    general(Condition::kZ);
    if (writes) {
      a_.cmp(dword_ptr(table), 1);
      general(Condition::kNE);
    }
    return locate_by_position(table, *holder.sample->as_object().dynamic_properties, constant_at(pc_, name), sample);
  }
  guard_property(holder, *cache.property, holder.slot == this_offset ? &function_ : nullptr);
  const Gp object = allocate(true);
  load_payload(object, holder);
  return qword_ptr(object, static_cast<std::int32_t>(cache.offset));
}

// Reads `$holder->$name`, or assigns to it.
BlockCompiler::Outcome BlockCompiler::use_named_property(const Input& holder, const Input& name,
                                                         std::optional<Input> assigned) {
  if (!holder.is(Type::Object) || !name.is(Type::String) || (assigned && !assigned->is_plain()))
    return Outcome::Unsupported;
  // What lies behind a reference keeps a register, which the call may need.
  const auto is_in_slot = [](const Input& each) { return each.slot != 0 || each.is_constant; };
  if (!is_in_slot(holder) || !is_in_slot(name) || (assigned && !is_in_slot(*assigned))) return Outcome::Unsupported;
  load_payload(rdx, holder);
  load_payload(rcx, name);
  assigned && !assigned->is_constant ? a_.lea(r8, assigned->at)
                                     : a_.mov(r8, asmjit::imm(assigned ? assigned->sample : nullptr));
  a_.mov(rsi, asmjit::imm(pc_));
  a_.mov(rdi, vm_register);
  call(remembered_slot);
  a_.test(rax, rax);
  general(Condition::kZ);
  const Gp slot = allocate();
  a_.mov(slot, rax);
  if (!assigned) {
    give_copy(inside(qword_ptr(slot), nullptr, false), {holder, name});
    return Outcome::Next;
  }
  release_later(qword_ptr(slot), fact::direct);
  put(qword_ptr(slot), *assigned, pc_->has(Instruction::keeps_result));
  consume(name);
  consume(holder);
  return Outcome::Next;
}

BlockCompiler::Outcome BlockCompiler::get_property() {
  const Input holder = b();
  if (pc_->kind_c() != OperandKind::Constant) return use_named_property(holder, c(), std::nullopt);
  const Value* sample = nullptr;
  const std::optional<Mem> slot = property_slot(holder, pc_->c, false, sample);
  if (!slot || sample->is_undefined()) return Outcome::Unsupported;
  give_copy(inside(*slot, sample->is_bool() ? nullptr : sample, false), {holder});
  return Outcome::Next;
}

BlockCompiler::Outcome BlockCompiler::jump_if_property() {
  const Input holder = b();
  const Value* sample = nullptr;
  const std::optional<Mem> slot = property_slot(holder, pc_->c, false, sample);
  if (!slot) return Outcome::Unsupported;
  // One that has been unset may have __isset.
  a_.cmp(tag_at(*slot), tag::undefined);
  general(Condition::kE);
  return jump_if_present(*slot, sample, {holder});
}

BlockCompiler::Outcome BlockCompiler::give_property_place(const Mem& slot, const Value& sample,
                                                          const Property* property) {
  const bool must_be_listed =
      pc_->mode_as<Access>() == Access::Reference && property != nullptr && property->is_typed();
  if ((must_be_listed && !sample.is_reference()) || sample.dereferenced().type() < Type::True)
    return Outcome::Unsupported;
  if (sample.is_reference()) {
    a_.cmp(tag_at(slot), tag::reference);
    retry(Condition::kNE);
    a_.mov(rax, slot);
    if (must_be_listed) {
      a_.cmp(MINPHP_FIELD(qword, rax, Reference, sources), 0);
      general(Condition::kE);
    }
  }
  a_.mov(eax, tag_at(sample.is_reference() ? MINPHP_FIELD(qword, rax, Reference, value) : slot));
  a_.sub(eax, tag::true_);
  a_.cmp(eax, tag::of(Type::Reference) - tag::true_);
  retry(Condition::kAE);
  give_place(slot);
  return Outcome::Next;
}

BlockCompiler::Outcome BlockCompiler::change_property() {
  const Op op = pc_->op;
  const bool has_result = op == Op::PropertyPlace || op == Op::StepProperty;
  const Input holder = has_result ? b() : typed(pc_->kind_a(), pc_->a);
  if (holder.is_temporary && op == Op::PropertyPlace) return Outcome::Unsupported;
  if (op == Op::AssignProperty && pc_->kind_b() != OperandKind::Constant) {
    const Input name = b();
    return use_named_property(holder, name, any(pc_->kind_c(), pc_->c));
  }
  const auto& cache = cache_of<PropertyCache>(pc_);
  const Property* property = cache.slot_in(*holder.sample) != nullptr ? cache.property : nullptr;
  const bool is_typed = property != nullptr && property->is_typed() && !property->code->type.is_mixed();
  const Input value = has_result                              ? Input{.known = tag::null}
                      : op == Op::AssignProperty && !is_typed ? any(pc_->kind_c(), pc_->c)
                                                              : c();
  if (!value.is_plain() ||
      (op == Op::AssignProperty && is_typed && !guard_type(value, property->type, property->owner)))
    return Outcome::Unsupported;
  const Value* sample = nullptr;
  const std::optional<Mem> slot = property_slot(holder, has_result ? pc_->c : pc_->b, true, sample);
  if (!slot) return Outcome::Unsupported;
  unpin_caches();
  if (op == Op::PropertyPlace) return give_property_place(*slot, *sample, property);
  if (op == Op::StepProperty) return holder.is_temporary ? Outcome::Unsupported : step_in(inside(*slot, sample, true));
  if (op == Op::ModifyProperty) {
    if (modify(inside(*slot, sample, true), value) != Outcome::Next) return Outcome::Unsupported;
  } else if (sample->is_undefined() || (property != nullptr && property->is(modifier::is_readonly))) {
    // Neither a value nor the mark of unset().
    a_.cmp(field_at(*slot, layout::tag, 8), 0);
    sample->is_undefined() && sample->extra() == 0 ? retry(Condition::kNE) : general(Condition::kNE);
    put(*slot, value, pc_->has(Instruction::keeps_result));
  } else {
    a_.cmp(tag_at(*slot), tag::undefined);
    retry(Condition::kE);
    overwrite(*slot, sample, value);
  }
  consume(holder);
  return Outcome::Next;
}

BlockCompiler::Outcome BlockCompiler::use_static() {
  const Op op = pc_->op;
  const auto& cache = cache_of<StaticCache>(pc_);
  const bool takes_value = op == Op::AssignStatic || op == Op::ModifyStatic;
  const Property* property = cache.property;
  if (property == nullptr || property->static_value.is_undefined() ||
      !guard_class_operand(takes_value ? pc_->kind_a() : pc_->kind_b(), takes_value ? pc_->a : pc_->b, cache.klass)) {
    return Outcome::Unsupported;
  }
  const Value* sample = &property->static_value;
  const Input value = takes_value ? c() : Input{.known = tag::null};
  if (!value.is_plain() ||
      (op == Op::AssignStatic && property->is_typed() && !guard_type(value, property->type, property->owner)))
    return Outcome::Unsupported;
  const Gp address = allocate(true);
  a_.mov(address, asmjit::imm(sample));
  const Mem slot = qword_ptr(address);
  if (op == Op::StaticPlace) return give_property_place(slot, *sample, property);
  if (op == Op::StepStatic) return step_in(inside(slot, sample, true));
  if (op == Op::ModifyStatic) return modify(inside(slot, sample, true), value);
  op == Op::AssignStatic ? overwrite(slot, sample, value)
                         : give_copy(inside(slot, sample->is_bool() ? nullptr : sample, false));
  return Outcome::Next;
}

}  // namespace minphp
