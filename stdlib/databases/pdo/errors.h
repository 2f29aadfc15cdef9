// What went wrong last on a connection or a statement, and telling the script of it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "stdlib/databases/pdo/constants.h"
#include "vm/sdk/builtin.h"

namespace minphp::pdo {

class LastError {
 public:
  // Each method of PDO starts with this.
  void clear() { phase_ = Phase::Clear; }
  // Each gives false, for the caller to return.
  bool set(std::string_view state);
  bool set(std::string_view state, std::int64_t code, std::string_view message);
  // An error of PDO's own, which is a warning even in silent mode.
  bool raise(Call& call, ErrorMode mode, std::string_view state, std::string_view detail = {});

  [[nodiscard]] bool is_set() const { return phase_ == Phase::Set; }
  // As the mode says, if one is set and the engine has not failed.
  void report(Call& call, ErrorMode mode) const;
  // A failure to connect is an exception in every mode.
  void throw_for_connecting(Vm& vm) const;

  // What errorCode() and errorInfo() give.
  [[nodiscard]] Value state(Heap& heap) const;
  [[nodiscard]] Array info(Heap& heap) const;

 private:
  enum class Phase : std::uint8_t { Unused, Clear, Set };

  Phase phase_ = Phase::Unused;
  std::string state_;
  std::optional<std::int64_t> code_;  // the driver's
  std::string message_;
};

}  // namespace minphp::pdo
