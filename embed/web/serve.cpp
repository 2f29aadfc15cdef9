// One request, from its superglobals to the engine's way back to its checkpoint.
//
// For that time the engine's output goes to the response. The first byte that leaves the output buffers settles the
// head; if none does, that happens last of all, after the session has been written.
#include <cstring>

#include "embed/core.h"
#include "embed/script_start.h"
#include "embed/web/superglobals.h"
#include "stdlib/support/http_fields.h"
#include "stdlib/support/php_version.h"
#include "stdlib/support/response_headers.h"
#include "vm/lifecycle/checkpoint.h"
#include "vm/loading/local_sources.h"
#include "vm/loading/scripts.h"
#include "vm/scheduling/loop.h"
#include "vm/system/path_cache.h"

namespace minphp::api::web {
namespace {

using detail::Core;

constexpr int status_ok = 200;
constexpr int status_of_failure = 500;

// As in PHP, an error that the page shows leaves the status as it is.
struct FailureStatus final : ScratchState {
  static void settle(Vm& vm) {
    auto& self = vm.state<FailureStatus>();
    auto& headers = vm.state<ResponseHeaders>();
    if (!vm.diagnostics.fatal_error || std::exchange(self.is_settled, true) || headers_are_sent(vm)) return;
    if (headers.status == status_ok && (!vm.settings.display_errors || self.host_takes_errors))
      headers.set_status(status_of_failure);
  }

  bool host_takes_errors = false;
  bool is_settled = false;
};

void before_output(Vm& vm) {
  FailureStatus::settle(vm);
  ResponseHeaders::complete(vm);
}

void read_head(const ResponseHeaders& headers, Response& response) {
  constexpr std::int64_t least_status = 100;
  constexpr std::int64_t most_status = 999;
  response.status = headers.status >= least_status && headers.status <= most_status ? static_cast<int>(headers.status)
                                                                                    : status_of_failure;
  response.reason = http::reason_phrase(response.status);
  if (headers.status_line) {
    std::string_view line = headers.status_line;
    http::take_item(line, ' ');
    const std::int64_t status = string_to_int(http::take_item(line, ' '));
    if (status >= least_status && status <= most_status) {
      response.status = static_cast<int>(status);
      response.reason = line.empty() ? http::reason_phrase(response.status) : line;
    }
  }
  for (std::string_view line : headers.lines) {
    if (line.find(':') == std::string_view::npos) continue;  // No client could read it.
    const std::string_view name = http::take_item(line, ':');
    response.headers.push_back({std::string(name), std::string(http::trimmed(line))});
  }
}

class Exchange {
 public:
  Exchange(Core& core, const Request& request, const Sink& sink, Response& response)
      : core_(core),
        vm_(core.vm),
        request_(request),
        sink_(sink),
        response_(response),
        page_(vm_.state<PageRequest>()),
        hosts_output_(std::exchange(core.options.on_output, [this](std::string_view bytes) { send(bytes); })),
        printed_fatal_errors_(std::exchange(core.prints_fatal_errors, true)) {}
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange() {
    core_.options.on_output = std::move(hosts_output_);
    core_.prints_fatal_errors = printed_fatal_errors_;
  }

  // The paths are real ones, or empty.
  void run(const std::string& router, const std::string& script, std::string_view sapi_name) {
    begin(script.empty() ? router : script, sapi_name);
    const bool is_routed = !router.empty() && !run_script(router).is_false();
    if (!is_routed && !script.empty()) {
      vm_.system.set_working_folder(script.substr(0, std::max<std::size_t>(script.rfind('/'), 1)));
      run_automatic_file(vm_, "auto_prepend_file");
      run_script(script);
      run_automatic_file(vm_, "auto_append_file");
    }
    end();
    response_.is_declined = !is_routed && script.empty() && !headers_are_sent(vm_) && !response_.error;
    if (!response_.is_declined) flush();
    settle_failure(vm_);
    vm_.output.flush();
    vm_.take_failure();
    core_.go_back();
  }

 private:
  void begin(const std::string& script, std::string_view sapi_name) {
    page_.sapi_name = sapi_name;
    page_.script_path = script;
    page_.flush = [this] { flush(); };
    vm_.state<FailureStatus>().host_takes_errors = static_cast<bool>(core_.options.on_diagnostic);
    vm_.output.start = {.before = before_output};
    auto& headers = vm_.state<ResponseHeaders>();
    headers = {};
    headers.status = status_ok;
    if (setting_is_on(*vm_.settings.get("expose_php")))
      set_response_header(vm_, concat("X-Powered-By: PHP/", php_version));
    define_superglobals(vm_, request_, page_);
    obey_start_settings(vm_);
  }

  php::Value run_script(const std::string& path) {
    if (vm_.failed()) return {};
    const std::optional<LoadedFile> file = load_local_source(vm_, path, SourceOwner::Host);
    if (!file) {
      if (!vm_.failed()) vm_.fatal("Failed opening required '", path, "': ", std::strerror(errno));
      return {};
    }
    vm_.registry.note_included(path);
    return run_file(vm_, *file);
  }

  void end() {
    settle_failure(vm_);
    if (Loop* loop = Loop::existing(vm_)) loop->shut_down(vm_, ShutdownPhase::Coroutines);
    settle_failure(vm_);
    FailureStatus::settle(vm_);
    end_call(vm_);
    if (const std::optional<php::Diagnostic>& fatal = vm_.diagnostics.fatal_error) {
      Error& error = response_.error.emplace("", fatal->message);
      error.kind = Error::Kind::Fatal;
      error.file = fatal->file;
      error.line = static_cast<int>(fatal->line);
    }
  }

  // It settles the head, though nothing may have been printed.
  void flush() {
    if (const auto before = std::exchange(vm_.output.start.before, nullptr)) before(vm_);
    vm_.output.start.has_come = true;
    vm_.output.flush();
    if (!has_sent_head_) core_.run_host_code(core_.unwatched_calls, [this] { send({}); });
  }

  // The engine calls this as the host's code.
  void send(std::string_view bytes) {
    if (page_request(vm_) == nullptr) return;  // It is putting its settings back.
    if (!std::exchange(has_sent_head_, true)) {
      read_head(vm_.state<ResponseHeaders>(), response_);
      if (sink_.on_head) sink_.on_head(response_);
    }
    if (request_.method == "HEAD") bytes = {};
    if (sink_.on_body) {
      page_.has_lost_client = page_.has_lost_client || !sink_.on_body(bytes);
    } else if (vm_.heap.admit_scratch(response_.body.size() + bytes.size())) {
      response_.body += bytes;
    }
  }

  Core& core_;
  Vm& vm_;
  const Request& request_;
  const Sink& sink_;
  Response& response_;
  PageRequest& page_;
  std::function<void(std::string_view)> hosts_output_;
  bool printed_fatal_errors_;
  bool has_sent_head_ = false;
};

// Why the engine cannot serve a page now, or nothing.
std::string_view obstacle_in(Core& core) {
  if (core.vm.entries.depth > 0) return "a call is in progress";
  if (core.has_ended) return "the script has ended";
  return core.vm.settings.get("post_max_size") ? "" : "the engine lacks the module request";
}

}  // namespace

Result<Response> serve(Engine& engine, const Request& request, const Page& page, const Sink& sink) {
  detail::Link* const link = Core::link_of(engine);
  if (!is_alive(link)) return detail::engine_is_gone();
  const auto refuse = [](const auto&... reason) {
    return detail::usage_error(concat("Cannot serve a page: ", reason...));
  };
  if (const std::string_view obstacle = obstacle_in(*link->core); !obstacle.empty()) return refuse(obstacle);
  if (page.script.empty() && page.router.empty()) return refuse("it has no script");
  std::array files{page.router, page.script};
  for (std::string& file : files) {
    if (file.empty()) continue;
    std::optional<std::string> real = real_path(file);
    if (!real) return refuse(file, ": ", std::strerror(errno));
    file = *std::move(real);
  }
  if (!has_checkpoint(link->core->vm)) {
    if (Result<void> taken = engine.checkpoint(); !taken) return std::move(taken).failure();
  }
  Response response;
  Result<Value> served = detail::enter(link, [&](Core& core) {
    core.lent_exception = nullptr;
    Exchange(core, request, sink, response).run(files[0], files[1], page.sapi_name);
    return php::Value();
  });
  if (!served) return std::move(served).failure();
  return response;
}

}  // namespace minphp::api::web
