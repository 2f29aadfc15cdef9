#include "stdlib/io/layered_stream.h"

#include <cerrno>

#include "stdlib/io/stream_wait.h"

namespace minphp {

LayeredStream::LayeredStream(Vm& vm, std::string_view kind, std::string_view open_mode) : Stream(vm) {
  transport = Transport::Layered;
  transport_name = kind;
  mode = String(vm.heap, open_mode);
  require_finalizing();
}

LayeredStream::AtWork::AtWork(LayeredStream& stream) : stream_(stream), kept_(stream) {
  Vm& vm = stream.vm_;
  if (stream.workers_++ > 0 && !stream.is_reentrant_ && !vm.failed()) {
    vm.throw_error(vm.frame->function->name, "(): The stream is in the middle of another operation");
  }
  if (!vm.failed()) static_cast<void>(vm.stack_guard.overflows());
}

Stream::Fetch LayeredStream::fetch_piece(StreamWait& wait, std::size_t size, String& piece) {
  const AtWork at_work(*this);
  if (!at_work) return Fetch::Abandoned;
  piece = pull(wait.call, size);
  if (vm_.failed() || is_closed()) return Fetch::Abandoned;
  if (!piece) return Fetch::Failed;
  if (piece.empty()) return Fetch::Nothing;
  return vm_.tick(1 + static_cast<std::int32_t>(piece.size() >> 10)) ? Fetch::Data : Fetch::Abandoned;
}

ssize_t LayeredStream::transmit(std::string_view bytes) {
  const AtWork at_work(*this);
  Call call = running_call(vm_);
  const std::optional<std::size_t> taken = at_work ? push(call, bytes) : std::nullopt;
  errno = EIO;
  return taken ? static_cast<ssize_t>(*taken) : -1;
}

bool LayeredStream::reposition(std::int64_t offset, int whence) {
  const AtWork at_work(*this);
  Call call = running_call(vm_);
  return at_work && move_to(call, offset, whence);
}

int LayeredStream::closed() {
  Call call = running_call(vm_);
  finish(call);
  return 0;
}

}  // namespace minphp
