// The debugger, and the adapter through which editors use it. A host that wants them includes this header, with or
// without minphp.h.
#pragma once

#include "minphp/minphp.h"

#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Winline-namespace-reopened-noninline"
#endif

#include "minphp/debug_adapter.h"
#include "minphp/debugging.h"

#ifdef __clang__
#pragma clang diagnostic pop
#endif
