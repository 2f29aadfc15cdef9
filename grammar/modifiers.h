// The modifier bits of declarations, from the parser through to linked classes.
#pragma once

#include <cstdint>

namespace minphp::modifier {

// The values that Reflection shows (ReflectionMethod::IS_PUBLIC and so on) are PHP's.
inline constexpr std::uint32_t is_public = 1U << 0;
inline constexpr std::uint32_t is_protected = 1U << 1;
inline constexpr std::uint32_t is_private = 1U << 2;
inline constexpr std::uint32_t is_static = 1U << 4;
inline constexpr std::uint32_t is_final = 1U << 5;
inline constexpr std::uint32_t is_abstract = 1U << 6;
inline constexpr std::uint32_t is_readonly = 1U << 7;
inline constexpr std::uint32_t public_set = 1U << 10;
inline constexpr std::uint32_t protected_set = 1U << 11;
inline constexpr std::uint32_t private_set = 1U << 12;

inline constexpr std::uint32_t by_reference = 1U << 13;  // a parameter, a capture, an item or what a function returns
inline constexpr std::uint32_t is_variadic = 1U << 14;

inline constexpr std::uint32_t is_interface = 1U << 15;
inline constexpr std::uint32_t is_trait = 1U << 16;
inline constexpr std::uint32_t is_enum = 1U << 17;
inline constexpr std::uint32_t is_anonymous = 1U << 18;

inline constexpr std::uint32_t visibility = is_public | is_protected | is_private;
inline constexpr std::uint32_t set_visibility = public_set | protected_set | private_set;

}  // namespace minphp::modifier
