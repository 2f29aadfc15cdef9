// For a module that looks inside closures, generators and calls, or that holds objects weakly.
#pragma once

#include "vm/semantics/binding.h"
#include "vm/semantics/closure.h"
#include "vm/semantics/forwarding_state.h"
#include "vm/semantics/generator.h"
#include "vm/semantics/lazy_objects.h"
#include "vm/semantics/resolution.h"
#include "vm/semantics/state_with_methods.h"
#include "vm/semantics/traces.h"
#include "vm/semantics/weak_table.h"
