// For a module that waits: strands, the loop, descriptors, timers and the thread pool.
#pragma once

#include "vm/engine/fatal_error_watch.h"
#include "vm/scheduling/completion.h"
#include "vm/scheduling/family.h"
#include "vm/scheduling/fiber.h"
#include "vm/scheduling/hooks.h"
#include "vm/scheduling/loop.h"
#include "vm/scheduling/pool.h"
#include "vm/scheduling/reactor.h"
#include "vm/scheduling/readiness.h"
#include "vm/scheduling/routine.h"
#include "vm/scheduling/running_files.h"
#include "vm/scheduling/stack_reports.h"
#include "vm/semantics/failure_chain.h"
#include "vm/semantics/first_use.h"
