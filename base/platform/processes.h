// This process and its children
//
// POSIX tells of a child's end by SIGCHLD, and of the umask only by changing it. Both belong to the whole process, so a
// library cannot use them. These functions leave the process as it is.
#pragma once

#include <spawn.h>
#include <sys/types.h>

#include <optional>
#include <string>

namespace minphp::platform {

// The absolute path of the running program. Empty if the system does not tell.
std::string program_path();
// It needs a free descriptor.
std::optional<mode_t> read_umask();

// Adds a change of the working folder to what posix_spawn() does in the child. It gives 0 or an errno.
int add_change_of_folder(posix_spawn_file_actions_t& actions, const char* folder);
// For a child of fork(): has it killed when the thread that forked it ends. False if `parent` has gone already.
bool end_with_parent(pid_t parent);

// Neither of these reaps the child.
// A descriptor, closed on exec, that is readable once the child has ended. -1 if there is none to be had, as on older
// kernels and in some containers: the caller then asks has_ended() from time to time.
int open_exit_notice(pid_t child);
// Whether waitpid() would return at once.
bool has_ended(pid_t child);

}  // namespace minphp::platform
