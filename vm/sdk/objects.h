// For a module that looks inside closures, generators and calls, or that holds objects weakly.
#pragma once

#include "vm/engine/weak_table.h"
#include "vm/model/forwarding_state.h"
#include "vm/semantics/binding.h"
#include "vm/semantics/closure.h"
#include "vm/semantics/generator.h"
#include "vm/semantics/resolution.h"
#include "vm/semantics/traces.h"
