// Settings
//
// These are PHP's ini settings. A module declares each in a row, with its default and a function that checks and
// applies a new value. An engine stores only those that have been changed. The few that hot code reads are also kept as
// plain fields.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lang/values/heap.h"

namespace minphp {

class Vm;

enum class JitMode : std::uint8_t { Off, Auto, Always };

class Settings {
 public:
  enum class Origin : std::uint8_t {
    Host,  // also becomes what restore() returns to
    Script,
  };

  explicit Settings(Vm& vm);

  // Nothing for an unknown name. The view lasts until the next change.
  [[nodiscard]] std::optional<std::string_view> get(std::string_view name) const;
  // False if the name is unknown or the value is refused.
  bool set(std::string_view name, std::string_view value, Origin origin);
  void restore(std::string_view name);
  // For a checkpoint. What the host sets after it stays.
  void save();
  void go_back();
  // What the host has given the setting, if anything.
  [[nodiscard]] std::optional<std::string_view> from_host(std::string_view name) const {
    for (const Changed& each : changed_) {
      if (each.name == name) return each.from_host;
    }
    return std::nullopt;
  }
  // Whether the host has given the setting this very value.
  [[nodiscard]] bool is_from_host(std::string_view name, std::string_view value) const;

  // Copies of those that hot code reads.
  int precision = 14;
  int serialize_precision = -1;
  int assertions = 1;
  JitMode jit = JitMode::Auto;
  int error_reporting = 30719;  // what a new coroutine starts with
  bool display_errors = true;
  bool trace_has_arguments = true;
  bool short_open_tag = true;
  // An embedded script may lower the host's memory and time limits, but not raise them.
  bool script_may_raise_limits = false;

 private:
  struct Changed {
    std::string name;
    std::string value;
    std::optional<std::string> from_host;
    std::optional<std::string> saved;  // nothing for the default
    TextCharge charge;
  };

  Vm& vm_;
  std::vector<Changed> changed_;
};

// "On", "yes", "true" or a number other than 0.
bool setting_is_on(std::string_view value);
// A number with an optional K, M or G. `problem` gets PHP's complaint about a malformed one.
std::int64_t parse_quantity(std::string_view value, std::string* problem = nullptr);

}  // namespace minphp
