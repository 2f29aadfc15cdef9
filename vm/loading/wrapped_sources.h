// Including through a stream wrapper
//
// The engine reads local files itself. Any other name, such as phar://app.phar/main.php, it hands to the module
// "streams", whose first part is a SourceOpeners. So it does with every name once a script has replaced file://.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "grammar/operators.h"
#include "vm/engine/module_state.h"
#include "vm/model/tables.h"

namespace minphp {

// The scheme that a name begins with, or nothing.
inline std::string_view scheme_of(std::string_view url) {
  const auto is_scheme_byte = [](char byte) {
    return (byte >= '0' && byte <= '9') || ((byte | 32) >= 'a' && (byte | 32) <= 'z') || byte == '+' || byte == '-' ||
           byte == '.';
  };
  std::size_t length = 0;
  while (length < url.size() && is_scheme_byte(url[length])) ++length;
  return url.starts_with("data:") || (length > 1 && url.substr(length).starts_with("://")) ? url.substr(0, length) : "";
}

struct WrappedSource {
  std::string path;                 // by which the file is known from now on
  std::optional<std::string> text;  // nothing if it is to be included once, and has been
};

struct SourceOpeners : Builtins {
  // Nothing, after the wrapper's warnings, if it cannot be read.
  std::optional<WrappedSource> (*read)(Vm& vm, IncludeKind kind, std::string_view url);
  bool (*exists)(Vm& vm, std::string_view url);
};

// Reach it by vm.state<IncludeRouting>().
struct IncludeRouting final : PlainState<IncludeRouting> {
  bool files_are_wrapped = false;
  // Gives the URL of a relative name inside the archive whose script is running, if it has that file.
  std::optional<std::string> (*find_in_archive)(Vm& vm, std::string_view name) = nullptr;
};

}  // namespace minphp
