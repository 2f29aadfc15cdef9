// The C API for a long-lived engine: checkpoints, reloading and budgets.
#include "embed/c/options.h"
#include "embed/c/scripts.h"
#include "embed/c/session.h"

namespace minphp::api::c {
extern "C" {

minphp_status minphp_checkpoint(minphp_engine engine) {
  return in_engine(engine, [](Session& session) { return status_of(session.open_engine().checkpoint()); });
}

minphp_status minphp_restore(minphp_engine engine) {
  return in_engine(engine, [](Session& session) { return status_of(session.open_engine().restore()); });
}

minphp_status minphp_options_on_include_script(minphp_options options, minphp_script_finder finder, void* data) {
  return with_options(options, [&](Options& set) {
    required(finder, "finder");
    set.on_include_script = [=](std::string_view path) -> std::optional<Script> {
      const minphp_script found = is_whole_in_c(path) ? finder(data, std::string(path).c_str()) : 0;
      return found != 0 ? std::optional(script_of(found)) : std::nullopt;
    };
  });
}

minphp_status minphp_reload(minphp_engine engine, const char* name, const char* text, std::size_t size) {
  return in_engine(
      engine, [&](Session& session) { return status_of(session.open_engine().reload(source_of(name, text, size))); });
}

minphp_status minphp_reload_file(minphp_engine engine, const char* path) {
  return in_engine(
      engine, [&](Session& session) { return status_of(session.open_engine().reload_file(required(path, "path"))); });
}

minphp_status minphp_options_step_limit(minphp_options options, std::uint64_t steps) {
  return with_options(options, [&](Options& set) { set.step_limit = steps; });
}

minphp_status minphp_set_step_limit(minphp_engine engine, std::uint64_t steps) {
  return in_engine(engine, [&](Session& session) { return status_of(session.open_engine().set_step_limit(steps)); });
}

minphp_status minphp_steps_used(minphp_engine engine, std::uint64_t* steps) {
  return in_engine(engine, [&](Session& session) { *required(steps, "steps") = session.open_engine().steps_used(); });
}

minphp_status minphp_options_output_limit(minphp_options options, std::size_t bytes) {
  return with_options(options, [&](Options& set) { set.output_limit = bytes; });
}

minphp_status minphp_poll_for(minphp_engine engine, double seconds) {
  return in_engine(engine,
                   [&](Session& session) { return status_of(session.open_engine().poll(checked_seconds(seconds))); });
}

minphp_status minphp_collect_garbage(minphp_engine engine, double seconds, std::size_t* freed) {
  return in_engine(engine, [&](Session& session) {
    const Result<std::size_t> count = session.open_engine().collect_garbage(checked_seconds(seconds));
    return freed != nullptr ? write_to(freed, "freed", count) : status_of(count);
  });
}

}  // extern "C"
}  // namespace minphp::api::c
