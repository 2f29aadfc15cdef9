// The frames of top-level code
//
// A script's variables belong to the scope that runs it, so its slots are aliases of that scope's cells. But the first
// script to name a global keeps the cell in its own slot, and reaches it as fast as a local. Such a frame must outlive
// its run, which is why these frames are blocks of the heap and not on the VM stack.
#pragma once

#include "vm/loading/scripts.h"

namespace minphp {

// Loads the file and makes it the innermost frame, in the scope of `caller` or the global one. Null on failure.
Frame* enter_script(Vm& vm, const CompiledFile& file, Frame* caller, std::string_view included_by);
// As enter_script, for include, require and eval. Without a frame to run, `result` is what they give.
Frame* enter_included(Vm& vm, IncludeKind kind, const Value& path_or_code, Frame* caller, Value& result);

// A ParseError keeps its column in the extra of its line's slot, above the bits of Object::SlotState.
inline constexpr int column_shift = 2;

}  // namespace minphp
