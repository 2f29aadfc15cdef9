// Making descriptors, and the table that holds them
//
// Another thread may start a program at any moment, so a descriptor must be marked close-on-exec by the very call that
// makes it. The functions here and in sockets.h do that. As the system's calls do, they give -1 or false on failure,
// and set errno.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

namespace minphp::platform {

// The first end is for reading.
bool open_pipe(std::array<int, 2>& ends);
// Makes `number` a copy of `descriptor`, and closes what it was, in one step.
bool replace_descriptor(int number, int descriptor);
// A descriptor that only keeps its number taken: reading and writing fail with EBADF, as if it were closed.
int open_placeholder();
// The width of the terminal that the descriptor leads to, if it does.
std::optional<int> terminal_columns(int descriptor);

// Whether the process has as many descriptors open as it may.
bool is_out_of_descriptors();
// Gives the calling thread a table of its own, with room in it. The thread must not use any descriptor that was open
// before, but for the standard three. It cannot go back, so this is for a short-lived thread. If the system refuses,
// the thread goes on sharing the process's table.
void use_own_descriptor_table();
// Each open descriptor, with what it leads to. It is slow, and meant for finding leaks.
std::map<int, std::string> list_descriptors();

}  // namespace minphp::platform
