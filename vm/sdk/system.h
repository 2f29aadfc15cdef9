// For a module that opens descriptors or writes to the host.
#pragma once

#include "vm/engine/descriptors.h"
#include "vm/engine/error_log.h"
#include "vm/engine/host.h"
#include "vm/engine/open_basedir.h"
#include "vm/engine/standard_writes.h"
