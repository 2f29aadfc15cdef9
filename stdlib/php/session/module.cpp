// The session extension; session.h explains it.
#include "vm/sdk/builtin.h"

namespace minphp {

extern const Builtins session_builtins;
extern const Builtins session_setting_builtins;
extern const Builtins session_handler_builtins;

namespace {

constexpr std::array parts{&session_builtins, &session_setting_builtins, &session_handler_builtins};

}  // namespace

extern constexpr Module session_module{"session", parts};

}  // namespace minphp
