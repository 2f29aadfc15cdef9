#include "base/platform/files.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <tuple>

namespace minphp::platform {
namespace {

constexpr off_t at_own_position = -1;

// RWF_NOWAIT is refused with EOPNOTSUPP, which is ENOTSUP already, and the calls themselves by seccomp filters with
// these. Where one of them is the descriptor's own error, the caller's second way meets it again.
ssize_t with_refusal_as_enotsup(ssize_t count) {
  if (count < 0 && (errno == ENOSYS || errno == EPERM || errno == EINVAL)) errno = ENOTSUP;
  return count;
}

}  // namespace

ssize_t read_cached(int file, std::span<char> space) {
  const iovec piece{space.data(), space.size()};
  const ssize_t count = preadv2(file, &piece, 1, at_own_position, RWF_NOWAIT);
  // Linux 5.9 and 5.10 may give 0 before the end (see BUGS in readv(2)). A plain read is the quickest check, and unlike
  // the file's size it is right for every file system. At the true end it does not wait.
  if (count == 0) return read(file, space.data(), space.size());
  return with_refusal_as_enotsup(count);
}

void load_into_cache(int file, off_t offset, std::size_t bytes) {
  readahead(file, offset, bytes);
  char first = 0;
  std::ignore = pread(file, &first, 1, offset);
}

ssize_t write_without_waiting(int descriptor, std::string_view bytes) {
  const iovec piece{const_cast<char*>(bytes.data()), bytes.size()};
  return with_refusal_as_enotsup(pwritev2(descriptor, &piece, 1, at_own_position, RWF_NOWAIT));
}

std::size_t copy_in_kernel(int from, int to, std::size_t most) {
  const ssize_t count = copy_file_range(from, nullptr, to, nullptr, most, 0);
  return count > 0 ? static_cast<std::size_t>(count) : 0;
}

ListedKind listed_kind(const dirent& entry) {
  return entry.d_type == DT_DIR ? ListedKind::Folder : entry.d_type == DT_REG ? ListedKind::File : ListedKind::Other;
}

int extended_patterns_flag() { return FNM_EXTMATCH; }

}  // namespace minphp::platform
