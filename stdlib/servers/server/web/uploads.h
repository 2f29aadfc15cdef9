// The temporary files of one request's uploads. Those that the script has not moved go when this does.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "stdlib/io/uploaded_files.h"
#include "stdlib/servers/server/foundation/service.h"
#include "stdlib/support/multipart.h"

namespace minphp::server {

class Uploads {
 public:
  explicit Uploads(Vm& vm);
  Uploads(const Uploads&) = delete;
  Uploads& operator=(const Uploads&) = delete;
  ~Uploads();

  // Gives the part's entry in $request->files.
  Array store(const Service& service, const http::Part& part);

 private:
  UploadError write_file(const Service& service, std::string_view content, std::string& path);

  std::shared_ptr<UploadedFiles::Paths> of_all_requests_;
  std::vector<std::string> own_;
};

}  // namespace minphp::server
