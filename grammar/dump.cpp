#include "grammar/dump.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <vector>

#include "base/ascii.h"
#include "grammar/lexer.h"
#include "grammar/spelling.h"

namespace minphp {
namespace {

constexpr auto kind_names = std::to_array<std::string_view>({
#define MINPHP_NODE(name, shape) #name,
#include "grammar/node_kinds.def"
});

std::string quoted(std::string_view text) {
  constexpr std::string_view special = "\n\r\t\"\\";
  constexpr std::string_view escapes = "nrt\"\\";
  std::string out = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (const std::size_t index = special.find(c); index != std::string_view::npos) {
      out += {'\\', escapes[index]};
    } else if (is_control(c)) {
      out += {'\\', 'x', lower_digits[byte / 16], lower_digits[byte % 16]};
    } else {
      out += c;
    }
  }
  return out + '"';
}

std::string describe_modifiers(std::uint32_t flags) {
  std::string text = modifier_keywords(flags);
  const auto add = [&](std::uint32_t bit, std::string_view word) {
    if ((flags & bit) != 0) text.append(text.empty() ? "" : " ").append(word);
  };
  add(modifier::by_reference, "&");
  add(modifier::is_variadic, "...");
  add(modifier::is_interface, "interface");
  add(modifier::is_trait, "trait");
  add(modifier::is_enum, "enum");
  add(modifier::is_anonymous, "anonymous");
  return text;
}

// The number or the flags of a node, in words.
std::string describe_detail(const Node& node) {
  switch (node.kind) {
    case NodeKind::Int:
    case NodeKind::HaltCompiler:
      return std::to_string(node.integer());
    case NodeKind::Float: {
      std::array<char, 32> digits{};
      return {digits.data(), std::to_chars(digits.begin(), digits.end(), node.real()).ptr};
    }
    case NodeKind::Name:
      return std::string(name_prefix(node.flags_as<NameKind>()));
    case NodeKind::MagicConstant:
      return std::string(spelling(node.flags_as<MagicConstant>()));
    case NodeKind::Binary:
    case NodeKind::AssignOperator:
      return std::string(spelling(node.flags_as<BinaryOperator>()));
    case NodeKind::Unary:
      return std::string(spelling(node.flags_as<UnaryOperator>()));
    case NodeKind::Cast:
      return std::string(spelling(node.flags_as<CastKind>()));
    case NodeKind::Include:
      return std::string(spelling(node.flags_as<IncludeKind>()));
    case NodeKind::Step:
      return std::array{"++x", "--x", "x++", "x--"}[node.flags];
    case NodeKind::Array:
      return std::array{"[]", "array()", "list()"}[node.flags];
    case NodeKind::Import:
      return std::array{"class", "function", "const"}[node.flags];
    default:
      return describe_modifiers(node.flags);
  }
}

std::string describe(const Node& node) {
  std::string out(kind_names[static_cast<std::size_t>(node.kind)]);
  if (const std::string detail = describe_detail(node); !detail.empty()) out.append(" ").append(detail);
  if (node.is(NodeKind::String) || !node.text().empty()) out += ' ' + quoted(node.text());
  if (node.parenthesized) out += " parenthesized";
  if (!node.doc_comment().empty()) out += ' ' + quoted(node.doc_comment());
  out += " @" + std::to_string(node.line);
  if (node.end_line() != 0) out += '-' + std::to_string(node.end_line());
  return out;
}

}  // namespace

std::string dump_tokens(std::string_view source, SourceKind kind) {
  std::string out;
  for (const Token& token : tokenize(source, kind == SourceKind::File ? Lexer::Mode::Html : Lexer::Mode::Code)) {
    out += std::to_string(token.line) + ' ';
    if (const TokenInfo* info = find_token(token.kind)) out.append(info->name).append(" ");
    out += quoted(token.text) + '\n';
  }
  return out;
}

std::string dump_tree(const Node& root) {
  // A long chain of operators makes a deep tree, so there is no recursion here, and indentation has an end.
  constexpr std::size_t deepest_indentation = 100;
  struct Pending {
    const Node* node;
    std::size_t depth;
  };
  std::string out;
  std::vector<Pending> pending{{&root, 0}};
  while (!pending.empty()) {
    const auto [node, depth] = pending.back();
    pending.pop_back();
    out.append(2 * std::min(depth, deepest_indentation), ' ').append(node == nullptr ? "-" : describe(*node)) += '\n';
    if (node == nullptr) continue;
    if (node->attributes() != nullptr) pending.push_back({node->attributes(), depth + 1});
    for (std::size_t i = node->children().size(); i-- > 0;) pending.push_back({node->child(i), depth + 1});
  }
  return out;
}

}  // namespace minphp
