#include "cli/hints.h"

#include <sys/stat.h>

#include <algorithm>

#include "cli/php_names.h"

namespace cli {
namespace {

constexpr int levels_that_end_a_script = 1 | 4 | 16 | 64 | 256 | 4096;
// Of a minified file, only this much is shown on each side of the place.
constexpr std::size_t context_bytes = 70;

// Characters that web pages and word processors put into code, and that PHP takes for letters.
struct Impostor {
  std::string_view bytes;
  std::string_view description;
};
constexpr Impostor impostors[] = {
    {"\u00a0", "a no-break space (U+00A0), as pasted from a web page; type a plain space instead"},
    {"\u202f", "a narrow no-break space (U+202F); type a plain space instead"},
    {"\u3000", "an ideographic space (U+3000); type a plain space instead"},
    {"\u200b", "a zero-width space (U+200B); delete it"},
    {"\ufeff", "a byte order mark (U+FEFF); delete it"},
    {"\u2018", "a curly quote (U+2018); type ' instead"},
    {"\u2019", "a curly quote (U+2019); type ' instead"},
    {"\u201c", "a curly quote (U+201C); type \" instead"},
    {"\u201d", "a curly quote (U+201D); type \" instead"},
    {"\u2013", "an en dash (U+2013); type - instead"},
    {"\uff1b", "a full-width semicolon (U+FF1B); type ; instead"},
    {"\uff0c", "a full-width comma (U+FF0C); type , instead"},
    {"\uff08", "a full-width parenthesis (U+FF08); type ( instead"},
    {"\uff09", "a full-width parenthesis (U+FF09); type ) instead"},
};

struct Found {
  std::size_t offset;
  const Impostor* impostor;
};

// The first outside quotes and comments, as far as one line can tell.
std::optional<Found> find_impostor(std::string_view line) {
  char quote = 0;
  for (std::size_t offset = 0; offset < line.size(); ++offset) {
    const std::string_view rest = line.substr(offset);
    if (quote != 0) {
      if (rest[0] == '\\') ++offset;
      if (rest[0] == quote) quote = 0;
      continue;
    }
    if (rest[0] == '"' || rest[0] == '\'') quote = rest[0];
    if (rest.starts_with("//") || rest.starts_with("/*") || rest.starts_with("# ") || rest.starts_with("?>")) break;
    for (const Impostor& impostor : impostors) {
      if (rest.starts_with(impostor.bytes)) return Found{offset, &impostor};
    }
  }
  return std::nullopt;
}

std::optional<std::string> source_line(const minphp::Diagnostic& diagnostic, const minphp::Source& program) {
  std::string included;
  if (diagnostic.file != program.name) {
    struct stat status{};
    // Reading a pipe again would wait.
    if (stat(diagnostic.file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    included = minphp::Source::read(diagnostic.file).value_or({}).text;
  }
  std::string_view rest = diagnostic.file == program.name ? program.text : included;
  if (rest.starts_with("\ufeff")) rest.remove_prefix(3);
  for (int number = 1; number < diagnostic.line; ++number) {
    const std::size_t end = rest.find('\n');
    if (end == std::string_view::npos) return std::nullopt;
    rest.remove_prefix(end + 1);
  }
  rest = rest.substr(0, rest.find_first_of("\r\n"));
  if (diagnostic.line < 1 || rest.empty()) return std::nullopt;
  return std::string(rest);
}

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

// A file's control characters must not reach the terminal.
std::string printable(std::string_view text) {
  std::string shown(text);
  for (std::size_t index = 0; index < shown.size(); ++index) {
    const auto byte = static_cast<unsigned char>(shown[index]);
    const bool is_c1 = byte == 0xc2 && static_cast<unsigned char>(shown[index + 1]) < 0xa0;
    if ((byte < ' ' && byte != '\t') || byte == 0x7f || is_c1) shown.replace(index, is_c1 ? 2 : 1, "?");
  }
  return shown;
}

std::string excerpt(std::string_view line, int number, std::optional<std::size_t> caret) {
  const std::size_t place = std::min(caret.value_or(0), line.size());
  std::size_t start = place > context_bytes ? place - context_bytes : 0;
  std::size_t end = std::min(line.size(), start + (2 * context_bytes));
  while (start < place && continues_character(line[start])) ++start;
  while (end < line.size() && continues_character(line[end])) ++end;

  const std::string margin = "  " + std::to_string(number);
  std::string text = margin + " | " + printable(line.substr(start, end - start)) + "\n";
  if (!caret) return text;
  text += std::string(margin.size(), ' ') + " | ";
  for (const char byte : line.substr(start, place - start)) {
    if (!continues_character(byte)) text += byte == '\t' ? '\t' : ' ';
  }
  return text + "^\n";
}

std::string_view name_between(std::string_view message, std::string_view before, std::string_view after) {
  const std::size_t start = message.find(before);
  if (start == std::string_view::npos) return {};
  message.remove_prefix(start + before.size());
  const std::size_t end = message.find(after);
  return end == std::string_view::npos ? std::string_view() : message.substr(0, end);
}

std::string missing_name_hint(std::string_view message) {
  std::string_view function = name_between(message, "Call to undefined function ", "()");
  // In a namespace, PHP falls back to the global function.
  function.remove_prefix(function.rfind('\\') + 1);
  const std::string_view klass = name_between(message, "Class \"", "\" not found");
  const std::string home = !function.empty() ? home_of_function(function) : klass.empty() ? "" : home_of_class(klass);
  if (home.empty()) return {};
  const std::string name = function.empty() ? printable(klass) : printable(function) + "()";
  return "hint: " + name + " belongs to " + home + ", but is not in minphp's subset.\n";
}

}  // namespace

std::string hint_for(const minphp::Diagnostic& diagnostic, const minphp::Source& program) {
  const bool is_fatal = (diagnostic.level & levels_that_end_a_script) != 0;
  const bool names_impostor = std::any_of(std::begin(impostors), std::end(impostors), [&](const Impostor& impostor) {
    return diagnostic.message.find(impostor.bytes) != std::string::npos;
  });
  if (!is_fatal && !names_impostor) return {};

  std::string hint;
  if (const std::optional<std::string> line = source_line(diagnostic, program)) {
    const std::optional<Found> found = find_impostor(*line);
    std::optional<std::size_t> caret;
    if (diagnostic.column > 0) caret = diagnostic.column - 1;
    if (found) caret = found->offset;
    if (is_fatal || found) hint = excerpt(*line, diagnostic.line, caret);
    if (found) hint += "hint: this is " + std::string(found->impostor->description) + ".\n";
  }
  return hint + missing_name_hint(diagnostic.message);
}

}  // namespace cli
