// Source text, and what it compiles to.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "minphp/result.h"

namespace minphp::api {

namespace detail {
class Core;
}

struct Source {
  enum class Kind : std::uint8_t {
    File,  // text until `<?php`
    Code,  // PHP from the first byte, as for eval()
  };

  // The host reads the file, so it needs no grant. The name is its real path. The path "-" is standard input.
  static Result<Source> read(const std::string& path);

  std::string text{};
  std::string name = "script";  // for __FILE__ and messages
  Kind kind = Kind::File;
};

// Compiled code. It never changes, so any number of engines on any threads may run it at once. Copies share it.
class Script {
 public:
  static Result<Script> compile(const Source& source);

 private:
  friend class detail::Core;
  Script(std::shared_ptr<const void> file, const Source& source)
      : file_(std::move(file)), source_(std::make_shared<Source>(source)) {}

  std::shared_ptr<const void> file_;
  std::shared_ptr<const Source> source_;  // for an engine whose settings change how it is compiled
};

enum class Stage : std::uint8_t { Tokens, Ast, Bytecode };

// What a stage of the compiler makes of the source, as text for people.
Result<std::string> dump(const Source& source, Stage stage);

// The version of minphp, such as "0.1.0".
std::string_view version();

}  // namespace minphp::api
