// PHP's INI format, for parse_ini_file(), php.ini and -d alike. The parser knows no engine: it asks a reader for the
// values of constants and variables, and tells it of each section and entry.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace minphp {

struct IniValue {
  // What INI_SCANNER_TYPED is to make of it.
  enum class Kind : std::uint8_t { Text, Number, True, False, Null };

  std::string text;
  Kind kind = Kind::Text;
};

class IniReader {
 public:
  virtual void section(std::string_view name) = 0;
  // `offset` is what stands in the brackets of `key[offset] = value`.
  virtual void entry(std::string_view key, std::optional<std::string_view> offset, const IniValue& value) = 0;

  virtual std::optional<std::string> constant(std::string_view name) = 0;
  // For ${name}.
  virtual std::optional<std::string> variable(std::string_view name) = 0;
  // Asked at each token, with the size of the value that is being made. False gives up, with an error.
  virtual bool may_go_on(std::size_t /*bytes*/) { return true; }

 protected:
  ~IniReader() = default;
};

// PHP's message for the first error, which names `file`; or nothing. The entries before an error have been read.
std::optional<std::string> parse_ini(std::string_view text, std::string_view file, bool is_raw, IniReader& reader);

}  // namespace minphp
