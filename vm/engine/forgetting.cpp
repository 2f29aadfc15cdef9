#include "vm/engine/forgetting.h"

#include <algorithm>

#include "lang/bytecode/opcode.h"

namespace minphp {

ClassForgetter::ClassForgetter(std::vector<const void*> freed_classes) : freed_(std::move(freed_classes)) {
  std::ranges::sort(freed_);
}

bool ClassForgetter::is_freed(const void* address) const {
  return address != nullptr && std::ranges::binary_search(freed_, address);
}

void ClassForgetter::clear(const TypeCheck& type) const {
  if (is_freed(type.last_accepted)) type.last_accepted = nullptr;
}

// Every kind of cache starts as zeros, and one that names a member of a class names that class too.
void ClassForgetter::clear_instructions(Function& function) const {
  const FunctionCode& code = *function.code;
  for (std::size_t at = code.parameters.size(); at < code.lines.size(); at += length_of(function.words[at])) {
    Instruction& pc = function.words[at];
    if (pc.op == Op::CopyCached) continue;  // It holds a constant's value.
    const std::span cache(reinterpret_cast<const void**>(&pc + 1),
                          info_of(pc.op).cache_words * sizeof(Instruction) / sizeof(void*));
    if (std::ranges::any_of(cache, [this](const void* each) { return is_freed(each); })) {
      std::ranges::fill(cache, nullptr);
    }
  }
}

void ClassForgetter::clear_caches_in(std::span<const std::unique_ptr<Function>> functions,
                                     std::span<const std::unique_ptr<Class>> classes) const {
  for (const auto& function : functions) {
    clear(function->return_type);
    for (const TypeCheck& type : function->parameter_type_storage) clear(type);
    if (function->words) clear_instructions(*function);
  }
  for (const auto& klass : classes) {
    for (const auto& property : klass->own_properties) clear(property->type);
  }
}

}  // namespace minphp
