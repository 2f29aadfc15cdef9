// What the fuzzer can aim at. A target takes any bytes, and returns unless it has found a fault.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace minphp::fuzz {

using Target = std::function<void(std::string_view input)>;

// Compiles and runs the input. Its last byte is no part of the source, and chooses how.
void run_source(std::string_view input);
// Gives the input to the function that fuzz/drivers/NAME.php returns. Empty if there is no such file.
Target load_driver(const std::string& name);
// The boundary is what follows the first two dashes.
void read_multipart(std::string_view input);
void read_websocket(std::string_view input);
void read_http(std::string_view input);
// Each line is a command and its arguments, or a whole message. From one that starts with "Content" on, it is sent raw.
void serve_debug_client(std::string_view input);

// Aborts, and prints the claim, unless it holds.
void check(bool holds, std::string_view claim);

}  // namespace minphp::fuzz
