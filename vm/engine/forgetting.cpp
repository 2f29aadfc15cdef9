#include "vm/engine/forgetting.h"

#include <algorithm>

#include "lang/bytecode/opcode.h"
#include "vm/engine/code_store.h"
#include "vm/engine/journal.h"
#include "vm/engine/vm.h"

namespace minphp {

FreedCode::FreedCode(std::vector<const void*> classes_and_functions) : freed_(std::move(classes_and_functions)) {
  std::ranges::sort(freed_);
}

bool FreedCode::includes(const void* address) const {
  return address != nullptr && std::ranges::binary_search(freed_, address);
}

void FreedCode::clear(const TypeCheck& type) const {
  if (includes(type.last_accepted)) type.last_accepted = nullptr;
  if (includes(type.first_class)) type.first_class = nullptr;
}

// Every kind of cache starts as zeros, and one that names a member of a class names that class too.
void FreedCode::clear_instructions(Function& function) const {
  const FunctionCode& code = *function.code;
  for (std::size_t at = code.parameters.size(); at < code.lines.size(); at += length_of(function.words[at])) {
    Instruction& pc = function.words[at];
    if (pc.op == Op::CopyCached) continue;  // It holds a constant's value.
    const std::span cache(reinterpret_cast<const void**>(&pc + 1),
                          info_of(pc.op).cache_words * sizeof(Instruction) / sizeof(void*));
    if (std::ranges::any_of(cache, [this](const void* each) { return includes(each); })) {
      std::ranges::fill(cache, nullptr);
      pc.forget_variant();
    }
  }
}

void FreedCode::make_all_forget(Vm& vm) const {
  for_each_function(vm, [this](Function& function) {
    clear(function.return_type);
    for (const TypeCheck& type : function.parameter_type_storage) clear(type);
    if (function.words) clear_instructions(function);
  });
  for_each_class(vm, [this](const Class& klass) {
    for (const auto& property : klass.own_properties) clear(property->type);
  });
  if (Journal* journal = vm.registry.journal_even_if_paused())
    journal->forget_sites([this](const Function& function) { return includes(&function); });
  for (std::size_t index = 0; index < vm.states.size(); ++index) vm.states[index].forget(*this);
}

}  // namespace minphp
