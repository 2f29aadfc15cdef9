#include "stdlib/php/pcntl/signal_handlers.h"

#include <pthread.h>

#include <atomic>
#include <cstring>

#include "stdlib/php/pcntl/calls.h"

namespace minphp::pcntl {
namespace {

// One signal. A handler on any thread may be writing it.
struct Arrival {
  // The start of a siginfo_t, which has all that scripts see.
  using Words = std::array<std::uint64_t, 6>;

  std::atomic<std::uint64_t> ordinal;  // from 1, once the words are whole
  std::array<std::atomic<std::uint64_t>, std::tuple_size_v<Words>> words;
};

// An engine that falls further behind loses the oldest, as PHP loses the newest after 64.
constinit std::array<Arrival, 256> arrivals{};
constinit std::atomic<std::uint64_t> arrival_count{0};

// The engine that has last asked for asynchronous signals, and its thread.
constinit std::atomic<Vm*> hurried_engine{nullptr};
constinit std::atomic<pthread_t> hurried_thread{};

void bring_safe_point(Vm& vm) {
  vm.housekeeping.ask();
  vm.limits.end_budget();
}

void note_arrival(int number, siginfo_t* info, void* /*context*/) {
  // After a fault, to return would be to fault again.
  if (info->si_code > 0 && (number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGFPE)) {
    std::signal(number, SIG_DFL);
    return;
  }
  Arrival::Words words{};
  std::memcpy(words.data(), info, sizeof(words));
  const std::uint64_t index = arrival_count++;
  Arrival& arrival = arrivals[index % arrivals.size()];
  arrival.ordinal = 0;
  for (std::size_t at = 0; at < words.size(); ++at) arrival.words[at] = words[at];
  arrival.ordinal = index + 1;
  // The engine's fields are its own thread's. If the interrupted code overwrites the budget, the next safe point
  // serves.
  Vm* const engine = hurried_engine;
  if (engine != nullptr && pthread_equal(pthread_self(), hurried_thread) != 0) bring_safe_point(*engine);
}

std::optional<siginfo_t> arrival_at(std::uint64_t index) {
  const Arrival& arrival = arrivals[index % arrivals.size()];
  if (arrival.ordinal != index + 1) return std::nullopt;
  Arrival::Words words{};
  for (std::size_t at = 0; at < words.size(); ++at) words[at] = arrival.words[at];
  siginfo_t info{};
  std::memcpy(&info, words.data(), sizeof(words));
  return info;
}

}  // namespace

SignalHandlers::SignalHandlers(Vm& vm) : vm_(vm), read_up_to_(arrival_count) {
  vm.state<SignalWatch>().arrivals = &arrival_count;
  if (Function* on_tick = vm.registry.find_function("pcntl_signal_dispatch")) {
    vm.state<TickHandlers>().add(Callable(*on_tick), Array());
  }
}

SignalHandlers::~SignalHandlers() {
  set_asynchronous(false);
  for (int number = 1; number < NSIG; ++number) {
    if (const auto& action = handlers_[number].hosts_action) sigaction(number, &*action, nullptr);
  }
  if (hosts_mask_ && pthread_equal(pthread_self(), masked_thread_) != 0)
    pthread_sigmask(SIG_SETMASK, &*hosts_mask_, nullptr);
}

bool SignalHandlers::set(int number, Value given, Callable callable, bool restarts_calls) {
  struct sigaction action{};
  action.sa_flags = restarts_calls ? SA_RESTART : 0;
  if (callable) {
    action.sa_sigaction = note_arrival;
    action.sa_flags |= SA_SIGINFO;
    sigfillset(&action.sa_mask);
  } else {
    action.sa_handler = given.as_int() == Ignore ? SIG_IGN : SIG_DFL;
  }
  struct sigaction before{};
  if (sigaction(number, &action, &before) != 0) return false;
  // PHP lets the signal through, too.
  sigset_t just_this{};
  sigemptyset(&just_this);
  sigaddset(&just_this, number);
  keep_hosts_mask();
  pthread_sigmask(SIG_UNBLOCK, &just_this, nullptr);

  Handler& handler = handlers_[number];
  // The old handler's destructors run once the new one is in place.
  const Handler old = std::exchange(
      handler, {std::move(given), std::move(callable), restarts_calls, handler.hosts_action.value_or(before)});
  return true;
}

bool SignalHandlers::interrupts_calls() const {
  return std::ranges::any_of(handlers_, [](const Handler& each) { return each.callable && !each.restarts_calls; });
}

void SignalHandlers::set_asynchronous(bool is_on) {
  is_asynchronous_ = is_on;
  if (is_on) {
    hurried_engine = nullptr;
    hurried_thread = pthread_self();
    hurried_engine = &vm_;
  } else {
    Vm* own = &vm_;
    hurried_engine.compare_exchange_strong(own, nullptr);
  }
}

void SignalHandlers::dispatch() {
  if (read_up_to_ == arrival_count || std::exchange(is_dispatching_, true)) return;
  // What arrives meanwhile is for the next time, so that a handler which sends its own signal cannot hold the script.
  const std::uint64_t end = arrival_count;
  read_up_to_ = std::max(read_up_to_, end - std::min<std::uint64_t>(end, arrivals.size()));
  ++vm_.coroutines.switch_blockers;
  while (read_up_to_ < end && !vm_.failed()) {
    const std::optional<siginfo_t> info = arrival_at(read_up_to_);
    if (!info) break;
    ++read_up_to_;
    if (const Callable callable = handlers_[info->si_signo].callable) {
      callable.call(vm_, {info->si_signo, described(vm_.heap, *info)});
    }
  }
  --vm_.coroutines.switch_blockers;
  is_dispatching_ = false;
  if (is_asynchronous_ && read_up_to_ < arrival_count) bring_safe_point(vm_);
}

void SignalHandlers::keep_hosts_mask() {
  if (hosts_mask_) return;
  masked_thread_ = pthread_self();
  pthread_sigmask(SIG_BLOCK, nullptr, &hosts_mask_.emplace());
}

void SignalHandlers::keep_house(Vm& vm) {
  if (!is_asynchronous_ || read_up_to_ == arrival_count) return;
  if (vm.failed() || vm.destructors.are_postponed) {
    vm.housekeeping.ask();
  } else {
    dispatch();
  }
}

Array described(Heap& heap, const siginfo_t& info) {
  Array array = Array::hash(heap);
  array->set_text("signo", info.si_signo);
  array->set_text("errno", info.si_errno);
  array->set_text("code", info.si_code);
  const int number = info.si_signo;
  if (number == SIGCHLD) {
    array->set_text("status", info.si_status);
    array->set_text("utime", info.si_utime);
    array->set_text("stime", info.si_stime);
  }
  if (number == SIGCHLD || number == SIGUSR1 || number == SIGUSR2 || number >= SIGRTMIN) {
    array->set_text("pid", info.si_pid);
    array->set_text("uid", std::int64_t{info.si_uid});
  } else if (number == SIGILL || number == SIGFPE || number == SIGSEGV || number == SIGBUS) {
    array->set_text("addr", static_cast<double>(reinterpret_cast<std::uintptr_t>(info.si_addr)));
  } else if (number == SIGPOLL) {
    array->set_text("band", info.si_band);
    array->set_text("fd", info.si_fd);
  }
  return array;
}

}  // namespace minphp::pcntl
