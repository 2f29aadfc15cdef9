#include "stdlib/servers/server/web/uploads.h"

#include "stdlib/io/local_files.h"
#include "vm/sdk/builtin.h"

namespace minphp::server {

Uploads::Uploads(Vm& vm) : of_all_requests_(vm.state<UploadedFiles>().paths) {}

Uploads::~Uploads() {
  for (const std::string& path : own_) {
    if (of_all_requests_->erase(path) > 0) unlink(path.c_str());
  }
}

UploadError Uploads::write_file(const Service& service, std::string_view content, std::string& path) {
  Vm& vm = service.vm();
  const std::string& chosen = service.settings().upload_folder;
  const std::string folder = chosen.empty() ? temporary_folder(vm) : chosen;
  const bool is_allowed = chosen.empty() || vm.system.resolve(chosen, FileAccess::Write);
  const UploadError error =
      is_allowed ? vm.state<UploadedFiles>().store(vm, folder, content, path) : UploadError::NoFolder;
  if (error == UploadError::None) {
    own_.push_back(path);
  } else {
    service.log(LogLevel::Error, concat("Cannot store an upload in ", folder, ": ", std::strerror(errno)));
  }
  return error;
}

Array Uploads::store(const Service& service, const http::Part& part) {
  Heap& heap = service.vm().heap;
  std::string path;
  const UploadError error = part.file_name->empty() ? UploadError::NoFile : write_file(service, part.content, path);
  Array entry = Array::hash(heap);
  entry->set_text("name", String(heap, plain_file_name(*part.file_name)));
  entry->set_text("type", String(heap, error == UploadError::None ? part.content_type : ""));
  entry->set_text("tmp_name", String(heap, path));
  entry->set_text("error", static_cast<int>(error));
  entry->set_text("size", error == UploadError::None ? part.content.size() : 0);
  return entry;
}

}  // namespace minphp::server
