#include "stdlib/php/fileinfo/magic_database.h"

#include <fcntl.h>
#include <magic.h>
#include <unistd.h>

#include <algorithm>

#include "stdlib/io/local_files.h"

namespace minphp {
namespace {

constexpr int harmless_flags = MAGIC_MIME | MAGIC_CONTINUE | MAGIC_RAW | MAGIC_APPLE | MAGIC_EXTENSION |
                               MAGIC_NO_CHECK_SOFT | MAGIC_NO_CHECK_BUILTIN;
constexpr std::size_t most_files = 256;

struct SystemDatabase final : LastingState {
  std::shared_ptr<MagicDatabase> loaded;
};

// The file itself, or those in the folder.
std::vector<std::string> files_at(Vm& vm, const std::string& path) {
  const auto granted = granted_path(vm, path, FileAccess::Read);
  const Folder folder = granted ? open_listing(vm, *granted) : nullptr;
  if (folder == nullptr) return granted ? std::vector{path} : std::vector<std::string>();
  std::vector<std::string> files;
  for (const dirent* entry = nullptr; files.size() <= most_files && (entry = readdir(folder.get())) != nullptr;) {
    if (entry->d_name[0] != '.') files.push_back(concat(path, "/", &entry->d_name[0]));
  }
  std::ranges::sort(files);
  return files;
}

bool is_compiled(int descriptor) {
  constexpr std::uint32_t signature = 0xf11e'041c;
  std::uint32_t first = 0;
  return pread(descriptor, &first, sizeof first, 0) == sizeof first && first == signature;
}

// The rules of file 5.44 take a PHP script for JavaScript if one of its lines starts with "function".
std::string corrected(std::string description, std::string_view bytes) {
  using Correction = std::pair<std::string_view, std::string_view>;
  for (const auto& [wrong, right] :
       {Correction{"application/javascript", "text/x-php"}, Correction{"JavaScript source", "PHP script"}}) {
    if (bytes.starts_with("<?php") && description.starts_with(wrong)) description.replace(0, wrong.size(), right);
  }
  return description;
}

}  // namespace

MagicDatabase::MagicDatabase() : set_(magic_open(MAGIC_NO_CHECK_COMPRESS)) {}

MagicDatabase::~MagicDatabase() { magic_close(set_); }

std::shared_ptr<MagicDatabase> MagicDatabase::of_system(Vm& vm) {
  std::shared_ptr<MagicDatabase>& loaded = vm.state<SystemDatabase>().loaded;
  if (loaded != nullptr) return loaded;
  auto database = std::make_shared<MagicDatabase>();
  // Asked in this way, the library names its own folders, and not the user's; and it writes to no global.
  if (magic_load(database->set_, magic_getpath(nullptr, 1)) == 0) loaded = std::move(database);
  return loaded;
}

std::shared_ptr<MagicDatabase> MagicDatabase::at(Vm& vm, const std::string& path) {
  constexpr std::size_t memory_per_byte = 96;  // a line of four bytes becomes an entry of nearly 400
  auto database = std::make_shared<MagicDatabase>();
  std::vector<OwnedDescriptor> opened;
  std::string names;
  std::size_t size = 0;
  for (const std::string& file : files_at(vm, path)) {
    const auto granted = granted_path(vm, file, FileAccess::Read);
    if (!granted || vm.failed() || opened.size() == most_files) return nullptr;
    const int descriptor = opened.emplace_back(open_file(vm, *granted, O_RDONLY | O_NONBLOCK)).get();
    struct stat status{};
    if (descriptor < 0 || fstat(descriptor, &status) != 0) return nullptr;
    errno = 0;
    if (!S_ISREG(status.st_mode)) continue;
    if (is_compiled(descriptor)) return database->load_compiled(vm, descriptor) ? database : nullptr;
    size += status.st_size;
    names += concat(names.empty() ? "" : ":", "/dev/fd/", descriptor);
  }
  // The sources of a whole system's database are larger than this allows for, but have long lines.
  if (names.empty() || !vm.heap.admit(size, vm.settings.script_may_raise_limits ? 1 : memory_per_byte)) return nullptr;
  const bool is_loaded = magic_load(database->set_, names.c_str()) == 0;
  errno = 0;
  return is_loaded ? database : nullptr;
}

bool MagicDatabase::load_compiled(Vm& vm, int descriptor) {
  struct stat status{};
  // The library trusts such a file, so a forged one could crash it.
  if (!vm.settings.script_may_raise_limits || fstat(descriptor, &status) != 0) return false;
  std::size_t size = status.st_size;
  if (!vm.heap.admit(size, 1)) return false;
  compiled_.resize((size / sizeof compiled_[0]) + 1);
  void* bytes = compiled_.data();
  return pread(descriptor, bytes, size, 0) == status.st_size && magic_load_buffers(set_, &bytes, &size, 1) == 0;
}

std::size_t MagicDatabase::most_bytes() const {
  std::size_t most = 0;
  magic_getparam(set_, MAGIC_PARAM_BYTES_MAX, &most);
  return most;
}

Value MagicDatabase::identify(Call& call, std::string_view bytes, std::int64_t flags) {
  magic_setflags(set_, (static_cast<int>(flags) & harmless_flags) | MAGIC_NO_CHECK_COMPRESS);
  const char* const description = magic_buffer(set_, bytes.data(), std::min(bytes.size(), most_bytes()));
  // It takes up to some milliseconds.
  if (!call.vm().limits.check()) return {};
  if (description != nullptr) return call.string(corrected(description, bytes));
  const char* const reason = magic_error(set_);
  call.warning("Failed identify data ", magic_errno(set_), ":", reason != nullptr ? reason : "");
  return false;
}

}  // namespace minphp
