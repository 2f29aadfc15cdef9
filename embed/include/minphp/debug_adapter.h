// The Debug Adapter Protocol, which editors speak, on top of a Debugger. Include minphp/debugger.h.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "minphp/engine.h"

namespace minphp::api {

namespace detail {
class DebugServer;
}

// Serves one client for one engine. A thread of its own reads the requests, so the host just goes on calling the
// engine; a call that stops returns once the client has let it go on. When the client leaves, nothing stops any more.
//
// Make and destroy it between calls, on the thread that is using the engine. It opens no socket, and closes none of the
// descriptors that it is given. The client can run any code in the engine.
class DebugAdapter {
 public:
  // The arguments of the request "launch".
  struct Launch {
    std::string program{};
    std::vector<std::string> arguments{};
    std::string folder{};
    std::map<std::string, std::string> environment{};
  };

  // The callbacks run on the adapter's thread, and must not use the engine or the adapter.
  struct Options {
    int input = -1;  // these two may be one socket
    int output = -1;
    // Without it a client can only attach. An error goes to the client, which may try again.
    std::function<Result<void>(const Launch&)> on_launch{};
    // The client has left, and wants the program to end. `problem` is empty unless its messages could not be read.
    std::function<void(std::string_view problem)> on_terminate{};
    // Descriptors, such as pipes, whose bytes the client is to show as standard output and error.
    int program_output = -1;
    int program_errors = -1;
  };

  static constexpr std::size_t most_message_bytes = std::size_t{4} << 20;

  static Result<DebugAdapter> serve(Engine& engine, Options options);
  DebugAdapter(DebugAdapter&& other) noexcept;
  DebugAdapter& operator=(DebugAdapter&& other) noexcept;
  ~DebugAdapter();

  // Waits until the client has launched or attached, and has sent its breakpoints. False if it leaves first.
  bool wait_until_ready();
  [[nodiscard]] bool is_connected() const;
  // Has the client show this as standard output. It suits Options::on_output of the engine.
  void print(std::string_view bytes);
  // Tells the client that the program has ended, and waits until it leaves.
  void finish(int exit_status);

 private:
  explicit DebugAdapter(std::unique_ptr<detail::DebugServer> server);

  std::unique_ptr<detail::DebugServer> server_;  // null after a move
};

}  // namespace minphp::api
