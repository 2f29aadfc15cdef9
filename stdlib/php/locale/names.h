// The names of locales, such as "de_Latn_DE_1901@currency=EUR": what ICU makes of them, and PHP's rules on top.
#pragma once

#include <unicode/uloc.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace minphp::locale {

// Nothing for an error of ICU's, which a name that is too long is too.
using Text = std::optional<std::string>;

// Such as uloc_getScript and uloc_canonicalize.
using Transformation = int32_t (*)(const char* name, char* result, int32_t capacity, UErrorCode* status);
Text transformed(Transformation transformation, std::string_view name);
// Such as uloc_getDisplayScript.
using Display = int32_t (*)(const char* name, const char* in_locale, UChar* result, int32_t capacity,
                            UErrorCode* status);
Text displayed(Display display, std::string_view name, std::string_view in_locale);

// One of the whole tags that BCP 47 keeps from before its grammar, such as "i-klingon". It has no parts.
bool is_grandfathered(std::string_view name);
// These three look only at what comes before an extension or a private part.
Text language_of(std::string_view name);
Text part_of(Transformation part, std::string_view name);
std::vector<std::string> variants_of(std::string_view name);
// What follows "x".
std::vector<std::string> private_parts_of(std::string_view name);

std::vector<std::pair<std::string, std::string>> keywords_of(std::string_view name);
// The best of ICU's locales for an Accept-Language header.
Text best_for_header(std::string_view header);
// In lower case and with underscores, as names are matched.
Text for_matching(std::string_view name, bool canonicalizes);

}  // namespace minphp::locale
