// Bytecode as text, for --dump=bytecode and the compiler's tests.
#pragma once

#include <string>

#include "lang/bytecode/compiled_file.h"

namespace minphp {

std::string disassemble(const FunctionCode& function);
std::string disassemble(const CompiledFile& file);

}  // namespace minphp
