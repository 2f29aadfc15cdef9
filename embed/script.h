// A host's Source as the compiler takes it.
#pragma once

#include <memory>

#include "lang/compiler/compile.h"
#include "minphp/script.h"
#include "vm/engine/vm.h"

namespace minphp::api {

CompileOptions options_for(const Source& source);
std::shared_ptr<CompiledFile> compile_source(Vm& vm, const Source& source);
// The script's shared file, or the engine's own if that has settings which the compiler obeys.
LoadedFile file_to_run(Vm& vm, const Script& script);

}  // namespace minphp::api
