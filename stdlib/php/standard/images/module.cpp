// getimagesize() and its kin.
#include "stdlib/io/opening.h"
#include "stdlib/php/standard/images/image.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

using namespace images;
using namespace std::string_view_literals;

constexpr std::string_view any_bytes = "application/octet-stream";
constexpr std::string_view flash = "application/x-shockwave-flash";

struct Traits {
  std::string_view mime_type;
  std::string_view extension;
  std::string_view signature = {};  // empty if its first bytes do not tell
  Found (*measure)(ImageFile&) = nullptr;
};

// By Format.
constexpr auto formats = std::to_array<Traits>({
    {any_bytes, ""},
    {"image/gif", ".gif", "GIF", measure_gif},
    {"image/jpeg", ".jpeg", "\xff\xd8\xff", measure_jpeg},
    {"image/png", ".png", "\x89PNG\r\n\x1a\n", measure_png},
    {flash, ".swf", "FWS", measure_swf},
    {"image/psd", ".psd", "8BP", measure_psd},
    {"image/bmp", ".bmp", "BM", measure_bmp},
    {"image/tiff", ".tiff", "II*\0"sv, measure_tiff},
    {"image/tiff", ".tiff", "MM\0*"sv, measure_tiff},
    {any_bytes, ".jpc", "\xff\x4f\xff", [](ImageFile& file) { return measure_jpc(file, 0); }},
    {"image/jp2", ".jp2", "\0\0\0\x0cjP  \r\n\x87\n"sv, measure_jp2},
    {any_bytes, ".jpx"},
    {any_bytes, ".jb2"},
    {flash, ".swf", "CWS", measure_swc},
    {"image/iff", ".iff", "FORM", measure_iff},
    {"image/vnd.wap.wbmp", ".bmp", "", measure_wbmp},
    {"image/xbm", ".xbm", "", measure_xbm},
    {"image/vnd.microsoft.icon", ".ico", "\0\0\1\0"sv, measure_ico},
    {"image/webp", ".webp", "", measure_webp},
    {"image/avif", ".avif", "", measure_heif},
    {"image/heif", ".heif", "", measure_heif},
    {"image/svg+xml", ".svg", "", measure_svg},
});

const Traits& traits_of(std::int64_t number) {
  return formats[number > 0 && number < std::ssize(formats) ? number : 0];
}

Format format_of(ImageFile& file, std::string_view name) {
  const auto is_too_short = [&](std::size_t size) {
    if (file.has(0, size)) return false;
    if (!file.call().failed()) file.call().notice("Error reading from ", name.substr(0, name.find('\0')), "!");
    return true;
  };
  if (is_too_short(3)) return Format::Unknown;
  for (std::size_t number = 0; number < formats.size(); ++number) {
    if (!formats[number].signature.empty() && file.holds(0, formats[number].signature))
      return static_cast<Format>(number);
  }
  if (file.holds(0, "\x89PN")) {
    if (!is_too_short(8)) file.call().warning("PNG file corrupted by ASCII conversion");
    return Format::Unknown;
  }
  if (file.holds(0, "RIF")) return !is_too_short(12) && file.holds(8, "WEBP") ? Format::Webp : Format::Unknown;
  if (is_too_short(4)) return Format::Unknown;
  if (is_avif(file)) return Format::Avif;
  if (file.holds(4, "ftypmif1") || file.holds(4, "ftypheic") || file.holds(4, "ftypheix")) return Format::Heif;
  if (measure_wbmp(file)) return Format::Wbmp;
  if (is_too_short(12)) return Format::Unknown;
  return measure_xbm(file) ? Format::Xbm : Format::Svg;
}

Value describe(ImageFile& file, std::string_view name, Reference* segments_wanted) {
  Call& call = file.call();
  Array segments = Array::hash(call.heap());
  if (segments_wanted != nullptr) file.segments = &segments;
  const auto number = static_cast<std::int64_t>(format_of(file, name));
  const Traits& traits = traits_of(number);
  const Found found = traits.measure != nullptr ? traits.measure(file) : std::nullopt;
  if (segments_wanted != nullptr && !call.failed()) assign(call.vm(), *segments_wanted, segments);
  if (!found) return false;
  Array record = Array::hash(call.heap(), 9);
  for (const std::int64_t item : {std::int64_t{found->width}, std::int64_t{found->height}, number})
    record->append(item);
  if (found->width_unit == "px" && found->height_unit == "px") {
    record->append(call.string(concat("width=\"", static_cast<std::int32_t>(found->width), "\" height=\"",
                                      static_cast<std::int32_t>(found->height), "\"")));
  }
  if (found->bits != 0) record->set_text("bits", found->bits);
  if (found->channels != 0) record->set_text("channels", found->channels);
  record->set_text("mime", call.string(traits.mime_type));
  record->set_text("width_unit", call.string(found->width_unit));
  record->set_text("height_unit", call.string(found->height_unit));
  return record;
}

Value size_of_file(Call& call, std::string_view path, Reference* segments) {
  if (!path_argument(call, 1, path) || (segments != nullptr && !assign(call.vm(), *segments, Array()))) return {};
  Ref<Stream> stream = open_stream(call, path, "rb");
  if (!stream) return false;
  ImageFile file(call, std::move(stream));
  return describe(file, path, segments);
}

Value size_of_bytes(Call& call, std::string_view bytes, Reference* segments) {
  ImageFile file(call, bytes);
  return describe(file, bytes, segments);
}

String mime_type(Call& call, std::int64_t number) { return call.string(traits_of(number).mime_type); }

Value extension(Call& call, std::int64_t number, bool with_dot) {
  const std::string_view text = traits_of(number).extension;
  return text.empty() ? Value(false) : call.string(text.substr(with_dot ? 0 : 1));
}

constexpr auto functions = builtin_table(
    builtin<size_of_file>("getimagesize(string $filename, &$image_info = null): array|false"),
    builtin<size_of_bytes>("getimagesizefromstring(string $string, &$image_info = null): array|false"),
    builtin<mime_type>("image_type_to_mime_type(int $image_type): string"),
    builtin<extension>("image_type_to_extension(int $image_type, bool $include_dot = true): string|false"));

constexpr auto constants =
    builtin_table(constant("IMAGETYPE_UNKNOWN", Format::Unknown), constant("IMAGETYPE_GIF", Format::Gif),
                  constant("IMAGETYPE_JPEG", Format::Jpeg), constant("IMAGETYPE_PNG", Format::Png),
                  constant("IMAGETYPE_SWF", Format::Swf), constant("IMAGETYPE_PSD", Format::Psd),
                  constant("IMAGETYPE_BMP", Format::Bmp), constant("IMAGETYPE_TIFF_II", Format::TiffLowFirst),
                  constant("IMAGETYPE_TIFF_MM", Format::TiffHighFirst), constant("IMAGETYPE_JPC", Format::Jpc),
                  constant("IMAGETYPE_JP2", Format::Jp2), constant("IMAGETYPE_JPX", Format::Jpx),
                  constant("IMAGETYPE_JB2", Format::Jb2), constant("IMAGETYPE_SWC", Format::Swc),
                  constant("IMAGETYPE_IFF", Format::Iff), constant("IMAGETYPE_WBMP", Format::Wbmp),
                  constant("IMAGETYPE_XBM", Format::Xbm), constant("IMAGETYPE_ICO", Format::Ico),
                  constant("IMAGETYPE_WEBP", Format::Webp), constant("IMAGETYPE_AVIF", Format::Avif),
                  constant("IMAGETYPE_HEIF", Format::Heif), constant("IMAGETYPE_SVG", Format::Svg),
                  constant("IMAGETYPE_COUNT", Format::Count), constant("IMAGETYPE_JPEG2000", Format::Jpc));

constexpr Builtins image_builtins{.functions = functions, .constants = constants};
constexpr std::array parts{&image_builtins};

}  // namespace

extern constexpr Module images_module{"standard", parts};

}  // namespace minphp
