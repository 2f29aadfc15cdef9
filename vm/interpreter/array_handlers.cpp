// Array literals, and instructions on elements.
#include "vm/interpreter/handlers.h"
#include "vm/interpreter/unpacking.h"
#include "vm/objects/elements.h"
#include "vm/runtime/conversions.h"

namespace minphp::handlers {
namespace {

bool is_undefined_variable(Site::Operand operand) { return operand.is_local() && operand.cell().is_undefined(); }

// Reading an undefined variable can run a handler, which may free or move what the container's place points into. A
// reference to the container stays valid.
void pin_place(const Site& site, Site::Operand container, bool is_unsetting = false) {
  if (container.raw().tag() != tag::place || !(is_undefined_variable(site.b()) || is_undefined_variable(site.c())))
    return;
  Value& slot = container.cell();
  // A typed property that has no value yet must not be seen as null.
  if (slot.is_undefined() && !is_unsetting) slot = Array();
  container.raw() = slot.is_undefined() ? Value(nullptr) : Value(Ref<Reference>(&slot.make_reference(site.vm.heap)));
}

void push(Vm& vm, ArrayData& array, Value value) {
  if (array.append(std::move(value)) == nullptr && !vm.failed()) {
    vm.throw_error("Cannot add element to the array as the next element is already occupied");
  }
}

bool is_constant_expression(const Site& site) {
  return site.frame.function->code->kind == FunctionCode::Kind::Initializer;
}

}  // namespace

Instruction* new_list(const Site& site) {
  Array list(site.vm.heap, site.pc.mode);
  for (const ListedOperand operand : std::span(operand_list(site.pc, 0), site.pc.mode)) {
    Value value = site.listed(operand).take();
    list->push_slot().initialize(std::move(value));
  }
  return site.give(std::move(list));
}

Instruction* new_record(const Site& site) {
  Array record = Array::adopt(site.b().raw().as_array()->copy(site.vm.heap));
  const ListedOperand* operands = operand_list(site.pc, 0);
  for (std::uint32_t i = 0; i < site.pc.mode; ++i)
    record->bucket_at(i).value.initialize(site.listed(operands[i]).take());
  return site.give(std::move(record));
}

Instruction* add_element(const Site& site) {
  Value value = site.c().take_shared();
  const Value key = site.b().is_present() ? to_key_value(site.vm, site.b().take()) : Value();
  if (site.vm.failed()) return site.next();
  ArrayData& array = site.a().raw().edit_array(site.vm.heap);
  key.is_undefined() ? push(site.vm, array, std::move(value)) : array.set(as_key(key), std::move(value));
  return site.next();
}

Instruction* add_spread(const Site& site) {
  const Value source = site.c().take();
  if (is_constant_expression(site) && !source.is_array()) {
    site.vm.throw_error("Only arrays can be unpacked in constant expression");
    return site.next();
  }
  Value& target = site.a().raw();
  if (source.is_array() && source.as_array()->is_dense() && target.as_array()->is_dense()) {
    // One more, for the usual `[...$list, $item]`.
    if (ArrayData* list = lengthened(site.vm.heap, target, std::size_t{source.as_array().size()} + 1))
      list->push_copies(source.as_array()->list_values());
    return site.next();
  }
  unpack(site.vm, source, "array", [&](Key key, const Value& value) {
    ArrayData& array = target.edit_array(site.vm.heap);
    key.is_int() ? push(site.vm, array, value.copy_for_container()) : array.set(key, value.copy_for_container());
  });
  return site.next();
}

Instruction* get_element(const Site& site) {
  const auto access = site.pc.mode_as<Access>();
  Value result;
  {
    const Value container = access == Access::Quiet ? site.b().take_quietly() : site.b().take();
    const Value key = site.c().take();
    if (container.is_object() && is_constant_expression(site))
      site.vm.throw_error("Cannot use [] on objects in constant expression");
    if (!site.vm.failed()) result = read_element(site.vm, container, key, access);
  }
  return site.give(std::move(result));
}

Instruction* element_place(const Site& site) {
  const auto access = static_cast<Access>(site.pc.mode & place_mode::access);
  pin_place(site, site.b(), access == Access::Unset);
  const Value key = site.c().take_if_present();
  if (access == Access::Update || access == Access::Unset) site.b().warn_if_undefined();
  const bool is_destructured =
      site.b().is_local() && &site.b().raw() >= site.frame.slots() + site.frame.function->local_count;
  if (is_destructured && !site.b().raw().is_reference()) {
    site.vm.notice("Attempting to set reference to non referenceable value");
    return site.give(read_element(site.vm, Value(site.b().raw()), key, Access::List));
  }
  if (site.vm.failed()) return site.next();
  return give_place(site, minphp::element_place(site.vm, site.b().cell(), key, site.pc.mode));
}

Instruction* assign_element(const Site& site) {
  pin_place(site, site.a());
  const Value key = site.b().take_if_present();
  Value value = site.c().take();
  if (!site.vm.failed()) value = write_element(site.vm, site.a().cell(), key, std::move(value));
  site.a().drop();
  return site.leave(std::move(value));
}

Instruction* modify_element(const Site& site) {
  pin_place(site, site.a());
  site.a().warn_if_undefined();
  const Value key = site.b().take_if_present();
  const Value operand = site.c().take();
  if (site.vm.failed()) return site.next();
  Value result = minphp::modify_element(site.vm, site.a().cell(), key, site.pc.mode_as<BinaryOperator>(), operand);
  site.a().drop();
  return site.leave(std::move(result));
}

Instruction* unset_element(const Site& site) {
  pin_place(site, site.a(), true);
  site.a().warn_if_undefined();
  const Value key = site.b().take();
  if (!site.vm.failed()) minphp::unset_element(site.vm, site.a().cell(), key);
  site.a().drop();
  return site.next();
}

}  // namespace minphp::handlers
