// What a host may do only while no script is running: take a checkpoint, go back to it, and reload a file.
#include "embed/core.h"
#include "embed/script.h"
#include "vm/lifecycle/checkpoint.h"
#include "vm/loading/reload/reload.h"

namespace minphp::api {
namespace {

using detail::Core;

// `work` gives the reason why it has done nothing, or nothing.
template <typename Work>
Result<void> between_calls(detail::Link* link, std::string_view deed, Work work) {
  if (!is_alive(link)) return detail::engine_is_gone();
  std::string obstacle = link->core->vm.entries.depth > 0 ? "a call is in progress"
                         : link->core->has_ended          ? "the script has ended"
                                                          : "";
  const auto work_if_free = [&](Core& core) {
    core.lent_exception = nullptr;
    obstacle = work(core);
    return php::Value();
  };
  Result<void> result = obstacle.empty() ? detail::enter(link, work_if_free).failure() : Result<void>();
  return obstacle.empty() || !result ? result : detail::usage_error(concat("Cannot ", deed, ": ", obstacle));
}

}  // namespace

Result<void> Engine::checkpoint() {
  return between_calls(link_, "take a checkpoint", [](Core& core) { return take_checkpoint(core.vm); });
}

Result<void> Engine::restore() {
  return between_calls(link_, "go back", [](Core& core) -> std::string {
    if (!has_checkpoint(core.vm)) return "the engine has no checkpoint";
    core.go_back();
    return {};
  });
}

Result<void> Engine::reload(const Source& source) {
  return between_calls(link_, concat("reload ", source.name),
                       [&source](Core& core) { return php::reload_file(core.vm, source.text, options_for(source)); });
}

Result<void> Engine::reload_file(const std::string& path) {
  Result<Source> source = Source::read(path);
  return source ? reload(*source) : std::move(source).failure();
}

}  // namespace minphp::api
