// What a script knows of the request that it answers, and how it shapes the response.
#include "vm/sdk/builtin.h"

namespace minphp {

extern const Builtins header_builtins;
extern const Builtins cookie_builtins;
extern const Builtins request_body_builtins;

namespace {

constexpr std::array parts{&header_builtins, &cookie_builtins, &request_body_builtins};

}  // namespace

extern constexpr Module request_module{"standard", parts};

}  // namespace minphp
