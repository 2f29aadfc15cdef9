#include "stdlib/servers/server/foundation/acceptor.h"

#include <sys/socket.h>

#include <algorithm>
#include <cstring>

#include "base/platform/sockets.h"
#include "stdlib/servers/server/foundation/service.h"
#include "vm/sdk/scripts.h"
#include "vm/sdk/system.h"

namespace minphp::server {
namespace {

constexpr int most_in_a_turn = 64;
constexpr double pause_for_another = 100e-6;
constexpr std::int64_t patience_nanoseconds = 10'000'000;
constexpr double pause_for_descriptors = 0.05;

// A message of one byte, with room for one descriptor.
struct Parcel {
  char byte = 0;
  iovec content{&byte, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr header{.msg_iov = &content, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
};

}  // namespace

bool HandoverQueue::open() {
  std::array<int, 2> ends{};
  if (!platform::open_socket_pair(AF_UNIX, SOCK_SEQPACKET, 0, platform::Blocking::No, ends)) return false;
  giving = OwnedDescriptor(ends[0]);
  taking = OwnedDescriptor(ends[1]);
  return true;
}

bool HandoverQueue::give(int descriptor) const {
  Parcel parcel;
  cmsghdr* rights = CMSG_FIRSTHDR(&parcel.header);
  rights->cmsg_len = CMSG_LEN(sizeof descriptor);
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(rights), &descriptor, sizeof descriptor);
  return sendmsg(giving.get(), &parcel.header, MSG_NOSIGNAL) == 1;
}

OwnedDescriptor HandoverQueue::take() const {
  Parcel parcel;
  int descriptor = -1;
  const cmsghdr* rights =
      platform::receive_descriptors(taking.get(), parcel.header) == 1 ? CMSG_FIRSTHDR(&parcel.header) : nullptr;
  if (rights != nullptr) std::memcpy(&descriptor, CMSG_DATA(rights), sizeof descriptor);
  return OwnedDescriptor(descriptor);
}

Acceptor::Acceptor(Service& service, const Listener& listener, const HandoverQueue& handovers)
    : service_(service),
      listener_(listener),
      handovers_(handovers),
      arrivals_(service.dispatcher(), [this] { accept_some(); }),
      handed_over_(service.dispatcher(), [this] { accept_some(); }) {
  watch(true);
  review();
}

Acceptor::~Acceptor() { service_.seat().is_accepting = false; }

void Acceptor::review() { service_.seat().is_accepting = true; }

void Acceptor::watch(bool is_wanted) {
  if (!arrivals_.on_readable(listener_.socket.descriptor(), is_wanted)) throw_reactor_error(service_.vm());
  if (handovers_.taking) handed_over_.on_readable(handovers_.taking.get(), is_wanted);
}

bool Acceptor::is_ahead_of(const Seat& other) const {
  const std::uint32_t theirs = other.connections;
  return other.is_accepting && service_.seat().connections > theirs + (theirs / 8);
}

// The kernel would give a burst of connections to whichever worker woke first, and it would keep them for good. So a
// worker leaves them to one that has fewer, unless that turns out to be too busy to come.
bool Acceptor::gives_way() {
  const std::span<Seat> seats = service_.sessions().seats();
  const std::int64_t accepted = service_.sessions().totals().accepted;
  if (std::none_of(seats.begin(), seats.end(), [this](const Seat& other) { return is_ahead_of(other); })) return false;
  std::array<pollfd, 2> queues{{{listener_.socket.descriptor(), POLLIN, 0}, {handovers_.taking.get(), POLLIN, 0}}};
  if (poll(queues.data(), queues.size(), 0) <= 0) return true;

  const std::int64_t now = monotonic_nanoseconds();
  if (std::exchange(accepted_then_, accepted) != accepted || waiting_since_ == 0) waiting_since_ = now;
  if (now - waiting_since_ < patience_nanoseconds) {
    watch(false);
    arrivals_.after(pause_for_another);
    return true;
  }
  for (Seat& other : seats) {
    if (is_ahead_of(other)) other.is_accepting = false;
  }
  return false;
}

void Acceptor::accept_some() {
  review();
  watch(true);
  for (int count = 0; count < most_in_a_turn && !service_.vm().failed() && !gives_way(); ++count) {
    if (!accept_one() && !take_over_one()) break;
  }
}

void Acceptor::accept_the_rest() {
  for (int count = 0; count < SOMAXCONN && !service_.vm().failed() && accept_one(); ++count) {
  }
}

bool Acceptor::accept_one() {
  SocketAddress peer;
  Socket socket = Socket::accept(listener_.socket.descriptor(), &peer);
  if (socket) {
    service_.admit(std::move(socket), peer, false);
    return true;
  }
  if (errno == EAGAIN) is_out_of_descriptors_ = false;
  if (errno != EMFILE && errno != ENFILE && errno != ENOBUFS && errno != ENOMEM) return false;
  if (!std::exchange(is_out_of_descriptors_, true)) {
    service_.log(LogLevel::Warning, concat("New connections must wait: ", std::strerror(errno)));
  }
  // Dropped cycles may hold descriptors. Their destructors cannot run here, so a coroutine collects them in the pause.
  if (Vm& vm = service_.vm(); vm.collector.enabled) {
    Loop::of(vm).wake(make_routine(vm, Callable(builtin_function(vm, "gc_collect_cycles"))));
  }
  watch(false);
  arrivals_.after(pause_for_descriptors);
  return false;
}

bool Acceptor::take_over_one() {
  Socket socket(handovers_.taking && !is_out_of_descriptors_ ? handovers_.take() : OwnedDescriptor());
  if (!socket) return false;
  if (const std::optional<SocketAddress> peer = socket.peer_address()) service_.admit(std::move(socket), *peer, true);
  return true;
}

}  // namespace minphp::server
