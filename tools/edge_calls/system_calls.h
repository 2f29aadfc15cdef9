// Keeps this process and its children away from files, sockets and other processes, and notes each attempt.
#pragma once

#include <array>
#include <atomic>

namespace edge_calls {

// It lies in memory that the children share.
struct Watch {
  std::atomic<bool> is_on = false;  // otherwise everything is allowed
  std::atomic<bool> allows_threads = false;
  std::atomic<int> allowed_call = -1;  // the number of one more
  std::array<char, 256> attempt{};     // the first call that was refused; empty if none
};

// Lasts as long as the process, which must then end with _exit(). False if the kernel cannot do it.
bool watch_system_calls(Watch& watch);

}  // namespace edge_calls
