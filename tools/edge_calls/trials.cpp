#include "tools/edge_calls/trials.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <new>

namespace edge_calls {
namespace {

#ifdef NDEBUG
constexpr time_t slowness = 1;
#else
constexpr time_t slowness = 30;
#endif
// Processor time does not depend on how busy the machine is. The other is for a wait that never ends.
constexpr time_t most_processor_seconds = slowness;
constexpr unsigned most_seconds = 30 + (2 * most_processor_seconds);
// Beyond the limit come free blocks, a native stack or two, and the program's own pages.
constexpr std::size_t most_times_the_memory_limit = 5;

Watch* watch_in_use = nullptr;

std::size_t peak_memory() {
#ifdef __SANITIZE_ADDRESS__
  return 0;  // most of it would be the sanitizer's
#else
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<std::size_t>(usage.ru_maxrss) << 10;
#endif
}

void set_alarms() {
  const itimerval processor{.it_interval{}, .it_value{.tv_sec = most_processor_seconds, .tv_usec = 0}};
  setitimer(ITIMER_PROF, &processor, nullptr);
  alarm(most_seconds);
}

std::string describe_end(int status) {
  if (WIFEXITED(status)) return "exit status " + std::to_string(WEXITSTATUS(status));
  if (WTERMSIG(status) == SIGPROF) return "ran past the time limit";
  return WTERMSIG(status) == SIGALRM ? "waited past the time limit" : strsignal(WTERMSIG(status));
}

// libxml2 asks whether a file exists before it calls the loader that checks the grant, and libcurl makes a pair of
// sockets to wake itself with. Neither reaches the script.
int unavoidable_call_of(std::string_view piece) {
  const auto names = [piece](std::string_view text) { return piece.find(text) != std::string_view::npos; };
  if (names("curl_")) return SYS_socketpair;
  return names("DOM") || names("XML") || names("simplexml_") ? SYS_newfstatat : -1;
}

void* shared_memory(std::size_t size) {
  return mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
}

}  // namespace

// A sanitizer opens the program to name the functions in its report.
extern "C" void __asan_on_error() { watch_in_use->is_on = false; }

Trials::Trials(minphp::api::Options options, minphp::api::Script stage, bool prints_results)
    : options_(std::move(options)),
      stage_(std::move(stage)),
      prints_results_(prints_results),
      shared_(*new(shared_memory(sizeof(Shared))) Shared),
      can_watch_(watch_system_calls(shared_.watch)) {
  watch_in_use = &shared_.watch;
  options_.time_limit *= slowness;
}

void Trials::run_one(const std::string& piece) {
  minphp::api::Engine engine(options_);
  *engine.define_constant("DESCRIBES", prints_results_);
  // On a busy machine even this can meet the time limit.
  if (!engine.run<void>(stage_)) return;
  const minphp::api::Result<std::string> result = engine.call<std::string>("perform", piece);
  if (result && prints_results_) std::printf("%s\t%s\n", piece.c_str(), result->c_str());
  if (!result && result.error().class_name == "ParseError") std::strcpy(shared_.fault.data(), "does not parse");
  static_cast<void>(engine.run());
}

void Trials::run_rest(std::span<const std::string> pieces) {
  const std::size_t memory_before = peak_memory();
  for (auto& fault = shared_.fault; shared_.position < pieces.size(); ++shared_.position) {
    set_alarms();
    // A host grants this function its threads by taking in the module.
    shared_.watch.allows_threads = pieces[shared_.position].find(R"(Minphp\parallel()") != std::string::npos;
    shared_.watch.allowed_call = unavoidable_call_of(pieces[shared_.position]);
    shared_.watch.is_on = true;
    run_one(pieces[shared_.position]);
    shared_.watch.is_on = false;
    if (const std::size_t grown = peak_memory() - memory_before;
        grown / most_times_the_memory_limit > options_.memory_limit)
      std::snprintf(fault.data(), fault.size(), "took %zu MB", grown >> 20);
    if (fault[0] != 0 || shared_.watch.attempt[0] != 0) _exit(1);
  }
  _exit(0);
}

std::size_t Trials::run(std::span<const std::string> pieces) {
  std::size_t faults = 0;
  for (shared_.position = 0; shared_.position < pieces.size(); ++shared_.position) {
    const pid_t child = fork();
    if (child == 0) run_rest(pieces);
    int status = 0;
    if (waitpid(child, &status, 0) == child && shared_.position == pieces.size()) break;
    shared_.watch.is_on = false;
    const std::string fault = shared_.watch.attempt[0] != 0 ? std::string("tried ") + shared_.watch.attempt.data()
                              : shared_.fault[0] != 0       ? shared_.fault.data()
                                                            : describe_end(status);
    std::fprintf(stderr, "FAULT %s\t%s\n", fault.c_str(), pieces[shared_.position].c_str());
    shared_.watch.attempt = {};
    shared_.fault = {};
    ++faults;
  }
  return faults;
}

}  // namespace edge_calls
