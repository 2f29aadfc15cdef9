// The temporary files that hold what visitors have uploaded. Only these pass is_uploaded_file().
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_set>

#include "vm/sdk/builtin.h"

namespace minphp {

// PHP's UPLOAD_ERR_ constants.
enum class UploadError : std::uint8_t {
  None = 0,
  TooLargeForSetting = 1,
  TooLargeForForm = 2,
  Partial = 3,
  NoFile = 4,
  NoFolder = 6,
  CannotWrite = 7,
};

// Those that the script has not moved are removed when it ends.
struct UploadedFiles final : ScratchState {
  using Paths = std::unordered_set<std::string>;

  ~UploadedFiles() override;

  // Writes a new file in `folder`, and says where in `path`. After an error there is no file, and errno says why.
  UploadError store(Vm& vm, std::string_view folder, std::string_view content, std::string& path);

  // Shared, because a server's request may outlive the engine's states.
  std::shared_ptr<Paths> paths = std::make_shared<Paths>();
};

// Without its folders: scripts append the name to one of their own.
std::string_view plain_file_name(std::string_view sent_name);

}  // namespace minphp
