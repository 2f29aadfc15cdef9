// For a module that compiles or runs code, or that lists and finds other modules.
#pragma once

#include "vm/engine/disabled_functions.h"
#include "vm/engine/modules.h"
#include "vm/jit/jit.h"
#include "vm/loading/code_store.h"
#include "vm/loading/linker.h"
#include "vm/loading/scripts.h"
#include "vm/semantics/ticks.h"
