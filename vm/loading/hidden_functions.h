// Hidden functions
//
// Some of the engine's own work is a loop around calls of the script's code: array_map(), or a foreach over an
// Iterator. Written in C++, each of those calls would start a dispatch loop, and a coroutine that suspended in one
// would keep a native stack. So such loops are written in PHP, and run as frames like any other. The JIT compiles them,
// and the collector sees all that they hold.
//
// Scripts cannot see their frames: a trace, a warning or a check of strict types passes over them.
//
// A hidden function is compiled when an engine first needs it. It has a copy for each *partner*, the function that it
// calls, so that its inline caches and machine code meet only that one.
#pragma once

#include <span>
#include <string_view>

#include "vm/builtins/call.h"

namespace minphp {

// A constant of static storage.
struct HiddenFunction {
  std::string_view source;  // the declaration of one function
};

// The copy that lives as long as `partner` does.
Function& hidden_copy(Vm& vm, const HiddenFunction& hidden, Function& partner);

// Whether continue_in() can pass the callback: it takes all its arguments by value, and is not made by __call.
bool suits_hidden_function(const Callable& callback);

// For a built-in, which then returns at once: the hidden function goes on with its work, and gives its result. The
// built-in's frame stays beneath, for traces.
//
// The function's first parameter can be called as `callback`, for which it needs the second. The rest take `arguments`.
Failed continue_in(const Call& call, const HiddenFunction& hidden, const Callable& callback,
                   std::span<Value> arguments);

}  // namespace minphp
