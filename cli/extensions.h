// The option -d extension=VALUE. It is the program's own and no setting of the engine, so a script cannot reach it.
#pragma once

#include <minphp/minphp.h>

#include <string>
#include <vector>

namespace cli {

// A value with a slash is the path of a module, which is loaded and added; it is an error if it cannot be. Any other
// is the name of an extension, as on PHP. If the program lacks that one, it says so on standard error, and goes on.
minphp::Result<void> add_extension(const std::string& value, std::vector<const minphp::api::Module*>& modules);
// For a line of php.ini. A name without a slash is passed over, and a module that will not load is only reported.
void try_extension(const std::string& value, std::vector<const minphp::api::Module*>& modules);

}  // namespace cli
