// The sources that an engine has compiled for itself, so that a template or an eval in a loop is compiled once.
#pragma once

#include <memory>
#include <string_view>

#include "lang/compiler/compile.h"

namespace minphp {

class Vm;

// In PHP, each include or eval of a declaration makes another class. A host's source keeps the one that it has made.
enum class Declarations : bool { Renewed, Kept };

// As compile_for(). Hold the result for as long as it runs.
std::shared_ptr<const CompiledFile> compile_once(Vm& vm, std::string_view source, CompileOptions options,
                                                 Declarations declarations);

// Whether nothing can point into the file once it has run: it declares nothing, and its literals are the engine's.
// The engine keeps every other file for good.
bool is_disposable(const CompiledFile& file);

}  // namespace minphp
