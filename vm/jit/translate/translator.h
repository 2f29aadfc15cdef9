// How a region is translated
//
// The Translator follows the paths that the profile has seen, in the order of the code. Paths that come to the same
// place are *merged*, if their things have the same shapes. A loop gets a *version* for each shape that reaches its
// header. If a later path does not fit the version's types, the translator notes how to widen them and starts again.
//
// Each instruction is translated by a function in instructions.h, in two phases:
//
// 1. It looks at its operands and makes its checks. A check that fails exits, and the interpreter does the whole
//    instruction, so nothing that a script could see may change yet. Where the profile has several cases, the function
//    asks takes_case(), and is run again for the others.
// 2. It takes its operands, does its work and gives its result.
//
// It may also give up in the first phase. The instruction's general handler is then called.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>

#include "vm/jit/translate/tracker.h"
#include "vm/jit/translate/translate.h"

namespace minphp::jit {

// Where a value is: in a slot of the state, or else in memory.
struct Cell {
  std::uint32_t slot = 0;
  Address at;
  Area area = Area::Unknown;
  Types types = types::any;  // that it may have, in memory
  Id reference = 0;          // whose value it is
};

// A value that an instruction looks at. It has no count of its own.
struct Operand : Datum {
  // The numbers of A, B, C and the item are those of Seen::Operand.
  static constexpr std::uint16_t first_listed = 4;

  Cell cell;                    // none for a constant
  std::uint32_t temporary = 0;  // the slot that the instruction consumes
  Types seen = 0;
  std::uint16_t number = 0;  // among the instruction's operands
  const Value* literal = nullptr;
  bool is_converted = false;  // it was an int, and is now a float
};

enum class Outcome : std::uint8_t {
  Next,         // what it has dropped is released, and the next instruction follows
  Ended,        // it has said what follows
  Unsupported,  // it has made only checks
};

// The questions of takes_case(), each with an index of its own.
enum class Question : std::uint8_t { Type, Reference, Class, Function, Layout, Shape, Status, Yield, Flags, Quick };

class Translator : public Tracker {
 public:
  // How a loop's version must differ from the state that first reaches it.
  struct Widening {
    struct OfSlot {
      Types types = 0;
      Types stored = 0;
      bool varies = false;
      bool extra_varies = false;
      bool is_owned = false;
      bool is_in_memory = false;
      bool forgets_class = false;
    };
    std::vector<OfSlot> slots;
    bool has_real_frames = false;
  };
  using Widenings = std::unordered_map<std::string, Widening>;

  Translator(Vm& engine, CodeCache& code_cache, Translation& result, Findings& found, Widenings& widenings,
             TranslationOptions options);
  // False if it must be tried again.
  bool run(const Frame& sample);

  // translator.cpp: what follows an instruction
  [[nodiscard]] Instruction& pc() { return *top().pc; }
  Instruction* next() { return &pc() + length_of(pc()); }
  Function& function() { return *top().function; }
  // Whether the innermost frame is the one that the region has been entered with.
  [[nodiscard]] bool is_in_own_frame() const { return state.stack.size() == 1; }
  // It first releases what has been dropped.
  Outcome go_to(Instruction* target);
  // Has the instruction done again, without the case.
  Outcome go_again(Question question, std::uint32_t index);
  // Runs each of the two in a state of its own.
  Outcome fork(Test test, absl::FunctionRef<void()> if_true, absl::FunctionRef<void()> if_false,
               bool prefers_false = false);
  Outcome leave(Exit::Reason reason);
  Outcome divert(Service service, Id first = 0, Id second = 0);
  // For JumpToCode and its kin.
  void transfer(Code code, Id door, std::array<Id, ir::door_parameter_count> passed,
                ir::BlockId comes_back_at = ir::no_block);
  // Goes on at a door whose first parameter is the innermost frame, after a flush. It gives the parameters.
  std::array<Id, ir::door_parameter_count> come_back_at(ir::BlockId door);
  // Whether the region can afford so many more inlined instructions, which it then counts.
  bool affords(std::size_t instructions);
  [[nodiscard]] bool may_keep_things() const {
    return !options_.is_frugal && graph.nodes.size() < plenty_of_nodes && state.things.size() < 48;
  }
  // Where the profiler must be able to tell one function from the next.
  void let_profiler_look();

  // checks.cpp
  // An exit that has the interpreter do the instruction.
  ir::ExitId exit_here(Exit::Reason reason = Exit::Reason::Check);
  void expect(Test test, Exit::Reason reason = Exit::Reason::Check);
  // As expect(), for a check whose inputs change although what it proves does not.
  void expect_firmly(Test test);
  void expect_type(Datum& datum, Types types);
  // For C++ that either does its work, or does nothing and gives 0.
  void expect_done(Id outcome);
  // From here on, the instruction's checks lead to its handler instead of an exit, since they are known to fail.
  void foresee_failure() { foresees_failure_ = true; }
  Id compute_checked(Code code, Id x, Id y);
  bool takes_case(Question question, std::uint32_t index, Test test);
  // As takes_case(), but the last case is expected.
  bool takes_case(Question question, std::uint32_t index, Test test, bool is_last);
  [[nodiscard]] bool has_rejected(Question question, std::uint32_t index) const;
  // Whether the flag is false, which the code then relies on.
  bool assume_false(const bool& flag);
  // If so, code that suits all cases is better than code that may have to be compiled again.
  [[nodiscard]] bool is_hasty() const { return options_.is_hasty; }
  [[nodiscard]] bool may_guess() const { return !region.entry->forbids_guessing; }

  // operands.cpp
  // Each gives nothing unless the value may be one of the `allowed`, and otherwise makes sure that it is.
  std::optional<Operand> a(Types allowed = types::plain) { return operand(pc().kind_a(), pc().a, Seen::A, allowed); }
  std::optional<Operand> b(Types allowed = types::plain) { return operand(pc().kind_b(), pc().b, Seen::B, allowed); }
  std::optional<Operand> c(Types allowed = types::plain) { return operand(pc().kind_c(), pc().c, Seen::C, allowed); }
  std::optional<Operand> listed(std::size_t position, Types allowed = types::plain);
  // The element or the property in the cell.
  std::optional<Operand> item(Cell cell, Types allowed = types::plain) {
    return look_at(cell, seen->types[Seen::Item], Seen::Item, allowed);
  }
  // What is in the slot itself, even if that is a reference or a place.
  Operand in_slot(std::uint32_t slot, Types seen_types, std::uint16_t number, bool is_consumed);
  std::optional<Operand> look_at(Cell cell, Types seen_types, std::uint16_t number, Types allowed);
  // The cell that an alias or a place leads to, or else the slot's own.
  std::optional<Cell> cell_of(std::int32_t offset, Types seen_types);
  Operand constant_operand(const Value& value);
  // What the profile has for the operand with this number.
  Types seen_at(std::uint16_t number) {
    return seen[number < Operand::first_listed ? 0 : info_of(pc().op).cache_words + (number / 4)].types[number % 4];
  }
  // Makes sure of one type among the `handled`, in which the two bools count as one. False if it has none of them.
  bool narrow(Operand& operand, Types handled);
  // The value, with a count of its own or borrowed. A temporary is consumed.
  Datum take(const Operand& operand);
  // As take(), for the C of an assignment, which may have to stay.
  Datum take_assigned(const Operand& operand) {
    return pc().has(Instruction::keeps_result) && operand.cell.slot == operand.temporary ? copy(operand)
                                                                                         : take(operand);
  }
  void consume(const Operand& operand);
  // Makes sure that no typed property shares the cell.
  void expect_untyped(const Cell& cell);
  // Stores over the value that `old` has looked at, and drops that.
  void replace(const Operand& old, const Datum& datum);
  // Fills a temporary that is not in use.
  void set_temporary(std::int32_t offset, const Datum& datum);
  // Assigns to A, and goes on at `target`, or with the next instruction. It can come after the first phase.
  Outcome give(const Datum& datum, Instruction* target = nullptr);

  // handlers.cpp
  Outcome call_handler();

 private:
  static constexpr std::size_t plenty_of_nodes = 12'000;

  using Position = absl::InlinedVector<const Instruction*, 6>;  // in each frame, from the outermost
  using Answers = absl::InlinedVector<std::pair<std::uint32_t, bool>, 2>;
  // A path that has come to an instruction. Its block is still open.
  struct Path {
    State state;
    ir::BlockId block;
    Answers answers;
  };
  // The start of a block that paths are merged in.
  struct Version {
    enum class Part : std::uint8_t { Tag, Payload, Extra, Address, Id, WalkId };
    struct Parameter {
      std::uint32_t index;  // of a slot or a thing
      Part part;
    };
    State state;
    ir::BlockId block;
    std::vector<Parameter> parameters;
    std::vector<std::uint32_t> differing;  // the slots that a path may have otherwise
  };

  // translator.cpp
  void start(const Frame& sample);
  [[nodiscard]] bool have_each_decided(std::span<const Path> paths) const;
  void queue(bool is_for_handler, Answers answers = {});
  void resume(Path&& path);
  Path suspend() { return {std::move(state), Builder::current(), {}}; }
  [[nodiscard]] Position position() const;
  void translate_path(bool is_for_handler);
  void translate_instruction(bool is_for_handler);

  // checks.cpp
  void guard_with(Test test, ir::ExitId exit);

  // operands.cpp
  std::optional<Operand> operand(OperandKind kind, std::int32_t offset, std::uint16_t which, Types allowed);
  Datum peek_tag(const Cell& cell);
  void learn_cell(Cell& cell, Datum& datum, Types types);
  Outcome give_to(Cell cell, Types seen_types, Instruction* target);

  // merges.cpp
  [[nodiscard]] std::string shape_key() const;
  void reconcile(std::vector<Path>& paths);
  std::vector<Path> merge(std::vector<Path> paths);
  Path merge_alike(std::span<Path> paths);
  Version make_version(std::span<const Path> paths, const Widening* widening);
  bool connect(const Version& version, Widening* widening);
  bool fit_slot(std::uint32_t index, const Version& version, Widening::OfSlot& widened);

  // loops.cpp
  // False if the path has joined a version that was there before.
  bool enter_loop();
  void go_to_entry();
  [[nodiscard]] bool keeps_loop_in_memory(const Liveness::Loop& loop);
  void check_loop_slots(const Version* version);
  Widening first_widening();

  const TranslationOptions options_;
  Translation& result_;
  Widenings& widenings_;
  std::map<std::pair<Position, bool>, std::vector<Path>> waiting_;  // by place, and whether they are for its handler
  std::unordered_map<std::string, Version> versions_;
  std::map<Position, int> version_counts_;
  std::vector<Path> other_cases_;
  Answers answers_;
  std::size_t inlined_ = 0;
  bool goes_on_ = false;  // the state is that of a path which has come to an instruction, and has yet to be queued
  bool foresees_failure_ = false;
  bool fits_ = true;
};

// The types that code should be made for, if these have been seen: both tags of a string, and both bools.
constexpr Types grouped(Types seen) {
  for (const Types group : {types::boolean, types::string, types::array}) seen |= (seen & group) != 0 ? group : 0;
  return seen & ~types::direct;
}
// The lowest of the groups.
constexpr Types first_group(Types some) { return grouped(some & -some) & some; }
// What is worth making sure of, among the `allowed`. A value of many types is cheaper left unknown than told apart.
constexpr Types worth_checking(Types seen, Types allowed) {
  constexpr Types scalars = types::without_payload | types::number;
  const Types expected = grouped(seen) & allowed;
  if (expected == 0) return allowed;
  return expected == first_group(expected)      ? expected
         : types::are_within(expected, scalars) ? scalars & allowed
                                                : allowed;
}

}  // namespace minphp::jit
