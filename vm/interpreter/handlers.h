// The general form of every instruction, which the dispatch loop and compiled code fall back on.
//
// A handler gives the next instruction, in what is then the innermost frame, or null to stop the loop. It may leave a
// failure pending, and its temporaries with it: unwinding releases them.
#pragma once

#include "vm/interpreter/site.h"

namespace minphp {

using Handler = Instruction* (*)(const Site& site);

namespace handlers {
#define MINPHP_OP(name, family, a, b, c, cache, handler, ...) Instruction* handler(const Site& site);
#include "lang/bytecode/opcodes.def"
}  // namespace handlers

// For an instruction with precedes_callee. False if the call that it prepares has no callee.
bool find_callee_early(const Site& site);
inline bool has_callee_first(const Site& site) {
  return (site.pc.mode & precedes_callee) == 0 || find_callee_early(site);
}

// Runs the instruction's handler, and asserts that it has done only what the row's effects allow.
Instruction* checked_handler(const Site& site);

inline constexpr Handler general_handlers[] = {
#ifdef NDEBUG
#define MINPHP_OP(name, family, a, b, c, cache, handler, ...) handlers::handler,
#else
#define MINPHP_OP(...) checked_handler,
#endif
#include "lang/bytecode/opcodes.def"
};

}  // namespace minphp
