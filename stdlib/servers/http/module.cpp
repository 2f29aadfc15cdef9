// What HTTP and WebSocket clients and servers share.
#include "stdlib/servers/http/frame_objects.h"

namespace minphp {
namespace http {
namespace {

constexpr std::array parts{&frame_builtins};

}  // namespace
}  // namespace http

extern constexpr Module http_module{"swoole", http::parts};

}  // namespace minphp
