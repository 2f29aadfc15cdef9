// What PHP's posix and pcntl extensions offer beyond POSIX. The calls fail as the system's do, with errno.
#pragma once

#include <sys/resource.h>
#include <sys/types.h>
#include <sys/utsname.h>

#include <csignal>
#include <optional>
#include <span>
#include <vector>

namespace minphp::platform {

// waitpid() and waitid(), which also tell what the child has used.
pid_t wait_with_usage(pid_t child, int& status, int options, rusage& usage);
int wait_by_id_with_usage(int kind, id_t id, siginfo_t& info, int options, rusage& usage);

std::optional<std::vector<int>> allowed_processors(pid_t process);
bool allow_processors(pid_t process, std::span<const int> processors);
int present_processor();
int processor_count();

bool join_groups_of(const char* user, gid_t first_group);
dev_t device_number(unsigned major_number, unsigned minor_number);
const char* domain_name_in(const utsname& names);

// Numbers that differ between systems. They are here, for constant tables, and unix_extras.cpp checks them.
namespace number {
inline constexpr int stack_fault_signal = 16;
inline constexpr int window_signal = 28;
inline constexpr int io_signal = 29;
inline constexpr int power_signal = 30;
inline constexpr int sent_by_kernel = 128;
inline constexpr int sent_for_io = -5;
inline constexpr int sent_to_thread = -6;
inline constexpr int bad_library_error = 80;
inline constexpr int too_many_users_error = 87;
inline constexpr int resident_limit = 5;
inline constexpr int processes_limit = 6;
inline constexpr int locked_memory_limit = 8;
inline constexpr int locks_limit = 10;
inline constexpr int pending_signals_limit = 11;
inline constexpr int message_queue_limit = 12;
inline constexpr int nice_limit = 13;
inline constexpr int real_time_priority_limit = 14;
inline constexpr int real_time_limit = 15;
}  // namespace number

}  // namespace minphp::platform
