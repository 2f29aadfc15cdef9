// The JIT's records: what it has compiled of a function, and the exits whose targets it has not compiled yet.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "vm/jit/facts.h"

namespace minphp {

struct JitRecords {
  JitRecords(Vm& vm, const Function& function);

  struct Word {
    const void* entry = nullptr;  // for a frame of which nothing is known
    bool is_jumped_to = false;
    std::uint16_t loop = 0;  // the number, from 1, of the InnerLoop that it is in
    std::uint8_t waits = 0;  // how often compiling it has been put off for the interpreter to fill its cache
  };
  struct Version {
    Facts facts;
    const void* code;
  };

  // An innermost loop that makes no calls. Every jump within it hands on some of its variables in registers.
  struct InnerLoop {
    std::vector<std::int32_t> carried;  // the variables that one round changes and the next one reads
    bool has_homes = false;
    LocalFacts::Registers integers{};
    LocalFacts::Registers floats{};
  };

  std::vector<Word> words;
  std::vector<InnerLoop> loops;
  std::unordered_map<const Instruction*, std::vector<Version>> versions;
  // Other code can reach its variables by name, so what is known of them ends wherever PHP code may run.
  bool is_exposed = false;

 private:
  void add_loop(const Function& function, std::size_t first, std::size_t end);
};

// A jump that compiles its target when it is first taken, and is then patched to go there.
struct Stub {
  enum class Kind : std::uint8_t {
    Jump,      // to a block that others may share
    Continue,  // to an instruction that needs to see its operands
    Retry,     // a guard has failed: the same instruction, for the types that it has now
    General,   // the same instruction, by its handler
  };

  Kind kind;
  std::uint8_t depth = 0;  // how many Retry stubs have led here
  Function* function;
  Instruction* pc;
  Facts facts;
  LocalFacts local;
  std::vector<std::uint32_t> sites;  // where each jump to it ends, in the code memory
  Stub* otherwise = nullptr;         // the jump that follows, if this one is conditional
};

}  // namespace minphp
