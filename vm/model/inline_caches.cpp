#include "vm/model/inline_caches.h"

#include "lang/bytecode/opcode.h"

namespace minphp {

Value* FieldCache::search(const ArrayData& array, const Value& name) {
  Value* const found = array.find_verbatim(name.as_string().get());
  if (found == nullptr) return nullptr;
  const auto position = static_cast<std::uint8_t>(array.position_of(found));
  if (array.is_record()) {
    shape_number = array.shape_id() - Shape::first_id;
    in_record = position;
  } else {
    in_table = position;
  }
  return found;
}

Instruction* plain_call_after(const Function& function, const Instruction& find) {
  const FunctionCode& code = *function.code;
  for (auto at = static_cast<std::size_t>(&find - function.words.get()); at < code.lines.size();
       at += length_of(code.words[at])) {
    const Instruction& pc = code.words[at];
    const bool ends_call = info_of(pc.op).family == OpFamily::CalleeCall || pc.op == Op::MakeCallable;
    if (ends_call && pc.b == find.a) return pc.op == Op::Call ? &function.words[at] : nullptr;
  }
  return nullptr;
}

}  // namespace minphp
