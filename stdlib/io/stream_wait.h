// The waits of one operation on a stream
//
// An fgets() may have to wait several times. A StreamWait lives as long as the operation, and keeps three things across
// those waits:
//
//  - The deadline. It starts at the first wait, and again whenever bytes have moved.
//  - The claim. While one coroutine waits in the middle of a read, another that tries to read gets an Error, and
//  another
//    that writes queues behind a write that has begun. Otherwise lines and messages would be torn apart.
//  - Parking. A server has thousands of coroutines in fread(), and a native stack for each would be most of its memory.
//    So a built-in that has had no effect yet can return without a value, and is called again from its start when the
//    descriptor is ready. The new StreamWait then takes up the deadline and the claim of the old one.
#pragma once

#include "stdlib/io/stream.h"
#include "vm/sdk/scheduling.h"

namespace minphp {

class StreamWait {
 public:
  StreamWait(Call& call, Stream& stream, Readiness readiness, Waiting waiting)
      : call(call),
        timeout(stream.timeout),
        waiting(stream.is_blocking ? waiting : Waiting::Never),
        stream_(stream),
        claim_(readiness == Readiness::Writable ? stream.writer_ : stream.reader_),
        readiness_(readiness) {
    if (stream.is_resuming_) resume();
  }
  StreamWait(const StreamWait&) = delete;
  StreamWait& operator=(const StreamWait&) = delete;
  ~StreamWait() {
    if (holds_claim_) claim_.strand = nullptr;
  }

  // Whether another coroutine is waiting in the middle of the same kind of operation.
  [[nodiscard]] bool is_taken() const { return claim_.strand != nullptr && !holds_claim_ && claim_is_live(); }
  // False, with an Error, in that case.
  [[nodiscard]] bool may_read() const { return !is_taken() || refuse_reader(); }

  // Call it when the transport is not ready. True means try again; otherwise outcome() says why not.
  bool wait();
  // Parking counts as Wake::Failed.
  [[nodiscard]] Wake outcome() const { return outcome_; }
  // Whether the built-in must return at once, and do nothing more to the stream.
  [[nodiscard]] bool is_abandoned() const { return outcome_ != Wake::Ready && outcome_ != Wake::TimedOut; }
  [[nodiscard]] bool has_waited() const { return has_waited_; }
  // The time-out starts again.
  void made_progress() {
    has_waited_ = false;
    outcome_ = Wake::Ready;
  }

  Call& call;
  double timeout;
  Waiting waiting;
  bool is_exclusive = true;
  std::size_t progress = 0;  // an exclusive operation gets it back after parking

 private:
  static Value call_again(Vm& vm, Frame& frame);
  void resume();
  [[nodiscard]] bool claim_is_live() const;
  [[nodiscard]] bool refuse_reader() const;

  Stream& stream_;
  Stream::Claim& claim_;
  Deadline deadline_ = never;
  Readiness readiness_;
  Wake outcome_ = Wake::Ready;
  bool has_waited_ = false;
  bool holds_claim_ = false;
};

// Sleeps between tries at something that the system cannot signal, a little longer each time.
class Backoff {
 public:
  // False if the wait was cancelled or failed.
  bool pause(Vm& vm);

 private:
  double seconds_ = 0.0002;
};

}  // namespace minphp
