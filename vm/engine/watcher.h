// Watched code
//
// A debugger must hear of every instruction, yet an engine without one must test for nothing. So it marks the engine's
// own copies of the instructions with a variant that no quick case has, and those go to the Watcher instead. A function
// is marked as a whole or not at all, because a quick case may feed its result to the next instruction's.
//
// The Watcher is the host's (Host::watcher), so nothing that resets a script's state reaches it.
#pragma once

#include <cstdint>

#include "vm/model/frame.h"

namespace minphp {

class Watcher {
 public:
  static constexpr std::uint8_t variant = Instruction::compiled_variant + 1;
  // For an instruction at which a line starts.
  static constexpr std::uint8_t line_variant = variant + 1;

  // The function has just got its own instructions.
  virtual void prepared(Function& function) = 0;
  // Carries out a marked instruction of the innermost frame, and gives what a handler does.
  virtual Instruction* run(Instruction* pc) = 0;
  // The pending failure is about to be unwound from the innermost frame, or further from there.
  virtual void unwinding() = 0;

 protected:
  ~Watcher() = default;
};

}  // namespace minphp
