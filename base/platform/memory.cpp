#include "base/platform/memory.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdio>
#include <cstring>
#include <memory>

namespace minphp::platform {
namespace {

constexpr int read_and_write = PROT_READ | PROT_WRITE;

void* map(void* wish, std::size_t bytes, int rights, int flags) {
  void* mapping = mmap(wish, bytes, rights, flags | MAP_ANONYMOUS, -1, 0);
  return mapping != MAP_FAILED ? mapping : nullptr;
}

}  // namespace

std::size_t page_bytes() { return static_cast<std::size_t>(getpagesize()); }

bool has_room_for(std::size_t bytes) {
  void* probe = map(nullptr, bytes, read_and_write, MAP_PRIVATE);
  if (probe != nullptr) unmap(probe, bytes);
  return probe != nullptr;
}

void* map_stack(std::size_t bytes) {
  void* stack = map(nullptr, bytes, read_and_write, MAP_PRIVATE | MAP_NORESERVE | MAP_STACK);
  if (stack == nullptr) return nullptr;
  madvise(stack, bytes, MADV_NOHUGEPAGE);  // or the first call on it could take 2 MB
  if (mprotect(stack, page_bytes(), PROT_NONE) == 0) return stack;
  unmap(stack, bytes);
  return nullptr;
}

void* map_shared(std::size_t bytes) { return map(nullptr, bytes, read_and_write, MAP_SHARED | MAP_NORESERVE); }

void* map_for_code(std::size_t bytes, void* wish) {
  return map(wish, bytes, read_and_write, MAP_PRIVATE | MAP_NORESERVE);
}

void unmap(void* mapping, std::size_t bytes) { munmap(mapping, bytes); }

bool set_executable(void* first, std::size_t bytes, bool is_executable) {
  return mprotect(first, bytes, is_executable ? PROT_READ | PROT_EXEC : read_and_write) == 0;
}

int count_mappings() {
  constexpr const char* name_of_shared_memory = "/dev/zero (deleted)";
  // It has neither a file nor a name.
  constexpr const char* line_of_code = "r-xp 00000000 00:00 0 \n";
  int count = 0;
  std::FILE* list = std::fopen("/proc/self/maps", "re");
  if (list == nullptr) return count;
  for (std::array<char, PATH_MAX> line{}; std::fgets(line.data(), line.size(), list) != nullptr;) {
    if (std::strstr(line.data(), name_of_shared_memory) != nullptr || std::strstr(line.data(), line_of_code) != nullptr)
      ++count;
  }
  std::fclose(list);
  return count;
}

void prefer_huge_pages(void* block, std::size_t bytes) { madvise(block, bytes, MADV_HUGEPAGE); }

void drop_pages(void* first, std::size_t bytes) {
  // The kernel would round the length up, and so drop what lies beyond.
  const std::size_t page = page_bytes();
  if (std::align(page, page, first, bytes) != nullptr) madvise(first, bytes - (bytes % page), MADV_DONTNEED);
}

void drop_free_pages_of_malloc() { malloc_trim(0); }

std::size_t size_of_block(void* block) { return malloc_usable_size(block); }

}  // namespace minphp::platform
