// Compiling a file of the local file system only once
//
// A page includes the same hundreds of files in each request. So the engine finds a file's code again by its *version*:
// its path, its inode, its size and the times of its last change, which one stat() gives. The clock that stamps files
// is coarse, and a second change could get the time of the first. A file that has changed in the last seconds therefore
// has no version yet: it is read, and found by its text.
#pragma once

#include <optional>
#include <string>

#include "vm/loading/scripts.h"

namespace minphp {

// A script's file is opened within its grants.
enum class SourceOwner : bool { Host, Script };

// `path` is a real path. Nothing, with errno set, if the file cannot be read.
std::optional<LoadedFile> load_local_source(Vm& vm, const std::string& path, SourceOwner owner);

// The two halves of compile_once(), for a key that stands for the source. It must be longer than two addresses.
std::optional<LoadedFile> find_compiled(Vm& vm, std::string_view key, Declarations declarations);
LoadedFile compile_under_key(Vm& vm, std::string key, std::string_view source, CompileOptions options,
                             Declarations declarations);

}  // namespace minphp
