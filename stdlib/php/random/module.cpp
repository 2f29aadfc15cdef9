// The random extension, and uniqid.
#include <algorithm>
#include <bit>
#include <cinttypes>
#include <cstdio>

#include "stdlib/support/random.h"
#include "stdlib/support/string_building.h"
#include "stdlib/support/uniform.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/sources.h"

namespace minphp {
namespace {

using Variant = RandomGenerator::Variant;
using OptionalInt = std::optional<std::int64_t>;

constexpr std::int64_t highest_draw = 0x7fff'ffff;

void mt_srand(Call& call, OptionalInt seed, std::int64_t mode) {
  const Variant variant = mode == static_cast<std::int64_t>(Variant::Flawed) ? Variant::Flawed : Variant::Standard;
  if (variant == Variant::Flawed) call.vm().deprecated("The MT_RAND_PHP variant of Mt19937 is deprecated");
  auto& generator = call.vm().state<RandomGenerator>();
  if (seed) {
    generator.seed(static_cast<std::uint32_t>(*seed), variant);
  } else {
    generator.seed_from_system(variant);
  }
}

// rand() takes its bounds in either order, and mt_rand() does not.
template <bool any_order>
Result<std::int64_t> draw(Call& call, OptionalInt lowest, OptionalInt highest) {
  auto& generator = call.vm().state<RandomGenerator>();
  if (!lowest && !highest) return generator.next() >> 1;
  if (!lowest || !highest) {
    return call.vm().throw_new("ArgumentCountError", any_order ? "rand" : "mt_rand",
                               "() expects exactly 2 arguments, 1 given");
  }
  if (*highest < *lowest) {
    if (!any_order) return call.value_error(2, "must be greater than or equal to argument #1 ($min)");
    std::swap(lowest, highest);
  }
  if (generator.variant() == Variant::Standard) return generator.between(*lowest, *highest);
  return scale_with_bias(generator.next(), *lowest, *highest);
}

std::int64_t mt_getrandmax(Call& /*call*/) { return highest_draw; }

Result<String> random_bytes(Call& call, std::int64_t length) {
  if (length < 1) return call.value_error(1, "must be greater than 0");
  String bytes = String::uninitialized(call.heap(), length);
  if (!bytes || !tick_bytes(call.vm(), length) || !fill_securely(call.vm(), {bytes->data(), bytes.size()}))
    return Failed{};
  return bytes;
}

// Nothing is buffered: a worker that forks must not repeat its parent's secrets.
std::uint64_t secure_up_to(Vm& vm, std::uint64_t highest) {
  return uniform_up_to(highest, [&vm] {
    std::array<char, sizeof(std::uint64_t)> bytes{};
    // A host's source may give the same rejected number for ever.
    if (!vm.tick() || !fill_securely(vm, bytes)) return std::uint64_t{0};
    return std::bit_cast<std::uint64_t>(bytes);
  });
}

Result<std::int64_t> random_int(Call& call, std::int64_t lowest, std::int64_t highest) {
  if (lowest > highest) return call.value_error(1, "must be less than or equal to argument #2 ($max)");
  return lowest + secure_up_to(call.vm(), static_cast<std::uint64_t>(highest) - static_cast<std::uint64_t>(lowest));
}

struct LastUniqueId final : LastingState {
  std::int64_t microseconds = 0;
};

String uniqid(Call& call, const String& prefix, bool more_entropy) {
  std::int64_t& last = call.vm().state<LastUniqueId>().microseconds;
  constexpr std::int64_t million = 1'000'000;
  for (const std::int64_t previous = last; last == previous;) {
    const TimeOfDay now = time_of_day(call.vm());
    last = (now.seconds * million) + now.microseconds;
    // A host's clock may stand still.
    if (hosts_clock(call.vm()) != nullptr) last = std::max(last, previous + 1);
  }
  std::array<char, 48> text;
  int size = std::snprintf(text.data(), text.size(), "%08" PRIx64 "%05" PRIx64, last / million, last % million);
  if (more_entropy) {
    const auto digits = static_cast<unsigned>(secure_up_to(call.vm(), 999'999'999));
    size +=
        std::snprintf(text.data() + size, text.size() - size, "%u.%08u", digits / 100'000'000, digits % 100'000'000);
  }
  StringBuilder out(call.heap());
  out << std::string_view(prefix.c_str()) << std::string_view(text.data(), size);
  return out.finish();
}

constexpr auto functions =
    builtin_table(builtin<mt_srand>("mt_srand(?int $seed = null, int $mode = MT_RAND_MT19937): void"),
                  builtin<mt_srand>("srand(?int $seed = null, int $mode = MT_RAND_MT19937): void"),
                  builtin<draw<true>>("rand(int $min = UNKNOWN, int $max = UNKNOWN): int"),
                  builtin<draw<false>>("mt_rand(int $min = UNKNOWN, int $max = UNKNOWN): int"),
                  builtin<mt_getrandmax>("mt_getrandmax(): int"), builtin<mt_getrandmax>("getrandmax(): int"),
                  builtin<random_bytes>("random_bytes(int $length): string"),
                  builtin<random_int>("random_int(int $min, int $max): int"),
                  builtin<uniqid>(R"(uniqid(string $prefix = "", bool $more_entropy = false): string)"));

constexpr auto classes = builtin_table(builtin_class(R"(class Random\RandomException extends Exception; sealed)"));

constexpr auto constants =
    builtin_table(constant("MT_RAND_MT19937", Variant::Standard),
                  constant("MT_RAND_PHP", Variant::Flawed)
                      .deprecated(" since 8.3, as it uses a biased non-standard variant of Mt19937"));

constexpr Builtins random_builtins{.functions = functions, .classes = classes, .constants = constants};
constexpr std::array parts{&random_builtins};

}  // namespace

extern constexpr Module random_module{"random", parts};

}  // namespace minphp
