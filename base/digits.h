// Writing decimal digits eight at a time, with no loop whose length the processor would have to guess.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace minphp {

inline constexpr std::array<std::uint64_t, 20> whole_powers_of_ten = [] {
  std::array<std::uint64_t, 20> powers{1};
  for (std::size_t exponent = 1; exponent < powers.size(); ++exponent) powers[exponent] = powers[exponent - 1] * 10;
  return powers;
}();

// The eight digits of a number below 10^8, each in a byte, the first one lowest.
constexpr std::uint64_t spread_digits(std::uint64_t number) {
  const std::uint64_t fours = (number / 10'000) | ((number % 10'000) << 32);
  const std::uint64_t hundreds = ((fours * 10'486) >> 20) & 0x7f'0000'007f;
  const std::uint64_t twos = hundreds | ((fours - (100 * hundreds)) << 16);
  const std::uint64_t tens = ((twos * 103) >> 10) & 0x000f'000f'000f'000f;
  return tens | ((twos - (10 * tens)) << 8);
}

inline char* put_spread_digits(char* out, std::uint64_t digits) {
  digits |= 0x3030'3030'3030'3030;
  if constexpr (std::endian::native == std::endian::big) digits = __builtin_bswap64(digits);
  std::memcpy(out, &digits, sizeof digits);
  return out + sizeof digits;
}

// Gives the end of the digits. It writes at least eight bytes, and at most twenty.
inline char* put_digits(char* out, std::uint64_t number) {
  constexpr std::uint64_t unit = 100'000'000;
  const std::uint64_t head = number < unit ? number : number < unit * unit ? number / unit : number / (unit * unit);
  const std::uint64_t digits = spread_digits(head);
  const int zeros = std::countr_zero(digits | (std::uint64_t{1} << 56)) / 8;
  out = put_spread_digits(out, digits >> (8 * zeros)) - zeros;
  if (number < unit) return out;
  if (number >= unit * unit) out = put_spread_digits(out, spread_digits(number / unit % unit));
  return put_spread_digits(out, spread_digits(number % unit));
}

// As put_digits(), after a sign if it is negative. It needs room for twenty bytes too.
inline char* put_integer(char* out, std::int64_t number) {
  *out = '-';
  const auto bits = static_cast<std::uint64_t>(number);
  return put_digits(out + (number < 0 ? 1 : 0), number < 0 ? 0 - bits : bits);
}

// A float from 0 up to 2^52, times 10 to the `decimals`, rounded half to even with no error on the way. It must fit.
inline std::uint64_t scaled_exactly(double magnitude, int decimals) {
  constexpr int mantissa_bits = 52;
  constexpr std::uint64_t hidden_bit = std::uint64_t{1} << mantissa_bits;
  const auto bits = std::bit_cast<std::uint64_t>(magnitude);
  const int shift = 1023 + mantissa_bits - static_cast<int>(bits >> mantissa_bits);
  if (shift > 120) return 0;
  const __uint128_t product =
      static_cast<__uint128_t>((bits & (hidden_bit - 1)) | hidden_bit) * whole_powers_of_ten[decimals];
  const __uint128_t half = __uint128_t{1} << (shift - 1);
  return static_cast<std::uint64_t>((product + half - 1 + ((product >> shift) & 1)) >> shift);
}

inline constexpr int most_exact_digits = 15;

// The float nearest to a number of at most that many digits. Both operands are exact, so the division rounds rightly.
inline double exact_decimal(std::uint64_t digits, std::size_t decimals) {
  const auto real = [](std::uint64_t number) { return static_cast<double>(static_cast<std::int64_t>(number)); };
  return real(digits) / real(whole_powers_of_ten[decimals]);
}

// Up to 15 significant digits of a float from 0.01 to below 10^14, without an exponent or zeros at the end; for a count
// below 0, the fewest that read back the same. It needs room for 32 bytes, and gives null in every other case.
inline char* put_plain_float(char* out, double magnitude, int count) {
  if (!(magnitude >= 0.01 && magnitude < 1e14) || count > most_exact_digits || count == 0) return nullptr;
  const int wanted = count < 0 ? most_exact_digits : count;
  const int binary_exponent = static_cast<int>(std::bit_cast<std::uint64_t>(magnitude) >> 52) - 1023;
  int decimals = wanted - 1 - ((binary_exponent * 1233) >> 12);  // right, or one too many
  if (decimals < 1) return nullptr;
  std::uint64_t digits = scaled_exactly(magnitude, decimals);
  if (digits >= whole_powers_of_ten[wanted]) digits = scaled_exactly(magnitude, --decimals);
  // No two numbers of 15 digits read as the same float.
  if (count < 0 && exact_decimal(digits, decimals) != magnitude) return nullptr;

  const std::uint64_t unit = whole_powers_of_ten[decimals];
  const auto whole = static_cast<std::uint64_t>(static_cast<std::int64_t>(magnitude));
  const std::uint64_t fraction = digits - (whole * unit);
  out = put_digits(out, fraction == unit ? whole + 1 : whole);
  if (fraction == unit || fraction == 0) return out;
  *out++ = '.';
  const std::uint64_t aligned = fraction * whole_powers_of_ten[16 - decimals];
  std::uint64_t last = spread_digits(aligned / whole_powers_of_ten[8]);
  if (const std::uint64_t rest = aligned % whole_powers_of_ten[8]; rest != 0) {
    out = put_spread_digits(out, last);
    last = spread_digits(rest);
  }
  return put_spread_digits(out, last) - (std::countl_zero(last) / 8);
}

}  // namespace minphp
