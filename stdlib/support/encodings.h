// The encodings that the mb_ functions know, by name. They stand here because the setting default_charset changes the
// internal one, whether or not the script ever calls such a function.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "vm/sdk/builtin.h"

namespace minphp {

enum class Encoding : std::uint8_t { Utf8, Ascii, Latin1, Bytes };

std::string_view name_of(Encoding encoding);
std::optional<Encoding> find_encoding(std::string_view name);
// What an mb_ function takes a text to be in, unless it is told.
Encoding& internal_encoding(Vm& vm);

}  // namespace minphp
