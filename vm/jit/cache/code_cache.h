// One generation of an engine's machine code, with the profiles and the records that go with it.
//
// A region that is replaced, or whose assumption fails, only loses its ways in, since frames may still return into it.
// Memory is given back a whole cache at a time: the cache is retired, a new one takes its place, and what is still hot
// is compiled again. Retired code that is running goes on until its next exit or safe point, and is unmapped once
// nothing can return into it.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <unordered_set>

#include "vm/engine/vm.h"
#include "vm/jit/cache/region.h"
#include "vm/jit/code/emitter.h"

namespace minphp::jit {

// A question about classes, with the latest answers.
struct ClassTest {
  static constexpr std::size_t size = 64;
  std::array<std::uintptr_t, size> answers{};  // by a class's number: its address, plus 1 if it fails
  std::function<bool(const Class&)> passes;
  CodeKeeper* keeper = nullptr;
};

// The parts of the runtime that compiled code calls. vm/jit/runtime/services.cpp explains each.
struct Services {
  RegionServices of_regions;
  Service go_on;
  Service step;
  Service call_builtin;
  Service call_pure_builtin;
  Service leave_generator;
  Service take_exit_once;
  const void* (*enter_pushed_frame)(Vm* vm, Frame* caller, std::uintptr_t outcome, const void* door);
  // For the landings.
  Service start;
  Service resume;
  Service come_back;
  Service arrive;
};

// The doors that stand in where there is no compiled code.
struct Landings {
  const void* start = nullptr;      // of a function
  const void* resume = nullptr;     // of a generator
  const void* come_back = nullptr;  // as a frame's `compiled_return`
  const void* go_on = nullptr;      // at a frame's `pc`
};

class CodeCache final : public CodeKeeper {
 public:
  CodeCache(Vm& vm, Machine& machine, const Services& services);
  CodeCache(const CodeCache&) = delete;
  CodeCache& operator=(const CodeCache&) = delete;
  ~CodeCache();

  [[nodiscard]] bool is_usable() const { return landings.go_on != nullptr; }

  Profile& profile_of(Function& function);
  // Each is made when it is first asked for.
  Entry& start_of(Profile& profile);
  Entry& entry_at(Profile& profile, Instruction* pc);
  // For a generator that has stopped at this instruction.
  Entry& resumption_at(Profile& profile, Instruction* pc);

  Region& add_region(std::unique_ptr<Region> region, const void* code);
  // Takes away the entry's code, if that is this region's.
  static void unlink(Region& region);
  // The region is discarded if the flag, which is false, is ever set.
  void assume_false(const bool& flag, Region& region);
  // It gives how many regions that has discarded.
  std::size_t assumption_failed(const bool& flag);

  // What the code points at, or compares pointers with, must not be freed and its address used again.
  void hold(CodeUnit* unit) override;
  // Null for what cannot be made by a blueprint.
  const Blueprint* blueprint_of_object(Class& klass);
  const Blueprint* blueprint_of_closure(Function& function);
  const Blueprint* blueprint_of_generator(const Function& function);
  // With a shape, it is a record.
  const Blueprint* blueprint_of_array(std::uint32_t size, Shape* shape);

  // Charges the heap for what has been added.
  void settle_charge();
  [[nodiscard]] std::size_t bytes() const { return charged_; }
  [[nodiscard]] bool has_room() const;

  // Leaves no function with a way into the code.
  void retire();
  [[nodiscard]] bool is_retired() const { return is_retired_; }
  // False if a native stack may still return into the code. Otherwise no frame or generator leads there any more.
  bool cut_last_ways_in();

  const Services& services;
  CodeMemory memory;
  Trampolines trampolines;
  Landings landings;
  std::map<const void*, ClassTest> class_tests;
  std::int64_t cost = 0;  // of compiling all of it, in nanoseconds

 private:
  Entry& make_entry(Profile& profile, Instruction* pc, Entry::Kind kind);
  [[nodiscard]] bool is_returned_into(const void* innermost) const;

  Vm& vm_;
  Machine& machine_;
  std::deque<Profile> profiles_;
  std::deque<Entry> entries_;
  std::vector<std::unique_ptr<Region>> regions_;
  std::multimap<const bool*, Region*> assumptions_;
  std::map<std::pair<const void*, std::uint32_t>, Blueprint> blueprints_;
  std::unordered_set<CodeUnit*> units_;
  std::size_t record_bytes_ = 0;
  std::size_t charged_ = 0;
  bool is_retired_ = false;
};

}  // namespace minphp::jit
