// An engine's random numbers
//
// There are two kinds. mt_rand(), shuffle() and their like share one generator, which a script can seed, and which must
// then draw exactly what PHP draws. Salts, keys and masks come straight from the operating system, or from the host
// if that has given a source.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "vm/sdk/builtin.h"

namespace minphp {

// std::mt19937 will not do: it lacks the flawed variant that MT_RAND_PHP selects, and hides its state.
struct MersenneTwister {
  enum class Variant : std::uint8_t { Standard, Flawed };

  void seed(std::uint32_t seed);
  void twist();
  [[nodiscard]] bool is_used_up() const { return position == words.size(); }
  // It must not be used up.
  std::uint32_t take() {
    std::uint32_t word = words[position++];
    word ^= word >> 11;
    word ^= (word << 7) & 0x9d2c'5680U;
    word ^= (word << 15) & 0xefc6'0000U;
    return word ^ (word >> 18);
  }

  std::array<std::uint32_t, 624> words{};
  std::size_t position = 0;
  Variant variant = Variant::Standard;
};

// How the flawed variant maps a word to a range.
std::int64_t scale_with_bias(std::uint32_t word, std::int64_t lowest, std::int64_t highest);

// The twister behind mt_rand, shuffle and array_rand. Get it with vm.state<RandomGenerator>().
class RandomGenerator final : public PlainState<RandomGenerator> {
 public:
  using Variant = MersenneTwister::Variant;

  // Seeded by the system, for which the host may stand in.
  explicit RandomGenerator(Vm& vm);

  void seed(std::uint32_t seed, Variant variant);
  void seed_from_system(Variant variant);
  // Unless the script has chosen the seed, a child must not draw the same numbers as its parent.
  void forked() override {
    needs_seed_ = is_seeded_by_system_;
    if (needs_seed_) twister_.position = twister_.words.size();
  }
  // Nor must each call after a checkpoint.
  void go_back(Vm& vm) override {
    PlainState::go_back(vm);
    forked();
  }
  [[nodiscard]] Variant variant() const { return twister_.variant; }

  std::uint32_t next() {
    if (twister_.is_used_up()) [[unlikely]] {
      twist();
    }
    return twister_.take();
  }

  // Uniform from `lowest` to `highest`, both included, and the very number that PHP draws.
  std::int64_t between(std::int64_t lowest, std::int64_t highest);

 private:
  void twist();

  Vm* vm_;
  MersenneTwister twister_;
  bool is_seeded_by_system_ = false;
  bool needs_seed_ = false;  // before the next draw, as a new generator would
};

// Fills `bytes` from the system's secure source, or the host's own. False, with a Random\RandomException, if that
// fails.
bool fill_securely(Vm& vm, std::span<char> bytes);

}  // namespace minphp
