// A host may fork() at any time. The child inherits memory and descriptors, but no thread, so whatever relies on a
// thread or shares state with the kernel must be renewed there. That happens when an engine next runs, not in the fork,
// since most children only go on to exec().
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>

namespace minphp {

extern std::atomic<std::uint32_t> forks_so_far;

// It differs between a process and its child.
inline std::uint32_t fork_count() { return forks_so_far.load(std::memory_order_relaxed); }

// Guards what engines share with other threads. No child starts with it locked. Hold it briefly, and call nothing
// meanwhile at which a thread can be cancelled.
std::mutex& process_mutex();

}  // namespace minphp
