// For a module that catches signals, or whose waits a signal cuts short.
#pragma once

#include "vm/scheduling/signal_watch.h"
#include "vm/semantics/ticks.h"
