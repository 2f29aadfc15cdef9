#include "embed/c/handles.h"

#include <pthread.h>

#include "base/text.h"

namespace minphp::api::c {
namespace {

constinit std::mutex shared_tables;

}  // namespace

std::uint64_t reserve_serials() {
  constexpr std::uint64_t blocks = (std::uint64_t{1} << 40) / serials_in_block;
  static constinit std::atomic<std::uint64_t> reserved = 0;
  return (1 + (reserved.fetch_add(1, std::memory_order_relaxed) % (blocks - 1))) * serials_in_block;
}

void refuse_handle(std::string_view kind, std::uint64_t handle) {
  if (handle == 0) refuse(concat("The ", kind, " handle is 0"));
  const bool is_of_an_engine = kind == "value" || kind == "job";
  refuse(concat("The ", kind, " handle is not valid: it has been freed, or ",
                is_of_an_engine ? "is not one of this engine's" : "is another kind of handle"));
}

void refuse_more_handles(std::uint32_t capacity) {
  refuse(concat("There are ", capacity, " handles of this kind already: free those that are no longer needed"));
}

std::unique_lock<std::mutex> lock_shared_tables() {
  // The child of a fork() must not find it held by a thread that it does not have.
  constexpr auto unlock = [] { shared_tables.unlock(); };
  [[maybe_unused]] static const int at_fork = pthread_atfork([] { shared_tables.lock(); }, unlock, unlock);
  return std::unique_lock(shared_tables);
}

}  // namespace minphp::api::c
