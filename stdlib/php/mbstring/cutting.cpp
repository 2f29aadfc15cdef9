// Cutting text between characters, by counts of bytes or into even pieces. As in PHP, these do not decode the text if
// they can help it, so malformed bytes stay as they are.
#include <algorithm>

#include "stdlib/php/mbstring/encoding.h"

namespace minphp {
namespace {

using namespace mbstring;

bool is_low_surrogate(std::string_view text, std::size_t at, bool is_little) {
  return at + 1 < text.size() && (text[at + (is_little ? 1 : 0)] & 0xfc) == 0xdc;
}

// The last place between two characters that is not after `at`. There is one at `lowest`.
std::size_t boundary_before(std::string_view text, std::size_t at, std::size_t lowest, Encoding encoding) {
  at = std::min(at, text.size());
  if (unit_of(encoding) != 0) return at - (at % unit_of(encoding));
  if (encoding == Encoding::Utf8) {
    while (at > lowest && at < text.size() && utf8::is_continuation(text[at])) --at;
    return at;
  }
  if (scheme_of(encoding) == Scheme::Utf16) {
    const bool is_little =
        encoding == Encoding::Utf16Le || (encoding == Encoding::Utf16 && text.starts_with("\xff\xfe"));
    at -= at % 2;
    return at > lowest && is_low_surrogate(text, at, is_little) ? at - 2 : at;
  }
  while (at < text.size()) {
    const bool has_four =
        scheme_of(encoding) == Scheme::Gb18030 && lowest + 1 < text.size() && is_digit(text[lowest + 1]);
    const std::size_t size = size_from_lead(text[lowest], encoding);
    const std::size_t next = lowest + (size == 2 && has_four ? 4 : size);
    if (next > at) return lowest;
    lowest = next;
  }
  return at;
}

// Where there are shifts, the piece is encoded anew, so that it stands by itself within its size.
String cut_by_decoding(Vm& vm, std::string_view text, Encoding encoding, std::size_t start, std::size_t bytes) {
  const HeapVector<char32_t> all = characters_of(vm, text, encoding);
  const HeapVector<char32_t> before = characters_of(vm, text.substr(0, start), encoding);
  const Characters rest(std::ranges::mismatch(all, before).in1, all.end());
  const auto encoded = [&](std::size_t count) {
    StringBuilder out(vm.heap);
    encode(vm, rest.first(count), encoding, {}, out);
    return out.finish();
  };
  std::size_t fitting = 0;
  for (std::size_t excessive = std::min(rest.size(), bytes) + 1; fitting + 1 < excessive && !vm.failed();) {
    const std::size_t middle = fitting + ((excessive - fitting) / 2);
    (encoded(middle).size() <= bytes ? fitting : excessive) = middle;
  }
  return encoded(fitting);
}

String cut(Call& call, Encoding encoding, std::string_view text, std::int64_t start,
           std::optional<std::int64_t> count) {
  const ClampedRange range = clamped_range(length_of(text), start, count);
  const std::size_t bytes = count.value_or(0) < 0 ? range.count : count.value_or(INT64_MAX);
  if (start > length_of(text) || bytes == 0) return String::empty_string();
  const Scheme scheme = scheme_of(encoding);
  if (scheme == Scheme::Shifting || scheme == Scheme::Utf7 || (is_transfer(encoding) && unit_of(encoding) == 0)) {
    return cut_by_decoding(call.vm(), text, encoding, range.start, bytes);
  }
  const std::size_t first = boundary_before(text, range.start, 0, encoding);
  // In these two, PHP does not make up for having moved the start back.
  const bool is_shortened = scheme == Scheme::Utf16 || scheme == Scheme::Gb18030;
  const std::size_t last = first + (is_shortened ? range.count : bytes);
  return call.string(text.substr(first, boundary_before(text, last, first, encoding) - first));
}

// The bytes of the first `count` characters, or more than there are.
std::size_t size_of_piece(std::string_view text, std::size_t count, Encoding encoding) {
  if (unit_of(encoding) != 0) return count * unit_of(encoding);
  std::size_t size = 0;
  for (; count > 0 && size < text.size(); --count) {
    const auto lead = static_cast<unsigned char>(text[size]);
    if (encoding != Encoding::Utf8) {
      size += size_from_lead(text[size], encoding);
    } else {
      size += lead < 0xc2 || lead > 0xf7 ? 1 : std::countl_one(lead);
    }
  }
  return size;
}

Result<Array> split(Call& call, Encoding encoding, const String& given, std::int64_t count) {
  if (count <= 0) return call.value_error(2, "must be greater than 0");
  if (count > UINT32_MAX / 4) return call.value_error(2, "is too large");
  const bool is_direct = unit_of(encoding) != 0 || has_lead_bytes(encoding);
  const String whole = is_direct ? given : as_utf8(call.vm(), given, encoding);
  const Encoding working = is_direct ? encoding : Encoding::Utf8;
  const std::size_t expected = (character_count(call.vm(), whole, working) + count - 1) / count;
  if (!call.heap().admit(expected, sizeof(Value))) return Failed{};
  Array pieces(call.heap(), expected);
  for (std::string_view text = whole; !text.empty() && call.vm().tick() && !call.failed();) {
    const std::string_view piece = text.substr(0, size_of_piece(text, count, working));
    pieces->append(is_direct ? copy_of_piece(call.heap(), piece) : from_utf8(call.vm(), piece, encoding));
    text.remove_prefix(piece.size());
  }
  return pieces;
}

constexpr auto functions = builtin_table(
    quietly_encoded<cut>(
        "mb_strcut(string $string, int $start, ?int $length = null, ?string $encoding = null): string"),
    quietly_encoded<split>("mb_str_split(string $string, int $length = 1, ?string $encoding = null): array"));

}  // namespace

extern constexpr Builtins mbstring_cutting_builtins{.functions = functions};

}  // namespace minphp
