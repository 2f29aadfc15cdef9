#include "stdlib/php/iconv/conversion.h"

#include <algorithm>
#include <array>
#include <clocale>
#include <memory>

#include "base/utf8.h"
#include "stdlib/support/encodings.h"

namespace minphp::charsets {
namespace {

using Stop = SystemConverter::Stop;

// The C library takes its transliterations, and the meaning of an empty name, from the thread's locale.
class Utf8Locale {
 public:
  explicit Utf8Locale(bool is_needed) : before_(is_needed ? uselocale(locale()) : locale_t{}) {}
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() {
    if (before_ != locale_t{}) uselocale(before_);
  }

 private:
  static locale_t locale() {
    static const auto made = newlocale(LC_CTYPE_MASK, "C.UTF-8", locale_t{});
    return made;
  }

  locale_t before_;
};

// Opening one costs more than converting a line.
struct OpenConversions final : LastingState {
  std::array<std::unique_ptr<Conversion>, 8> newest_first;
};

bool has_suffix(std::string_view charset, std::string_view suffix) {
  const std::size_t slash = charset.find('/');
  return slash != std::string_view::npos && lowercase(charset.substr(slash)).find(suffix) != std::string::npos;
}

// The library would let codes past U+10FFFF through, and this is how scripts clean their UTF-8.
Problem copy_sound_utf8(std::string_view text, bool ignores_errors, StringBuilder& out) {
  const char* sound_from = text.data();
  while (!text.empty()) {
    const char* const start = text.data();
    if (utf8::take(text) != utf8::malformed) continue;
    out << std::string_view(std::exchange(sound_from, text.data()), start);
    if (text.empty() && code_of(*start) >= 0xc2 && code_of(*start) <= 0xf4) return Problem::Incomplete;
    if (!ignores_errors) return Problem::Illegal;
  }
  out << std::string_view(sound_from, text.data());
  return Problem::None;
}

}  // namespace

Conversion::Conversion(std::string_view from, std::string_view to)
    : from_(from), to_(to), ignores_errors_(has_suffix(to, "ignore")), transliterates_(has_suffix(to, "translit")) {
  const Utf8Locale locale(from.empty() || to.empty() || from[0] == '/' || to[0] == '/');
  converter_.emplace(from_.c_str(), to_.c_str());
}

Conversion& Conversion::shared(Vm& vm, std::string_view from, std::string_view to) {
  auto& open = vm.state<OpenConversions>().newest_first;
  auto* const found = std::find_if(open.begin(), open.end() - 1, [&](const auto& each) {
    return each == nullptr || (each->from_ == from && each->to_ == to);
  });
  std::rotate(open.begin(), found, found + 1);
  std::unique_ptr<Conversion>& first = open[0];
  // A reset does not make the library forget the order that a byte order mark has set.
  const bool reads_mark = is_among_names(from, "UTF-16 UTF16 UTF-32 UTF32 UNICODE");
  if (first == nullptr || first->from_ != from || first->to_ != to || !first->is_open() || reads_mark) {
    first = std::make_unique<Conversion>(from, to);
  } else {
    first->converter_->reset();
  }
  return *first;
}

Stop Conversion::fill(std::string_view& text, std::span<char>& room) {
  const Utf8Locale locale(transliterates_);
  while (true) {
    const std::size_t before = text.size();
    const Stop stop = converter_->convert(text, room);
    if (stop != Stop::Illegal || !ignores_errors_) return stop;
    // The library also says so after it has passed over something.
    if (text.size() == before) text.remove_prefix(1);
  }
}

Problem Conversion::append(Vm& vm, std::string_view& text, StringBuilder& out) {
  // The library reads ahead of its room, so it gets little more than will fit.
  constexpr std::size_t largest_piece = 16384;
  for (std::size_t growth = 1; !text.empty() && tick_for_text(vm, std::min(text.size(), largest_piece));) {
    std::string_view piece = text.substr(0, largest_piece);
    const bool is_last = piece.size() == text.size();
    const std::size_t size = (piece.size() * growth) + 32;
    char* const start = out.reserve(size);
    if (start == nullptr) break;
    std::span<char> room(start, size);
    const Stop stop = fill(piece, room);
    out.advance(size - room.size());
    text.remove_prefix(piece.data() - text.data());
    if (stop == Stop::NoRoom) growth = 4;
    if (stop == Stop::Illegal) return Problem::Illegal;
    if (stop == Stop::Incomplete && is_last) return Problem::Incomplete;
  }
  return Problem::None;
}

bool Conversion::finish(std::span<char>& room) {
  if (converter_->finish(room) == Stop::Done) return true;
  converter_->reset();
  return false;
}

void Conversion::finish(StringBuilder& out) {
  std::array<char, 32> bytes{};
  std::span<char> room = bytes;
  finish(room);
  out << std::string_view(bytes.data(), room.data());
}

Problem convert(Vm& vm, std::string_view text, std::string_view from, std::string_view to, StringBuilder& out) {
  if (equals_ignoring_case(from, "UTF-8") && equals_ignoring_case(to.substr(0, to.find("//")), "UTF-8")) {
    return copy_sound_utf8(text, has_suffix(to, "ignore"), out);
  }
  Conversion& conversion = Conversion::shared(vm, from, to);
  if (!conversion.is_open()) return Problem::UnknownCharset;
  const Problem problem = conversion.append(vm, text, out);
  conversion.finish(out);
  return problem;
}

Value report(Call& call, Problem problem, std::string_view from, std::string_view to) {
  switch (problem) {
    case Problem::UnknownCharset:
      call.warning("Wrong encoding, conversion from \"", from, "\" to \"", to, "\" is not allowed");
      break;
    case Problem::Illegal:
      call.notice("Detected an illegal character in input string");
      break;
    case Problem::Incomplete:
      call.notice("Detected an incomplete multibyte character in input string");
      break;
    case Problem::TooBig:
      call.warning("Buffer length exceeded");
      break;
    case Problem::Malformed:
      call.warning("Malformed string");
      break;
    case Problem::Unknown:
      call.notice("Unknown error (0)");
      break;
    case Problem::None:
      break;
  }
  return false;
}

bool is_short_enough(Call& call, std::string_view charset) {
  if (charset.size() <= longest_charset) return true;
  call.warning("Encoding parameter exceeds the maximum allowed length of ", longest_charset + 1, " characters");
  return false;
}

std::optional<std::string> charset_argument(Call& call, std::optional<std::string_view> given) {
  if (given && !is_short_enough(call, *given)) return std::nullopt;
  return std::string(given ? *given : internal_encoding(call.vm()));
}

}  // namespace minphp::charsets
