// The hashes of crypt()
//
// DES and bcrypt are libxcrypt's. The methods on MD5 and SHA-2 are written here, on Nettle, because that library
// refuses salts and long passwords that PHP takes, so that hashes which PHP has made could not be checked.
#pragma once

#include <string>
#include <string_view>

#include "vm/sdk/builtin.h"

namespace minphp {

// Empty if the setting is malformed, and on failure. Both end at a NUL byte.
std::string run_crypt(Vm& vm, std::string_view password, std::string_view setting);

// Work that would surely outlast the time limit is not begun: the libraries cannot be interrupted. False, with an
// Error, for such work. `nanoseconds` is less than any machine needs.
bool fits_time_limit(Vm& vm, double nanoseconds);

}  // namespace minphp
