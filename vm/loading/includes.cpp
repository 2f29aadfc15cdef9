// include, require and eval: finding the source, and compiling it only once.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "grammar/spelling.h"
#include "vm/engine/code_store.h"
#include "vm/engine/host.h"
#include "vm/engine/vm.h"
#include "vm/loading/script_frames.h"
#include "vm/scheduling/running_files.h"
#include "vm/semantics/conversions.h"
#include "vm/system/descriptors.h"
#include "vm/system/open_basedir.h"
#include "vm/system/path_cache.h"

namespace minphp {
namespace {

LoadedFile compiled(Vm& vm, std::string_view source, std::string_view path, SourceKind kind) {
  return compile_once(vm, source, {.path = path, .kind = kind}, Declarations::Renewed);
}

std::optional<std::string> real_path(Vm& vm, std::string_view path) { return vm.state<PathCache>().real_path(path); }

// Nothing, with errno set, on failure.
std::optional<std::string> read_source(Vm& vm, const std::string& path) {
  const int descriptor =
      open_resolved(vm, path, FileAccess::Read, [&] { return open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK); });
  if (descriptor < 0) return std::nullopt;
  struct stat status{};
  std::optional<std::string> source;
  if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && vm.heap.admit(status.st_size)) {
    source.emplace(status.st_size, '\0');
    std::size_t size = 0;
    for (ssize_t count = 1; count > 0 && size < source->size(); size += std::max<ssize_t>(count, 0)) {
      count = read(descriptor, source->data() + size, source->size() - size);
    }
    source->resize(size);
  }
  close(descriptor);
  errno = S_ISDIR(status.st_mode) ? EISDIR : ENODEV;
  return source;
}

void report_missing(Vm& vm, IncludeKind kind, const String& path, int error) {
  const std::string include_path(*vm.settings.get("include_path"));
  if (path.empty()) {
    vm.throw_new("ValueError", "Path must not be empty");
    return;
  }
  if (path.size() == std::strlen(path.c_str())) {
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

}  // namespace

std::optional<std::string> resolve_include_path(Vm& vm, std::string_view path) {
  errno = ENOENT;
  if (path.starts_with("file://")) path.remove_prefix(7);
  if (path.empty() || path.find('\0') != std::string_view::npos) return std::nullopt;
  if (path[0] == '/' || path.starts_with("./") || path.starts_with("../")) return real_path(vm, path);
  for (std::string_view folders = *vm.settings.get("include_path"); !folders.empty();) {
    const std::string_view folder = folders.substr(0, folders.find(':'));
    if (auto found = real_path(vm, concat(folder, "/", path))) return found;
    folders.remove_prefix(std::min(folder.size() + 1, folders.size()));
  }
  const std::string_view script = vm.position().file;
  if (auto found = real_path(vm, concat(script.substr(0, script.rfind('/') + 1), path))) return found;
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
  const std::optional<LoadedFile> script = vm.host.find_script(text);
  std::optional<std::string> source = script ? "" : vm.host.find_source(text);
  if (vm.failed()) return nullptr;
  const std::string_view hosts_name = script ? static_cast<const CompiledFile&>(*script).path.view() : text.view();
  const std::optional<std::string> path = source ? std::string(hosts_name) : resolve_include_path(vm, text);
  result = path && is_once && vm.registry.included_files.find(*path);
  if (result.is_true()) {
    const bool has_run = await_file_run(vm, *path);
    if (has_run && text.view().starts_with('/')) vm.state<PathCache>().remember_included(text);
    return nullptr;
  }
  const int error = errno;
  if (!source && check_open_basedir(vm, path ? *path : text.view(), true, spelling(kind))) {
    errno = error;
    if (path) source = read_source(vm, *path);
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
  const std::uint32_t first_run = vm.registry.included_files.find(*path) ? 0 : begin_file_run(vm, *path);
  vm.registry.note_included(*path);
  Frame* frame =
      enter_script(vm, script ? *script : compiled(vm, *source, *path, SourceKind::File), caller, spelling(kind));
  if (first_run != 0) attach_file_run(vm, first_run, frame);
  return frame;
}

}  // namespace minphp
