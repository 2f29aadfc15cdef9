// The order in which the destructors of a collected cycle run. PHP follows the order in which the objects first lost
// an owner, which for most is the end of their constructor. Here young objects are not watched, and their numbers are
// used again, so those with a destructor have their births counted.
#pragma once

#include <span>

#include "lang/values/counted.h"

namespace minphp {

class Object;
class Vm;

void note_birth(Vm& vm, const Object& object);
// Those from before the last collection stay in front, and those that had no constructor to run go behind.
void sort_by_birth(Vm& vm, std::span<Ref<Object>> objects);
// At the end of a collection.
void begin_generation(Vm& vm);

}  // namespace minphp
