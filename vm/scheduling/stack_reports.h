// Reports that show where strands are.
#pragma once

#include <span>
#include <string>

#include "vm/scheduling/loop.h"

namespace minphp {

// "coroutine 3 (started at file:12)", or "the main script".
std::string name_of(const Strand& strand);
SourcePosition position_of(const Strand& strand);
// As debug_print_backtrace() has it. The frame may be null.
std::string stack_from(Vm& vm, const Frame* frame);

// In Swoole's layout, which people know and search for.
std::string describe_deadlock(std::span<const Strand* const> asleep);
std::string describe_strands(Loop& loop);

// To the host, or else to the output or the log, whatever the script's error handlers and buffers.
void show_report(Vm& vm, int level, std::string text, SourcePosition position);

}  // namespace minphp
