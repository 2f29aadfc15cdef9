// Escaping text for HTML and XML, and decoding character references.
#include "stdlib/php/standard/strings/html_charset.h"
#include "stdlib/php/standard/strings/html_entities.h"
#include "stdlib/php/standard/strings/linear_builtin.h"
#include "stdlib/support/string_blocks.h"

namespace minphp {
namespace {

// The ENT_ constants.
enum Flag : std::uint8_t { SingleQuotes = 1, DoubleQuotes = 2, Ignore = 4, Substitute = 8, Disallowed = 128 };
enum Doctype : std::uint8_t { Html401 = 0, Xml1 = 16, Xhtml = 32, Html5 = 48 };

// The longest entity with its & and ;, rounded up.
constexpr std::size_t longest_entity = 40;

bool is_noncharacter(char32_t character) {
  return (character & 0xffff) >= 0xfffe || (character >= 0xfdd0 && character <= 0xfdef);
}

// What a character reference stands for, and where it ends.
struct CharacterReference {
  char32_t first = 0;
  char32_t second = 0;
  const char* end = nullptr;  // null if it is no reference
  bool is_numeric = false;
};

// What the flags and the encoding say about a document.
class Document {
 public:
  Document(Vm& vm, std::int64_t flags, HtmlCharset charset) : charset(charset), vm_(vm), flags_(flags) {}

  [[nodiscard]] bool has(Flag flag) const { return (flags_ & flag) != 0; }
  [[nodiscard]] Doctype doctype() const { return static_cast<Doctype>(flags_ & Html5); }

  // Null for XML, which has only the five basic entities.
  [[nodiscard]] const HtmlEntities* entities() const {
    if (doctype() == Xml1) return nullptr;
    if (doctype() == Html5) return &vm_.state<Html5Entities>();
    return &vm_.state<Html4Entities>();
  }

  [[nodiscard]] bool leaves_quote(char32_t character) const {
    return (character == '\'' && !has(SingleQuotes)) || (character == '"' && !has(DoubleQuotes));
  }

  [[nodiscard]] bool allows(char32_t character) const {
    if (character < ' ')
      return character == '\t' || character == '\n' || character == '\r' || (character == '\f' && doctype() == Html5);
    if (utf8::is_surrogate(character)) return false;
    if (doctype() == Xml1 || doctype() == Xhtml) return character != 0xfffe && character != 0xffff;
    return (character < 0x7f || character >= 0xa0) && !(doctype() == Html5 && is_noncharacter(character));
  }

  [[nodiscard]] bool allows_reference_to(char32_t character) const {
    if (doctype() == Html5) return character != '\r' && (allows(character) || utf8::is_surrogate(character));
    return doctype() == Html401 || allows(character);
  }

  // The entity that htmlspecialchars writes, or nothing. htmlentities differs only for the apostrophe in XHTML.
  [[nodiscard]] std::string_view basic_entity(char32_t character, bool all_entities) const {
    switch (character) {
      case '&':
        return "&amp;";
      case '<':
        return "&lt;";
      case '>':
        return "&gt;";
      case '"':
        return has(DoubleQuotes) ? "&quot;" : "";
      case '\'':
        if (!has(SingleQuotes)) return "";
        return doctype() == Html401 || (doctype() == Xhtml && all_entities) ? "&#039;" : "&apos;";
      default:
        return "";
    }
  }

  // `at` is after an ampersand, in text that ends with a NUL.
  [[nodiscard]] CharacterReference read_reference(const char* at, bool all_entities) const {
    if (*at == '#') return read_numeric_reference(at + 1);
    const char* end = at;
    while (is_alnum(*end)) ++end;
    if (*end != ';') return {};
    const std::string_view name(at, end++);
    if (name == "amp") return {'&', 0, end};
    if (name == "lt") return {'<', 0, end};
    if (name == "gt") return {'>', 0, end};
    if (name == "quot") return {'"', 0, end};
    if (name == "apos" && doctype() != Html401) return {'\'', 0, end};
    const HtmlEntities* const table = all_entities ? entities() : nullptr;
    const HtmlEntity entity = table != nullptr ? table->find(name) : HtmlEntity{};
    return {entity.first, entity.second, entity.first != 0 ? end : nullptr};
  }

  HtmlCharset charset;

 private:
  static CharacterReference read_numeric_reference(const char* at) {
    constexpr char32_t too_high = 0x11'0000;
    const unsigned base = to_lower(*at) == 'x' ? 16 : 10;
    const char* const digits = base == 16 ? at + 1 : at;
    char32_t character = 0;
    for (at = digits; digit_value(*at) < base; ++at) {
      character = std::min<char32_t>((character * base) + digit_value(*at), too_high);
    }
    if (at == digits || *at != ';' || character == too_high) return {};
    return {character, 0, at + 1, true};
  }

  Vm& vm_;
  std::int64_t flags_;
};

class Escaper {
 public:
  Escaper(const Document& document, const String& text, bool all_entities, bool double_encode)
      : document_(document),
        entities_(all_entities ? document.entities() : nullptr),
        text_(text),
        end_(text.c_str() + text.size()),
        verbatim_end_(text.c_str()),
        double_encode_(double_encode) {}

  String run(Heap& heap) {
    const auto rewrite = [this](const char*& at, char* out) { return escape(at, out); };
    const auto is_special = [](auto bytes) {
      // '&' and '\'' differ in one bit, and so do '<' and '>'.
      return ((bytes | 1) == '\'') | ((bytes | 2) == '>') | (bytes == '"') | (bytes >= 0x80);
    };
    const auto is_any = [](auto bytes) { return (bytes | 0xff) == 0xff; };
    const bool ascii_may_change = document_.has(Disallowed) || (entities_ != nullptr && document_.doctype() == Html5);
    const String escaped = ascii_may_change ? rewrite_bytes<longest_entity>(heap, text_, is_any, rewrite)
                                            : rewrite_bytes<longest_entity>(heap, text_, is_special, rewrite);
    return is_malformed_ ? String::empty_string() : escaped;
  }

 private:
  char* escape(const char*& at, char* out) {
    const char* const start = at;
    const char32_t character = document_.charset.read(at, end_);
    if (character == '&' && !double_encode_) keep_if_reference(at);
    if (start < verbatim_end_) return put_bytes(out, {start, at});
    if (character == HtmlCharset::malformed) {
      if (document_.has(Ignore)) return out;
      is_malformed_ = !document_.has(Substitute);
      return put_replacement(out);
    }
    if (entities_ != nullptr && character != '&' && character != '"' && character != '\'') {
      if (const HtmlEntity* const entity = read_entity(character, at)) {
        return put_bytes(put_bytes(put_bytes(out, "&"), entity->name), ";");
      }
    }
    if (const std::string_view basic = document_.basic_entity(character, entities_ != nullptr); !basic.empty()) {
      return put_bytes(out, basic);
    }
    return is_replaced(character) ? put_replacement(out) : put_bytes(out, {start, at});
  }

  // In the other encodings PHP judges only the characters that it has had to look up, and most of ASCII.
  [[nodiscard]] bool is_replaced(char32_t character) const {
    if (!document_.has(Disallowed) || document_.allows(character)) return false;
    if (document_.charset.follows_unicode()) return true;
    return entities_ != nullptr ? character != HtmlCharset::unassigned : character < '~';
  }

  void keep_if_reference(const char* after_ampersand) {
    const CharacterReference reference = document_.read_reference(after_ampersand, true);
    if (reference.end == nullptr) return;
    if (reference.is_numeric && document_.has(Disallowed) && !document_.allows_reference_to(reference.first)) return;
    verbatim_end_ = reference.end;
  }

  // Prefers an entity that covers the next character too, and then moves past that.
  const HtmlEntity* read_entity(char32_t character, const char*& at) const {
    const HtmlEntity* single = nullptr;
    for (const HtmlEntity& entity : entities_->starting_with(character)) {
      const char* next = at;
      if (entity.second == 0) {
        single = &entity;
      } else if (next < end_ && document_.charset.read(next, end_) == entity.second) {
        at = next;
        return &entity;
      }
    }
    return single;
  }

  char* put_replacement(char* out) const { return put_bytes(out, document_.charset.is_utf8() ? "\uFFFD" : "&#xFFFD;"); }

  const Document& document_;
  const HtmlEntities* entities_;
  const String& text_;
  const char* end_;
  const char* verbatim_end_;  // of a reference that is not encoded again
  bool double_encode_;
  bool is_malformed_ = false;
};

template <bool all_entities>
String escape(Call& call, const String& text, std::int64_t flags, std::optional<std::string_view> encoding,
              bool double_encode) {
  const std::optional<HtmlCharset> charset = HtmlCharset::named(call, encoding.value_or(""));
  if (!charset) return {};
  const bool has_entities = all_entities && !charset->is_opaque();
  if (all_entities && !has_entities && !text.empty()) {
    call.notice(
        "Only basic entities substitution is supported for multi-byte encodings other than UTF-8; "
        "functionality is equivalent to htmlspecialchars");
  }
  return Escaper(Document(call.vm(), flags, *charset), text, has_entities, double_encode).run(call.heap());
}

// Null unless the reference is one to decode.
char* put_decoded(const Document& document, const CharacterReference& reference, bool all_entities, char* out) {
  const char32_t character = reference.first;
  if (reference.end == nullptr || document.leaves_quote(character)) return nullptr;
  if (reference.is_numeric) {
    if (!all_entities && document.basic_entity(character, false).empty()) return nullptr;
    if (!document.allows(character) || !document.allows_reference_to(character)) return nullptr;
  }
  if (reference.second == 0) return document.charset.write(character, out);
  if (!document.charset.is_utf8()) return nullptr;
  return document.charset.write(reference.second, document.charset.write(character, out));
}

String decode(Heap& heap, const Document& document, const String& text, bool all_entities) {
  const auto is_ampersand = [](auto bytes) { return bytes == '&'; };
  return rewrite_bytes<8>(heap, text, is_ampersand, [&](const char*& at, char* out) {
    const CharacterReference reference = document.read_reference(++at, all_entities);
    char* const decoded_end = put_decoded(document, reference, all_entities, out);
    if (decoded_end == nullptr) return put_bytes(out, "&");
    at = reference.end;
    return decoded_end;
  });
}

String htmlspecialchars_decode(Call& call, const String& text, std::int64_t flags) {
  return decode(call.heap(), Document(call.vm(), flags, {}), text, false);
}

String html_entity_decode(Call& call, const String& text, std::int64_t flags,
                          std::optional<std::string_view> encoding) {
  if (text.view().find('&') == std::string_view::npos) return text;
  const std::optional<HtmlCharset> charset = HtmlCharset::named(call, encoding.value_or(""));
  return charset ? decode(call.heap(), Document(call.vm(), flags, *charset), text, true) : String();
}

Array get_html_translation_table(Call& call, std::int64_t all_entities, std::int64_t flags, std::string_view encoding) {
  const std::optional<HtmlCharset> charset = HtmlCharset::named(call, encoding);
  if (!charset) return {};
  const Document document(call.vm(), flags, *charset);
  const HtmlEntities* const entities = all_entities != 0 && !charset->is_opaque() ? document.entities() : nullptr;
  Array table = Array::hash(call.heap());
  for (const char byte : std::string_view("\"&'<>")) {
    const std::string_view entity = document.basic_entity(byte, entities != nullptr);
    const bool comes_later = entities != nullptr && document.doctype() == Html5;
    if (!entity.empty() && !comes_later) table->set(String::of_byte(byte), call.string(entity));
  }
  if (entities == nullptr) return table;
  const auto add = [&](const HtmlEntity& entity) {
    std::array<char, 8> text;
    char* end = document.leaves_quote(entity.first) ? nullptr : charset->write(entity.first, text.data());
    if (end != nullptr && entity.second != 0) end = charset->write(entity.second, end);
    if (end != nullptr) table->set_text({text.data(), end}, call.string(concat("&", entity.name, ";")));
  };
  // They come in the order of the encoding's own codes.
  if (charset->is_utf8()) std::ranges::for_each(entities->preferred(), add);
  for (int code = 0; code <= 0xff && !charset->is_utf8(); ++code) {
    const auto byte = static_cast<char>(code);
    const char* at = &byte;
    std::ranges::for_each(entities->starting_with(charset->read(at, at + 1)), add);
  }
  return table;
}

#define MINPHP_HTML_FLAGS "int $flags = ENT_QUOTES | ENT_SUBSTITUTE | ENT_HTML401"
constexpr auto functions = builtin_table(
    linear_builtin<escape<false>>("htmlspecialchars(string $string, " MINPHP_HTML_FLAGS
                                  ", ?string $encoding = null, bool $double_encode = true): string"),
    linear_builtin<escape<true>>("htmlentities(string $string, " MINPHP_HTML_FLAGS
                                 ", ?string $encoding = null, bool $double_encode = true): string"),
    linear_builtin<htmlspecialchars_decode>("htmlspecialchars_decode(string $string, " MINPHP_HTML_FLAGS "): string"),
    linear_builtin<html_entity_decode>("html_entity_decode(string $string, " MINPHP_HTML_FLAGS
                                       ", ?string $encoding = null): string"),
    builtin<get_html_translation_table>("get_html_translation_table(int $table = HTML_SPECIALCHARS, " MINPHP_HTML_FLAGS
                                        ", string $encoding = \"UTF-8\"): array"));
#undef MINPHP_HTML_FLAGS

constexpr auto constants =
    builtin_table(constant("HTML_SPECIALCHARS", 0), constant("HTML_ENTITIES", 1), constant("ENT_NOQUOTES", 0),
                  constant("ENT_COMPAT", DoubleQuotes), constant("ENT_QUOTES", SingleQuotes | DoubleQuotes),
                  constant("ENT_IGNORE", Ignore), constant("ENT_SUBSTITUTE", Substitute),
                  constant("ENT_DISALLOWED", Disallowed), constant("ENT_HTML401", Html401), constant("ENT_XML1", Xml1),
                  constant("ENT_XHTML", Xhtml), constant("ENT_HTML5", Html5));

}  // namespace

extern constexpr Builtins string_html_builtins{.functions = functions, .constants = constants};

}  // namespace minphp
