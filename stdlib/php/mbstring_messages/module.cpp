// The parts of mbstring for mail and web pages, which few programs use.
#include "vm/sdk/builtin.h"

namespace minphp {

extern const Builtins mbstring_mime_builtins;

namespace {
constexpr std::array parts{&mbstring_mime_builtins};
}  // namespace

extern constexpr Module mbstring_messages_module{"mbstring", parts};

}  // namespace minphp
