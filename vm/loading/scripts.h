// Compiling, running and ending scripts: what a host does with an engine.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "grammar/operators.h"
#include "lang/compiler/compile.h"
#include "vm/model/frame.h"

namespace minphp {

// Compiles with the engine's built-ins and settings. Errors are reported only when the file is run or checked.
std::shared_ptr<CompiledFile> compile_for(Vm& vm, std::string_view source, CompileOptions options);

// Below, the file is one that the engine has taken in: see CodeStore and Registry::retain.

// Reports the file's diagnostics and declares what it hoists, as `php -l` does. False on failure.
bool load_file(Vm& vm, const CompiledFile& file);
// Loads the file and runs it in the global scope. On failure the exception, exit or fatal error is left pending.
Value run_file(Vm& vm, const CompiledFile& file);

// include, require or eval, in the scope of `caller` or, without one, the global scope.
Value include(Vm& vm, IncludeKind kind, const Value& path_or_code, Frame* caller);
// The real path that `include` would open, by include_path and the running script's folder.
std::optional<std::string> resolve_include_path(Vm& vm, std::string_view path);

// Deals with what is pending as PHP does at the top level: the exception handler, or the "Uncaught" error.
// It sets Vm::exit_status, and nothing is pending afterwards.
void settle_failure(Vm& vm);
// Ends the script: the ShutdownPhase steps, with the destructors among them. Output is flushed.
void shut_down(Vm& vm);

}  // namespace minphp
