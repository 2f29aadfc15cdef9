#include "cli/process.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <ctime>

#include "base/platform/descriptors.h"

namespace cli {
namespace {

// A reader that takes nothing must not keep the process alive.
constexpr long grace_nanoseconds = 500'000'000;

// A signal handler has no other way to these.
std::atomic<minphp::Engine*> rescued_engine;
pthread_t engine_thread;
volatile std::sig_atomic_t ending_signal = 0;

void write_and_end(std::string_view bytes) {
  pollfd output{.fd = STDOUT_FILENO, .events = POLLOUT};
  while (!bytes.empty() && poll(&output, 1, -1) != 0) {
    const ssize_t count = write(output.fd, bytes.data(), bytes.size());
    if (count < 0 && errno != EAGAIN && errno != EINTR) break;
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  std::raise(ending_signal);
}

void repeat_after_grace(int number) {
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = number;
  const itimerspec once{.it_value = {.tv_nsec = grace_nanoseconds}};
  timer_t timer{};
  if (timer_create(CLOCK_MONOTONIC, &event, &timer) != 0 || timer_settime(timer, 0, &once, nullptr) != 0) {
    std::raise(number);
  }
}

void end_by_signal(int number) {
  const int error = errno;
  if (pthread_equal(pthread_self(), engine_thread) == 0) {
    pthread_kill(engine_thread, number);
  } else {
    // A second signal ends the process at once.
    std::signal(number, SIG_DFL);
    minphp::Engine* engine = rescued_engine.exchange(nullptr);
    ending_signal = number;
    if (engine == nullptr) {
      std::raise(number);
    } else {
      repeat_after_grace(number);
      engine->surrender_output(write_and_end);
    }
  }
  errno = error;
}

}  // namespace

void reserve_standard_descriptors() {
  std::array<pollfd, 3> standard{{{.fd = STDIN_FILENO}, {.fd = STDOUT_FILENO}, {.fd = STDERR_FILENO}}};
  poll(standard.data(), standard.size(), 0);
  for (const pollfd& each : standard) {
    // A new descriptor takes the lowest free number. Child processes are to inherit this one.
    if ((each.revents & POLLNVAL) != 0) fcntl(minphp::platform::open_placeholder(), F_SETFD, 0);
  }
}

OutputRescue::OutputRescue(minphp::Engine& engine) {
  engine_thread = pthread_self();
  rescued_engine = &engine;
  struct sigaction rescue{};
  rescue.sa_handler = end_by_signal;
  rescue.sa_flags = SA_NODEFER | SA_RESTART;
  for (const int number : {SIGTERM, SIGINT, SIGHUP}) {
    // One that is ignored, as under nohup, stays so.
    struct sigaction inherited{};
    sigaction(number, nullptr, &inherited);
    if (inherited.sa_handler == SIG_DFL) sigaction(number, &rescue, nullptr);
  }
}

OutputRescue::~OutputRescue() { rescued_engine = nullptr; }

}  // namespace cli
