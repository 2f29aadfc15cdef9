// Variables and operators. See interpreter.cpp.

CASE(Copy) {
  Value& source = OPERAND(b);
  const Value& value = seen_through(source, pc->kind_b());
  if (!is_plain(value)) [[unlikely]]
    goto general;
  const Tag copied = value.tag();
  acquire_through(source, value, pc->kind_b());
  GIVE(copied, value.as_int(), 1);
}

CASE(CopyQuietly) {
  const Value& value = SLOT(b);
  if (!is_plain(value)) goto general;
  retain(value);
  GIVE(value.tag(), value.as_int(), 1);
}

CASE(CopyCached) {
  const Value& value = cache_of<Value>(pc);
  retain(value);
  GIVE(value.tag(), value.as_int(), 2);
}

CASE(Free) {
  Value& value = SLOT(b);
  if (!drops_quietly(value) || value.is_object()) goto general;
  consume(value, OperandKind::Temporary);
  NEXT(1);
}

CASE(CheckThis) {
  if (!frame->self.is_object()) goto general;
  NEXT(1);
}

#define STEP_BY(amount)                                                                          \
  {                                                                                              \
    Value& value = SLOT(b);                                                                      \
    std::int64_t result = 0;                                                                     \
    if (!value.is_int() || __builtin_add_overflow(value.as_int(), amount, &result)) [[unlikely]] \
      goto Step;                                                                                 \
    value.set_raw(tag::integer, result);                                                         \
    ++pc;                                                                                        \
  }
CASE(Increment) {
  STEP_BY(1);
  DISPATCH();
}
CASE(Decrement) {
  STEP_BY(-1);
  DISPATCH();
}
CASE(IncrementLoop) {
  STEP_BY(1);
  goto JumpIfLess;
}
CASE(IncrementLoopK) {
  STEP_BY(1);
  goto JumpIfLessK;
}
#undef STEP_BY

CASE(Step) {
  Value& value = seen_through(SLOT(b), pc->kind_b());
  const auto kind = pc->mode_as<StepKind>();
  const std::int64_t old = value.as_int();
  std::int64_t result = 0;
  if (!value.is_int() || __builtin_add_overflow(old, steps_up(kind) ? 1 : -1, &result)) goto general;
  value.set_raw(tag::integer, result);
  if (pc->has(Instruction::discards_result)) NEXT(1);
  GIVE(tag::integer, gives_old_value(kind) ? old : result, 1);
}

// `on_ints` and `on_floats` give the result, or fall through.
#define ARITHMETIC_FORM(label, RIGHT, on_ints, on_floats)             \
  CASE(label) {                                                       \
    const Value* left = &SLOT(b);                                     \
    const Value* right = &RIGHT(c);                                   \
    if (have_tag(*left, *right, tag::integer)) {                      \
      const std::int64_t x = left->as_int();                          \
      const std::int64_t y = right->as_int();                         \
      on_ints;                                                        \
      goto general;                                                   \
    }                                                                 \
    if (have_tag(*left, *right, tag::real)) {                         \
      [[maybe_unused]] const double x = left->as_float();             \
      [[maybe_unused]] const double y = right->as_float();            \
      on_floats;                                                      \
      goto general;                                                   \
    }                                                                 \
    left = &seen_through(SLOT(b), pc->kind_b());                      \
    right = &seen_through(RIGHT(c), pc->kind_c());                    \
    if (left->is_int() && right->is_int()) {                          \
      const std::int64_t x = left->as_int();                          \
      const std::int64_t y = right->as_int();                         \
      on_ints;                                                        \
    } else if (double x = 0, y = 0; as_floats(*left, *right, x, y)) { \
      on_floats;                                                      \
    }                                                                 \
    goto general;                                                     \
  }
// An instruction that `feeds_next` hands its integer result on in the variable `chained`, and goes to this form of the
// next one. If that needs more than two integers, `unchain` puts the value in its slot after all.
#define CHAINED_FORM(label, RIGHT, on_ints)  \
  CASE(label##Chained) {                     \
    const Value& right = RIGHT(c);           \
    if (right.is_int()) [[likely]] {         \
      const std::int64_t x = chained;        \
      const std::int64_t y = right.as_int(); \
      on_ints;                               \
    }                                        \
    goto unchain;                            \
  }
#define ARITHMETIC(name, on_ints, on_floats)             \
  ARITHMETIC_FORM(name, SLOT, on_ints, on_floats)        \
  ARITHMETIC_FORM(name##K, CONSTANT, on_ints, on_floats) \
  CHAINED_FORM(name, SLOT, on_ints)                      \
  CHAINED_FORM(name##K, CONSTANT, on_ints)
#define GIVE_INT(result)                                     \
  do {                                                       \
    if (!pc->has(feeds_next)) GIVE(tag::integer, result, 1); \
    chained = (result);                                      \
    ++pc;                                                    \
    goto* chained_labels[static_cast<std::size_t>(pc->op)];  \
  } while (false)
#define UNLESS_OVERFLOW(builtin)                                   \
  if (std::int64_t result = 0; !builtin(x, y, &result)) [[likely]] \
  GIVE_INT(result)
#define GIVE_FLOAT(result) GIVE(tag::real, bits_of(result), 1)

ARITHMETIC(Add, UNLESS_OVERFLOW(__builtin_add_overflow), GIVE_FLOAT(x + y))
ARITHMETIC(Subtract, UNLESS_OVERFLOW(__builtin_sub_overflow), GIVE_FLOAT(x - y))
ARITHMETIC(Multiply, UNLESS_OVERFLOW(__builtin_mul_overflow), GIVE_FLOAT((x * y)))
ARITHMETIC(
    Divide,
    if (y > 0) {
      if (x % y == 0) GIVE_INT(x / y);
      GIVE_FLOAT(static_cast<double>(x) / static_cast<double>(y));
    },
    if (y != 0) GIVE_FLOAT(x / y))
ARITHMETIC(Modulo, if (y > 0) GIVE_INT(x % y), )
ARITHMETIC(ShiftLeft, if (y >= 0 && y < 64) GIVE_INT(static_cast<std::int64_t>(static_cast<std::uint64_t>(x) << y)), )
ARITHMETIC(ShiftRight, if (y >= 0 && y < 64) GIVE_INT(x >> y), )
ARITHMETIC(BitAnd, GIVE_INT((x & y)), )
ARITHMETIC(BitOr, GIVE_INT(x | y), )
ARITHMETIC(BitXor, GIVE_INT(x ^ y), )
#undef GIVE_INT
#undef UNLESS_OVERFLOW
#undef ARITHMETIC

CASE(Cast) {
  const Value& value = OPERAND(b);
  const auto kind = pc->mode_as<CastKind>();
  if (kind == CastKind::Int && value.is_int()) GIVE(tag::integer, value.as_int(), 1);
  if (kind == CastKind::Int && value.is_float() && fits_int(value.as_float())) {
    GIVE(tag::integer, static_cast<std::int64_t>(value.as_float()), 1);
  }
  if (kind == CastKind::Int && value.is_bool()) GIVE(tag::integer, value.is_true() ? 1 : 0, 1);
  if (kind == CastKind::Float && value.is_int()) GIVE_FLOAT(static_cast<double>(value.as_int()));
  goto general;
}
#undef GIVE_FLOAT

CASE(Assign) {
  Value& target = SLOT(a);
  const Value& value = OPERAND(c);
  if (pc->kind_a() != OperandKind::Local || !pc->has(Instruction::keeps_result) || !is_plain(value) ||
      target.is_reference() || target.tag() == tag::alias || !drops_quietly(target)) {
    goto general;
  }
  retain(value);
  drop_quietly(target);
  target.set_raw(value);
  NEXT(1);
}

CASE(Modify) {
  Value& target = seen_through(SLOT(a), pc->kind_a());
  const Value& operand = OPERAND(c);
  if (operand.is_string() || !modify_quickly(target, pc->mode_as<BinaryOperator>(), operand)) goto general;
  if (pc->has(Instruction::keeps_result)) SLOT(c).set_raw(target);
  NEXT(1);
}

CASE(MakeReference) {
  Value& source = SLOT(b);
  if (pc->kind_b() != OperandKind::Local && source.tag() != tag::place) goto general;
  Reference& reference = cell_of(source).make_reference(vm.heap);
  ++reference.count;
  SLOT(a).set_raw(tag::reference, reinterpret_cast<std::int64_t>(&reference));
  NEXT(1);
}

CASE(Bind) {
  Value& target = SLOT(a);
  Value& shared = SLOT(c);
  if (pc->kind_a() != OperandKind::Local || !shared.is_reference() || target.tag() == tag::alias ||
      !drops_quietly(target) || pc->has(Instruction::keeps_result)) {
    goto general;
  }
  drop_quietly(target);
  target.initialize(std::move(shared));
  NEXT(1);
}

CASE(Append) {
  Value& tail = OPERAND(c);
  if (!append_in_place(seen_through(SLOT(a), OperandKind::Local), tail)) goto general;
  consume(tail, pc->kind_c());
  NEXT(1);
}
