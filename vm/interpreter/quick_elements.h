// The quick cases of instructions on the elements of arrays and strings. See quick_cases.h.
#pragma once

#include "vm/interpreter/quick_jumps.h"
#include "vm/interpreter/quick_variables.h"

namespace minphp::quick {

// What is known of a key. A Name is a constant string that does not stand for an integer.
enum class KeyForm : std::uint8_t { Any, Int, Name };
inline constexpr unsigned key_forms = 3;

// It also gives a name the engine's string, so that tables which other files have filled match it by pointer.
inline unsigned choose_key_form(const Site& site, Site::LiveOperand operand) {
  if (!operand.is_constant()) return static_cast<unsigned>(KeyForm::Any);
  Value& key = operand.raw();
  if (key.is_int()) return static_cast<unsigned>(KeyForm::Int);
  if (!key.is_string() || !Key(key.as_string()).is_string()) return not_yet;
  intern_constant(site.vm.heap, key);
  return static_cast<unsigned>(KeyForm::Name);
}

// `form` and `more` may each be `not_yet`.
inline unsigned variant_of(unsigned form, unsigned more) {
  return form == not_yet || more == not_yet ? not_yet : form + (key_forms * more);
}

// An element that takes no search: that of a list, or a field whose position the instruction remembers. Otherwise null.
// It may be a hole or a reference.
template <KeyForm form>
[[gnu::always_inline]] inline Value* element_at_hand(const ArrayData& array, const Frame* frame, Instruction* pc,
                                                     std::int32_t key_offset) {
  const Value& key = form == KeyForm::Any ? slot_at(frame, key_offset) : constant_at(pc, key_offset);
  if constexpr (form == KeyForm::Name) return cache_of<FieldCache>(pc).at_hand(array, key);
  if ((form == KeyForm::Any && !key.is_int()) || !array.is_packed() ||
      static_cast<std::uint64_t>(key.as_int()) >= array.end_position()) [[unlikely]] {
    return nullptr;
  }
  Value* const element = &array.list_values()[key.as_int()];
  if (element == nullptr) __builtin_unreachable();
  return element;
}

// Null if it is missing. The key is an int or a string.
template <KeyForm form>
[[gnu::always_inline]] inline Value* search(const ArrayData& array, Instruction* pc, const Value& key) {
  if constexpr (form == KeyForm::Name) return cache_of<FieldCache>(pc).find(array, key);
  if (form == KeyForm::Int || key.is_int()) return array.find(key.as_int());
  return Key::may_be_integer(key.as_string().c_str()) ? find_by_digits(array, key.as_string())
                                                      : array.find_verbatim(key.as_string().get());
}

inline bool is_key(const Value& value) { return value.is_int() || value.is_string(); }

// A variant says the key's form, whether it lends its result, and whether B is anything but a variable.
struct GetElement {
  static constexpr int words = 2;
  static constexpr unsigned variants = key_forms * 4;
  static unsigned choose(const Site& site) {
    const unsigned lends = lending_variant(site.pc);
    return variant_of(choose_key_form(site, site.c()),
                      lends == not_yet ? lends : lends + (site.b().is_local() ? 0 : 2));
  }

  template <unsigned variant>
  static Next run(Vm& vm, Frame* frame, Instruction* pc) {
    constexpr bool is_variable = variant / key_forms < 2;
    const Value* const b = is_variable ? &slot_at(frame, pc->b) : &operand_b(frame, pc);
    if (!is_variable && b->is_counted() && pc->kind_b() == OperandKind::Temporary)
      return otherwise<static_cast<KeyForm>(variant % key_forms), false>(vm, frame, pc, b);
    return with_lent<variant>(vm, frame, pc, b);
  }

  template <unsigned variant>
  [[gnu::always_inline]] static Next with_lent(Vm& vm, Frame* frame, Instruction* pc, const Value* b) {
    constexpr auto form = static_cast<KeyForm>(variant % key_forms);
    constexpr bool lends = (variant / key_forms) % 2 == 1;
    if (!b->is_array()) [[unlikely]] {
      return from_other<variant % (key_forms * 2)>(vm, frame, pc, b);
    }
    const Value* const element = element_at_hand<form>(*b->as_array(), frame, pc, pc->c);
    if (element == nullptr || !is_plain(*element)) [[unlikely]] {
      return otherwise<form, lends>(vm, frame, pc, b);
    }
    return give_or_lend<lends>(vm, frame, pc, *element, words);
  }

  // From a string, or through a variable's reference.
  template <unsigned variant>
  [[gnu::noinline]] static Next from_other(Vm& vm, Frame* frame, Instruction* pc, const Value* b) {
    const Value& container = value_of_b(pc, b);
    if (container.is_array()) return with_lent<variant>(vm, frame, pc, &container);
    const Value& key = seen_through(operand_c(frame, pc), pc->kind_c());
    if (!container.is_string() || !key.is_int() || pc->mode_as<Access>() == Access::List ||
        static_cast<std::uint64_t>(key.as_int()) >= container.as_string().size()) {
      return general_with(vm, frame, pc, b);
    }
    const auto byte = static_cast<unsigned char>(container.as_string().c_str()[key.as_int()]);
    return give(vm, frame, pc, tag::of(Type::String), payload_of(&static_strings.bytes[byte]), pc + words);
  }

  // It does not lend from an array that it must consume.
  template <KeyForm form, bool lends>
  [[gnu::noinline]] static Next otherwise(Vm& vm, Frame* frame, Instruction* pc, const Value* b) {
    Value& c = operand_c(frame, pc);
    const Value& key = seen_through(c, pc->kind_c());
    const bool owns_b = !lends && owns_count(frame, pc, b);
    if (!b->is_array() || (form == KeyForm::Any && !is_key(key)) || (owns_b && !drops_quietly(*b)))
      return general_with(vm, frame, pc, b);
    const Value* element = search<form>(*b->as_array(), pc, key);
    if (element == nullptr && pc->mode_as<Access>() != Access::Quiet) return general_with(vm, frame, pc, b);
    if (form == KeyForm::Any) consume(c, pc->kind_c());
    if (owns_b) consume(slot_at(frame, pc->b), OperandKind::Temporary);
    if (element == nullptr) return give(vm, frame, pc, tag::null, 0, pc + words);
    return give_or_lend<lends>(vm, frame, pc, element->dereferenced(), words);
  }
};

// A variant is the key's form.
struct JumpIfElement {
  static constexpr int words = 2;
  static constexpr unsigned variants = key_forms;
  static unsigned choose(const Site& site) { return choose_key_form(site, site.c()); }

  template <unsigned variant>
  static Next run(Vm& vm, Frame* frame, Instruction* pc) {
    return with_lent<variant>(vm, frame, pc, &slot_at(frame, pc->b));
  }

  template <unsigned variant>
  [[gnu::always_inline]] static Next with_lent(Vm& vm, Frame* frame, Instruction* pc, const Value* b) {
    const Value& container = value_of_b(pc, b);
    Value& c = operand_c(frame, pc);
    const Value& key = seen_through(c, pc->kind_c());
    const bool wants_truth = (pc->mode & jump_mode::truthy) != 0;
    const bool owns_b = owns_count(frame, pc, b);
    if (!is_key(key) || (owns_b && !drops_quietly(*b))) return general_with(vm, frame, pc, b);
    bool is_present = false;
    if (container.is_array()) [[likely]] {
      const Value* found = search<static_cast<KeyForm>(variant)>(*container.as_array(), pc, key);
      is_present = found != nullptr && (wants_truth ? is_truthy(*found) : found->dereferenced().is_set());
    } else if (container.is_string() && key.is_int() && key.as_int() >= 0 && !wants_truth) {
      is_present = static_cast<std::uint64_t>(key.as_int()) < container.as_string().size();
    } else if (!container.is_null()) {
      return general_with(vm, frame, pc, b);
    }
    consume(c, pc->kind_c());
    if (owns_b) consume(slot_at(frame, pc->b), OperandKind::Temporary);
    return branch(vm, frame, pc, is_present != is_negated(*pc), words);
  }
};

// The array in a variable or a place, if it is there directly and may be written as it is. Otherwise null.
template <bool is_place>
[[gnu::always_inline]] inline ArrayData* writable_at_hand(const Frame* frame, std::int32_t offset) {
  const Value* container = &slot_at(frame, offset);
  if constexpr (is_place) {
    if (container->tag() != tag::place) return nullptr;
    container = container->pointer<Value>();
  }
  if (container->tag() != tag::array) [[unlikely]] {
    if (!container->is_reference() || container->as_reference().value.tag() != tag::array) return nullptr;
    container = &container->as_reference().value;
  }
  return container->counted()->is_unique() ? container->pointer<ArrayData>() : nullptr;
}

// The cases of an instruction that writes inside the array in `container` at the key `key`. A variant says the key's
// form, and whether the array is in a place. `Write` has:
//   is_at_hand(frame, pc, array, element)      whether at() can do the rest, for an element that took no search
//   prepare(vm, frame, pc, array, element)     whether finish() can. A null element is missing, and is then added.
//   without_array(vm, frame, pc)               the case for any other container
template <typename Write, std::int32_t Instruction::* container, std::int32_t Instruction::* key>
struct WriteElement {
  static constexpr bool has_result = container == &Instruction::b;
  static OperandKind container_kind(const Instruction* pc) { return has_result ? pc->kind_b() : pc->kind_a(); }
  static OperandKind key_kind(const Instruction* pc) { return has_result ? pc->kind_c() : pc->kind_b(); }

  static constexpr unsigned variants = key_forms * 2;
  static unsigned choose(const Site& site) {
    if (key_kind(&site.pc) == OperandKind::Other) return not_yet;
    return variant_of(choose_key_form(site, has_result ? site.c() : site.b()),
                      container_kind(&site.pc) == OperandKind::Local ? 0 : 1);
  }

  template <unsigned variant>
  static Next run(Vm& vm, Frame* frame, Instruction* pc) {
    constexpr auto form = static_cast<KeyForm>(variant % key_forms);
    const ArrayData* const array = writable_at_hand<variant >= key_forms>(frame, pc->*container);
    Value* const element = array != nullptr ? element_at_hand<form>(*array, frame, pc, pc->*key) : nullptr;
    if (element == nullptr || !Write::is_at_hand(frame, pc, *array, *element)) [[unlikely]] {
      return otherwise<form>(vm, frame, pc);
    }
    return Write::at(vm, frame, pc, *element);
  }

  template <KeyForm form>
  [[gnu::noinline]] static Next otherwise(Vm& vm, Frame* frame, Instruction* pc) {
    ArrayData* const array = unique_array(vm, slot_at(frame, pc->*container), container_kind(pc));
    if (array == nullptr) return Write::without_array(vm, frame, pc);
    Value& given = operand_at(frame, pc, key_kind(pc), pc->*key);
    const Value& index = seen_through(given, key_kind(pc));
    if (form == KeyForm::Any && !is_key(index)) return general(vm, frame, pc);
    Value* element = search<form>(*array, pc, index);
    if (!Write::prepare(vm, frame, pc, *array, element)) return general(vm, frame, pc);
    if (element == nullptr) {
      frame->pc = pc;
      element = form == KeyForm::Name ? add_named(*array, index) : add_keyed(*array, index);
      if (vm.failed()) return leave_for(Reason::Failure);
    }
    if (form == KeyForm::Any) consume(given, key_kind(pc));
    return Write::finish(vm, frame, pc, *element);
  }
};

inline constexpr int element_words = 2;

struct PlaceOfElement {
  static bool is_at_hand(const Frame* /*frame*/, const Instruction* /*pc*/, const ArrayData& /*array*/,
                         const Value& element) {
    return element.tag() < tag::object ? !element.is_undefined() : !element.counted()->may_become_suspect();
  }
  [[gnu::always_inline]] static Next at(Vm& vm, Frame* frame, Instruction* pc, Value& element) {
    slot_at(frame, pc->a).set_raw(tag::place, payload_of(&element));
    return go_to(vm, frame, pc + element_words);
  }
  static Next without_array(Vm& vm, Frame* frame, Instruction* pc) { return general(vm, frame, pc); }
  static bool prepare(Vm& /*vm*/, const Frame* /*frame*/, const Instruction* pc, const ArrayData& /*array*/,
                      const Value* element) {
    const auto access = static_cast<Access>(pc->mode & place_mode::access);
    return element != nullptr || access == Access::Write || access == Access::Reference;
  }
  [[gnu::always_inline]] static Next finish(Vm& vm, Frame* frame, Instruction* pc, Value& element) {
    suspect_before_writing(element);
    return at(vm, frame, pc, element);
  }
};

// Moves or copies C, which is `value` or refers to it, into a slot, and leaves it in C too if it is wanted.
[[gnu::always_inline]] inline Next put_c(Vm& vm, Frame* frame, Instruction* pc, Value& slot, Value& value,
                                         Instruction* next) {
  const Tag stored = value.tag();
  acquire(value, pc->has(Instruction::keeps_result) ? OperandKind::Local : pc->kind_c());
  return replace(vm, frame, pc, slot, stored, value.as_int(), next);
}

// The value that C assigns, or null if that is not plain.
[[gnu::always_inline]] inline Value* assigned_value(const Frame* frame, const Instruction* pc) {
  Value& value = seen_through(operand_c(frame, pc), pc->kind_c());
  return is_plain(value) ? &value : nullptr;
}

// `$text[$offset] = $byte`, within a string that may be written as it is.
[[gnu::noinline]] inline Next assign_byte(Vm& vm, Frame* frame, Instruction* pc) {
  Value& slot = slot_at(frame, pc->a);
  const Value& text = seen_through(slot, pc->kind_a());
  const Value& offset = operand_b(frame, pc);
  const Value& byte = operand_c(frame, pc);
  if (text.tag() != tag::string || !text.counted()->is_unique() ||
      (pc->kind_a() != OperandKind::Local && &text == &slot) || !offset.is_int() ||
      static_cast<std::uint64_t>(offset.as_int()) >= text.as_string().size() || byte.tag() != tag::of(Type::String) ||
      byte.as_string().size() != 1) {
    return general(vm, frame, pc);
  }
  StringData& string = *text.as_string();
  string.data()[offset.as_int()] = byte.as_string().c_str()[0];
  string.set_size(string.size());
  return go_to(vm, frame, pc + element_words);
}

struct AssignmentOfElement {
  [[gnu::always_inline]] static bool is_at_hand(const Frame* frame, const Instruction* pc, const ArrayData& array,
                                                const Value& element) {
    const Value& value = operand_c(frame, pc);
    return is_plain(element) && is_plain(value) && value.counted() != &array;
  }
  [[gnu::always_inline]] static Next at(Vm& vm, Frame* frame, Instruction* pc, Value& element) {
    return put_c(vm, frame, pc, element, operand_c(frame, pc), pc + element_words);
  }
  static Next without_array(Vm& vm, Frame* frame, Instruction* pc) { return assign_byte(vm, frame, pc); }
  static bool prepare(Vm& /*vm*/, const Frame* frame, const Instruction* pc, const ArrayData& array,
                      const Value* element) {
    const Value* const value = assigned_value(frame, pc);
    return value != nullptr && value->counted() != &array &&
           (element == nullptr || !element->is_reference() || element->as_reference().sources == nullptr);
  }
  [[gnu::always_inline]] static Next finish(Vm& vm, Frame* frame, Instruction* pc, Value& element) {
    return put_c(vm, frame, pc, element.dereferenced(), *assigned_value(frame, pc), pc + element_words);
  }
};

struct ModificationOfElement {
  static bool is_at_hand(const Frame* /*frame*/, const Instruction* /*pc*/, const ArrayData& /*array*/,
                         const Value& /*element*/) {
    return true;
  }
  [[gnu::always_inline]] static Next at(Vm& vm, Frame* frame, Instruction* pc, Value& element) {
    return modify_in(vm, frame, pc, element.dereferenced(), pc + element_words);
  }
  static Next without_array(Vm& vm, Frame* frame, Instruction* pc) { return general(vm, frame, pc); }
  // It does the work here, where it can still give up, since the key is consumed next.
  static bool prepare(Vm& vm, const Frame* frame, const Instruction* pc, const ArrayData& /*array*/, Value* element) {
    if (element == nullptr || pc->has(Instruction::keeps_result)) return false;
    const Value& operand = seen_through(operand_c(frame, pc), pc->kind_c());
    const auto operation = pc->mode_as<BinaryOperator>();
    return operation == BinaryOperator::Concat ? append_quickly(vm, element->dereferenced(), operand)
                                               : modify_number(element->dereferenced(), operation, operand);
  }
  [[gnu::always_inline]] static Next finish(Vm& vm, Frame* frame, Instruction* pc, Value& /*element*/) {
    consume(operand_c(frame, pc), pc->kind_c());
    return go_to(vm, frame, pc + element_words);
  }
};

using ElementPlace = WriteElement<PlaceOfElement, &Instruction::b, &Instruction::c>;
using AssignElement = WriteElement<AssignmentOfElement, &Instruction::a, &Instruction::b>;
using ModifyElement = WriteElement<ModificationOfElement, &Instruction::a, &Instruction::b>;

[[gnu::noinline]] inline Next push_otherwise(Vm& vm, Frame* frame, Instruction* pc) {
  ArrayData* const array = unique_array(vm, slot_at(frame, pc->a), pc->kind_a());
  Value* const value = assigned_value(frame, pc);
  if (array == nullptr || value == nullptr || value->counted() == array) return general(vm, frame, pc);
  frame->pc = pc;
  Value* const added = push_null(*array);
  if (vm.failed()) return leave_for(Reason::Failure);
  return added != nullptr ? put_c(vm, frame, pc, *added, *value, pc + 1) : general(vm, frame, pc);
}

// The second variant is for an array in a place.
struct PushElement {
  static constexpr unsigned variants = 2;
  static unsigned choose(const Site& site) { return site.a().is_local() ? 0 : 1; }

  template <unsigned variant>
  static Next run(Vm& vm, Frame* frame, Instruction* pc) {
    ArrayData* const array = writable_at_hand < variant == 1 > (frame, pc->a);
    Value& value = operand_c(frame, pc);
    if (array == nullptr || !array->has_room_to_push() || !is_plain(value) || value.counted() == array) [[unlikely]] {
      return push_otherwise(vm, frame, pc);
    }
    array->push_slot().set_raw(value);
    acquire(value, pc->has(Instruction::keeps_result) ? OperandKind::Local : pc->kind_c());
    return go_to(vm, frame, pc + 1);
  }
};

inline Next unset_element(Vm& vm, Frame* frame, Instruction* pc) {
  Value& b = operand_b(frame, pc);
  const Value& key = seen_through(b, pc->kind_b());
  ArrayData* const array = is_key(key) ? unique_array(vm, slot_at(frame, pc->a), pc->kind_a()) : nullptr;
  if (array == nullptr) return general(vm, frame, pc);
  frame->pc = pc;
  remove_keyed(*array, key);
  consume(b, pc->kind_b());
  return go_on_unless_failed(vm, frame, pc + 1);
}

// NewList and NewRecord.
template <bool has_keys>
Next new_array(Vm& vm, Frame* frame, Instruction* pc) {
  const std::span<const ListedOperand> list(operand_list(*pc, 0), pc->mode);
  const auto operand = [frame, pc](ListedOperand listed) -> Value& {
    return operand_at(frame, pc, listed.kind(), listed.offset());
  };
  for (const ListedOperand listed : list) {
    if (!is_plain(operand(listed))) return general(vm, frame, pc);
  }
  Shape* const shape = has_keys ? constant_at(pc, pc->b).as_array()->shape_for_copy(vm.heap) : nullptr;
  if (has_keys && shape == nullptr) return general(vm, frame, pc);
  ArrayData* const array =
      has_keys ? ArrayData::make_record(vm.heap, *shape) : ArrayData::make_packed(vm.heap, list.size());
  Value* slot = has_keys ? array->list_values().data() : array->push_slots(list.size());
  for (const ListedOperand listed : list) {
    Value& value = operand(listed);
    (slot++)->set_raw(value);
    acquire(value, listed.kind());
  }
  return give(vm, frame, pc, tag::array, payload_of(array), pc + 1 + ((list.size() + 3) / 4));
}

}  // namespace minphp::quick
