#include "stdlib/support/random.h"

#include <bit>
#include <cerrno>
#include <cstring>

#include "base/platform/machine.h"
#include "stdlib/support/uniform.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/sources.h"

namespace minphp {

void MersenneTwister::seed(std::uint32_t seed) {
  words[0] = seed;
  for (std::uint32_t index = 1; index < words.size(); ++index) {
    words[index] = seed = (1'812'433'253U * (seed ^ (seed >> 30))) + index;
  }
  position = words.size();
}

void MersenneTwister::twist() {
  constexpr std::size_t size = std::tuple_size_v<decltype(words)>;
  constexpr std::size_t distance = 397;
  const std::uint32_t flaw = variant == Variant::Flawed ? 1 : 0;
  const auto step = [this, flaw](std::size_t index, std::size_t following, std::size_t distant) {
    const std::uint32_t joined = (words[index] & 0x8000'0000U) | (words[following] & 0x7fff'ffffU);
    const std::uint32_t odd = (words[index] & flaw) | (joined & (flaw ^ 1));
    words[index] = words[distant] ^ (joined >> 1) ^ ((0 - odd) & 0x9908'b0dfU);
  };
  std::size_t index = 0;
  for (; index < size - distance; ++index) step(index, index + 1, index + distance);
  for (; index < size - 1; ++index) step(index, index + 1, index + distance - size);
  step(index, 0, distance - 1);
  position = 0;
}

std::int64_t scale_with_bias(std::uint32_t word, std::int64_t lowest, std::int64_t highest) {
  const double fraction = (word >> 1) / (INT32_MAX + 1.0);
  const double count = static_cast<double>(highest) - static_cast<double>(lowest) + 1;
  return static_cast<std::int64_t>(lowest + static_cast<std::uint64_t>(count * fraction));
}

RandomGenerator::RandomGenerator(Vm& vm) : vm_(&vm) { seed_from_system(Variant::Standard); }

void RandomGenerator::seed_from_system(Variant variant) {
  auto value = static_cast<std::uint32_t>(monotonic_nanoseconds());  // serves if the system has nothing better
  if (const auto* fill = hosts_randomness(*vm_)) {
    std::array<char, sizeof(value)> bytes{};
    (*fill)(bytes);
    value = std::bit_cast<std::uint32_t>(bytes);
  } else {
    platform::fill_with_random_bytes(std::as_writable_bytes(std::span(&value, 1)));
  }
  seed(value, variant);
  is_seeded_by_system_ = true;
}

void RandomGenerator::seed(std::uint32_t seed, Variant variant) {
  is_seeded_by_system_ = needs_seed_ = false;
  twister_.variant = variant;
  twister_.seed(seed);
}

void RandomGenerator::twist() {
  if (needs_seed_) seed_from_system(twister_.variant);
  twister_.twist();
}

std::int64_t RandomGenerator::between(std::int64_t lowest, std::int64_t highest) {
  const std::uint64_t range = static_cast<std::uint64_t>(highest) - static_cast<std::uint64_t>(lowest);
  const auto next_wide = [this] {
    const std::uint64_t low = next();
    return low | (std::uint64_t{next()} << 32);
  };
  const std::uint64_t offset = range <= UINT32_MAX
                                   ? uniform_up_to(static_cast<std::uint32_t>(range), [this] { return next(); })
                                   : uniform_up_to(range, next_wide);
  return static_cast<std::int64_t>(lowest + offset);
}

bool fill_securely(Vm& vm, std::span<char> bytes) {
  if (const auto* fill = hosts_randomness(vm)) {
    (*fill)(bytes);
    return !vm.failed();
  }
  if (platform::fill_with_random_bytes(std::as_writable_bytes(bytes))) return true;
  vm.throw_new("Random\\RandomException", "Could not gather sufficient random data: ", std::strerror(errno));
  return false;
}

}  // namespace minphp
