// foreach and generators. See interpreter.cpp and iteration_handlers.cpp.

CASE(IterateStart) {
  Value& source = OPERAND(b);
  const bool is_fresh_generator = source.is_object() && &source.as_object().klass() == vm.registry.generator_class &&
                                  source.as_object().state<Generator>().status == Generator::Status::Unstarted;
  if (pc->mode != 0 || !(source.is_array() || is_fresh_generator)) goto general;
  if (is_fresh_generator) source.as_object().state<Generator>().begin_walk(vm.objects);
  const Tag walk_tag = source.tag();
  acquire(source, pc->kind_b());
  SLOT(a).set_raw(walk_tag, source.as_int());
  SLOT(a).set_extra(0);
  pc = jump_from(pc, pc->c);
  DISPATCH();
}

// Goes on in the suspended `running`, whose yield gives an owned value.
#define RESUME(running, driver, sent_tag, sent)                        \
  do {                                                                 \
    frame->pc = pc;                                                    \
    frame = &enter_generator(vm, running, driver, frame);              \
    pc = frame->pc;                                                    \
    if (!pc->has(Instruction::discards_result)) STORE(sent_tag, sent); \
    NEXT(1);                                                           \
  } while (false)

CASE(IterateNext) {
  Value& walk = SLOT(b);
  if (walk.is_array()) {
    const ArrayData& array = *walk.as_array();
    const std::uint32_t position = walk.extra();
    if (position >= array.end_position()) NEXT(1);
    const Value& item = array.value_at(position);
    if (!is_plain(item)) [[unlikely]]
      goto general;
    walk.set_extra(position + 1);
    retain(item);
    STORE(item.tag(), item.as_int());
    GO_TO(jump_from(pc, pc->c));
  }
  if (!walk.is_object()) goto general;
  Generator& driver = walk.as_object().state<Generator>();
  Generator* running = driver.leaf;
  const auto expected = walk.extra() != 0 ? Generator::Status::Suspended : Generator::Status::Unstarted;
  if (running == nullptr || running->status != expected) [[unlikely]]
    goto general;
  driver.is_past_first_yield = walk.extra() != 0;
  walk.set_extra(1);
  RESUME(*running, driver, tag::null, 0);
}

CASE(IterateKey) {
  const Value& walk = SLOT(b);
  if (walk.is_array()) {
    const Key key = walk.as_array()->key_at(walk.extra() - 1);
    if (key.is_int()) GIVE(tag::integer, key.as_int(), 1);
    auto* name = const_cast<StringData*>(key.as_string());
    if (!name->is_immortal()) ++name->count;
    GIVE(name->is_immortal() ? tag::of(Type::String) : tag::string, reinterpret_cast<std::int64_t>(name), 1);
  }
  const Generator* last = walk.is_object() ? walk.as_object().state<Generator>().leaf : nullptr;
  if (last == nullptr || last->delegate != nullptr || !is_plain(last->current_key)) goto general;
  retain(last->current_key);
  GIVE(last->current_key.tag(), last->current_key.as_int(), 1);
}

CASE(Yield) {
  Generator& generator = Generator::of(*frame);
  Value& value = OPERAND(b);
  if (!is_plain(value) || pc->mode != 0 || generator.is_being_destroyed || generator.current_key.is_counted())
      [[unlikely]]
    goto general;
  std::int64_t key = 0;
  if (pc->kind_c() == OperandKind::Other) {
    key = static_cast<std::int64_t>(static_cast<std::uint64_t>(generator.last_integer_key) + 1);
  } else if (OPERAND(c).is_int()) {
    key = OPERAND(c).as_int();
  } else {
    goto general;
  }
  if (generator.value.is_counted()) {
    if (!drops_quietly(generator.value)) goto general;
    drop_quietly(generator.value);
  }
  generator.last_integer_key = std::max(generator.last_integer_key, key);
  generator.current_key.set_raw(tag::integer, key);
  generator.value.set_raw(value);
  acquire(value, pc->kind_b());
  generator.status = Generator::Status::Suspended;
  frame->pc = pc;

  Frame* const consumer = frame->caller;
  if (!frame->has(Frame::IsEntry) && consumer->pc->op == Op::IterateNext) [[likely]] {
    vm.frame = frame = consumer;
    pc = frame->pc;
    retain(generator.value);
    STORE(generator.value.tag(), generator.value.as_int());
    GO_TO(jump_from(pc, pc->c));
  }
  Generator& driver = *generator.driver;
  if (frame->has(Frame::IsEntry) || !answers_quickly(consumer, driver))
    CONTINUE_WITH(leave_to_consumer(vm, *frame, driver));
  vm.frame = frame = consumer;
  pc = frame->pc;
  release_shared(driver.object());
  consume(SLOT(b), pc->kind_b());
  if (pc->has(Instruction::discards_result)) NEXT(pc->length);
  if (pc->op == Op::GeneratorNext) GIVE(tag::null, 0, 2);
  retain(generator.value);
  GIVE(generator.value.tag(), generator.value.as_int(), 3);
}

// Each has a dispatch of its own, which predicts better than the shared one.
#define BY(handler)                                          \
  do {                                                       \
    frame->pc = pc;                                          \
    CONTINUE_WITH(handlers::handler(Site(vm, *frame, *pc))); \
  } while (false)
CASE(MakeGenerator) {
  if ((frame->flags & ~(Frame::HasClosure | Frame::IsDynamic)) != 0 ||
      frame->caller->pc->has(Instruction::discards_result))
    goto general;
  frame->pc = pc;
  const Object* generator = Generator::make(vm, *frame).leak();
  // The generator has taken all that the frame held.
  pop_call(vm, *frame, frame->slots(), 0);
  frame = frame->caller;
  pc = frame->pc;
  GIVE(tag::object, reinterpret_cast<std::int64_t>(generator), pc->length);
}
CASE(YieldFrom) { BY(yield_from); }
CASE(YieldNext) {
  // The usual end of a delegation, whose result is not wanted.
  Value& walk = SLOT(b);
  if (!walk.is_object() || !pc->has(Instruction::discards_result)) BY(yield_next);
  const Generator& inner = walk.as_object().state<Generator>();
  if (!inner.is_finished() || inner.result.is_undefined()) BY(yield_next);
  Generator::of(*frame).delegate = nullptr;
  frame->pc = pc;
  walk = {};
  if (vm.failed()) goto failure;
  NEXT(1);
}
CASE(GeneratorReturn) { BY(generator_return); }
#undef BY

// `running` is the suspended generator that holds the value of the one in B.
#define FIND_SUSPENDED()                                                                                     \
  Value& source = SLOT(b);                                                                                   \
  if (!source.is_object() || &source.as_object().klass() != vm.registry.generator_class) [[unlikely]]        \
    goto general;                                                                                            \
  Generator& driver = source.as_object().state<Generator>();                                                 \
  Generator* running = driver.leaf;                                                                          \
  if (running == nullptr || running->status != Generator::Status::Suspended || running->delegate != nullptr) \
      [[unlikely]]                                                                                           \
  goto general
#define ANSWER(label, value)                                                                                  \
  CASE(label) {                                                                                               \
    FIND_SUSPENDED();                                                                                         \
    if (!is_plain(value) || !consumes_quietly(source, pc->kind_b()) || pc->has(Instruction::discards_result)) \
      goto general;                                                                                           \
    consume(source, pc->kind_b());                                                                            \
    retain(value);                                                                                            \
    GIVE((value).tag(), (value).as_int(), 2);                                                                 \
  }
ANSWER(GeneratorCurrent, running->value)
ANSWER(GeneratorKey, running->current_key)
#undef ANSWER

CASE(GeneratorValid) {
  FIND_SUSPENDED();
  if (!consumes_quietly(source, pc->kind_b()) || pc->has(Instruction::discards_result)) goto general;
  consume(source, pc->kind_b());
  GIVE(tag::true_, 0, 2);
}

CASE(GeneratorNext) {
  FIND_SUSPENDED();
  driver.is_past_first_yield = true;
  ++driver.object().count;
  RESUME(*running, driver, tag::null, 0);
}

CASE(GeneratorSend) {
  FIND_SUSPENDED();
  const Value& sent = ARGUMENT(0);
  if (!is_plain(sent)) [[unlikely]]
    goto general;
  driver.is_past_first_yield = true;
  ++driver.object().count;
  if (!running->frame().pc->has(Instruction::discards_result)) retain(sent);
  RESUME(*running, driver, sent.tag(), sent.as_int());
}
#undef FIND_SUSPENDED
#undef RESUME
#undef ARGUMENT
