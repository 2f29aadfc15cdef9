#include "stdlib/servers/server/web/uploads.h"

#include "stdlib/io/local_files.h"
#include "stdlib/servers/server/web/site.h"
#include "vm/sdk/builtin.h"

namespace minphp::server {
namespace {

// PHP's UPLOAD_ERR_ constants.
enum UploadError : std::uint8_t { Ok = 0, NoFile = 4, NoFolder = 6, CannotWrite = 7 };

// Shared, because a request may outlive the engine's states.
struct UploadedFiles final : ScratchState {
  std::shared_ptr<Uploads::Paths> paths = std::make_shared<Uploads::Paths>();
};

bool is_uploaded_file(Call& call, std::string_view path) {
  return call.vm().state<UploadedFiles>().paths->contains(std::string(path));
}

bool move_uploaded_file(Call& call, const String& from, const String& to) {
  Vm& vm = call.vm();
  const auto builtin = [&](std::string_view name) { return resolve_callable(vm, call.string(name)); };
  if (!is_uploaded_file(call, from) || !builtin("rename").call(vm, {from, to}).is_true()) return false;
  vm.state<UploadedFiles>().paths->erase(std::string(from.view()));
  builtin("chmod").call(vm, {to, 0666 & ~current_umask(vm)});
  return true;
}

constexpr auto functions =
    builtin_table(builtin<is_uploaded_file>("is_uploaded_file(string $filename): bool"),
                  builtin<move_uploaded_file>("move_uploaded_file(string $from, string $to): bool"));

}  // namespace

Uploads::Uploads(Vm& vm) : of_all_requests_(vm.state<UploadedFiles>().paths) {}

Uploads::~Uploads() {
  for (const std::string& path : own_) {
    if (of_all_requests_->erase(path) > 0) unlink(path.c_str());
  }
}

int Uploads::write_file(const Service& service, std::string_view content, std::string& path) {
  const std::string& chosen = service.settings().upload_folder;
  const std::string folder = chosen.empty() ? temporary_folder(service.vm()) : chosen;
  const bool is_allowed = chosen.empty() || service.vm().system.resolve(chosen, FileAccess::Write);
  const OwnedDescriptor file =
      is_allowed ? make_temporary_file(service.vm(), folder, "minphp-upload-", path) : OwnedDescriptor();
  for (ssize_t count = 0; file && !content.empty(); content.remove_prefix(static_cast<std::size_t>(count))) {
    if ((count = write(file.get(), content.data(), content.size())) <= 0) break;
  }
  if (file && content.empty()) {
    of_all_requests_->insert(own_.emplace_back(path));
    return Ok;
  }
  service.log(LogLevel::Error, concat("Cannot store an upload in ", folder, ": ", std::strerror(errno)));
  if (file) unlink(path.c_str());
  path.clear();
  return file ? CannotWrite : NoFolder;
}

Array Uploads::store(const Service& service, const http::Part& part) {
  Heap& heap = service.vm().heap;
  std::string path;
  const int error = part.file_name->empty() ? NoFile : write_file(service, part.content, path);
  // Scripts append the name to a folder.
  std::string_view name = until_nul(*part.file_name);
  name.remove_prefix(name.find_last_of("/\\") + 1);
  Array entry = Array::hash(heap);
  entry->set_text("name", String(heap, name));
  entry->set_text("type", String(heap, error == Ok ? part.content_type : ""));
  entry->set_text("tmp_name", String(heap, path));
  entry->set_text("error", error);
  entry->set_text("size", error == Ok ? part.content.size() : 0);
  return entry;
}

extern constexpr Builtins upload_builtins{.functions = functions};

}  // namespace minphp::server
