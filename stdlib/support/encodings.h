// The encodings that a script's settings name
//
// default_charset is the encoding of everything, unless internal_encoding, input_encoding or output_encoding names
// another for its part. The HTML functions, mbstring and iconv all fall back on these.
#pragma once

#include <string_view>

#include "vm/sdk/builtin.h"

namespace minphp {

// Nearly every call asks for the internal encoding, and gets UTF-8, so that answer is kept at hand.
struct CharsetSettings final : LastingState {
  bool is_utf8 = true;
};

inline bool internal_charset_is_utf8(Vm& vm) {
  const auto* const changed = vm.states.find<CharsetSettings>();
  return changed == nullptr || changed->is_utf8;
}

// Each view lasts until a setting changes.
std::string_view internal_charset(Vm& vm);
std::string_view input_charset(Vm& vm);
std::string_view output_charset(Vm& vm);

// Whether a list of words with spaces between them has this one, in either case.
bool is_among_names(std::string_view name, std::string_view names);

extern const Builtins charset_setting_builtins;

}  // namespace minphp
