// PHP's posix extension.
#include <array>

#include "vm/sdk/builtin.h"

namespace minphp {
namespace posix {

extern const Builtins account_builtins;
extern const Builtins file_builtins;
extern const Builtins limit_builtins;
extern const Builtins process_builtins;

namespace {
constexpr std::array parts{&process_builtins, &account_builtins, &file_builtins, &limit_builtins};
}  // namespace
}  // namespace posix

extern constexpr Module posix_module{"posix", posix::parts};

}  // namespace minphp
