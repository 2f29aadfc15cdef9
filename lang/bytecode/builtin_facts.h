// What the engine knows of a built-in function besides its signature
//
// The compiler, the interpreter and the JIT treat some built-ins specially: strlen() has an instruction of its own, and
// a function that calls extract() cannot keep its variables in registers. None of them goes by a name, which a script
// may have disabled, shadowed in a namespace or given to a function of its own. They go by these facts, which the
// built-in's row states (vm/model/tables.h) and its run-time Function carries.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lang/bytecode/effects.h"

namespace minphp {

// A built-in whose work some part of the engine knows, and may do without calling it. Synonyms share one.
enum class Intrinsic : std::uint8_t {
  None,

  // A row of opcodes.def names each of these.
  Strlen,
  Count,
  Ord,
  Chr,
  Intdiv,
  Abs,
  Sqrt,
  Min,
  Max,
  IsType,  // of BuiltinFacts::tested_types
  GeneratorCurrent,
  GeneratorKey,
  GeneratorValid,
  GeneratorNext,
  GeneratorSend,

  // The JIT computes these without a frame.
  GetClass,
  ArrayKeyExists,
  Floor,
  Ceil,
  Sin,
  Cos,
  Tan,
  Atan,
  Exp,
  Log,

  // The compiler calls the callback itself.
  CallUserFunc,
  CallUserFuncArray,

  // PHP has an instruction for these only in some cases; see lang/compiler/inlined_calls.cpp.
  FuncGetArgs,
  FuncNumArgs,
  InArray,
  Defined,
  Sprintf,
  ArraySlice,

  SplAutoloadCall,  // which cannot be an autoloader
};

// Empty by default.
struct ArgumentCounts {
  [[nodiscard]] constexpr bool contains(std::size_t count) const { return count >= fewest && count <= most; }
  bool operator==(const ArgumentCounts&) const = default;

  std::uint8_t fewest = 1;
  std::uint8_t most = 0;
};

struct BuiltinFacts {
  [[nodiscard]] constexpr bool has(Effects any) const { return (effects & any) != 0; }
  // Given the same arguments, once they are coerced to the types of its parameters, it gives an identical result or
  // throws the same error, and does nothing else. So a call may be made early, once instead of twice, or without a
  // frame. With `may_warn` it also raises the same diagnostics, which must then be neither lost nor repeated.
  [[nodiscard]] constexpr bool is_pure() const { return (effects & ~(effect::may_throw | effect::may_warn)) == 0; }
  bool operator==(const BuiltinFacts&) const = default;

  Effects effects = effect::of_any_builtin;
  std::uint16_t tested_types = 0;  // a TypeMask
  Intrinsic intrinsic = Intrinsic::None;
  // The calls that PHP's compiler turns into an instruction, and those that it makes "frameless". minphp calls these
  // like any others, but imitates what scripts can see of the difference; see lang/compiler/inlined_calls.cpp.
  ArgumentCounts php_inlines;
  ArgumentCounts php_frameless;
};

}  // namespace minphp
