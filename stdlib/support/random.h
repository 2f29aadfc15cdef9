// An engine's random numbers
//
// There are two kinds. mt_rand(), shuffle() and their like share one generator, which a script can seed, and which must
// then draw exactly what PHP draws. Salts, keys and masks come straight from the operating system.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "vm/sdk/builtin.h"

namespace minphp {

// The Mersenne Twister behind mt_rand, shuffle and array_rand. Get it with vm.state<RandomGenerator>().
// std::mt19937 will not do: it lacks the flawed variant that MT_RAND_PHP selects.
class RandomGenerator final : public PlainState<RandomGenerator> {
 public:
  enum class Variant : std::uint8_t { Standard, Flawed };

  // Seeded by the system.
  RandomGenerator();

  void seed(std::uint32_t seed, Variant variant);
  void seed_from_system(Variant variant);
  // Unless the script has chosen the seed, a child must not draw the same numbers as its parent.
  void forked() override {
    if (is_seeded_by_system_) seed_from_system(variant_);
  }
  // Nor must each call after a checkpoint.
  void go_back(Vm& vm) override {
    PlainState::go_back(vm);
    forked();
  }
  [[nodiscard]] Variant variant() const { return variant_; }

  std::uint32_t next() {
    if (position_ == words_.size()) [[unlikely]] {
      twist();
    }
    std::uint32_t word = words_[position_++];
    word ^= word >> 11;
    word ^= (word << 7) & 0x9d2c'5680U;
    word ^= (word << 15) & 0xefc6'0000U;
    return word ^ (word >> 18);
  }

  // Uniform from `lowest` to `highest`, both included, and the very number that PHP draws.
  std::int64_t between(std::int64_t lowest, std::int64_t highest);

 private:
  void twist();

  std::array<std::uint32_t, 624> words_;
  std::size_t position_ = 0;
  Variant variant_ = Variant::Standard;
  bool is_seeded_by_system_ = false;
};

// Fills `bytes` from the system's secure source. False, with a Random\RandomException, if that fails.
bool fill_securely(Vm& vm, std::span<char> bytes);

}  // namespace minphp
