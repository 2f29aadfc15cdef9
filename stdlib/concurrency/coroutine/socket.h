// Swoole\Coroutine\Socket
//
// This is the object's state, and the steps that its methods share. A method starts with begin(), and fails by giving
// false, with the reason in the properties errCode and errMsg. One coroutine may wait to read while another waits to
// write, but a second on the same side is an Error. Lines and packets are cut from a buffer, which keeps what came
// beyond them.
#pragma once

#include <optional>

#include "stdlib/concurrency/coroutine/framing.h"
#include "stdlib/concurrency/coroutine/swoole.h"
#include "stdlib/io/socket.h"
#include "vm/sdk/scheduling.h"

namespace minphp::swoole {

class SocketObject final : public BuiltinState {
 public:
  explicit SocketObject(Vm& vm) : vm_(vm) {}
  ~SocketObject() override { socket.close(vm_); }

  void adopt(Socket opened, int of_domain, int of_type, int of_protocol);

  // Sets errCode and errMsg, and gives false for the method to return.
  bool fail(int error, std::string_view message = {});
  // Clears the error. False if the socket is closed, or if another coroutine waits on that side, which is an Error.
  bool begin();
  bool begin(Readiness side);
  // 0 stands for the socket's own time-out.
  [[nodiscard]] Deadline deadline_for(Readiness side, double timeout) const;
  // The first step of a wait, and the check that follows one.
  bool enlist(Readiness side);
  bool woke_ready(Wake wake);
  // After a system call has failed: true if it was only too early, and may be tried again now.
  bool await_retry(Readiness side, Deadline deadline);
  // Checked against the host's grants.
  std::optional<SocketAddress> address_of(std::string_view host, std::int64_t port, Deadline deadline);

  // What has been received beyond what the script asked for.
  [[nodiscard]] std::string_view buffered() const { return buffer ? buffer.view().substr(consumed) : ""; }

  Socket socket;
  int domain = 0;
  int type = 0;
  int protocol = 0;
  double read_timeout = -1;
  double write_timeout = -1;
  String buffer;
  std::size_t consumed = 0;
  Framing framing;
  std::array<std::int64_t, 2> last_waiter{};  // by Readiness

 private:
  Vm& vm_;
  bool has_error_ = false;
};

// "address" and "port".
Array describe_address(Heap& heap, const SocketAddress& address);

// Runs `attempt`, which gives nothing if it was too early, and again whenever the socket is ready. It keeps no native
// stack meanwhile, so `attempt` reads its arguments from the frame.
using Attempt = std::optional<Value> (*)(Call& call, SocketObject& self);
template <Attempt attempt, Readiness side>
Result<Value> attempt_again(Call& call) {
  auto& self = call.state<SocketObject>();
  Loop& loop = Loop::of(call.vm());
  if (!self.woke_ready(loop.wake_reason())) return false;
  if (std::optional<Value> result = attempt(call, self)) return std::move(*result);
  if (!self.enlist(side)) return false;
  return loop.suspend(call, body_of<attempt_again<attempt, side>>, loop.deadline());
}
template <Attempt attempt, Readiness side>
Result<Value> keep_attempting(Call& call, double timeout) {
  auto& self = call.state<SocketObject>();
  if (!self.begin(side)) return false;
  if (std::optional<Value> result = attempt(call, self)) return std::move(*result);
  if (!self.enlist(side)) return false;
  return Loop::of(call.vm()).suspend(call, body_of<attempt_again<attempt, side>>, self.deadline_for(side, timeout));
}
// What an attempt gives after a system call has failed.
std::optional<Value> failed_attempt(SocketObject& self);

// The methods in socket_transfers.cpp.
Result<Value> receive(Call& call, std::int64_t length, double timeout);
Value peek(Call& call, std::int64_t length);
Value receive_all(Call& call, std::int64_t length, double timeout);
Value receive_line(Call& call, std::int64_t length, double timeout);
Value receive_packet(Call& call, double timeout);
Result<Value> receive_from(Call& call, Reference& peer, double timeout);
Result<Value> send_some(Call& call, std::string_view bytes, double timeout);
Value send_all(Call& call, std::string_view bytes, double timeout);
Value send_to(Call& call, std::string_view host, std::int64_t port, std::string_view bytes);
Value read_vector(Call& call, const Array& lengths, double timeout);
Value read_vector_fully(Call& call, const Array& lengths, double timeout);
Value write_vector(Call& call, const Array& pieces, double timeout);
bool set_protocol(Call& call, const Array& settings);

}  // namespace minphp::swoole
