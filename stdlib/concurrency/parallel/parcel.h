// A copy of a value that belongs to no engine, and so can cross between threads. Unlike serialize(), it takes closures,
// refuses what it would lose, and follows objects and references without recursion.
//
// The bytes are the root value, and then the contents of each object and reference in the order of their first mention.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_set>

#include "vm/sdk/builtin.h"

namespace minphp::parallel {

using Parcel = std::string;

// Only a job's engine has this: the caller's files that it has met. Their code is all that a parcel may take back.
struct BorrowedCode final : LastingState {
  std::unordered_set<const CompiledFile*> files;
};

// Each can run PHP code, and fails with an Error for what cannot be copied.
Parcel pack(Vm& vm, const Value& value);
Value unpack(Vm& vm, std::string_view parcel);

// The rest is for those two.

enum class Mark : std::uint8_t {
  Undefined,
  Null,
  False,
  True,
  Int,
  Float,
  String,
  List,
  Map,
  Class,
  Case,
  Shared,  // the string or array that follows gets the next number, once it is whole
  Repeat,  // of a numbered value
  // These get the next number at once.
  Reference,
  Object,
  Closure,
};

// How a closure's function is found again.
enum class Origin : std::uint8_t { Code, Name };

// Two engines may know different classes by one name. Slots can be copied between those whose layouts are equal.
std::string layout_of(const Class& klass);
// Whether its instances travel as what __serialize() gives.
bool packs_itself(const Class& klass);
Failed refuse_copy(Vm& vm, std::string_view what, std::string_view detail = {});

}  // namespace minphp::parallel
