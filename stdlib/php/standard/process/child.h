// Child processes
//
// An engine's working folder, environment and umask are its own and not the process's, so a child is given them as it
// starts. A Command says what to run, and which descriptors the child gets under which numbers. Waiting for the child's
// end goes through the event loop, so other coroutines run meanwhile.
#pragma once

#include <sys/types.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "stdlib/io/owned_descriptor.h"

namespace minphp {

struct Command {
  static Command for_shell(std::string_view line) { return {.arguments = {"/bin/sh", "-c", std::string(line)}}; }

  struct Redirection {
    int number;  // in the child
    OwnedDescriptor descriptor;
  };

  std::vector<std::string> arguments;
  std::vector<Redirection> redirections;
  std::optional<std::string> folder;
  std::optional<std::vector<std::string>> environment;  // "NAME=value"
};

// The first is for reading. Neither is open, with errno set, if there are no descriptors left.
std::array<OwnedDescriptor, 2> make_pipe(Vm& vm);

// The path as a process in `folder` means it. An empty folder is the process's own, which has been removed.
std::string path_from(std::string_view folder, std::string_view path);

// False, with a warning, unless the host has granted processes.
bool may_start_processes(Call& call);

class ChildProcess {
 public:
  // Nothing, with errno set, if it could not be started.
  static std::optional<ChildProcess> start(Vm& vm, Command command);

  ChildProcess(ChildProcess&& other) noexcept
      : id_(other.id_), status_(std::exchange(other.status_, 0)), orphans_(std::move(other.orphans_)) {}
  // It does not wait: a child that is still running is reaped when a later one is started.
  ~ChildProcess();

  [[nodiscard]] pid_t id() const { return id_; }
  // Whether it has been reaped, after which its id may be another process's.
  [[nodiscard]] bool has_ended() const { return status_.has_value(); }
  // What waitpid() says now, or said when it ended. Nothing if it is just running.
  std::optional<int> poll(int options = 0);
  // As pclose: the exit code, or the raw status after a signal; -1 if the wait was given up.
  int wait(Vm& vm);
  // For a destructor, where no coroutine may be switched to. It keeps to the engine's time limit.
  void wait_holding_thread(Vm& vm);

 private:
  using Orphans = std::shared_ptr<std::vector<pid_t>>;

  ChildProcess(pid_t id, Orphans orphans) : id_(id), orphans_(std::move(orphans)) {}

  pid_t id_;
  std::optional<int> status_;
  Orphans orphans_;
};

}  // namespace minphp
