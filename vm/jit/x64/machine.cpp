#include "vm/jit/x64/machine.h"

#include <asmjit/x86.h>

#include <cassert>

namespace minphp::jit {
namespace {

using namespace asmjit::x86;
using ir::Code;
using ir::Condition;
using Kind = Location::Kind;

// rax, rcx, xmm14 and xmm15 are scratch. Moves use only rcx.
constexpr Gpq engine = r15;
constexpr Gpd budget = r14d;
constexpr std::uint8_t integer_registers[] = {Gp::kIdR8, Gp::kIdR9, Gp::kIdR10, Gp::kIdR11, Gp::kIdDx, Gp::kIdSi,
                                              Gp::kIdDi, Gp::kIdBx, Gp::kIdBp,  Gp::kIdR12, Gp::kIdR13};
constexpr std::uint32_t overwritten_integers = 0x0fc7;
constexpr std::uint8_t integer_arguments[] = {Gp::kIdDi, Gp::kIdSi, Gp::kIdDx, Gp::kIdCx, Gp::kIdR8};
constexpr std::uint8_t float_registers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13};
constexpr Registers x64_registers{.integers = {integer_registers, overwritten_integers, integer_arguments, Gp::kIdAx},
                                  .floats = {float_registers, UINT32_MAX, float_registers, 0},
                                  .for_doors = {Gp::kIdBx, Gp::kIdR10, Gp::kIdR11, Gp::kIdR9},
                                  .engine = Gp::kIdR15,
                                  .native_frame = Gp::kIdSp,
                                  .for_target = Gp::kIdAx};
constexpr std::array saved_for_caller{rbx, rbp, r12, r13, r14, r15};
// With the return address and the saved registers, it keeps the stack aligned.
constexpr std::int32_t frame_bytes = sizeof(NativeFrame) + 8;

bool fits_immediate(std::int64_t number) { return number == static_cast<std::int32_t>(number); }
bool is_immediate(Location place) { return place.is(Kind::Constant) && fits_immediate(place.number); }
Gpq gp(Location place) { return gpq(static_cast<std::uint32_t>(place.number)); }
Xmm fp(Location place) { return xmm(static_cast<std::uint32_t>(place.number)); }
Mem in_frame(std::size_t offset) { return qword_ptr(rsp, static_cast<std::int32_t>(offset)); }
Mem spill(Location place) { return in_frame(offsetof(NativeFrame, spills) + (8 * place.number)); }
Location place_of(const Gp& reg) { return {Kind::Register, reg.id()}; }
Location place_of(const Xmm& reg) { return {Kind::FloatRegister, reg.id()}; }
Gp narrowed(const Gp& reg, std::uint8_t width) {
  return width == 1 ? Gp(reg.r8()) : width == 2 ? Gp(reg.r16()) : width == 4 ? Gp(reg.r32()) : reg;
}

class X64Machine final : public Machine {
 public:
  explicit X64Machine(const EngineLayout& layout) : layout_(layout) {}

  [[nodiscard]] const Registers& registers() const override { return x64_registers; }
  asmjit::BaseAssembler& assembler() override { return a_; }
  [[nodiscard]] const void* return_address(const NativeFrame& native) const override {
    return reinterpret_cast<const void* const*>(&native)[-1];
  }

  void write_enter() override {
    for (const Gpq& each : saved_for_caller) a_.push(each);
    a_.sub(rsp, frame_bytes);
    a_.mov(engine, rdi);
    a_.mov(budget, budget_in_memory());
    a_.mov(in_frame(offsetof(NativeFrame, engine)), rdi);
    a_.mov(byte_ptr(rsp, offsetof(NativeFrame, is_carried)), dl);
    a_.mov(rax, qword_ptr(engine, layout_.innermost_native));
    a_.mov(in_frame(offsetof(NativeFrame, outer)), rax);
    a_.mov(qword_ptr(engine, layout_.innermost_native), rsp);
    a_.mov(gpq(x64_registers.for_doors[0]), rcx);
    a_.mov(gpq(x64_registers.for_doors[1]), r8);
    a_.mov(gpq(x64_registers.for_doors[2]), r9);
    a_.jmp(rsi);
  }

  void write_leave() override {
    a_.mov(rax, gpq(x64_registers.for_doors[0]));
    a_.mov(budget_in_memory(), budget);
    a_.mov(rcx, in_frame(offsetof(NativeFrame, outer)));
    a_.mov(qword_ptr(engine, layout_.innermost_native), rcx);
    a_.add(rsp, frame_bytes);
    for (std::size_t i = saved_for_caller.size(); i-- > 0;) a_.pop(saved_for_caller[i]);
    a_.ret();
  }

  // The arguments are in rax and rcx. The return address lies between the stack pointer and the frame.
  void write_service_caller(Service service, bool saves_floats) override {
    const auto field = [](std::size_t offset) { return in_frame(8 + offset); };
    for (const std::uint8_t each : integer_registers)
      a_.mov(field(offsetof(NativeFrame, registers) + (8 * each)), gpq(each));
    for (const std::uint8_t each : float_registers) {
      if (saves_floats) a_.movsd(field(offsetof(NativeFrame, floats) + (8 * each)), xmm(each));
    }
    a_.lea(rdi, field(0));
    a_.mov(rsi, rax);
    a_.mov(rdx, rcx);
    a_.mov(budget_in_memory(), budget);
    a_.push(rax);
    service != nullptr ? call(reinterpret_cast<const void*>(service))
                       : void(a_.call(qword_ptr(rdi, offsetof(NativeFrame, service))));
    a_.pop(rcx);
    a_.mov(budget, budget_in_memory());
    const Label elsewhere = a_.newLabel();
    a_.test(rax, rax);
    a_.jnz(elsewhere);
    for (const std::uint8_t each : integer_registers) {
      if (((overwritten_integers >> each) & 1) != 0)
        a_.mov(gpq(each), field(offsetof(NativeFrame, registers) + (8 * each)));
    }
    for (const std::uint8_t each : float_registers) {
      if (saves_floats) a_.movsd(xmm(each), field(offsetof(NativeFrame, floats) + (8 * each)));
    }
    a_.ret();

    // A return to the door is one wrong guess for the processor. A jump would leave all its later guesses wrong.
    a_.bind(elsewhere);
    for (std::size_t i = 0; i < ir::door_parameter_count; ++i)
      a_.mov(gpq(x64_registers.for_doors[i]), field(offsetof(NativeFrame, passed) + (8 * i)));
    a_.mov(qword_ptr(rsp), rax);
    a_.ret();
  }

  void write_diverter() override {
    a_.mov(rdi, rsp);
    a_.mov(rsi, rax);
    a_.mov(rdx, rcx);
    a_.mov(budget_in_memory(), budget);
    a_.call(in_frame(offsetof(NativeFrame, service)));
    a_.mov(budget, budget_in_memory());
    for (std::size_t i = 0; i < ir::door_parameter_count; ++i)
      a_.mov(gpq(x64_registers.for_doors[i]), in_frame(offsetof(NativeFrame, passed) + (8 * i)));
    a_.jmp(rax);
  }

  // It leaves the flags alone.
  void move(Location to, Location from) override {
    if (to == from) return;
    if (to.is(Kind::Spill)) return store_at(spill(to), from);
    if (to.is(Kind::Register)) {
      if (from.is(Kind::FloatRegister)) {
        a_.movq(gp(to), fp(from));
      } else if (from.is(Kind::Constant)) {
        a_.mov(static_cast<std::uint64_t>(from.number) <= UINT32_MAX ? Gp(gp(to).r32()) : Gp(gp(to)), from.number);
      } else {
        a_.emit(Inst::kIdMov, gp(to), operand(from, rcx));
      }
    } else if (from.is(Kind::FloatRegister)) {
      a_.movaps(fp(to), fp(from));
    } else if (from.is(Kind::Spill)) {
      a_.movsd(fp(to), spill(from));
    } else if (from == Location{Kind::Constant, 0}) {
      a_.xorps(fp(to), fp(to));
    } else {
      a_.movq(fp(to), in_register(from, rcx));
    }
  }

  void compute(Code code, Location result, Location x, Location y, Label overflow) override {
    switch (code) {
      case Code::MultiplyHigh:
      case Code::Divide:
      case Code::Remainder:
        return compute_wide(code, result, x, y);
      case Code::FloatAdd:
      case Code::FloatSubtract:
      case Code::FloatMultiply:
      case Code::FloatDivide:
      case Code::SquareRoot:
      case Code::IntToFloat:
        return compute_float(code, result, x, y);
      case Code::FloatToInt:
        a_.cvttsd2si(rax, in_float_register(x, xmm15));
        return move(result, place_of(rax));
      default:
        return compute_integer(code, result, x, y, overflow);
    }
  }

  void select(const Comparison& test, Location result, Location if_true, Location if_false) override {
    const CondCode holds = compare(test);
    const Gpq target = result.is(Kind::Register) && result != if_true ? gp(result) : rax;
    move(place_of(target), if_false);
    a_.cmov(holds, target, in_register(if_true, rcx));
    move(result, place_of(target));
  }

  void load(Location result, const Memory& from) override {
    const Mem source = address(from);
    if (result.is(Kind::FloatRegister)) return void(a_.movsd(fp(result), source));
    const Gpq target = result.is(Kind::Register) ? gp(result) : rax;
    from.width < 4 ? a_.movzx(target.r32(), source) : a_.mov(narrowed(target, from.width), source);
    move(result, place_of(target));
  }

  void store(const Memory& to, Location value) override { store_at(address(to), value); }

  void load_address(Location result, Label label) override {
    const Gpq target = result.is(Kind::Register) ? gp(result) : rax;
    a_.lea(target, ptr(label));
    move(result, place_of(target));
  }

  void jump(Label target) override { a_.jmp(target); }
  void jump_if(const Comparison& test, Label target) override { a_.j(compare(test), target); }

  void increment(Location pointer) override { a_.add(address({pointer, 0, 4}), 1); }
  void decrement(Location pointer, Label at_zero) override {
    a_.sub(address({pointer, 0, 4}), 1);
    a_.jz(at_zero);
  }
  void take_step(Label run_out) override {
    a_.sub(budget, 1);
    a_.jle(run_out);
  }

  void call_function(const void* function, bool shares_budget) override {
    if (shares_budget) a_.mov(budget_in_memory(), budget);
    call(function);
    if (shares_budget) a_.mov(budget, budget_in_memory());
  }

  void go_to_service(const void* trampoline, bool calls, Location first, Location second) override {
    if (!first.is(Kind::None)) move(place_of(rax), first);
    if (!second.is(Kind::None)) move(place_of(rcx), second);
    calls ? a_.call(asmjit::imm(trampoline)) : a_.jmp(asmjit::imm(trampoline));
  }

  // A call and a return that leave nothing on the stack still let the processor foresee where the return goes.
  void transfer(Transfer kind) override {
    if (kind == Transfer::Jump) {
      a_.jmp(rax);
    } else if (kind == Transfer::Return) {
      a_.push(rax);
      a_.ret();
    } else {
      constexpr std::size_t call_bytes = 2;
      a_.sub(rax, 1);  // see begin_callable_door()
      constexpr std::uint8_t padding[][3] = {{}, {0x90}, {0x66, 0x90}, {0x0f, 0x1f, 0x00}};
      const std::size_t missing = (4 - ((a_.offset() + call_bytes) % 4)) % 4;
      a_.embed(padding[missing], missing);
      a_.call(rax);
    }
  }

  // A call comes in one byte early, and drops its return address.
  void begin_callable_door() override {
    while (a_.offset() % 4 != 3) a_.int3();
    a_.pop(rax);
  }

 private:
  [[nodiscard]] Mem budget_in_memory() const { return dword_ptr(engine, layout_.budget); }

  void call(const void* function) {
    const auto here = static_cast<std::int64_t>(a_.code()->baseAddress() + a_.offset());
    const std::int64_t distance = reinterpret_cast<std::int64_t>(function) - here;
    if (fits_immediate(distance) && fits_immediate(distance - 16)) return void(a_.call(asmjit::imm(function)));
    a_.mov(rax, asmjit::imm(function));
    a_.call(rax);
  }

  Gpq in_register(Location place, const Gpq& scratch) {
    if (place.is(Kind::Register)) return gp(place);
    move(place_of(scratch), place);
    return scratch;
  }

  Xmm in_float_register(Location place, const Xmm& scratch) {
    if (place.is(Kind::FloatRegister)) return fp(place);
    move(place_of(scratch), place);
    return scratch;
  }

  // As the second operand of an instruction.
  asmjit::Operand operand(Location place, const Gpq& scratch) {
    if (is_immediate(place)) return asmjit::imm(place.number);
    return place.is(Kind::Spill) ? asmjit::Operand(spill(place)) : in_register(place, scratch);
  }

  Mem address(const Memory& memory) { return ptr(in_register(memory.base, rax), memory.offset, memory.width); }

  void store_at(const Mem& to, Location value) {
    if (value.is(Kind::FloatRegister)) {
      a_.movsd(to, fp(value));
    } else if (value.is(Kind::Constant) && (to.size() < 8 || is_immediate(value))) {
      a_.mov(to, static_cast<std::int32_t>(value.number));
    } else {
      a_.mov(to, narrowed(in_register(value, rcx), static_cast<std::uint8_t>(to.size())));
    }
  }

  CondCode compare_floats(const Comparison& test) {
    const Xmm x = in_float_register(test.x, xmm14);
    const Xmm y = in_float_register(test.y, xmm15);
    const bool is_opposite = (static_cast<unsigned>(test.condition) & 1) != 0;
    const Condition plain = is_opposite ? ir::opposite(test.condition) : test.condition;
    a_.ucomisd(y, x);  // A NaN counts as below, and as equal.
    if (plain == Condition::FloatEqual) {
      a_.setnp(al);
      a_.sete(cl);
      a_.test(al, cl);
    }
    const CondCode holds = plain == Condition::FloatEqual  ? CondCode::kNZ
                           : plain == Condition::FloatLess ? CondCode::kA
                                                           : CondCode::kAE;
    return is_opposite ? negateCond(holds) : holds;
  }

  CondCode compare(const Comparison& test) {
    if (ir::compares_floats(test.condition)) return compare_floats(test);
    const bool tests_bits = test.condition >= Condition::HasBits;
    const asmjit::InstId instruction = tests_bits ? Inst::kIdTest : Inst::kIdCmp;
    if (!test.x_in_memory.base.is(Kind::None)) {
      a_.emit(instruction, address(test.x_in_memory), asmjit::imm(test.y.number));
    } else if (test.x.is(Kind::Spill) && is_immediate(test.y)) {
      a_.emit(instruction, spill(test.x), asmjit::imm(test.y.number));
    } else if (const Gpq x = in_register(test.x, rax); !tests_bits && test.y == Location{Kind::Constant, 0}) {
      a_.test(x, x);
    } else {
      a_.emit(instruction, x, tests_bits && test.y.is(Kind::Spill) ? in_register(test.y, rcx) : operand(test.y, rcx));
    }
    using enum CondCode;
    constexpr CondCode codes[] = {kE, kNE, kL, kGE, kG, kLE, kB, kAE, kA, kBE, kNZ, kZ};
    return codes[static_cast<std::size_t>(test.condition) - static_cast<std::size_t>(Condition::Equal)];
  }

  static asmjit::InstId instruction_for(Code code) {
    switch (code) {
      case Code::Add:
      case Code::CheckedAdd:
        return Inst::kIdAdd;
      case Code::Subtract:
      case Code::CheckedSubtract:
        return Inst::kIdSub;
      case Code::Multiply:
      case Code::CheckedMultiply:
        return Inst::kIdImul;
      case Code::And:
        return Inst::kIdAnd;
      case Code::Or:
        return Inst::kIdOr;
      case Code::Xor:
        return Inst::kIdXor;
      case Code::ShiftLeft:
        return Inst::kIdShl;
      case Code::ShiftRight:
        return Inst::kIdSar;
      case Code::ShiftRightUnsigned:
        return Inst::kIdShr;
      case Code::FloatAdd:
        return Inst::kIdAddsd;
      case Code::FloatSubtract:
        return Inst::kIdSubsd;
      case Code::FloatMultiply:
        return Inst::kIdMulsd;
      default:
        assert(code == Code::FloatDivide);
        return Inst::kIdDivsd;
    }
  }

  void compute_integer(Code code, Location result, Location x, Location y, Label overflow) {
    const asmjit::InstId instruction = instruction_for(code);
    const bool shifts = code >= Code::ShiftLeft && code <= Code::ShiftRightUnsigned;
    if (!shifts && instruction != Inst::kIdSub && (result == y || x.is(Kind::Constant))) std::swap(x, y);
    const Gpq target = result.is(Kind::Register) && (result != y || result == x) ? gp(result) : rax;
    if (code == Code::Add && x.is(Kind::Register) && x != result && (is_immediate(y) || y.is(Kind::Register))) {
      a_.lea(target, y.is(Kind::Register) ? ptr(gp(x), gp(y)) : ptr(gp(x), static_cast<std::int32_t>(y.number)));
    } else if (code == Code::And && y == Location{Kind::Constant, UINT32_MAX}) {
      a_.mov(target.r32(), in_register(x, rax).r32());
    } else if (instruction == Inst::kIdImul && is_immediate(y)) {
      a_.imul(target, in_register(x, rax), y.number);
    } else if (shifts && !y.is(Kind::Constant)) {
      move(place_of(rcx), y);
      move(place_of(target), x);
      a_.emit(instruction, target, cl);
    } else {
      move(place_of(target), x);
      a_.emit(instruction, target, shifts ? asmjit::imm(y.number & 63) : operand(y, rcx));
    }
    if (overflow.isValid()) a_.jo(overflow);
    move(result, place_of(target));
  }

  // These instructions use rdx, which may hold a value.
  void compute_wide(Code code, Location result, Location x, Location y) {
    const bool multiplies = code == Code::MultiplyHigh;
    move(place_of(rax), multiplies ? y : x);
    const Location other = multiplies ? x : y;
    const bool needs_rcx = !other.is(Kind::Register) || gp(other) == rdx;
    const Location kept = needs_rcx ? Location{Kind::Spill, NativeFrame::spare_spill} : place_of(rcx);
    move(kept, place_of(rdx));
    if (needs_rcx) move(place_of(rcx), other);
    if (multiplies) {
      a_.imul(rdx, rax, needs_rcx ? rcx : gp(other));
    } else {
      a_.cqo(rdx, rax);
      a_.idiv(rdx, rax, needs_rcx ? rcx : gp(other));
    }
    if (code != Code::Divide) a_.mov(rax, rdx);
    move(place_of(rdx), kept);
    move(result, place_of(rax));
  }

  void compute_float(Code code, Location result, Location x, Location y) {
    const bool commutes = code == Code::FloatAdd || code == Code::FloatMultiply;
    if (commutes && result == y) std::swap(x, y);
    const Xmm target = result.is(Kind::FloatRegister) && (result != y || result == x) ? fp(result) : xmm14;
    if (code == Code::IntToFloat) {
      a_.xorps(target, target);
      a_.cvtsi2sd(target, in_register(x, rax));
    } else {
      move(place_of(target), x);
      code == Code::SquareRoot ? a_.sqrtsd(target, target)
      : y.is(Kind::Spill)      ? a_.emit(instruction_for(code), target, spill(y))
                               : a_.emit(instruction_for(code), target, in_float_register(y, xmm15));
    }
    move(result, place_of(target));
  }

  Assembler a_;
  const EngineLayout layout_;
};

}  // namespace

std::unique_ptr<Machine> make_x64_machine(const EngineLayout& layout) { return std::make_unique<X64Machine>(layout); }

}  // namespace minphp::jit
