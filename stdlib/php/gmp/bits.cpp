// A number's bits and bytes.
#include "stdlib/php/gmp/functions.h"

namespace minphp::gmp {
namespace {

enum LayoutFlag : std::uint8_t {
  HighWordFirst = 1,
  LowWordFirst = 2,
  LittleEndian = 4,
  BigEndian = 8,
  NativeEndian = 16
};

// In the terms of mpz_import().
struct Layout {
  std::size_t word_size;
  int order;
  int endian;
};

std::optional<Layout> layout_of(Call& call, std::int64_t word_size, std::int64_t flags) {
  if (call.failed()) return std::nullopt;
  if (word_size < 1) {
    call.value_error(2, "must be greater than or equal to 1");
  } else if ((flags & HighWordFirst) != 0 && (flags & LowWordFirst) != 0) {
    call.value_error(3, "cannot use multiple word order options");
  } else if (std::popcount(static_cast<std::uint64_t>(flags & (LittleEndian | BigEndian | NativeEndian))) > 1) {
    call.value_error(3, "cannot use multiple endian options");
  } else {
    const int endian = (flags & LittleEndian) != 0 ? -1 : static_cast<int>((flags & BigEndian) != 0);
    return Layout{static_cast<std::size_t>(word_size), (flags & LowWordFirst) != 0 ? -1 : 1, endian};
  }
  return std::nullopt;
}

Result<Value> gmp_import(Call& call, std::string_view bytes, std::int64_t word_size, std::int64_t flags) {
  const std::optional<Layout> layout = layout_of(call, word_size, flags);
  if (!layout) return Failed{};
  if (bytes.size() % layout->word_size != 0)
    return call.value_error(1, "must be a multiple of argument #2 ($word_size)");
  return computed(call.vm(), static_cast<double>(bytes.size()) / sizeof(mp_limb_t), effort::linear,
                  [&](mpz_ptr number) {
                    if (bytes.empty()) return;
                    mpz_import(number, bytes.size() / layout->word_size, layout->order, layout->word_size,
                               layout->endian, 0, bytes.data());
                  });
}

Result<String> gmp_export(Call& call, Given /*number*/, std::int64_t word_size, std::int64_t flags) {
  const Operand number(call, 1);
  const std::optional<Layout> layout = layout_of(call, word_size, flags);
  if (!layout) return Failed{};
  if (mpz_sgn(number) == 0) return String::empty_string();
  if (layout->word_size > SIZE_MAX / 16) return call.value_error(2, "is too large for argument #1 ($num)");
  const std::size_t words = ((mpz_sizeinbase(number, 2) - 1) / (8 * layout->word_size)) + 1;
  String bytes = String::uninitialized(call.heap(), words * layout->word_size);
  if (!bytes) return Failed{};
  mpz_export(bytes->data(), nullptr, layout->order, layout->word_size, layout->endian, 0, number);
  return bytes;
}

bool is_bit_index(Call& call, std::int64_t index) {
  if (!call.failed() && (index < 0 || index / GMP_NUMB_BITS >= INT32_MAX)) {
    call.value_error(2, "must be between 0 and ", INT32_MAX, " * ", GMP_NUMB_BITS);
  }
  return !call.failed();
}

void gmp_setbit(Call& call, Object& object, std::int64_t index, bool is_set) {
  auto& state = object.state<GmpState>();
  if (!is_bit_index(call, index)) return;
  const auto bit = static_cast<mp_bitcnt_t>(index);
  if ((mpz_tstbit(state.number, bit) != 0) == is_set) return;
  const bool grows = bit / GMP_NUMB_BITS >= mpz_size(state.number);
  if (grows && !may_compute(call.vm(), static_cast<double>(bit) / GMP_NUMB_BITS, effort::linear)) return;
  mpz_combit(state.number, bit);
  state.settle(call.heap());
}

void gmp_clrbit(Call& call, Object& object, std::int64_t index) { gmp_setbit(call, object, index, false); }

// GMP's "none" or "infinitely many" becomes -1.
template <auto ask>
auto at_bit(Call& call, Given /*number*/, std::int64_t index) -> std::int64_t {
  const Operand number(call, 1);
  return is_bit_index(call, index) ? static_cast<std::int64_t>(ask(number, static_cast<mp_bitcnt_t>(index))) : 0;
}

bool gmp_testbit(Call& call, Given number, std::int64_t index) { return at_bit<mpz_tstbit>(call, number, index) != 0; }

std::int64_t gmp_popcount(Call& call, Given /*number*/) {
  return static_cast<std::int64_t>(mpz_popcount(Operand(call, 1)));
}

std::int64_t gmp_hamdist(Call& call, Given /*left*/, Given /*right*/) {
  const Operand left(call, 1);
  return static_cast<std::int64_t>(mpz_hamdist(left, Operand(call, 2)));
}

constexpr auto functions = builtin_table(
    builtin<gmp_import>(
        "gmp_import(string $data, int $word_size = 1, int $flags = GMP_MSW_FIRST | GMP_NATIVE_ENDIAN): GMP"),
    builtin<gmp_export>(
        "gmp_export(GMP|string|int $num, int $word_size = 1, int $flags = GMP_MSW_FIRST | GMP_NATIVE_ENDIAN): string"),
    builtin<binary<mpz_and, effort::linear>>("gmp_and(GMP|string|int $num1, GMP|string|int $num2): GMP"),
    builtin<binary<mpz_ior, effort::linear>>("gmp_or(GMP|string|int $num1, GMP|string|int $num2): GMP"),
    builtin<binary<mpz_xor, effort::linear>>("gmp_xor(GMP|string|int $num1, GMP|string|int $num2): GMP"),
    builtin<unary<mpz_com>>("gmp_com(GMP|string|int $num): GMP"),
    builtin<gmp_setbit>("gmp_setbit(GMP $num, int $index, bool $value = true): void"),
    builtin<gmp_clrbit>("gmp_clrbit(GMP $num, int $index): void"),
    builtin<gmp_testbit>("gmp_testbit(GMP|string|int $num, int $index): bool"),
    builtin<at_bit<mpz_scan0>>("gmp_scan0(GMP|string|int $num1, int $start): int"),
    builtin<at_bit<mpz_scan1>>("gmp_scan1(GMP|string|int $num1, int $start): int"),
    builtin<gmp_popcount>("gmp_popcount(GMP|string|int $num): int"),
    builtin<gmp_hamdist>("gmp_hamdist(GMP|string|int $num1, GMP|string|int $num2): int"));

constexpr auto constants =
    builtin_table(constant("GMP_MSW_FIRST", HighWordFirst), constant("GMP_LSW_FIRST", LowWordFirst),
                  constant("GMP_LITTLE_ENDIAN", LittleEndian), constant("GMP_BIG_ENDIAN", BigEndian),
                  constant("GMP_NATIVE_ENDIAN", NativeEndian));

}  // namespace

extern constexpr Builtins bit_builtins{.functions = functions, .constants = constants};

}  // namespace minphp::gmp
