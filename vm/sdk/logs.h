// For a module that writes to the system's log, or shows text on a page as a diagnostic does.
#pragma once

#include "vm/system/html_text.h"
#include "vm/system/system_log.h"
