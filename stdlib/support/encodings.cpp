#include "stdlib/support/encodings.h"

namespace minphp {
namespace {

struct Preferences final : PlainState<Preferences> {
  Encoding internal = Encoding::Utf8;
};

// Each encoding's own name comes first, in the order of the enum.
constexpr std::pair<std::string_view, Encoding> names[] = {
    {"UTF-8", Encoding::Utf8},           {"ASCII", Encoding::Ascii},      {"ISO-8859-1", Encoding::Latin1},
    {"8bit", Encoding::Bytes},           {"utf8", Encoding::Utf8},        {"US-ASCII", Encoding::Ascii},
    {"ANSI_X3.4-1968", Encoding::Ascii}, {"ISO8859-1", Encoding::Latin1}, {"latin1", Encoding::Latin1},
    {"binary", Encoding::Bytes}};

}  // namespace

std::string_view name_of(Encoding encoding) { return names[static_cast<std::size_t>(encoding)].first; }

std::optional<Encoding> find_encoding(std::string_view name) {
  for (const auto& [known, encoding] : names) {
    if (known == name || equals_ignoring_case(known, name)) return encoding;
  }
  return std::nullopt;
}

Encoding& internal_encoding(Vm& vm) { return vm.state<Preferences>().internal; }

}  // namespace minphp
