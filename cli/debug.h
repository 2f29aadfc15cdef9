// minphp --debug: runs a script for an editor, which speaks the Debug Adapter Protocol on standard input and output.
#pragma once

#include "cli/command_line.h"

namespace cli {

// Ends the process, with the status 0 unless the editor's messages cannot be read. The editor is told the script's.
[[noreturn]] void debug(const Command& command, minphp::Options options);

}  // namespace cli
