#include <algorithm>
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
  return next.is(NodeKind::String) && !next.text().empty() &&
         (continues_label(next.text().front()) || next.text().front() == '[');
}

// As a cast to string gives it, with the default `precision`.
std::string float_text(double value) {
  constexpr int precision = 14;
  if (std::isinf(value)) return "INF";
  std::array<char, 32> buffer{};
  const char* end = std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::general, precision).ptr;
  const std::string_view text(buffer.data(), end);
  const std::size_t exponent = text.find('e');
  std::string out(text.substr(0, exponent));
  if (exponent == std::string_view::npos) return out;
  if (out.size() == 1) out += ".0";
  out += {'E', text[exponent + 1]};
  return out.append(text.substr(text.find_first_not_of('0', exponent + 2)));
}

// PHP's parser joins literals that are concatenated. Returns whether `node` is made of nothing else.
bool join_literals(const Node& node, std::string& text, int depth_left) {
  switch (node.kind) {
    case NodeKind::String:
      text += node.text();
      return true;
    case NodeKind::Int:
      text += std::to_string(node.integer());
      return true;
    case NodeKind::Float:
      text += float_text(node.real());
      return true;
    case NodeKind::Binary:
      return depth_left > 0 && node.flags_as<BinaryOperator>() == BinaryOperator::Concat &&
             join_literals(*node.child(0), text, depth_left - 1) && join_literals(*node.child(1), text, depth_left - 1);
    default:
      return false;
  }
}

bool needs_escape(char c) { return static_cast<unsigned char>(c) < ' '; }

}  // namespace

void Printer::real(double value) {
  const std::string text = float_text(value);
  put(text);
  if (text.find_first_of(".I") == std::string::npos) put(".0");
}

void Printer::string(std::string_view text) {
  if (std::any_of(text.begin(), text.end(), needs_escape)) {
    put("\"");
    escaped(text, '"');
    put("\"");
    return;
  }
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
    } else if (needs_escape(c)) {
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
  escaped(node.text(), quote);
  for (std::size_t i = 0; i < node.children().size(); ++i) {
    const Node& part = *node.child(i);
    if (part.is(NodeKind::String)) {
      escaped(part.text(), quote);
    } else if (part.is(NodeKind::Variable) &&
               (part.child(0)->is(NodeKind::String) || part.child(0)->is(NodeKind::Int)) &&
               (i + 1 == node.children().size() || !would_merge(*node.child(i + 1)))) {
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
      put(std::to_string(node.integer()));
      break;
    case NodeKind::Float:
      real(node.real());
      break;
    case NodeKind::String:
    case NodeKind::Binary: {
      std::string text;
      if (!join_literals(node, text, deepest - depth_)) return false;
      string(text);
      break;
    }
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
