// What is left of an object that was made after the checkpoint, if the host still has a handle of it when the engine
// goes back. Its class may be gone, and none of its state may reach a later call. So it becomes an empty instance of
// Minphp\Expired, of which any use is an error that names that class.
#pragma once

#include "vm/engine/vm.h"

namespace minphp {

// The object has been emptied.
void expire(Vm& vm, Object& object);
inline bool is_expired(const Object& object) { return object.klass().role == ClassRole::Expired; }

}  // namespace minphp
