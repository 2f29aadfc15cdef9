#include "vm/tools/profiler.h"

#include <unistd.h>

#include <algorithm>
#include <vector>

#include "base/platform/threads.h"
#include "vm/model/class.h"
#include "vm/scheduling/signals.h"

namespace minphp {
namespace {

// Viewers cope badly with more, and a deep recursion would make each sample slow.
constexpr std::size_t most_frames = 1000;

std::string label_of(const Frame& frame) {
  const Function& function = *frame.function;
  std::string label = function.name ? function.qualified_name() : std::string(function.code->file->path.view());
  std::ranges::replace_if(label, [](char byte) { return byte == ';' || static_cast<unsigned char>(byte) < ' '; }, '_');
  return label;
}

}  // namespace

Profiler::~Profiler() { stop(); }

bool Profiler::start(std::string_view path) {
  const auto resolved =
      vm_.system.grants().signals ? vm_.system.resolve_granted(path, FileAccess::Write) : std::nullopt;
  if (file_ != nullptr || !resolved) return false;
  const std::optional<timer_t> timer = platform::make_processor_timer(SIGPROF, this);
  if (!timer) return false;
  timer_ = *timer;
  file_ = std::fopen(resolved->c_str(), "we");
  if (file_ == nullptr) {
    timer_delete(timer_);
    return false;
  }
  borrow_signal(SIGPROF, on_timer);
  constexpr timespec millisecond{.tv_nsec = 1'000'000};
  constexpr itimerspec schedule{millisecond, millisecond};
  timer_settime(timer_, 0, &schedule, nullptr);
  process_ = getpid();
  vm_.probes.profiler = this;
  return true;
}

void Profiler::stop() {
  if (file_ == nullptr) return;
  if (process_ == getpid()) timer_delete(timer_);
  return_signal(SIGPROF);
  std::fclose(std::exchange(file_, nullptr));
}

void Profiler::on_timer(int /*signal*/, siginfo_t* info, void* /*context*/) {
  if (info->si_code != SI_TIMER) return;
  auto& profiler = *static_cast<Profiler*>(info->si_value.sival_ptr);
  profiler.due_milliseconds += 1 + info->si_overrun;
  profiler.vm_.limits.end_budget();
}

void Profiler::watch(Function& builtin) { builtins_[builtin.code] = std::exchange(builtin.body, call_watched); }

Value Profiler::call_watched(Vm& vm, Frame& frame) {
  auto& profiler = *static_cast<Profiler*>(vm.probes.profiler);
  profiler.sample(frame.caller);
  Value result = profiler.builtins_[frame.function->code](vm, frame);
  profiler.sample(&frame);
  return result;
}

void Profiler::sample(const Frame* innermost) {
  if (due_milliseconds.load(std::memory_order_relaxed) == 0 || innermost == nullptr) return;
  std::vector<const Frame*> frames;
  for (; innermost != nullptr && frames.size() < most_frames; innermost = innermost->caller)
    frames.push_back(innermost);
  std::string stack = innermost != nullptr ? "..." : "";
  for (; !frames.empty(); frames.pop_back()) stack += concat(stack.empty() ? "" : ";", label_of(*frames.back()));
  milliseconds_[stack] += due_milliseconds.exchange(0);
}

void Profiler::shut_down(Vm& vm, ShutdownPhase phase) {
  // A forked worker has no timer, and only a copy of its parent's samples.
  if (phase != ShutdownPhase::Resources || file_ == nullptr || process_ != getpid()) return;
  for (const auto& [stack, count] : milliseconds_) std::fputs(concat(stack, " ", count, "\n").c_str(), file_);
  if (std::fflush(file_) != 0 || std::ferror(file_) != 0) vm.warning("The profile could not be written");
  stop();
}

}  // namespace minphp
