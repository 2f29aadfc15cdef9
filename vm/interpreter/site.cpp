#include "vm/interpreter/site.h"

#include "vm/engine/journal.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/resolution.h"

namespace minphp {

void Site::LiveOperand::warn_if_undefined() const {
  const std::vector<String>& names = site_.frame.function->code->locals;
  const auto index = static_cast<std::size_t>(offset_ - first_slot_offset) / sizeof(Value);
  if (is_local() && index < names.size() && cell().is_undefined())
    site_.vm.warning("Undefined variable $", names[index]);
}

Value Site::LiveOperand::take_slowly(bool quiet) const {
  Value value = cell().dereferenced();
  if (value.is_undefined() && !quiet) warn_if_undefined();
  drop();
  return value.is_undefined() ? Value(nullptr) : std::move(value);
}

Value Site::take_listed_slowly(LiveOperand operand, std::uint32_t position) const {
  const AtListedOperand line(frame, position);
  return operand.take();
}

String Site::LiveOperand::take_string() const {
  Value value = take();
  if (!value.is_string()) return to_string(site_.vm, value);
  value.set_tag(tag::undefined);
  return String::adopt(value.as_string().get());
}

Instruction* give_place(const Site& site, Value place) {
  const Value& container = site.b().raw();
  // A container that only its temporary holds goes now, so what is written next goes to a copy.
  if (place.tag() == tag::place && site.pc.kind_b() == OperandKind::Temporary && container.is_counted() &&
      container.counted()->is_unique()) {
    place = *place.pointer<Value>();
  }
  site.b().drop();
  site.a().raw() = place.is_undefined() ? Value(nullptr) : std::move(place);
  return site.next();
}

Class* Site::class_of(LiveOperand operand) const {
  if (operand.is_constant()) {
    Class* const klass = vm.registry.require_class(operand.raw().as_string());
    if (Journal* journal = vm.registry.journal(); journal != nullptr && klass != nullptr)
      journal->note_class(*frame.function, pc, *klass, operand.raw().as_string());
    return klass;
  }
  assert((!operand.is_present() || operand.raw().type() == Type::Class) && "FetchClass has found the class");
  if (operand.is_present()) return operand.raw().pointer<Class>();
  return relative_class(vm, frame, static_cast<RelativeClass>(operand.number()));
}

}  // namespace minphp
