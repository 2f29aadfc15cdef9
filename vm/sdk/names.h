// For a module that looks things up by the names that a script gives.
#pragma once

#include "vm/engine/name_cache.h"
