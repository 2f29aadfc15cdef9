// The SDK
//
// A module includes the engine only through the headers of this folder, so the folders beneath can be rearranged
// without touching it. Each gathers the engine's headers for one kind of work, and those explain themselves.
//
// This one is what every module needs: rows for its tables, values, conversions, calls, properties and exceptions.
#pragma once

#include "base/text.h"
#include "lang/values/array.h"
#include "lang/values/heap.h"
#include "lang/values/name_map.h"
#include "lang/values/numbers.h"
#include "lang/values/string.h"
#include "vm/builtins/builtin.h"
#include "vm/builtins/call.h"
#include "vm/engine/module_state.h"
#include "vm/engine/text_work.h"
#include "vm/engine/vm.h"
#include "vm/model/class.h"
#include "vm/model/object.h"
#include "vm/model/tables.h"
#include "vm/semantics/builtin_state.h"
#include "vm/semantics/calls.h"
#include "vm/semantics/constants.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/exceptions.h"
#include "vm/semantics/frames.h"
#include "vm/semantics/instances.h"
#include "vm/semantics/iteration.h"
#include "vm/semantics/operators.h"
#include "vm/semantics/properties.h"
#include "vm/semantics/quiet_comparison.h"
#include "vm/semantics/references.h"
#include "vm/semantics/resolution.h"
