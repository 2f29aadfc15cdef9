#include "vm/scheduling/signals.h"

#include <algorithm>
#include <array>
#include <atomic>

#include "vm/engine/host.h"
#include "vm/scheduling/reactor.h"
#include "vm/scheduling/signal_watch.h"
#include "vm/scheduling/stack_reports.h"

namespace minphp {
namespace {

using Handler = void (*)(int, siginfo_t*, void*);

struct Loan {
  int borrowers = 0;
  Handler handler = nullptr;
  struct sigaction hosts_action{};
};

constinit std::array<Loan, NSIG> loans{};  // under process_mutex()
constinit std::array<std::atomic<std::uint32_t>, NSIG> arrivals{};

void count_arrival(int number, siginfo_t* /*info*/, void* /*context*/) { ++arrivals[number]; }

struct sigaction action_for(int number) {
  struct sigaction action{};
  sigaction(number, nullptr, &action);
  return action;
}

bool host_handles(int number) {
  const std::scoped_lock lock(process_mutex());
  const struct sigaction action = loans[number].borrowers > 0 ? loans[number].hosts_action : action_for(number);
  return action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
}

}  // namespace

bool borrow_signal(int number, Handler handler) {
  const std::scoped_lock lock(process_mutex());
  Loan& loan = loans[number];
  if (loan.borrowers == 0) {
    struct sigaction action{};
    action.sa_sigaction = loan.handler = handler;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    if (sigaction(number, &action, &loan.hosts_action) != 0) return false;
  }
  ++loan.borrowers;
  return true;
}

void return_signal(int number) {
  const std::scoped_lock lock(process_mutex());
  Loan& loan = loans[number];
  if (--loan.borrowers == 0 && action_for(number).sa_sigaction == loan.handler) {
    sigaction(number, &loan.hosts_action, nullptr);
  }
}

Signals::~Signals() {
  for (const std::unique_ptr<Signal>& signal : signals_) {
    if (signal->users > 0) return_signal(signal->number);
  }
}

Signals::Signal& Signals::signal_for(int number) {
  for (const std::unique_ptr<Signal>& signal : signals_) {
    if (signal->number == number) return *signal;
  }
  Signal& signal = *signals_.emplace_back(std::make_unique<Signal>());
  signal.number = number;
  return signal;
}

WaitList* Signals::catch_signal(int number) {
  if (number <= 0 || number >= NSIG) return nullptr;
  Signal& signal = signal_for(number);
  if (signal.users == 0) {
    signal.arrivals_seen = arrivals[number];
    if (!borrow_signal(number, count_arrival)) return nullptr;
  }
  ++signal.users;
  return &signal.waiters;
}

void Signals::release(int number) {
  if (--signal_for(number).users == 0) return_signal(number);
}

void Signals::notify(int number, EventListener* listener) {
  if (listener != nullptr && catch_signal(number) == nullptr) return;
  if (std::exchange(signal_for(number).listener, listener) != nullptr) release(number);
}

int Signals::latest_among(std::span<const int> numbers) {
  return std::ranges::max(numbers, {}, [this](int number) { return signal_for(number).arrived_at; });
}

bool Signals::is_in_use() const {
  return std::ranges::any_of(signals_, [](const std::unique_ptr<Signal>& signal) { return signal->users > 0; });
}

void Signals::report_stacks_on_quit(bool is_on) {
  if (is_on == reports_stacks_) return;
  if (!is_on) release(SIGQUIT);
  reports_stacks_ = is_on && !host_handles(SIGQUIT) && catch_signal(SIGQUIT) != nullptr;
}

bool Signals::deliver(Loop& loop) {
  auto* const watch = loop.vm().states.find<SignalWatch>();
  bool has_arrived = watch != nullptr && watch->interrupt_sleep(loop);
  bool must_report = false;
  for (const std::unique_ptr<Signal>& signal : signals_) {
    if (signal->users == 0) continue;
    const std::uint32_t count = arrivals[signal->number];
    if (std::exchange(signal->arrivals_seen, count) == count) continue;
    has_arrived = true;
    must_report = must_report || (reports_stacks_ && signal->number == SIGQUIT && signal->waiters.empty());
    signal->arrived_at = monotonic_nanoseconds();
    if (signal->listener != nullptr) signal->listener->happened(POLLIN);
    signal->waiters.wake_all();
  }
  if (must_report) loop.vm().host.write_log(describe_strands(loop));
  return has_arrived;
}

}  // namespace minphp
