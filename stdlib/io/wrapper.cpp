#include "stdlib/io/wrapper.h"

#include <algorithm>

#include "stdlib/io/local_files.h"

namespace minphp {
namespace {

bool is_allowed(Vm& vm, std::string_view setting, std::string_view otherwise) {
  return setting_is_on(vm.settings.get(setting).value_or(otherwise));
}

Location exactly(Vm& vm, const ChangedWrappers* changed, std::string_view scheme, std::string_view path) {
  if (changed != nullptr) {
    const auto change = std::ranges::find(changed->changes, scheme, &ChangedWrappers::Change::scheme);
    if (change != changed->changes.end()) return {change->wrapper.get(), path, change->wrapper};
  }
  return {builtin_wrapper(vm, scheme), path};
}

void warn_of_unknown_scheme(Call& call, std::string_view scheme) {
  call.warning("Unable to find the wrapper \"", scheme.substr(0, 31),
               "\" - did you forget to enable it when you configured PHP?");
}

Location locate_file(Call& call, const ChangedWrappers* changed, std::string_view path, bool is_quiet) {
  if (changed == nullptr) return {&file_wrapper(), path};
  if (changed->claim_relative_name != nullptr && !path.empty() && !path.starts_with('/')) {
    if (const Wrapper* wrapper = changed->claim_relative_name(call, path)) return {wrapper, path};
  }
  Location location = exactly(call.vm(), changed, "file", path);
  if (location.wrapper == nullptr && !is_quiet) call.warning("file:// wrapper is disabled in the server configuration");
  return location;
}

}  // namespace

Ref<Stream> Wrapper::open(Call& /*call*/, Opening& opening) const {
  opening.problem = "wrapper does not support stream open";
  return nullptr;
}

Ref<FolderStream> Wrapper::open_folder(Call& /*call*/, Opening& opening) const {
  opening.problem = "not implemented";
  return nullptr;
}

bool Wrapper::status(Call& /*call*/, std::string_view /*url*/, int /*flags*/, const Ref<Resource>& /*context*/,
                     struct stat& /*result*/) const {
  return false;
}

bool Wrapper::unlink(Call& call, std::string_view /*url*/, const Ref<Resource>& /*context*/) const {
  call.warning(label, " does not allow unlinking");
  return false;
}

bool Wrapper::rename(Call& call, std::string_view /*from*/, std::string_view /*to*/,
                     const Ref<Resource>& /*context*/) const {
  call.warning(label, " wrapper does not support renaming");
  return false;
}

bool Wrapper::make_folder(Call& /*call*/, std::string_view /*url*/, std::int64_t /*permissions*/, bool /*is_recursive*/,
                          const Ref<Resource>& /*context*/) const {
  return false;
}

bool Wrapper::remove_folder(Call& /*call*/, std::string_view /*url*/, const Ref<Resource>& /*context*/) const {
  return false;
}

std::optional<bool> Wrapper::change_metadata(Call& /*call*/, std::string_view /*url*/, Metadata /*kind*/,
                                             const Value& /*value*/) const {
  return std::nullopt;
}

Location locate(Call& call, std::string_view url, bool is_quiet, bool is_for_include) {
  Vm& vm = call.vm();
  const auto* changed = vm.states.find<ChangedWrappers>();
  const std::string_view scheme = scheme_of(url);
  if (scheme.empty()) return locate_file(call, changed, url, is_quiet);
  if (equals_ignoring_case(scheme, "file")) {
    std::string_view path = url.substr(7);
    if (equals_ignoring_case(path.substr(0, 10), "localhost/")) path.remove_prefix(9);
    if (changed != nullptr && exactly(vm, changed, "file", path).wrapper == nullptr)
      warn_of_unknown_scheme(call, scheme);
    if (path.empty() || path.starts_with('/')) return locate_file(call, changed, path, is_quiet);
    if (!is_quiet) call.warning("Remote host file access not supported, ", url);
    return {.path = url};
  }
  Location location = exactly(vm, changed, scheme, url);
  if (location.wrapper == nullptr) location = exactly(vm, changed, lowercase(scheme), url);
  if (location.wrapper == nullptr) {
    warn_of_unknown_scheme(call, scheme);
    return locate_file(call, vm.states.find<ChangedWrappers>(), url, is_quiet);
  }
  if (!location.wrapper->is_remote) return location;
  const bool may_open = is_allowed(vm, "allow_url_fopen", "1");
  is_for_include = is_for_include || (changed != nullptr && changed->running_includes > 0);
  if (may_open && (!is_for_include || is_allowed(vm, "allow_url_include", "0"))) return location;
  if (!is_quiet) {
    call.warning(scheme, ":// wrapper is disabled in the server configuration by allow_url_",
                 may_open ? "include" : "fopen", "=0");
  }
  return {.path = url};
}

bool status_of_url(Call& call, std::string_view url, int flags, const Ref<Resource>& context, struct stat& result) {
  const Location location = locate(call, url);
  result = {};
  return location.wrapper != nullptr && !call.failed() &&
         location.wrapper->status(call, location.path, flags, context, result);
}

const Wrapper* builtin_wrapper(Vm& vm, std::string_view scheme) {
  if (scheme == "file") return &file_wrapper();
  if (scheme == "php") return &php_wrapper();
  if (scheme == "data") return &data_wrapper();
  return offered_wrapper(vm, scheme);
}

std::vector<std::string> wrapper_schemes(Vm& vm) {
  std::vector<std::string> schemes = builtin_schemes(vm);
  if (const auto* changed = vm.states.find<ChangedWrappers>()) {
    for (const auto& [scheme, wrapper] : changed->changes) {
      std::erase(schemes, scheme);
      if (wrapper) schemes.push_back(scheme);
    }
  }
  return schemes;
}

}  // namespace minphp
