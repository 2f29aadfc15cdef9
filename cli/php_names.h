// What PHP 8.5 has outside minphp's subset. Ask only about a name that the engine has not found.
#pragma once

#include <string>
#include <string_view>

namespace cli {

// "PHP" or "PHP's curl extension"; empty if the name is not PHP's.
std::string home_of_function(std::string_view name);
std::string home_of_class(std::string_view name);

}  // namespace cli
