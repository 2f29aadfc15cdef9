// The parts of a path. Nothing here looks at the file system.
#pragma once

#include <string_view>

namespace minphp {

// As basename() and dirname().
std::string_view base_name(std::string_view path, std::string_view suffix = {});
std::string_view folder_name(std::string_view path);

}  // namespace minphp
