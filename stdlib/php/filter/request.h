// What a script asks of one value: a filter, with its flags and options.
#pragma once

#include <cstdint>
#include <string_view>

#include "stdlib/support/records.h"
#include "vm/sdk/builtin.h"

namespace minphp::filter {

enum Kind : std::int64_t {
  Int = 257,
  Bool,
  Float,
  Regexp = 272,
  Url,
  Email,
  Ip,
  Mac,
  Domain,
  // The sanitizing filters.
  Stripped = 513,
  Encoded,
  SpecialCharacters,
  Raw,
  EmailCharacters,
  UrlCharacters,
  IntCharacters,
  FloatCharacters,
  AllSpecialCharacters = 522,
  Slashed,
  Callback = 1024
};

// addresses.h has the rest.
enum Flag : std::int64_t {
  NoFlag = 0,
  AllowOctal = 1,
  AllowHex = 2,
  StripLow = 4,
  StripHigh = 8,
  EncodeLow = 16,
  EncodeHigh = 32,
  EncodeAmpersand = 64,
  KeepQuotes = 128,
  EmptyStringNull = 256,
  StripBacktick = 512,
  AllowFraction = 4096,
  AllowThousand = 8192,
  AllowScientific = 16384,
  RequireArray = 0x100'0000,
  RequireScalar = 0x200'0000,
  ForceArray = 0x400'0000,
  NullOnFailure = 0x800'0000,
  ThrowOnFailure = 0x1000'0000,
};

struct Request {
  [[nodiscard]] bool has(std::int64_t flag) const { return (flags & flag) != 0; }
  // Undefined if it is missing.
  [[nodiscard]] Value option(std::string_view name) const {
    return options.is_array() ? saved_field(options.as_array(), name) : Value();
  }
  // Throws "filter_var(): " and the message.
  void refuse(std::string_view builtin_class, std::string_view message) const {
    call.vm().throw_new(builtin_class, call.frame().function->name, "(): ", message);
  }

  Call& call;
  std::int64_t filter;
  std::int64_t flags = 0;
  Value options;
};

// Undefined for text that the filter rejects.
Value validate(const Request& request, const String& text);
// A filter that is unknown changes nothing.
Value sanitize(const Request& request, const String& text);

}  // namespace minphp::filter
