// What a reload cannot change in a class, because its objects, or the types that they have passed, rest on it.
#pragma once

#include <string>

#include "vm/model/class.h"

namespace minphp {

// Each gives the first such change in words, or nothing. The first can be asked before linking.
std::string misfit_of_declaration(const Class& before, const ClassCode& code);
std::string misfit_of_members(const Class& before, const Class& now);

}  // namespace minphp
