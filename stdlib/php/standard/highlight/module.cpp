// highlight_string() and highlight_file(): PHP source as coloured HTML.
#include <array>

#include "base/byte_set.h"
#include "stdlib/io/opening.h"
#include "stdlib/support/arguments.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/logs.h"
#include "vm/sdk/syntax.h"

namespace minphp {
namespace {

enum Colour : std::uint8_t { Html, Comment, Default, Text, Keyword };

// In the order of Colour.
constexpr auto settings = builtin_table(setting("highlight.html", "#000000"), setting("highlight.comment", "#FF8000"),
                                        setting("highlight.default", "#0000BB"), setting("highlight.string", "#DD0000"),
                                        setting("highlight.keyword", "#007700"));

Colour colour_of(const Token& token) {
  using enum TokenKind;
  switch (token.kind) {
    case T_INLINE_HTML:
      return Html;
    case T_COMMENT:
    case T_DOC_COMMENT:
      return Comment;
    case T_ENCAPSED_AND_WHITESPACE:
    case T_CONSTANT_ENCAPSED_STRING:
      return Text;
    case T_OPEN_TAG:
    case T_OPEN_TAG_WITH_ECHO:
    case T_CLOSE_TAG:
    case T_LINE:
    case T_FILE:
    case T_DIR:
    case T_TRAIT_C:
    case T_METHOD_C:
    case T_FUNC_C:
    case T_PROPERTY_C:
    case T_NS_C:
    case T_CLASS_C:
    case T_STRING:
    case T_NAME_QUALIFIED:
    case T_NAME_FULLY_QUALIFIED:
    case T_NAME_RELATIVE:
    case T_VARIABLE:
    case T_STRING_VARNAME:
    case T_NUM_STRING:
    case T_LNUMBER:
    case T_DNUMBER:
      return Default;
    default:
      return token.text.ends_with('"') ? Text : Keyword;
  }
}

void append_as_html(StringBuilder& out, std::string_view text) {
  static constexpr ByteSet special("<>&\t");
  for (std::size_t plain = 0; (plain = special.span(text, false)) < text.size(); text.remove_prefix(plain + 1)) {
    const char byte = text[plain];
    out << text.substr(0, plain) << (byte == '<' ? "&lt;" : byte == '>' ? "&gt;" : byte == '&' ? "&amp;" : "    ");
  }
  out << text;
}

Value highlight_string(Call& call, std::string_view code, bool returns) {
  Vm& vm = call.vm();
  StringBuilder out(vm.heap);
  std::array<std::string, settings.size()> styles;
  for (std::size_t colour = 0; colour < styles.size(); ++colour) {
    styles[colour] = concat(" style=\"color: ", html_escaped(*vm.settings.get(settings[colour].name)), "\">");
  }
  out << "<pre><code" << styles[Html];
  Colour present = Html;
  Lexer lexer(code, Lexer::Mode::Html);
  lexer.allow_short_tags(vm.settings.short_open_tag);
  for (Token token = lexer.next(); token.kind != TokenKind::End && !out.failed() && vm.tick(); token = lexer.next()) {
    if (const Colour colour = colour_of(token); colour != present && token.kind != TokenKind::T_WHITESPACE) {
      if (present != Html) out << "</span>";
      if (colour != Html) out << "<span" << styles[colour];
      present = colour;
    }
    append_as_html(out, token.text);
  }
  out << (present != Html ? "</span>" : "") << "</code></pre>";
  if (vm.failed()) return {};
  if (returns) return out.finish();
  vm.output.write(out.view());
  return true;
}

Result<Value> highlight_file(Call& call, std::string_view path, bool returns) {
  if (!path_argument(call, 1, path)) return Failed{};
  const Ref<Stream> file = open_stream(call, path, "rb", true);
  const String code = file ? file->read_all(call) : String();
  if (code && !call.failed()) return highlight_string(call, code, returns);
  call.warning("Failed opening '", path, "' for highlighting");
  return false;
}

constexpr auto functions =
    builtin_table(builtin<highlight_file>("highlight_file(string $filename, bool $return = false): string|bool"),
                  builtin<highlight_file>("show_source(string $filename, bool $return = false): string|bool"),
                  builtin<highlight_string>("highlight_string(string $string, bool $return = false): string|true"));

constexpr Builtins builtins{.functions = functions, .settings = settings};
constexpr std::array parts{&builtins};

}  // namespace

extern constexpr Module highlight_module{"standard", parts};

}  // namespace minphp
