// Runs a script's handlers, each in a coroutine, so that an exception or an exit ends one call and not the server.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "stdlib/servers/server/foundation/settings.h"
#include "vm/sdk/scheduling.h"

namespace minphp::server {

// What the handlers of one server in one process share. They may outlive the server.
class Handlers {
 public:
  Handlers(Vm& vm, const Settings& settings);

  [[nodiscard]] Vm& vm() const { return vm_; }
  // To the log_file, or else to the host.
  void log(LogLevel level, std::string_view message) const;
  // Takes a pending exception or exit, and logs it as having ended `subject`. A fatal error stays.
  void absorb_failure(std::string_view subject) const;

  std::int64_t running = 0;
  bool is_serving = true;
  const std::uint32_t within;  // that of the strand which has started the server; see Strand

 private:
  Vm& vm_;
  std::string log_file_;
  std::int64_t log_level_;
};

// One call of a handler.
class HandlerCall : public RoutineObserver {
 public:
  // `event` is a constant.
  HandlerCall(std::shared_ptr<Handlers> handlers, std::string_view event);
  ~HandlerCall() override { --handlers_->running; }

  void starting() override { Loop::of(handlers_->vm()).current().within = handlers_->within; }
  void unwound(Vm& vm) final;
  void finished(Vm& vm, Value result) final;

 protected:
  // What the log calls it.
  [[nodiscard]] virtual std::string subject() const { return concat("the ", event_, " handler"); }
  // No PHP code may run here.
  virtual void failed() {}
  // Comes last, even after a failure, when the result is undefined.
  virtual void ended(Vm& /*vm*/, const Value& /*result*/) {}

 private:
  std::shared_ptr<Handlers> handlers_;
  std::string_view event_;
};

// A routine that has yet to be run. Without an observer, a failure in it ends the script.
Strand* make_handler(Vm& vm, const Callable& handler, Arguments arguments, std::unique_ptr<RoutineObserver> observer);

}  // namespace minphp::server
