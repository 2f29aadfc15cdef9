// What the lexer, parser and compiler have to say about a source text.
#pragma once

#include <cstdint>
#include <string>

namespace minphp {

struct SourceMessage {
  enum class Kind : std::uint8_t {
    Deprecated,
    Warning,         // E_WARNING
    CompileWarning,  // E_COMPILE_WARNING, which no error handler sees
    ParseError,      // thrown as ParseError
    CompileError,    // thrown as CompileError
    Fatal,           // cannot be caught
  };

  Kind kind = Kind::Fatal;
  std::string text;
  std::uint32_t line = 0;
  std::uint32_t column = 0;  // in bytes, from 1; 0 when unknown

  [[nodiscard]] bool is_error() const { return kind >= Kind::ParseError; }
};

}  // namespace minphp
