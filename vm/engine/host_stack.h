// A stack of the host's own, such as a fiber's, whose end the StackGuard cannot find out by itself.
#pragma once

#include <span>

namespace minphp {

class Vm;

// The host's next calls may come on this stack. An empty one takes that back.
void state_host_stack(Vm& vm, std::span<char> stack);

}  // namespace minphp
