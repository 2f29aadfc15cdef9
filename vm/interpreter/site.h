// Sites
//
// A Site is one instruction in one frame, and is all that a general handler is given. Its operands a(), b() and c()
// hide the differences between the kinds: a local is borrowed, may be undefined and may be a reference; a temporary is
// consumed by the instruction that reads it; a constant is only copied. A handler ends by giving the next instruction,
// usually through give(), which stores its result.
#pragma once

#include <cassert>

#include "lang/bytecode/opcode.h"
#include "vm/engine/vm.h"
#include "vm/model/operands.h"
#include "vm/semantics/references.h"

namespace minphp {

class Site {
 public:
  class LiveOperand {
   public:
    LiveOperand(const Site& site, OperandKind kind, std::int32_t offset) : site_(site), kind_(kind), offset_(offset) {}

    [[nodiscard]] bool is_present() const { return kind_ != OperandKind::Other; }
    [[nodiscard]] bool is_constant() const { return kind_ == OperandKind::Constant; }
    [[nodiscard]] bool is_local() const { return kind_ == OperandKind::Local; }
    [[nodiscard]] bool is_temporary() const { return kind_ == OperandKind::Temporary; }
    [[nodiscard]] std::int32_t number() const { return offset_; }
    [[nodiscard]] Value& raw() const { return operand_at(&site_.frame, &site_.pc, kind_, offset_); }
    // The slot to write to or into, which may hold a reference.
    [[nodiscard]] Value& cell() const { return cell_of(raw()); }

    // The value, which is neither undefined nor a reference. A temporary is consumed.
    [[nodiscard]] Value take() const {
      Value& value = raw();
      if (!is_plain(value)) [[unlikely]] {
        return take_slowly(false);
      }
      return kind_ == OperandKind::Temporary ? std::move(value) : value;
    }
    [[nodiscard]] Value take_quietly() const { return is_plain(raw()) ? take() : take_slowly(true); }
    // Undefined if there is no operand.
    [[nodiscard]] Value take_if_present() const { return is_present() ? take() : Value(); }
    // As take(), but a temporary's reference stays one.
    [[nodiscard]] Value take_shared() const { return kind_ == OperandKind::Temporary ? std::move(raw()) : take(); }
    [[nodiscard]] String take_string() const;
    // Consumes a temporary that cell() was used on.
    void drop() const {
      if (kind_ == OperandKind::Temporary) raw() = {};
    }
    // Raises PHP's warning if it is a variable without a value.
    void warn_if_undefined() const;

   private:
    [[nodiscard]] Value take_slowly(bool quiet) const;

    const Site& site_;
    OperandKind kind_;
    std::int32_t offset_;
  };

  Site(Vm& engine, Frame& in_frame, Instruction& at) : vm(engine), frame(in_frame), pc(at) {}

  [[nodiscard]] LiveOperand a() const { return {*this, pc.kind_a(), pc.a}; }
  [[nodiscard]] LiveOperand b() const { return {*this, pc.kind_b(), pc.b}; }
  [[nodiscard]] LiveOperand c() const { return {*this, pc.kind_c(), pc.c}; }
  [[nodiscard]] LiveOperand listed(ListedOperand operand) const {
    return {*this, operand.kind() == OperandKind::Other ? OperandKind::Temporary : operand.kind(), operand.offset()};
  }
  // take() of the entry at `position` of the instruction's list.
  [[nodiscard]] Value take_listed(const ListedOperand* list, std::uint32_t position) const {
    const LiveOperand operand = listed(list[position]);
    if (!is_plain(operand.raw())) [[unlikely]] {
      return take_listed_slowly(operand, position);
    }
    return operand.take();
  }
  [[nodiscard]] const ListedOperand* list() const { return operand_list(pc, info_of(pc.op).cache_words); }
  template <typename Cache>
  [[nodiscard]] Cache& cache() const {
    return cache_of<Cache>(&pc);
  }
  [[nodiscard]] Class* scope() const { return frame.scope(); }
  [[nodiscard]] const CompiledFile& file() const { return *frame.function->code->file; }
  // The class that a class operand means. Null on failure.
  [[nodiscard]] Class* class_of(LiveOperand operand) const;

  [[nodiscard]] Instruction* next() const { return &pc + length_of(pc); }
  // Stores the result in A, unless there is a failure, and gives the next instruction.
  [[nodiscard]] Instruction* give(Value result) const {
    if (!vm.failed() && !pc.has(Instruction::discards_result)) {
      store(vm, slot_at(&frame, pc.a), result.is_undefined() ? Value(nullptr) : std::move(result));
    }
    return next();
  }
  // As give(), for an assignment, which leaves its result in C if that is wanted.
  [[nodiscard]] Instruction* leave(Value result) const {
    if (pc.has(Instruction::keeps_result)) c().raw() = result.is_undefined() ? Value(nullptr) : std::move(result);
    return next();
  }
  // Goes to A if the condition, with the instruction's negation, holds.
  [[nodiscard]] Instruction* jump_if(bool condition) const {
    return condition != ((pc.mode & jump_mode::negated) != 0) ? jump_from(&pc, pc.a) : next();
  }

  Vm& vm;
  Frame& frame;
  Instruction& pc;

 private:
  [[nodiscard]] Value take_listed_slowly(LiveOperand operand, std::uint32_t position) const;
};

// The values of an operator's two operands. As in PHP, the first is read first and released first.
struct OperandPair {
  OperandPair(Site::LiveOperand left, Site::LiveOperand right) {
    first.initialize(left.take());
    second.initialize(right.take());
  }

  Value second;  // members go in reverse order
  Value first;
};

// While it lives, what is raised has the line of the entry at `position` of the instruction's list.
class AtListedOperand {
 public:
  AtListedOperand(Frame& frame, std::uint32_t position) : frame_(frame) {
    assert((frame.flags >> Frame::operand_shift) == 0 && "an instruction reads one operand at a time");
    frame.flags |= (position + 1) << Frame::operand_shift;
  }
  AtListedOperand(const AtListedOperand&) = delete;
  AtListedOperand& operator=(const AtListedOperand&) = delete;
  ~AtListedOperand() { frame_.flags &= (1U << Frame::operand_shift) - 1; }

 private:
  Frame& frame_;
};

// Stores in A a place inside the container B, or what stands in for one.
Instruction* give_place(const Site& site, Value place);

}  // namespace minphp
