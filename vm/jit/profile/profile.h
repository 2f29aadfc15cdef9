// Profiles
//
// The interpreter records nothing, so that code which never gets hot pays nothing. Once a function is hot, the runtime
// takes over for a while and *observes* it: it runs each instruction by its general handler, and first notes what the
// operands are. The translator then compiles only the instructions that have been seen, and only for what they have
// been seen with. Whenever compiled code meets something else, it exits to the observer, and so the profile grows.
#pragma once

#include <absl/container/inlined_vector.h>

#include <deque>
#include <map>

#include "lang/bytecode/opcode.h"
#include "vm/jit/profile/types.h"
#include "vm/model/frame.h"

namespace minphp::jit {

struct Entry;

// Classes, functions or shapes that an instruction has met.
struct Targets {
  static constexpr std::size_t most = 6;
  struct Target {
    template <typename Pointee>
    [[nodiscard]] Pointee* as() const {
      return reinterpret_cast<Pointee*>(identity);
    }
    std::uintptr_t identity;
    std::uint32_t count;
  };

  // Whether it is new.
  bool add(std::uintptr_t identity);
  // Whether they are all known, and no more than so many.
  [[nodiscard]] bool are_at_most(std::size_t count) const {
    return !list.empty() && list.size() <= count && !are_too_many;
  }

  absl::InlinedVector<Target, 1> list;  // the commonest first
  bool are_too_many = false;
};

// What has been seen at one word of a function's code.
struct Seen {
  // The indexes of `types`. At a word of an operand list, they are its four operands instead.
  enum Operand : std::uint8_t { A, B, C, Item };
  enum Event : std::uint16_t {
    // Of the array that the instruction works on.
    Packed = 1 << 0,
    Record = 1 << 1,
    HashTable = 1 << 2,
    Shared = 1 << 3,   // too often for an exit
    Missing = 1 << 4,  // the element, or the dynamic property
    // Of the generator that it works on.
    Unstarted = 1 << 5,
    Suspended = 1 << 6,
    Finished = 1 << 7,
    Chained = 1 << 8,  // it is part of a `yield from`
    NoGenerator = 1 << 9,
    EnteredFrame = 1 << 10,
  };
  // How compiled code has fared here.
  enum class Trouble : std::uint8_t {
    None,
    Irregular,  // its checks fail for reasons that no profile shows, so they lead to the handler instead of an exit
    General,    // it runs destructors, so only the handler will do
  };

  static constexpr std::uint32_t other_size = 7;

  [[nodiscard]] bool has(std::uint16_t any) const { return (events & any) != 0; }

  // The tags of the values, with those of the references, aliases and places that have led to them. The Item is the
  // element or property that the instruction reads or replaces, or else its result.
  std::array<Types, 4> types{};
  std::uint32_t runs = 0;
  std::uint32_t jumps = 0;
  std::uint32_t copies = 0;  // the runs in which its array was shared
  std::uint16_t events = 0;
  std::uint8_t sizes = 0;  // a bit for each length of the list that it unpacks, and the highest for any other array
  std::uint8_t news = 0;   // how often something new has been seen; it wraps round
  Trouble trouble = Trouble::None;
  bool is_loop_header = false;
  Op op{};  // that the targets are for, since an instruction may be rewritten
  Targets* targets = nullptr;
  Entry* entry = nullptr;  // for going on at this instruction
};

class Profile {
 public:
  Profile(Vm& vm, Function& of);

  [[nodiscard]] Seen& at(const Instruction* pc) { return words_[pc - function.words.get()]; }
  Targets& targets_at(Seen& seen) {
    return seen.targets != nullptr ? *seen.targets : *(seen.targets = &targets_.emplace_back());
  }
  // At a loop header: the tags that each slot has had, from $this on.
  std::vector<Types>& slots_at(const Instruction* pc) { return slots_at_headers_[pc]; }
  [[nodiscard]] std::size_t bytes() const;

  Function& function;
  // Other code can reach its variables by name.
  bool is_exposed = false;
  // Its frame is too large for the translator.
  bool is_too_large = false;
  std::uint32_t seen_count = 0;  // of instructions that have run
  std::uint32_t call_count = 0;  // of those that have entered another frame
  bool has_loops = false;
  bool calls_itself = false;
  bool has_delegated = false;                        // by `yield from`
  bool yields_keys = false;                          // of its own, or by `yield from`
  bool runs_destructors = false;                     // as it returns or yields
  Entry* start = nullptr;                            // for a call
  std::map<const Instruction*, Entry*> resumptions;  // for the yields that take a value

 private:
  std::vector<Seen> words_;
  std::deque<Targets> targets_;
  std::map<const Instruction*, std::vector<Types>> slots_at_headers_;
};

// Keeps the code that a profile or machine code names from being freed.
class CodeKeeper {
 public:
  virtual void hold(CodeUnit* unit) = 0;

 protected:
  ~CodeKeeper() = default;
};

// Notes what the instruction is about to work on.
void observe(Vm& vm, Profile& profile, Frame& frame, Instruction& pc, CodeKeeper& keeper);

// Notes what is in the variable that the instruction is about to assign its result to.
void note_result(Profile& profile, const Frame& frame, const Instruction& pc);

// Where it may jump to, or null.
inline Instruction* jump_target(Instruction& pc) {
  const OpInfo& info = info_of(pc.op);
  const std::int32_t offset = info.a == OperandRole::Target ? pc.a : pc.c;
  return info.a == OperandRole::Target || info.c == OperandRole::Target ? &pc + (offset / std::int32_t{sizeof pc})
                                                                        : nullptr;
}

// A frame's slots are numbered from $this on. The closure counts as the second.
inline constexpr std::uint32_t self_index = 0;
inline constexpr std::uint32_t closure_index = 1;
inline constexpr std::uint32_t first_local_index = 2;
constexpr std::uint32_t index_of_slot(std::int32_t offset) { return (offset - this_offset) / sizeof(Value); }
inline std::uint32_t slot_count_of(const Function& function) { return index_of_slot(function.frame_bytes); }

}  // namespace minphp::jit
