// Opening a stream by name
//
// The scheme of the name picks the wrapper that opens it; see wrapper.h. Two small ones are here: php:// for memory,
// the output, inherited descriptors and filters, and data: for bytes in the name itself.
//
// STDIN, STDOUT and STDERR are made on first use. They are the process's own descriptors only if the host has granted
// those; otherwise they read nothing and write to the host's callbacks.
#pragma once

#include <string_view>

#include "stdlib/io/wrapper.h"

namespace minphp {

// As fopen, within the host's grants. Null, with PHP's warning or a failure, if it cannot be opened.
// Check the path for NUL bytes first, with path_argument.
Ref<Stream> open_stream(Call& call, std::string_view url, std::string_view mode, bool use_include_path = false);
// `opened_path` gets the file's one name, if the wrapper or the include path has told it.
Ref<Stream> open_stream(Call& call, std::string_view url, std::string_view mode, const OpenOptions& options,
                        std::string* opened_path = nullptr);
// As opendir. `problem` gets the reason for a failure.
Ref<FolderStream> open_folder(Call& call, std::string_view url, const OpenOptions& options,
                              std::string* problem = nullptr);

// An engine has this state once auto_detect_line_endings has been set.
struct LineEndingSetting final : LastingState {};

// STDIN, STDOUT or STDERR, by the number of its descriptor.
Value standard_stream(Vm& vm, int number);
// The file as it is, unless the script has closed a standard stream. Then the file takes that one's descriptor.
Ref<Stream> in_vacant_place(Vm& vm, Ref<Stream> file);

}  // namespace minphp
