#include "stdlib/io/uploaded_files.h"

#include "stdlib/io/local_files.h"

namespace minphp {

UploadedFiles::~UploadedFiles() {
  for (const std::string& path : std::exchange(*paths, {})) unlink(path.c_str());
}

UploadError UploadedFiles::store(Vm& vm, std::string_view folder, std::string_view content, std::string& path) {
  const OwnedDescriptor file = make_temporary_file(vm, folder, "php", path);
  for (ssize_t count = 0; file && !content.empty(); content.remove_prefix(static_cast<std::size_t>(count))) {
    if ((count = write(file.get(), content.data(), content.size())) <= 0) break;
  }
  if (file && content.empty()) {
    paths->insert(path);
    return UploadError::None;
  }
  const int error = errno;
  if (file) unlink(path.c_str());
  path.clear();
  errno = error;
  return file ? UploadError::CannotWrite : UploadError::NoFolder;
}

std::string_view plain_file_name(std::string_view sent_name) {
  const std::string_view name = until_nul(sent_name);
  return name.substr(name.find_last_of("/\\") + 1);
}

}  // namespace minphp
