#include "grammar/spelling.h"

#include <initializer_list>
#include <utility>

namespace minphp {
namespace {

// `spellings` is in the order of the enumeration.
template <typename Enum>
std::string_view pick(Enum value, std::initializer_list<const char*> spellings) {
  return spellings.begin()[static_cast<std::size_t>(value)];
}

}  // namespace

std::string_view spelling(BinaryOperator op) {
  return pick(op, {"+", "-",   "*",   "/",   "%",  "**", "<<", ">>", "&", "|",  "^",
                   ".", "xor", "===", "!==", "==", "!=", "<",  "<=", ">", ">=", "<=>"});
}

std::string_view spelling(UnaryOperator op) { return pick(op, {"+", "-", "!", "~"}); }

std::string_view spelling(StepKind kind) { return pick(kind, {"++", "--", "++", "--"}); }

std::string_view spelling(CastKind kind) {
  return pick(kind, {"(bool)", "(int)", "(float)", "(string)", "(array)", "(object)", "(unset)", "(void)"});
}

std::string_view spelling(IncludeKind kind) {
  return pick(kind, {"include", "include_once", "require", "require_once", "eval"});
}

std::string_view spelling(MagicConstant constant) {
  return pick(constant, {"__LINE__", "__FILE__", "__DIR__", "__CLASS__", "__TRAIT__", "__METHOD__", "__FUNCTION__",
                         "__PROPERTY__", "__NAMESPACE__"});
}

std::string_view name_prefix(NameKind kind) { return pick(kind, {"", "\\", "namespace\\"}); }

std::string modifier_keywords(std::uint32_t flags) {
  using namespace modifier;
  static constexpr std::pair<std::uint32_t, std::string_view> keywords[] = {
      {is_public, "public"},       {is_protected, "protected"},       {is_private, "private"},
      {public_set, "public(set)"}, {protected_set, "protected(set)"}, {private_set, "private(set)"},
      {is_static, "static"},       {is_abstract, "abstract"},         {is_final, "final"},
      {is_readonly, "readonly"},
  };
  std::string text;
  for (const auto& [bit, keyword] : keywords) {
    if ((flags & bit) != 0) text.append(text.empty() ? "" : " ").append(keyword);
  }
  return text;
}

}  // namespace minphp
