// The syntax of the names and values of header fields.
#pragma once

#include <ctime>
#include <optional>
#include <string>
#include <string_view>

namespace minphp::http {

// Whether it may be a field's name, or a method.
bool is_token(std::string_view text);
// Whether it has no control byte but tabs, and so no line break.
bool is_field_value(std::string_view text);
// Without spaces and tabs at either end.
std::string_view trimmed(std::string_view text);
// Takes what stands before the first `separator`, or all, off `list`, and gives it trimmed.
std::string_view take_item(std::string_view& list, char separator);
// Whether a list such as "keep-alive, Upgrade" has the item, in any case.
bool lists(std::string_view list, std::string_view item);
// Of a value such as `form-data; name="a"`, without its quotes.
std::optional<std::string> parameter_of(std::string_view value, std::string_view name);
// Empty for a status that has none.
std::string_view reason_phrase(int status);
// As "Thu, 01 Jan 1970 00:00:01 GMT".
std::string date_of(std::time_t time);

}  // namespace minphp::http
