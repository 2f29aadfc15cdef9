// Phar::extractTo(). The names of entries have no ".." in them, and a link that leads out of the folder is refused.
#include <fcntl.h>

#include <algorithm>
#include <climits>

#include "stdlib/io/local_files.h"
#include "stdlib/php/phar/objects.h"

namespace minphp::phar {
namespace {

class Extraction {
 public:
  Extraction(Call& call, Archive& archive, std::string_view folder, bool overwrites)
      : call_(call), vm_(call.vm()), archive_(archive), given_(folder), overwrites_(overwrites) {}

  bool make_root() {
    root_ = vm_.system.canonical(given_).value_or("");
    struct stat file{};
    const bool is_granted = granted_path(vm_, root_, FileAccess::Write).has_value();
    if (is_granted && stat(root_.c_str(), &file) == 0 && !S_ISDIR(file.st_mode)) {
      refuse(call_, "RuntimeException", "Unable to use path \"", given_,
             "\" for extraction, it is a file, must be a directory");
    } else if (!is_granted || !make_folders(root_)) {
      refuse(call_, "RuntimeException", "Unable to create path to extract to: ", given_);
    }
    if (!root_.ends_with('/')) root_ += '/';
    return !vm_.failed();
  }

  // An entry, or all below a folder if the name ends with a slash. An empty name is for all.
  bool extract_matches(std::string_view pattern) {
    std::vector<EntryRef> matches;
    if (pattern.empty() || pattern.ends_with('/')) {
      matches = archive_.all_entries();
      std::erase_if(matches, [&](const EntryRef& entry) { return !entry->name.starts_with(pattern); });
    } else if (EntryRef entry = archive_.find(pattern)) {
      matches.push_back(std::move(entry));
    }
    if (matches.empty() && !pattern.empty()) {
      refuse(call_, phar_exception, "phar error: attempted to extract non-existent file or directory \"", pattern,
             "\" from phar \"", archive_.path, "\"");
    }
    for (const EntryRef& entry : matches) {
      const std::string fault = vm_.tick(100) ? extract(*entry) : "";
      if (!fault.empty()) {
        refuse(call_, phar_exception, "Extraction from phar \"", archive_.path, "\" failed: Cannot extract \"",
               entry->name, "\" to \"", given_, "/", entry->name, "\", ", fault);
      }
      if (vm_.failed()) break;
    }
    return !vm_.failed();
  }

 private:
  // `path` is real.
  bool make_folders(const std::string& path) {
    if (path.empty() || access(path.c_str(), F_OK) == 0) return true;
    return errno == ENOENT && make_folders(path.substr(0, path.rfind('/'))) &&
           vm_.system.resolve(path, FileAccess::Write) && mkdir(path.c_str(), creation_mode(vm_, 0777)) == 0;
  }

  // Makes a folder, and leaves its real path in folder_. Gives the reason for a failure.
  std::string_view enter_folder(std::string_view name) {
    if (entered_ == name) return {};
    entered_.reset();
    folder_ = vm_.system.canonical(concat(root_, name)).value_or("");
    if (!(folder_ + "/").starts_with(root_)) return "the path leads out of the directory";
    if (!make_folders(folder_)) return "could not create directory";
    entered_ = name;
    return {};
  }

  // Gives the reason for a failure. Nothing waits between a check and its use. A file that is there already, which
  // may be a link, is replaced and never written through. A corrupt entry leaves no file and replaces none.
  std::string extract(Entry& entry) {
    const std::string_view name = entry.name;
    if (root_.size() + name.size() >= PATH_MAX) return "extracted filename is too long for filesystem";
    if (name.find('\0') != std::string_view::npos) return "the name has a null byte";
    forget_file_status(vm_);
    const std::size_t start = entry.is_folder ? name.size() : name.rfind('/') + 1;
    const std::string_view fault = enter_folder(name.substr(0, start));
    if (!fault.empty() || entry.is_folder) return std::string(fault);
    const std::string path = concat(folder_, "/", name.substr(start));
    if (!vm_.system.resolve(path, FileAccess::Write, false)) return "could not open for writing";
    std::string partial = path;
    OwnedDescriptor file(above_standard(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)));
    if (!file && errno == EEXIST) {
      if (!overwrites_) return "path already exists";
      file = make_temporary_file(vm_, folder_, ".phar", partial);
    }
    if (!file) return "could not open for writing";
    std::string problem;
    fchmod(file.get(), entry.permissions);
    const auto write_piece = [&](std::string_view piece) { return write_all(file.get(), piece); };
    if (archive_.read(vm_, entry, write_piece, problem) &&
        (partial == path || rename(partial.c_str(), path.c_str()) == 0)) {
      return {};
    }
    unlink(partial.c_str());
    return problem.empty() ? "copying contents failed" : "unable to open internal file pointer: " + problem;
  }

  Call& call_;
  Vm& vm_;
  Archive& archive_;
  std::string_view given_;
  std::string root_;                    // real
  std::optional<std::string> entered_;  // the name of the last folder
  std::string folder_;
  bool overwrites_;
};

}  // namespace

Result<bool> extract_to(Call& call, Archive& archive, std::string_view folder, const Value& names, bool overwrites) {
  constexpr std::string_view invalid = "InvalidArgumentException";
  if (!path_argument(call, 1, folder)) return Failed{};
  if (folder.empty()) return refuse(call, invalid, "Invalid argument, extraction path must be non-zero length");
  Extraction extraction(call, archive, folder, overwrites);
  if (!extraction.make_root()) return Failed{};
  if (!names.is_array()) return extraction.extract_matches(names.is_string() ? names.as_string().view() : "");
  for (const auto [key, name] : names.as_array()) {
    const Value text = name.dereferenced();
    if (!text.is_string()) {
      return refuse(call, invalid, "Invalid argument, array of filenames to extract contains non-string value");
    }
    if (!extraction.extract_matches(text.as_string())) return Failed{};
  }
  return !names.as_array().empty();
}

}  // namespace minphp::phar
