// minphp: PHP 8.5 for embedding. This is the one header that a host includes.
//
// Everything is declared in minphp::api, which is inline here so that hosts write minphp::Value. The library's own
// sources include the parts instead, because the engine has a minphp::Value of its own.
#pragma once

#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Winline-namespace-reopened-noninline"
#endif

namespace minphp {
inline namespace api {}
}  // namespace minphp

#include "minphp/engine.h"

#ifdef __clang__
#pragma clang diagnostic pop
#endif
