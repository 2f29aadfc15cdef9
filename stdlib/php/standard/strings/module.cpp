// The string functions of the standard extension.
#include <array>

#include "stdlib/support/encodings.h"
#include "vm/sdk/builtin.h"

namespace minphp {

extern const Builtins string_binary_text_builtins;
extern const Builtins string_escape_builtins;
extern const Builtins string_format_builtins;
extern const Builtins string_html_builtins;
extern const Builtins string_locale_builtins;
extern const Builtins string_pack_builtins;
extern const Builtins string_query_builtins;
extern const Builtins string_replace_builtins;
extern const Builtins string_scan_builtins;
extern const Builtins string_search_builtins;
extern const Builtins string_similarity_builtins;
extern const Builtins string_split_builtins;
extern const Builtins string_strip_tags_builtins;
extern const Builtins string_transform_builtins;
extern const Builtins string_url_builtins;
extern const Builtins string_version_builtins;

namespace {
constexpr std::array parts{&string_binary_text_builtins, &string_escape_builtins,     &string_format_builtins,
                           &string_html_builtins,        &charset_setting_builtins,   &string_locale_builtins,
                           &string_pack_builtins,        &string_query_builtins,      &string_replace_builtins,
                           &string_scan_builtins,        &string_search_builtins,     &string_similarity_builtins,
                           &string_split_builtins,       &string_strip_tags_builtins, &string_transform_builtins,
                           &string_url_builtins,         &string_version_builtins};
}  // namespace

extern constexpr Module strings_module{"standard", parts};

}  // namespace minphp
