// The verifier's second pass: what each temporary may hold before each instruction.
//
// It follows all paths until nothing changes, keeping for each temporary the set of things that it may hold. Then:
//
// - An instruction finds in a temporary, on every path, the kind of thing that it reads: a value, a callee, a walk.
// - A temporary that may own a count is neither overwritten nor left behind by a return. Only unwinding releases those.
//
// A finally block is a subroutine. Its caller goes on with its own temporaries, not with those of the other callers.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "lang/bytecode/compiled_file.h"

namespace minphp {

struct Flaw {
  std::size_t word;  // the instruction's first
  std::string problem;
};

// The function must have passed the first pass.
std::optional<Flaw> find_flaw_in_temporaries(const FunctionCode& function);

}  // namespace minphp
