// For --detect-races: rewrites a syntax tree so that each use of a global or a static reports itself. Code that is
// compiled without the option has no trace of this.
//
// The names and keys of a path become calls that give their argument back, so the path can still be assigned to:
//   self::$rows[$id]   becomes   self::${root(site, kind, 'rows', self::class)}[access(site, how, key(site, $id))]
#pragma once

#include <cstdint>
#include <string_view>

#include "lang/compiler/compile.h"

namespace minphp::race_hooks {

enum class Root : std::uint8_t {
  Global,
  ScriptVariable,  // a global, unless the file was included from a function
  StaticVariable,
  StaticProperty,
};
enum class Use : std::uint8_t { Read, Write, Append };

// stdlib/concurrency/coroutine/races.cpp has these functions.
inline constexpr std::string_view root_function = "Minphp\\Races\\root";
inline constexpr std::string_view key_function = "Minphp\\Races\\key";
inline constexpr std::string_view property_function = "Minphp\\Races\\property";
inline constexpr std::string_view access_function = "Minphp\\Races\\access";

void insert(SyntaxTree& tree, CompileEnvironment& environment);

}  // namespace minphp::race_hooks
