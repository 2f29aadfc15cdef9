// What set() on a server decides.
#pragma once

#include <cstdint>
#include <string>

#include "stdlib/concurrency/coroutine/framing.h"
#include "vm/sdk/builtin.h"

namespace minphp::server {

// SWOOLE_LOG_ constants.
enum class LogLevel : std::uint8_t { Info = 2, Warning = 4, Error = 5 };

struct Settings {
  // Adds to what set() has been given so far. False, with a ValueError, for an unknown option or a bad value.
  // `has_workers` is false for a server that lives in a coroutine.
  bool add(Call& call, const Array& further, bool has_workers);

  // For an HTTP connection to send a request's head, or more of its body.
  [[nodiscard]] double request_timeout() const { return idle_timeout > 0 ? idle_timeout : 60; }
  // For a peer to take any more of its output.
  [[nodiscard]] double stall_timeout() const { return send_timeout > 0 ? send_timeout : request_timeout(); }

  Array given;

  std::int64_t worker_count = 0;  // 0 if it was not given
  std::int64_t task_worker_count = 0;
  std::int64_t max_request = 0;
  std::int64_t task_max_request = 0;
  bool tasks_overlap = false;
  bool passes_task_objects = false;
  double max_wait_time = 30;
  std::string pid_file;

  std::int64_t max_connections = 100'000;
  std::int64_t backlog = 0;
  std::int64_t most_queued_bytes = 8 << 20;
  double idle_timeout = 0;
  double send_timeout = 0;
  bool sends_without_delay = true;
  swoole::Framing framing;  // `longest` also limits a request's body and a WebSocket message
  Array tls_options;

  std::string log_file;
  std::int64_t log_level = 0;

  bool parses_cookies = true;
  bool parses_forms = true;
  bool parses_uploads = true;
  std::string upload_folder;  // empty for the system's
  std::string subprotocol;
  bool shows_close_frames = false;
  bool shows_ping_frames = false;
  bool shows_pong_frames = false;
};

}  // namespace minphp::server
