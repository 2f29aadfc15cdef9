// PHP's pcntl extension: its errors, its constants and its parts.
#include <sys/wait.h>

#include <array>
#include <cstring>

#include "base/platform/unix_extras.h"
#include "stdlib/php/pcntl/calls.h"

namespace minphp {
namespace pcntl {

extern const Builtins child_builtins;
extern const Builtins scheduling_builtins;
extern const Builtins signal_builtins;

namespace {

namespace number = platform::number;

struct LastError final : PlainState<LastError> {
  int number = 0;
};

std::int64_t last_error(Call& call) { return call.vm().state<LastError>().number; }
String error_text(Call& call, std::int64_t error) { return call.string(std::strerror(static_cast<int>(error))); }

bool is_granted(Call& call, bool has_grant, std::string_view what) {
  if (!has_grant) call.warning("The host does not allow this script to use ", what);
  return has_grant || fail(call, EPERM);
}

constexpr auto functions =
    builtin_table(builtin<last_error>("pcntl_get_last_error(): int"), builtin<last_error>("pcntl_errno(): int"),
                  builtin<error_text>("pcntl_strerror(int $error_code): string"));

Value first_real_time_signal(Vm& /*vm*/) { return SIGRTMIN; }
Value last_real_time_signal(Vm& /*vm*/) { return SIGRTMAX; }

// The commonest signals have their constants in the coroutine module, which every engine that has this one has too.
constexpr auto constants = builtin_table(
    constant("WNOHANG", WNOHANG), constant("WUNTRACED", WUNTRACED), constant("WCONTINUED", WCONTINUED),
    constant("WEXITED", WEXITED), constant("WSTOPPED", WSTOPPED), constant("WNOWAIT", WNOWAIT),
    constant("P_ALL", P_ALL), constant("P_PID", P_PID), constant("P_PGID", P_PGID), constant("SIGILL", SIGILL),
    constant("SIGTRAP", SIGTRAP), constant("SIGABRT", SIGABRT), constant("SIGBUS", SIGBUS), constant("SIGFPE", SIGFPE),
    constant("SIGSEGV", SIGSEGV), constant("SIGTSTP", SIGTSTP), constant("SIGTTIN", SIGTTIN),
    constant("SIGTTOU", SIGTTOU), constant("SIGURG", SIGURG), constant("SIGXCPU", SIGXCPU),
    constant("SIGXFSZ", SIGXFSZ), constant("SIGVTALRM", SIGVTALRM), constant("SIGPROF", SIGPROF),
    constant("SIGPOLL", SIGPOLL), constant("SIGSYS", SIGSYS), constant("PRIO_PGRP", PRIO_PGRP),
    constant("PRIO_USER", PRIO_USER), constant("PRIO_PROCESS", PRIO_PROCESS), constant("SIG_BLOCK", SIG_BLOCK),
    constant("SIG_UNBLOCK", SIG_UNBLOCK), constant("SIG_SETMASK", SIG_SETMASK), constant("SI_USER", SI_USER),
    constant("SI_QUEUE", SI_QUEUE), constant("SI_TIMER", SI_TIMER), constant("SI_MESGQ", SI_MESGQ),
    constant("SI_ASYNCIO", SI_ASYNCIO), constant("CLD_EXITED", CLD_EXITED), constant("CLD_KILLED", CLD_KILLED),
    constant("CLD_DUMPED", CLD_DUMPED), constant("CLD_TRAPPED", CLD_TRAPPED), constant("CLD_STOPPED", CLD_STOPPED),
    constant("CLD_CONTINUED", CLD_CONTINUED), constant("TRAP_BRKPT", TRAP_BRKPT), constant("TRAP_TRACE", TRAP_TRACE),
    constant("POLL_IN", POLL_IN), constant("POLL_OUT", POLL_OUT), constant("POLL_MSG", POLL_MSG),
    constant("POLL_ERR", POLL_ERR), constant("POLL_PRI", POLL_PRI), constant("POLL_HUP", POLL_HUP),
    constant("ILL_ILLOPC", ILL_ILLOPC), constant("ILL_ILLOPN", ILL_ILLOPN), constant("ILL_ILLADR", ILL_ILLADR),
    constant("ILL_ILLTRP", ILL_ILLTRP), constant("ILL_PRVOPC", ILL_PRVOPC), constant("ILL_PRVREG", ILL_PRVREG),
    constant("ILL_COPROC", ILL_COPROC), constant("ILL_BADSTK", ILL_BADSTK), constant("FPE_INTDIV", FPE_INTDIV),
    constant("FPE_INTOVF", FPE_INTOVF), constant("FPE_FLTDIV", FPE_FLTDIV), constant("FPE_FLTOVF", FPE_FLTOVF),
    constant("FPE_FLTUND", FPE_FLTUND), constant("FPE_FLTRES", FPE_FLTRES), constant("FPE_FLTINV", FPE_FLTINV),
    constant("FPE_FLTSUB", FPE_FLTSUB), constant("SEGV_MAPERR", SEGV_MAPERR), constant("SEGV_ACCERR", SEGV_ACCERR),
    constant("BUS_ADRALN", BUS_ADRALN), constant("BUS_ADRERR", BUS_ADRERR), constant("BUS_OBJERR", BUS_OBJERR),
    constant("SIG_IGN", 1), constant("SIG_DFL", 0), constant("SIG_ERR", -1), constant("SIGIOT", SIGABRT),
    constant("SIGCLD", SIGCHLD), constant("SIGBABY", SIGSYS), constant("SIGSTKFLT", number::stack_fault_signal),
    constant("SIGIO", number::io_signal), constant("SIGPWR", number::power_signal),
    constant("SIGRTMIN", first_real_time_signal), constant("SIGRTMAX", last_real_time_signal),
    constant("SI_KERNEL", number::sent_by_kernel), constant("SI_SIGIO", number::sent_for_io),
    constant("SI_TKILL", number::sent_to_thread), constant("PCNTL_ELIBBAD", number::bad_library_error),
    constant("PCNTL_EUSERS", number::too_many_users_error), constant("PCNTL_EINTR", EINTR),
    constant("PCNTL_ECHILD", ECHILD), constant("PCNTL_EINVAL", EINVAL), constant("PCNTL_EAGAIN", EAGAIN),
    constant("PCNTL_ESRCH", ESRCH), constant("PCNTL_EACCES", EACCES), constant("PCNTL_EPERM", EPERM),
    constant("PCNTL_ENOMEM", ENOMEM), constant("PCNTL_E2BIG", E2BIG), constant("PCNTL_EFAULT", EFAULT),
    constant("PCNTL_EIO", EIO), constant("PCNTL_EISDIR", EISDIR), constant("PCNTL_ELOOP", ELOOP),
    constant("PCNTL_EMFILE", EMFILE), constant("PCNTL_ENAMETOOLONG", ENAMETOOLONG), constant("PCNTL_ENFILE", ENFILE),
    constant("PCNTL_ENOENT", ENOENT), constant("PCNTL_ENOEXEC", ENOEXEC), constant("PCNTL_ENOTDIR", ENOTDIR),
    constant("PCNTL_ETXTBSY", ETXTBSY), constant("PCNTL_ENOSPC", ENOSPC));

constexpr Builtins builtins{.functions = functions, .constants = constants};
constexpr std::array parts{&child_builtins, &signal_builtins, &scheduling_builtins, &builtins};

}  // namespace

bool fail(Call& call, int error) {
  call.vm().state<LastError>().number = error;
  return false;
}

bool may_use_processes(Call& call) { return is_granted(call, call.vm().system.grants().processes, "processes"); }
bool may_use_signals(Call& call) { return is_granted(call, call.vm().system.grants().signals, "signals"); }

}  // namespace pcntl

extern constexpr Module pcntl_module{"pcntl", pcntl::parts};

}  // namespace minphp
