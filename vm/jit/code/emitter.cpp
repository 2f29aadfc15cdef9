#include "vm/jit/code/emitter.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstring>

namespace minphp::jit {
namespace {

using namespace ir;
using Kind = Location::Kind;

Location in_register(std::int64_t number) { return {Kind::Register, number}; }
Location constant(std::int64_t number) { return {Kind::Constant, number}; }
template <typename Pointer>
Location address(Pointer pointer) {
  return constant(reinterpret_cast<std::int64_t>(pointer));
}

Machine::Memory in_native_frame(const Machine& machine, std::size_t offset) {
  return {in_register(machine.registers().native_frame), static_cast<std::int32_t>(offset)};
}

// A piece of code on its way to the end of the memory.
class Draft final : asmjit::ErrorHandler {
 public:
  Draft(Machine& machine, CodeMemory& memory, std::string* listing = nullptr) : memory_(memory), listing_(listing) {
    holder_.init(asmjit::Environment::host(), reinterpret_cast<std::uintptr_t>(memory.end()));
    holder_.setErrorHandler(this);
    if (listing != nullptr) holder_.setLogger(&logger_);
    holder_.attach(&machine.assembler());
  }

  [[nodiscard]] const void* here() const { return memory_.end() + holder_.textSection()->bufferSize(); }

  bool place() {
    if (listing_ != nullptr) *listing_ += logger_.data();
    if (has_failed_) return false;
    assert(!holder_.hasUnresolvedLinks() && holder_.relocEntries().empty());
    const asmjit::Section& text = *holder_.textSection();
    return memory_.append({text.data(), text.bufferSize()});
  }

 private:
  // A jump may be too far for its instruction.
  void handleError([[maybe_unused]] asmjit::Error error, const char* /*message*/,
                   asmjit::BaseEmitter* /*origin*/) override {
    assert(error == asmjit::kErrorInvalidDisplacement || error == asmjit::kErrorOutOfMemory);
    has_failed_ = true;
  }

  asmjit::StringLogger logger_;
  asmjit::CodeHolder holder_;
  CodeMemory& memory_;
  std::string* listing_;
  bool has_failed_ = false;
};

class Emitter {
 public:
  Emitter(Machine& machine, const Trampolines& trampolines, const Graph& graph, const Allocation& allocation)
      : machine_(machine),
        out_(machine.assembler()),
        registers_(machine.registers()),
        trampolines_(trampolines),
        graph_(graph),
        allocation_(allocation),
        starts_(graph.blocks.size()),
        doors_(graph.blocks.size()),
        exits_(graph.exits.size()) {}

  void run() {
    std::vector<BlockId> layout = allocation_.layout;
    std::erase_if(layout, [this](BlockId block) { return destination(block) != block; });
    std::vector<bool> is_jumped_back_to(graph_.blocks.size());
    std::vector<bool> is_laid_out(graph_.blocks.size());
    for (const BlockId block : layout) {
      is_laid_out[block] = true;
      for (const BlockId next : graph_.blocks[block].successors()) {
        if (is_laid_out[destination(next)] && !graph_.blocks[block].is_cold)
          is_jumped_back_to[destination(next)] = true;
      }
    }
    for (std::size_t i = 0; i < layout.size(); ++i) {
      following_ = i + 1 < layout.size() ? layout[i + 1] : no_block;
      if (is_jumped_back_to[layout[i]]) out_.align(asmjit::AlignMode::kCode, 16);
      emit_block(layout[i]);
    }
    for (const Detour& detour : detours_) emit_detour(detour);
  }

 private:
  struct Move {
    Location to;
    Location from;
  };
  using Moves = absl::InlinedVector<Move, 8>;
  // A call of a service, out of the way of the usual path.
  struct Detour {
    Label start;
    Label back;
    Id node;
  };

  [[nodiscard]] Location at(Id id) const { return id == 0 ? Location() : allocation_.locations[id]; }

  Label label_in(std::vector<Label>& labels, std::uint32_t index) {
    if (!labels[index].isValid()) labels[index] = out_.newLabel();
    return labels[index];
  }
  Label start_of(BlockId block) { return label_in(starts_, destination(block)); }

  [[nodiscard]] Moves moves_of_jump(const Block& block) const {
    Moves moves;
    for (std::size_t i = 0; i < block.arguments.size(); ++i) {
      const Move move{at(graph_.blocks[block.next[0]].parameters[i]), at(block.arguments[i])};
      if (move.to != move.from) moves.push_back(move);
    }
    return moves;
  }

  // Past the blocks that only jump. Every cycle has a Tick, so this ends.
  [[nodiscard]] BlockId destination(BlockId id) const {
    const Block& block = graph_.blocks[id];
    const bool only_jumps = !block.is_door && graph_[block.nodes[0]].code == Code::Jump && moves_of_jump(block).empty();
    return only_jumps ? destination(block.next[0]) : id;
  }

  // As if all at once. A cycle is broken through a spare word of the native frame.
  void move_all(Moves moves) {
    const auto is_needless = [](const Move& each) {
      return each.to == each.from || each.to.is(Kind::None) || each.from.is(Kind::None);
    };
    moves.erase(std::remove_if(moves.begin(), moves.end(), is_needless), moves.end());
    while (!moves.empty()) {
      const auto is_read = [&moves](Location place) {
        return std::ranges::find(moves, place, &Move::from) != moves.end();
      };
      auto* const free = std::ranges::find_if_not(moves, is_read, &Move::to);
      if (free != moves.end()) {
        machine_.move(free->to, free->from);
        moves.erase(free);
        continue;
      }
      constexpr Location spare{Kind::Spill, NativeFrame::spare_spill};
      const Location blocked = moves.front().to;
      machine_.move(spare, blocked);
      for (Move& each : moves) each.from = each.from == blocked ? spare : each.from;
    }
  }

  void emit_block(BlockId id) {
    const Block& block = graph_.blocks[id];
    if (block.is_door && !block.is_called_back) {
      out_.align(asmjit::AlignMode::kCode, 4);
      out_.bind(label_in(doors_, id));
    }
    out_.bind(start_of(id));
    if (block.is_door) {
      Moves moves;
      for (std::size_t i = 0; i < door_parameter_count; ++i)
        moves.push_back({at(block.parameters[i]), in_register(registers_.for_doors[i])});
      move_all(moves);
    }
    for (std::size_t i = 0; i < block.nodes.size(); ++i) {
      if (i + 1 < block.nodes.size() && is_only_compared(block.nodes[i], graph_[block.nodes[i + 1]])) {
        unloaded_ = block.nodes[i];
      } else {
        emit(block, block.nodes[i]);
        unloaded_ = 0;
      }
    }
  }

  [[nodiscard]] bool is_only_compared(Id id, const Node& next) const {
    const Node& load = graph_[id];
    if (load.code != Code::Load || next.condition == Condition::Always || next.in[0] != id || allocation_.uses[id] != 1)
      return false;
    const Location other = at(next.in[1]);
    const bool is_signed = next.condition >= Condition::Less && next.condition <= Condition::LessOrEqual;
    return !load.is_float && other.is(Kind::Constant) && (!is_signed || load.width == 8) && other.number >= 0 &&
           other.number < (load.width == 1   ? 0x80
                           : load.width == 2 ? 0x8000
                                             : INT32_MAX);
  }

  [[nodiscard]] Machine::Memory memory_of(const Node& node) const { return {at(node.in[0]), node.offset, node.width}; }

  [[nodiscard]] Machine::Comparison comparison(Test test) const {
    return {test.condition, at(test.x), at(test.y),
            test.x != 0 && test.x == unloaded_ ? memory_of(graph_[test.x]) : Machine::Memory()};
  }

  void jump_if(Test test, Label target) {
    if (test.is_true()) machine_.jump(target);
    if (!test.is_true() && !test.is_false()) machine_.jump_if(comparison(test), target);
  }

  Label exit_of(Id id) {
    const bool is_new = !exits_[graph_[id].exit].isValid();
    const Label label = label_in(exits_, graph_[id].exit);
    if (is_new) detours_.push_back({label, {}, id});
    return label;
  }

  Detour detour_for(Id id) { return detours_.emplace_back(Detour{out_.newLabel(), out_.newLabel(), id}); }

  void call_service(Id id) {
    const Node& node = graph_[id];
    const Location record = address(graph_.exits[node.exit].record);
    const auto call = [&](const ServiceCaller& caller, Location first, Location second) {
      machine_.go_to_service(allocation_.kept_across[id].floats != 0 ? caller.saving_all : caller.saving_integers, true,
                             first, second);
    };
    if (node.code == Code::CallIf || node.code == Code::Divert)
      machine_.store(in_native_frame(machine_, offsetof(NativeFrame, service)), constant(node.number));
    if (node.code == Code::Divert) {
      machine_.go_to_service(trampolines_.divert, false, at(node.in[0]), at(node.in[1]));
    } else if (node.code == Code::CallIf) {
      call(trampolines_.any, node.exit != 0 ? record : at(node.in[2]), at(node.in[3]));
    } else if (node.code == Code::Release) {
      call(trampolines_.on_release, record, at(node.in[0]));
    } else {
      call(node.code == Code::Tick ? trampolines_.on_tick : trampolines_.on_exit, record, {});
    }
  }

  void emit_detour(const Detour& detour) {
    out_.bind(detour.start);
    call_service(detour.node);
    if (detour.back.isValid()) machine_.jump(detour.back);
  }

  void emit_count_change(Id id) {
    const Node& node = graph_[id];
    const Location pointer = at(node.in[0]);
    const Detour detour = node.code == Code::Release ? detour_for(id) : Detour{.back = out_.newLabel()};
    if (const Location tag = at(node.in[1]); tag.is(Kind::Constant)) {
      if ((tag.number & 1) == 0) machine_.jump(detour.back);
    } else if (node.in[1] != 0) {
      machine_.jump_if({Condition::LacksBits, tag, constant(1)}, detour.back);
    }
    if (node.code == Code::Retain) {
      machine_.increment(pointer);
    } else {
      machine_.decrement(pointer, detour.start);
      if (node.number != 0)
        machine_.jump_if({Condition::HasBits, {}, constant(node.number), {pointer, node.offset, 1}}, detour.start);
    }
    out_.bind(detour.back);
  }

  void emit_call(Id id) {
    const Node& node = graph_[id];
    const auto for_each_kept = [&](auto visit) {
      const Allocation::Occupied kept = allocation_.kept_across[id];
      for (auto bits = kept.integers & registers_.integers.overwritten_by_calls; bits != 0; bits &= bits - 1)
        visit(in_register(std::countr_zero(bits)), offsetof(NativeFrame, registers) + (8 * std::countr_zero(bits)));
      for (auto bits = kept.floats & registers_.floats.overwritten_by_calls; bits != 0; bits &= bits - 1)
        visit({Kind::FloatRegister, std::countr_zero(bits)},
              offsetof(NativeFrame, floats) + (8 * std::countr_zero(bits)));
    };
    for_each_kept(
        [this](Location place, std::size_t offset) { machine_.store(in_native_frame(machine_, offset), place); });
    Moves moves;
    std::size_t integers = 0;
    std::size_t floats = 0;
    for (const Id argument : node.in) {
      if (argument == 0) break;
      moves.push_back({graph_[argument].is_float
                           ? Location{Kind::FloatRegister, registers_.floats.for_arguments[floats++]}
                           : in_register(registers_.integers.for_arguments[integers++]),
                       at(argument)});
    }
    move_all(moves);
    machine_.call_function(reinterpret_cast<const void*>(node.number), node.areas != 0);
    move_all({{at(id), node.is_float ? Location{Kind::FloatRegister, registers_.floats.for_result}
                                     : in_register(registers_.integers.for_result)}});
    for_each_kept(
        [this](Location place, std::size_t offset) { machine_.load(place, in_native_frame(machine_, offset)); });
  }

  void go_to(BlockId block) {
    if (destination(block) != following_) machine_.jump(start_of(block));
  }

  void emit_transfer(const Block& block, const Node& node) {
    Moves moves{{in_register(registers_.for_target), at(node.in[0])}};
    for (std::size_t i = 0; i < door_parameter_count; ++i)
      moves.push_back({in_register(registers_.for_doors[i]), at(node.in[i + 1])});
    move_all(moves);
    machine_.transfer(node.code == Code::CallCode       ? Machine::Transfer::Call
                      : node.code == Code::ReturnToCode ? Machine::Transfer::Return
                                                        : Machine::Transfer::Jump);
    if (block.comes_back_at == no_block) return;
    out_.bind(label_in(doors_, block.comes_back_at));
    go_to(block.comes_back_at);
  }

  void emit(const Block& block, Id id) {
    const Node& node = graph_[id];
    switch (node.code) {
      case Code::DoorAddress:
        if (!at(id).is(Kind::None)) machine_.load_address(at(id), label_in(doors_, static_cast<BlockId>(node.number)));
        return;
      case Code::Reinterpret:
        return machine_.move(at(id), at(node.in[0]));
      case Code::Select:
        return machine_.select(comparison(node.test()), at(id), at(node.in[2]), at(node.in[3]));
      case Code::Load:
        return machine_.load(at(id), memory_of(node));
      case Code::Store:
        return machine_.store(memory_of(node), at(node.in[1]));
      case Code::Guard:
        return jump_if(!node.test(), exit_of(id));
      case Code::Retain:
      case Code::Release:
        return emit_count_change(id);
      case Code::Call:
        return emit_call(id);
      case Code::CallIf:
        if (node.test().is_true()) return call_service(id);
        [[fallthrough]];
      case Code::Tick: {
        const Detour detour = detour_for(id);
        node.code == Code::Tick ? machine_.take_step(detour.start) : jump_if(node.test(), detour.start);
        return void(out_.bind(detour.back));
      }
      case Code::Jump:
        move_all(moves_of_jump(block));
        return go_to(block.next[0]);
      case Code::Branch: {
        // What does not follow is jumped to, and of two that do not, the likelier one.
        const bool is_second = destination(block.next[0]) == following_ ||
                               (destination(block.next[1]) != following_ && block.prefers_second);
        jump_if(is_second ? !node.test() : node.test(), start_of(block.next[is_second ? 1 : 0]));
        return go_to(block.next[is_second ? 0 : 1]);
      }
      case Code::Leave:
      case Code::Divert:
        return call_service(id);
      case Code::JumpToCode:
      case Code::CallCode:
      case Code::ReturnToCode:
        return emit_transfer(block, node);
      default:
        return machine_.compute(node.code, at(id), at(node.in[0]), at(node.in[1]),
                                node.exit != 0 ? exit_of(id) : Label());
    }
  }

  Machine& machine_;
  asmjit::BaseAssembler& out_;
  const Registers& registers_;
  const Trampolines& trampolines_;
  const Graph& graph_;
  const Allocation& allocation_;
  std::vector<Label> starts_;  // by block
  std::vector<Label> doors_;   // by block: where other code comes in
  std::vector<Label> exits_;
  std::vector<Detour> detours_;
  BlockId following_ = no_block;
  Id unloaded_ = 0;  // a load that the next node's test does itself
};

}  // namespace

Trampolines write_trampolines(Machine& machine, CodeMemory& memory, const RegionServices& services) {
  Draft draft(machine, memory);
  const auto write = [&](auto what) {
    machine.assembler().align(asmjit::AlignMode::kCode, 16);
    const void* start = draft.here();
    what();
    return start;
  };
  const auto caller_of = [&](Service service) {
    return ServiceCaller{write([&] { machine.write_service_caller(service, true); }),
                         write([&] { machine.write_service_caller(service, false); })};
  };
  const Trampolines trampolines{
      reinterpret_cast<Trampolines::Enter>(const_cast<void*>(write([&] { machine.write_enter(); }))),
      write([&] { machine.write_leave(); }),
      write([&] { machine.write_diverter(); }),
      caller_of(nullptr),
      caller_of(services.leave),
      caller_of(services.released),
      caller_of(services.ran_out)};
  return draft.place() ? trampolines : Trampolines();
}

const void* write_landing(Machine& machine, CodeMemory& memory, const Trampolines& trampolines, Service service) {
  Draft draft(machine, memory);
  machine.begin_callable_door();
  const void* door = draft.here();
  for (std::size_t i = 0; i < door_parameter_count; ++i)
    machine.store(in_native_frame(machine, offsetof(NativeFrame, passed) + (8 * i)),
                  in_register(machine.registers().for_doors[i]));
  machine.store(in_native_frame(machine, offsetof(NativeFrame, service)), address(service));
  machine.go_to_service(trampolines.divert, false, {}, {});
  return draft.place() ? door : nullptr;
}

const void* write_region(Machine& machine, CodeMemory& memory, const Trampolines& trampolines, const Graph& graph,
                         const Allocation& allocation, std::string* listing) {
  Draft draft(machine, memory, listing);
  machine.begin_callable_door();
  const void* door = draft.here();
  Emitter(machine, trampolines, graph, allocation).run();
  return draft.place() ? door : nullptr;
}

}  // namespace minphp::jit
