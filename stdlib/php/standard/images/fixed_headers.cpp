// The formats that give their size at a known place.
#include <algorithm>

#include "stdlib/php/standard/images/image.h"
#include "stdlib/support/arguments.h"
#include "vm/sdk/scripts.h"

namespace minphp::images {
namespace {

// A Flash file's frame: five bits for the width of each number, and four numbers in twentieths of a pixel.
Found measure_frame(std::string_view bytes) {
  constexpr std::size_t longest = 17;
  if (bytes.size() < longest) return std::nullopt;
  const auto bits_at = [bytes](std::size_t start, std::size_t count) {
    std::uint32_t number = 0;
    for (std::size_t at = start; at < start + count; ++at)
      number = (number << 1) | ((code_of(bytes[at / 8]) >> (7 - (at % 8))) & 1);
    return number;
  };
  const std::size_t size = bits_at(0, 5);
  const auto number = [&](std::size_t index) { return bits_at(5 + (index * size), size); };
  return Measures{(number(1) - number(0)) / 20, (number(3) - number(2)) / 20};
}

}  // namespace

Found measure_gif(ImageFile& file) {
  if (!file.has(6, 5)) return std::nullopt;
  const std::uint32_t flags = file.low_first(10, 1);
  constexpr std::uint32_t has_palette = 0x80;
  return Measures{file.low_first(6, 2), file.low_first(8, 2), (flags & has_palette) != 0 ? (flags & 7) + 1 : 0, 3};
}

Found measure_png(ImageFile& file) {
  if (!file.has(16, 9)) return std::nullopt;
  return Measures{file.high_first(16, 4), file.high_first(20, 4), file.high_first(24, 1)};
}

Found measure_psd(ImageFile& file) {
  if (!file.has(14, 8)) return std::nullopt;
  return Measures{file.high_first(18, 4), file.high_first(14, 4)};
}

Found measure_bmp(ImageFile& file) {
  if (!file.has(14, 16)) return std::nullopt;
  const std::uint32_t header_size = file.low_first(14, 4);
  if (header_size == 12) return Measures{file.low_first(18, 2), file.low_first(20, 2), file.low_first(24, 2)};
  if (header_size < 12 || (header_size > 64 && header_size != 108 && header_size != 124)) return std::nullopt;
  // The height is negative if the rows go downwards.
  const std::uint32_t height = file.low_first(22, 4);
  return Measures{file.low_first(18, 4), height > INT32_MAX ? 0 - height : height, file.low_first(28, 2)};
}

Found measure_swf(ImageFile& file) { return file.has(8, 32) ? measure_frame(file.bytes(8, 32)) : std::nullopt; }

// Only the start is inflated, which can give no more than about a thousand times its size.
Found measure_swc(ImageFile& file) {
  Call& call = file.call();
  Vm& vm = call.vm();
  if (find_builtin(vm, &Builtins::functions, "inflate_add") == nullptr) {
    call.notice(
        "The image is a compressed SWF file, but you do not have a static version of the zlib extension enabled");
    return std::nullopt;
  }
  if (!file.has(8, 64)) return std::nullopt;
  constexpr int zlib_format = 15;
  const Value inflater = call_function(vm, "inflate_init", {zlib_format});
  const String start = call.string(file.bytes(8, 1024));
  const int reporting = std::exchange(vm.diagnostics.error_reporting, 0);
  const Value inflated = call_function(vm, "inflate_add", {inflater, start});
  vm.diagnostics.error_reporting = reporting;
  return inflated.is_string() ? measure_frame(inflated.as_string()) : std::nullopt;
}

Found measure_webp(ImageFile& file) {
  if (!file.has(12, 18)) return std::nullopt;
  constexpr std::uint32_t fourteen_bits = 0x3fff;
  if (file.holds(12, "VP8 "))
    return Measures{file.low_first(26, 2) & fourteen_bits, file.low_first(28, 2) & fourteen_bits, 8};
  if (file.holds(12, "VP8X")) return Measures{file.low_first(24, 3) + 1, file.low_first(27, 3) + 1, 8};
  if (!file.holds(12, "VP8L")) return std::nullopt;
  const std::uint32_t both = file.low_first(21, 4);
  return Measures{(both & fourteen_bits) + 1, ((both >> 14) & fourteen_bits) + 1, 8};
}

// A code stream of JPEG 2000. Its channels may differ in depth, and the deepest counts.
Found measure_jpc(ImageFile& file, std::uint64_t start) {
  if (!file.holds(start + 3, "\x51")) {
    file.call().warning("JPEG2000 codestream corrupt(Expected SIZ marker not found after SOC)");
    return std::nullopt;
  }
  Measures found{file.high_first(start + 8, 4), file.high_first(start + 12, 4), 0, file.high_first(start + 40, 2)};
  if (!file.has(start + 40, 2) || found.channels > 256) return std::nullopt;
  for (std::uint64_t channel = 0; channel < found.channels; ++channel)
    found.bits = std::max(found.bits, file.high_first(start + 42 + (3 * channel), 1) + 1);
  return found;
}

// It has no signature, so only a plausible size shows it.
Found measure_wbmp(ImageFile& file) {
  constexpr std::uint32_t largest = 2048;
  std::uint64_t at = 1;
  // Seven bits to a byte, whose highest says that more follow.
  const auto next_number = [&]() -> std::uint32_t {
    std::uint32_t number = 0;
    for (std::uint32_t byte = 0x80; byte >= 0x80; number = (std::min(number, largest) << 7) | (byte & 0x7f)) {
      if (!file.has(at, 1)) return 0;
      byte = file.high_first(at++, 1);
    }
    return number <= largest ? number : 0;
  };
  if (!file.holds(0, {"\0", 1})) return std::nullopt;
  next_number();
  const Measures found{next_number(), next_number()};
  return found.width > 0 && found.height > 0 ? Found(found) : std::nullopt;
}

}  // namespace minphp::images
