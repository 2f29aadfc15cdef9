#include "stdlib/support/url.h"

#include <charconv>

#include "stdlib/support/string_blocks.h"

namespace minphp {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::size_t longest_port = 5;

class UrlSplitter {
 public:
  explicit UrlSplitter(std::string_view url) : rest_(url) {}

  std::optional<UrlParts> run() {
    Next next = read_start();
    if (next == Next::Authority) next = read_authority();
    if (next == Next::Refusal) return std::nullopt;
    if (next == Next::Path) read_path();
    return parts_;
  }

 private:
  enum class Next : std::uint8_t { Authority, Path, End, Refusal };

  // An authority follows two slashes.
  Next after_slashes(Next otherwise) {
    if (!rest_.starts_with("//")) return otherwise;
    rest_.remove_prefix(2);
    return Next::Authority;
  }

  // Whether `text` starts with no more digits than a port has, and then ends or has a path.
  static bool starts_like_port(std::string_view text) {
    text = text.substr(0, longest_port + 1);
    const std::string_view digits = text.substr(0, text.find('/'));
    return digits.size() <= longest_port && std::all_of(digits.begin(), digits.end(), is_digit);
  }

  bool read_port(std::string_view text) {
    while (!text.empty() && is_space(text[0])) text.remove_prefix(1);
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    int port = -1;
    std::from_chars(text.data(), text.data() + text.size(), port);
    parts_.port = port;
    return port >= 0 && port <= UINT16_MAX;
  }

  // The first colon may end a scheme, start a port as in "example.com:80", or be part of something later.
  Next read_start() {
    const std::size_t colon = rest_.find(':');
    if (colon == npos) return after_slashes(Next::Path);
    const std::string_view scheme = rest_.substr(0, colon);
    const std::string_view after = rest_.substr(colon + 1);
    const bool has_port = !after.empty() && is_digit(after[0]) && starts_like_port(after);
    if (has_port && scheme.find_first_of("?#") == npos) {
      return read_port(after) ? after_slashes(Next::Authority) : Next::Refusal;
    }
    if (rest_ == ":") return Next::Refusal;
    if (scheme.empty() || !std::all_of(scheme.begin(), scheme.end(), is_scheme_byte)) return after_slashes(Next::Path);

    parts_.scheme = scheme;
    rest_ = after;
    if (rest_.empty()) return Next::End;
    if (!rest_.starts_with("///") || !equals_ignoring_case(scheme, "file")) return after_slashes(Next::Path);
    const bool has_drive_letter = rest_.size() > 4 && rest_[4] == ':';
    rest_.remove_prefix(has_drive_letter ? 3 : 2);
    return Next::Path;
  }

  Next read_authority() {
    const char* const end = find_byte(rest_.begin(), rest_.end(),
                                      [](auto bytes) { return (bytes == '/') | (bytes == '?') | (bytes == '#'); });
    std::string_view host(rest_.begin(), end);
    rest_.remove_prefix(host.size());
    if (const std::size_t at_sign = host.rfind('@'); at_sign != npos) {
      parts_.user = host.substr(0, at_sign);
      parts_.password = cut_after(*parts_.user, ':');
      host.remove_prefix(at_sign + 1);
    }
    const bool is_ipv6 = host.starts_with('[') && host.ends_with(']');
    if (const std::size_t colon = is_ipv6 ? npos : host.rfind(':'); colon != npos) {
      const std::string_view port = host.substr(colon + 1);
      if (parts_.port.value_or(0) == 0 && !port.empty() && (port.size() > longest_port || !read_port(port))) {
        return Next::Refusal;
      }
      host = host.substr(0, colon);
    }
    if (host.empty()) return Next::Refusal;
    parts_.host = host;
    return rest_.empty() ? Next::End : Next::Path;
  }

  void read_path() {
    parts_.fragment = cut_after(rest_, '#');
    parts_.query = cut_after(rest_, '?');
    if (!rest_.empty() || (!parts_.fragment && !parts_.query)) parts_.path = rest_;
  }

  // Removes the first `mark` and what follows, and gives what follows.
  static std::optional<std::string_view> cut_after(std::string_view& text, char mark) {
    const std::size_t found = text.find(mark);
    if (found == npos) return std::nullopt;
    return std::exchange(text, text.substr(0, found)).substr(found + 1);
  }

  std::string_view rest_;
  UrlParts parts_;
};

struct alignas(4) UrlCode {
  std::array<char, 3> text;
  std::uint8_t size;
};
using UrlCodes = std::array<UrlCode, 256>;

constexpr UrlCodes url_codes(UrlEncoding encoding) {
  UrlCodes codes{};
  for (std::size_t code = 0; code < codes.size(); ++code) {
    const auto byte = static_cast<char>(code);
    const bool stays =
        is_alnum(byte) || byte == '-' || byte == '.' || byte == '_' || (byte == '~' && encoding == UrlEncoding::Raw);
    codes[code] = stays ? UrlCode{{byte}, 1} : UrlCode{{'%', upper_digits[code >> 4], upper_digits[code & 15]}, 3};
  }
  if (encoding == UrlEncoding::Form) codes[' '] = {{'+'}, 1};
  return codes;
}

constexpr UrlCodes form_codes = url_codes(UrlEncoding::Form);
constexpr UrlCodes raw_codes = url_codes(UrlEncoding::Raw);

}  // namespace

std::optional<UrlParts> split_url(std::string_view url) { return UrlSplitter(url).run(); }

void encode_url(StringBuilder& whole, std::string_view text, UrlEncoding encoding) {
  const UrlCodes& codes = encoding == UrlEncoding::Form ? form_codes : raw_codes;
  const auto code_of = [&codes](char byte) -> const UrlCode& { return codes[static_cast<unsigned char>(byte)]; };
  const auto put = [&](char* out, char byte) {
    const UrlCode code = code_of(byte);
    std::memcpy(out, &code, sizeof code);
    return out + code.size;
  };
  const auto with_pluses = [space = filled_block(encoding == UrlEncoding::Form ? '+' : ' ')](const char* from) {
    const ByteBlock block = load_block(from);
    return block == ' ' ? space : block;
  };
  constexpr std::size_t stretch = 1024;
  for (; !text.empty(); text.remove_prefix(std::min(text.size(), stretch))) {
    const char* at = text.data();
    const char* const end = at + std::min(text.size(), stretch);
    char* const start = whole.reserve((3 * (end - at)) + 1);
    if (start == nullptr) return;
    char* out = start;
    // One test finds all the bytes of a block that may grow. What follows each is copied unseen, a block at a time.
    for (; end - at >= 2 * block_size; at += block_size, out += block_size) {
      const ByteBlock block = with_pluses(at);
      store_block(out, block);
      const auto is_plain = in_range<'a', 'z'>(block | 0x20) | in_range<'0', '9'>(block) | (block != load_block(at));
      for (unsigned bits = passed_bits(~is_plain); bits != 0; bits &= bits - 1) {
        const int lane = std::countr_zero(bits);
        out = put(out + lane, at[lane]) - (lane + 1);
        store_block(out + lane + 1, with_pluses(at + lane + 1));
      }
    }
    while (at < end) out = put(out, *at++);
    whole.advance(out - start);
  }
}

String decode_url(Heap& heap, const String& text, UrlEncoding encoding) {
  const unsigned char space = encoding == UrlEncoding::Form ? '+' : '%';
  const auto is_encoded = [space](auto bytes) { return (bytes == '%') | (bytes == space); };
  return rewrite_bytes<1>(heap, text, is_encoded, [](const char*& at, char* out) {
    if (*at++ == '+') {
      *out = ' ';
    } else {
      const bool has_code = is_hex_digit(at[0]) && is_hex_digit(at[1]);
      *out = has_code ? hex_pair(std::exchange(at, at + 2)) : '%';
    }
    return out + 1;
  });
}

}  // namespace minphp
