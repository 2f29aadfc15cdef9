// The body of the request: its form, its files, and the settings that say how a request is read.
#include "stdlib/io/form_data.h"
#include "stdlib/io/local_files.h"
#include "stdlib/io/uploaded_files.h"
#include "stdlib/support/arguments.h"
#include "stdlib/support/request.h"

namespace minphp {
namespace {

bool is_upload(Vm& vm, std::string_view path) { return vm.state<UploadedFiles>().paths->contains(std::string(path)); }

bool is_uploaded_file(Call& call, std::string_view path) {
  return path_argument(call, 1, path) && is_upload(call.vm(), path);
}

// As the function does under @. The upload itself may lie outside open_basedir.
bool try_quietly(Vm& vm, std::string_view function, const String& from, const String& to) {
  const int reporting = std::exchange(vm.diagnostics.error_reporting, 0);
  const bool is_done = call_function(vm, function, {from, to}).is_true();
  vm.diagnostics.error_reporting = reporting;
  return is_done;
}

bool move_uploaded_file(Call& call, const String& from, const String& to) {
  Vm& vm = call.vm();
  if (!path_argument(call, 2, to) || !is_upload(vm, from) || !check_open_basedir(vm, to)) return false;
  const std::optional<std::string> target = vm.system.resolve(to, FileAccess::Write, false);
  if (target && rename(from.c_str(), target->c_str()) == 0) {
    chmod(target->c_str(), 0666 & ~current_umask(vm));
  } else if (try_quietly(vm, "copy", from, to)) {
    unlink(from.c_str());
  } else {
    if (!call.failed()) call.warning("Unable to move \"", from, "\" to \"", to, "\"");
    return false;
  }
  vm.state<UploadedFiles>().paths->erase(std::string(from.view()));
  return true;
}

std::int64_t* limit_named(FormLimits& limits, std::string_view name) {
  if (equals_ignoring_case(name, "post_max_size")) return &limits.post_max_size;
  if (equals_ignoring_case(name, "upload_max_filesize")) return &limits.upload_max_filesize;
  if (equals_ignoring_case(name, "max_file_uploads")) return &limits.max_file_uploads;
  if (equals_ignoring_case(name, "max_input_vars")) return &limits.max_input_vars;
  return equals_ignoring_case(name, "max_multipart_body_parts") ? &limits.max_multipart_body_parts : nullptr;
}

void read_limits(Vm& vm, const Array& options, FormLimits& limits) {
  const auto refuse = [&vm](const std::string& what) {
    vm.throw_new("ValueError", "Invalid ", what, " in $options argument");
  };
  for (const auto [key, element] : *options) {
    if (key.is_int()) return refuse("integer key");
    const std::string_view name = key.as_string()->view();
    std::int64_t* const limit = limit_named(limits, name);
    if (limit == nullptr) return refuse(name.empty() ? "empty string key" : concat("key \"", name, "\""));
    const Value& value = element.dereferenced();
    if (!value.is_int() && !value.is_string()) return refuse(concat(type_name(value), " value"));
    std::string problem;
    *limit = value.is_int() ? value.as_int() : parse_quantity(value.as_string(), &problem);
    if (!problem.empty()) vm.warning(problem);
    if (vm.failed()) return;
  }
}

Result<Array> request_parse_body(Call& call, const Array* options) {
  constexpr std::string_view exception = "RequestParseBodyException";
  Vm& vm = call.vm();
  FormLimits limits(vm);
  if (options != nullptr) read_limits(vm, *options, limits);
  if (call.failed()) return Failed{};
  PageRequest* const request = page_request(vm);
  if (request == nullptr || request->content_type.empty())
    return vm.throw_new(exception, "Request does not provide a content type");
  const std::string_view type = request->content_type;
  if (form_type_of(type) == FormType::None) {
    return vm.throw_new(exception, "Content-Type \"", lowercase(type.substr(0, type.find_first_of(";, "))),
                        "\" is not supported");
  }
  FormReader reader(vm, limits);
  FormReader::Form form;
  if (reader.admits_body(request->body.size())) form = reader.read_body(type, request->body);
  if (form_type_of(type) == FormType::Multipart) request->body = {};
  if (!reader.complaints.empty()) return vm.throw_new(exception, reader.complaints.front());
  return Array::list(vm.heap, std::array<Value, 2>{form.fields, form.files});
}

constexpr auto functions =
    builtin_table(builtin<is_uploaded_file>("is_uploaded_file(string $filename): bool"),
                  builtin<move_uploaded_file>("move_uploaded_file(string $from, string $to): bool"),
                  builtin<request_parse_body>("request_parse_body(?array $options = null): array"));

constexpr auto classes = builtin_table(builtin_class("class RequestParseBodyException extends Exception; sealed"));

// These are read before the script starts.
consteval BuiltinSetting early(std::string_view name, std::string_view default_value) {
  return setting(name, default_value).host_only(setting_access::system | setting_access::per_directory);
}

constexpr auto settings = builtin_table(
    early("enable_post_data_reading", "1"), setting("file_uploads", "1").host_only(), early("max_file_uploads", "20"),
    early("max_multipart_body_parts", "-1"), early("post_max_size", "8M"), early("upload_max_filesize", "2M"),
    setting("upload_tmp_dir", {}).host_only(), early("max_input_time", "-1"), early("variables_order", "EGPCS"),
    early("request_order", {}), early("register_argc_argv", "0"), early("output_buffering", "0"),
    early("output_handler", {}), setting("implicit_flush", "1"));

}  // namespace

extern constexpr Builtins request_body_builtins{.functions = functions, .classes = classes, .settings = settings};

}  // namespace minphp
