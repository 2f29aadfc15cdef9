// The step by which mbstring.encoding_translation converts a page's input, so that the host need not link mbstring.
#pragma once

#include "stdlib/support/request.h"

namespace minphp {

struct InputTranslation final : LastingState {
  void (*translate)(Vm& vm, RequestVariables& input) = nullptr;
};

// Call it once the query, the form and the cookies have been read.
inline void translate_input(Vm& vm, RequestVariables& input) {
  const auto* const translation = vm.states.find<InputTranslation>();
  if (translation != nullptr && translation->translate != nullptr) translation->translate(vm, input);
}

}  // namespace minphp
