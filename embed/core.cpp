// An engine's life, and its line to the host's callbacks.
#include "embed/core.h"

#include <cstdio>

#include "embed/modules.h"
#include "embed/script.h"
#include "stdlib/support/request.h"
#include "vm/engine/output_limit.h"
#include "vm/lifecycle/checkpoint.h"
#include "vm/loading/scripts.h"
#include "vm/scheduling/loop.h"
#include "vm/scheduling/switchboard.h"
#include "vm/semantics/exceptions.h"
#include "vm/system/standard_writes.h"

namespace minphp::api::detail {
namespace {

// Endless recursion has more frames than anyone would read.
constexpr std::int64_t fatal_trace_frames = 32;

bool write_all(Vm& vm, std::FILE* stream, std::string_view bytes) {
  // What the host has printed itself comes first.
  std::fflush(stream);
  return write_standard(vm, fileno(stream), bytes);
}

Diagnostic for_host(const php::Diagnostic& diagnostic) {
  return {diagnostic.level, diagnostic.level_name(),           diagnostic.message,
          diagnostic.file,  static_cast<int>(diagnostic.line), static_cast<int>(diagnostic.column)};
}

}  // namespace

Core::Core(Link& shared, Options&& given) : link(shared), options(std::move(given)), vm(*this, engine_catalog) {
  link.core = this;
  ++link.count;
}

// The handles that host functions and objects hold now release nothing: the heap goes as a whole.
Core::~Core() { link.core = nullptr; }

void Core::retire(Link& link) {
  Core& core = *link.core;
  const Uncancellable uncancellable;
  {
    const HostEntry entry(core.vm);
    if (!entry.is_outermost()) {
      link.engine = nullptr;
      core.vm.limits.interrupted = true;
      return;
    }
    if (core.vm.frame != nullptr) {
      // The thread was cancelled in the middle of a built-in. Nothing in the engine can be trusted now, so it is left.
      link.engine = nullptr;
      link.core = nullptr;
      return;
    }
    core.vm.limits.interrupted = false;  // It was meant for a call, not for the shutdown functions.
    // Shutting down would wait for them.
    if (Loop* loop = Loop::existing(core.vm); loop != nullptr && !core.has_ended) loop->abandon_strands();
    core.end_script();
    // Host functions may be parked in fibers, and need the core while they unwind.
    core.vm.coroutines.switchboard->unwind_kept_stacks();
  }
  // What the host still has a handle of is no leak.
  if (link.count > (link.engine != nullptr ? 2 : 1)) core.vm.leak_check.is_on = false;
  link.engine = nullptr;
  delete &core;
  release(link);
}

void Core::end_script() {
  if (std::exchange(has_ended, true)) return;
  prints_fatal_errors = true;
  lent_exception = nullptr;
  baseline_.error_handlers = baseline_.exception_handlers = {};
  if (vm.failed()) settle_failure(vm);
  shut_down(vm);
}

void Core::go_back() {
  vm.limits.interrupted = false;  // It was meant for a call.
  baseline_.error_handlers = baseline_.exception_handlers = {};
  const bool printed = std::exchange(prints_fatal_errors, true);
  go_back_to_checkpoint(vm);
  prints_fatal_errors = printed;
  vm.limits.time = baseline_.time_limits;
  vm.housekeeping.has_leftovers = true;
}

template <typename Callback>
void Core::call_back(Callback callback) {
  run_host_code(unwatched_calls, callback);
}

void Core::sleep_in(void (*system_call)(void*), void* data) {
  const auto sleep = [=] { system_call(data); };
  catch_for_script(sleep);
}

bool Core::write_output(std::string_view bytes) {
  bool is_read = true;
  call_back([&] {
    if (options.on_output) {
      options.on_output(bytes);
      is_read = page_request(vm) == nullptr || !page_request(vm)->has_lost_client;
    } else {
      is_read = write_all(vm, stdout, bytes);
    }
  });
  return is_read;
}

void Core::write_log(std::string_view bytes) {
  send_within_limit(vm, bytes, [this](std::string_view allowed) {
    call_back([&] {
      if (options.on_log) {
        options.on_log(allowed);
      } else {
        write_all(vm, stderr, allowed);
      }
    });
  });
}

bool Core::take_diagnostic(const php::Diagnostic& diagnostic) {
  if ((diagnostic.level & level::fatal) != 0 && !prints_fatal_errors) {
    // The frames will be gone by the time that it is returned.
    fatal_trace_ =
        format_trace(vm, backtrace(vm, vm.frame, {.with_arguments = false, .limit = fatal_trace_frames})).view();
    return true;
  }
  if (!options.on_diagnostic) return false;
  vm.output.flush();
  if ((diagnostic.level & level::fatal) == 0 && count_output(vm, diagnostic.message) != diagnostic.message) {
    refuse_output(vm);
    return true;
  }
  call_back([&] { options.on_diagnostic(for_host(diagnostic)); });
  return true;
}

void Core::diagnostic_displayed(const php::Diagnostic& diagnostic) {
  if (!options.after_diagnostic) return;
  vm.output.flush();
  call_back([&] { options.after_diagnostic(for_host(diagnostic)); });
}

std::optional<std::string> Core::find_source(std::string_view path) {
  std::optional<std::string> source;
  if (options.on_include) call_back([&] { source = options.on_include(path); });
  return source;
}

std::optional<LoadedFile> Core::find_script(std::string_view path) {
  std::optional<Script> script;
  if (options.on_include_script) call_back([&] { script = options.on_include_script(path); });
  if (!script || vm.failed()) return std::nullopt;
  if (file_of(*script) != nullptr) return file_to_run(vm, *script);
  vm.throw_error("The script for ", path, " has been moved from");
  return std::nullopt;
}

void Core::report(const Error& error) {
  const std::string what = error.class_name.empty() ? "" : concat("Uncaught ", error.class_name, ": ");
  const php::Diagnostic diagnostic{level::warning, what + error.message, error.file,
                                   static_cast<std::uint32_t>(error.line)};
  if (!take_diagnostic(diagnostic) && vm.settings.display_errors) {
    vm.output.write_unfiltered(
        concat("\nWarning: ", diagnostic.message, " in ", error.file, " on line ", error.line, "\n"));
  }
  vm.output.flush();
}

}  // namespace minphp::api::detail
