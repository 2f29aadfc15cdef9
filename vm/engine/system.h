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

  // The absolute path to give to the operating system. Nothing, with errno set, if the access is not granted, or with
  // EPERM if open_basedir forbids it. `follow_last` is false for calls that act on a link itself, such as unlink.
  std::optional<std::string> resolve(std::string_view path, FileAccess access, bool follow_last = true);
  // As resolve(), for what open_basedir does not cover in PHP: Unix sockets, and files that the engine itself names.
  std::optional<std::string> resolve_granted(std::string_view path, FileAccess access, bool follow_last = true);
  // Whether open_basedir lets the script use the path.
  bool is_in_base_folders(std::string_view path, bool follow_last = true);
  // Absolute, with no link, "." or ".." in it; its end need not exist. Nothing, with errno set, on failure.
  std::optional<std::string> canonical(std::string_view path, bool follow_last = true);
  // Whether a path must be checked before it is used.
  [[nodiscard]] bool confines_paths() const { return !grants_.all_files || !base_folders.empty(); }
  [[nodiscard]] bool allows(const sockaddr& address) const;

  // Empty if the process was in a folder that has been removed. No relative path leads anywhere then.
  const std::string& working_folder();
  void set_working_folder(std::string real_path) { working_folder_ = std::move(real_path); }
  // A copy of the process's if that is granted, and else empty at first.
  Variables& environment();

  // Takes all that a script can change from a copy of itself.
  void go_back(const System& saved) {
    umask = saved.umask;
    base_folders = saved.base_folders;
    working_folder_ = saved.working_folder_;
    environment_ = saved.environment_;
  }

  unsigned umask = 022;
  std::vector<std::string> base_folders;  // the entries of open_basedir; none for no restriction

 private:
  SystemGrants grants_;
  std::optional<std::string> working_folder_;  // settled on first use
  std::optional<Variables> environment_;
};

}  // namespace minphp
