// For a module that opens descriptors or writes to the host.
#pragma once

#include "vm/engine/host.h"
#include "vm/system/descriptors.h"
#include "vm/system/error_log.h"
#include "vm/system/open_basedir.h"
#include "vm/system/path_cache.h"
#include "vm/system/standard_writes.h"
