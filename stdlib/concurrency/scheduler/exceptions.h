// The classes that end a wait which is cancelled or takes too long. Tasks and Swoole's API throw the same ones.
#pragma once

#include <string_view>

namespace minphp::swoole {

inline constexpr std::string_view canceled_exception = "Swoole\\Coroutine\\CanceledException";
inline constexpr std::string_view timeout_exception = "Swoole\\Coroutine\\TimeoutException";

}  // namespace minphp::swoole
