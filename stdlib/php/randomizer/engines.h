// Random engines
//
// An engine gives random bits, up to eight bytes at a time, and a Randomizer makes numbers, strings and orders of them.
// The built-in engines are called directly. A script's own is called through its generate() method.
#pragma once

#include <cstdint>
#include <string_view>

#include "vm/sdk/builtin.h"

namespace minphp::random {

struct Bits {
  std::uint64_t word;  // the first byte is the lowest
  std::size_t size;    // in bytes; 0 on failure
};

class Engine : public BuiltinState {
 public:
  virtual Bits generate(Vm& vm) = 0;
  // Whether it is a Mt19937 in the mode MT_RAND_PHP, for which getInt() scales as mt_rand() then does.
  [[nodiscard]] virtual bool is_biased() const { return false; }
  [[nodiscard]] virtual bool is_secure() const { return false; }
};

// Null for an engine that a script has written.
Engine* builtin_engine(Object& object);

// Of the first eight bytes at most.
std::uint64_t little_endian(std::string_view bytes);
// A float from 0 up to 1, from the highest 53 bits.
inline double to_fraction(std::uint64_t word) { return static_cast<double>(word >> 11) * 0x1p-53; }
// PHP's exception for bad data given to __unserialize().
Failed invalid_saved_data(Call& call);

}  // namespace minphp::random
