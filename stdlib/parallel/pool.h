// One engine's threads for jobs. They start when they are needed, and end with its script.
#pragma once

#include <sys/types.h>

#include <memory>

#include "stdlib/parallel/job.h"
#include "stdlib/parallel/program.h"

namespace minphp::parallel {

inline constexpr std::string_view threads_setting = "minphp.parallel_threads";

class Pool final : public ModuleState {
 public:
  explicit Pool(Vm& vm);
  ~Pool() override;
  void shut_down(Vm& vm, ShutdownPhase phase) override;

  Program& program();
  // Queues the job and attends it. If the wait is cut short, the job is stopped.
  Wake run(Vm& caller, const std::shared_ptr<Job>& job);

 private:
  class Crew;

  Crew& crew();
  void forget_parents_crew();

  std::unique_ptr<Crew> crew_;
  pid_t process_ = 0;  // the crew's
};

}  // namespace minphp::parallel
