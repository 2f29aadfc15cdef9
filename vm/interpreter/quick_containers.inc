// Elements and properties. See interpreter.cpp.

CASE(GetElement) {
  if (pc->kind_b() == OperandKind::Local) [[likely]] {
    if (const Value* item = list_slot(SLOT(b), OPERAND(c)); item != nullptr && is_plain(*item)) [[likely]] {
      retain(*item);
      GIVE(item->tag(), item->as_int(), 1);
    }
  }
  Value& source = OPERAND(b);
  Value& key = OPERAND(c);
  const Value& container = seen_through(source, pc->kind_b());
  if (container.is_array()) [[likely]] {
    Value* found = nullptr;
    if (!find_element(*container.as_array(), seen_through(key, pc->kind_c()), found) ||
        !consumes_quietly(source, pc->kind_b())) [[unlikely]]
      goto general;
    if (found == nullptr && pc->mode_as<Access>() != Access::Quiet) [[unlikely]]
      goto general;
    const Value* element = found != nullptr ? &found->dereferenced() : nullptr;
    if (element != nullptr) retain(*element);
    consume(source, pc->kind_b());
    consume(key, pc->kind_c());
    if (element == nullptr) GIVE(tag::null, 0, 1);
    GIVE(element->tag(), element->as_int(), 1);
  }
  if (!container.is_string() || !key.is_int() || pc->mode_as<Access>() == Access::List ||
      static_cast<std::uint64_t>(key.as_int()) >= container.as_string().size()) {
    goto general;
  }
  const auto byte = static_cast<unsigned char>(container.as_string().c_str()[key.as_int()]);
  consume(source, pc->kind_b());
  GIVE(tag::of(Type::String), reinterpret_cast<std::int64_t>(&static_strings.bytes[byte]), 1);
}

CASE(JumpIfElement) {
  Value& source = SLOT(b);
  Value& key = OPERAND(c);
  const Value& container = seen_through(source, pc->kind_b());
  Value* found = nullptr;
  if (!container.is_array() || !find_element(*container.as_array(), key, found) ||
      !consumes_quietly(source, pc->kind_b()))
    goto general;
  const bool is_present =
      found != nullptr && ((pc->mode & jump_mode::truthy) != 0 ? is_truthy(*found) : found->dereferenced().is_set());
  consume(source, pc->kind_b());
  consume(key, pc->kind_c());
  JUMP_IF(is_present, 1);
}

CASE(ElementPlace) {
  const ArrayData* array = unique_array(vm, SLOT(b), pc->kind_b());
  if (array == nullptr || pc->kind_c() == OperandKind::Other) goto general;
  Value& key = OPERAND(c);
  Value* element = nullptr;
  if (!find_element(*array, key, element) || element == nullptr) goto general;
  consume(key, pc->kind_c());
  suspect_before_writing(*element);
  SLOT(a).set_raw(tag::place, reinterpret_cast<std::int64_t>(element));
  NEXT(1);
}

// Moves or copies C into a slot that owns nothing, and leaves it in C too if it is wanted.
#define PUT(slot, value) \
  (slot).set_raw(value); \
  acquire(value, pc->has(Instruction::keeps_result) ? OperandKind::Local : pc->kind_c())

CASE(AssignElement) {
  if (pc->kind_a() == OperandKind::Local) [[likely]] {
    Value* const item = list_slot(SLOT(a), OPERAND(b));
    const Value& number = OPERAND(c);
    if (item != nullptr && SLOT(a).counted()->is_unique() && is_bare(*item) && is_bare(number)) [[likely]] {
      item->set_raw(number);
      NEXT(1);
    }
  }
  ArrayData* array = unique_array(vm, SLOT(a), pc->kind_a());
  Value& key = OPERAND(b);
  Value& value = OPERAND(c);
  Value* element = nullptr;
  if (array == nullptr || !is_plain(value) || value.counted() == array || !find_element(*array, key, element))
      [[unlikely]]
    goto general;
  if (element == nullptr) {
    frame->pc = pc;
    element = &array->add(as_key(key), nullptr);
    if (vm.failed()) goto failure;
  } else if (element->is_counted()) {
    if (element->is_reference() || !drops_quietly(*element)) goto general;
    drop_quietly(*element);
  }
  PUT(*element, value);
  consume(key, pc->kind_b());
  NEXT(1);
}

CASE(PushElement) {
  ArrayData* array = unique_array(vm, SLOT(a), pc->kind_a());
  Value& value = OPERAND(c);
  if (array == nullptr || !array->has_room_to_push() || !is_plain(value) || value.counted() == array) [[unlikely]]
    goto general;
  PUT(array->push_slot(), value);
  NEXT(1);
}

CASE(ModifyElement) {
  const ArrayData* array = unique_array(vm, SLOT(a), pc->kind_a());
  if (array == nullptr || pc->kind_b() == OperandKind::Other || pc->has(Instruction::keeps_result)) goto general;
  Value& key = OPERAND(b);
  Value& operand = OPERAND(c);
  Value* element = nullptr;
  if (!find_element(*array, key, element) || element == nullptr ||
      !modify_quickly(element->dereferenced(), pc->mode_as<BinaryOperator>(), operand))
    goto general;
  consume(key, pc->kind_b());
  consume(operand, pc->kind_c());
  NEXT(1);
}

CASE(GetProperty) {
  Value& source = SLOT(b);
  const Value& holder = seen_through(source, pc->kind_b());
  const Value* value = cache_of<PropertyCache>(pc).slot_in(holder);
  if (value == nullptr) [[unlikely]]
    value = cache_of<PropertyCache>(pc).dynamic_slot_in(holder, OPERAND(c));
  if (value == nullptr || !consumes_quietly(source, pc->kind_b())) [[unlikely]]
    goto general;
  if (!is_plain(*value)) [[unlikely]] {
    if (!value->is_reference()) goto general;
    value = &value->as_reference().value;
  }
  retain(*value);
  consume(source, pc->kind_b());
  GIVE(value->tag(), value->as_int(), 3);
}

CASE(JumpIfProperty) {
  const Value* value = cache_of<PropertyCache>(pc).slot_in(SLOT(b));
  if (value == nullptr || !is_plain(*value) || pc->kind_b() != OperandKind::Local) goto general;
  JUMP_IF((pc->mode & jump_mode::truthy) != 0 ? is_truthy(*value) : value->is_set(), 3);
}

// A temporary that owns its object is left to the general case.
#define HELD_SLOT(operand)                                                      \
  (pc->kind_##operand() == OperandKind::Temporary && SLOT(operand).is_counted() \
       ? nullptr                                                                \
       : cache_of<PropertyCache>(pc).slot_in(seen_through(SLOT(operand), OperandKind::Local)))

CASE(PropertyPlace) {
  const Value* slot = HELD_SLOT(b);
  if (slot == nullptr || slot->dereferenced().type() <= Type::False) goto general;
  // A typed property must be listed in the reference that it gives.
  if (pc->mode_as<Access>() == Access::Reference && cache_of<PropertyCache>(pc).property->is_typed() &&
      (!slot->is_reference() || slot->as_reference().sources == nullptr)) {
    goto general;
  }
  SLOT(a).set_raw(tag::place, reinterpret_cast<std::int64_t>(slot));
  NEXT(3);
}

CASE(AssignProperty) {
  if (pc->kind_a() == OperandKind::Temporary && SLOT(a).is_counted()) goto general;
  Value& value = OPERAND(c);
  const Value& holder = seen_through(SLOT(a), OperandKind::Local);
  Value* slot = cache_of<PropertyCache>(pc).slot_to_assign(holder, value);
  if (slot == nullptr) [[unlikely]]
    slot = cache_of<PropertyCache>(pc).dynamic_slot_to_assign(holder, OPERAND(b), value);
  if (slot == nullptr || !drops_quietly(*slot)) [[unlikely]]
    goto general;
  drop_quietly(*slot);
  PUT(*slot, value);
  NEXT(3);
}
#undef PUT

CASE(ModifyProperty) {
  Value* slot = HELD_SLOT(a);
  Value& operand = OPERAND(c);
  if (slot == nullptr || pc->has(Instruction::keeps_result) ||
      !modify_quickly(slot->dereferenced(), pc->mode_as<BinaryOperator>(), operand))
    goto general;
  consume(operand, pc->kind_c());
  NEXT(3);
}

CASE(StepProperty) {
  Value* slot = HELD_SLOT(b);
  const auto kind = pc->mode_as<StepKind>();
  std::int64_t result = 0;
  if (slot == nullptr || !slot->is_int() || __builtin_add_overflow(slot->as_int(), steps_up(kind) ? 1 : -1, &result))
    goto general;
  const std::int64_t old = slot->as_int();
  slot->set_raw(tag::integer, result);
  if (pc->has(Instruction::discards_result)) NEXT(3);
  GIVE(tag::integer, gives_old_value(kind) ? old : result, 3);
}
#undef HELD_SLOT

CASE(GetStatic) {
  const Property* property = cache_of<StaticCache>(pc).property;
  if (property == nullptr || !names_fixed_class(pc->kind_b(), pc->b) || !is_plain(property->static_value)) goto general;
  retain(property->static_value);
  GIVE(property->static_value.tag(), property->static_value.as_int(), 2);
}
