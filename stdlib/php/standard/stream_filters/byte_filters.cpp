// The filters that replace bytes one for one, and the one that undoes HTTP's chunks.
#include <algorithm>

#include "stdlib/php/standard/stream_filters/standard_filters.h"

namespace minphp::stream_filters {
namespace {

using ByteMap = std::array<char, 256>;

template <typename Replace>
constexpr ByteMap map_letters(Replace replace) {
  ByteMap map{};
  for (int byte = 0; byte < 256; ++byte) {
    const int letter = (byte | 32) - 'a';
    map[byte] = static_cast<char>(letter >= 0 && letter < 26 ? replace(byte, letter) : byte);
  }
  return map;
}

constexpr ByteMap rotated = map_letters([](int byte, int letter) { return letter < 13 ? byte + 13 : byte - 13; });
constexpr ByteMap upper = map_letters([](int byte, int /*letter*/) { return byte & ~32; });
constexpr ByteMap lower = map_letters([](int byte, int /*letter*/) { return byte | 32; });
constexpr ByteMap unchanged = map_letters([](int byte, int /*letter*/) { return byte; });

class ByteFilter final : public ConvertingFilter {
 public:
  ByteFilter(Vm& /*vm*/, const ByteMap& map) : map_(map) {}

 private:
  bool convert(Call& /*call*/, std::string_view input, StringBuilder& output, Flush /*flush*/) override {
    char* space = output.reserve(input.size());
    if (space == nullptr) return false;
    std::ranges::transform(input, space, [&map = map_](char byte) { return map[static_cast<unsigned char>(byte)]; });
    output.advance(input.size());
    return true;
  }

  const ByteMap& map_;
};

// As in PHP, whatever follows a malformed part passes unchanged.
class Dechunker final : public ConvertingFilter {
 public:
  explicit Dechunker(Vm& /*vm*/) {}

 private:
  enum class Part : std::uint8_t {
    SizeStart,
    Size,
    Extension,
    SizeEnd,
    Body,
    BodyEnd,
    BodyLineFeed,
    Trailer,
    Malformed
  };

  bool convert(Call& /*call*/, std::string_view input, StringBuilder& output, Flush /*flush*/) override {
    while (!input.empty() && part_ != Part::Trailer) {
      if (part_ == Part::Body || part_ == Part::Malformed) {
        const std::string_view bytes = part_ == Part::Body ? input.substr(0, left_) : input;
        output << bytes;
        input.remove_prefix(bytes.size());
        if (part_ == Part::Body && (left_ -= bytes.size()) == 0) part_ = Part::BodyEnd;
      } else if (step(input[0])) {
        input.remove_prefix(1);
      }
    }
    return true;
  }

  // Whether it has used the byte.
  bool step(char byte) {
    switch (part_) {
      case Part::SizeStart:
        part_ = hex_value(byte) >= 0 ? Part::Size : Part::Malformed;
        return false;
      case Part::Size:
        if (hex_value(byte) < 0) {
          part_ = Part::Extension;
          return false;
        }
        left_ = left_ > SIZE_MAX / 16 ? SIZE_MAX : (left_ * 16) + hex_value(byte);
        return true;
      case Part::Extension:
        if (byte == '\r' || byte == '\n') part_ = Part::SizeEnd;
        return byte != '\n';
      case Part::SizeEnd:
        part_ = byte != '\n' ? Part::Malformed : left_ == 0 ? Part::Trailer : Part::Body;
        return byte == '\n';
      case Part::BodyEnd:
        part_ = Part::BodyLineFeed;
        return byte == '\r';
      default:
        part_ = byte == '\n' ? Part::SizeStart : Part::Malformed;
        return byte == '\n';
    }
  }

  Part part_ = Part::SizeStart;
  std::size_t left_ = 0;
};

}  // namespace

Ref<Filter> make_byte_filter(Call& call, std::string_view name, const Value& /*parameters*/) {
  const ByteMap& map = name == "string.rot13"     ? rotated
                       : name == "string.toupper" ? upper
                       : name == "string.tolower" ? lower
                                                  : unchanged;
  return make_resource<ByteFilter>(call.vm(), map);
}

Ref<Filter> make_dechunker(Call& call, std::string_view /*name*/, const Value& /*parameters*/) {
  return make_resource<Dechunker>(call.vm());
}

}  // namespace minphp::stream_filters
