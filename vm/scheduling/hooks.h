// Hooks
//
// Swoole's word for PHP's own functions giving way to other coroutines while they wait, with one flag for each kind of
// call. By default every kind gives way but calls on local files: those take microseconds, and a script does not expect
// a line in its log to let another request change the globals. Co\run() adds the files. Flags that the script has set
// hold as they are, so a wait of a kind that they lack holds the thread, and nothing else runs meanwhile.
//
// Swoole's own classes (Co::sleep, channels, Coroutine\Socket, the clients) give way whatever the flags say. So does
// every wait but that for a local file, while the host polls with a budget.
#pragma once

#include <cstdint>
#include <optional>

#include "vm/scheduling/strand.h"

namespace minphp {

// The values of the SWOOLE_HOOK_ constants.
namespace hook {
inline constexpr std::int64_t tcp = 1 << 1;
inline constexpr std::int64_t udp = 1 << 2;
inline constexpr std::int64_t unix_stream = 1 << 3;
inline constexpr std::int64_t unix_datagram = 1 << 4;
inline constexpr std::int64_t ssl = 1 << 5;
inline constexpr std::int64_t tls = 1 << 6;
inline constexpr std::int64_t select = 1 << 7;
inline constexpr std::int64_t file = 1 << 8;
inline constexpr std::int64_t sleep = 1 << 9;
inline constexpr std::int64_t process = 1 << 10;
inline constexpr std::int64_t curl = 1 << 11;
inline constexpr std::int64_t native_curl = 1 << 12;
inline constexpr std::int64_t blocking_function = 1 << 13;
inline constexpr std::int64_t sockets = 1 << 14;
inline constexpr std::int64_t standard_streams = 1 << 15;
inline constexpr std::int64_t all = INT32_MAX ^ curl;
}  // namespace hook

struct Hooks {
  [[nodiscard]] std::int64_t flags() const { return chosen.value_or(runs > 0 ? hook::all : hook::all ^ hook::file); }

  std::optional<std::int64_t> chosen;  // by the script
  int runs = 0;                        // calls of Co\run() in progress
  bool holds_thread = false;           // see HookedWait
};

// Whether the running strand gives way in a call of any of these kinds.
bool is_hooked(Vm& vm, std::int64_t kinds);

// While it lives, Loop::wait() holds the thread unless the call is hooked. Run no PHP code meanwhile.
class HookedWait {
 public:
  HookedWait(Vm& vm, std::int64_t kinds);
  HookedWait(const HookedWait&) = delete;
  HookedWait& operator=(const HookedWait&) = delete;
  ~HookedWait();

 private:
  Hooks* held_ = nullptr;
};

// While it lives, every call of the running strand is hooked.
class AllHooks {
 public:
  explicit AllHooks(Vm& vm);
  AllHooks(const AllHooks&) = delete;
  AllHooks& operator=(const AllHooks&) = delete;
  ~AllHooks() { strand_.has_all_hooks = had_all_; }

 private:
  Strand& strand_;
  bool had_all_;
};

// The second step of a wait (see loop.h), without giving way.
Wake wait_holding_thread(Loop& loop, Deadline deadline);

}  // namespace minphp
