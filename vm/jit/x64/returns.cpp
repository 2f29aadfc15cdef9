// Returning from a function. The value goes back in rax and edx.
#include "vm/jit/x64/block_compiler.h"
#include "vm/semantics/binding.h"
#include "vm/semantics/property_access.h"

namespace minphp {
namespace {

using namespace x86;

constexpr std::uint32_t most_locals = 200;

void release_surplus(Frame* frame) { release_slots(frame->surplus().data(), std::to_address(frame->surplus().end())); }

}  // namespace

void BlockCompiler::drop_result(Tag tag, Counted* counted) {
  if ((tag & tag::counted) != 0) minphp::release(counted);
}

// For after the releases of a frame, which is the last on the stack. Its result is in rax and edx.
void BlockCompiler::check_failure_with_result(const Gp& frame, bool stops) {
  a_.mov(MINPHP_VM(qword, stack.top), frame);
  if (!std::exchange(now_.may_fail, false)) return;
  a_.cmp(MINPHP_VM(byte, failures.kind), 0);
  a_.jne(rarely([this, stops] {
    // The destructor of one of its variables has made a constructor fail.
    if (pc_->op == Op::Return && frame_.has(Frame::IsConstructing))
      a_.or_(MINPHP_FIELD(byte, rax, Counted, flags), Object::SkipsDestructor);
    a_.mov(edi, edx);
    a_.mov(rsi, rax);
    call(drop_result);
    stops ? jump_to_code(std::nullopt, cache_.trampolines.stop) : transfer_to(pc_);
  }));
}

// Only a frame that compiled code or C++ has called returns without its handler.
bool BlockCompiler::guard_frame_flags() {
  const std::uint32_t flags = frame_.flags;
  if (depth_ == 0) {
    a_.cmp(MINPHP_FRAME(dword, flags), flags);
  } else {
    a_.mov(eax, MINPHP_FRAME(dword, flags));
    a_.or_(eax, Frame::IsDynamic);
    a_.cmp(eax, flags | Frame::IsDynamic);
  }
  retry(Condition::kNE);
  return (flags & (Frame::HasExtras | Frame::IsScript)) == 0 &&
         (flags & (Frame::HasCompiledCaller | Frame::IsEntry)) != 0;
}

// The value is in rax and edx.
void BlockCompiler::return_to_caller() {
  check_failure_with_result(frame_register, frame_.has(Frame::IsEntry));
  if (!frame_.has(Frame::IsEntry)) {
    a_.mov(rcx, MINPHP_FRAME(qword, compiled_return));
    a_.mov(frame_register, MINPHP_FRAME(qword, caller));
    a_.jmp(rcx);
    return;
  }
  a_.mov(MINPHP_VM(qword, returned), rax);
  a_.mov(tag_at(MINPHP_VM(qword, returned)), edx);
  a_.mov(rax, MINPHP_FRAME(qword, caller));
  a_.mov(MINPHP_VM(qword, frame), rax);
  jump_to_code(std::nullopt, cache_.trampolines.stop);
}

BlockCompiler::Outcome BlockCompiler::return_value() {
  if (function_.local_count > most_locals || records_.is_exposed || !guard_frame_flags()) return Outcome::Unsupported;
  const TypeDeclaration& declared = function_.code->return_type;
  Input value = declared.is_declared() && !declared.is_mixed() ? b() : any(pc_->kind_b(), pc_->b);
  const bool is_static = value.is(Type::Object) && declared.allows(type_mask::static_) && guard_called_class(value);
  if (!is_static && !guard_type(value, function_.return_type, function_.scope)) return Outcome::Unsupported;
  if (frame_.has(Frame::IsConstructing)) {
    if (value.may_be_counted()) return Outcome::Unsupported;
    value = {slot_at(this_offset), tag::object, nullptr, this_offset};
    a_.and_(MINPHP_FIELD(byte, payload(value), Counted, flags), ~Object::SkipsDestructor);
  }
  // A variable gives up its own count.
  const bool is_exact = fact::is_exact(value.known);
  const Gp bits = payload(value);
  const Gp tag = is_exact ? Gp(rdx) : allocate();
  if (!is_exact) a_.mov(tag.r32(), value.tag());
  if (value.may_be_counted() && value.slot != 0) {
    a_.mov(value.tag(), tag::undefined);
    facts_.set(value.slot, tag::undefined);
  } else if (value.may_be_counted()) {
    const Label done = a_.newLabel();
    if (!is_exact) {
      a_.test(tag.r8(), tag::counted);
      a_.short_().jz(done);
    }
    a_.add(dword_ptr(bits), 1);
    a_.bind(done);
  }

  now_.is_leaving = true;
  for (std::uint32_t i = 0; i < function_.local_count; ++i) {
    const std::int32_t offset = first_slot_offset + static_cast<std::int32_t>(16 * i);
    release_slot(slot_at(offset), facts_.of(offset));
  }
  if (frame_.has(Frame::OwnsSurplus)) {
    synchronize();
    a_.mov(rdi, frame_register);
    call_preserving(release_surplus);
    now_.may_fail = true;
  }
  if (frame_.has(Frame::GuardsProperty)) {
    a_.mov(rdi, vm_register);
    a_.mov(rsi, frame_register);
    call_preserving(end_magic);
  }
  release_slot(slot_at(this_offset), facts_.of(this_offset));
  if (frame_.has(Frame::HasClosure)) {
    a_.mov(rsi, MINPHP_FRAME(qword, closure));
    release({rsi, false, false});
    now_.may_fail = true;
  }
  a_.mov(rax, bits);
  is_exact ? a_.mov(edx, value.known) : a_.mov(edx, tag.r32());
  return_to_caller();
  return Outcome::Ended;
}

}  // namespace minphp
