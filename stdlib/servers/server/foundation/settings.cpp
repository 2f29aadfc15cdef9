#include "stdlib/servers/server/foundation/settings.h"

#include <algorithm>
#include <climits>

#include "stdlib/concurrency/coroutine/swoole.h"
#include "stdlib/support/http_fields.h"
#include "vm/sdk/builtin.h"

namespace minphp::server {
namespace {

// Hands out the options one by one, so that those left over at the end are the unknown ones.
class OptionReader {
 public:
  OptionReader(Call& call, Array given) : call_(call), left_(std::move(given)) {}

  // Undefined if it is absent or null.
  Value take(std::string_view name) {
    Value value = left_.edit(call_.heap()).remove(call_.string(name)).dereferenced();
    return value.is_set() && !call_.failed() ? std::move(value) : Value();
  }
  template <typename... Pieces>
  void refuse(std::string_view name, const Pieces&... problem) {
    if (!call_.failed()) call_.value_error(1, "has the option \"", name, "\", which ", problem...);
  }

  void read(std::string_view name, bool& out) {
    if (const Value value = take(name); value.is_set()) out = is_truthy(value);
  }
  void read(std::string_view name, std::string& out) {
    const Value value = take(name);
    if (value.is_set()) out = to_string(call_.vm(), value).view();
    if (out.find('\0') != std::string::npos) refuse(name, "must not contain any null bytes");
  }
  void read(std::string_view name, double& out) {
    Value value = take(name);
    if (!value.is_set()) return;
    const bool is_number = value.is_float() || coerce_scalar(call_.vm(), value, type_mask::real);
    if (is_number) out = value.as_float();
    if (!is_number || !(out >= 0 && out <= 1e9)) refuse(name, "must be a number of seconds");
  }
  void read(std::string_view name, std::int64_t& out, std::int64_t least, std::int64_t most) {
    Value value = take(name);
    if (!value.is_set()) return;
    std::string problem;
    out = value.is_string() ? parse_quantity(value.as_string(), &problem) : to_int(call_.vm(), value);
    if (!value.is_scalar() || !problem.empty() || out < least || out > most) {
      refuse(name, "must be an integer from ", least, " to ", most);
    }
  }
  // For a switch that minphp has in one position only.
  void require(std::string_view name, bool position) {
    bool given = position;
    read(name, given);
    if (given != position) refuse(name, "can only be ", position ? "true" : "false");
  }
  // Gives those of the names that are present.
  Array take_all(std::initializer_list<std::string_view> names) {
    Array taken = Array::hash(call_.heap());
    for (const std::string_view name : names) {
      if (Value value = take(name); value.is_set()) taken->set_text(name, std::move(value));
    }
    return taken;
  }

  void refuse_the_rest() {
    if (!left_.empty()) refuse((*left_.begin()).key.to_string(call_.heap()), "is not supported");
  }

 private:
  Call& call_;
  Array left_;
};

void read_processes(Call& call, OptionReader& options, Settings& settings) {
  constexpr std::int64_t most_processes = 1000;
  options.read("worker_num", settings.worker_count, 1, most_processes);
  options.read("task_worker_num", settings.task_worker_count, 0, most_processes);
  options.read("max_request", settings.max_request, 0, INT64_MAX);
  options.read("task_max_request", settings.task_max_request, 0, INT64_MAX);
  options.read("task_enable_coroutine", settings.tasks_overlap);
  options.read("task_object", settings.passes_task_objects);
  options.read("task_use_object", settings.passes_task_objects);
  options.read("pid_file", settings.pid_file);
  options.require("daemonize", false);
  options.require("enable_coroutine", true);
  // The modes that promise no more than that all of a connection's events go to one worker.
  std::int64_t dispatch_mode = 2;
  options.read("dispatch_mode", dispatch_mode, 1, 3);
  // These tune threads and pipes that minphp does not have, and no script can tell the difference.
  options.take_all({"reactor_num", "reload_async", "task_ipc_mode", "task_tmpdir", "open_cpu_affinity"});
  const Array of_coroutines = options.take_all({"max_coroutine", "max_coro_num", "hook_flags"});
  swoole::apply_options(call, of_coroutines);
}

void read_connections(Call& call, OptionReader& options, Settings& settings) {
  constexpr std::int64_t most_connections = 1'000'000;
  options.read("max_conn", settings.max_connections, 1, most_connections);
  options.read("max_connection", settings.max_connections, 1, most_connections);
  options.read("backlog", settings.backlog, 1, INT_MAX);
  options.read("buffer_output_size", settings.most_queued_bytes, 1, INT64_MAX);
  options.read("socket_buffer_size", settings.most_queued_bytes, 1, INT64_MAX);
  options.read("heartbeat_check_interval", settings.idle_timeout);
  settings.idle_timeout *= 2;
  options.read("heartbeat_idle_time", settings.idle_timeout);
  options.read("max_idle_time", settings.idle_timeout);
  options.read("send_timeout", settings.send_timeout);
  options.read("max_wait_time", settings.max_wait_time);
  options.read("open_tcp_nodelay", settings.sends_without_delay);
  options.require("open_tcp_keepalive", true);
  options.require("open_http2_protocol", false);
  options.read("log_file", settings.log_file);
  options.read("log_level", settings.log_level, 0, 6);

  auto longest = static_cast<std::int64_t>(settings.framing.longest);
  options.read("package_max_length", longest, 1, 1 << 30);
  const Array framing = options.take_all({"open_eof_check", "open_eof_split", "package_eof", "open_length_check",
                                          "package_length_type", "package_length_offset", "package_body_offset"});
  const std::string_view problem = settings.framing.read(call.vm(), framing);
  if (!problem.empty() && !call.failed()) call.value_error(1, "is wrong: ", problem);
  settings.framing.longest = static_cast<std::size_t>(longest);

  settings.tls_options =
      options.take_all({"ssl_cert_file", "ssl_key_file", "ssl_passphrase", "ssl_verify_peer", "ssl_allow_self_signed",
                        "ssl_client_cert_file", "ssl_cafile", "ssl_capath", "ssl_ciphers"});
}

void read_http(OptionReader& options, Settings& settings) {
  options.read("http_parse_cookie", settings.parses_cookies);
  options.read("http_parse_post", settings.parses_forms);
  options.read("http_parse_files", settings.parses_uploads);
  options.require("http_compression", false);
  options.read("upload_tmp_dir", settings.upload_folder);

  options.read("websocket_subprotocol", settings.subprotocol);
  if (!http::is_field_value(settings.subprotocol)) {
    options.refuse("websocket_subprotocol", "must not contain a line break");
  }
  options.require("websocket_compression", false);
  options.read("open_websocket_close_frame", settings.shows_close_frames);
  options.read("open_websocket_ping_frame", settings.shows_ping_frames);
  options.read("open_websocket_pong_frame", settings.shows_pong_frames);
}

}  // namespace

bool Settings::add(Call& call, const Array& further, bool has_workers) {
  Settings fresh{.given = given};
  for (const auto [name, value] : further) fresh.given.edit(call.heap()).set(name, value.dereferenced());
  OptionReader options(call, fresh.given);
  if (has_workers) read_processes(call, options, fresh);
  read_connections(call, options, fresh);
  read_http(options, fresh);
  options.refuse_the_rest();
  if (!call.failed()) *this = std::move(fresh);
  return !call.failed();
}

}  // namespace minphp::server
