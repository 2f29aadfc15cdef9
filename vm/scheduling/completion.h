// A wait that any thread can end.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "vm/scheduling/loop.h"

namespace minphp {

class Mailbox;

// It may outlive the wait and the engine. A subclass can carry the result: what a thread wrote before complete() is
// visible to the engine once is_complete().
class Completion : public std::enable_shared_from_this<Completion> {
 public:
  // On the engine's thread: the first step of a wait (see loop.h), for one strand. False if it is complete already.
  bool enlist(Vm& vm);
  // As enlist(), where one of minphp's threads completes it. In a child of fork() the wait ends with Wake::Closed.
  bool enlist_for_thread(Vm& vm);

  // From any thread, before or after enlist(). A shared_ptr must own this.
  void complete();
  [[nodiscard]] bool is_complete() const { return is_complete_; }

 private:
  friend class Mailbox;

  std::atomic<bool> is_complete_{false};
  std::shared_ptr<Mailbox> mailbox_;  // under process_mutex()
  std::int64_t strand_id_ = 0;
};

// Carries completions to the engine's thread. Other threads may hold it for longer than the engine lives.
class Mailbox {
 public:
  // Wakes those whose completions have arrived, and says whether any had.
  bool deliver(Loop& loop);
  // The bell to ring when one arrives, or -1.
  void set_bell(int descriptor);
  // What arrives from now on is dropped.
  void close();

 private:
  friend class Completion;

  std::atomic<bool> has_mail_{false};
  // These are under process_mutex().
  std::vector<std::shared_ptr<Completion>> posted_;
  int bell_ = -1;
  bool is_closed_ = false;
};

}  // namespace minphp
