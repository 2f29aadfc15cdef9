// Forking, replacing the process, and waiting for children.
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

#include "base/platform/unix_extras.h"
#include "stdlib/io/local_files.h"
#include "stdlib/php/pcntl/calls.h"
#include "stdlib/php/pcntl/signal_handlers.h"
#include "stdlib/support/arguments.h"
#include "stdlib/support/resource_usage.h"

namespace minphp::pcntl {
namespace {

std::int64_t fork_process(Call& call) {
  Vm& vm = call.vm();
  if (!may_use_processes(call)) return -1;
  vm.output.flush();
  if (vm.failed()) return -1;
  const pid_t child = fork();
  if (child == 0) vm.notice_fork();
  if (child >= 0) return child;
  const int error = errno;
  fail(call, error);
  call.warning("Error ", error, ": ", std::strerror(error));
  return -1;
}

// Runs `ask`, which takes the options of a wait and gives the child that it has news of, 0 or -1.
template <typename Ask>
pid_t wait_for_child(Call& call, std::int64_t flags, Ask ask) {
  Vm& vm = call.vm();
  if (!may_use_processes(call)) return -1;
  const auto options = static_cast<int>(flags);
  pid_t child = -1;
  int error = EINTR;
  const auto has_news = [&](int more_options) {
    child = ask(options | more_options);
    if (child < 0) error = errno;
    return child != 0;
  };
  vm.output.flush();
  if ((options & WNOHANG) != 0 || may_block(vm)) {
    has_news(0);
  } else {
    const auto* handlers = vm.states.find<SignalHandlers>();
    const bool is_interruptible = handlers != nullptr && handlers->interrupts_calls();
    if (wait_until(vm, never, is_interruptible, [&] { return has_news(WNOHANG); }) != Wake::Ready) child = -1;
  }
  if (child < 0) fail(call, error);
  forget_file_status(vm);
  forget_paths(vm);
  return child;
}

void give_usage(Call& call, Reference* out, pid_t child, const rusage& usage) {
  if (out != nullptr && !call.failed())
    assign(call.vm(), *out, child > 0 ? usage_as_array(call.heap(), usage) : Array());
}

Result<std::int64_t> wait_by_process(Call& call, std::int64_t process, Reference& status_out, std::int64_t flags,
                                     Reference* usage_out) {
  if (!std::in_range<pid_t>(process)) return call.value_error(1, "must be between ", INT32_MIN, " and ", INT32_MAX);
  int status = 0;
  rusage usage{};
  const pid_t child = wait_for_child(call, flags, [&](int options) {
    return platform::wait_with_usage(static_cast<pid_t>(process), status, options, usage);
  });
  give_usage(call, usage_out, child, usage);
  if (!call.failed()) assign(call.vm(), status_out, status);
  return child;
}

Result<std::int64_t> wait_for_any(Call& call, Reference& status, std::int64_t flags, Reference* usage) {
  return wait_by_process(call, -1, status, flags, usage);
}

bool wait_by_id(Call& call, std::int64_t kind, std::optional<std::int64_t> id, Reference* info_out, std::int64_t flags,
                Reference* usage_out) {
  siginfo_t info{};
  rusage usage{};
  const pid_t child = wait_for_child(call, flags, [&](int options) {
    const auto number = static_cast<id_t>(id.value_or(0));
    return platform::wait_by_id_with_usage(static_cast<int>(kind), number, info, options, usage) < 0 ? -1 : info.si_pid;
  });
  give_usage(call, usage_out, child, usage);
  if (child > 0 && info_out != nullptr && !call.failed()) assign(call.vm(), *info_out, described(call.heap(), info));
  return child >= 0;
}

bool has_exited(Call& /*call*/, std::int64_t status) { return WIFEXITED(status); }
bool has_stopped(Call& /*call*/, std::int64_t status) { return WIFSTOPPED(status); }
bool has_continued(Call& /*call*/, std::int64_t status) { return WIFCONTINUED(status); }
bool was_killed(Call& /*call*/, std::int64_t status) { return WIFSIGNALED(status); }
std::int64_t exit_code(Call& /*call*/, std::int64_t status) { return WEXITSTATUS(status); }
std::int64_t killing_signal(Call& /*call*/, std::int64_t status) { return WTERMSIG(status); }
std::int64_t stopping_signal(Call& /*call*/, std::int64_t status) { return WSTOPSIG(status); }

// The arguments or the variables of a program.
class TextList {
 public:
  void add(Call& call, std::string_view text) {
    if (call.heap().admit(text.size())) texts_.push_back(call.string(text));
  }
  [[nodiscard]] std::vector<char*> pointers() const {
    std::vector<char*> all;
    all.reserve(texts_.size() + 1);
    for (const String& text : texts_) all.push_back(text->data());
    all.push_back(nullptr);
    return all;
  }

 private:
  std::vector<String> texts_;
};

// Empty after a failure.
std::string checked_text(Call& call, std::size_t argument, std::string_view what, const Value& value) {
  const String text = call.failed() ? String() : to_string(call.vm(), value.dereferenced());
  if (call.failed()) return {};
  if (until_nul(text).size() != text.size()) call.value_error(argument, what, " must not contain null bytes");
  return std::string(text.view());
}

bool replace_process(Call& call, const String& path, const Array& given_arguments, const Array& given_variables) {
  Vm& vm = call.vm();
  if (!path_argument(call, 1, path)) return false;
  TextList arguments;
  TextList variables;
  arguments.add(call, path);
  for (const auto [key, value] : given_arguments)
    arguments.add(call, checked_text(call, 2, "individual argument", value));
  for (const auto [key, value] : given_variables) {
    const std::string name = checked_text(call, 3, "name for environment variable", key.to_value());
    variables.add(call, concat(name, "=", checked_text(call, 3, "value for environment variable", value)));
  }
  if (call.argument_count() < 3) {
    for (const auto& [name, value] : vm.system.environment()) variables.add(call, concat(name, "=", value));
  }
  vm.output.flush();
  if (call.failed() || !may_use_processes(call)) return false;

  // The engine's folder and umask are not the process's, until now.
  const OwnedDescriptor old_folder(open(".", O_RDONLY | O_CLOEXEC));
  const mode_t old_mask = umask(current_umask(vm));
  const std::string& folder = vm.system.working_folder();
  if (folder.empty() || chdir(folder.c_str()) == 0)
    execve(path.c_str(), arguments.pointers().data(), variables.pointers().data());
  const int error = errno;
  umask(old_mask);
  if (old_folder) std::ignore = fchdir(old_folder.get());
  call.warning("Error has occurred: (errno ", error, ") ", std::strerror(error));
  return fail(call, error);
}

constexpr auto functions = builtin_table(
    builtin<fork_process>("pcntl_fork(): int"),
    builtin<wait_by_process>("pcntl_waitpid(int $process_id, &$status, int $flags = 0, &$resource_usage = []): int"),
    builtin<wait_by_id>("pcntl_waitid(int $idtype = P_ALL, ?int $id = null, &$info = [], int $flags = WEXITED, "
                        "&$resource_usage = []): bool"),
    builtin<wait_for_any>("pcntl_wait(&$status, int $flags = 0, &$resource_usage = []): int"),
    builtin<has_exited>("pcntl_wifexited(int $status): bool"),
    builtin<has_stopped>("pcntl_wifstopped(int $status): bool"),
    builtin<has_continued>("pcntl_wifcontinued(int $status): bool"),
    builtin<was_killed>("pcntl_wifsignaled(int $status): bool"),
    builtin<exit_code>("pcntl_wexitstatus(int $status): int|false"),
    builtin<killing_signal>("pcntl_wtermsig(int $status): int|false"),
    builtin<stopping_signal>("pcntl_wstopsig(int $status): int|false"),
    builtin<replace_process>("pcntl_exec(string $path, array $args = [], array $env_vars = []): false"));

}  // namespace

extern constexpr Builtins child_builtins{.functions = functions};

}  // namespace minphp::pcntl
