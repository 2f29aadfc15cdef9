// Reading and writing without holding up the thread
//
// O_NONBLOCK is of no use for two things. A file ignores it, and waits for the disk. And on a pipe it would also change
// the other processes that share the pipe. Some kernels can instead be asked, for one call, not to wait. Whether they
// can depends on their version, the file system, the kind of descriptor and the sandbox that the process is in, so
// every caller needs a second way, which it takes on ENOTSUP. That answer does not change for a descriptor.
#pragma once

#include <dirent.h>
#include <sys/types.h>

#include <cstddef>
#include <span>
#include <string_view>

namespace minphp::platform {

// As read(), of the bytes that the kernel has in memory. EAGAIN if the next ones must come from the disk. A short count
// says nothing of where the file ends; 0 is the end.
ssize_t read_cached(int file, std::span<char> space);
// Has the kernel fetch a part of the file, and waits for its first byte. The file's position stays.
void load_into_cache(int file, off_t offset, std::size_t bytes);
// As write(), of as much as fits now. EAGAIN if nothing does.
ssize_t write_without_waiting(int descriptor, std::string_view bytes);

// Copies up to `most` bytes from one file's position to the other's, inside the kernel. It gives 0 if it cannot, for
// whatever reason, so the caller finishes by read() and write(), which find the end or the error.
std::size_t copy_in_kernel(int from, int to, std::size_t most);

enum class ListedKind : char { Other, Folder, File };
// What a folder's listing says that the entry is. Other for a link, and where the listing does not say.
ListedKind listed_kind(const dirent& entry);

// The flag, if any, with which the C library's fnmatch() takes patterns that can cost exponential time.
int extended_patterns_flag();

}  // namespace minphp::platform
