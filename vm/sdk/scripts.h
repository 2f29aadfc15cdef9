// For a module that compiles or runs code, or that lists and finds other modules.
#pragma once

#include "vm/engine/code_store.h"
#include "vm/engine/disabled_functions.h"
#include "vm/engine/modules.h"
#include "vm/engine/scoped_functions.h"
#include "vm/gc/collector.h"
#include "vm/lifecycle/instance.h"
#include "vm/lifecycle/shutdown.h"
#include "vm/loading/hidden_functions.h"
#include "vm/loading/linker.h"
#include "vm/loading/scripts.h"
#include "vm/semantics/ticks.h"
