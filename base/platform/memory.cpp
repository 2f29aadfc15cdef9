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

void* map_executable_view(void* shared, std::size_t bytes, void* wish) {
  void* view = map(wish, bytes, PROT_NONE, MAP_PRIVATE | MAP_NORESERVE);
  if (view == nullptr) return nullptr;
  if (redirect_mapping(view, shared, bytes) && mprotect(view, bytes, PROT_READ | PROT_EXEC) == 0) return view;
  unmap(view, bytes);
  return nullptr;
}

void unmap(void* mapping, std::size_t bytes) { munmap(mapping, bytes); }

bool redirect_mapping(void* target, void* source, std::size_t bytes) {
  // With an old size of 0, this maps the same pages a second time.
  return mremap(source, 0, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, target) != MAP_FAILED;
}

int count_shared_mappings() {
  constexpr const char* name_of_shared_memory = "/dev/zero (deleted)";
  int count = 0;
  std::FILE* list = std::fopen("/proc/self/maps", "re");
  if (list == nullptr) return count;
  for (std::array<char, PATH_MAX> line{}; std::fgets(line.data(), line.size(), list) != nullptr;) {
    if (std::strstr(line.data(), name_of_shared_memory) != nullptr) ++count;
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

}  // namespace minphp::platform
