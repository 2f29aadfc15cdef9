#include "vm/scheduling/timers.h"

#include <algorithm>

#include "vm/engine/vm.h"

namespace minphp {
namespace {

// A wide heap has fewer levels, and so misses the cache less often.
constexpr std::size_t arity = 4;

}  // namespace

Deadline deadline_after(double seconds) {
  if (seconds < 0) return never;
  constexpr double century = 100 * 365 * 86400.0;
  return monotonic_nanoseconds() + static_cast<std::int64_t>((seconds < century ? seconds : century) * 1e9);
}

void TimerQueue::arm(Timer& timer, Deadline deadline) {
  disarm(timer);
  entries_.emplace_back();
  settle(entries_.size() - 1, {deadline, armed_so_far_++, &timer});
}

void TimerQueue::expire_until(Deadline now) {
  while (earliest() <= now) {
    Timer& timer = *entries_.front().timer;
    remove(0);
    timer.expired();
  }
}

void TimerQueue::disarm_all() {
  for (const Entry& entry : entries_) entry.timer->position_ = Timer::unarmed;
  entries_.clear();
}

void TimerQueue::drop_all() {
  while (!empty()) {
    Timer& timer = *entries_.back().timer;
    disarm(timer);
    timer.dropped();
  }
}

void TimerQueue::remove(std::size_t position) {
  entries_[position].timer->position_ = Timer::unarmed;
  const Entry last = entries_.back();
  entries_.pop_back();
  if (position < entries_.size()) settle(position, last);
}

// Moves the hole up or down to where the entry belongs.
void TimerQueue::settle(std::size_t hole, Entry entry) {
  while (hole > 0 && entry.precedes(entries_[(hole - 1) / arity])) {
    const std::size_t parent = (hole - 1) / arity;
    place(hole, entries_[parent]);
    hole = parent;
  }
  for (std::size_t first = (hole * arity) + 1; first < entries_.size(); first = (hole * arity) + 1) {
    std::size_t soonest = first;
    for (std::size_t child = first + 1; child < std::min(first + arity, entries_.size()); ++child) {
      if (entries_[child].precedes(entries_[soonest])) soonest = child;
    }
    if (!entries_[soonest].precedes(entry)) break;
    place(hole, entries_[soonest]);
    hole = soonest;
  }
  place(hole, entry);
}

void TimerQueue::place(std::size_t position, const Entry& entry) {
  entries_[position] = entry;
  entry.timer->position_ = static_cast<std::uint32_t>(position);
}

}  // namespace minphp
