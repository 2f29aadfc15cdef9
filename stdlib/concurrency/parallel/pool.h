// One engine's threads for jobs. They start when they are needed, and end when the host's call does, if they are idle.
#pragma once

#include <cstdint>
#include <memory>

#include "stdlib/concurrency/parallel/job.h"
#include "stdlib/concurrency/parallel/program.h"

namespace minphp::parallel {

inline constexpr std::string_view threads_setting = "minphp.parallel_threads";

class Pool final : public ScratchState {
 public:
  explicit Pool(Vm& vm);
  ~Pool() override;
  void shut_down(Vm& vm, ShutdownPhase phase) override;
  void entry_ended(Vm& vm, EntryEnd end) override;
  std::string_view prepare_for_reload() override;

  Program& program();
  // Queues the job and attends it. If the wait is cut short, the job is stopped.
  Wake run(Vm& caller, const std::shared_ptr<Job>& job);

 private:
  class Crew;

  Crew& crew();
  void forget_parents_crew();

  std::unique_ptr<Crew> crew_;
  std::uint32_t forks_ = fork_count();  // in the crew's process
};

}  // namespace minphp::parallel
