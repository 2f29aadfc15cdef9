// Regions, their entries and their exits
//
// A *region* is the machine code for all that has been seen to follow from one *entry*: the start of a function, the
// header of a loop, or wherever else the runtime has often had to go on. Callees and generators may be inlined in it.
//
// Compiled code keeps values in registers, and leaves out frames, objects and counts. So wherever it may have to stop,
// it has an *exit*, whose steps *settle* the engine: they make all that as the interpreter would have it.
#pragma once

#include <vector>

#include "vm/jit/profile/profile.h"

namespace minphp::jit {

struct Region;

struct Entry {
  enum class Kind : std::uint8_t {
    Start,       // of a call. Only the parameters and the captures need be in the frame.
    Middle,      // before `pc`
    Resumption,  // of the yield at `pc`, whose result comes borrowed
  };

  const void* code = nullptr;  // compiled code reads it
  Profile* profile;
  Instruction* pc;
  Kind kind;
  Region* region = nullptr;
  std::uint32_t visits = 0;  // by the observer, while there is no code
  std::uint32_t call = 0;    // of its function, in which those of a loop's header were
  std::uint32_t compilations = 0;
  bool deserves_care = false;  // see TranslationOptions::is_hasty
  // What its regions have learned not to do.
  bool forbids_hoisting = false;
  bool forbids_guessing = false;  // that a closure or a generator is the one that it was; see Likeness
};

// How a new object or array starts. Compiled code and exits both make them from it.
struct Blueprint {
  struct Word {
    std::int32_t offset;  // from the Counted header
    std::uint64_t bits;
    bool is_own_address;  // `bits` is then an offset too
  };

  std::uint32_t bytes = 0;
  std::uint32_t state_bytes = 0;  // before the header
  std::vector<Word> words;
  bool has_id = false;
  std::uint32_t* holders = nullptr;  // the count of a record's shape
};

struct Step {
  // Where a value is: a register or a spill, one of the things that the steps make, or one of the region's constants.
  using Operand = std::uint16_t;
  static constexpr Operand first_float = 32;
  static constexpr Operand first_spill = 64;
  static constexpr Operand first_thing = 256;
  static constexpr Operand first_constant = 512;
  static constexpr std::uint8_t most_things = 255;  // and this is the number of a spare one
  // Until the registers are known, an operand from `first_constant` on is a position among the exit's values instead.

  enum class Kind : std::uint8_t {
    PushFrame,   // `thing` is a new frame of `offset` bytes
    MakeBlock,   // `thing` is made from the Blueprint x, with the id y, and has the count `offset`
    Store,       // x goes to `thing` + `offset`, in `width` bytes
    StoreValue,  // the same for the payload x and the tag y
    Locate,      // `thing` is x + `offset`
    Retain,      // the payload x, if the tag y is counted
    Drop,        // the value is yet to be released
    DropId,      // the id x is yet to be given back
    GiveBackId,  // the id x is free
    Result,      // the value that the sequel hands on
  };

  Kind kind;
  std::uint8_t thing = 0;
  std::uint8_t width = 8;
  Operand x = first_thing;
  Operand y = first_thing;
  std::int32_t offset = 0;
};

struct Exit {
  enum class Reason : std::uint8_t {
    Check,    // the instruction has met what it was not compiled for
    Guess,    // see Entry::forbids_guessing
    Hoisted,  // a check from the loop that starts here
    Unseen,   // the instruction had not run
    Release,  // only if a destructor is due
    Builtin,  // only if the pure built-in raises something
    Step,     // only if the safe point has work to do
    End,      // the region has grown large enough
  };
  // What happens once the engine is settled, and the dropped values have been released.
  enum class Sequel : std::uint8_t {
    GoOn,           // at `next`
    Give,           // the instruction assigns the Result to its A, and then `next` follows
    Return,         // the innermost frame returns the Result, and has begun to release what it holds
    ReturnEmptied,  // the same, once it has released its closure too
    EndGenerator,   // the innermost frame is a generator's that has finished, and has begun to release what it holds
  };

  Region* region = nullptr;
  Instruction* next = nullptr;
  Profile* profile = nullptr;  // of the innermost frame
  Instruction* instruction = nullptr;
  std::uint32_t first_step = 0;
  std::uint32_t taken = 0;
  std::uint16_t step_count = 0;
  std::uint8_t frame = 0;                       // the thing that is the innermost frame
  std::uint8_t news = 0;                        // of the instruction, when it was compiled
  Seen::Trouble trouble = Seen::Trouble::None;  // the same
  bool has_been_forced = false;                 // by a stress test
  Reason reason = Reason::Check;
  Sequel sequel = Sequel::GoOn;
};

struct Region {
  Entry* entry = nullptr;
  std::vector<Exit> exits;
  std::vector<Step> steps;
  std::vector<std::uint64_t> constants;
  // Compiled code reads it before it relies on an assumption.
  bool assumptions_hold = true;
  bool is_hasty = false;
  bool could_be_better = false;  // with care: it is hasty, or has inlined less in order to stay small
  std::uint32_t samples = 0;
  // In nanoseconds: what compiling it took, and what its exits have lately cost.
  std::int64_t cost = 0;
  std::int64_t losses = 0;
  // On the monotonic clock.
  std::int64_t compiled_at = 0;
  std::int64_t last_exit_at = 0;
};

}  // namespace minphp::jit
