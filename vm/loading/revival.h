// Declaring a dormant class again
//
// A class that was linked after a checkpoint outlasts the restore; see vm/engine/journal.h. When its declaration next
// runs, it only needs its name back, provided that all which linking looked at is still the same: its ancestors, and
// the classes that its signatures were checked against. Those are autoloaded as linking would, and its warnings are
// raised again, so no script can tell.
#pragma once

#include <optional>

#include "vm/loading/class_linker.h"

namespace minphp {

// A provisional class keeps its ancestors from being freed.
void hold_ancestry(Class& klass, const Ancestry& ancestry);
void offer_for_revival(Vm& vm, const ClassLinker& linker, const Ancestry& ancestry);
// Nothing if the class must be linked. Null on failure, and if it `is_hoisted` and must wait for its statement.
std::optional<Class*> revive_class(Vm& vm, const ClassCode& code, const Ancestry& ancestry, bool is_hoisted);
// After a reload, which may have changed what they were linked against.
void withdraw_revivals(Vm& vm);

}  // namespace minphp
