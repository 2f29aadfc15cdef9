// stream_select, which lets other coroutines run and takes descriptors of any number.
#include <poll.h>

#include <vector>

#include "stdlib/io/stream.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/scheduling.h"
#include "vm/sdk/signals.h"

namespace minphp {
namespace {

// The three arrays are in the order of Readiness.
constexpr std::array<short, 3> events_asked{POLLIN, POLLOUT, POLLPRI};
constexpr std::array<short, 3> events_ready{POLLIN | POLLHUP | POLLERR, POLLOUT | POLLERR, POLLPRI};

class Selection {
 public:
  explicit Selection(Call& call) : call_(call) {}

  // False on failure.
  bool add(std::size_t set, Reference& variable) {
    if (variable.value.is_null()) return true;
    if (!variable.value.is_array()) {
      call_.type_error(set + 1, "must be of type ?array, ", value_name(variable.value), " given");
      return false;
    }
    variables_[set] = &variable;
    sets_[set] = variable.value.as_array();
    for (const auto [key, element] : sets_[set]) {
      const Value& value = element.dereferenced();
      Ref<Stream> stream(as_stream(value));
      if (!stream) {
        call_.vm().type_error("stream_select(): supplied ", value.is_resource() ? "resource" : "argument",
                              " is not a valid stream resource");
      } else if (Ref<Stream> inner = stream->underlying(call_, true);
                 inner && (inner->descriptor() >= 0 || inner->share_descriptor() >= 0)) {
        members_.push_back({std::move(inner), std::move(stream), key, set});
      } else if (!call_.failed()) {
        call_.warning("Cannot represent a stream of type ", stream->transport_name, " as a select()able descriptor");
      }
      if (call_.failed()) return false;
    }
    return true;
  }

  [[nodiscard]] bool empty() const { return members_.empty(); }

  // Whether any stream is ready now. One that another coroutine has closed counts as ready.
  bool look() {
    std::vector<pollfd> polled;
    polled.reserve(members_.size());
    for (const Member& member : members_) polled.push_back({member.stream->descriptor(), events_asked[member.set], 0});
    // One call takes no more entries than the process may have descriptors.
    constexpr std::size_t batch = 256;
    for (std::size_t at = 0; at < polled.size(); at += batch) poll(&polled[at], std::min(batch, polled.size() - at), 0);
    bool is_any_ready = false;
    for (std::size_t at = 0; at < members_.size(); ++at) {
      Member& member = members_[at];
      member.is_ready = (polled[at].revents & events_ready[member.set]) != 0 || member.stream->is_closed() ||
                        (member.set == 0 && (member.stream->has_buffered_data() || member.given->has_buffered_data()));
      // The event loop would wake for a hang-up again and again.
      member.is_hopeless = polled[at].revents != 0;
      is_any_ready |= member.is_ready;
    }
    return is_any_ready;
  }

  Wake wait(Deadline deadline) {
    Loop& loop = Loop::of(call_.vm());
    for (const Member& member : members_) {
      if (!member.is_hopeless) watch(call_.vm(), member.stream->descriptor(), static_cast<Readiness>(member.set));
      if (!call_.failed()) continue;
      loop.withdraw();
      return Wake::Failed;
    }
    enlist_for_signals(call_.vm());
    const HookedWait hooked(call_.vm(), hook::select);
    return loop.wait(deadline);
  }

  [[nodiscard]] int highest_descriptor() const {
    int highest = 0;
    for (const Member& member : members_) highest = std::max(highest, member.stream->descriptor());
    return highest;
  }

  // Leaves the ready streams in the script's arrays, and counts them.
  std::int64_t finish() {
    std::array<Array, 3> ready;
    std::int64_t count = 0;
    for (const Member& member : members_) {
      if (!member.is_ready) continue;
      ready[member.set].edit(call_.heap()).set(member.key, member.given);
      ++count;
    }
    for (std::size_t set = 0; set < ready.size() && !call_.failed(); ++set) {
      if (variables_[set] != nullptr) assign(call_.vm(), *variables_[set], std::move(ready[set]));
    }
    return count;
  }

 private:
  struct Member {
    Ref<Stream> stream;  // the one with the descriptor
    Ref<Stream> given;
    Key key;
    std::size_t set;
    bool is_ready = false;
    bool is_hopeless = false;
  };

  Call& call_;
  std::array<Reference*, 3> variables_{};
  std::array<Array, 3> sets_;  // they own the keys
  std::vector<Member> members_;
};

Result<Value> stream_select(Call& call, Reference& read, Reference& write, Reference& except,
                            std::optional<std::int64_t> seconds, std::optional<std::int64_t> microseconds) {
  Selection selection(call);
  if (!selection.add(0, read) || !selection.add(1, write) || !selection.add(2, except)) return Failed{};
  if (selection.empty()) return call.vm().throw_new("ValueError", "No stream arrays were passed");
  const std::int64_t fraction = microseconds.value_or(0);
  if (!seconds && fraction != 0) return call.value_error(5, "must be null when argument #4 ($seconds) is null");
  if (seconds.value_or(0) < 0) return call.value_error(4, "must be greater than or equal to 0");
  if (fraction < 0) return call.value_error(5, "must be greater than or equal to 0");

  const double timeout = seconds ? static_cast<double>(*seconds) + static_cast<double>(fraction) / 1e6 : -1;
  const Deadline deadline = deadline_after(timeout);
  // Even without a time-out others get a turn, since they may be what the caller is polling for.
  bool may_wait = timeout != 0 || !Loop::is_alone(call.vm());
  while (!selection.look() && may_wait) {
    const Wake wake = selection.wait(deadline);
    if (wake == Wake::Failed) return Failed{};
    if (wake == Wake::Cancelled) {
      // Event loops tell a signal from an error by this text.
      if (catches_signals(call.vm())) {
        call.warning("Unable to select [", EINTR, "]: ", std::strerror(EINTR),
                     " (max_fd=", selection.highest_descriptor(), ")");
      }
      return false;
    }
    may_wait = wake != Wake::TimedOut;
  }
  return selection.finish();
}

constexpr auto functions = builtin_table(builtin<stream_select>(
    "stream_select(?array &$read, ?array &$write, ?array &$except, ?int $seconds, ?int $microseconds = null): "
    "int|false"));

}  // namespace

extern constexpr Builtins stream_select_builtins{.functions = functions};

}  // namespace minphp
