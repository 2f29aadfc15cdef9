#include <array>
#include <charconv>
#include <cmath>

#include "grammar/characters.h"
#include "grammar/printer/printer.h"
#include "grammar/spelling.h"

namespace minphp {
namespace {

// Whether "$name" before `next` would read as something else.
bool would_merge(const Node& next) {
  return next.is(NodeKind::String) && !next.text.empty() &&
         (source_text::continues_label(next.text.front()) || next.text.front() == '[');
}

}  // namespace

// With the default `precision`, and always recognisable as a float.
void Printer::real(double value) {
  constexpr int precision = 14;
  if (std::isinf(value)) {
    put("INF");
    return;
  }
  std::array<char, 32> buffer{};
  const char* end = std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::general, precision).ptr;
  const std::string_view text(buffer.data(), end);
  const std::size_t exponent = text.find('e');
  put(text.substr(0, exponent));
  if (text.find('.') == std::string_view::npos) put(".0");
  if (exponent == std::string_view::npos) return;
  out_ += {'E', text[exponent + 1]};
  put(text.substr(text.find_first_not_of('0', exponent + 2)));
}

void Printer::single_quoted(std::string_view text) {
  put("'");
  for (const char c : text) {
    if (c == '\'' || c == '\\') put("\\");
    out_ += c;
  }
  put("'");
}

void Printer::escaped(std::string_view text, char quote) {
  constexpr std::string_view controls = "\n\r\t\f\v\x1b";
  constexpr std::string_view letters = "nrtfve";
  for (const char c : text) {
    if (const std::size_t index = controls.find(c); index != std::string_view::npos) {
      out_ += {'\\', letters[index]};
    } else if (static_cast<unsigned char>(c) < ' ') {
      out_ += {'\\', '0', static_cast<char>('0' + c / 8), static_cast<char>('0' + c % 8)};
    } else {
      if (c == quote || c == '$' || c == '\\') put("\\");
      out_ += c;
    }
  }
}

// `node` is an Interpolation or a String.
void Printer::interpolation(const Node& node, char quote) {
  out_ += quote;
  escaped(node.text, quote);
  for (std::size_t i = 0; i < node.children.size(); ++i) {
    const Node& part = *node.child(i);
    if (part.is(NodeKind::String)) {
      escaped(part.text, quote);
    } else if (part.is(NodeKind::Variable) && part.child(0)->is(NodeKind::String) &&
               (i + 1 == node.children.size() || !would_merge(*node.child(i + 1)))) {
      print(&part);
    } else {
      put("{", &part, "}");
    }
  }
  out_ += quote;
}

bool Printer::literal(const Node& node) {
  switch (node.kind) {
    case NodeKind::Int:
      put(std::to_string(node.integer));
      break;
    case NodeKind::Float:
      real(node.real);
      break;
    case NodeKind::String:
      single_quoted(node.text);
      break;
    case NodeKind::MagicConstant:
      put(spelling(node.flags_as<MagicConstant>()));
      break;
    case NodeKind::Interpolation:
      interpolation(node, '"');
      break;
    case NodeKind::ShellCommand:
      interpolation(*node.child(0), '`');
      break;
    case NodeKind::Array:
      put("[");
      separated(&node);
      put("]");
      break;
    case NodeKind::ArrayItem:
      put_if_present("", node.child(1), " => ");
      put(node.flags == 0 ? "" : "&", node.child(0));
      break;
    default:
      return false;
  }
  return true;
}

}  // namespace minphp
