// Keeping signals from the calling thread for a moment. The host's handlers are not the engine's to change.
#pragma once

#include <pthread.h>
#include <sys/types.h>

#include <cerrno>
#include <csignal>
#include <ctime>

namespace minphp::platform {

// While it lives, the thread takes no signal. A thread that is started meanwhile never does.
class BlockedSignals {
 public:
  BlockedSignals() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before_);
  }
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;
  ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

// Gives what `write` does, with its errno. If that meets a closed pipe, the signal does not end the host.
template <typename Write>
ssize_t with_sigpipe_blocked(Write write) {
  sigset_t sigpipe;
  sigset_t before;
  sigemptyset(&sigpipe);
  sigaddset(&sigpipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &sigpipe, &before);
  const ssize_t count = write();
  const int error = errno;
  const timespec at_once{};
  sigtimedwait(&sigpipe, nullptr, &at_once);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  errno = error;
  return count;
}

}  // namespace minphp::platform
