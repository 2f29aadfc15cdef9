// Deadlines, and the queue that orders them.
#pragma once

#include <cstdint>

#include "lang/values/heap.h"

namespace minphp {

// Nanoseconds on the monotonic clock.
using Deadline = std::int64_t;
inline constexpr Deadline never = INT64_MAX;

// A negative time gives `never`.
Deadline deadline_after(double seconds);

class Timer {
 public:
  Timer() = default;
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;

  [[nodiscard]] bool is_armed() const { return position_ != unarmed; }
  // It has left the queue. No PHP code may run here.
  virtual void expired() = 0;
  // It has left the queue and will never expire, so one that nothing else would free may go. That can run destructors.
  virtual void dropped() {}

 protected:
  ~Timer() = default;

 private:
  friend class TimerQueue;
  static constexpr std::uint32_t unarmed = UINT32_MAX;

  std::uint32_t position_ = unarmed;
};

// Timers with equal deadlines expire in the order in which they were armed.
class TimerQueue {
 public:
  explicit TimerQueue(Heap& heap) : entries_(heap) {}

  void arm(Timer& timer, Deadline deadline);
  void disarm(Timer& timer) {
    if (timer.is_armed()) remove(timer.position_);
  }
  void expire_until(Deadline now);
  void disarm_all();
  // Disarms them one by one, and tells each.
  void drop_all();

  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] Deadline earliest() const { return empty() ? never : entries_.front().deadline; }

 private:
  struct Entry {
    Deadline deadline;
    std::uint64_t order;
    Timer* timer;

    [[nodiscard]] bool precedes(const Entry& other) const {
      return deadline != other.deadline ? deadline < other.deadline : order < other.order;
    }
  };

  void remove(std::size_t position);
  void settle(std::size_t hole, Entry entry);
  void place(std::size_t position, const Entry& entry);

  HeapVector<Entry> entries_;
  std::uint64_t armed_so_far_ = 0;
};

}  // namespace minphp
