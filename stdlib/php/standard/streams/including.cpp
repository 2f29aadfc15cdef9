// Reading a script for `include` through a wrapper, and the settings that govern wrappers.
//
// A wrapper needs a built-in's frame, so each step runs as a hidden built-in that is named after the keyword.
#include <sys/stat.h>

#include "stdlib/io/opening.h"

namespace minphp {
namespace {

struct HiddenSteps final : LastingState {
  std::array<Function*, 5> functions{};
};

// Gives the file's name and then, unless it is to be left out, its text. Or false.
template <bool is_once>
Value read_script(Vm& vm, Frame& frame) {
  Call call(vm, frame);
  const String url = call.argument(1).as_string();
  std::string path;
  const OpenOptions options{.uses_include_path = true, .is_for_include = true};
  const Ref<Stream> stream = open_stream(call, url, "rb", options, &path);
  if (!stream) return false;
  stream->set_option(call, StreamOption::ReadBuffer, 0, Stream::default_chunk_size);
  Array result(vm.heap);
  result->append(path.empty() ? url : call.string(path));
  if (is_once && vm.registry.included_files.find(path.empty() ? url.view() : path)) return result;
  // The size is not relied on, since a wrapper that rewrites its files often gives that of the original.
  struct stat file{};
  if (stream->transport == Stream::Transport::Layered && !stream->is_filtered()) stream->status(file);
  StringBuilder text(vm.heap);
  for (bool has_more = true; has_more && !vm.failed();) {
    const String piece = stream->read(call, Stream::default_chunk_size);
    if (!piece) return false;
    text << piece;
    has_more = !piece.empty() && !stream->has_reached_end();
  }
  result->append(text.finish());
  return result;
}

Value script_exists(Vm& vm, Frame& frame) {
  Call call(vm, frame);
  struct stat file{};
  return status_of_url(call, call.argument(1).as_string(), status_flag::quiet | status_flag::uncached, {}, file);
}

Value run_step(Vm& vm, std::size_t number, std::string_view url) {
  static constexpr std::array<std::pair<std::string_view, BuiltinBody>, 5> steps{{
      {"include($path)", read_script<false>},
      {"include_once($path)", read_script<true>},
      {"require($path)", read_script<false>},
      {"require_once($path)", read_script<true>},
      {"include($path)", script_exists},
  }};
  Function*& function = vm.state<HiddenSteps>().functions[number];
  if (function == nullptr) function = vm.registry.make_builtin(steps[number].first, steps[number].second);
  return Callable(*function).call(vm, {String(vm.heap, url)});
}

std::optional<WrappedSource> read(Vm& vm, IncludeKind kind, std::string_view url) {
  const bool is_once = kind == IncludeKind::IncludeOnce || kind == IncludeKind::RequireOnce;
  const Value result = run_step(vm, (kind >= IncludeKind::Require ? 2 : 0) + (is_once ? 1 : 0), url);
  if (!result.is_array() || vm.failed()) return std::nullopt;
  const Array& parts = result.as_array();
  WrappedSource source{.path = std::string(parts->value_at(0).as_string().view())};
  if (parts.size() > 1) source.text = parts->value_at(1).as_string().view();
  return source;
}

bool exists(Vm& vm, std::string_view url) { return run_step(vm, 4, url).is_true(); }

bool apply_line_endings(Vm& vm, std::string_view value) {
  vm.state<LineEndingSetting>();
  if (setting_is_on(value)) vm.deprecated("auto_detect_line_endings is deprecated");
  return true;
}

constexpr auto settings =
    builtin_table(setting("allow_url_fopen", "1").host_only(), setting("allow_url_include", "0").host_only(),
                  setting("auto_detect_line_endings", "0", apply_line_endings));

}  // namespace

extern constexpr SourceOpeners stream_including_builtins{{.settings = settings}, read, exists};

}  // namespace minphp
