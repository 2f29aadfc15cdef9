#include "lang/bytecode/temporary_flow.h"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "lang/bytecode/opcode.h"

namespace minphp {
namespace {

// What a temporary may hold, as a set.
using Contents = std::uint16_t;
namespace holds {
constexpr Contents nothing = 1U << 0;  // it is yet to be written, or has been consumed
constexpr Contents bare = 1U << 1;     // null, a bool or a number
constexpr Contents any_value = 1U << 2;
constexpr Contents place = 1U << 3;
constexpr Contents klass = 1U << 4;
constexpr Contents callee = 1U << 5;
constexpr Contents receiver = 1U << 6;
constexpr Contents walk = 1U << 7;
constexpr Contents way_back = 1U << 8;

constexpr Contents value = bare | any_value;
constexpr Contents no_count = nothing | bare | klass;
}  // namespace holds

// What an operand of the type accepts, or leaves.
Contents contents_of(OperandType type) {
  switch (type) {
    case OperandType::Result:
    case OperandType::NewValue:
      return holds::any_value;
    case OperandType::NewPlace:
      return holds::place;
    case OperandType::Place:
      return holds::place | holds::value;
    case OperandType::NewClass:
    case OperandType::Class:
      return holds::klass;
    case OperandType::NewCallee:
    case OperandType::Callee:
      return holds::callee;
    case OperandType::Receiver:
      return holds::receiver;
    case OperandType::NewWalk:
    case OperandType::Walk:
    case OperandType::MovingWalk:
      return holds::walk;
    case OperandType::NewWayBack:
    case OperandType::WayBack:
      return holds::way_back;
    case OperandType::Spent:
      return UINT16_MAX;
    default:
      return holds::value;
  }
}

// Temporaries are used as a stack, so the list stops at the last that holds anything.
class Temporaries {
 public:
  [[nodiscard]] std::size_t size() const { return contents_.size(); }
  [[nodiscard]] Contents at(std::size_t number) const { return number < size() ? contents_[number] : holds::nothing; }

  void set(std::size_t number, Contents contents) {
    if (number >= size()) contents_.resize(number + 1, holds::nothing);
    contents_[number] = contents;
    while (!contents_.empty() && contents_.back() == holds::nothing) contents_.pop_back();
  }

  void clear_from(std::size_t number) { contents_.resize(std::min(number, size())); }

  // Adds what the temporaries may hold on another path. True if that is anything new.
  bool merge(const Temporaries& other) {
    if (contents_ == other.contents_) return false;
    const std::vector<Contents> before = contents_;
    contents_.resize(std::max(size(), other.size()), holds::nothing);
    for (std::size_t i = 0; i < size(); ++i) contents_[i] |= other.at(i);
    return contents_ != before;
  }

 private:
  std::vector<Contents> contents_;
};

class TemporaryFlow {
 public:
  explicit TemporaryFlow(const FunctionCode& function) : function_(function), guards_(function.lines.size()) {
    for (auto region = function.regions.rbegin(); region != function.regions.rend(); ++region) {
      if (region->kind == Region::Kind::Catch || region->kind == Region::Kind::Finally)
        std::fill(guards_.begin() + region->start, guards_.begin() + region->end, &*region);
    }
  }

  std::optional<Flaw> run() {
    reach(function_.parameters.size(), {});
    while (!waiting_.empty() && !flaw_) {
      word_ = waiting_.extract(waiting_.begin()).value();
      now_ = states_[word_];
      run_to_next_jump();
    }
    return flaw_;
  }

 private:
  void refuse(std::size_t number, std::string_view problem) {
    if (!flaw_) flaw_ = {word_, concat("T", number, " ", problem)};
  }

  [[nodiscard]] std::optional<std::size_t> temporary_at(OperandKind kind, std::int32_t offset) const {
    if (kind > OperandKind::Temporary || offset == this_offset) return std::nullopt;
    const std::size_t slot = static_cast<std::size_t>(offset - first_slot_offset) / sizeof(Value);
    return slot >= function_.locals.size() ? std::optional(slot - function_.locals.size()) : std::nullopt;
  }

  void reach(std::size_t word, const Temporaries& state) {
    const auto [known, is_new] = states_.try_emplace(word, state);
    if (is_new || known->second.merge(state)) waiting_.insert(word);
  }

  void jump(std::int64_t offset, const Temporaries& state) {
    reach(word_ + static_cast<std::size_t>(offset / std::int64_t{sizeof(Instruction)}), state);
  }

  // Code that can be entered in the middle is simply followed again from there, unless that is where it has been.
  void run_to_next_jump() {
    for (;;) {
      const Instruction& pc = function_.words[word_];
      if (const Region* guard = guards_[word_]) unwind_to(*guard);
      step(pc);
      const OpInfo& info = info_of(pc.op);
      if (flaw_ || info.has(effect::ends)) return;
      word_ += length_of(pc);
      if (info.ends_block() || states_.contains(word_)) return reach(word_, now_);
    }
  }

  // The handler's own code is guarded by the regions further out.
  void unwind_to(const Region& region) {
    const std::size_t slot = region.slot - function_.locals.size();
    Temporaries state = now_;
    state.clear_from(slot);
    state.set(slot, region.kind == Region::Kind::Catch ? holds::any_value : holds::way_back);
    reach(region.handler, state);
  }

  void expect(std::size_t number, Contents accepted) {
    const Contents wrong = now_.at(number) & ~accepted;
    if ((wrong & holds::nothing) != 0) refuse(number, "may be read before it is written");
    if (wrong != 0) refuse(number, "may hold another kind of thing");
  }

  void read(OperandType type, OperandKind kind, std::int32_t offset, bool stays = false) {
    const std::optional<std::size_t> number = temporary_at(kind, offset);
    const OperandRole role = role_of(type);
    if (!number || (role != OperandRole::Read && role != OperandRole::Edit)) return;
    expect(*number, contents_of(type));
    const bool is_pair = type == OperandType::Callee || type == OperandType::Receiver;
    const std::size_t other = type == OperandType::Callee ? *number + 1 : *number - 1;
    if (is_pair) expect(other, type == OperandType::Callee ? holds::receiver : holds::callee);
    if (flaw_ || kind == OperandKind::Local || stays || type == OperandType::Growing || type == OperandType::Checked)
      return;
    now_.set(*number, holds::nothing);
    if (is_pair) now_.set(other, holds::nothing);
  }

  void put(std::size_t number, Contents contents) {
    if ((now_.at(number) & ~holds::no_count) != 0) refuse(number, "is overwritten while it may own a count");
    now_.set(number, contents);
  }

  void write(OperandType type, OperandKind kind, std::int32_t offset, Contents contents) {
    const std::optional<std::size_t> number = temporary_at(kind, offset);
    if (!number || role_of(type) != OperandRole::Write) return;
    put(*number, contents);
    if (type == OperandType::NewCallee) put(*number + 1, holds::receiver);
  }

  void step(const Instruction& pc) {
    const OpInfo& info = info_of(pc.op);
    const auto [a, b, c] = info.types;
    // AddArgument finds its callee just below the arguments.
    if (pc.op == Op::AddArgument) expect(*temporary_at(pc.kind_a(), pc.a) - 2, holds::callee);
    read(a, pc.kind_a(), pc.a);
    read(b, pc.kind_b(), pc.b);
    read(c, pc.kind_c(), pc.c, info.is(op_form::assigns) && pc.has(Instruction::keeps_result));
    for (const ListedOperand listed : listed_operands(pc))
      read(OperandType::Value, listed.kind() == OperandKind::Other ? OperandKind::Temporary : listed.kind(),
           listed.offset());
    if (info.has(effect::returns)) {
      for (std::size_t i = 0; i < now_.size(); ++i) {
        if ((now_.at(i) & ~holds::no_count) != 0) refuse(i, "may still own a count when the frame is left");
      }
    }

    const Temporaries unwritten = pc.op == Op::IterateNext ? now_ : Temporaries();
    const bool copies_bare =
        pc.op == Op::Copy && pc.kind_b() == OperandKind::Constant && constant_of(pc, pc.b).type() <= Type::Float;
    if (!pc.has(Instruction::discards_result)) write(a, pc.kind_a(), pc.a, copies_bare ? holds::bare : contents_of(a));
    write(b, pc.kind_b(), pc.b, contents_of(b));
    write(c, pc.kind_c(), pc.c, contents_of(c));

    if (pc.op == Op::JumpIfType) return branch_on_type(pc);
    if (info.a == OperandRole::Target) jump(pc.a, now_);
    if (info.c == OperandRole::Target) jump(pc.c, now_);
    if (pc.op == Op::IterateNext) now_ = unwritten;
    if (pc.op == Op::CallFinally) now_.set(*temporary_at(pc.kind_b(), pc.b), holds::nothing);
    if (pc.op != Op::JumpTable) return;
    for (const auto [key, offset] : constant_of(pc, pc.c).as_array()) jump(offset.as_int(), now_);
  }

  // What `??` and `?->` have found to be null needs no release.
  void branch_on_type(const Instruction& pc) {
    const std::optional<std::size_t> tested =
        pc.kind_b() == OperandKind::Local ? temporary_at(pc.kind_b(), pc.b) : std::nullopt;
    const auto mask = static_cast<TypeMask>(pc.c);
    const TypeMask jumping = type_mask::mixed & ((pc.mode & jump_mode::negated) != 0 ? ~mask : mask);
    Temporaries taken = now_;
    if (tested && jumping == type_mask::null) taken.set(*tested, holds::bare);
    if (tested && (type_mask::mixed & ~jumping) == type_mask::null) now_.set(*tested, holds::bare);
    jump(pc.a, taken);
  }

  const FunctionCode& function_;
  std::vector<const Region*> guards_;          // for each word, the innermost region that stops an exception
  std::map<std::size_t, Temporaries> states_;  // before the instructions that are jumped to or follow a jump
  std::set<std::size_t> waiting_;
  std::size_t word_ = 0;
  Temporaries now_;
  std::optional<Flaw> flaw_;
};

}  // namespace

std::optional<Flaw> find_flaw_in_temporaries(const FunctionCode& function) { return TemporaryFlow(function).run(); }

}  // namespace minphp
