#include "vm/semantics/elements.h"

#include <cmath>

#include "lang/bytecode/opcode.h"
#include "vm/engine/vm.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/operators.h"
#include "vm/semantics/property_access.h"
#include "vm/semantics/references.h"
#include "vm/semantics/string_offsets.h"
#include "vm/semantics/type_checks.h"

namespace minphp {
namespace {

constexpr std::string_view false_becomes_array = "Automatic conversion of false to array is deprecated";

void warn_missing(Vm& vm, Key key) {
  if (key.is_int()) {
    vm.warning("Undefined array key ", key.as_int());
  } else {
    vm.warning("Undefined array key \"", key.as_string()->data(), "\"");
  }
}

// Runs something that can call a handler. False if the array has been dropped or shared meanwhile, or on failure.
template <typename Raise>
bool survives(Vm& vm, ArrayData& array, Raise raise) {
  const Array held(&array);
  raise();
  return array.count == 2 && !vm.failed();
}

// Null if the memory limit refuses the copy that it needs.
ArrayData* admitted_edit(Vm& vm, Value& array) {
  const bool fits = array.counted()->is_unique() || vm.heap.admit(array.as_array().size(), sizeof(Value));
  return fits ? &array.edit_array(vm.heap) : nullptr;
}

// Null if there is nothing to write to.
Value* writable_element(Vm& vm, ArrayData* array, const Value& given_key, Access access) {
  if (array == nullptr) return nullptr;
  if (given_key.is_undefined()) {
    Value* added = array->append(nullptr);
    if (added == nullptr && !vm.failed())
      vm.throw_error("Cannot add element to the array as the next element is already occupied");
    return added;
  }
  Value converted;
  const bool is_plain = given_key.is_int() || given_key.is_string();
  if (!is_plain && !survives(vm, *array, [&] { converted = to_key_value(vm, given_key); })) return nullptr;
  const Key key = as_key(is_plain ? given_key : converted);
  if (Value* element = array->find(key)) return element;
  if (access == Access::Unset) return nullptr;
  if (access != Access::Update) return &array->add(key, nullptr);
  return survives(vm, *array, [&] { warn_missing(vm, key); }) ? &array->find_or_add(key) : nullptr;
}

Value object_element(Vm& vm, Object& object, const Value& key, Access access) {
  BuiltinState* state = object.builtin_state();
  return state != nullptr ? state->read_element(vm, object, key, access) : call_offset_get(vm, object, key, access);
}

void write_object_element(Vm& vm, Object& object, const Value& key, const Value& value) {
  BuiltinState* state = object.builtin_state();
  if (state != nullptr) {
    state->write_element(vm, object, key, value);
  } else {
    call_offset_set(vm, object, key, value);
  }
}

std::string_view misuse_of_string_offset(std::uint8_t mode) {
  if ((mode & place_mode::for_element) != 0) return "Cannot use string offset as an array";
  if ((mode & place_mode::for_property) != 0) return "Cannot use string offset as an object";
  return static_cast<Access>(mode) == Access::Update ? "Cannot increment/decrement string offsets"
                                                     : "Cannot create references to/from string offsets";
}

}  // namespace

ArrayData* writable_array(Vm& vm, Value& slot) {
  Value& container = slot.dereferenced();
  if (container.is_array()) return admitted_edit(vm, container);
  if (container.type() > Type::False) {
    vm.throw_error("Cannot use a scalar value as an array");
    return nullptr;
  }
  for (auto* source = slot.is_reference() ? slot.as_reference().sources : nullptr; source; source = source->next) {
    if (source->property->code->type.allows(type_mask::array)) continue;
    vm.type_error("Cannot auto-initialize an array inside a reference held by ", describe(*source->property));
    return nullptr;
  }
  const bool was_false = container.is_false();
  container = Array(vm.heap);
  ArrayData& array = *container.as_array();
  return !was_false || survives(vm, array, [&] { vm.deprecated(false_becomes_array); }) ? &array : nullptr;
}

Value read_element(Vm& vm, const Value& container, const Value& key, Access access) {
  if (container.is_array()) {
    const Value index = to_key_value(vm, key);
    if (index.is_undefined()) return {};
    if (const Value* element = container.as_array()->find(as_key(index))) return element->dereferenced();
    if (access != Access::Quiet) warn_missing(vm, as_key(index));
  } else if (container.is_object()) {
    return object_element(vm, container.as_object(), key, access == Access::List ? Access::Read : access)
        .dereferenced();
  } else if (access == Access::List) {
    if (container.is_set()) vm.warning("Cannot use ", type_name(container), " as array");
  } else if (container.is_string()) {
    return read_string_offset(vm, container.as_string(), key, access);
  } else if (access != Access::Quiet) {
    vm.warning("Trying to access array offset on ", value_name(container));
  }
  return nullptr;
}

bool has_element(Vm& vm, const Value& container, const Value& key, Presence presence) {
  if (container.is_string()) return has_string_offset(vm, container.as_string(), key, presence);
  if (container.is_object()) {
    Object& object = container.as_object();
    BuiltinState* state = object.builtin_state();
    return state != nullptr ? state->has_element(vm, object, key, presence)
                            : call_offset_exists(vm, object, key, presence);
  }
  const Value index = container.is_array() ? to_key_value(vm, key, Access::Quiet) : Value();
  const Value* element = index.is_undefined() ? nullptr : container.as_array()->find(as_key(index));
  return element != nullptr &&
         (presence == Presence::IsTruthy ? is_truthy(*element) : element->dereferenced().is_set());
}

Value element_place(Vm& vm, Value& slot, const Value& key, std::uint8_t mode) {
  const auto access = static_cast<Access>(mode & place_mode::access);
  const Value& container = slot.dereferenced();
  if (container.is_object()) {
    const ObjectRef object(&container.as_object());
    Value element = object_element(vm, *object, key, access);
    if (!element.is_reference() && !element.is_object()) {
      vm.notice("Indirect modification of overloaded element of ", object->klass().display_name(), " has no effect");
    }
    return element;
  }
  if (container.is_string()) {
    refuse_string_offset(vm, key, misuse_of_string_offset(mode));
    return {};
  }
  if (access == Access::Unset && !container.is_array()) {
    unset_element(vm, slot, key);
    return nullptr;
  }
  Value* element = writable_element(vm, writable_array(vm, slot), key, access);
  if (element == nullptr) return nullptr;
  suspect_before_writing(*element);
  return place_of(*element);
}

Value write_element(Vm& vm, Value& slot, const Value& key, Value value) {
  const Value& container = slot.dereferenced();
  if (container.is_string()) return write_string_offset(vm, slot, key, value);
  if (container.is_object()) {
    write_object_element(vm, *ObjectRef(&container.as_object()), key, value);
    return value;
  }
  Value* element = writable_element(vm, writable_array(vm, slot), key, Access::Write);
  if (element == nullptr) return nullptr;
  if (element->is_reference()) {
    assign_checked(vm, element->as_reference(), value);
  } else {
    *element = value;
  }
  return value;
}

bool modify_quietly(Vm& vm, Value& target, BinaryOperator operation, const Value& operand) {
  const bool converts_quietly =
      operand.type() <= Type::String && !(operand.is_float() && std::isnan(operand.as_float()));
  if (operation == BinaryOperator::Concat && target.is_string() && converts_quietly) {
    const String tail = to_string(vm, operand);
    String text = String::adopt(target.as_string().get());
    target.set_tag(tag::null);
    // A text that is being built keeps its room.
    if (text.empty() && tail.size() > text->capacity()) {
      text = tail;
    } else {
      text.append(vm.heap, tail);
    }
    target.initialize(std::move(text));
    return true;
  }
  if (operation != BinaryOperator::Add || !target.is_array() || !operand.is_array()) return false;
  Array sum = Array::adopt(target.as_array().get());
  target.set_tag(tag::null);
  unite(vm.heap, sum, operand.as_array());
  target.initialize(std::move(sum));
  return true;
}

Value combine(Vm& vm, BinaryOperator operation, Value old, const Value& operand,
              absl::FunctionRef<Value*()> find_target) {
  if (operation != BinaryOperator::Concat || !old.is_string()) return binary_operation(vm, operation, old, operand);
  const Value tail = to_string(vm, operand);
  Value* target = vm.failed() ? nullptr : find_target();
  if (target == nullptr || !target->is_string() || target->counted() != old.counted())
    return vm.failed() ? Value() : binary_operation(vm, operation, old, tail);
  old = {};
  modify_quietly(vm, *target, operation, tail);
  return *target;
}

Value modify_slot(Vm& vm, Value& slot, BinaryOperator operation, const Value& operand) {
  if (modify_quietly(vm, slot.dereferenced(), operation, operand)) return slot.dereferenced();
  // `slot` is a variable's cell, which stays where it is, but the reference in it may go.
  Value held = slot.is_reference() ? slot : Value();
  Value result = combine(vm, operation, slot.dereferenced(), operand,
                         [&] { return &(held.is_reference() ? held : slot).dereferenced(); });
  if (vm.failed()) return {};
  if (held.is_reference()) {
    assign_checked(vm, held.as_reference(), result);
  } else {
    assign(vm, slot, result);
  }
  return result;
}

Value modify_element(Vm& vm, Value& slot, const Value& key, BinaryOperator operation, const Value& operand) {
  const Value& container = slot.dereferenced();
  if (container.is_string()) {
    refuse_string_offset(vm, key, "Cannot use assign-op operators with string offsets");
    return {};
  }
  if (container.is_object()) {
    const ObjectRef object(&container.as_object());
    Value old;
    Value result;
    const ShownToCollector shown(vm.coroutine(), object, old, result);
    old = object_element(vm, *object, key, Access::Read);
    if (!vm.failed()) result = binary_operation(vm, operation, old, operand);
    if (!vm.failed()) write_object_element(vm, *object, key, result);
    return result;
  }
  ArrayData* array = writable_array(vm, slot);
  Value* element = writable_element(vm, array, key, Access::Update);
  if (element == nullptr) return nullptr;
  if (element->is_reference()) return modify_slot(vm, *element, operation, operand);
  if (modify_quietly(vm, *element, operation, operand)) return *element;
  Value result;
  const auto find_element = [&] { return array->count == 2 ? element : nullptr; };
  if (survives(vm, *array, [&] { result = combine(vm, operation, *element, operand, find_element); }))
    *element = result;
  return result;
}

void unset_element(Vm& vm, Value& slot, const Value& key) {
  Value& container = slot.dereferenced();
  if (container.is_array()) {
    ArrayData* array = admitted_edit(vm, container);
    Value index;
    if (array != nullptr && survives(vm, *array, [&] { index = to_key_value(vm, key, Access::Unset); }))
      array->remove(as_key(index));
  } else if (container.is_object()) {
    const ObjectRef object(&container.as_object());
    BuiltinState* state = object->builtin_state();
    if (state != nullptr) {
      state->unset_element(vm, *object, key);
    } else {
      call_offset_unset(vm, *object, key);
    }
  } else if (container.is_false()) {
    vm.deprecated(false_becomes_array);
  } else if (container.is_set()) {
    vm.throw_error(container.is_string() ? "Cannot unset string offsets"
                                         : "Cannot unset offset in a non-array variable");
  }
}

}  // namespace minphp
