// Reloading a file
//
// A reload gives the functions and classes of a file new code, and runs none of its top-level code. Each Function,
// Class, Property and ClassConstant keeps its address, so whatever names one, be it an object, a callback or a host's
// handle, has the new code from then on. The steps are:
//
// 1. comparison.h: the new file's top-level code must be the same as the old one's, since it will not run.
// 2. relinking.h: the file's classes, and all that inherit from them, are linked again on trial. The linker makes its
//    usual checks, and the objects that exist must still fit.
// 3. replacing.h: the new functions take the places of the old. A frame that has not ended goes on in a copy of its old
//    function, which is freed by a later reload.
//
// Until the last step everything can be taken back, and that step cannot fail.
#pragma once

#include <string>

#include "vm/loading/scripts.h"

namespace minphp {

// For the host's outermost entry. It gives the reason for a refusal, or leaves a failure pending, or else has reloaded.
std::string reload_file(Vm& vm, std::string_view source, const CompileOptions& options);

}  // namespace minphp
