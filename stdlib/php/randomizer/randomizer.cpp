// Random\Randomizer. Each method takes exactly as much from the engine as PHP's does, so that sequences agree.
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstring>

#include "stdlib/php/randomizer/engines.h"
#include "stdlib/support/random.h"
#include "stdlib/support/random_keys.h"
#include "stdlib/support/records.h"
#include "stdlib/support/string_building.h"
#include "stdlib/support/uniform.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/objects.h"

namespace minphp {
namespace {

using namespace random;

constexpr std::string_view broken_engine = R"(Random\BrokenRandomEngineError)";

// The engine of the Randomizer whose method is running. After a failure it gives zeros.
class Source {
 public:
  explicit Source(Call& call) : vm_(call.vm()) {
    const Value& engine = call.self().slot(0).dereferenced();
    if (!engine.is_object()) {
      vm_.throw_error("Typed property Random\\Randomizer::$engine must not be accessed before initialization");
      return;
    }
    object_ = &engine.as_object();
    builtin_ = builtin_engine(*object_);
  }

  [[nodiscard]] const Engine* builtin() const { return builtin_; }

  Bits next() { return builtin_ != nullptr ? builtin_->generate(vm_) : next_from_script(); }

  template <typename Word>
  Word word() {
    std::uint64_t gathered = 0;
    for (std::size_t size = 0; size < sizeof(Word);) {
      const Bits bits = next();
      if (bits.size == 0) return 0;
      gathered |= bits.word << (8 * size);
      size += bits.size;
    }
    return static_cast<Word>(gathered);
  }

  // False, with an error, once so many draws in a row have been of no use that the engine must be broken.
  bool may_retry(int misses) {
    constexpr int most_misses = 50;
    if (misses > most_misses && !vm_.failed())
      vm_.throw_new(broken_engine, "Failed to generate an acceptable random number in ", most_misses, " attempts");
    return !vm_.failed();
  }

  template <typename Word>
  Word word_up_to(Word highest) {
    int misses = 0;
    return uniform_up_to(highest, [&] { return may_retry(misses++) ? word<Word>() : Word{0}; });
  }
  std::uint64_t up_to(std::uint64_t highest) {
    return highest <= UINT32_MAX ? word_up_to(static_cast<std::uint32_t>(highest)) : word_up_to(highest);
  }

  // Calls `swap` with pairs of positions below `size`.
  template <typename Swap>
  void shuffle(std::size_t size, Swap swap) {
    // The draws come a batch ahead of the swaps, whose waits for memory can then overlap.
    std::array<std::size_t, 64> drawn;
    while (size > 1 && !vm_.failed() && vm_.tick(drawn.size())) {
      const std::size_t count = std::min(size - 1, drawn.size());
      for (std::size_t at = 0; at < count; ++at) drawn[at] = up_to(size - 1 - at);
      for (std::size_t at = 0; at < count; ++at) swap(--size, drawn[at]);
    }
  }

 private:
  Bits next_from_script() {
    if (vm_.failed()) return {};
    if (generate_ == nullptr) generate_ = object_->klass().methods.find("generate");
    const Value bytes = call_method(vm_, *object_, *generate_);
    if (vm_.failed()) return {};
    if (bytes.as_string().empty()) vm_.throw_new(broken_engine, "A random engine must return a non-empty string");
    return {little_endian(bytes.as_string()), std::min(bytes.as_string().size(), sizeof(std::uint64_t))};
  }

  Vm& vm_;
  Object* object_ = nullptr;  // the readonly property holds it
  Engine* builtin_ = nullptr;
  Function* generate_ = nullptr;
};

// It is there so that a Randomizer cannot be cloned.
struct Uncloneable final : BuiltinState {
  [[nodiscard]] Saving saving() const override { return Saving::Needless; }
};

void set_engine(Call& call, const Value& engine) {
  write_property(call.vm(), call.self(), call.string("engine"), engine, &call.self().klass());
}

void construct_randomizer(Call& call, Object* engine) {
  set_engine(call, engine != nullptr ? ObjectRef(engine) : instantiate(call.vm(), R"(Random\Engine\Secure)"));
}

std::int64_t next_int(Call& call) { return static_cast<std::int64_t>(Source(call).next().word >> 1); }
double next_float(Call& call) { return to_fraction(Source(call).word<std::uint64_t>()); }

Result<std::int64_t> get_int(Call& call, std::int64_t lowest, std::int64_t highest) {
  if (highest < lowest) return call.value_error(2, "must be greater than or equal to argument #1 ($min)");
  Source source(call);
  if (source.builtin() != nullptr && source.builtin()->is_biased())
    return scale_with_bias(source.word<std::uint32_t>(), lowest, highest);
  return lowest + source.up_to(static_cast<std::uint64_t>(highest) - static_cast<std::uint64_t>(lowest));
}

// Goualard's gamma-section: equally spaced floats, counted in steps from the end that is further from zero.
class Section {
 public:
  Section(double lowest, double highest)
      : counts_down_(std::fabs(lowest) <= std::fabs(highest)),
        far_end_(counts_down_ ? highest : lowest),
        near_end_(counts_down_ ? lowest : highest),
        step_(counts_down_ ? highest - std::nextafter(highest, -DBL_MAX) : std::nextafter(lowest, DBL_MAX) - lowest) {
    const double top = highest / step_;
    const double bottom = lowest / step_;
    const double steps = top - bottom;
    const double rounding_error = counts_down_ ? -bottom - (steps - top) : top - (steps + bottom);
    if (lowest == highest) return;
    steps_ = static_cast<std::uint64_t>(std::ceil(steps)) + (steps == std::ceil(steps) && rounding_error > 0 ? 1 : 0);
  }

  // Nothing if no float lies in the interval.
  std::optional<double> draw(Source& source, bool has_lowest, bool has_highest) const {
    const std::uint64_t open_ends = (has_lowest ? 0 : 1) + (has_highest ? 0 : 1);
    if (steps_ < open_ends) return std::nullopt;
    const bool has_far_end = counts_down_ ? has_highest : has_lowest;
    const std::uint64_t taken = source.word_up_to(steps_ - open_ends) + (has_far_end ? 0 : 1);
    if (taken == steps_) return near_end_;
    // In quarters, since neither the count nor the distance need fit a float.
    const double step = counts_down_ ? -step_ : step_;
    return (4 * ((far_end_ / 4) + (static_cast<double>(taken >> 2) * step))) + (static_cast<double>(taken & 3) * step);
  }

 private:
  bool counts_down_;
  double far_end_;
  double near_end_;
  double step_;
  std::uint64_t steps_ = 0;
};

Result<double> get_float(Call& call, double lowest, double highest, Object& boundary) {
  if (!std::isfinite(lowest)) return call.value_error(1, "must be finite");
  if (!std::isfinite(highest)) return call.value_error(2, "must be finite");
  const std::string_view name = boundary.slot(0).as_string();
  const bool has_lowest = name.starts_with("Closed");
  const bool has_highest = name.ends_with("Closed");
  const bool is_closed = has_lowest && has_highest;
  if (is_closed ? highest < lowest : highest <= lowest)
    return call.value_error(2, "must be greater than ", is_closed ? "or equal to " : "", "argument #1 ($min)");
  Source source(call);
  if (const std::optional<double> drawn = Section(lowest, highest).draw(source, has_lowest, has_highest)) return *drawn;
  return call.vm().throw_new(
      "ValueError",
      "The given interval is empty, there are no floats between argument #1 ($min) and argument #2 ($max)");
}

Result<String> get_bytes(Call& call, std::int64_t length) {
  if (length < 1) return call.value_error(1, "must be greater than 0");
  Source source(call);
  String bytes = String::uninitialized(call.heap(), length);
  if (!bytes) return Failed{};
  if (source.builtin() != nullptr && source.builtin()->is_secure()) {
    if (tick_bytes(call.vm(), length)) fill_securely(call.vm(), {bytes->data(), bytes.size()});
    return bytes;
  }
  for (char *out = bytes->data(), *const end = out + length; out < end && !call.failed() && call.vm().tick();) {
    const Bits bits = source.next();
    if (end - out >= std::int64_t{sizeof(bits.word)}) {
      std::memcpy(out, &bits.word, sizeof(bits.word));
    } else {
      std::memcpy(out, &bits.word, end - out);
    }
    out += std::min<std::size_t>(bits.size, end - out);
  }
  return bytes;
}

Result<String> get_bytes_from(Call& call, std::string_view alphabet, std::int64_t length) {
  if (alphabet.empty()) return call.value_error(1, "must not be empty");
  if (length < 1) return call.value_error(2, "must be greater than 0");
  Source source(call);
  String filled = String::uninitialized(call.heap(), length);
  if (!filled) return Failed{};
  const std::size_t mask = std::bit_ceil(alphabet.size()) - 1;
  int misses = 0;
  for (char *out = filled->data(), *const end = out + length; out != end && !call.failed() && call.vm().tick();) {
    if (alphabet.size() > 256) {
      *out++ = alphabet[source.up_to(alphabet.size() - 1)];
      continue;
    }
    // Each byte that the engine gives is a draw of its own.
    for (Bits bits = source.next(); bits.size > 0 && out != end; --bits.size, bits.word >>= 8) {
      if ((bits.word & mask) < alphabet.size()) {
        *out++ = alphabet[bits.word & mask];
        misses = 0;
      } else if (!source.may_retry(++misses)) {
        return Failed{};
      }
    }
  }
  return filled;
}

Result<Array> shuffle_array(Call& call, const Array& array) {
  if (!call.heap().admit(array.size(), sizeof(Value))) return Failed{};
  Array shuffled(call.heap(), array.size());
  for (const auto [key, value] : array) push(*shuffled, value.copy_for_container());
  Source(call).shuffle(array.size(), [&](std::uint32_t last, std::uint32_t other) {
    std::swap(shuffled->value_at(last), shuffled->value_at(other));
  });
  return shuffled;
}

String shuffle_bytes(Call& call, std::string_view bytes) {
  String shuffled = String::uninitialized(call.heap(), bytes.size());
  if (!shuffled || bytes.empty()) return shuffled;
  bytes.copy(shuffled->data(), bytes.size());
  Source(call).shuffle(bytes.size(), [&](std::size_t last, std::size_t other) {
    std::swap(shuffled->data()[last], shuffled->data()[other]);
  });
  return shuffled;
}

Value pick_array_keys(Call& call, const Array& array, std::int64_t wanted) {
  if (!check_pick(call, array, wanted)) return {};
  Source source(call);
  const auto draw = [&](std::int64_t highest, int misses) -> std::optional<std::int64_t> {
    if (!source.may_retry(misses)) return std::nullopt;
    return source.up_to(highest);
  };
  if (wanted > 1) return pick_keys(call.heap(), array, wanted, draw);
  const Value key = pick_key(*array, draw);
  return call.failed() ? Value() : Array::list(call.heap(), Arguments{key});
}

Array save(Call& call) { return Array::list(call.heap(), Arguments{saved_properties(call.vm(), call.self())}); }

Result<void> restore(Call& call, const Array& data) {
  const Value properties = saved_field(data, 0);
  const bool has_one = data.size() == 1 && properties.is_array() && properties.as_array().size() == 1;
  const Value engine = has_one ? saved_field(properties.as_array(), "engine") : Value();
  if (!engine.is_object() || !engine.as_object().is_instance_of(R"(Random\Engine)") ||
      !call.self().slot(0).is_undefined()) {
    return invalid_saved_data(call);
  }
  set_engine(call, engine);
  return {};
}

constexpr auto members = builtin_table(
    member(R"(public readonly Random\Engine $engine)"),
    builtin<construct_randomizer>(R"(__construct(?Random\Engine $engine = null))"), builtin<next_int>("nextInt(): int"),
    builtin<next_float>("nextFloat(): float"),
    builtin<get_float>(R"(getFloat(float $min, float $max, Random\IntervalBoundary $boundary = )"
                       R"(Random\IntervalBoundary::ClosedOpen): float)"),
    builtin<get_int>("getInt(int $min, int $max): int"), builtin<get_bytes>("getBytes(int $length): string"),
    builtin<get_bytes_from>("getBytesFromString(string $string, int $length): string"),
    builtin<shuffle_array>("shuffleArray(array $array): array"),
    builtin<shuffle_bytes>("shuffleBytes(string $bytes): string"),
    builtin<pick_array_keys>("pickArrayKeys(array $array, int $num): array"), builtin<save>("__serialize(): array"),
    builtin<restore>("__unserialize(array $data): void"));

constexpr auto boundaries = builtin_table(member("case ClosedOpen"), member("case ClosedClosed"),
                                          member("case OpenClosed"), member("case OpenOpen"));

constexpr auto classes = builtin_table(builtin_class<Uncloneable>(R"(final class Random\Randomizer; sealed)", members),
                                       builtin_class(R"(enum Random\IntervalBoundary)", boundaries));

}  // namespace

extern constexpr Builtins randomizer_builtins{.classes = classes};

}  // namespace minphp
