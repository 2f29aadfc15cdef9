// Jumps. See interpreter.cpp.

CASE(Jump) { GO_TO(jump_from(pc, pc->a)); }

CASE(JumpIf) {
  Value& value = SLOT(b);
  if (value.is_bool()) [[likely]]
    JUMP_IF(value.is_true(), 1);
  if (value.is_int()) JUMP_IF(value.as_int() != 0, 1);
  if (!is_plain(value) || value.is_float() || !consumes_quietly(value, pc->kind_b())) goto general;
  const bool truth = value.is_object() || is_truthy(value);
  consume(value, pc->kind_b());
  JUMP_IF(truth, 1);
}

CASE(JumpIfType) {
  Value& source = SLOT(b);
  const Value& value = seen_through(source, pc->kind_b());
  if (!is_plain(value) || !consumes_quietly(source, pc->kind_b())) [[unlikely]]
    goto general;
  const bool matches = ((pc->c >> static_cast<int>(value.type())) & 1) != 0;
  consume(source, pc->kind_b());
  JUMP_IF(matches, 1);
}

#define COMPARISON(label, RIGHT, op)                                    \
  ARITHMETIC_FORM(label, RIGHT, JUMP_IF(x op y, 1), JUMP_IF(x op y, 1)) \
  CHAINED_FORM(label, RIGHT, JUMP_IF(x op y, 1))
COMPARISON(JumpIfLess, SLOT, <)
COMPARISON(JumpIfLessK, CONSTANT, <)
COMPARISON(JumpIfLessOrEqual, SLOT, <=)
COMPARISON(JumpIfLessOrEqualK, CONSTANT, <=)
COMPARISON(JumpIfGreaterK, CONSTANT, >)
COMPARISON(JumpIfGreaterOrEqualK, CONSTANT, >=)
#undef COMPARISON
#undef ARITHMETIC_FORM

#define EQUALITY(label, RIGHT, decide)                                                                   \
  CASE(label) {                                                                                          \
    Value& left = SLOT(b);                                                                               \
    Value& right = RIGHT(c);                                                                             \
    if (have_tag(left, right, tag::integer)) JUMP_IF(left.as_int() == right.as_int(), 1);                \
    const int answer = decide(seen_through(left, pc->kind_b()), seen_through(right, pc->kind_c()));      \
    /* Two temporaries may hold the last two counts of one object. */                                    \
    if (answer < 0 || !consumes_quietly(left, pc->kind_b()) || !consumes_quietly(right, pc->kind_c()) || \
        (left.is_counted() && !left.is_string() && left.counted()->count == 2 && answer != 0)) {         \
      goto general;                                                                                      \
    }                                                                                                    \
    consume(left, pc->kind_b());                                                                         \
    consume(right, pc->kind_c());                                                                        \
    JUMP_IF(answer != 0, 1);                                                                             \
  }                                                                                                      \
  CHAINED_FORM(label, RIGHT, JUMP_IF(x == y, 1))
EQUALITY(JumpIfIdentical, SLOT, identical_quickly)
EQUALITY(JumpIfIdenticalK, CONSTANT, identical_quickly)
EQUALITY(JumpIfEqual, SLOT, equal_quickly)
EQUALITY(JumpIfEqualK, CONSTANT, equal_quickly)
#undef EQUALITY
#undef CHAINED_FORM

CASE(JumpIfInstance) {
  Value& value = SLOT(b);
  const auto& cache = cache_of<InstanceCache>(pc);
  if (!is_plain(value) || !consumes_quietly(value, pc->kind_b()) || (value.is_object() && cache.wanted == nullptr))
    goto general;
  const bool is_instance = value.is_object() && (value.pointer<ObjectHeader>()->class_header == cache.last_instance ||
                                                 value.as_object().is_instance_of(*cache.wanted));
  consume(value, pc->kind_b());
  JUMP_IF(is_instance, 2);
}

CASE(JumpTable) {
  const Value& subject = SLOT(b);
  if (!subject.is_int() || (pc->mode & type_mask::integer) == 0) goto general;
  const Value* offset = CONSTANT(c).as_array()->find(subject.as_int());
  pc = jump_from(pc, offset != nullptr ? static_cast<std::int32_t>(offset->as_int()) : pc->a);
  DISPATCH();
}
