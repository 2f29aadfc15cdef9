// Where compiled code finds things: its registers, its native stack frame, and the fields of the engine's structures.
#pragma once

#include <asmjit/x86.h>

#include <cstddef>

#include "vm/interpreter/site.h"
#include "vm/semantics/closure.h"
#include "vm/semantics/generator.h"

#pragma GCC diagnostic ignored "-Winvalid-offsetof"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"  // GCC 12 doubts the contents of std::optional
#endif

namespace minphp {

namespace x86 = asmjit::x86;

struct MemoryLayout {
  static constexpr int array_size = offsetof(ArrayData, size_);
  static constexpr int array_used = offsetof(ArrayData, used_);
  static constexpr int array_values = offsetof(ArrayData, values_);
  static constexpr int array_capacity = offsetof(ArrayData, capacity_);
  static constexpr int array_next_key = offsetof(ArrayData, next_key_);
  static constexpr int array_shape_id = offsetof(ArrayData, shape_id_);
  static constexpr int array_shape = offsetof(ArrayData, shape_);
  static constexpr int array_is_hashed = ArrayData::hashed;
  static constexpr int array_is_record = ArrayData::shaped;
  static constexpr int array_is_not_packed = ArrayData::hashed | ArrayData::shaped;
  static constexpr int shape_keys = sizeof(Shape);
  static constexpr int method_slots = offsetof(Class, method_slots) + offsetof(MethodSlots, slots_);
  static constexpr int method_slot_mask = offsetof(Class, method_slots) + offsetof(MethodSlots, mask_);
  static constexpr int heap_used = offsetof(Vm, heap) + offsetof(Heap, used_);
  static constexpr int free_lists = offsetof(Vm, heap) + offsetof(Heap, free_lists_);
  // A std::vector starts with the pointer to its elements.
  static constexpr int object_slots = offsetof(Vm, objects) + offsetof(NumberTable, slots_);
  static constexpr int next_object_id = offsetof(Vm, objects) + offsetof(NumberTable, next_free_);
  static constexpr int string_hash = offsetof(StringData, hash_);
  static constexpr int string_size = offsetof(StringData, size_);
  static constexpr int string_capacity = offsetof(StringData, capacity_);
};

namespace layout {
inline constexpr int tag = 8;
inline constexpr int extra = 12;
// From an object to its state.
inline constexpr int generator = -static_cast<int>(Heap::rounded(sizeof(Generator)));
inline constexpr int closure = -static_cast<int>(Heap::rounded(sizeof(Closure)));
// From a generator's state to its frame.
inline constexpr int generator_frame = static_cast<int>(sizeof(Object)) - generator;
// Before the code that consumes what a generator yields stand two jumps: to where it goes on once the generator has
// finished, and once a handler has left the generator.
inline constexpr int consumer_on_finish = -10;
inline constexpr int consumer_after_handler = -5;

// The native frame: a Site, a flag, room to keep registers across a call, and values to hand to C++. With the saved
// registers it keeps alignment.
inline constexpr int site_frame = 8;
inline constexpr int site_pc = 16;
inline constexpr int is_carried = 24;
inline constexpr int spills = 32;
inline constexpr int values = spills + (12 * 8);
inline constexpr int most_values = 12;
inline constexpr int outer_activation = values + (most_values * 16);  // see Activations
inline constexpr int native_frame_bytes = outer_activation + 8;
}  // namespace layout

// rax, rcx, rdx, rsi, rdi, xmm0 and xmm1 are scratch within an instruction.
inline constexpr x86::Gpq frame_register = x86::rbx;
inline constexpr x86::Gpq vm_register = x86::r12;
// These cache the payloads of slots. A call keeps those from `first_lasting` on.
inline constexpr std::array<x86::Gpq, 8> value_registers{x86::r8,  x86::r9,  x86::r10, x86::r11,
                                                         x86::r13, x86::r14, x86::r15, x86::rbp};
inline constexpr std::size_t first_lasting = 4;
inline x86::Xmm float_register(std::size_t index) { return x86::xmm(static_cast<std::uint32_t>(index + 2)); }

#define MINPHP_FIELD(width, base, Type, field) x86::width##_ptr(base, static_cast<std::int32_t>(offsetof(Type, field)))
#define MINPHP_VM(width, field) MINPHP_FIELD(width, vm_register, Vm, field)
#define MINPHP_FRAME(width, field) MINPHP_FIELD(width, frame_register, Frame, field)
#define MINPHP_GENERATOR(width, base, field) MINPHP_FIELD(width, base, Generator, field)
// A field of the generator whose frame is running.
#define MINPHP_RUNNING(width, field) \
  width##_ptr(frame_register, static_cast<int>(offsetof(Generator, field)) - layout::generator_frame)

}  // namespace minphp
