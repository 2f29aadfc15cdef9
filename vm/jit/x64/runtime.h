// Lazy basic-block versioning over the interpreter's own frames.
//
// A block is compiled when it is first reached, for the types that its values have then. Every value is always in its
// slot, so any instruction boundary can go back to the interpreter, and whatever has no quick form calls its handler.
//
// This class is one engine's compiled code: when to compile, which version a jump goes to, and the ways in and out.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "vm/jit/x64/code_cache.h"
#include "vm/model/inline_caches.h"

namespace minphp {

class Jit final : public ModuleState {
 public:
  struct Counters {
    std::uint64_t functions = 0;
    std::uint64_t blocks = 0;
    std::uint64_t bytes = 0;
    std::uint64_t evictions = 0;
    std::uint64_t failed_guards = 0;  // that led to another version
    std::uint64_t left_for_cold_code = 0;
    std::uint64_t left_to_fill_caches = 0;
    std::uint64_t left_for_lack_of_room = 0;
    std::map<std::string, std::uint64_t> handler_calls;  // by instruction and place, if they are to be shown
  };

  explicit Jit(Vm& engine);
  ~Jit() override;

  // Adds to the function's heat, and says whether it is to be compiled.
  static bool heat_up(const Vm& vm, Function& function, std::uint32_t heat);
  // Runs from `pc` for as long as there is compiled code, and gives what a handler does.
  Instruction* run(Instruction* pc, bool is_carried);
  // The version that a jump with these facts goes to. If there is none yet, `facts` become those to compile it for.
  const void* find_version(const Function& function, const Instruction* pc, Facts& facts) const;
  // Retires the cache, unless the system has no room for another.
  void discard_code();
  [[nodiscard]] std::size_t bytes() const;

  // What the trampolines call. Each gives the code to go on with.
  static const void* transfer(Vm* vm, Instruction* pc);
  static const void* hit_stub(Vm* vm, Frame* frame, std::uint32_t number, CodeCache* cache);
  // For a built-in that has failed, asked for a switch or done something else unusual. `back` is the code that takes
  // its result after a switch, and `back_from_hidden` what a hidden function that goes on with its work returns to.
  static const void* finish_builtin(Vm* vm, const void* back, Frame* frame, Value* result, bool is_carried,
                                    const void* back_from_hidden);

  void shut_down(Vm& engine, ShutdownPhase phase) override;
  void keep_house(Vm& engine) override;
  void entry_ended(Vm& engine, EntryEnd end) override;
  void drop_caches(Vm& engine) override;

  Vm& vm;
  std::unique_ptr<CodeCache> cache;
  Counters counters;
  Instruction* exit_pc = nullptr;
  struct {
    const void* code;
    std::int64_t payload;
    Tag tag;
  } returning{};
  const bool shows_code;
  const bool shows_counters;

 private:
  void give_records(Function& function);
  const void* entry_at(Instruction* pc);
  [[gnu::noinline]] const void* make_entry(Instruction* pc);
  bool may_compile();
  // Null if the interpreter must go on instead.
  const void* compile(Stub& stub);
  void patch(Stub& stub, const void* code);
  const void* leave_to(Instruction* pc);
  void show_counters() const;
  void name_for_perf(const Stub& stub, std::uint32_t start);

  void note_lack_of_room();
  void free_retired();

  std::vector<std::unique_ptr<CodeCache>> retired_;
  std::uint32_t tries_to_free_ = 0;
  std::int64_t full_since_ = 0;  // on the monotonic clock; 0 while the cache has had room
  std::uint32_t refusals_ = 0;
  bool is_due_for_eviction_ = false;
  std::string perf_map_;
  const bool writes_perf_map_;
};

}  // namespace minphp
