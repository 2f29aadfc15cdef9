// For a module that tells a script the time of day, or draws random numbers for it.
#pragma once

#include "vm/engine/host_sources.h"
