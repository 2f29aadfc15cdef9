// The two forms of a compiled file's strings and arrays.
//
// The compiler makes them immortal: nothing counts them, so any thread may read them, but the file must then outlive
// every value that it has given out. A file that an engine means to free gets counted literals instead, which are
// ordinary values on that engine's heap and outlive the file for as long as they are used. Where that is known
// beforehand, the compiler makes them so at once.
#pragma once

#include <memory>
#include <string_view>

#include "lang/bytecode/compiled_file.h"

namespace minphp {

// A file with the same immortal literals as the original, which must outlive it unless they are made counted.
std::shared_ptr<CompiledFile> copy_of(const CompiledFile& original);
// `suffix` goes after the names of its anonymous classes.
void make_literals_counted(CompiledFile& file, Heap& heap, std::string_view suffix);
// The reverse, for a file that other threads are to read. The counted ones stay, since running code points at them.
void make_literals_immortal(CompiledFile& file);

// All that the file holds, but for counted literals.
std::size_t bytes_of(const CompiledFile& file);

}  // namespace minphp
