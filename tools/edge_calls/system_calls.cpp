#include "tools/edge_calls/system_calls.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <future>
#include <string_view>
#include <thread>
#include <vector>

namespace edge_calls {
namespace {

struct SystemCall {
  int number;
  const char* name;
  int path_argument = -1;
};

#define MINPHP_CALL(name, ...) \
  SystemCall { SYS_##name, #name __VA_OPT__(, ) __VA_ARGS__ }
// clang-format off
constexpr std::array watched{
    MINPHP_CALL(openat, 1), MINPHP_CALL(newfstatat, 1), MINPHP_CALL(statx, 1), MINPHP_CALL(statfs, 0),
    MINPHP_CALL(faccessat, 1), MINPHP_CALL(faccessat2, 1), MINPHP_CALL(readlinkat, 1), MINPHP_CALL(chdir, 0),
    MINPHP_CALL(mkdirat, 1), MINPHP_CALL(mknodat, 1), MINPHP_CALL(unlinkat, 1), MINPHP_CALL(renameat2, 1),
    MINPHP_CALL(linkat, 1), MINPHP_CALL(symlinkat, 2), MINPHP_CALL(fchmodat, 1), MINPHP_CALL(fchownat, 1),
    MINPHP_CALL(utimensat, 1), MINPHP_CALL(truncate, 0), MINPHP_CALL(umask),
    MINPHP_CALL(socket), MINPHP_CALL(socketpair), MINPHP_CALL(connect), MINPHP_CALL(bind),
    MINPHP_CALL(clone), MINPHP_CALL(clone3), MINPHP_CALL(execve, 0), MINPHP_CALL(kill), MINPHP_CALL(setpriority),
#ifdef SYS_open  // newer processors have only the forms above
    MINPHP_CALL(open, 0), MINPHP_CALL(creat, 0), MINPHP_CALL(stat, 0), MINPHP_CALL(lstat, 0), MINPHP_CALL(access, 0),
    MINPHP_CALL(readlink, 0), MINPHP_CALL(mkdir, 0), MINPHP_CALL(rmdir, 0), MINPHP_CALL(unlink, 0),
    MINPHP_CALL(rename, 0), MINPHP_CALL(renameat, 1), MINPHP_CALL(link, 0), MINPHP_CALL(symlink, 1),
    MINPHP_CALL(chmod, 0), MINPHP_CALL(chown, 0), MINPHP_CALL(lchown, 0), MINPHP_CALL(fork), MINPHP_CALL(vfork),
#endif
};
// clang-format on
#undef MINPHP_CALL

// What the engine and its libraries read for themselves, whatever a script says. An empty path stands for a descriptor.
bool needs_no_grant(std::string_view path) {
  constexpr std::string_view own[] = {
      "/usr/share/zoneinfo/",  "/etc/localtime",       "/proc/",          "/sys/", "/etc/magic",
      "/usr/share/misc/magic", "/usr/lib/ssl/openssl", "/etc/ssl/openssl"};
  const bool is_converter = path.starts_with("/usr/lib/") && path.find("/gconv/") != std::string_view::npos;
  const bool is_own = std::ranges::any_of(own, [&](std::string_view start) { return path.starts_with(start); });
  return path.empty() || (path.find("..") == std::string_view::npos && (is_own || is_converter));
}

// From the caller's memory.
bool read_argument(const seccomp_notif& request, int number, void* into, std::size_t size) {
  const iovec here{into, size};
  const iovec there{reinterpret_cast<void*>(request.data.args[number]), size};
  return process_vm_readv(static_cast<pid_t>(request.pid), &here, 1, &there, 1, 0) > 0;
}

bool starts_thread(const seccomp_notif& request) {
  std::uint64_t flags = request.data.nr == SYS_clone ? request.data.args[0] : 0;
  if (request.data.nr == SYS_clone3) read_argument(request, 0, &flags, sizeof flags);
  return (flags & CLONE_THREAD) != 0;
}

bool allows(Watch& watch, const seccomp_notif& request) {
  if (!watch.is_on || (watch.allows_threads && starts_thread(request))) return true;
  if (request.data.nr == watch.allowed_call) return true;
  const SystemCall& call = *std::ranges::find(watched, request.data.nr, &SystemCall::number);
  std::array<char, 128> path{};
  if (call.path_argument >= 0 && read_argument(request, call.path_argument, path.data(), path.size() - 1) &&
      needs_no_grant(path.data())) {
    return true;
  }
  if (watch.attempt[0] == 0)
    std::snprintf(watch.attempt.data(), watch.attempt.size(), "%s(%s)", call.name, path.data());
  return false;
}

// It must not allocate: fork() waits for its answer while holding the allocator's locks.
void answer_requests(Watch& watch, int listener) {
  for (;;) {
    seccomp_notif request{};
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &request) != 0) continue;  // the caller has died meanwhile
    const bool is_allowed = allows(watch, request);
    seccomp_notif_resp answer{.id = request.id, .val = 0, .error = is_allowed ? 0 : -EPERM, .flags = 0};
    if (is_allowed) answer.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &answer);
  }
}

// For the calling thread and its children.
int install_filter() {
  std::vector<sock_filter> filter{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  for (const SystemCall& call : watched) {
    filter.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, static_cast<unsigned>(call.number), 0, 1));
    filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF));
  }
  filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  const sock_fprog program{static_cast<unsigned short>(filter.size()), filter.data()};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  return static_cast<int>(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &program));
}

}  // namespace

bool watch_system_calls(Watch& watch) {
  // The thread comes first, so that the filter does not bind it.
  std::promise<int> listener;
  std::thread([&watch, coming = listener.get_future()]() mutable {
    if (const int descriptor = coming.get(); descriptor >= 0) answer_requests(watch, descriptor);
  }).detach();
  listener.set_value(install_filter());

  watch.is_on = true;
  const bool is_refused = socket(AF_UNIX, SOCK_STREAM, 0) < 0 && watch.attempt[0] != 0;
  watch.is_on = false;
  watch.attempt = {};
  return is_refused;
}

}  // namespace edge_calls
