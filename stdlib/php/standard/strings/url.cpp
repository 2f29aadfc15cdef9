#include "stdlib/php/standard/strings/url.h"

#include <charconv>

#include "stdlib/php/standard/strings/byte_block.h"
#include "stdlib/php/standard/strings/linear_builtin.h"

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
    while (!text.empty() && ascii::is_space(text[0])) text.remove_prefix(1);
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
    const auto is_in_scheme = [](char byte) {
      return ascii::is_alnum(byte) || byte == '+' || byte == '.' || byte == '-';
    };
    if (has_port && scheme.find_first_of("?#") == npos) {
      return read_port(after) ? after_slashes(Next::Authority) : Next::Refusal;
    }
    if (rest_ == ":") return Next::Refusal;
    if (scheme.empty() || !std::all_of(scheme.begin(), scheme.end(), is_in_scheme)) return after_slashes(Next::Path);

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

// In the order of the PHP_URL_ constants.
constexpr std::array<std::string_view, 8> component_names{"scheme", "host", "port",  "user",
                                                          "pass",   "path", "query", "fragment"};

Value component_of(Heap& heap, const UrlParts& parts, std::size_t component) {
  using Text = std::optional<std::string_view> UrlParts::*;
  static constexpr std::array<Text, 8> texts{&UrlParts::scheme, &UrlParts::host,     nullptr,
                                             &UrlParts::user,   &UrlParts::password, &UrlParts::path,
                                             &UrlParts::query,  &UrlParts::fragment};
  if (texts[component] == nullptr) return parts.port ? Value(*parts.port) : Value(nullptr);
  const std::optional<std::string_view>& text = parts.*texts[component];
  if (!text) return nullptr;
  return map_bytes(heap, *text,
                   [](auto bytes) { return ((bytes < ' ') | (bytes == 0x7f)) ? filled_block('_') : bytes; });
}

// Made once, so that each call neither allocates nor hashes them.
struct ComponentKeys final : ModuleState {
  explicit ComponentKeys(Vm& vm) {
    for (std::size_t index = 0; index < keys.size(); ++index) keys[index] = vm.registry.intern(component_names[index]);
  }
  std::array<String, component_names.size()> keys;
};

Result<Value> parse_url(Call& call, std::string_view url, std::int64_t component) {
  const std::optional<UrlParts> parts = split_url(url);
  if (!parts) return false;
  if (component >= std::ssize(component_names)) {
    return call.value_error(2, "must be a valid URL component identifier, ", component, " given");
  }
  if (component >= 0) return component_of(call.heap(), *parts, component);
  const auto& keys = call.vm().state<ComponentKeys>().keys;
  Array components = Array::hash(call.heap(), keys.size());
  for (std::size_t index = 0; index < keys.size(); ++index) {
    if (Value value = component_of(call.heap(), *parts, index); value.is_set()) {
      components->add(keys[index], std::move(value));
    }
  }
  return components;
}

struct alignas(4) UrlCode {
  std::array<char, 3> text;
  std::uint8_t size;
};
using UrlCodes = std::array<UrlCode, 256>;

constexpr UrlCodes url_codes(UrlEncoding encoding) {
  UrlCodes codes{};
  for (std::size_t code = 0; code < codes.size(); ++code) {
    const auto byte = static_cast<char>(code);
    const bool stays = ascii::is_alnum(byte) || byte == '-' || byte == '.' || byte == '_' ||
                       (byte == '~' && encoding == UrlEncoding::Raw);
    codes[code] =
        stays ? UrlCode{{byte}, 1} : UrlCode{{'%', ascii::upper_digits[code >> 4], ascii::upper_digits[code & 15]}, 3};
  }
  if (encoding == UrlEncoding::Form) codes[' '] = {{'+'}, 1};
  return codes;
}

constexpr UrlCodes form_codes = url_codes(UrlEncoding::Form);
constexpr UrlCodes raw_codes = url_codes(UrlEncoding::Raw);

template <UrlEncoding encoding>
String encode(Call& call, const String& text) {
  StringBuilder out(call.heap(),
                    text.size() + std::max(text.size() / 2, std::min<std::size_t>(2 * text.size() + 1, 256)));
  encode_url(out, text, encoding);
  return out.size() == text.size() && out.view() == text.view() ? text : out.finish();
}

template <UrlEncoding encoding>
String decode(Call& call, const String& text) {
  return decode_url(call.heap(), text, encoding);
}

constexpr auto functions =
    builtin_table(linear_builtin<parse_url>("parse_url(string $url, int $component = -1): array|string|int|false|null"),
                  linear_builtin<encode<UrlEncoding::Form>>("urlencode(string $string): string"),
                  linear_builtin<decode<UrlEncoding::Form>>("urldecode(string $string): string"),
                  linear_builtin<encode<UrlEncoding::Raw>>("rawurlencode(string $string): string"),
                  linear_builtin<decode<UrlEncoding::Raw>>("rawurldecode(string $string): string"));

constexpr auto constants =
    builtin_table(constant("PHP_URL_SCHEME", 0), constant("PHP_URL_HOST", 1), constant("PHP_URL_PORT", 2),
                  constant("PHP_URL_USER", 3), constant("PHP_URL_PASS", 4), constant("PHP_URL_PATH", 5),
                  constant("PHP_URL_QUERY", 6), constant("PHP_URL_FRAGMENT", 7),
                  constant("PHP_QUERY_RFC1738", UrlEncoding::Form), constant("PHP_QUERY_RFC3986", UrlEncoding::Raw));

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
      const bool has_code = ascii::is_hex_digit(at[0]) && ascii::is_hex_digit(at[1]);
      *out = has_code ? ascii::hex_pair(std::exchange(at, at + 2)) : '%';
    }
    return out + 1;
  });
}

extern constexpr Builtins string_url_builtins{.functions = functions, .constants = constants};

}  // namespace minphp
