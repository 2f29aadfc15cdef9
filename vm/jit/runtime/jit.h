// One engine's JIT: when it observes, when it compiles, and the ways in and out of compiled code.
//
// - A function is *hot* after a few samples of the budget, or many entries from C++ or from compiled code. From then on
//   the interpreter hands it over.
// - Where there is no code yet, the runtime *observes*; see vm/jit/profile/profile.h. That is several times slower than
//   the interpreter, so an entry is compiled after a few dozen visits.
// - Each exit is a loss. When a region's recent losses have come to what compiling it cost, it is compiled again, with
//   what the observer has seen since. An exit that is rare enough never comes to that.
// - After the first few, regions are compiled in haste. One that many samples then fall in is compiled again with care.
// - A young script may spend only a small share of its time on all this, since it may be about to end.
#pragma once

#include "vm/jit/cache/code_cache.h"

namespace minphp::jit {

// What compiled code is to go on with: a door, or else the instruction that a handler would give.
struct Onward {
  const void* door = nullptr;
  Instruction* pc = nullptr;
  RawValue value{};  // for a door that takes one
};

class Jit final : public LastingState {
 public:
  struct Counters {
    std::uint64_t regions = 0;
    std::uint64_t recompiled = 0;
    std::uint64_t discarded = 0;  // because an assumption has failed
    std::uint64_t bytes = 0;
    std::uint64_t evictions = 0;
    std::uint64_t exits = 0;
    std::uint64_t observed = 0;  // instructions
    std::uint64_t left_for_cold_code = 0;
    std::uint64_t left_for_lack_of_room = 0;
    std::int64_t compiling_nanoseconds = 0;
    std::map<std::string, std::uint64_t> handler_calls;  // by instruction and place, if they are to be shown
    std::map<std::string, std::uint64_t> exits_taken;    // the same
  };

  explicit Jit(Vm& engine);
  ~Jit() override;

  // observer.cpp
  // Adds to the function's heat, and says whether it is hot.
  static bool heat_up(const Vm& vm, Function& function, std::uint32_t heat);
  // Goes on after whatever has given `pc`, as a handler does: it unwinds, serves safe points and observes, until there
  // is compiled code or the interpreter is to take over. With `must_step`, it runs that instruction itself.
  // On a detour from compiled code, it observes only for as long as it sees something new.
  Onward go_on(Instruction* pc, bool must_step = false, bool is_detour = false);
  // Runs the instruction in the innermost frame.
  Onward step(Instruction* pc);
  // For the result of a frame that has been popped, and had these flags.
  Onward deliver(std::uint32_t flags, RawValue result);
  // For a function that compiled code has called, and that has no door.
  Onward start();
  // For a generator that compiled code has resumed, and that has no door.
  Onward resume(RawValue sent);
  Onward leave_to_interpreter(Instruction* pc);

  // compiling.cpp
  // Counts a visit, and gives the entry's code, which it compiles when that is due. It may be null.
  const void* visit(Entry& entry);
  // For an exit that has been taken, and has led to so many observed instructions.
  void count_loss(Exit& exit, std::uint64_t observed);
  // For a safe point that has fallen in the region.
  void count_sample(Region& region);
  // Whether the script has run long enough to afford more observing and compiling.
  bool can_afford_more();

  // jit.cpp
  // Retires the cache, unless the system has no room for another.
  void discard_code();
  [[nodiscard]] std::size_t bytes() const;
  void shut_down(Vm& engine, ShutdownPhase phase) override;
  void keep_house(Vm& engine) override;
  void entry_ended(Vm& engine, EntryEnd end) override;
  void drop_caches(Vm& engine) override;

  Vm& vm;
  const std::unique_ptr<Machine> machine;
  std::unique_ptr<CodeCache> cache;
  Counters counters;
  const bool shows_counters;

 private:
  // observer.cpp
  // Null if the frame's function is left to the interpreter.
  Profile* profile_to_observe(bool has_followed);
  const void* code_at(Profile& profile, Instruction* pc, bool has_arrived);

  // compiling.cpp
  void compile(Entry& entry);
  void note_lack_of_room();
  void name_for_perf(const Entry& entry, std::size_t bytes);

  // jit.cpp
  void show_counters() const;
  void free_retired();

  std::vector<std::unique_ptr<CodeCache>> retired_;
  std::uint32_t tries_to_free_ = 0;
  std::int64_t started_at_;      // on the monotonic clock
  std::int64_t full_since_ = 0;  // the same; 0 while the cache has had room
  std::uint32_t refusals_ = 0;
  std::uint32_t hot_functions_ = 0;
  std::int64_t samples_ = 0;    // that have fallen in compiled code
  std::int64_t allowance_ = 0;  // in nanoseconds, as it was last worked out
  std::uint32_t times_asked_ = 0;
  bool is_due_for_eviction_ = false;
  std::string perf_map_;
  const bool shows_ir_;
  const bool shows_code_;
  const bool writes_perf_map_;
};

// services.cpp
extern const Services services;

}  // namespace minphp::jit
