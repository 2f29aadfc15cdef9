#include "stdlib/php/standard/process/child.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <charconv>
#include <csignal>

#include "base/platform/processes.h"
#include "stdlib/io/local_files.h"
#include "vm/sdk/scheduling.h"
#include "vm/sdk/system.h"

namespace minphp {
namespace {

// Children that nobody is going to wait for. Resources can outlive this state, so they share the list.
struct Unreaped final : LastingState {
  ~Unreaped() override { reap(); }
  void reap() const {
    std::erase_if(*ids, [](pid_t id) { return waitpid(id, nullptr, WNOHANG) != 0; });
  }

  std::shared_ptr<std::vector<pid_t>> ids = std::make_shared<std::vector<pid_t>>();
};

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> engine_environment(Vm& vm) {
  std::vector<std::string> variables;
  for (const auto& [name, value] : vm.system.environment()) variables.push_back(concat(name, "=", value));
  return variables;
}

// posix_spawnp() would search the process's PATH, which putenv() does not change.
std::string find_program(const std::string& name, const Command& command) {
  if (name.find('/') != std::string::npos) return name;
  std::string_view folders = "/bin:/usr/bin";
  for (const std::string& variable : *command.environment) {
    if (variable.starts_with("PATH=")) folders = std::string_view(variable).substr(5);
  }
  for (std::size_t at = 0; at <= folders.size();) {
    const std::string_view folder = folders.substr(at, folders.find(':', at) - at);
    std::string path = path_from(*command.folder, concat(folder.empty() ? "." : folder, "/", name));
    struct stat file{};
    if (stat(path.c_str(), &file) == 0 && S_ISREG(file.st_mode) && access(path.c_str(), X_OK) == 0) return path;
    at += folder.size() + 1;
  }
  return {};
}

// posix_spawn() has no way to set the umask.
void run_under_umask(Command& command, std::string& program, unsigned mask) {
  std::array<char, 4> octal{};
  std::to_chars(octal.begin(), octal.end(), mask, 8);
  command.arguments[0] = std::exchange(program, "/bin/sh");
  command.arguments.insert(command.arguments.begin(),
                           {program, "-c", concat("umask ", octal.data(), "; exec \"$@\""), "sh"});
}

// Gives 0 or an errno.
int spawn(Vm& vm, const std::string& program, Command& command, pid_t& id) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  // Without a folder the child stays in the process's, which has been removed.
  int error = command.folder->empty() ? 0 : platform::add_change_of_folder(actions, command.folder->c_str());
  // Each source is first moved above all the targets, so that none is overwritten before it has been used.
  int lowest = 3;
  for (const Command::Redirection& redirection : command.redirections)
    lowest = std::max(lowest, redirection.number + 1);
  for (int number = 0; number < 3 && !vm.system.grants().standard_streams; ++number) {
    posix_spawn_file_actions_addopen(&actions, number, "/dev/null", O_RDWR, 0);
  }
  for (auto& [number, descriptor] : command.redirections) {
    if (descriptor.get() < lowest) descriptor = duplicate(vm, descriptor.get(), lowest);
    if (error == 0) error = descriptor ? posix_spawn_file_actions_adddup2(&actions, descriptor.get(), number) : errno;
  }

  // Programs expect to end when their reader goes away, whatever this process does about it.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigaddset(&signals, SIGPIPE);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  if (error == 0) {
    error = posix_spawn(&id, program.c_str(), &actions, &attributes, pointers_to(command.arguments).data(),
                        pointers_to(*command.environment).data());
  }
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

}  // namespace

std::array<OwnedDescriptor, 2> make_pipe(Vm& vm) {
  const std::array<int, 2> ends = open_pipe(vm);
  return {OwnedDescriptor(ends[0]), OwnedDescriptor(ends[1])};
}

std::string path_from(std::string_view folder, std::string_view path) {
  return path.starts_with('/') || folder.empty() ? std::string(path) : concat(folder, "/", path);
}

bool may_start_processes(Call& call) {
  if (call.vm().system.grants().processes) return true;
  call.warning("The host does not allow this script to start processes");
  return false;
}

std::optional<ChildProcess> ChildProcess::start(Vm& vm, Command command) {
  auto& unreaped = vm.state<Unreaped>();
  unreaped.reap();
  if (!command.folder) command.folder = vm.system.working_folder();
  if (!command.environment) command.environment = engine_environment(vm);
  std::string program = find_program(command.arguments[0], command);
  if (!program.empty() && script_has_set_umask(vm)) run_under_umask(command, program, vm.system.umask);
  vm.output.flush();
  forget_file_status(vm);
  forget_paths(vm);
  pid_t id = 0;
  const int error = program.empty() ? ENOENT : spawn(vm, program, command, id);
  if (error == 0) return ChildProcess(id, unreaped.ids);
  command.redirections.clear();
  errno = error;
  return std::nullopt;
}

ChildProcess::~ChildProcess() {
  if (!poll()) orphans_->push_back(id_);
}

std::optional<int> ChildProcess::poll(int options) {
  if (status_) return status_;
  int status = 0;
  const pid_t found = waitpid(id_, &status, WNOHANG | options);
  if (found == 0) return std::nullopt;
  if (found < 0) status = -1;  // The host has reaped it, or ignores SIGCHLD.
  if (!WIFSTOPPED(status)) status_ = status;
  return status;
}

int ChildProcess::wait(Vm& vm) {
  const HookedWait hooked(vm, hook::process);
  while (!poll()) {
    if (vm.failed() || wait_for_exit(vm, id_) != Wake::Ready) return -1;
  }
  forget_file_status(vm);
  forget_paths(vm);
  return WIFEXITED(*status_) ? WEXITSTATUS(*status_) : *status_;
}

void ChildProcess::wait_holding_thread(Vm& vm) {
  constexpr long longest_pause = 20'000'000;
  for (timespec pause{.tv_nsec = 100'000}; !poll() && !vm.failed() && !vm.limits.must_stop();
       pause.tv_nsec = std::min(pause.tv_nsec * 2, longest_pause)) {
    nanosleep(&pause, nullptr);
  }
}

}  // namespace minphp
