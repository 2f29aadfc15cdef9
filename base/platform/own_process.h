// What a script may learn of its process and machine, or change in them, beyond POSIX.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace minphp::platform {

// Over 1, 5 and 15 minutes.
std::optional<std::array<double, 3>> load_averages();

// Changes what `ps` shows, and gives as much of the title as there was room for. It overwrites the arguments of main().
std::string set_process_title(std::string_view title);

}  // namespace minphp::platform
