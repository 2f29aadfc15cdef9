#include "base/platform/unix_extras.h"

#include <grp.h>
#include <sched.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>

namespace minphp::platform {

static_assert(number::stack_fault_signal == SIGSTKFLT && number::window_signal == SIGWINCH &&
              number::io_signal == SIGIO && number::power_signal == SIGPWR);
static_assert(number::sent_by_kernel == SI_KERNEL && number::sent_for_io == SI_SIGIO &&
              number::sent_to_thread == SI_TKILL);
static_assert(number::bad_library_error == ELIBBAD && number::too_many_users_error == EUSERS);
static_assert(number::resident_limit == RLIMIT_RSS && number::processes_limit == RLIMIT_NPROC &&
              number::locked_memory_limit == RLIMIT_MEMLOCK && number::locks_limit == RLIMIT_LOCKS &&
              number::pending_signals_limit == RLIMIT_SIGPENDING && number::message_queue_limit == RLIMIT_MSGQUEUE &&
              number::nice_limit == RLIMIT_NICE && number::real_time_priority_limit == RLIMIT_RTPRIO &&
              number::real_time_limit == RLIMIT_RTTIME);

pid_t wait_with_usage(pid_t child, int& status, int options, rusage& usage) {
  return wait4(child, &status, options, &usage);
}

int wait_by_id_with_usage(int kind, id_t id, siginfo_t& info, int options, rusage& usage) {
  return static_cast<int>(syscall(SYS_waitid, kind, id, &info, options, &usage));
}

std::optional<std::vector<int>> allowed_processors(pid_t process) {
  cpu_set_t set{};
  if (sched_getaffinity(process, sizeof(set), &set) != 0) return std::nullopt;
  std::vector<int> processors;
  for (int processor = 0; processor < CPU_SETSIZE; ++processor) {
    if (CPU_ISSET(processor, &set)) processors.push_back(processor);
  }
  return processors;
}

bool allow_processors(pid_t process, std::span<const int> processors) {
  cpu_set_t set{};
  for (const int processor : processors) CPU_SET(processor, &set);
  return sched_setaffinity(process, sizeof(set), &set) == 0;
}

int present_processor() { return sched_getcpu(); }
int processor_count() { return static_cast<int>(sysconf(_SC_NPROCESSORS_CONF)); }

bool join_groups_of(const char* user, gid_t first_group) { return initgroups(user, first_group) == 0; }
dev_t device_number(unsigned major_number, unsigned minor_number) { return makedev(major_number, minor_number); }
const char* domain_name_in(const utsname& names) { return &names.domainname[0]; }

}  // namespace minphp::platform
