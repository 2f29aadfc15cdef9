// For a module whose resources have work to do when the script drops them, or that offers files to `include`.
#pragma once

#include "lang/values/finalized_resource.h"
#include "vm/loading/wrapped_sources.h"
