// What the fuzzer can aim at. A target takes any bytes, and returns unless it has found a fault.
#pragma once

#include <minphp/minphp.h>

#include <functional>
#include <string>
#include <string_view>

namespace minphp::fuzz {

using Target = std::function<void(std::string_view input)>;

// Compiles and runs the input. Its last byte is no part of the source, and chooses how.
void run_source(std::string_view input);
// Gives the input to the function that fuzz/drivers/NAME.php returns. Empty if there is no such file.
Target load_driver(const std::string& name);

// No grants, no output and small limits.
Options confined();
[[noreturn]] void report_fault(std::string_view what);

}  // namespace minphp::fuzz
