// The formats that are text. Only the start of the file is looked at.
#include <algorithm>

#include "stdlib/php/standard/images/image.h"

namespace minphp::images {
namespace {

constexpr std::size_t longest_header = 1 << 16;
constexpr std::string_view spaces = " \t\r\n";

std::string_view take(std::string_view& text, std::size_t size) {
  const std::string_view taken = text.substr(0, size);
  text.remove_prefix(taken.size());
  return taken;
}

void skip_spaces(std::string_view& text) { take(text, text.find_first_not_of(spaces)); }

std::string_view take_word(std::string_view& text, std::string_view ends = spaces) {
  skip_spaces(text);
  return take(text, text.find_first_of(ends));
}

void skip_past(std::string_view& text, std::string_view ending) {
  take(text, text.find(ending));
  take(text, ending.size());
}

// Up to the first element: the declaration, comments and the document's type.
void skip_prolog(std::string_view& text) {
  for (; text.starts_with("<?") || text.starts_with("<!"); skip_spaces(text)) {
    if (text.starts_with("<?") || text.starts_with("<!--")) {
      skip_past(text, text[1] == '?' ? "?>" : "-->");
      continue;
    }
    take(text, text.find_first_of("[>"));
    if (text.starts_with('[')) skip_past(text, "]");
    skip_past(text, ">");
  }
}

// Digits, and perhaps the letters of a unit.
bool read_length(std::string_view text, std::uint32_t& number, std::string& unit) {
  const std::string_view digits = take(text, text.find_first_not_of("0123456789"));
  if (digits.empty() || !std::ranges::all_of(text, is_alpha)) return false;
  number = static_cast<std::uint32_t>(string_to_int(digits));
  if (!text.empty()) unit = text;
  return true;
}

}  // namespace

Found measure_xbm(ImageFile& file) {
  Measures found;
  for (std::string_view text = file.bytes(0, longest_header); !text.empty(); take(text, 1)) {
    std::string_view line = take(text, text.find('\n'));
    if (!line.starts_with("#define")) continue;
    take(line, 7);
    std::string_view name = take_word(line);
    name.remove_prefix(name.rfind('_') + 1);
    const auto number = static_cast<std::uint32_t>(string_to_int(take_word(line)));
    if (name == "width") found.width = number;
    if (name == "height") found.height = number;
    if (found.width != 0 && found.height != 0) return found;
  }
  return std::nullopt;
}

Found measure_svg(ImageFile& file) {
  std::string_view text = file.holds(0, "<") ? file.bytes(0, longest_header) : "";
  skip_prolog(text);
  if (take(text, 1) != "<") return std::nullopt;
  const std::string_view element = take_word(text, " \t\r\n/>");
  if (!equals_ignoring_case(element.substr(element.find(':') + 1), "svg")) return std::nullopt;
  Measures found;
  bool has_width = false;
  bool has_height = false;
  for (std::string_view name; !(name = take_word(text, " \t\r\n=/>")).empty();) {
    skip_past(text, "=");
    skip_spaces(text);
    const std::string_view quote = take(text, 1);
    if (quote != "\"" && quote != "'") return std::nullopt;
    const std::string_view value = take(text, text.find(quote));
    take(text, 1);
    if (name == "width") has_width = read_length(value, found.width, found.width_unit);
    if (name == "height") has_height = read_length(value, found.height, found.height_unit);
  }
  return has_width && has_height && !text.empty() ? Found(found) : std::nullopt;
}

}  // namespace minphp::images
