// include, require and eval: finding the source, and compiling it only once.
#include <cerrno>
#include <cstring>

#include "grammar/spelling.h"
#include "vm/engine/code_store.h"
#include "vm/engine/host.h"
#include "vm/engine/modules.h"
#include "vm/engine/vm.h"
#include "vm/loading/local_sources.h"
#include "vm/loading/script_frames.h"
#include "vm/loading/wrapped_sources.h"
#include "vm/scheduling/running_files.h"
#include "vm/semantics/conversions.h"
#include "vm/system/open_basedir.h"
#include "vm/system/path_cache.h"

namespace minphp {
namespace {

LoadedFile compiled(Vm& vm, std::string_view source, std::string_view path, SourceKind kind) {
  return compile_once(vm, source, {.path = path, .kind = kind}, Declarations::Renewed);
}

std::optional<std::string> real_path(Vm& vm, std::string_view path) { return vm.state<PathCache>().real_path(path); }

const SourceOpeners* source_openers(Vm& vm) {
  const Module* streams = find_module(vm, "streams");
  return streams != nullptr ? static_cast<const SourceOpeners*>(streams->parts[0]) : nullptr;
}

bool is_url(std::string_view path) { return !scheme_of(path).empty() && !path.starts_with("file:///"); }

// A local file's real path, or a URL as it is.
std::optional<std::string> if_present(Vm& vm, std::string_view path) {
  if (!is_url(path)) return real_path(vm, path.substr(path.starts_with("file://") ? 7 : 0));
  const SourceOpeners* openers = source_openers(vm);
  return openers != nullptr && openers->exists(vm, path) ? std::optional(std::string(path)) : std::nullopt;
}

// `error` is 0 if a wrapper has given the reason.
void report_missing(Vm& vm, IncludeKind kind, const String& path, int error) {
  const std::string include_path(*vm.settings.get("include_path"));
  if (path.empty()) {
    vm.throw_new("ValueError", "Path must not be empty");
    return;
  }
  if (error != 0 && path.size() == std::strlen(path.c_str())) {
    vm.warning(spelling(kind), "(", path, "): Failed to open stream: ", std::strerror(error));
  }
  if (vm.failed()) return;
  if (kind >= IncludeKind::Require) {
    vm.throw_error("Failed opening required '", path.c_str(), "' (include_path='", include_path, "')");
  } else {
    vm.warning(spelling(kind), "(): Failed opening '", path.c_str(), "' for inclusion (include_path='", include_path,
               "')");
  }
}

// `script` is the host's compiled form of the file, if it has one.
Frame* enter_file(Vm& vm, IncludeKind kind, const std::string& path, const std::optional<LoadedFile>& script,
                  std::string_view source, Frame* caller) {
  const std::uint32_t first_run = vm.registry.included_files.find(path) ? 0 : begin_file_run(vm, path);
  vm.registry.note_included(path);
  Frame* frame =
      enter_script(vm, script ? *script : compiled(vm, source, path, SourceKind::File), caller, spelling(kind));
  if (first_run != 0) attach_file_run(vm, first_run, frame);
  return frame;
}

}  // namespace

std::optional<std::string> resolve_include_path(Vm& vm, std::string_view path) {
  errno = ENOENT;
  if (path.starts_with("file://")) path.remove_prefix(7);
  if (path.empty() || path.find('\0') != std::string_view::npos) return std::nullopt;
  if (path[0] == '/') return real_path(vm, path);
  if (is_url(path)) return std::nullopt;
  const auto* routing = vm.states.find<IncludeRouting>();
  if (path.starts_with("./") || path.starts_with("../")) {
    auto found =
        routing != nullptr && routing->find_in_archive != nullptr ? routing->find_in_archive(vm, path) : std::nullopt;
    return found ? found : real_path(vm, path);
  }
  if (routing != nullptr && routing->find_in_archive != nullptr) {
    if (auto found = routing->find_in_archive(vm, path)) return found;
  }
  // A wrapper may change the setting.
  const std::string include_path(*vm.settings.get("include_path"));
  for (std::string_view folders = include_path; !folders.empty() && !vm.failed();) {
    const std::size_t scheme = folders.starts_with("..:") ? 0 : scheme_of(folders).size();
    const std::string_view folder = folders.substr(0, folders.find(':', scheme > 0 ? scheme + 1 : 0));
    if (auto found = if_present(vm, concat(folder, "/", path))) return found;
    folders.remove_prefix(std::min(folder.size() + 1, folders.size()));
  }
  const std::string_view script = vm.position().file;
  if (auto found = if_present(vm, concat(script.substr(0, script.rfind('/') + 1), path))) return found;
  return real_path(vm, path);
}

Frame* enter_included(Vm& vm, IncludeKind kind, const Value& path_or_code, Frame* caller, Value& result) {
  const String text = to_string(vm, path_or_code);
  if (vm.failed()) return nullptr;
  if (kind == IncludeKind::Eval) {
    const std::string origin = concat(vm.position().file, "(", vm.position().line, ") : eval()'d code");
    return enter_script(vm, compiled(vm, text, origin, SourceKind::Code), caller, "eval");
  }
  const bool is_once = kind == IncludeKind::IncludeOnce || kind == IncludeKind::RequireOnce;
  result = is_once && vm.state<PathCache>().is_included(text);
  if (result.is_true()) return nullptr;
  std::optional<LoadedFile> script = vm.host.find_script(text);
  std::optional<std::string> source = script ? "" : vm.host.find_source(text);
  if (vm.failed()) return nullptr;
  const std::string_view hosts_name = script ? static_cast<const CompiledFile&>(*script).path.view() : text.view();
  const std::optional<std::string> path = source ? std::string(hosts_name) : resolve_include_path(vm, text);
  result = path && is_once && vm.registry.included_files.find(*path);
  if (result.is_true()) {
    const bool has_run = await_file_run(vm, *path);
    // Going back to a checkpoint would have to empty the whole cache.
    if (has_run && text.view().starts_with('/') && vm.registry.journal() == nullptr)
      vm.state<PathCache>().remember_included(text);
    return nullptr;
  }
  const int error = errno;
  if (vm.failed()) return nullptr;
  const auto* routing = vm.states.find<IncludeRouting>();
  const std::string_view name = path ? *path : text.view();
  const bool is_wrapped = !source && name.find('\0') == std::string_view::npos &&
                          (is_url(name) || (routing != nullptr && routing->files_are_wrapped));
  if (const SourceOpeners* openers = is_wrapped ? source_openers(vm) : nullptr) {
    const std::optional<WrappedSource> wrapped = openers->read(vm, kind, name);
    if (wrapped && wrapped->text) return enter_file(vm, kind, wrapped->path, {}, *wrapped->text, caller);
    result = wrapped.has_value();
    if (wrapped) {
      await_file_run(vm, wrapped->path);
    } else if (!vm.failed()) {
      report_missing(vm, kind, text, 0);
    }
    return nullptr;
  }
  if (!source && check_open_basedir(vm, path ? *path : text.view(), true, spelling(kind))) {
    errno = error;
    if (path) script = load_local_source(vm, *path, SourceOwner::Script);
    if (script) source = "";
  }
  if (!source) {
    // The file may have gone since its path was remembered. Then the name may lead to another by now.
    if (path && errno == ENOENT) {
      forget_paths(vm);
      if (!vm.failed() && resolve_include_path(vm, text).value_or(*path) != *path)
        return enter_included(vm, kind, text, caller, result);
      errno = ENOENT;
    }
    report_missing(vm, kind, text, errno);
    return nullptr;
  }
  return enter_file(vm, kind, *path, script, *source, caller);
}

}  // namespace minphp
