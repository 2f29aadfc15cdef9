// The setting open_basedir, which confines a script to some folders. System::resolve enforces it, in silence.
#pragma once

#include <string_view>

namespace minphp {

class Vm;

// A host may give any list. A script may only narrow it.
bool apply_open_basedir(Vm& vm, std::string_view list);

// False, with PHP's warning and errno set to EPERM, if the setting forbids the path. The warning names `subject`, or
// else the running built-in.
bool check_open_basedir(Vm& vm, std::string_view path, bool follow_last = true, std::string_view subject = {});

}  // namespace minphp
