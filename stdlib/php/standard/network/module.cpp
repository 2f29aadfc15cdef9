// Sockets, host names and addresses.
#include <array>

#include "vm/sdk/builtin.h"

namespace minphp {

extern const Builtins connection_builtins;
extern const Builtins socket_message_builtins;
extern const Builtins address_builtins;
extern const Builtins directory_builtins;

namespace {
constexpr std::array parts{&connection_builtins, &socket_message_builtins, &address_builtins, &directory_builtins};
}  // namespace

extern constexpr Module network_module{"standard", parts};

}  // namespace minphp
