// Array literals, and instructions on elements.
#include "vm/interpreter/handlers.h"
#include "vm/interpreter/serving_calls.h"
#include "vm/interpreter/stored_elements.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/elements.h"
#include "vm/semantics/property_access.h"
#include "vm/semantics/string_offsets.h"
#include "vm/semantics/unpacking.h"

namespace minphp::handlers {
namespace {

bool is_undefined_variable(Site::LiveOperand operand) { return operand.is_local() && operand.cell().is_undefined(); }

// Reading an undefined variable can run a handler, which may free or move what the container's place points into. A
// reference to the container stays valid.
void pin_place(const Site& site, Site::LiveOperand container, bool is_unsetting = false) {
  if (container.raw().tag() != tag::place || !(is_undefined_variable(site.b()) || is_undefined_variable(site.c())))
    return;
  Value& slot = container.cell();
  // A typed property that has no value yet must not be seen as null.
  if (slot.is_undefined() && !is_unsetting) slot = Array();
  container.raw() = slot.is_undefined() ? Value(nullptr) : Value(Ref<Reference>(&slot.make_reference(site.vm.heap)));
}

// False becomes an array before an undefined key is reported. False if the deprecation's handler has taken it away.
bool begin_assignment(const Site& site) {
  if (!site.a().cell().dereferenced().is_false()) return true;
  if (writable_array(site.vm, site.a().cell()) == nullptr) return false;
  const Value& pin = site.a().raw();
  return site.a().is_local() || !pin.is_reference() || !pin.counted()->is_unique();
}

void push(Vm& vm, ArrayData& array, Value value) {
  if (array.append(std::move(value)) == nullptr && !vm.failed()) {
    vm.throw_error("Cannot add element to the array as the next element is already occupied");
  }
}

// `$nothing['name'] = $value` makes a record, as it would of an empty array.
void start_record(const Site& site) {
  Value& container = site.a().cell();
  const bool is_named = site.b().is_constant() && site.b().raw().is_string() && as_key(site.b().raw()).is_string();
  if (container.is_set() || !is_named || is_undefined_variable(site.c()) || &site.c().cell() == &container) return;
  container = Array();
  container.edit_array(site.vm.heap).add_field(site.b().raw().as_string().get(), nullptr, Founding::Always);
}

bool is_constant_expression(const Site& site) {
  return site.frame.function->code->kind == FunctionCode::Kind::Initializer;
}

}  // namespace

Instruction* new_list(const Site& site) {
  Array list(site.vm.heap, site.pc.mode);
  const ListedOperand* operands = operand_list(site.pc, 0);
  for (std::uint32_t i = 0; i < site.pc.mode; ++i) {
    Value value = site.take_listed(operands, i);
    list->push_slot().initialize(std::move(value));
  }
  return site.give(std::move(list));
}

Instruction* new_record(const Site& site) {
  Array record = Array::adopt(ArrayData::make_with_keys_of(site.vm.heap, *site.b().raw().as_array()));
  const ListedOperand* operands = operand_list(site.pc, 0);
  for (std::uint32_t i = 0; i < site.pc.mode; ++i) record->value_at(i).initialize(site.take_listed(operands, i));
  return site.give(std::move(record));
}

Instruction* add_element(const Site& site) {
  Value given;  // outlives a value that is refused
  Value value = site.c().take_shared();
  const bool is_undefined = is_undefined_variable(site.b());
  given.initialize(site.b().take_if_present());
  // An undefined variable has had its warning, and is not reported again as null.
  if (is_undefined) given = String::empty_string();
  const Value key = site.b().is_present() ? to_key_value(site.vm, given) : Value();
  if (site.vm.failed()) return site.next();
  ArrayData& array = site.a().raw().edit_array(site.vm.heap);
  if (key.is_undefined()) {
    push(site.vm, array, std::move(value));
  } else if (const Key index = as_key(key);
             site.b().is_constant() && index.is_string() && array.find(index) == nullptr) {
    array.add_field(index.as_string(), std::move(value), Founding::Always);
  } else {
    array.set(index, std::move(value));
  }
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
  if (source.is_array() && target.as_array().get() == &ArrayData::empty_array &&
      (source.as_array()->is_record() || source.as_array()->could_be_record())) {
    target = Array::adopt(source.as_array()->copy(site.vm.heap));
    target.as_array()->set_pointer(0);
    return site.next();
  }
  if (source.is_array() && target.as_array().get() == &ArrayData::empty_array && source.as_array().size() > 0 &&
      !source.as_array()->key_at(source.as_array()->skip_holes(0)).is_int()) {
    // One more, for the usual `[...$map, $key => $item]`.
    target = Array::hash(site.vm.heap, std::size_t{source.as_array().size()} + 1);
  }
  unpack(site.vm, source, "array", [&](Key key, const Value& value) {
    ArrayData& array = target.edit_array(site.vm.heap);
    if (key.is_int()) {
      push(site.vm, array, value.copy_for_container());
    } else {
      array.set_field(key, value.copy_for_container());
    }
  });
  return site.next();
}

Instruction* get_element(const Site& site) {
  if (site.b().cell().dereferenced().is_object()) {
    if (!is_constant_expression(site) && get_stored_element(site)) return site.next();
    if (Instruction* method = serve_element(site)) return method;
  }
  const auto access = site.pc.mode_as<Access>();
  Value result;
  {
    const Value container = access == Access::Quiet ? site.b().take_quietly() : site.b().take();
    const Value key = site.c().take();
    const ShownToCollector shown(site.vm.coroutine(), container, key);
    if (container.is_object() && is_constant_expression(site))
      site.vm.throw_error("Cannot use [] on objects in constant expression");
    if (!site.vm.failed()) result = read_element(site.vm, container, key, access);
  }
  return site.give(std::move(result));
}

Instruction* element_place(const Site& site) {
  const auto access = static_cast<Access>(site.pc.mode & place_mode::access);
  pin_place(site, site.b(), access == Access::Unset);
  Value key = site.c().take_if_present();
  if (access == Access::Update || access == Access::Unset) site.b().warn_if_undefined();
  if (site.vm.failed()) return site.next();
  Value place = minphp::element_place(site.vm, site.b().cell(), key, site.pc.mode);
  if (place.is_reference() && site.next()->op == Op::Bind) {
    const Value& container = site.b().cell().dereferenced();
    BuiltinState* state = container.is_object() ? container.as_object().builtin_state() : nullptr;
    Value* cell = state != nullptr ? state->element_cell(site.vm, container.as_object(), key) : nullptr;
    if (cell != nullptr && cell->is_reference() && cell->counted() == place.counted()) place = place_of(*cell);
  }
  key = {};  // before the container, as in PHP
  return give_place(site, std::move(place));
}

Instruction* share_element(const Site& site) {
  const Value key = site.c().take();
  Value element;
  if (!site.b().raw().is_reference()) {
    site.vm.notice("Attempting to set reference to non referenceable value");
    element = read_element(site.vm, Value(site.b().raw()), key, Access::List);
  } else if (!site.vm.failed()) {
    element = minphp::element_place(site.vm, site.b().raw(), key, static_cast<std::uint8_t>(Access::Reference));
  }
  return site.give(Ref<Reference>(&cell_of(element).make_reference(site.vm.heap)));
}

// PHP releases the value, then the key, and then the container.
Instruction* assign_element(const Site& site) {
  if (site.a().cell().dereferenced().is_object()) {
    if (assign_stored_element(site)) return site.next();
    if (Instruction* method = serve_element(site)) return method;
  }
  pin_place(site, site.a());
  start_record(site);
  // Only false and strings need care if a variable is undefined.
  const bool warns = site.a().cell().dereferenced().type() <= Type::String &&
                     (is_undefined_variable(site.b()) || is_undefined_variable(site.c()));
  Value result;
  {
    const bool goes_on = !warns || !is_undefined_variable(site.b()) || begin_assignment(site);
    const bool was_string = warns && site.a().cell().dereferenced().is_string();
    const Value key = goes_on ? site.b().take_if_present() : Value();
    Value value = site.c().take();
    if (was_string && !site.a().cell().dereferenced().is_string()) [[unlikely]] {
      // The handler of a warning has taken the string away, so there is only the offset to check.
      check_string_offset(site.vm, key);
    } else if (goes_on && !site.vm.failed()) {
      Value stored = write_element(site.vm, site.a().cell(), key, std::move(value));
      if (site.pc.has(Instruction::keeps_result)) result.initialize(std::move(stored));
    }
  }
  site.a().drop();
  return site.leave(std::move(result));
}

Instruction* modify_element(const Site& site) {
  if (modify_stored_element(site)) return site.next();
  pin_place(site, site.a());
  site.a().warn_if_undefined();
  Value result;
  {
    const Value key = site.b().take_if_present();
    const Value operand = site.c().take();
    if (site.vm.failed()) return site.next();
    const ShownToCollector shown(site.vm.coroutine(), key, operand);
    result = minphp::modify_element(site.vm, site.a().cell(), key, site.pc.mode_as<BinaryOperator>(), operand);
  }
  site.a().drop();
  return site.leave(std::move(result));
}

Instruction* unset_element(const Site& site) {
  if (Instruction* method = serve_element(site)) return method;
  pin_place(site, site.a(), true);
  site.a().warn_if_undefined();
  if (const Value key = site.b().take(); !site.vm.failed()) minphp::unset_element(site.vm, site.a().cell(), key);
  site.a().drop();
  return site.next();
}

}  // namespace minphp::handlers
