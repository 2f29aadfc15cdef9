// One engine's compiled code: when to compile, which version a jump goes to, and the ways in and out.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "vm/interpreter/caches.h"
#include "vm/jit/native_code.h"
#include "vm/jit/x64/code_memory.h"
#include "vm/vm.h"

namespace minphp {

// A question about classes, with the latest answers.
struct ClassTest {
  static constexpr std::size_t size = 64;

  std::array<std::uintptr_t, size> answers{};  // by a class's number: its address, plus 1 if it fails
  std::function<bool(const Class&)> passes;
};

class Jit final : public ModuleState {
 public:
  // Code that all blocks share.
  struct Trampolines {
    decltype(Vm::enter_compiled) enter;
    const void* exit;       // returns `exit_pc` from `enter`
    const void* stop;       // returns null
    const void* transfer;   // goes on with what a handler has given in rax
    const void* callee;     // the same, but a frame that the handler has pushed will return to the code in rdx
    const void* builtin;    // calls finish_builtin() with rsi and rdx
    const void* come_back;  // goes on with `returning`
    const void* stub;       // compiles the target of the stub whose number is pushed
  };
  struct Counters {
    std::uint64_t blocks = 0;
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
  std::uint32_t add_stub(const Stub& stub);

  // What the trampolines call. Each gives the code to go on with.
  static const void* transfer(Vm* vm, Instruction* pc);
  static const void* hit_stub(Vm* vm, Frame* frame, std::uint32_t number);
  // For a built-in that has failed, asked for a switch or done something else unusual. `back` is the code that takes
  // its result after a switch.
  static const void* finish_builtin(Vm* vm, const void* back, Frame* frame, Value* result, bool is_carried);

  void shut_down(Vm& engine, ShutdownPhase phase) override;

  Vm& vm;
  CodeMemory memory;
  Trampolines trampolines{};
  std::deque<Stub> stubs;
  std::map<const void*, ClassTest> class_tests;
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
  // Null if the interpreter must go on instead.
  const void* compile(Stub& stub);
  void patch(Stub& stub, const void* code);
  const void* leave_to(Instruction* pc);
  void show_counters() const;
  void name_for_perf(const Stub& stub, std::uint32_t start);

  std::deque<NativeCode> records_;
  std::string perf_map_;
  const bool writes_perf_map_;
};

// trampolines.cpp
Jit::Trampolines write_trampolines(CodeMemory& memory);

}  // namespace minphp
