// What an engine asks of the program that embeds it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "vm/engine/diagnostics.h"
#include "vm/engine/host_api.h"
#include "vm/model/code_unit.h"

namespace minphp {

struct OptionalModule;
class Watcher;

class Host {
 public:
  HostApi* api = nullptr;  // null until the host defines something

  // False if nobody reads the output any more, which ends the script.
  virtual bool write_output(std::string_view bytes) = 0;
  // For error_log() and log_errors.
  virtual void write_log(std::string_view bytes) = 0;
  // A diagnostic that no script handler took and that error_reporting lets through. True if the host has dealt with
  // it; otherwise it is displayed as PHP does.
  virtual bool take_diagnostic(const Diagnostic& /*diagnostic*/) { return false; }
  // Follows the display, so that a host can add a hint.
  virtual void diagnostic_displayed(const Diagnostic& /*diagnostic*/) {}
  // The source for `include`, if the host supplies it; otherwise the granted files are searched.
  virtual std::optional<std::string> find_source(std::string_view /*path*/) { return std::nullopt; }
  // The same, if the host has it compiled. It is asked first.
  virtual std::optional<LoadedFile> find_script(std::string_view /*path*/) { return std::nullopt; }
  // Runs the system call in which the engine sleeps, where the host's thread may be cancelled.
  virtual void sleep_in(void (*system_call)(void* data), void* data) { system_call(data); }
  // The same each time. The modules themselves are constants that last as long as the process.
  [[nodiscard]] virtual std::span<const OptionalModule* const> optional_modules() const { return {}; }

  Watcher* watcher = nullptr;  // null unless a debugger is attached

 protected:
  ~Host() = default;
};

}  // namespace minphp
