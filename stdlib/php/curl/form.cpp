#include "stdlib/php/curl/form.h"

#include <sys/stat.h>

#include "stdlib/io/opening.h"
#include "stdlib/php/curl/easy.h"
#include "stdlib/support/arguments.h"
#include "stdlib/support/http_fields.h"
#include "vm/sdk/system.h"

namespace minphp::curl {
namespace {

constexpr std::string_view default_type = "application/octet-stream";

// Null on failure.
String text_property(Call& call, Object& object, std::string_view name) {
  const Value value = read_property(call.vm(), object, call.string(name), &object.klass());
  String text = to_string(call.vm(), value);
  return call.failed() ? String() : text;
}

bool describe_file(Call& call, Object& file, FormField& field) {
  field.is_path = file.is_instance_of("CURLFile");
  field.content = text_property(call, file, field.is_path ? "name" : "data");
  if (!call.failed()) field.file_name = text_property(call, file, "postname");
  if (!call.failed()) field.type = text_property(call, file, "mime");
  if (call.failed()) return false;
  if (!http::is_field_value(field.type)) {
    call.vm().throw_new("ValueError", call.frame().function->name,
                        "(): A file's type must not contain control characters");
    return false;
  }
  if (field.type.empty()) field.type = call.string(default_type);
  if (!field.is_path) return true;
  if (field.file_name.empty()) field.file_name = field.content;
  if (field.content.empty() || until_nul(field.content).size() < field.content.size()) return true;
  const Location location = locate(call, field.content);
  if (location.is_file() && !check_open_basedir(call.vm(), location.path)) return false;
  struct stat status{};
  if (status_of_url(call, field.content, status_flag::quiet, nullptr, status) && S_ISREG(status.st_mode) &&
      status.st_size > 0) {
    field.size = status.st_size;
  }
  return !call.failed();
}

// The classes CURLFile and CURLStringFile

void set(Call& call, Object& file, std::string_view name, const String& text) {
  if (!call.failed()) write_property(call.vm(), file, call.string(name), text, &file.klass());
}

void fill_file(Call& call, Object& file, const String& path, const String* type, const String* posted_name) {
  if (!path_argument(call, 1, path)) return;
  set(call, file, "name", path);
  if (type != nullptr) set(call, file, "mime", *type);
  if (posted_name != nullptr) set(call, file, "postname", *posted_name);
}

void construct_file(Call& call, const String& path, const String* type, const String* posted_name) {
  fill_file(call, call.self(), path, type, posted_name);
}

Result<ObjectRef> create_file(Call& call, const String& path, const String* type, const String* posted_name) {
  ObjectRef file = instantiate(call.vm(), "CURLFile");
  if (!file) return Failed{};
  fill_file(call, *file, path, type, posted_name);
  return file;
}

constexpr std::array<std::string_view, 3> file_properties{"name", "mime", "postname"};

template <std::size_t index>
Value get_property(Call& call) {
  return read_property(call.vm(), call.self(), call.string(file_properties[index]), &call.self().klass());
}

template <std::size_t index>
void set_property(Call& call, const String& text) {
  set(call, call.self(), file_properties[index], text);
}

void construct_string_file(Call& call, const String& data, const String& posted_name, const String& type) {
  set(call, call.self(), "data", data);
  set(call, call.self(), "postname", posted_name);
  set(call, call.self(), "mime", type);
}

constexpr auto file_members = builtin_table(
    member("public string $name = ''"), member("public string $mime = ''"), member("public string $postname = ''"),
    builtin<construct_file>(
        "__construct(string $filename, ?string $mime_type = null, ?string $posted_filename = null)"),
    builtin<get_property<0>>("getFilename(): tentative string"),
    builtin<get_property<1>>("getMimeType(): tentative string"),
    builtin<get_property<2>>("getPostFilename(): tentative string"),
    builtin<set_property<1>>("setMimeType(string $mime_type): tentative void"),
    builtin<set_property<2>>("setPostFilename(string $posted_filename): tentative void"));

constexpr auto string_file_members =
    builtin_table(member("public string $data"), member("public string $postname"), member("public string $mime"),
                  builtin<construct_string_file>(
                      "__construct(string $data, string $postname, string $mime = 'application/octet-stream')"));

constexpr auto classes = builtin_table(builtin_class("class CURLFile; unserializable", file_members),
                                       builtin_class("class CURLStringFile", string_file_members));

constexpr auto functions = builtin_table(builtin<create_file>(
    "curl_file_create(string $filename, ?string $mime_type = null, ?string $posted_filename = null): CURLFile"));

}  // namespace

std::optional<std::vector<FormField>> read_fields(Call& call, const Array& given) {
  constexpr std::size_t part_bytes = 512;
  std::vector<FormField> fields;
  // libcurl copies each part.
  std::size_t bytes = 0;
  const auto add = [&](FormField field) {
    if (call.failed()) return false;
    bytes += part_bytes + field.name.size() + field.content.size() +
             (field.file_name ? field.file_name.size() + field.type.size() : 0);
    fields.push_back(std::move(field));
    return call.heap().admit(bytes) && call.vm().tick();
  };
  for (const auto [key, element] : given) {
    const Value value = element.dereferenced();
    FormField field{.name = key.to_string(call.heap())};
    if (value.is_object() &&
        (value.as_object().is_instance_of("CURLFile") || value.as_object().is_instance_of("CURLStringFile"))) {
      if (!describe_file(call, value.as_object(), field) || !add(std::move(field))) return std::nullopt;
      continue;
    }
    for (const auto [position, each] : value.is_array() ? value.as_array() : Array::list(call.heap(), {&value, 1})) {
      if (!add({.name = field.name, .content = to_string(call.vm(), each)})) return std::nullopt;
    }
  }
  return fields;
}

Form::Form(Easy& easy, std::vector<FormField> given) : fields(std::move(given)), vm_(easy.vm) {
  const InLibrary scope(vm_);
  mime = curl_mime_init(easy.handle);
  for (const FormField& field : fields) {
    curl_mimepart* const part = curl_mime_addpart(mime);
    curl_mime_name(part, field.name.c_str());
    if (field.is_path) {
      uploads_.push_back({easy, field.content});
      curl_mime_data_cb(part, field.size, read, seek, nullptr, &uploads_.back());
    } else {
      curl_mime_data(part, field.content.c_str(), field.content.size());
    }
    if (!field.file_name) continue;
    curl_mime_filename(part, field.file_name.c_str());
    curl_mime_type(part, field.type.c_str());
  }
}

Form::~Form() {
  const InLibrary scope(vm_);
  curl_mime_free(mime);
}

void Form::trace(Tracer& tracer) const {
  for (const Upload& upload : uploads_) tracer(upload.stream);
}

std::size_t Form::read(char* space, std::size_t size, std::size_t count, void* upload) {
  Upload& self = *static_cast<Upload*>(upload);
  std::size_t result = CURL_READFUNC_ABORT;
  const bool goes_on = self.easy.call_back([&](Call& call) {
    const bool is_path = !self.path.empty() && until_nul(self.path).size() == self.path.size();
    if (!self.stream && !self.is_sent && is_path) self.stream = open_stream(call, self.path, "rb", {.is_quiet = true});
    if (self.is_sent) result = 0;
    const String bytes = self.stream ? self.stream->read(call, size * count) : String();
    if (!bytes) return;
    result = bytes.view().copy(space, size * count);
    // A form may have more files than the process has descriptors.
    self.is_sent = result == 0 || self.stream->is_at_end();
    if (self.is_sent) self.stream = nullptr;
  });
  return goes_on ? result : CURL_READFUNC_ABORT;
}

int Form::seek(void* upload, curl_off_t offset, int origin) {
  Upload& self = *static_cast<Upload*>(upload);
  if (offset != 0 || origin != SEEK_SET) return CURL_SEEKFUNC_CANTSEEK;
  self.is_sent = false;
  const bool is_closed = !self.stream || self.easy.call_back([&](Call& /*call*/) { self.stream = nullptr; });
  return is_closed ? CURL_SEEKFUNC_OK : CURL_SEEKFUNC_FAIL;
}

extern constexpr Builtins file_builtins{.functions = functions, .classes = classes};

}  // namespace minphp::curl
