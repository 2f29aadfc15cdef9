// The numbers behind PDO's class constants.
#pragma once

#include <cstdint>

namespace minphp::pdo {

namespace parameter_type {
inline constexpr std::int64_t null = 0;
inline constexpr std::int64_t integer = 1;
inline constexpr std::int64_t string = 2;
inline constexpr std::int64_t large_object = 3;
inline constexpr std::int64_t statement = 4;
inline constexpr std::int64_t boolean = 5;
inline constexpr std::int64_t plain_characters = 1 << 29;
inline constexpr std::int64_t national_characters = 1 << 30;
constexpr std::int64_t without_flags(std::int64_t type) { return type & 0xffff; }
}  // namespace parameter_type

namespace fetch {
inline constexpr std::int64_t by_default = 0;
inline constexpr std::int64_t lazy = 1;
inline constexpr std::int64_t associative = 2;
inline constexpr std::int64_t numbered = 3;
inline constexpr std::int64_t both = 4;
inline constexpr std::int64_t object = 5;
inline constexpr std::int64_t bound = 6;
inline constexpr std::int64_t column = 7;
inline constexpr std::int64_t instance = 8;
inline constexpr std::int64_t into = 9;
inline constexpr std::int64_t function = 10;
inline constexpr std::int64_t named = 11;
inline constexpr std::int64_t key_pair = 12;
inline constexpr std::int64_t group = 32;
inline constexpr std::int64_t unique = 64;
inline constexpr std::int64_t class_from_column = 128;
inline constexpr std::int64_t properties_late = 256;
inline constexpr std::int64_t serialize = 512;
inline constexpr std::int64_t class_flags = class_from_column | properties_late | serialize;
inline constexpr std::int64_t flags = group | unique | class_flags;
}  // namespace fetch

namespace attribute {
inline constexpr std::int64_t autocommit = 0;
inline constexpr std::int64_t prefetch = 1;
inline constexpr std::int64_t timeout = 2;
inline constexpr std::int64_t error_mode = 3;
inline constexpr std::int64_t server_version = 4;
inline constexpr std::int64_t client_version = 5;
inline constexpr std::int64_t server_info = 6;
inline constexpr std::int64_t connection_status = 7;
inline constexpr std::int64_t letter_case = 8;
inline constexpr std::int64_t cursor = 10;
inline constexpr std::int64_t nulls = 11;
inline constexpr std::int64_t persistent = 12;
inline constexpr std::int64_t statement_class = 13;
inline constexpr std::int64_t table_names = 14;
inline constexpr std::int64_t driver_name = 16;
inline constexpr std::int64_t stringify = 17;
inline constexpr std::int64_t fetch_mode = 19;
inline constexpr std::int64_t emulate_prepares = 20;
inline constexpr std::int64_t default_string_type = 21;
}  // namespace attribute

enum class ErrorMode : std::uint8_t { Silent, Warning, Exception };
enum class LetterCase : std::uint8_t { Natural, Upper, Lower };
enum class Orientation : std::uint8_t { Next, Prior, First, Last, Absolute, Relative, Unknown };

inline constexpr std::int64_t empty_string_is_null = 1;
inline constexpr std::int64_t null_is_empty_string = 2;

}  // namespace minphp::pdo
