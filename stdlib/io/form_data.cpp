#include "stdlib/io/form_data.h"

#include "stdlib/io/local_files.h"
#include "stdlib/io/uploaded_files.h"
#include "stdlib/support/http_fields.h"
#include "stdlib/support/multipart.h"
#include "stdlib/support/query_string.h"
#include "stdlib/support/url.h"

namespace minphp {
namespace {

constexpr std::size_t npos = std::string_view::npos;

std::int64_t quantity(const Vm& vm, std::string_view name) {
  return parse_quantity(vm.settings.get(name).value_or(""));
}

std::string exceeded(std::string_view what, std::int64_t limit, std::string_view setting) {
  return concat(what, " exceeded ", limit, ". To increase the limit change ", setting, " in php.ini.");
}

String decoded(Heap& heap, std::string_view text, UrlEncoding encoding) {
  return decode_url(heap, String(heap, text), encoding);
}

// Browsers guard the cookies with these prefixes, so no other name may become one of them, as "..Host-id" would.
bool forges_prefix(std::string_view sent, std::string_view stored) {
  return std::ranges::any_of(std::array{"__Host-", "__Secure-"}, [&](std::string_view prefix) {
    return stored.starts_with(prefix) && !sent.starts_with(prefix);
  });
}

// Whether each [ has its ], with nothing but another [ after that.
bool has_sound_brackets(std::string_view name) {
  for (name.remove_prefix(std::min(name.find_first_of("[]"), name.size())); !name.empty();) {
    const std::size_t close = name.find_first_of("[]", 1);
    if (name[0] != '[' || close == npos || name[close] != ']') return false;
    name.remove_prefix(close + 1);
  }
  return true;
}

}  // namespace

FormLimits::FormLimits(const Vm& vm)
    : post_max_size(quantity(vm, "post_max_size")),
      upload_max_filesize(quantity(vm, "upload_max_filesize")),
      max_file_uploads(quantity(vm, "max_file_uploads")),
      max_input_vars(quantity(vm, "max_input_vars")),
      max_multipart_body_parts(quantity(vm, "max_multipart_body_parts")) {}

FormType form_type_of(std::string_view content_type) {
  const std::string_view type = content_type.substr(0, content_type.find_first_of(";, "));
  if (equals_ignoring_case(type, "application/x-www-form-urlencoded")) return FormType::UrlEncoded;
  return equals_ignoring_case(type, "multipart/form-data") ? FormType::Multipart : FormType::None;
}

class FormReader::Multipart {
 public:
  explicit Multipart(FormReader& reader) : reader_(reader), vm_(reader.vm_), limits_(reader.limits_) {}

  Form read(std::string_view body, std::string_view boundary) {
    // Clients that are written by hand often end their lines with LF alone.
    const std::size_t first = body.find(concat("--", boundary));
    const bool has_bare_lines = first != npos && body.substr(first + boundary.size() + 2).starts_with('\n');
    http::MultipartReader parts(body, boundary, has_bare_lines ? "\n" : "\r\n");
    while (const std::optional<http::Part> part = parts.next()) {
      if (!vm_.tick() || !take(*part, true)) return std::move(form_);
    }
    if (parts.unfinished()) take(*parts.unfinished(), false);
    return std::move(form_);
  }

 private:
  // False if the rest is not to be read.
  bool take(const http::Part& part, bool is_whole) {
    const std::int64_t most_parts = limits_.max_multipart_body_parts >= 0
                                        ? limits_.max_multipart_body_parts
                                        : limits_.max_input_vars + limits_.max_file_uploads;
    if (++part_count_ > most_parts) {
      reader_.complaints.push_back(exceeded("Multipart body parts limit", most_parts, "max_multipart_body_parts"));
      return false;
    }
    if (part.file_name) {
      take_file(part, is_whole);
    } else if (!part.name.empty() && reader_.admits_variable(++field_count_)) {
      const String value(vm_.heap, part.content);
      if (equals_ignoring_case(part.name, "MAX_FILE_SIZE")) form_limit_ = string_to_int(value);
      reader_.add(form_.fields, part.name, value);
    }
    return true;
  }

  void take_file(const http::Part& part, bool is_whole) {
    if (!setting_is_on(vm_.settings.get("file_uploads").value_or("")) || !has_sound_brackets(part.name)) return;
    if (file_count_ >= limits_.max_file_uploads) {
      if (!std::exchange(has_refused_file_, true))
        reader_.complaints.emplace_back("Maximum number of allowable file uploads has been exceeded");
      return;
    }
    std::string path;
    const UploadError error = store(part, is_whole, path);
    const bool is_stored = error == UploadError::None;
    // The file "a[b]" has its name in $_FILES['a']['name']['b'].
    const std::string name = part.name.empty() ? concat(nameless_count_++) : part.name;
    const std::size_t open = std::min(name.find('['), name.size());
    const auto add = [&](std::string_view key, Value value) {
      reader_.add(form_.files, concat(name.substr(0, open), "[", key, "]", name.substr(open)), std::move(value));
    };
    add("name", String(vm_.heap, plain_file_name(*part.file_name)));
    add("full_path", String(vm_.heap, until_nul(*part.file_name)));
    add("type", String(vm_.heap, is_stored ? part.content_type.substr(0, part.content_type.find(';')) : ""));
    add("tmp_name", String(vm_.heap, path));
    add("error", static_cast<int>(error));
    add("size", is_stored ? part.content.size() : 0);
  }

  UploadError store(const http::Part& part, bool is_whole, std::string& path) {
    if (part.file_name->empty()) return UploadError::NoFile;
    ++file_count_;
    const std::int64_t size = length_of(part.content);
    if (limits_.upload_max_filesize > 0 && size > limits_.upload_max_filesize) return UploadError::TooLargeForSetting;
    if (form_limit_ != 0 && size > form_limit_) return UploadError::TooLargeForForm;
    if (!is_whole) return UploadError::Partial;
    auto& uploads = vm_.state<UploadedFiles>();
    const std::string folder(vm_.settings.get("upload_tmp_dir").value_or(""));
    UploadError error = folder.empty() ? UploadError::NoFolder : uploads.store(vm_, folder, part.content, path);
    if (error == UploadError::NoFolder) error = uploads.store(vm_, temporary_folder(vm_), part.content, path);
    if (error == UploadError::NoFolder)
      reader_.complaints.emplace_back("File upload error - unable to create a temporary file");
    return error;
  }

  FormReader& reader_;
  Vm& vm_;
  const FormLimits& limits_;
  Form form_;
  std::int64_t part_count_ = 0;
  std::int64_t field_count_ = 0;
  std::int64_t file_count_ = 0;
  std::int64_t nameless_count_ = 0;
  std::int64_t form_limit_ = 0;  // from the field MAX_FILE_SIZE
  bool has_refused_file_ = false;
};

Array FormReader::read_query(std::string_view query) {
  return read_pairs(query, vm_.state<QuerySettings>().input_separators);
}

Array FormReader::read_cookies(std::string_view field) {
  Array cookies;
  for (std::int64_t count = 0; !field.empty() && vm_.tick();) {
    const std::string_view pair = http::take_item(field, ';');
    const std::string_view name = pair.substr(0, pair.find('='));
    if (name.empty()) continue;
    if (!admits_variable(++count)) break;
    Array alone;
    add(alone, name, true);
    if (alone.empty()) continue;
    // Of two with one name, the first is for the more specific path.
    const auto [key, shape] = *alone->begin();
    if (forges_prefix(name, key.to_string(vm_.heap)) || (!shape.is_array() && cookies->find(key) != nullptr)) continue;
    add(cookies, name, decoded(vm_.heap, pair.substr(std::min(name.size() + 1, pair.size())), UrlEncoding::Raw));
  }
  return cookies;
}

bool FormReader::admits_body(std::uint64_t size) {
  if (limits_.post_max_size <= 0 || size <= static_cast<std::uint64_t>(limits_.post_max_size)) return true;
  complaints.push_back(
      concat("POST Content-Length of ", size, " bytes exceeds the limit of ", limits_.post_max_size, " bytes"));
  return false;
}

FormReader::Form FormReader::read_body(std::string_view content_type, std::string_view body) {
  const FormType type = form_type_of(content_type);
  if (type == FormType::None) return {};
  if (type == FormType::UrlEncoded) return {.fields = read_pairs(body, ByteSet("&"))};
  const std::optional<std::string> boundary = http::parameter_of(content_type, "boundary");
  if (boundary) return Multipart(*this).read(body, *boundary);
  complaints.emplace_back("Missing boundary in multipart/form-data POST data");
  return {};
}

Array FormReader::read_pairs(std::string_view text, const ByteSet& separators) {
  Array variables;
  for (std::int64_t count = 1; vm_.tick(); ++count) {
    const std::optional<QueryPair> pair = take_query_pair(vm_.heap, text, separators);
    if (!pair || !admits_variable(count)) break;
    add(variables, pair->name, pair->value);
  }
  return variables;
}

bool FormReader::admits_variable(std::int64_t count) {
  if (count - 1 == limits_.max_input_vars)
    complaints.push_back(exceeded("Input variables", limits_.max_input_vars, "max_input_vars"));
  return count <= limits_.max_input_vars;
}

void FormReader::add(Array& variables, std::string_view name, Value value) {
  // PHP does not show this limit to a visitor.
  if (vm_.failed() || add_query_variable(vm_, variables.edit(vm_.heap), 0, name, std::move(value)) ||
      vm_.settings.display_errors)
    return;
  complaints.push_back(
      exceeded("Input variable nesting level", vm_.state<QuerySettings>().deepest, "max_input_nesting_level"));
}

}  // namespace minphp
