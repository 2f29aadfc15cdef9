// Memory by the page
//
// What malloc() cannot do: stacks with a guard, memory that a fork() leaves shared, pages for machine
// code, and advice to the kernel. A mapping is only address space at first: a page takes memory once it is
// touched, and starts as zeros. Mappings start at multiples of page_bytes(), which is up to 64 KB on AArch64.
#pragma once

#include <cstddef>

namespace minphp::platform {

std::size_t page_bytes();
// Whether the system would give the process this much more memory now.
bool has_room_for(std::size_t bytes);

// Each of these three gives null on failure, and else a mapping for unmap().
// For a stack that grows downwards. Its lowest page is a guard, whose use is a fault.
void* map_stack(std::size_t bytes);
// Readable and writable, and the same memory on both sides of a later fork(). It takes no descriptor.
void* map_shared(std::size_t bytes);
// Readable and writable, for machine code. It is at `wish` if that is free.
void* map_for_code(std::size_t bytes, void* wish);
void unmap(void* mapping, std::size_t bytes);
// The pages of map_for_code() can then be run but not written, or the other way round.
bool set_executable(void* first, std::size_t bytes, bool is_executable);
// How many shared mappings, and mappings of machine code, the process has. It is slow, and meant for finding leaks.
int count_mappings();

// A hint for a large block that will be used in full: it then takes fewer page faults.
void prefer_huge_pages(void* block, std::size_t bytes);
// The system takes back the memory behind the whole pages in this range, which may start and end anywhere. Their
// contents are lost, and the addresses stay usable.
void drop_pages(void* first, std::size_t bytes);
// The same for all the free pages that malloc() holds. It takes time in proportion to the whole process's heap.
void drop_free_pages_of_malloc();
// What a block of malloc()'s can hold, which may be more than was asked for.
std::size_t size_of_block(void* block);

}  // namespace minphp::platform
