// The process's few threads for blocking work, which all engines share. They start when there is work, and end when
// they have had none for a while. A child of fork() starts with no thread and no work.
#pragma once

#include <memory>

#include "vm/scheduling/completion.h"
#include "vm/scheduling/pool.h"

namespace minphp {

struct PoolRequest final : Completion {
  explicit PoolRequest(std::shared_ptr<PoolJob> to_run) : job(std::move(to_run)) {}

  std::shared_ptr<PoolJob> job;
};

// Runs the job and then completes the request. If the system gives no thread, it does so on this one.
void submit_to_threads(const std::shared_ptr<PoolRequest>& request);
// False if its job has begun.
bool withdraw_from_threads(const std::shared_ptr<PoolRequest>& request);
// Holds this thread until a request that has begun is complete.
void block_until_complete(const PoolRequest& request);

}  // namespace minphp
