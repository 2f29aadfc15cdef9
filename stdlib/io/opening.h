// Opening a stream by name
//
// A name begins with the scheme of a wrapper, which is PHP's word for a kind of stream that has names: a local file (no
// scheme, or file://), php:// for memory, the output and inherited descriptors, and data: for bytes in the name itself.
// locate() picks the wrapper, and each checks the host's grants in its own way.
//
// STDIN, STDOUT and STDERR are made on first use. They are the process's own descriptors only if the host has granted
// those; otherwise they read nothing and write to the host's callbacks.
#pragma once

#include <string_view>

#include "stdlib/io/stream.h"

namespace minphp {

// As fopen, within the host's grants. Null, with PHP's warning or a failure, if it cannot be opened.
// Check the path for NUL bytes first, with path_argument.
Ref<Stream> open_stream(Call& call, std::string_view path, std::string_view mode, bool use_include_path = false);

// STDIN, STDOUT or STDERR, by the number of its descriptor.
Value standard_stream(Vm& vm, int number);
// The file as it is, unless the script has closed a standard stream. Then the file takes that one's descriptor.
Ref<Stream> in_vacant_place(Vm& vm, Ref<Stream> file);

}  // namespace minphp
