// Running a job, on a thread of the pool.
#pragma once

#include "stdlib/parallel/job.h"
#include "stdlib/parallel/program.h"

namespace minphp::parallel {

// Each job gets a new engine, which takes microseconds, so that none sees what another has left.
void run_job(Job& job, Program& program);

}  // namespace minphp::parallel
