// A wait that any thread can end.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "vm/loop/loop.h"

namespace minphp {

class Mailbox;

// It may outlive the wait and the engine. A subclass can carry the result: what a thread wrote before complete() is
// visible to the engine once is_complete().
class Completion : public std::enable_shared_from_this<Completion> {
 public:
  // On the engine's thread: the first step of a wait (see loop.h), for one strand. False if there is nothing to wait
  // for: it is complete already, or an Error is pending.
  bool enlist(Vm& vm);

  // From any thread, before or after enlist(). A shared_ptr must own this.
  void complete();
  [[nodiscard]] bool is_complete() const { return is_complete_; }

 private:
  friend class Mailbox;

  std::atomic<bool> is_complete_{false};
  std::atomic<bool> is_enlisted_{false};  // publishes the two below
  std::shared_ptr<Mailbox> mailbox_;
  std::int64_t strand_id_ = 0;
};

}  // namespace minphp
