// Compiling and running scripts
//
// A source becomes a CompiledFile, which the engine takes into its CodeStore. Loading the file reports its diagnostics
// and declares its functions and classes. Running it makes a frame for its top-level code; see script_frames.h.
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

// In PHP, each include or eval of a declaration makes another class. A host's source keeps the one that it has made.
enum class Declarations : bool { Renewed, Kept };

// Compiles the source and has the engine take the file in, unless the engine still has it from before.
LoadedFile compile_once(Vm& vm, std::string_view source, CompileOptions options, Declarations declarations);

// Below, the file is one that the engine has taken in: see CodeStore and Registry::retain.

// Raises what the compiler has had to say.
void report_messages(Vm& vm, const CompiledFile& file);
// Reports the file's diagnostics and declares what it hoists, as `php -l` does. False on failure.
bool load_file(Vm& vm, const CompiledFile& file);
// Loads the file and runs it in the global scope. On failure the exception, exit or fatal error is left pending.
Value run_file(Vm& vm, const CompiledFile& file);

// include, require or eval, in the scope of `caller` or, without one, the global scope.
Value include(Vm& vm, IncludeKind kind, const Value& path_or_code, Frame* caller);
// Requires the file that auto_prepend_file or auto_append_file names, if it names one and nothing has failed.
void run_automatic_file(Vm& vm, std::string_view setting);
// The real path that `include` would open, by include_path and the running script's folder.
std::optional<std::string> resolve_include_path(Vm& vm, std::string_view path);

}  // namespace minphp
