// How an engine is set up. The defaults suit scripts written by others: no files, network, processes or environment,
// and limits on memory and time.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "minphp/modules.h"
#include "minphp/script.h"

namespace minphp::api {

using Seconds = std::chrono::duration<double>;

inline constexpr std::size_t no_memory_limit = 0;
inline constexpr Seconds no_time_limit{0};
inline constexpr std::uint64_t no_step_limit = 0;
inline constexpr std::size_t no_output_limit = 0;

// Where a socket is about to connect, send or listen, after any name look-up.
struct Address {
  enum class Family : std::uint8_t { IPv4, IPv6, Unix };

  Family family = Family::IPv4;
  std::string host;  // "127.0.0.1", "::1" or a socket's path; an IPv4 address in IPv6 form counts as IPv4
  int port = 0;
};

struct Grants {
  // Folders with all that lies in them. Neither ".." nor a link leads out of one.
  std::vector<std::string> read{};
  std::vector<std::string> write{};  // these can be read too
  bool all_files = false;
  // Says which addresses a script may use. Without it there is no network.
  std::function<bool(const Address&)> network{};
  bool processes = false;         // a child process is bound by none of the other grants
  bool environment = false;       // a copy of the process's
  bool standard_streams = false;  // STDIN, STDOUT and STDERR
  bool signals = false;
  bool raise_limits = false;  // by set_time_limit() and ini_set(); a script may always lower them

  // What the minphp program grants.
  static Grants everything();
};

// A warning, notice or deprecation that no handler of the script took; or a fatal error with no call to return it to.
struct Diagnostic {
  int level = 0;                // one of PHP's E_ constants
  std::string_view level_name;  // "Warning", "Fatal error" and so on
  std::string message;
  std::string file;
  int line = 0;
  int column = 0;  // in bytes, from 1; 0 when unknown
};

enum class Jit : std::uint8_t { Off, Auto, Always };

struct Setting {
  std::string name;
  std::string value;
  // An unknown name or a bad value makes the engine's constructor throw. With this it is passed over, as by `php -d`.
  bool is_lenient = false;
};

// Which of the built-in functions, or classes, an engine has. A name that no built-in has makes the constructor throw.
struct BuiltinNames {
  std::vector<std::string> removed{};
  // If there is such a list, all that it lacks are removed too, but for those that the language itself needs.
  std::optional<std::vector<std::string>> allowed{};
};

// The callbacks run on the thread that is using the engine. What they throw becomes a PHP exception.
struct Options {
  std::size_t memory_limit = std::size_t{128} << 20;
  // For each entry from the host, waiting included.
  Seconds time_limit{5};
  Grants grants{};

  // What the script prints. By default it goes to standard output.
  std::function<void(std::string_view bytes)> on_output{};
  // By default a diagnostic is printed with the output, as PHP does.
  std::function<void(const Diagnostic&)> on_diagnostic{};
  // Follows each diagnostic that was printed, so that a host can add to it.
  std::function<void(const Diagnostic&)> after_diagnostic{};
  // For error_log() and log_errors, unless the setting error_log names a file. By default it goes to standard error.
  std::function<void(std::string_view bytes)> on_log{};
  // The source for `include` and `require`. Where it gives nothing, the granted folders are searched.
  std::function<std::optional<std::string>(std::string_view path)> on_include{};

  Jit jit = Jit::Auto;
  std::vector<Setting> settings{};       // as in php.ini, without its constants
  std::string working_folder{};          // by default the process's, or "/" if no files are granted
  std::vector<const Module*> modules{};  // the optional ones to take in

  // For each entry from the host. A step is the start of a function or a round of a loop, and the count is the same on
  // every run and in every JIT mode. Only an engine that starts with a limit, or with no_step_limit, counts them.
  std::optional<std::uint64_t> step_limit{};
  // Compiled code for `include` and `require`. It is asked before on_include.
  std::function<std::optional<Script>(std::string_view path)> on_include_script{};

  // The bytes that each entry from the host may print and log. Past them it ends with Error::Kind::OutputLimit.
  std::size_t output_limit = no_output_limit;
  // The engine leaves cycles to Engine::collect_garbage() until they have taken half of the memory that was free.
  bool postpones_collection = false;

  // Engine::define() can give the name of a removed function to another.
  BuiltinNames functions{};
  BuiltinNames classes{};
  // For replays: where time(), date() and their kin get the time, and where every random number and byte comes from.
  std::function<std::chrono::system_clock::time_point()> clock{};
  std::function<std::uint64_t()> random{};
};

}  // namespace minphp::api
