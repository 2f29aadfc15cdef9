#include "stdlib/servers/server/foundation/link.h"

#include <cerrno>

namespace minphp::server {
namespace {

constexpr std::size_t read_size = 64 << 10;
constexpr std::size_t large_backlog = 1 << 20;

}  // namespace

Link::Link(Dispatcher& dispatcher, OwnedDescriptor socket, std::function<void(Message)> on_message)
    : EventSource(dispatcher),
      transport_(Socket(std::move(socket))),
      on_message_(std::move(on_message)),
      input_(dispatcher.vm().heap),
      output_(dispatcher.vm().heap) {
  write();
}

void Link::send(Message message) {
  if (has_ended_) return;
  message.header.size = message.payload.size();
  output_.add(String(dispatcher().vm().heap, {reinterpret_cast<const char*>(&message.header), sizeof message.header}));
  output_.add(std::move(message.payload));
  if ((watched_events() & POLLOUT) == 0) write();
}

void Link::write() {
  if (output_.flush(transport_) == OutputQueue::Outcome::Failed || has_ended_) output_.clear();
  if (backlog() < large_backlog) senders_.wake_all();
  watch(transport_.descriptor(), (is_paused_ || has_ended_ ? 0 : POLLIN) | (output_.empty() ? 0 : POLLOUT));
}

void Link::wait_for_room() {
  Loop& loop = dispatcher().loop();
  while (backlog() >= large_backlog) {
    loop.enlist(senders_);
    if (loop.wait() != Wake::Ready) return;
  }
}

void Link::pause(bool is_paused) {
  if (std::exchange(is_paused_, is_paused) != is_paused) write();
}

void Link::serve(std::uint32_t events) {
  if ((events & POLLIN) != 0) receive();
  if ((events & POLLOUT) != 0 || has_ended_) write();
}

bool Link::receive() {
  Vm& vm = dispatcher().vm();
  const std::span<char> space = input_.reserve(read_size);
  const ssize_t count = space.empty() ? 0 : transport_.read(space);
  if (count <= 0) {
    has_ended_ = count == 0 || errno != EAGAIN;
    return false;
  }
  input_.advance(static_cast<std::size_t>(count));
  const bool has_grown = input_.size() > read_size;
  for (Message message; input_.size() >= sizeof message.header && !vm.failed(); message = {}) {
    std::memcpy(&message.header, input_.view().data(), sizeof message.header);
    if (input_.size() - sizeof message.header < message.header.size) break;
    message.payload = String(vm.heap, input_.view().substr(sizeof message.header, message.header.size));
    input_.consume(sizeof message.header + message.header.size);
    on_message_(message);
  }
  if (has_grown && input_.empty()) input_.release();
  return !vm.failed();
}

void Link::receive_the_rest() {
  while (receive()) {
  }
}

}  // namespace minphp::server
