// The included files whose first run has yet to end.
//
// A file may wait in the middle, and other coroutines then run. For them `require_once` must not return before the file
// has declared what it declares, so it waits. But the file may be running a server, and end only after the coroutines
// that it has started: those are *within* it, and do not wait. Nor does one that the file's runner is itself waiting
// for, as when two files require each other; see first_use.h.
//
// Each first run gets a number. A strand has the number of the innermost run that it is within, and passes that on to
// the strands and timers that it starts; each run remembers the one around it.
#pragma once

#include <cstdint>
#include <string>

namespace minphp {

class Vm;
struct Frame;

// Call it before the file is loaded, since that may wait for an autoloader. Then pass the result to attach_file_run().
std::uint32_t begin_file_run(Vm& vm, const std::string& path);
// The run lasts until end_file_run() of this frame. Without a frame it ends now.
void attach_file_run(Vm& vm, std::uint32_t run, const Frame* frame);

// Waits until the file's first run has ended, if the running strand should. True if the run has ended.
bool await_file_run(Vm& vm, const std::string& path);

// For Strand::within. 0 outside all runs.
std::uint32_t innermost_file_run(Vm& vm);

}  // namespace minphp
