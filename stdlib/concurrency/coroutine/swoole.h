// Coroutines under Swoole's names
//
// The engine has the coroutines, the event loop and the timers (see vm/sdk/scheduling.h). This topic gives them the API
// that Swoole's programs expect, and the clients and servers follow the same conventions, which are here. An operation
// that fails gives false, and leaves a code for swoole_last_error(). A time-out is in seconds, and one that is not
// above 0 is none. Co::set() holds the defaults.
#pragma once

#include <cstdint>

#include "stdlib/concurrency/scheduler/exceptions.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/scheduling.h"

namespace minphp::swoole {

// What swoole_last_error() gives, besides errno values.
enum ErrorCode : std::uint16_t {
  InvalidParameters = 505,
  WrongOperation = 509,
  ResolveFailed = 711,
  ResolveTimedOut = 712,
  CannotCancel = 10015,
  NoSuchCoroutine = 10016,
  Canceled = 10017,
  TimedOut = 10018,
};

struct Options final : PlainState<Options> {
  Array given;  // to Co::set()
  std::int64_t max_coroutines = INT64_MAX;
  std::int64_t last_error = 0;
  double socket_connect_timeout = 10;
  double socket_read_timeout = 60;
  double socket_write_timeout = 60;
};

// Sets what swoole_last_error() gives, and gives false for the caller to return.
bool fail_with(Vm& vm, std::int64_t error);
// Whether the wait ended well. If not, it sets the last error.
bool succeeded(Vm& vm, Wake wake);

// In Swoole's API, 0 too means that there is no time-out.
inline Deadline timeout_deadline(double seconds) { return seconds > 0 ? deadline_after(seconds) : never; }

// An instance of a subclass of ArrayIterator.
Value make_iterator(Vm& vm, std::string_view builtin_class, Array items);
void apply_options(Call& call, const Array& options);
// False, with a warning, if `max_coroutine` has been reached.
bool may_start_coroutine(Call& call);

// To finish a built-in that has handed over.
Value return_true(Vm& vm, Frame& frame);
Value return_null(Vm& vm, Frame& frame);

// Throws a TimeoutException into a strand, unless it is destroyed first.
class TimeLimit final : private Timer {
 public:
  TimeLimit(Strand& strand, double seconds);
  ~TimeLimit();

 private:
  void expired() override;

  Vm& vm_;
  Strand& strand_;
  ObjectRef thrown_;
};

// Swoole\Coroutine has these methods of Swoole\Coroutine\System too.
Result<bool> sleep(Call& call, double seconds);
Value resolve_first(Call& call, std::string_view host, std::int64_t family, double timeout);
Value read_file(Call& call, const String& path, std::int64_t flags);
Value write_file(Call& call, const String& path, const String& contents, std::int64_t flags);
Value exec(Call& call, std::string_view command, bool with_errors);

extern const Builtins channel_builtins;
extern const Builtins coroutine_builtins;
extern const Builtins race_builtins;
extern const Builtins runner_builtins;
extern const Builtins socket_builtins;
extern const Builtins structured_builtins;
extern const Builtins synchronization_builtins;
extern const Builtins system_builtins;
extern const Builtins timer_builtins;

}  // namespace minphp::swoole
