#include "vm/jit/arm64/machine.h"

#include <asmjit/arm.h>
#include <asmjit/arm/a64assembler.h>
#include <asmjit/arm/a64utils.h>

#include <bit>
#include <cassert>

namespace minphp::jit {
namespace {

using namespace asmjit::a64;
using ir::Code;
using ir::Condition;
using Kind = Location::Kind;

// x16, x17, x30, d30 and d31 are scratch. Moves use only x17. x18 belongs to the platform, and x29 to profilers.
// Few instructions can name the stack pointer, so the NativeFrame's address has an ordinary register too.
constexpr GpX frame = x26;
constexpr GpW budget = w27;
constexpr GpX engine = x28;
constexpr std::uint8_t integer_registers[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11,
                                              12, 13, 14, 15, 19, 20, 21, 22, 23, 24, 25};
constexpr std::uint32_t overwritten_integers = 0x3ffff;
// Without d8 to d15, which every `enter` would have to save.
constexpr std::uint8_t float_registers[] = {0,  1,  2,  3,  4,  5,  6,  7,  16, 17, 18,
                                            19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29};
constexpr std::uint8_t arguments[] = {0, 1, 2, 3, 4, 5, 6, 7};
constexpr Registers arm64_registers{.integers = {integer_registers, overwritten_integers, arguments, 0},
                                    .floats = {float_registers, UINT32_MAX, arguments, 0},
                                    .for_doors = {19, 9, 10, 11},
                                    .engine = engine.id(),
                                    .native_frame = frame.id(),
                                    .for_target = x16.id()};
// Above the NativeFrame lie x29 and x30, and then these.
constexpr std::uint8_t saved_for_caller[] = {19, 20, 21, 22, 23, 24, 25, 26, 27, 28};
constexpr std::int32_t saved_bytes = 16 + (8 * std::size(saved_for_caller));

// Whether an addition, a subtraction or a comparison can hold the number, if need be as its opposite.
bool fits_arithmetic(Location place) {
  if (!place.is(Kind::Constant) || place.number == INT64_MIN) return false;
  const std::int64_t size = std::abs(place.number);
  return size <= 0xfff || (size & ~0xfff000) == 0;
}
bool fits_logic(Location place) { return place.is(Kind::Constant) && Utils::isLogicalImm(place.number, 64); }
bool is_zero(Location place) { return place == Location{Kind::Constant, 0}; }
GpX gp(Location place) { return GpX(static_cast<std::uint32_t>(place.number)); }
VecD fp(Location place) { return VecD(static_cast<std::uint32_t>(place.number)); }
GpX door_register(std::size_t index) { return GpX(arm64_registers.for_doors[index]); }
Mem in_frame(std::size_t offset) { return ptr(frame, static_cast<std::int32_t>(offset)); }
Mem spill(Location place) { return in_frame(offsetof(NativeFrame, spills) + (8 * place.number)); }
Location place_of(const Gp& reg) { return {Kind::Register, reg.id()}; }
Location place_of(const Vec& reg) { return {Kind::FloatRegister, reg.id()}; }
GpX target_for(Location result) { return result.is(Kind::Register) ? gp(result) : x16; }

// A conditional branch reaches 1 MB, so write_region() refuses a region that is larger. `tbz` reaches only 32 KB, and
// is not used.
class Arm64Machine final : public Machine {
 public:
  explicit Arm64Machine(const EngineLayout& layout) : layout_(layout) {}

  [[nodiscard]] const Registers& registers() const override { return arm64_registers; }
  asmjit::BaseAssembler& assembler() override { return a_; }
  [[nodiscard]] const void* return_address(const NativeFrame& native) const override { return native.return_address; }

  void write_enter() override {
    a_.stp(x29, x30, ptr_pre(sp, -saved_bytes));
    a_.mov(x29, sp);
    move_pairs<GpX>(Inst::kIdStp, saved_for_caller, x29, 16 - (8 * saved_for_caller[0]));
    a_.sub(sp, sp, sizeof(NativeFrame));
    a_.mov(frame, sp);
    a_.mov(engine, x0);
    a_.ldr(budget, budget_in_memory());
    a_.str(engine, in_frame(offsetof(NativeFrame, engine)));
    a_.strb(w2, in_frame(offsetof(NativeFrame, is_carried)));
    a_.ldr(x16, innermost_native());
    a_.str(x16, in_frame(offsetof(NativeFrame, outer)));
    a_.str(frame, innermost_native());
    a_.mov(door_register(0), x3);
    a_.mov(door_register(1), x4);
    a_.mov(door_register(2), x5);
    a_.br(x1);
  }

  void write_leave() override {
    a_.mov(x0, door_register(0));
    a_.str(budget, budget_in_memory());
    a_.ldr(x16, in_frame(offsetof(NativeFrame, outer)));
    a_.str(x16, innermost_native());
    a_.mov(sp, x29);
    move_pairs<GpX>(Inst::kIdLdp, saved_for_caller, x29, 16 - (8 * saved_for_caller[0]));
    a_.ldp(x29, x30, ptr_post(sp, saved_bytes));
    a_.ret(x30);
  }

  // The arguments are in x16 and x17.
  void write_service_caller(Service service, bool saves_floats) override {
    constexpr std::int32_t to_floats = offsetof(NativeFrame, floats) - offsetof(NativeFrame, registers);
    a_.str(x30, in_frame(offsetof(NativeFrame, return_address)));
    a_.add(x30, frame, offsetof(NativeFrame, registers));
    move_pairs<GpX>(Inst::kIdStp, integer_registers, x30, 0);
    if (saves_floats) move_pairs<VecD>(Inst::kIdStp_v, float_registers, x30, to_floats);
    call_service(service);
    const Label elsewhere = a_.newLabel();
    a_.cbnz(x0, elsewhere);
    a_.add(x30, frame, offsetof(NativeFrame, registers));
    move_pairs<GpX>(Inst::kIdLdp, std::span(integer_registers).first(overwritten_value_count), x30, 0);
    if (saves_floats) move_pairs<VecD>(Inst::kIdLdp_v, float_registers, x30, to_floats);
    a_.ldr(x30, in_frame(offsetof(NativeFrame, return_address)));
    a_.ret(x30);

    // A return to the door is one wrong guess for the processor. A jump would leave all its later guesses wrong.
    a_.bind(elsewhere);
    load_passed();
    a_.ret(x0);
  }

  void write_diverter() override {
    const Label back = note_return_address();
    call_service(nullptr, back);
    load_passed();
    a_.br(x0);
  }

  // It leaves the flags alone.
  void move(Location to, Location from) override {
    if (to == from) return;
    if (to.is(Kind::Spill)) return store_at(spill(to), 8, from);
    if (to.is(Kind::Register)) {
      if (from.is(Kind::Register)) {
        a_.mov(gp(to), gp(from));
      } else if (from.is(Kind::FloatRegister)) {
        a_.fmov(gp(to), fp(from));
      } else if (from.is(Kind::Spill)) {
        a_.ldr(gp(to), spill(from));
      } else {
        a_.mov(gp(to), from.number);
      }
    } else if (from.is(Kind::FloatRegister)) {
      a_.fmov(fp(to), fp(from));
    } else if (from.is(Kind::Spill)) {
      a_.ldr(fp(to), spill(from));
    } else if (from.is(Kind::Constant) && Utils::isFP64Imm8(static_cast<std::uint64_t>(from.number))) {
      a_.fmov(fp(to), std::bit_cast<double>(from.number));
    } else {
      a_.fmov(fp(to), in_register_or_zero(from, x17));
    }
  }

  void compute(Code code, Location result, Location x, Location y, Label overflow) override {
    switch (code) {
      case Code::FloatAdd:
      case Code::FloatSubtract:
      case Code::FloatMultiply:
      case Code::FloatDivide:
      case Code::SquareRoot:
      case Code::IntToFloat:
        return compute_float(code, result, x, y);
      case Code::FloatToInt:
        a_.fcvtzs(target_for(result), in_float_register(x, d30));
        break;
      default:
        compute_integer(code, target_for(result), x, y, overflow);
    }
    move(result, place_of(target_for(result)));
  }

  void select(const Comparison& test, Location result, Location if_true, Location if_false) override {
    const CondCode holds = compare(test);
    const GpX first = in_register_or_zero(if_true, x16);
    a_.csel(target_for(result), first, in_register_or_zero(if_false, x17), holds);
    move(result, place_of(target_for(result)));
  }

  void load(Location result, const Memory& from) override {
    const Mem source = address(from);
    if (result.is(Kind::FloatRegister)) return void(a_.ldr(fp(result), source));
    const GpX target = target_for(result);
    a_.emit(from.width == 1   ? Inst::kIdLdrb
            : from.width == 2 ? Inst::kIdLdrh
                              : Inst::kIdLdr,
            from.width == 8 ? Gp(target) : target.w(), source);
    move(result, place_of(target));
  }

  void store(const Memory& to, Location value) override { store_at(address(to), to.width, value); }

  void load_address(Location result, Label label) override {
    a_.adr(target_for(result), label);
    move(result, place_of(target_for(result)));
  }

  void jump(Label target) override { a_.b(target); }
  void jump_if(const Comparison& test, Label target) override {
    if (is_zero(test.y) && (test.condition == Condition::Equal || test.condition == Condition::NotEqual)) {
      a_.emit(test.condition == Condition::Equal ? Inst::kIdCbz : Inst::kIdCbnz, first_operand(test), target);
    } else {
      a_.b(compare(test), target);
    }
  }

  void increment(Location pointer) override { change_count(Inst::kIdAdd, pointer); }
  void decrement(Location pointer, Label at_zero) override {
    change_count(Inst::kIdSub, pointer);
    a_.cbz(w17, at_zero);
  }
  void take_step(Label run_out) override {
    a_.subs(budget, budget, 1);
    a_.b_le(run_out);
  }

  void call_function(const void* function, bool shares_budget) override {
    const Label back = note_return_address();
    if (shares_budget) a_.str(budget, budget_in_memory());
    call(function);
    a_.bind(back);
    if (shares_budget) a_.ldr(budget, budget_in_memory());
  }

  // A CodeMemory is smaller than the reach of a direct jump.
  void go_to_service(const void* trampoline, bool calls, Location first, Location second) override {
    if (!first.is(Kind::None)) move(place_of(x16), first);
    if (!second.is(Kind::None)) move(place_of(x17), second);
    a_.emit(calls ? Inst::kIdBl : Inst::kIdB, asmjit::imm(trampoline));
  }

  // Nothing reads the address that a call leaves in x30, but the processor then foresees where the return goes.
  void transfer(Transfer kind) override {
    a_.emit(kind == Transfer::Jump ? Inst::kIdBr : kind == Transfer::Call ? Inst::kIdBlr : Inst::kIdRet, x16);
  }

  // A call leaves nothing on the stack, and every address is a multiple of 4.
  void begin_callable_door() override {}

 private:
  static constexpr std::size_t overwritten_value_count = 16;

  Mem budget_in_memory() { return address({place_of(engine), layout_.budget, 4}); }
  Mem innermost_native() { return address({place_of(engine), layout_.innermost_native}); }

  // Stores or loads every other register of the list, with the one whose number follows it. Register n has the nth
  // word from `base + offset`.
  template <typename Register>
  void move_pairs(asmjit::InstId instruction, std::span<const std::uint8_t> list, const Gp& base, std::int32_t offset) {
    for (std::size_t i = 0; i < list.size(); i += 2)
      a_.emit(instruction, Register(list[i]), Register(list[i] + 1), ptr(base, offset + (8 * list[i])));
  }

  void load_passed() {
    for (std::size_t i = 0; i < ir::door_parameter_count; ++i)
      a_.ldr(door_register(i), in_frame(offsetof(NativeFrame, passed) + (8 * i)));
  }

  // The label is to be bound after the call.
  Label note_return_address() {
    const Label back = a_.newLabel();
    a_.adr(x30, back);
    a_.str(x30, in_frame(offsetof(NativeFrame, return_address)));
    return back;
  }

  void call(const void* function) {
    constexpr std::int64_t reach = 128 << 20;
    const auto here = static_cast<std::int64_t>(a_.code()->baseAddress() + a_.offset());
    if (std::abs(reinterpret_cast<std::int64_t>(function) - here) < reach) return void(a_.bl(asmjit::imm(function)));
    a_.mov(x16, asmjit::imm(function));
    a_.blr(x16);
  }

  // Without a `service`, it calls the one in the frame.
  void call_service(Service service, Label back = {}) {
    a_.mov(x0, frame);
    a_.mov(x1, x16);
    a_.mov(x2, x17);
    a_.str(budget, budget_in_memory());
    if (service != nullptr) {
      call(reinterpret_cast<const void*>(service));
    } else {
      a_.ldr(x16, in_frame(offsetof(NativeFrame, service)));
      a_.blr(x16);
    }
    if (back.isValid()) a_.bind(back);
    a_.ldr(budget, budget_in_memory());
  }

  GpX in_register(Location place, const GpX& scratch) {
    if (place.is(Kind::Register)) return gp(place);
    move(place_of(scratch), place);
    return scratch;
  }

  // Not for an address, nor for arithmetic with an immediate, where the number of xzr means the stack pointer.
  GpX in_register_or_zero(Location place, const GpX& scratch) {
    return is_zero(place) ? xzr : in_register(place, scratch);
  }

  VecD in_float_register(Location place, const VecD& scratch) {
    if (place.is(Kind::FloatRegister)) return fp(place);
    move(place_of(scratch), place);
    return scratch;
  }

  // It may use x16 and x30.
  Mem address(const Memory& memory) {
    const GpX base = in_register(memory.base, x16);
    const bool is_near = memory.offset >= -256 && memory.offset < 256;
    const bool is_scaled =
        memory.offset >= 0 && memory.offset % memory.width == 0 && memory.offset / memory.width < 4096;
    if (is_near || is_scaled) return ptr(base, memory.offset);
    a_.mov(x30, std::int64_t{memory.offset});
    return ptr(base, x30);
  }

  void store_at(const Mem& to, std::uint8_t width, Location value) {
    if (value.is(Kind::FloatRegister) && width == 8) return void(a_.str(fp(value), to));
    const GpX source = in_register_or_zero(value, x17);
    a_.emit(width == 1   ? Inst::kIdStrb
            : width == 2 ? Inst::kIdStrh
                         : Inst::kIdStr,
            width == 8 ? Gp(source) : source.w(), to);
  }

  // It leaves the new count in w17.
  void change_count(asmjit::InstId instruction, Location pointer) {
    const Mem count = address({pointer, 0, 4});
    a_.ldr(w17, count);
    a_.emit(instruction, w17, w17, 1);
    a_.str(w17, count);
  }

  GpX first_operand(const Comparison& test) {
    if (test.x_in_memory.base.is(Kind::None)) return in_register(test.x, x16);
    load(place_of(x16), test.x_in_memory);
    return x16;
  }

  CondCode compare(const Comparison& test) {
    if (ir::compares_floats(test.condition)) {
      const VecD x = in_float_register(test.x, d30);
      a_.fcmp(x, in_float_register(test.y, d31));
    } else if (const GpX x = first_operand(test); test.condition >= Condition::HasBits) {
      a_.emit(Inst::kIdTst, x, operand(test.y, fits_logic(test.y)));
    } else if (fits_arithmetic(test.y)) {
      a_.emit(test.y.number < 0 ? Inst::kIdCmn : Inst::kIdCmp, x, std::abs(test.y.number));
    } else {
      a_.cmp(x, in_register(test.y, x17));
    }
    // After a NaN, none of kEQ, kMI and kLS holds.
    using enum CondCode;
    constexpr CondCode codes[] = {kEQ, kNE, kLT, kGE, kGT, kLE, kLO, kHS, kHI,
                                  kLS, kNE, kEQ, kEQ, kNE, kMI, kPL, kLS, kHI};
    return codes[static_cast<std::size_t>(test.condition) - static_cast<std::size_t>(Condition::Equal)];
  }

  // As the last operand of an instruction.
  asmjit::Operand operand(Location place, bool is_immediate) {
    return is_immediate ? asmjit::Operand(asmjit::imm(place.number)) : in_register(place, x17);
  }

  static asmjit::InstId instruction_for(Code code) {
    switch (code) {
      case Code::Add:
        return Inst::kIdAdd;
      case Code::CheckedAdd:
        return Inst::kIdAdds;
      case Code::Subtract:
        return Inst::kIdSub;
      case Code::CheckedSubtract:
        return Inst::kIdSubs;
      case Code::Multiply:
        return Inst::kIdMul;
      case Code::MultiplyHigh:
        return Inst::kIdSmulh;
      case Code::Divide:
        return Inst::kIdSdiv;
      case Code::And:
        return Inst::kIdAnd;
      case Code::Or:
        return Inst::kIdOrr;
      case Code::Xor:
        return Inst::kIdEor;
      case Code::ShiftLeft:
        return Inst::kIdLsl;
      case Code::ShiftRight:
        return Inst::kIdAsr;
      case Code::ShiftRightUnsigned:
        return Inst::kIdLsr;
      case Code::FloatAdd:
        return Inst::kIdFadd_v;
      case Code::FloatSubtract:
        return Inst::kIdFsub_v;
      case Code::FloatMultiply:
        return Inst::kIdFmul_v;
      default:
        assert(code == Code::FloatDivide);
        return Inst::kIdFdiv_v;
    }
  }

  void compute_integer(Code code, const GpX& target, Location x, Location y, Label overflow) {
    const bool adds = code == Code::Add || code == Code::CheckedAdd;
    const bool subtracts = code == Code::Subtract || code == Code::CheckedSubtract;
    if (adds && x.is(Kind::Constant)) std::swap(x, y);
    const GpX left = in_register(x, x16);
    if (code == Code::CheckedMultiply) {
      // The product fits if its upper half is only the sign of its lower half.
      const GpX right = in_register(y, x17);
      a_.smulh(x30, left, right);
      a_.mul(target, left, right);
      a_.cmp(x30, target, asr(63));
      return void(a_.b_ne(overflow));
    }
    if (code == Code::Remainder) {
      const GpX right = in_register(y, x17);
      a_.sdiv(x30, left, right);
      a_.msub(target, x30, right, left);
    } else if ((adds || subtracts) && fits_arithmetic(y)) {
      const Code plus = overflow.isValid() ? Code::CheckedAdd : Code::Add;
      const Code minus = overflow.isValid() ? Code::CheckedSubtract : Code::Subtract;
      a_.emit(instruction_for(adds == (y.number >= 0) ? plus : minus), target, left, std::abs(y.number));
    } else if (code >= Code::ShiftLeft && code <= Code::ShiftRightUnsigned && y.is(Kind::Constant)) {
      a_.emit(instruction_for(code), target, left, y.number & 63);
    } else {
      a_.emit(instruction_for(code), target, left, operand(y, code >= Code::And && code <= Code::Xor && fits_logic(y)));
    }
    if (overflow.isValid()) a_.b_vs(overflow);
  }

  void compute_float(Code code, Location result, Location x, Location y) {
    const VecD target = result.is(Kind::FloatRegister) ? fp(result) : d30;
    if (code == Code::IntToFloat) {
      a_.scvtf(target, in_register(x, x16));
    } else if (const VecD left = in_float_register(x, d30); code == Code::SquareRoot) {
      a_.fsqrt(target, left);
    } else {
      a_.emit(instruction_for(code), target, left, in_float_register(y, d31));
    }
    move(result, place_of(target));
  }

  Assembler a_;
  const EngineLayout layout_;
};

}  // namespace

std::unique_ptr<Machine> make_arm64_machine(const EngineLayout& layout) {
  return std::make_unique<Arm64Machine>(layout);
}

}  // namespace minphp::jit
