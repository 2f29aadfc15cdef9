// What the command line asks for.
#pragma once

#include <minphp/minphp.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cli {

struct Command {
  enum class Action : std::uint8_t { Run, Serve, Debug, Lint, Dump, Help, Version };

  Action action = Action::Run;
  std::optional<std::string> code;            // from -r
  std::optional<std::string> file;            // without either, the script is on standard input
  std::optional<std::string> server_address;  // from -S, for which the file is the router
  std::optional<std::string> document_root;
  std::vector<std::string> arguments;
  std::vector<minphp::Setting> settings;
  std::vector<const minphp::api::Module*> modules;  // from extension=PATH
  std::vector<minphp::Stage> stages;
  minphp::Jit jit = minphp::Jit::Auto;
  bool hides_arguments = false;
};

// The code that opens the interactive shell.
inline constexpr std::string_view shell_code = "Minphp\\shell();";

// `words` lacks the program's name.
minphp::Result<Command> parse_command_line(std::span<char* const> words);

std::string_view usage();

}  // namespace cli
