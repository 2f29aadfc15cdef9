// The marks behind FirstUse (vm/semantics/first_use.h). A strand that meets another's mark waits until that is gone,
// unless the other is itself waiting for this one, which would be a deadlock.
#pragma once

namespace minphp {

class Value;
class Vm;
struct Frame;

// A static variable's initialiser is bytecode, so its mark lasts until the frame has stored the value, or has failed.
void claim_static(Vm& vm, const Value& cell, const Frame& frame);
void release_static(Vm& vm, const Frame& frame);

}  // namespace minphp
