// The order of strnatcmp, in which "img2" comes before "img10".
#pragma once

#include <string_view>

namespace minphp {

// -1, 0 or 1.
int compare_naturally(std::string_view left, std::string_view right, bool ignore_case);

}  // namespace minphp
