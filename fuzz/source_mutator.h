// Changes PHP source by whole words and lines, so that most results still compile and reach the VM.
#pragma once

#include <string>
#include <string_view>

namespace minphp::fuzz {

// New material comes from `donor`, which may be the input itself. The input is not empty; see run_source().
std::string mutate_source(std::string_view input, std::string_view donor, unsigned seed);

}  // namespace minphp::fuzz
