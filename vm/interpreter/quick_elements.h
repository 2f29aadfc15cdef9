// The quick cases of instructions on the elements of arrays and strings. See quick_cases.h.
#pragma once

#include "vm/interpreter/quick_jumps.h"
#include "vm/interpreter/quick_variables.h"

namespace minphp::quick {

// What is known of a key. An Int is a constant, and so is a Name: a string that does not stand for an integer. The last
// two are for a key of form Any whose type has been tested, and are no variants.
enum class KeyForm : std::uint8_t { Any, Int, Name, Number, Text };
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

template <KeyForm form>
[[gnu::always_inline]] inline Value& key_at(const Frame* frame, const Instruction* pc, std::int32_t offset) {
  return form == KeyForm::Int || form == KeyForm::Name ? constant_at(pc, offset) : slot_at(frame, offset);
}

// An element that takes no search: that of a list, or a field whose position the instruction remembers. Otherwise null.
// It may be a hole or a reference.
template <KeyForm form>
[[gnu::always_inline]] inline Value* element_at_hand(const ArrayData& array, const Frame* frame, Instruction* pc,
                                                     std::int32_t key_offset) {
  const Value& key = key_at<form>(frame, pc, key_offset);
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

struct Glance {
  Value* element;
  bool is_certain;  // if not, only search() can tell
};

constexpr bool is_int_form(KeyForm form) { return form == KeyForm::Int || form == KeyForm::Number; }
constexpr KeyForm as_variant(KeyForm form) { return form > KeyForm::Name ? KeyForm::Any : form; }

// A search that makes no call, for any form but Any.
template <KeyForm form>
[[gnu::always_inline]] inline Glance glance(const ArrayData& array, const Value& key) {
  if constexpr (is_int_form(form)) return {array.find(key.as_int()), true};
  if (key.as_string()->known_hash() == 0) return {nullptr, false};
  Value* const element = array.find_verbatim(key.as_string().get());
  return {element, element != nullptr || form == KeyForm::Name || !Key::may_be_integer(key.as_string().c_str())};
}

// Goes on in `Search::at_a_glance` for the key's form, or else in `Search::otherwise`.
template <typename Search, KeyForm form, typename Container>
[[gnu::always_inline]] inline Next search_by_form(Vm& vm, Frame* frame, Instruction* pc, Container container,
                                                  std::int32_t key_offset) {
  if constexpr (form != KeyForm::Any) {
    return Search::template at_a_glance<form>(vm, frame, pc, container);
  } else {
    const Value& key = slot_at(frame, key_offset);
    if (key.is_string()) return Search::template at_a_glance<KeyForm::Text>(vm, frame, pc, container);
    if (key.is_int()) return Search::template at_a_glance<KeyForm::Number>(vm, frame, pc, container);
    return Search::template otherwise<form>(vm, frame, pc, container);
  }
}

// Consumes a key that is a temporary, if that takes no call.
template <KeyForm form>
[[gnu::always_inline]] inline bool let_go_of_key(Value& key, bool is_consumed) {
  if (form != KeyForm::Text || !is_consumed || !key.is_counted()) return true;
  if (!let_go(key)) return false;
  key.set_tag(tag::undefined);
  return true;
}

// For an instruction that reads the array B at the key C. False, with nothing done, if consuming them takes a call.
template <KeyForm form, bool may_own_b>
[[gnu::always_inline]] inline bool let_go_of_array_and_key(Frame* frame, const Instruction* pc, const Value* b,
                                                           Value& key) {
  if (may_own_b && owns_count(frame, pc, b)) return let_go_of_operands(frame, pc, b, key);
  return let_go_of_key<form>(key, is_consumed_c(*pc));
}

inline bool is_key(const Value& value) { return value.is_int() || value.is_string(); }

inline constexpr int element_words = 2;

// The cases of GetElement that search an array. They do not lend from one that they must consume.
template <bool lends>
struct SearchToRead {
  template <KeyForm form>
  [[gnu::noinline]] static Next at_a_glance(Vm& vm, Frame* frame, Instruction* pc, const Value* b) {
    Value& key = key_at<form>(frame, pc, pc->c);
    const auto [element, is_certain] = glance<form>(*b->as_array(), key);
    if ((element == nullptr && (!is_certain || pc->mode_as<Access>() != Access::Quiet)) ||
        !let_go_of_array_and_key<form, !lends>(frame, pc, b, key)) [[unlikely]] {
      return otherwise<as_variant(form)>(vm, frame, pc, b);
    }
    if (element == nullptr) return give(vm, frame, pc, tag::null, 0, pc + element_words);
    return give_or_lend<lends>(vm, frame, pc, element->dereferenced(), element_words);
  }

  template <KeyForm form>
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
    if (element == nullptr) return give(vm, frame, pc, tag::null, 0, pc + element_words);
    return give_or_lend<lends>(vm, frame, pc, element->dereferenced(), element_words);
  }
};

// A variant says the key's form, whether it lends its result, and whether B is anything but a variable.
struct GetElement {
  static constexpr int words = element_words;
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
    if (!is_variable && b->is_counted() && is_consumed_b(*pc)) {
      constexpr auto form = static_cast<KeyForm>(variant % key_forms);
      return b->is_array() ? search_by_form<SearchToRead<false>, form>(vm, frame, pc, b, pc->c)
                           : general(vm, frame, pc);
    }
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
      // A name's search also fills the cache.
      return form == KeyForm::Name ? SearchToRead<lends>::template otherwise<form>(vm, frame, pc, b)
                                   : search_by_form<SearchToRead<lends>, form>(vm, frame, pc, b, pc->c);
    }
    return give_or_lend<lends>(vm, frame, pc, *element, words);
  }

  // From a string or null, or through a variable's reference.
  template <unsigned variant>
  [[gnu::noinline]] static Next from_other(Vm& vm, Frame* frame, Instruction* pc, const Value* b) {
    const Value& container = value_of_b(pc, b);
    if (container.is_array()) return with_lent<variant>(vm, frame, pc, &container);
    const Value& key = seen_through(operand_c(frame, pc), pc->kind_c());
    if (container.is_null() && pc->mode_as<Access>() == Access::Quiet && is_plain(key) &&
        pc->kind_c() != OperandKind::Temporary) {
      return give(vm, frame, pc, tag::null, 0, pc + words);
    }
    if (!container.is_string() || !key.is_int() || pc->mode_as<Access>() == Access::List)
      return general_with(vm, frame, pc, b);
    const std::string_view text = container.as_string();
    const std::uint64_t offset = key.as_int() + (key.as_int() < 0 ? text.size() : 0);
    if (offset >= text.size()) return general_with(vm, frame, pc, b);
    const auto byte = static_cast<unsigned char>(text[offset]);
    return give(vm, frame, pc, tag::of(Type::String), payload_of(&static_strings.bytes[byte]), pc + words);
  }
};

// A variant is the key's form.
struct JumpIfElement {
  static constexpr int words = element_words;
  static constexpr unsigned variants = key_forms;
  static unsigned choose(const Site& site) { return choose_key_form(site, site.c()); }

  template <unsigned variant>
  static Next run(Vm& vm, Frame* frame, Instruction* pc) {
    return with_lent<variant>(vm, frame, pc, &slot_at(frame, pc->b));
  }

  template <unsigned variant>
  [[gnu::always_inline]] static Next with_lent(Vm& vm, Frame* frame, Instruction* pc, const Value* b) {
    constexpr auto form = static_cast<KeyForm>(variant);
    if (b->is_array()) [[likely]] {
      return search_by_form<JumpIfElement, form>(vm, frame, pc, b, pc->c);
    }
    const Value& container = value_of_b(pc, b);
    return container.is_array() ? search_by_form<JumpIfElement, form>(vm, frame, pc, &container, pc->c)
                                : otherwise<form>(vm, frame, pc, b);
  }

  template <KeyForm form>
  [[gnu::noinline]] static Next at_a_glance(Vm& vm, Frame* frame, Instruction* pc, const Value* b) {
    Value& key = key_at<form>(frame, pc, pc->c);
    const auto [element, is_certain] = glance<form>(*b->as_array(), key);
    bool is_present = element != nullptr && element->is_set();
    if (!is_certain || (is_present && (element->is_float() || element->is_reference()))) [[unlikely]] {
      return otherwise<as_variant(form)>(vm, frame, pc, b);
    }
    if (is_present && (pc->mode & jump_mode::truthy) != 0) is_present = is_truthy_quickly(*element);
    if (!let_go_of_array_and_key<form, true>(frame, pc, b, key)) return otherwise<as_variant(form)>(vm, frame, pc, b);
    return branch(vm, frame, pc, is_present != is_negated(*pc), words);
  }

  template <KeyForm form>
  [[gnu::noinline]] static Next otherwise(Vm& vm, Frame* frame, Instruction* pc, const Value* b) {
    const Value& container = value_of_b(pc, b);
    Value& c = operand_c(frame, pc);
    const Value& key = seen_through(c, pc->kind_c());
    const bool wants_truth = (pc->mode & jump_mode::truthy) != 0;
    const bool owns_b = owns_count(frame, pc, b);
    if (!is_key(key) || (owns_b && !drops_quietly(*b))) return general_with(vm, frame, pc, b);
    bool is_present = false;
    if (container.is_array()) [[likely]] {
      const Value* found = search<form>(*container.as_array(), pc, key);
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
//   may_give_up                                whether at() can still leave it all to the general handler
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
    ArrayData* const array = writable_at_hand<variant >= key_forms>(frame, pc->*container);
    if (array == nullptr) [[unlikely]] {
      return otherwise<form>(vm, frame, pc, nullptr);
    }
    Value* const element = element_at_hand<form>(*array, frame, pc, pc->*key);
    if (element == nullptr || !Write::is_at_hand(frame, pc, *array, *element)) [[unlikely]] {
      // A name's search also fills the cache.
      return form == KeyForm::Name ? otherwise<form>(vm, frame, pc, array)
                                   : search_by_form<WriteElement, form>(vm, frame, pc, array, pc->*key);
    }
    return Write::at(vm, frame, pc, *element);
  }

  template <KeyForm form>
  [[gnu::noinline]] static Next at_a_glance(Vm& vm, Frame* frame, Instruction* pc, ArrayData* array) {
    Value& index = key_at<form>(frame, pc, pc->*key);
    const auto [element, is_certain] = glance<form>(*array, index);
    if (!is_certain) return otherwise<as_variant(form)>(vm, frame, pc, array);
    const bool is_consumed = has_result ? is_consumed_c(*pc) : is_consumed_b(*pc);
    if (element == nullptr || !Write::is_at_hand(frame, pc, *array, *element) ||
        (Write::may_give_up ? is_consumed && index.is_counted() : !let_go_of_key<form>(index, is_consumed))) {
      return after_search<as_variant(form)>(vm, frame, pc, array, element);
    }
    return Write::at(vm, frame, pc, *element);
  }

  // `array` is null unless it was at hand.
  template <KeyForm form>
  [[gnu::noinline]] static Next otherwise(Vm& vm, Frame* frame, Instruction* pc, ArrayData* array) {
    if (array == nullptr) array = unique_array(vm, slot_at(frame, pc->*container), container_kind(pc));
    if (array == nullptr) return Write::without_array(vm, frame, pc);
    const Value& index = seen_through(key_at<form>(frame, pc, pc->*key), key_kind(pc));
    if (form == KeyForm::Any && !is_key(index)) return general(vm, frame, pc);
    return after_search<form>(vm, frame, pc, array, search<form>(*array, pc, index));
  }

  template <KeyForm form>
  [[gnu::noinline]] static Next after_search(Vm& vm, Frame* frame, Instruction* pc, ArrayData* array, Value* element) {
    if (!Write::prepare(vm, frame, pc, *array, element)) return general(vm, frame, pc);
    Value& given = key_at<form>(frame, pc, pc->*key);
    if (element == nullptr) {
      frame->pc = pc;
      element = form == KeyForm::Name ? add_named(*array, given) : add_keyed(*array, seen_through(given, key_kind(pc)));
      if (vm.failed()) return leave_for(Reason::Failure);
    }
    if (form == KeyForm::Any) consume(given, key_kind(pc));
    return Write::finish(vm, frame, pc, *element);
  }
};

struct PlaceOfElement {
  static constexpr bool may_give_up = false;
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

// Gives an assignment a count of its value, which stays in C if it is wanted.
[[gnu::always_inline]] inline void acquire_c(const Instruction& pc, Value& value) {
  acquire(value, is_consumed_c(pc) && !pc.has(Instruction::keeps_result) ? OperandKind::Temporary : OperandKind::Local);
}

// Moves or copies C, which is `value` or refers to it, into a slot, and leaves it in C too if it is wanted.
[[gnu::always_inline]] inline Next put_c(Vm& vm, Frame* frame, Instruction* pc, Value& slot, Value& value,
                                         Instruction* next) {
  const Tag stored = value.tag();
  acquire_c(*pc, value);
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
  static constexpr bool may_give_up = false;
  [[gnu::always_inline]] static bool is_at_hand(const Frame* frame, const Instruction* pc, const ArrayData& array,
                                                const Value& element) {
    const Value& value = operand_c(frame, pc);
    return is_plain(element) && is_plain(value) && value.counted() != &array;
  }
  [[gnu::always_inline]] static Next at(Vm& vm, Frame* frame, Instruction* pc, Value& element) {
    return put_c(vm, frame, pc, element, operand_c(frame, pc), pc + element_words);
  }
  static Next without_array(Vm& vm, Frame* frame, Instruction* pc) {
    const Value* const value = assigned_value(frame, pc);
    const bool has_array = value != nullptr && is_key(seen_through(operand_b(frame, pc), pc->kind_b())) &&
                           become_array(slot_at(frame, pc->a), pc->kind_a(), *value);
    return has_array ? go_to(vm, frame, pc) : assign_byte(vm, frame, pc);
  }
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
  static constexpr bool may_give_up = true;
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
  Value* const value = assigned_value(frame, pc);
  if (value != nullptr) become_array(slot_at(frame, pc->a), pc->kind_a(), *value);
  ArrayData* const array = unique_array(vm, slot_at(frame, pc->a), pc->kind_a());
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
    acquire_c(*pc, value);
    return go_to(vm, frame, pc + 1);
  }
};

// An element of a literal that has a computed key, or comes after a spread.
inline Next add_element(Vm& vm, Frame* frame, Instruction* pc) {
  Value& value = operand_c(frame, pc);
  Value& key = operand_b(frame, pc);
  const bool has_key = pc->kind_b() != OperandKind::Other;
  if (!is_plain(value) || (has_key && !is_key(key)) || vm.limits.budget <= 0) return general(vm, frame, pc);
  ArrayData& array = slot_at(frame, pc->a).edit_array(vm.heap);
  if (has_key && search<KeyForm::Any>(array, pc, key) != nullptr) return general(vm, frame, pc);
  frame->pc = pc;
  Value* const added = has_key ? add_keyed(array, key) : push_null(array);
  if (vm.failed()) return leave_for(Reason::Failure);
  if (added == nullptr) return general(vm, frame, pc);
  added->set_raw(value);
  acquire(value, pc->kind_c());
  if (has_key) consume(key, pc->kind_b());
  return go_to(vm, frame, pc + 1);
}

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
