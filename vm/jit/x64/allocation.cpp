// Making objects and arrays.
#include "vm/jit/x64/block_compiler.h"
#include "vm/semantics/instances.h"
#include "vm/semantics/lifetime.h"

namespace minphp {
namespace {

using namespace x86;

Object* allocate_slowly(Vm* vm, Class* klass, std::uint32_t state_bytes, std::uint32_t slot_count) {
  return allocate_bare_object(*vm, *klass, state_bytes, slot_count);
}

Object* instantiate_slowly(Vm* vm, Class* klass, std::uint8_t flags) {
  Object* object =
      klass->has(Class::HasPlainInstances) ? allocate_with_defaults(*vm, *klass, 0) : instantiate(*vm, *klass).leak();
  object->flags |= flags;
  return object;
}

Object* note_birth(Vm* vm, Object* object) {
  vm->collector.births.note_birth(object->id);
  return object;
}

// Its elements are still to be written.
ArrayData* make_list(Vm* vm, std::uint32_t size) {
  ArrayData* list = ArrayData::make_packed(vm->heap, size);
  list->push_slots(size);
  return list;
}

// Null if there is no shape to be had.
ArrayData* make_record(Vm* vm, const ArrayData* keys) {
  Shape* const shape = keys->shape_for_copy(vm->heap);
  return shape != nullptr ? ArrayData::make_record(vm->heap, *shape) : nullptr;
}

}  // namespace

// The free id is in ecx, and stays there. `object` is a register, or 0 for none.
void BlockCompiler::take_object_id(const asmjit::Operand& object) {
  const Mem slot = qword_ptr(rdx, rcx, 3, -8);
  a_.mov(rdx, qword_ptr(vm_register, MemoryLayout::object_slots));
  a_.mov(rsi, slot);
  a_.shr(rsi, 1);
  a_.mov(dword_ptr(vm_register, MemoryLayout::next_object_id), esi);
  a_.emit(Inst::kIdMov, slot, object);
}

void BlockCompiler::allocate_object(Class& klass, std::uint32_t state_bytes, std::uint32_t slot_count,
                                    std::uint8_t flags) {
  const std::size_t bytes = state_bytes + sizeof(Object) + (slot_count * sizeof(Value));
  const Label done = a_.newLabel();
  const Label slowly = rarely([this, &klass, state_bytes, slot_count, done] {
    a_.mov(rdi, vm_register);
    a_.mov(rsi, asmjit::imm(&klass));
    a_.mov(edx, state_bytes);
    a_.mov(ecx, slot_count);
    call_preserving(allocate_slowly);
    a_.jmp(done);
  });
  if (bytes > Heap::largest_small) {
    a_.jmp(slowly);
  } else {
    const Mem free_list =
        qword_ptr(vm_register, MemoryLayout::free_lists + static_cast<int>(bytes / Heap::granule * 8));
    a_.mov(rax, free_list);
    a_.mov(ecx, dword_ptr(vm_register, MemoryLayout::next_object_id));
    a_.test(rax, rax);
    a_.jz(slowly);
    a_.test(ecx, ecx);
    a_.jz(slowly);
    a_.mov(rdx, qword_ptr(rax));
    a_.mov(free_list, rdx);
    a_.add(qword_ptr(vm_register, MemoryLayout::heap_used), bytes);
    if (state_bytes != 0) a_.add(rax, state_bytes);
    take_object_id(rax);
    a_.mov(MINPHP_FIELD(dword, rax, Object, id), ecx);
    a_.mov(MINPHP_FIELD(dword, rax, Object, slot_count), slot_count);
    a_.mov(MINPHP_FIELD(qword, rax, Object, dynamic_properties), 0);
    store_pointer(MINPHP_FIELD(qword, rax, ObjectHeader, class_header), &klass, rdx);
  }
  a_.bind(done);
  a_.mov(MINPHP_FIELD(dword, rax, Counted, count), 1);
  a_.mov(MINPHP_FIELD(dword, rax, Counted, kind), static_cast<std::uint32_t>(Counted::Kind::Object) | (flags << 8U));
}

// Until its constructor has run, it has no destructor.
void BlockCompiler::instantiate(Class& klass, bool is_constructed) {
  constexpr std::size_t most_slots = 10;
  const std::uint8_t flags = is_constructed ? 0 : Object::SkipsDestructor;
  if (!klass.has(Class::HasPlainInstances) || klass.defaults.size() > most_slots) {
    synchronize();
    a_.mov(rdi, vm_register);
    a_.mov(rsi, asmjit::imm(&klass));
    a_.mov(edx, flags);
    return call_preserving(instantiate_slowly);
  }
  allocate_object(klass, 0, static_cast<std::uint32_t>(klass.defaults.size()), flags);
  Mem slot = qword_ptr(rax, sizeof(Object));
  for (const Value& initial : klass.defaults) {
    if (initial.type() > Type::True) store_pointer(slot, initial.counted(), rdx);
    a_.mov(field_at(slot, layout::tag, 8), initial.tag());
    if (initial.is_counted()) {
      a_.mov(rdx, slot);
      a_.add(dword_ptr(rdx), 1);
    }
    slot.addOffset(sizeof(Value));
  }
  if (klass.magic.destructor == nullptr) return;
  a_.mov(rdi, vm_register);
  a_.mov(rsi, rax);
  call_preserving(note_birth);
}

void BlockCompiler::fill_list(Inputs elements) {
  a_.mov(rdi, vm_register);
  a_.mov(esi, elements.size());
  call(make_list);
  a_.mov(rcx, qword_ptr(rax, MemoryLayout::array_values));
  for (std::size_t i = 0; i < elements.size(); ++i)
    put(qword_ptr(rcx, static_cast<int>(i * sizeof(Value))), elements[i]);
}

BlockCompiler::Outcome BlockCompiler::new_array() {
  constexpr std::size_t most_elements = 16;
  if (pc_->mode > most_elements) return Outcome::Unsupported;
  std::vector<Input> elements;
  for (std::size_t i = 0; i < pc_->mode; ++i) {
    elements.push_back(listed(i, false));
    if (!elements.back().is_plain()) return Outcome::Unsupported;
  }
  if (pc_->op == Op::NewList) {
    fill_list(elements);
  } else {
    a_.mov(rdi, vm_register);
    a_.mov(rsi, asmjit::imm(constant_at(pc_, pc_->b).counted()));
    call(make_record);
    a_.test(rax, rax);
    general(Condition::kZ);
    a_.mov(rcx, qword_ptr(rax, MemoryLayout::array_values));
    for (std::size_t i = 0; i < elements.size(); ++i)
      put(qword_ptr(rcx, static_cast<int>(i * sizeof(Value))), elements[i]);
  }
  give_scratch(tag::array);
  return Outcome::Next;
}

}  // namespace minphp
