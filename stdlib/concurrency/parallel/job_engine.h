// Running a job, on a thread of the pool.
#pragma once

#include "stdlib/concurrency/parallel/job.h"
#include "stdlib/concurrency/parallel/program.h"

namespace minphp::parallel {

// Each job gets a new engine, which takes microseconds, so that none sees what another has left.
void run_job(Job& job, Program& program);

}  // namespace minphp::parallel
