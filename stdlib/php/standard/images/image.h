// The size and kind of an image, from its header
//
// Each format has a function that reads what it needs from an ImageFile. No pixel is decoded. A file may say anything,
// so every read is by offset and gives less at the end of the file, and every loop moves forward through it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "stdlib/io/stream.h"
#include "vm/sdk/builtin.h"

namespace minphp::images {

// The IMAGETYPE_ constants.
enum class Format : std::uint8_t {
  Unknown,
  Gif,
  Jpeg,
  Png,
  Swf,
  Psd,
  Bmp,
  TiffLowFirst,
  TiffHighFirst,
  Jpc,
  Jp2,
  Jpx,
  Jb2,
  Swc,
  Iff,
  Wbmp,
  Xbm,
  Ico,
  Webp,
  Avif,
  Heif,
  Svg,
  Count
};

struct Measures {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint32_t bits = 0;  // 0 if the format does not say, as for the next
  std::uint32_t channels = 0;
  std::string width_unit = "px";
  std::string height_unit = "px";
};
using Found = std::optional<Measures>;

class ImageFile {
 public:
  ImageFile(Call& call, std::string_view whole) : call_(call), whole_(whole), window_(call.heap()) {}
  ImageFile(Call& call, Ref<Stream> stream) : call_(call), stream_(std::move(stream)), window_(call.heap()) {}

  // Fewer at the end of the file, and none after a failure. They last until the next read.
  std::string_view bytes(std::uint64_t offset, std::size_t size);
  bool has(std::uint64_t offset, std::size_t size) { return bytes(offset, size).size() == size; }
  bool holds(std::uint64_t offset, std::string_view text) { return bytes(offset, text.size()) == text; }
  // A number of up to four bytes, with the highest or the lowest first. 0 beyond the end.
  std::uint32_t high_first(std::uint64_t offset, std::size_t size);
  std::uint32_t low_first(std::uint64_t offset, std::size_t size);

  [[nodiscard]] Call& call() const { return call_; }

  Array* segments = nullptr;  // where a JPEG's APP segments go, if they are wanted

 private:
  Call& call_;
  std::string_view whole_;
  Ref<Stream> stream_;
  StringBuilder window_;  // the bytes of the stream up to its position
  std::uint64_t window_start_ = 0;
};

// With a fixed header.
Found measure_gif(ImageFile& file);
Found measure_png(ImageFile& file);
Found measure_psd(ImageFile& file);
Found measure_bmp(ImageFile& file);
Found measure_swf(ImageFile& file);
Found measure_swc(ImageFile& file);
Found measure_webp(ImageFile& file);
Found measure_jpc(ImageFile& file, std::uint64_t start);
Found measure_wbmp(ImageFile& file);

// Made of parts, which have to be searched.
Found measure_jpeg(ImageFile& file);
Found measure_jp2(ImageFile& file);
Found measure_tiff(ImageFile& file);
Found measure_iff(ImageFile& file);
Found measure_ico(ImageFile& file);
bool is_avif(ImageFile& file);
Found measure_heif(ImageFile& file);

// Written as text.
Found measure_xbm(ImageFile& file);
Found measure_svg(ImageFile& file);

}  // namespace minphp::images
