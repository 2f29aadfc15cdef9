// Warnings and errors, and the handlers that a script sets for them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "vm/calls/callable.h"

namespace minphp {

// PHP's E_ constants.
namespace level {
inline constexpr int error = 1;
inline constexpr int warning = 2;
inline constexpr int parse = 4;
inline constexpr int notice = 8;
inline constexpr int core_error = 16;
inline constexpr int core_warning = 32;
inline constexpr int compile_error = 64;
inline constexpr int compile_warning = 128;
inline constexpr int user_error = 256;
inline constexpr int user_warning = 512;
inline constexpr int user_notice = 1024;
inline constexpr int recoverable_error = 4096;
inline constexpr int deprecated = 8192;
inline constexpr int user_deprecated = 16384;
inline constexpr int all = 30719;
inline constexpr int fatal = error | parse | core_error | compile_error | user_error | recoverable_error;
}  // namespace level

struct SourcePosition {
  std::string_view file = "Unknown";
  std::uint32_t line = 0;
  std::uint32_t column = 0;  // 0 when unknown
  String file_owner;         // for a position that may outlive its code
};

struct Diagnostic {
  int level = 0;
  std::string message;
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;

  // "Warning", "Fatal error" and so on.
  [[nodiscard]] std::string_view level_name() const;
};

// A handler that set_error_handler() or set_exception_handler() has installed, and those that it displaced.
struct HandlerStack {
  struct Handler {
    Value given;  // as the script passed it; not set when there is no handler
    Callable callable;
    int levels = level::all;
  };

  void push(Handler next) { displaced.push_back(std::exchange(current, std::move(next))); }
  void pop();

  Handler current;
  std::vector<Handler> displaced;
};

}  // namespace minphp
