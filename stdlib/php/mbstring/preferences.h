// What a script has chosen for the mb_ functions, by settings or by functions such as mb_internal_encoding().
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "stdlib/php/mbstring/codec.h"
#include "stdlib/support/encodings.h"
#include "vm/sdk/builtin.h"

namespace minphp {
struct RequestVariables;
}

namespace minphp::mbstring {

using Encodings = std::vector<Encoding>;

struct Language {
  std::string_view names;  // its own and then the others, with commas between them
  Encoding mail_charset;
  Encoding header_transfer;
  Encoding body_transfer;
  std::array<Encoding, 5> likely;  // what "auto" stands for; a shorter list ends with Base64

  [[nodiscard]] std::string_view name() const { return names.substr(0, names.find(',')); }
};

struct Preferences final : PlainState<Preferences> {
  std::optional<Encoding> internal;  // nothing to follow the general settings
  std::optional<Encoding> output;
  bool output_passes = false;                          // unconverted
  std::optional<Encoding> last_input;                  // of the input that was last converted
  std::array<std::optional<Encoding>, 3> page_inputs;  // of the query, the form and the cookies
  std::optional<Encoding> last_warned;  // as in PHP, a deprecated name that is used twice running is reported once
  Encodings detect_order;               // empty for the language's
  std::uint8_t language = 0;
  bool detects_strictly = false;
  Substitution substitution;
  std::size_t errors = 0;
};

// The one that the general settings name, or UTF-8 if they name none that is known.
Encoding general_encoding(Vm& vm);

inline Encoding internal_encoding(Vm& vm) {
  const auto* const chosen = vm.states.find<Preferences>();
  if (chosen != nullptr && chosen->internal) return *chosen->internal;
  return internal_charset_is_utf8(vm) ? Encoding::Utf8 : general_encoding(vm);
}

inline Substitution substitution_of(Vm& vm) {
  const auto* const chosen = vm.states.find<Preferences>();
  return chosen != nullptr ? chosen->substitution : Substitution();
}

// For mb_output_handler(). Nothing if output passes as it is.
std::optional<Encoding> output_encoding(Vm& vm);
// Those that input may be in. Empty if it passes as it is.
Encodings input_encodings(Vm& vm);
std::optional<Encoding> guess_input(Vm& vm, std::span<const String> texts);
void translate_page_input(Vm& vm, RequestVariables& input);

const Language& language_of(Vm& vm);
Encodings detect_order(Vm& vm);

// Reads a list with commas, in which "auto" stands for the language's encodings. It gives a name that it does not know.
std::optional<std::string_view> read_encoding_list(Vm& vm, std::string_view list, Encodings& encodings);
// From such a list or an array of names. Empty on failure.
Encodings encodings_argument(Call& call, std::size_t number);
Array names_of(Call& call, const Encodings& encodings);
// As mb_substitute_character() gives it.
Value describe(Call& call, Substitution substitution);

}  // namespace minphp::mbstring
