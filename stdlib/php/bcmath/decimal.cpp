#include "stdlib/php/bcmath/decimal.h"

#include <algorithm>
#include <cstring>

namespace minphp::bcmath {
namespace {

constexpr std::uint64_t each_byte = 0x0101'0101'0101'0101;

std::size_t skip_digits(std::string_view text, std::size_t at) {
  // Not 0 if one of the eight bytes there is no digit.
  const auto others = [text](std::size_t from) {
    const std::uint64_t word = word_at(text, from);
    return ((word - ('0' * each_byte)) | (word + ((0x7f - '9') * each_byte)) | word) & (0x80 * each_byte);
  };
  while (at + 32 <= text.size() && (others(at) | others(at + 8) | others(at + 16) | others(at + 24)) == 0) at += 32;
  while (at + 8 <= text.size() && others(at) == 0) at += 8;
  while (at < text.size() && is_digit(text[at])) ++at;
  return at;
}

std::string_view without_leading_zeros(std::string_view digits) {
  while (digits.starts_with('0')) digits.remove_prefix(1);
  return digits;
}

std::string_view without_trailing_zeros(std::string_view digits) {
  while (digits.ends_with('0')) digits.remove_suffix(1);
  return digits;
}

int compare_sizes(const Decimal& left, const Decimal& right) {
  if (left.whole.size() != right.whole.size()) return left.whole.size() < right.whole.size() ? -1 : 1;
  const int order = left.whole != right.whole ? left.whole.compare(right.whole) : left.fraction.compare(right.fraction);
  return static_cast<int>(order > 0) - static_cast<int>(order < 0);
}

// Eight digits, as their values, with the last one lowest.
std::uint64_t load_digits(const char* from) { return __builtin_bswap64(word_at({from, 8}, 0)) & (0x0f * each_byte); }

// Adds the digits to those that end at `end`, or subtracts them, and gives the carry or the borrow.
template <bool subtracts>
bool combine(char* end, std::string_view digits, bool carry) {
  // With this added to a byte, the machine's carry leaves it just when a decimal carry would.
  constexpr std::uint64_t excess = 256 - 10;
  std::size_t left = digits.size();
  for (; left >= 8; left -= 8) {
    end -= 8;
    const std::uint64_t own = load_digits(end);
    const std::uint64_t other = load_digits(digits.data() + left - 8) + (carry ? 1 : 0);
    std::uint64_t word = subtracts ? own - other : own + other + (excess * each_byte);
    carry = (word >> 63 != 0) == subtracts;
    word -= ((word >> 7) & each_byte) * excess;
    word = __builtin_bswap64(word | ('0' * each_byte));
    std::memcpy(end, &word, sizeof(word));
  }
  for (; left > 0; --left) {
    const int other = digits[left - 1] - '0' + (carry ? 1 : 0);
    const int digit = *--end + (subtracts ? -other : other);
    carry = subtracts ? digit < '0' : digit > '9';
    *end = static_cast<char>(!carry ? digit : subtracts ? digit + 10 : digit - 10);
  }
  return carry;
}

// The digits of `larger` lie on both sides of `point`, with a spare zero before them.
template <bool subtracts>
void combine_around(char* point, const Decimal& smaller) {
  bool carry = combine<subtracts>(point + smaller.fraction.size(), smaller.fraction, false);
  carry = combine<subtracts>(point, smaller.whole, carry);
  for (char* end = point - smaller.whole.size(); carry; --end) carry = combine<subtracts>(end, "0", true);
}

// `rest` is the digits that are dropped, without trailing zeros, and `last` the digit before them.
bool rounds_away(Rounding rounding, bool is_negative, char last, std::string_view rest) {
  using enum Rounding;
  if (rest.empty() || rounding == TowardsZero) return false;
  if (rounding >= AwayFromZero) return rounding == AwayFromZero || (rounding == NegativeInfinity) == is_negative;
  if (rest != "5") return rest > "5";
  return rounding == HalfAwayFromZero || (rounding != HalfTowardsZero && (last % 2 != 0) == (rounding == HalfEven));
}

char last_kept(const Decimal& number, std::size_t scale) {
  return scale > 0 ? number.fraction[scale - 1] : number.whole.empty() ? '0' : number.whole.back();
}

}  // namespace

std::optional<Decimal> Decimal::read(std::string_view text) {
  Decimal number;
  const std::size_t start = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
  std::size_t end = skip_digits(text, start);
  number.whole = without_leading_zeros({text.data() + start, end - start});
  if (end < text.size() && text[end] == '.') {
    const std::size_t point = std::exchange(end, skip_digits(text, end + 1));
    number.scale = end - point - 1;
    number.fraction = without_trailing_zeros({text.data() + point + 1, number.scale});
  }
  // PHP reads no further than a NUL.
  if (end < text.size() && text[end] != '\0') return std::nullopt;
  number.is_negative = text.starts_with('-') && !number.is_zero();
  return number;
}

Decimal Decimal::cut_to(std::size_t new_scale) const {
  Decimal cut{is_negative, whole, without_trailing_zeros(fraction.substr(0, new_scale)), new_scale};
  cut.is_negative = is_negative && !cut.is_zero();
  return cut;
}

String text_of(Heap& heap, const Decimal& number, std::size_t scale) {
  const Decimal cut = number.cut_to(scale);
  const std::string_view whole = cut.whole.empty() ? "0" : cut.whole;
  const std::size_t size = (cut.is_negative ? 1 : 0) + whole.size() + (scale > 0 ? scale + 1 : 0);
  if (size == 1) return String::of_byte(whole[0]);
  String text = String::uninitialized(heap, size);
  if (!text) return text;
  char* out = text->data();
  if (cut.is_negative) *out++ = '-';
  out = put_bytes(out, whole);
  if (scale == 0) return text;
  *out++ = '.';
  std::fill_n(put_bytes(out, cut.fraction), scale - cut.fraction.size(), '0');
  return text;
}

int compare(const Decimal& left, const Decimal& right) {
  if (left.is_negative != right.is_negative) return left.is_negative ? -1 : 1;
  return left.is_negative ? -compare_sizes(left, right) : compare_sizes(left, right);
}

String add(Heap& heap, const Decimal& left, const Decimal& right, std::size_t scale) {
  const bool subtracts = left.is_negative != right.is_negative;
  const bool left_leads = subtracts ? compare_sizes(left, right) >= 0 : left.whole.size() >= right.whole.size();
  const Decimal& larger = left_leads ? left : right;
  const Decimal& smaller = left_leads ? right : left;
  const std::size_t whole_size = larger.whole.size() + 1;
  const std::size_t fraction_size = std::max(left.fraction.size(), right.fraction.size());

  std::array<char, 128> little_room;  // NOLINT(cppcoreguidelines-pro-type-member-init): written before it is read
  String much_room;
  char* digits = little_room.data();
  if (whole_size + fraction_size > little_room.size()) {
    much_room = String::uninitialized(heap, whole_size + fraction_size);
    if (!much_room) return {};
    digits = much_room->data();
  }
  digits[0] = '0';
  char* const point = put_bytes(digits + 1, larger.whole);
  std::fill_n(put_bytes(point, larger.fraction), fraction_size - larger.fraction.size(), '0');
  (subtracts ? combine_around<true> : combine_around<false>)(point, smaller);
  return text_of(heap, {larger.is_negative, without_leading_zeros({digits, whole_size}), {point, fraction_size}},
                 scale);
}

String round(Heap& heap, const Decimal& number, std::int64_t places, Rounding rounding) {
  const auto scale = static_cast<std::size_t>(std::max<std::int64_t>(places, 0));
  if (places >= length_of(number.fraction) || number.is_zero()) return text_of(heap, number, scale);
  if (places >= 0 &&
      !rounds_away(rounding, number.is_negative, last_kept(number, scale), number.fraction.substr(scale))) {
    return text_of(heap, number, scale);
  }
  // All the digits, after a zero for the carry.
  std::string digits(1 + number.whole.size() + number.fraction.size(), '0');
  put_bytes(put_bytes(digits.data() + 1, number.whole), number.fraction);
  const std::int64_t kept = 1 + length_of(number.whole) + places;
  if (kept < 1) {
    // The number is less than a tenth of the unit.
    if (!rounds_away(rounding, number.is_negative, '0', "01")) return String::of_byte('0');
    StringBuilder unit(heap);
    (unit << (number.is_negative ? "-1" : "1"))
        .repeat('0', std::min<std::uint64_t>(0 - static_cast<std::uint64_t>(places), INT64_MAX / 2));
    return unit.failed() ? String() : unit.finish();
  }
  const std::string_view all = digits;
  bool carry = rounds_away(rounding, number.is_negative, all[kept - 1], without_trailing_zeros(all.substr(kept)));
  std::fill(digits.begin() + kept, digits.end(), '0');
  for (char* end = digits.data() + kept; carry; --end) carry = combine<false>(end, "0", true);
  const std::size_t point = 1 + number.whole.size();
  return text_of(heap, {number.is_negative, without_leading_zeros(all.substr(0, point)), all.substr(point)}, scale);
}

}  // namespace minphp::bcmath
