// Diagnostics
//
// A diagnostic is a warning, notice, deprecation or fatal error. It goes first to the handler that the script has set,
// which is PHP code and may throw. If that declines, it is logged, offered to the host and displayed, as the settings
// say. A fatal one also becomes the pending failure.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "lang/values/managed.h"
#include "vm/engine/callable.h"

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

// A message may quote a script's string of any length, and is copied a few times on its way. False, with the memory
// limit's fatal error, if there is no room for that.
bool admit_message(Heap& heap, TextPieces message);

// The handler that set_error_handler() or set_exception_handler() has installed, and those that it displaced. Copies
// share their links, so a new coroutine gets its creator's for the price of a count.
class HandlerStack {
 public:
  struct Handler {
    Callable callable;  // empty when there is no handler
    Value given;        // as the script passed it
    int levels = level::all;
  };

  [[nodiscard]] bool empty() const { return !top_; }
  [[nodiscard]] Handler current() const { return top_ ? top_->handler : Handler(); }
  [[nodiscard]] bool has_handler() const { return top_ && top_->handler.callable; }
  void push(Heap& heap, Handler next);
  void pop();
  void replace(Heap& heap, Handler next);
  void trace(Tracer& tracer) const { tracer(top_); }

 private:
  struct Link final : Managed {
    Link(Handler installed, Ref<Link> below) : handler(std::move(installed)), displaced(std::move(below)) {}
    void trace(Tracer& tracer) const override;

    Handler handler;
    Ref<Link> displaced;
  };

  Ref<Link> top_;
};

class Coroutines;

// The part of an engine that says what becomes of a diagnostic. vm/semantics/raising.cpp acts on it.
class Diagnostics {
 public:
  explicit Diagnostics(const Coroutines& coroutines) : coroutines_(coroutines) {}

  // The handlers that the running strand has set or inherited.
  HandlerStack& own_error_handlers();
  // The handlers that serve it, which are the main script's if it has none.
  HandlerStack& error_handlers();

  int error_reporting = level::all;  // the running coroutine's, lowered under @
  HandlerStack exception_handlers;
  HandlerStack main_error_handlers;
  std::optional<Diagnostic> fatal_error;
  // While this names a class, warnings are thrown as that, as some constructors need.
  std::string_view warnings_throw;

 private:
  const Coroutines& coroutines_;
};

}  // namespace minphp
