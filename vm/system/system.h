// One engine's view of the operating system: what the host has granted, and the working folder, environment and umask,
// which a script changes for its own engine only.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

struct sockaddr;

namespace minphp {

enum class FileAccess : std::uint8_t { Read, Write };

class AddressFilter {
 public:
  virtual ~AddressFilter() = default;
  [[nodiscard]] virtual bool allows(const sockaddr& address) const = 0;
};

struct SystemGrants {
  struct Folder {
    std::string path;
    FileAccess access;
  };
  bool all_files = false;
  std::vector<Folder> folders;
  bool network = false;
  std::shared_ptr<const AddressFilter> address_filter;  // narrows `network`; may be null
  bool processes = false;
  bool environment = false;
  bool standard_streams = false;  // the process's descriptors 0, 1 and 2
  bool signals = false;
};

class System {
 public:
  using Variables = std::vector<std::pair<std::string, std::string>>;

  void grant(SystemGrants grants);
  [[nodiscard]] const SystemGrants& grants() const { return grants_; }

  // The absolute path to give to the operating system. Nothing, with errno set, if the access is not granted.
  // `follow_last` is false for calls that act on a link itself, such as unlink and lstat.
  std::optional<std::string> resolve(std::string_view path, FileAccess access, bool follow_last = true);
  [[nodiscard]] bool allows(const sockaddr& address) const;

  const std::string& working_folder();
  void set_working_folder(std::string real_path) { working_folder_ = std::move(real_path); }
  // A copy of the process's if that is granted, and else empty at first.
  Variables& environment();

  unsigned umask = 022;

 private:
  SystemGrants grants_;
  std::string working_folder_;
  std::optional<Variables> environment_;
};

}  // namespace minphp
