// The declared type of a parameter, return value, property or constant.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "lang/values/value.h"

namespace minphp {

using TypeMask = std::uint32_t;

namespace type_mask {
constexpr TypeMask of(Type type) { return TypeMask{1} << static_cast<unsigned>(type); }
inline constexpr TypeMask null = of(Type::Null);
inline constexpr TypeMask false_ = of(Type::False);
inline constexpr TypeMask true_ = of(Type::True);
inline constexpr TypeMask boolean = false_ | true_;
inline constexpr TypeMask integer = of(Type::Int);
inline constexpr TypeMask real = of(Type::Float);
inline constexpr TypeMask string = of(Type::String);
inline constexpr TypeMask array = of(Type::Array);
inline constexpr TypeMask object = of(Type::Object);
inline constexpr TypeMask resource = of(Type::Resource);  // alone, only in a built-in's signature
inline constexpr TypeMask scalar = boolean | integer | real | string;
inline constexpr TypeMask mixed = null | scalar | array | object | resource;
inline constexpr TypeMask callable = 1U << 16;
inline constexpr TypeMask iterable = 1U << 17;  // only the spelling: it comes with `array` and the class Traversable
inline constexpr TypeMask void_ = 1U << 18;
inline constexpr TypeMask never = 1U << 19;
inline constexpr TypeMask static_ = 1U << 20;

inline constexpr std::pair<std::string_view, TypeMask> keywords[] = {
    {"int", integer},  {"string", string},     {"array", array},   {"bool", boolean},
    {"mixed", mixed},  {"float", real},        {"void", void_},    {"null", null},
    {"false", false_}, {"callable", callable}, {"object", object}, {"iterable", iterable | array},
    {"true", true_},   {"static", static_},    {"never", never}};

// The mask of a lower-case keyword, or 0 for the name of a class.
constexpr TypeMask named(std::string_view name) {
  for (const auto& [keyword, mask] : keywords) {
    if (keyword == name) return mask;
  }
  return 0;
}
// As PHP lists them in a union, which ends with null.
inline constexpr std::pair<std::string_view, TypeMask> in_shown_order[] = {
    {"static", static_}, {"callable", callable}, {"object", object}, {"array", array},
    {"string", string},  {"int", integer},       {"float", real},    {"bool", boolean},
    {"false", false_},   {"true", true_},        {"void", void_},    {"never", never}};
}  // namespace type_mask

struct TypeDeclaration {
  using Intersection = std::vector<String>;  // usually a single class; `self` and `parent` may be left as written

  TypeMask mask = 0;
  std::vector<Intersection> classes;

  [[nodiscard]] bool is_declared() const { return mask != 0 || !classes.empty(); }
  [[nodiscard]] bool allows(TypeMask types) const { return (mask & types) != 0; }
  [[nodiscard]] bool is_mixed() const { return (mask & type_mask::mixed) == type_mask::mixed; }
  // As PHP's messages write it.
  [[nodiscard]] std::string to_string() const;
};

}  // namespace minphp
