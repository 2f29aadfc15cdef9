// Reads the signatures in built-in tables: at compile time to check them against the C++ types, and on first use to
// build the declaration.
//
//   [modifiers] [&]name(parameter, ...)[: [tentative] type][ sensitive $name]...[ notice]
//   notice:     deprecated[ since 8.1, advice], or nodiscard advice
//   parameter:  [type] [& or &?][...]$name[ = default]
//
// `&?` takes a reference if the argument can give one. The type `resource` is checked, though PHP cannot declare it.
// A sensitive argument is kept out of stack traces.
// A default is a literal, [], constants or class constants joined by |, or UNKNOWN, which leaves the argument absent.
#pragma once

#include <cstdint>
#include <string_view>

#include "grammar/characters.h"
#include "grammar/modifiers.h"
#include "lang/bytecode/type_declaration.h"

namespace minphp {

struct TypeText {
  std::string_view text;  // empty if there is no type

  // Calls `visit` with each alternative: "?int" gives "null" and "int".
  template <typename Visit>
  constexpr void for_each(Visit visit) const {
    std::string_view rest = text;
    if (rest.starts_with('?')) {
      visit("null");
      rest.remove_prefix(1);
    }
    while (!rest.empty()) {
      const std::string_view name = rest.substr(0, rest.find('|'));
      visit(name);
      rest.remove_prefix(name.size() + (name.size() < rest.size() ? 1 : 0));
    }
  }

  static constexpr TypeMask mask_of(std::string_view name) {
    return name == "resource" ? type_mask::resource : type_mask::named(name);
  }

  // A class counts as `object`, and no type as `mixed`.
  [[nodiscard]] constexpr TypeMask rough_mask() const {
    TypeMask mask = text.empty() ? type_mask::mixed : 0;
    for_each([&mask](std::string_view name) { mask |= mask_of(name) != 0 ? mask_of(name) : type_mask::object; });
    return mask;
  }
};

struct ParameterText {
  TypeText type;
  std::string_view name;
  std::string_view default_value;
  std::uint32_t modifiers = 0;
  bool prefers_reference = false;
};

class SignatureReader {
 public:
  explicit constexpr SignatureReader(std::string_view text) : rest_(text) {}

  // Whether all that was read so far was well formed.
  [[nodiscard]] constexpr bool is_sound() const { return sound_; }
  [[nodiscard]] constexpr std::string_view rest() const { return rest_; }

  constexpr bool accept(std::string_view token) {
    skip_spaces();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }
  constexpr void expect(std::string_view token) { sound_ = accept(token) && sound_; }

  constexpr std::string_view word() {
    skip_spaces();
    std::size_t size = 0;
    while (size < rest_.size() && is_in_word(rest_[size])) ++size;
    return take(size);
  }

  constexpr std::uint32_t modifiers() {
    constexpr std::pair<std::string_view, std::uint32_t> words[] = {
        {"public ", modifier::is_public},    {"protected ", modifier::is_protected},
        {"private ", modifier::is_private},  {"static ", modifier::is_static},
        {"final ", modifier::is_final},      {"abstract ", modifier::is_abstract},
        {"readonly ", modifier::is_readonly}};
    for (const auto& [text, bit] : words) {
      if (accept(text)) return bit | modifiers();
    }
    return accept("&") ? modifier::by_reference : 0;
  }

  // Up to the comma or parenthesis that ends it.
  constexpr std::string_view expression() {
    skip_spaces();
    std::size_t size = 0;
    for (char quote = 0; size < rest_.size() && (quote != 0 || (rest_[size] != ',' && rest_[size] != ')')); ++size) {
      if (quote != 0 && rest_[size] == '\\') {
        ++size;
      } else if (rest_[size] == quote) {
        quote = 0;
      } else if (quote == 0 && (rest_[size] == '"' || rest_[size] == '\'')) {
        quote = rest_[size];
      }
    }
    return take(size);
  }

  // After the opening parenthesis. False, and past the closing one, when there are no more.
  constexpr bool next_parameter(ParameterText& parameter) {
    if (accept(")") || !sound_) return false;
    accept(",");
    parameter = {.type = {word()}};
    if (accept("&")) {
      parameter.modifiers |= modifier::by_reference;
      parameter.prefers_reference = accept("?");
    }
    if (accept("...")) parameter.modifiers |= modifier::is_variadic;
    expect("$");
    parameter.name = word();
    if (accept("=")) parameter.default_value = expression();
    return sound_;
  }

 private:
  static constexpr bool is_in_word(char byte) {
    return continues_label(byte) || byte == '\\' || byte == '|' || byte == '?';
  }
  constexpr void skip_spaces() {
    while (!rest_.empty() && (rest_[0] == ' ' || rest_[0] == '\n')) rest_.remove_prefix(1);
  }
  constexpr std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view rest_;
  bool sound_ = true;
};

}  // namespace minphp
