// One generation of an engine's machine code, with the records that go with it.
//
// Blocks jump straight into each other, so code is evicted all at once: the cache is retired, a new one takes its
// place, and what is still hot is compiled again. Retired code that is running goes on until its next stub or safe
// point, and is unmapped once nothing can return into it.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <map>
#include <unordered_set>
#include <vector>

#include "vm/engine/vm.h"
#include "vm/jit/records.h"
#include "vm/jit/x64/code_memory.h"

namespace minphp {

// A question about classes, with the latest answers.
struct ClassTest {
  static constexpr std::size_t size = 64;

  std::array<std::uintptr_t, size> answers{};  // by a class's number: its address, plus 1 if it fails
  std::function<bool(const Class&)> passes;
};

// Code that all blocks share. Those of any cache can finish what those of another have begun.
struct Trampolines {
  decltype(MachineCode::enter) enter;
  const void* exit;       // returns `exit_pc` from `enter`
  const void* stop;       // returns null
  const void* transfer;   // goes on with what a handler has given in rax
  const void* callee;     // the same, but a frame that the handler has pushed will return to the code in rdx
  const void* builtin;    // calls finish_builtin() with rsi, rdx and r9
  const void* come_back;  // goes on with `returning`
  const void* stub;       // compiles the target of the stub whose number is pushed
};

class CodeCache {
 public:
  explicit CodeCache(Vm& vm);
  CodeCache(const CodeCache&) = delete;
  CodeCache& operator=(const CodeCache&) = delete;
  ~CodeCache();

  void give_records(Function& function);
  void add_version(const Stub& stub, const void* code);
  std::uint32_t add_stub(const Stub& stub);
  // What the code points at, or compares pointers with, must not be freed and its address used again.
  void hold(CodeUnit* unit);
  void hold(const StringData& name);
  // Charges the heap for what has been added.
  void settle_charge();
  [[nodiscard]] std::size_t bytes() const { return charged_; }
  [[nodiscard]] bool has_room() const;

  // Leaves no function with a way into the code, and frees the records.
  void retire();
  [[nodiscard]] bool is_retired() const { return is_retired_; }
  [[nodiscard]] Instruction* instruction_of_retired_stub(std::uint32_t number) const { return retired_stubs_[number]; }
  // False if a native stack may still return into the code. Otherwise no frame or generator leads there any more.
  bool cut_last_ways_in();

  CodeMemory memory;
  Trampolines trampolines{};
  std::deque<Stub> stubs;
  std::map<const void*, ClassTest> class_tests;
  std::uint64_t blocks = 0;

 private:
  struct Compiled {
    Compiled(Vm& vm, Function& of) : function(&of), records(vm, of) {}
    Function* function;
    JitRecords records;
  };

  [[nodiscard]] bool is_returned_into(const char* activation) const;

  Vm& vm_;
  std::deque<Compiled> compiled_;
  std::size_t record_bytes_ = 0;
  std::vector<Instruction*> retired_stubs_;
  std::unordered_set<CodeUnit*> units_;
  std::map<const StringData*, String> names_;
  std::size_t charged_ = 0;
  bool is_retired_ = false;
};

// trampolines.cpp
Trampolines write_trampolines(CodeCache& cache);

}  // namespace minphp
