#include "stdlib/php/locale/names.h"

#include <unicode/ustring.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace minphp::locale {
namespace {

constexpr std::size_t longest_name = ULOC_FULLNAME_CAPACITY - 1;
constexpr int32_t capacity = 2048;

std::vector<std::string> subtags_of(std::string_view name) {
  std::vector<std::string> subtags;
  while (!name.empty()) {
    const std::size_t size = std::min(name.find_first_of("-_"), name.size());
    if (size > 0) subtags.emplace_back(name.substr(0, size));
    name.remove_prefix(std::min(size + 1, name.size()));
  }
  return subtags;
}

// Up to the first subtag of one letter.
std::string_view without_extensions(std::string_view name) {
  const auto ends_subtag = [&](std::size_t at) { return at >= name.size() || name[at] == '-' || name[at] == '_'; };
  for (std::size_t at = 0; at < name.size(); ++at) {
    if ((at == 0 || ends_subtag(at - 1)) && !ends_subtag(at) && ends_subtag(at + 1))
      return name.substr(0, at > 0 ? at - 1 : 0);
  }
  return name;
}

}  // namespace

Text transformed(Transformation transformation, std::string_view name) {
  if (name.size() > longest_name) return std::nullopt;
  std::array<char, capacity> result{};
  UErrorCode status = U_ZERO_ERROR;
  const int32_t size = transformation(std::string(name).c_str(), result.data(), capacity, &status);
  return U_SUCCESS(status) != 0 ? Text(std::string(result.data(), size)) : std::nullopt;
}

Text displayed(Display display, std::string_view name, std::string_view in_locale) {
  if (name.size() > longest_name || in_locale.size() > longest_name) return std::nullopt;
  std::array<UChar, capacity> wide{};
  std::array<char, 3 * capacity> narrow{};
  UErrorCode status = U_ZERO_ERROR;
  int32_t size = display(std::string(name).c_str(), std::string(in_locale).c_str(), wide.data(), capacity, &status);
  u_strToUTF8(narrow.data(), narrow.size(), &size, wide.data(), size, &status);
  return U_SUCCESS(status) != 0 ? Text(std::string(narrow.data(), size)) : std::nullopt;
}

bool is_grandfathered(std::string_view name) {
  static constexpr std::string_view tags[] = {
      "art-lojban", "cel-gaulish", "en-GB-oed", "i-ami",      "i-bnn",     "i-default", "i-enochian",
      "i-hak",      "i-klingon",   "i-lux",     "i-mingo",    "i-navajo",  "i-pwn",     "i-tao",
      "i-tay",      "i-tsu",       "no-bok",    "no-nyn",     "sgn-BE-FR", "sgn-BE-NL", "sgn-CH-DE",
      "zh-guoyu",   "zh-hakka",    "zh-min",    "zh-min-nan", "zh-xiang"};
  return std::ranges::find(tags, name) != std::end(tags);
}

Text language_of(std::string_view name) {
  if (is_grandfathered(name) || without_extensions(name).empty()) return std::string(name);
  return part_of(uloc_getLanguage, name);
}

Text part_of(Transformation part, std::string_view name) {
  if (is_grandfathered(name) || name.size() > longest_name) return std::nullopt;
  return transformed(part, without_extensions(name));
}

std::vector<std::string> variants_of(std::string_view name) {
  return subtags_of(part_of(uloc_getVariant, name).value_or(""));
}

std::vector<std::string> private_parts_of(std::string_view name) {
  std::vector<std::string> subtags = subtags_of(name.substr(0, std::min(name.find('@'), longest_name)));
  const auto mark = std::ranges::find_if(subtags, [](const std::string& each) { return each == "x" || each == "X"; });
  subtags.erase(subtags.begin(), mark == subtags.end() ? mark : mark + 1);
  return subtags;
}

std::vector<std::pair<std::string, std::string>> keywords_of(std::string_view given) {
  std::vector<std::pair<std::string, std::string>> keywords;
  if (given.size() > longest_name) return keywords;
  const std::string name(given);
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUEnumerationPointer keys(uloc_openKeywords(name.c_str(), &status));
  while (const char* key = keys.isValid() != 0 ? uenum_next(keys.getAlias(), nullptr, &status) : nullptr) {
    std::array<char, capacity> value{};
    const int32_t size = uloc_getKeywordValue(name.c_str(), key, value.data(), capacity, &status);
    if (U_SUCCESS(status) != 0) keywords.emplace_back(key, std::string(value.data(), size));
  }
  return keywords;
}

Text best_for_header(std::string_view header) {
  constexpr std::size_t longest_header = 4096;
  if (header.size() > longest_header) return std::nullopt;
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUEnumerationPointer available(uloc_openAvailableByType(ULOC_AVAILABLE_DEFAULT, &status));
  std::array<char, capacity> best{};
  UAcceptResult outcome = ULOC_ACCEPT_FAILED;
  const int32_t size = uloc_acceptLanguageFromHTTP(best.data(), capacity, &outcome, std::string(header).c_str(),
                                                   available.getAlias(), &status);
  if (U_FAILURE(status) != 0 || size < 0 || outcome == ULOC_ACCEPT_FAILED) return std::nullopt;
  return std::string(best.data(), size);
}

Text for_matching(std::string_view name, bool canonicalizes) {
  if (name.size() > longest_name) return std::nullopt;
  const Text given = canonicalizes ? transformed(uloc_canonicalize, name) : Text(name);
  if (!given) return std::nullopt;
  std::string text = lowercase(*given);
  std::ranges::replace(text, '-', '_');
  return text;
}

}  // namespace minphp::locale
