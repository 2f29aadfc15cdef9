#include "stdlib/php/randomizer/engines.h"

#include <algorithm>
#include <bit>
#include <charconv>

#include "stdlib/support/binary_text.h"
#include "stdlib/support/random.h"
#include "stdlib/support/records.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

using namespace random;
__extension__ using Wide = unsigned __int128;

String bytes_of(Heap& heap, Bits bits) {
  std::array<char, sizeof(bits.word)> bytes{};
  for (std::size_t at = 0; at < bytes.size(); ++at) bytes[at] = static_cast<char>(bits.word >> (8 * at));
  return {heap, std::string_view(bytes.data(), bits.size)};
}

// A saved word is its bytes in hexadecimal, the lowest first.
template <typename Word>
void save_words(Heap& heap, Array& saved, std::span<const Word> words) {
  for (const Word word : words) saved->append(encode_hex(heap, bytes_of(heap, {word, sizeof(Word)})));
}

template <typename Word>
bool restore_words(const Array& saved, std::span<Word> words) {
  for (std::size_t index = 0; index < words.size(); ++index) {
    const Value text = saved_field(saved, static_cast<std::int64_t>(index));
    if (!text.is_string() || text.as_string().size() != 2 * sizeof(Word)) return false;
    const std::string_view digits = text.as_string();
    std::uint64_t swapped = 0;
    if (std::from_chars(digits.begin(), digits.end(), swapped, 16).ptr != digits.end()) return false;
    words[index] = static_cast<Word>(__builtin_bswap64(swapped) >> (64 - (8 * sizeof(Word))));
  }
  return true;
}

// Fills the words from a string of just their size, or from the system if the seed is null. False on failure.
template <std::size_t count>
bool read_seed(Call& call, const Value& seed, std::array<std::uint64_t, count>& words) {
  std::array<char, 8 * count> bytes{};
  if (!seed.is_string()) {
    fill_securely(call.vm(), bytes);
  } else if (seed.as_string().size() == bytes.size()) {
    seed.as_string().view().copy(bytes.data(), bytes.size());
  } else {
    call.value_error(1, "must be a ", bytes.size(), " byte (", 8 * bytes.size(), " bit) string");
  }
  for (std::size_t index = 0; index < count; ++index) words[index] = little_endian({&bytes[8 * index], 8});
  return !call.failed();
}

// Each seedable engine also has save(), which gives its state as a list, and restore().
struct Mt19937 final : Engine {
  using Variant = MersenneTwister::Variant;

  void copy_from(Vm& /*vm*/, Object& original) { *this = original.state<Mt19937>(); }
  Bits generate(Vm& /*vm*/) override {
    if (twister.is_used_up()) twister.twist();
    return {twister.take(), sizeof(std::uint32_t)};
  }
  [[nodiscard]] bool is_biased() const override { return twister.variant == Variant::Flawed; }

  void save(Heap& heap, Array& saved) const {
    save_words<std::uint32_t>(heap, saved, twister.words);
    saved->append(twister.position);
    saved->append(static_cast<std::int64_t>(twister.variant));
  }
  bool restore(const Array& saved) {
    const std::int64_t count = std::ssize(twister.words);
    const Value position = saved_field(saved, count);
    const Value mode = saved_field(saved, count + 1);
    const auto is_up_to = [](const Value& value, std::int64_t highest) {
      return value.is_int() && value.as_int() >= 0 && value.as_int() <= highest;
    };
    if (saved.size() != count + 2 || !is_up_to(position, count) || !is_up_to(mode, 1)) return false;
    twister.position = position.as_int();
    twister.variant = static_cast<Variant>(mode.as_int());
    return restore_words<std::uint32_t>(saved, twister.words);
  }

  MersenneTwister twister;
};

Result<void> construct_twister(Call& call, std::optional<std::int64_t> seed, std::int64_t mode) {
  if (mode != 0 && mode != 1) return call.value_error(2, "must be either MT_RAND_MT19937 or MT_RAND_PHP");
  if (mode == 1) call.vm().deprecated("The MT_RAND_PHP variant of Mt19937 is deprecated");
  std::array<std::uint64_t, 1> word{static_cast<std::uint64_t>(seed.value_or(0))};
  if (!seed && !read_seed(call, nullptr, word)) return Failed{};
  MersenneTwister& twister = call.state<Mt19937>().twister;
  twister.variant = static_cast<MersenneTwister::Variant>(mode);
  twister.seed(static_cast<std::uint32_t>(word[0]));
  twister.twist();
  return {};
}

// O'Neill's permuted congruential generator with 128 bits of state and one stream.
struct Pcg final : Engine {
  static constexpr Wide multiplier = (Wide{0x2360'ed05'1fc6'5da4} << 64) | 0x4385'df64'9fcc'f645;
  static constexpr Wide increment = (Wide{0x5851'f42d'4c95'7f2d} << 64) | 0x1405'7b7e'f767'814f;

  void copy_from(Vm& /*vm*/, Object& original) { *this = original.state<Pcg>(); }
  Bits generate(Vm& /*vm*/) override {
    set((get() * multiplier) + increment);
    return {std::rotr(halves[0] ^ halves[1], static_cast<int>(halves[0] >> 58)), sizeof(std::uint64_t)};
  }
  void save(Heap& heap, Array& saved) const { save_words<std::uint64_t>(heap, saved, halves); }
  bool restore(const Array& saved) {
    return saved.size() == halves.size() && restore_words<std::uint64_t>(saved, halves);
  }

  [[nodiscard]] Wide get() const { return (Wide{halves[0]} << 64) | halves[1]; }
  void set(Wide state) { halves = {static_cast<std::uint64_t>(state >> 64), static_cast<std::uint64_t>(state)}; }

  std::array<std::uint64_t, 2> halves{};  // the higher first
};

void construct_pcg(Call& call, const Value& seed) {
  std::array<std::uint64_t, 2> halves{0, seed.is_int() ? static_cast<std::uint64_t>(seed.as_int()) : 0};
  if (!seed.is_int() && !read_seed(call, seed, halves)) return;
  auto& pcg = call.state<Pcg>();
  pcg.halves = halves;
  pcg.set(((Pcg::increment + pcg.get()) * Pcg::multiplier) + Pcg::increment);
}

// A step done twice is again a multiplication and an addition, so each bit of the count takes one squaring.
Result<void> jump_pcg(Call& call, std::int64_t steps) {
  if (steps < 0) return call.value_error(1, "must be greater than or equal to 0");
  auto& pcg = call.state<Pcg>();
  Wide multiplier = Pcg::multiplier;
  Wide increment = Pcg::increment;
  for (; steps > 0; steps /= 2) {
    if (steps % 2 != 0) pcg.set((pcg.get() * multiplier) + increment);
    increment *= multiplier + 1;
    multiplier *= multiplier;
  }
  return {};
}

// Blackman and Vigna's xoshiro256**.
struct Xoshiro final : Engine {
  using Words = std::array<std::uint64_t, 4>;

  void copy_from(Vm& /*vm*/, Object& original) { *this = original.state<Xoshiro>(); }
  Bits generate(Vm& /*vm*/) override {
    const auto [first, second, third, fourth] = words;
    words = {first ^ second ^ fourth, first ^ second ^ third, first ^ third ^ (second << 17),
             std::rotl(second ^ fourth, 45)};
    return {std::rotl(second * 5, 7) * 9, sizeof(std::uint64_t)};
  }
  void save(Heap& heap, Array& saved) const { save_words<std::uint64_t>(heap, saved, words); }
  bool restore(const Array& saved) {
    return saved.size() == words.size() && restore_words<std::uint64_t>(saved, words) && words != Words{};
  }

  // Spreads one word over the state, with SplitMix64.
  void seed(std::uint64_t counter) {
    for (std::uint64_t& word : words) {
      word = counter += 0x9e37'79b9'7f4a'7c15;
      word = (word ^ (word >> 30)) * 0xbf58'476d'1ce4'e5b9;
      word = (word ^ (word >> 27)) * 0x94d0'49bb'1331'11eb;
      word ^= word >> 31;
    }
  }

  Words words{};
};

Result<void> construct_xoshiro(Call& call, const Value& seed) {
  auto& xoshiro = call.state<Xoshiro>();
  Xoshiro::Words words{};
  if (!seed.is_int() && !read_seed(call, seed, words)) return Failed{};
  if (words != Xoshiro::Words{}) {
    xoshiro.words = words;
  } else if (seed.is_string()) {
    return call.value_error(1, "must not consist entirely of NUL bytes");
  } else {
    xoshiro.seed(seed.is_int() ? seed.as_int() : 0);
  }
  return {};
}

// The polynomials for 2^128 and for 2^192 steps.
constexpr Xoshiro::Words short_jump{0x180e'c6d3'3cfd'0aba, 0xd5a6'1266'f0c9'392c, 0xa958'2618'e03f'c9aa,
                                    0x39ab'dc45'29b1'661c};
constexpr Xoshiro::Words long_jump{0x76e1'5d3e'fefd'cbbf, 0xc500'4e44'1c52'2fb3, 0x7771'0069'854e'e241,
                                   0x3910'9bb0'2acb'e635};

template <const Xoshiro::Words& polynomial>
void jump_xoshiro(Call& call) {
  auto& xoshiro = call.state<Xoshiro>();
  Xoshiro::Words sum{};
  for (std::size_t bit = 0; bit < 64 * polynomial.size(); ++bit) {
    if (((polynomial[bit / 64] >> (bit % 64)) & 1) != 0)
      std::ranges::transform(sum, xoshiro.words, sum.begin(), std::bit_xor());
    xoshiro.generate(call.vm());
  }
  xoshiro.words = sum;
}

struct Secure final : Engine {
  [[nodiscard]] Saving saving() const override { return Saving::Needless; }
  [[nodiscard]] bool is_secure() const override { return true; }
  Bits generate(Vm& vm) override {
    std::array<char, sizeof(std::uint64_t)> bytes{};
    const bool is_filled = fill_securely(vm, bytes);
    return {std::bit_cast<std::uint64_t>(bytes), is_filled ? bytes.size() : 0};
  }
};

template <typename State>
String generate(Call& call) {
  return bytes_of(call.heap(), call.state<State>().generate(call.vm()));
}

template <typename State>
Array state_list(Call& call) {
  Array saved(call.heap());
  call.state<State>().save(call.heap(), saved);
  return saved;
}

template <typename State>
Array save(Call& call) {
  return Array::list(call.heap(), Arguments{Array(), state_list<State>(call)});
}

template <typename State>
Result<void> restore(Call& call, const Array& data) {
  const Value properties = saved_field(data, 0);
  const Value saved = saved_field(data, 1);
  State restored;
  if (data.size() != 2 || !properties.is_array() || !properties.as_array().empty() || !saved.is_array() ||
      !restored.restore(saved.as_array())) {
    return invalid_saved_data(call);
  }
  call.state<State>() = restored;
  return {};
}

template <typename State>
Array debug_info(Call& call) {
  return make_record(call.heap(), {{"__states", state_list<State>(call)}});
}

template <typename State, typename... Own>
consteval auto members_with(Builtin constructor, Own... own) {
  return builtin_table(
      constructor, builtin<generate<State>>("generate(): string"), own..., builtin<save<State>>("__serialize(): array"),
      builtin<restore<State>>("__unserialize(array $data): void"), builtin<debug_info<State>>("__debugInfo(): array"));
}

// No script can seed lcg_value(), so any generator will do that leaves mt_rand()'s alone.
struct Unseedable final : LastingState {
  void forked() override { generator.reset(); }
  void go_back(Vm& /*vm*/) override { generator.reset(); }

  std::optional<Xoshiro> generator;
};

double lcg_value(Call& call) {
  std::optional<Xoshiro>& generator = call.vm().state<Unseedable>().generator;
  if (!generator) generator.emplace().seed(Secure().generate(call.vm()).word);
  constexpr std::uint64_t never_zero = 1 << 11;
  return to_fraction(generator->generate(call.vm()).word | never_zero);
}

constexpr auto engine_members = builtin_table(member("abstract generate(): string"));
constexpr auto twister_members =
    members_with<Mt19937>(builtin<construct_twister>("__construct(?int $seed = null, int $mode = MT_RAND_MT19937)"));
constexpr auto pcg_members = members_with<Pcg>(builtin<construct_pcg>("__construct(string|int|null $seed = null)"),
                                               builtin<jump_pcg>("jump(int $advance): void"));
constexpr auto xoshiro_members = members_with<Xoshiro>(
    builtin<construct_xoshiro>("__construct(string|int|null $seed = null)"),
    builtin<jump_xoshiro<short_jump>>("jump(): void"), builtin<jump_xoshiro<long_jump>>("jumpLong(): void"));
constexpr auto secure_members = builtin_table(builtin<generate<Secure>>("generate(): string"));

constexpr auto classes = builtin_table(
    builtin_class(R"(interface Random\Engine)", engine_members),
    builtin_class(R"(interface Random\CryptoSafeEngine extends Random\Engine)"),
    builtin_class(R"(class Random\RandomError extends Error; sealed)"),
    builtin_class(R"(class Random\BrokenRandomEngineError extends Random\RandomError; sealed)"),
    builtin_class<Mt19937>(R"(final class Random\Engine\Mt19937 implements Random\Engine; sealed)", twister_members),
    builtin_class<Pcg>(R"(final class Random\Engine\PcgOneseq128XslRr64 implements Random\Engine; sealed)",
                       pcg_members),
    builtin_class<Xoshiro>(R"(final class Random\Engine\Xoshiro256StarStar implements Random\Engine; sealed)",
                           xoshiro_members),
    builtin_class<Secure>(
        R"(final class Random\Engine\Secure implements Random\CryptoSafeEngine; unserializable sealed)",
        secure_members));

constexpr auto functions = builtin_table(
    builtin<lcg_value>(R"(lcg_value(): float deprecated since 8.4, use \Random\Randomizer::getFloat() instead)"));

}  // namespace

Engine* random::builtin_engine(Object& object) {
  if (auto* engine = state_if<Xoshiro>(object)) return engine;
  if (auto* engine = state_if<Mt19937>(object)) return engine;
  if (auto* engine = state_if<Pcg>(object)) return engine;
  return state_if<Secure>(object);
}

std::uint64_t random::little_endian(std::string_view bytes) {
  std::uint64_t word = 0;
  for (std::size_t at = 0; at < std::min(bytes.size(), sizeof(word)); ++at)
    word |= std::uint64_t{code_of(bytes[at])} << (8 * at);
  return word;
}

Failed random::invalid_saved_data(Call& call) {
  return call.vm().throw_new("Exception", "Invalid serialization data for ", call.self().klass().name, " object");
}

extern constexpr Builtins random_engine_builtins{.functions = functions, .classes = classes};

}  // namespace minphp
