// Calls and returns. See interpreter.cpp.

#define CALL(callee_function, self_tag, self, closure, flags)                                      \
  frame->pc = pc;                                                                                  \
  Function& called = (callee_function);                                                            \
  Object* const called_closure = (closure);                                                        \
  const QuickCall call = begin_call(vm, frame, pc, called, self_tag, self, called_closure, flags); \
  if (call.callee == nullptr) [[unlikely]] {                                                       \
    CONTINUE_WITH(finish_listed_call(vm, called, call.copied, called_closure));                    \
  }                                                                                                \
  if (called.body != nullptr) [[unlikely]]                                                         \
    CONTINUE_WITH(run_builtin(vm, *call.callee));                                                  \
  frame = call.callee;                                                                             \
  pc = called.entry;                                                                               \
  if (called.jit_records != nullptr) [[unlikely]]                                                  \
    goto compiled;                                                                                 \
  GO_TO(pc)

CASE(CallFunction) {
  Function* function = cache_of<CallCache>(pc).function;
  if (function == nullptr || !can_call_quickly(vm, *function, pc->mode)) [[unlikely]]
    goto general;
  CALL(*function, tag::undefined, 0, nullptr, 0);
}

CASE(CallMethod) {
  Value& source = SLOT(b);
  const Value& object = seen_through(source, pc->kind_b());
  Function* method = cached_method(vm, pc, object);
  if (method == nullptr || !can_call_quickly(vm, *method, pc->mode)) [[unlikely]]
    goto general;
  acquire_through(source, object, pc->kind_b());
  CALL(*method, tag::object, object.as_int(), nullptr, 0);
}

CASE(CallStatic) {
  const StaticCallee callee = cached_static_method(frame, pc);
  if (callee.method == nullptr || !can_call_quickly(vm, *callee.method, pc->mode)) [[unlikely]]
    goto general;
  if (callee.self_tag == tag::object) retain(frame->self);
  CALL(*callee.method, callee.self_tag, reinterpret_cast<std::int64_t>(callee.self), nullptr, 0);
}

CASE(CallValue) {
  const Value& value = seen_through(OPERAND(b), pc->kind_b());
  if (!value.is_object() || &value.as_object().klass() != vm.registry.closure_class ||
      pc->kind_b() != OperandKind::Local)
    goto general;
  const Closure& closure = value.as_object().state<Closure>();
  if (!can_call_quickly(vm, *closure.function, pc->mode)) [[unlikely]]
    goto general;
  retain(closure.receiver);
  CALL(*closure.function, closure.receiver.tag(), closure.receiver.as_int(), &value.as_object(), Frame::IsDynamic);
}

CASE(New) {
  const auto& cache = cache_of<CallCache>(pc);
  if (!makes_plain_object(frame, pc) ||
      (cache.function != nullptr ? !can_call_quickly(vm, *cache.function, pc->mode) : pc->mode != 0))
    goto general;
  Object* object = allocate_with_defaults(vm, *cache.klass, 0);
  if (cache.function == nullptr) GIVE(tag::object, reinterpret_cast<std::int64_t>(object), 2);
  object->flags = Object::SkipsDestructor;
  CALL(*cache.function, tag::object, reinterpret_cast<std::int64_t>(object), nullptr, Frame::IsConstructing);
}

#define KEEP_CALLEE(function, self_tag, self, flags)                                  \
  Value* pair = &SLOT(a);                                                             \
  pair[1].set_raw(self_tag, self);                                                    \
  pair[0].set_raw(tag::of(Type::Function), reinterpret_cast<std::int64_t>(function)); \
  pair[0].set_extra(flags);                                                           \
  NEXT(2)

CASE(FindFunction) {
  const Function* function = cache_of<CallCache>(pc).function;
  if (function == nullptr) goto general;
  KEEP_CALLEE(function, tag::undefined, 0, 0);
}

CASE(FindMethod) {
  Value& source = SLOT(b);
  const Value& object = seen_through(source, pc->kind_b());
  const Function* method = cached_method(vm, pc, object);
  if (method == nullptr) [[unlikely]]
    goto general;
  acquire_through(source, object, pc->kind_b());
  KEEP_CALLEE(method, tag::object, object.as_int(), 0);
}

CASE(FindStatic) {
  const StaticCallee callee = cached_static_method(frame, pc);
  if (callee.method == nullptr) [[unlikely]]
    goto general;
  if (callee.self_tag == tag::object) retain(frame->self);
  KEEP_CALLEE(callee.method, callee.self_tag, reinterpret_cast<std::int64_t>(callee.self), 0);
}

CASE(FindConstructor) {
  const auto& cache = cache_of<CallCache>(pc);
  if (!makes_plain_object(frame, pc) || cache.function == nullptr) goto general;
  Object* object = allocate_with_defaults(vm, *cache.klass, 0);
  object->flags = Object::SkipsDestructor;
  KEEP_CALLEE(cache.function, tag::object, reinterpret_cast<std::int64_t>(object), Frame::IsConstructing);
}
#undef KEEP_CALLEE

CASE(FindValue) {
  Value& source = OPERAND(b);
  const Value& value = seen_through(source, pc->kind_b());
  if (!value.is_object() || &value.as_object().klass() != vm.registry.closure_class) goto general;
  acquire_through(source, value, pc->kind_b());
  Value* pair = &SLOT(a);
  pair[0].set_raw(tag::object, value.as_int());
  pair[0].set_extra(Frame::IsDynamic);
  pair[1].set_tag(tag::undefined);
  NEXT(1);
}

CASE(JumpIfByValue) {
  const Value& target = SLOT(b);
  if (target.type() != Type::Function || target.pointer<Function>()->takes_references) goto general;
  pc = jump_from(pc, pc->a);
  DISPATCH();
}

CASE(Construct)
CASE(Call) {
  Value* pair = &SLOT(b);
  if (pair[0].type() == Type::Function) [[likely]] {
    Function& function = *pair[0].pointer<Function>();
    if (!can_call_quickly(vm, function, pc->mode)) [[unlikely]]
      goto general;
    const Tag self_tag = pair[1].tag();
    pair[1].set_tag(tag::undefined);
    CALL(function, self_tag, pair[1].as_int(), nullptr, pair[0].extra());
  }
  if (!pair[0].is_object() || pair[0].counted()->is_unique()) goto general;
  const Closure& closure = pair[0].as_object().state<Closure>();
  if (!can_call_quickly(vm, *closure.function, pc->mode)) [[unlikely]]
    goto general;
  consume(pair[0], OperandKind::Temporary);
  retain(closure.receiver);
  CALL(*closure.function, closure.receiver.tag(), closure.receiver.as_int(), &pair[0].as_object(), Frame::IsDynamic);
}
#undef CALL

CASE(CheckReturn) {
  if (pc->kind_b() == OperandKind::Other || !frame->function->return_type.accepts_quickly(SLOT(b))) goto general;
  NEXT(1);
}

CASE(Return) {
  Value& value = OPERAND(b);
  const Function& function = *frame->function;
  constexpr std::uint32_t usual_flags =
      Frame::IsEntry | Frame::HasClosure | Frame::IsConstructing | Frame::IsDynamic | Frame::HasCompiledCaller;
  const std::uint32_t flags = frame->flags;
  if ((flags & ~usual_flags) != 0 || !function.return_type.accepts_quickly(value)) [[unlikely]]
    goto general;
  Tag result_tag = value.tag();
  std::int64_t result = value.as_int();
  if ((flags & Frame::IsConstructing) != 0) [[unlikely]] {
    if (value.is_counted()) goto general;
    result_tag = tag::object;
    result = frame->self.as_int();
    frame->self.set_tag(tag::undefined);
  } else if (value.is_counted()) {
    // A variable gives up its own count, since the frame is about to go.
    if (pc->kind_b() == OperandKind::Constant) [[unlikely]] {
      ++value.counted()->count;
    } else {
      value.set_tag(tag::undefined);
    }
  }

  assert(no_temporary_is_counted(*frame) && "each instruction releases what it consumes");
  Frame* const callee = std::exchange(frame, frame->caller);
  pop_call(vm, *callee, callee->slots() + function.local_count, flags & ~Frame::HasExtras);
  if (vm.failed()) [[unlikely]]
    CONTINUE_WITH(abandon_result(vm, flags, result_tag, result));
  if ((flags & (Frame::IsEntry | Frame::HasCompiledCaller | Frame::IsConstructing)) != 0) [[unlikely]] {
    if ((flags & Frame::IsConstructing) != 0) reinterpret_cast<Object*>(result)->flags &= ~Object::SkipsDestructor;
    if ((flags & Frame::HasCompiledCaller) != 0)
      CONTINUE_WITH(return_to_compiled(vm, callee->compiled_return, result_tag, result, is_carried));
    if ((flags & Frame::IsEntry) != 0) return vm.returned.set_raw(result_tag, result);
  }
  pc = frame->pc;
  if (!pc->has(Instruction::discards_result)) [[likely]]
    GIVE(result_tag, result, pc->length);
  if ((result_tag & tag::counted) == 0) NEXT(pc->length);
  release(reinterpret_cast<Counted*>(result));
  if (vm.failed()) goto failure;
  NEXT(pc->length);
}

// Built-ins that need no frame. Each has one word of cache and one of operands.
#define ARGUMENT(index) operand_at(frame, pc, operand_list(*pc, 1)[index].kind(), operand_list(*pc, 1)[index].offset())
#define UNARY_INTRINSIC(label, applies, result_tag, result)                                  \
  CASE(label) {                                                                              \
    const OperandKind listed = operand_list(*pc, 1)->kind();                                 \
    const OperandKind kind = listed == OperandKind::Other ? OperandKind::Temporary : listed; \
    Value& source = ARGUMENT(0);                                                             \
    const Value& value = seen_through(source, kind);                                         \
    if (!(applies) || !consumes_quietly(source, kind)) [[unlikely]]                          \
      goto CallFunction;                                                                     \
    const Tag answer_tag = (result_tag);                                                     \
    const auto answer = static_cast<std::int64_t>(result);                                   \
    consume(source, kind);                                                                   \
    GIVE(answer_tag, answer, 3);                                                             \
  }
UNARY_INTRINSIC(CallStrlen, value.is_string(), tag::integer, value.as_string().size())
UNARY_INTRINSIC(CallOrd, value.is_string() && value.as_string().size() == 1, tag::integer,
                static_cast<unsigned char>(value.as_string().c_str()[0]))
UNARY_INTRINSIC(CallChr, value.is_int() && static_cast<std::uint64_t>(value.as_int()) < 256, tag::of(Type::String),
                reinterpret_cast<std::intptr_t>(&static_strings.bytes[value.as_int()]))
UNARY_INTRINSIC(CallAbs, value.is_float() || (value.is_int() && value.as_int() != INT64_MIN), value.tag(),
                value.is_int() ? std::abs(value.as_int()) : bits_of(std::fabs(value.as_float())))
UNARY_INTRINSIC(CallSqrt, value.is_float(), tag::real, bits_of(std::sqrt(value.as_float())))
UNARY_INTRINSIC(CallIsType, is_plain(value),
                bool_tag((cache_of<CallCache>(pc).types & type_mask::of(value.type())) != 0), 0)
#undef UNARY_INTRINSIC

CASE(CallCount) {
  const OperandKind listed = operand_list(*pc, 1)->kind();
  const OperandKind kind = listed == OperandKind::Other ? OperandKind::Temporary : listed;
  Value& source = ARGUMENT(0);
  const Value& value = seen_through(source, kind);
  const std::int64_t size = value.is_array()    ? value.as_array().size()
                            : value.is_object() ? stored_count(value.as_object())
                                                : no_count;
  if (size == no_count || !consumes_quietly(source, kind)) [[unlikely]]
    goto CallFunction;
  consume(source, kind);
  GIVE(tag::integer, size, 3);
}

#define INTEGER_INTRINSIC(label, applies, result)                                        \
  CASE(label) {                                                                          \
    const std::int64_t x = ARGUMENT(0).as_int();                                         \
    const std::int64_t y = ARGUMENT(1).as_int();                                         \
    if (!ARGUMENT(0).is_int() || !ARGUMENT(1).is_int() || !(applies)) goto CallFunction; \
    GIVE(tag::integer, result, 3);                                                       \
  }
INTEGER_INTRINSIC(CallIntdiv, y > 0, x / y)
INTEGER_INTRINSIC(CallMin, true, std::min(x, y))
INTEGER_INTRINSIC(CallMax, true, std::max(x, y))
#undef INTEGER_INTRINSIC
