// What lies behind a minphp_script.
#pragma once

#include <cstddef>

#include "minphp/minphp_c.h"
#include "minphp/script.h"

namespace minphp::api::c {

Script script_of(minphp_script script);
// From the arguments of minphp_new_script().
Source source_of(const char* name, const char* text, std::size_t size);

}  // namespace minphp::api::c
