// What lies behind a DebugAdapter. It uses the engine only through the public Debugger.
//
// One thread reads requests, and answers those that need no stopped script. It hands any other to the engine's thread,
// which waits for that in on_stop, and reads on once it is answered; so answers keep the order of their requests.
// Another thread passes on the program's output, which must flow even while an expression is evaluated.
#pragma once

#include <sys/types.h>

#include <array>
#include <atomic>
#include <condition_variable>
#include <set>
#include <thread>

#include "embed/debugger/wire.h"
#include "minphp/debug_adapter.h"
#include "minphp/debugging.h"

namespace minphp::api::detail {

class DebugServer {
 public:
  DebugServer(DebugAdapter::Options options, int bell);
  DebugServer(const DebugServer&) = delete;
  DebugServer& operator=(const DebugServer&) = delete;
  ~DebugServer();

  Result<void> start(Engine& engine);
  bool wait_until_ready();
  [[nodiscard]] bool is_connected() const { return is_connected_ && !is_in_child(); }
  // The threads are not there, and the client is the parent's.
  [[nodiscard]] bool is_in_child() const;
  void print(std::string_view bytes);
  void finish(int exit_status);

 private:
  enum class Needs : std::uint8_t { Nothing, StopIfAny, Stop };
  // It gives the response's body, and throws an Exception to refuse.
  using Answer = Json (DebugServer::*)(const Json& arguments);
  struct Command {
    std::string_view name;
    Needs needs;
    Answer answer;
  };
  struct Request {
    std::int64_t number = 0;
    std::string name;
    const Command* command = nullptr;
    const Json* arguments = nullptr;
  };
  struct Stream {
    int descriptor;
    const char* category;
    std::string unsent{};  // the start of a character
  };
  using Placed = std::multimap<Debugger::Breakpoint, int>;

  // server.cpp
  void read_requests();
  void take(const std::string& message);
  void respond(const Request& request);
  void refuse(const Request& request, const std::string& reason);
  void announce(const char* event, Json body = Json::object());
  void leave(std::string_view problem);
  void serve_stop(Debugger::Stop& stop);
  void forward_output();
  void drain_output();
  void show(Stream& stream, std::string_view bytes);

  // requests.cpp
  static const Command* find_command(std::string_view name);
  Json initialize(const Json& arguments);
  Json launch(const Json& arguments);
  Json attach(const Json& arguments);
  Json end_configuration(const Json& arguments);
  Json disconnect(const Json& arguments);
  Json set_line_breakpoints(const Json& arguments);
  Json set_function_breakpoints(const Json& arguments);
  Json set_exception_breakpoints(const Json& arguments);
  Json pause(const Json& arguments);
  Json resume(const Json& arguments);
  template <Debugger::Step kind>
  Json step(const Json& arguments);
  Json threads(const Json& arguments);
  Json stack_trace(const Json& arguments);
  Json scopes(const Json& arguments);
  Json variables(const Json& arguments);
  Json set_variable(const Json& arguments);
  Json evaluate(const Json& arguments);
  Json exception_info(const Json& arguments);
  void begin(const Json& arguments);
  Json replace_breakpoints(const std::string& file, const Json& arguments);
  [[nodiscard]] Json describe(const Debugger::BreakpointStatus& status) const;
  Json describe(const Debugger::Variable& variable, const char* text_field);
  Json describe(const Debugger::Stop& stop);

  const DebugAdapter::Options options_;
  const pid_t process_;
  Wire wire_;
  std::optional<Debugger> debugger_;
  std::atomic<bool> is_connected_ = true;
  std::atomic<bool> is_debugging_ = true;

  std::mutex output_mutex_;
  std::array<Stream, 2> streams_;

  std::mutex mutex_;  // for all that follows
  std::condition_variable changed_;
  Debugger::Stop* stop_ = nullptr;
  const Request* handed_over_ = nullptr;
  std::set<int> arrays_;                  // among the variables of this stop
  std::map<std::string, Placed> placed_;  // by file; those of functions are under ""
  int line_shift_ = 0;                    // from the client's lines to the engine's
  int first_column_ = 1;
  std::int64_t announced_thread_ = 0;
  bool has_begun_ = false;
  bool is_configured_ = false;
  bool awaits_entry_ = false;
  bool terminates_ = true;  // when the client leaves
  bool is_leaving_ = false;
  bool has_finished_ = false;

  std::thread reader_;
  std::thread forwarder_;
};

}  // namespace minphp::api::detail
