// Help for a person at a terminal, where PHP's message leaves them guessing.
#pragma once

#include <minphp/minphp.h>

#include <string>

namespace cli {

// Whole lines, or nothing. `program` is the script that was started, which need not be a file.
std::string hint_for(const minphp::Diagnostic& diagnostic, const minphp::Source& program);

}  // namespace cli
