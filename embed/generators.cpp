// A script's generators, as the host drives them.
#include "embed/quick_entries.h"
#include "vm/semantics/compiled_resumes.h"

namespace minphp::api::detail {
namespace {

// Null if the handle cannot be used; see refuse_step().
[[gnu::always_inline]] inline php::Generator* generator_in(const Value& handle) {
  const Link* const link = Access::link(handle);
  if (!can_enter(link)) [[unlikely]] {
    return nullptr;
  }
  Object& object = inner(handle).as_object();
  return &object.klass() == link->core->vm.registry.generator_class ? &object.state<php::Generator>() : nullptr;
}

[[gnu::cold, gnu::noinline]] CallResult refuse_step(const Value& handle, Slot sent = {}) {
  Link* const link = Access::link(handle);
  return can_enter(link) ? refuse_call(link, {&sent, 1}, object_is_gone()) : refuse_entry(link, {&sent, 1});
}

// One entry, during which the script may have the host drop its handle.
template <typename Work>
[[gnu::always_inline]] inline CallResult run(const Value& handle, Work work) {
  return enter_quickly(*Access::link(handle), [&](Vm& vm) {
    const php::Value held = inner(handle);
    return work(vm).leak();
  });
}

// What stands for the item of a generator that has just run.
CallResult item_or_end(CallResult item, bool is_finished) {
  return is_finished && item.tag == Slot::null ? CallResult{0, finished} : item;
}

// As run(), for work that gives what the generator has then yielded.
template <typename Work>
[[gnu::always_inline]] inline CallResult run_for_item(const Value& handle, php::Generator& generator, Work work) {
  bool is_finished = false;
  const CallResult item = run(handle, [&](Vm& vm) {
    php::Value yielded = work(vm);
    is_finished = generator.is_finished();
    return yielded;
  });
  return item_or_end(item, is_finished);
}

template <bool gives_item>
[[gnu::noinline]] CallResult resume_in_general(const Value& handle, Slot sent) {
  php::Generator* const generator = generator_in(handle);
  if (generator == nullptr) return refuse_step(handle, sent);
  if constexpr (gives_item) {
    return run_for_item(handle, *generator,
                        [&](Vm& vm) { return generator->send(vm, php::Value::adopt({sent.tag, sent.payload})); });
  } else {
    return run(handle, [generator](Vm& vm) {
      generator->next(vm);
      return php::Value(nullptr);
    });
  }
}

// Ends a plain entry that holds a count of the generator, whose machine code has given `pc`.
[[gnu::noinline]] CallResult finish_resuming(Core& core, php::Generator& generator, Instruction* pc, bool gives_item) {
  bool is_finished = false;
  const auto finish = [&](Vm& vm) {
    const ObjectRef held = ObjectRef::adopt(&generator.object());
    finish_executing(vm, pc);
    php::Value item = gives_item && !vm.failed() ? generator.current(vm) : nullptr;
    is_finished = gives_item && generator.is_finished();
    return item.leak();
  };
  const CallResult item = enter_quickly(core.link, finish, HostEntry::Begun());
  return item_or_end(item, is_finished);
}

template <bool gives_item>
[[gnu::always_inline]] inline CallResult resume(const Value& handle, Slot sent) {
  php::Generator* const generator = generator_in(handle);
  if (generator == nullptr || (sent.tag & tag::counted) != 0) [[unlikely]] {
    return resume_in_general<gives_item>(handle, sent);
  }
  Core& core = *Access::link(handle)->core;
  Vm& vm = core.vm;
  php::Generator* const running = leaf_at_yield(*generator);
  if (!can_jump_into(vm, running) || !HostEntry::would_be_plain(vm)) [[unlikely]] {
    return resume_in_general<gives_item>(handle, sent);
  }
  HostEntry::begin_plainly(vm);
  Object& object = generator->object();
  ++object.count;
  generator->is_past_first_yield = true;
  Instruction* const pc = jump_into(vm, *running, *generator, {sent.tag, sent.payload});
  const php::Generator* const leaf = gives_item ? leaf_at_yield(*generator) : nullptr;
  if (!has_run_through(vm, pc) || !can_end_quietly(core) || object.is_unique() || object.may_become_suspect() ||
      (gives_item && (leaf == nullptr || !can_cross(leaf->value.tag())))) [[unlikely]] {
    return finish_resuming(core, *generator, pc, gives_item);
  }
  --object.count;
  HostEntry::end_plainly(vm);
  if constexpr (gives_item) return call_result_of(core.link, php::Value(leaf->value).leak());
  return {};
}

[[gnu::noinline]] CallResult look_in_entry(const Value& handle, php::Generator& generator, GeneratorPart part) {
  return run(handle, [&generator, part](Vm& vm) -> php::Value {
    if (part == GeneratorPart::Valid) return generator.valid(vm);
    if (part == GeneratorPart::Return) return generator.get_return(vm);
    return part == GeneratorPart::Key ? generator.key(vm) : generator.current(vm);
  });
}

}  // namespace

Failure check_generator(const Value& value) {
  const Link* link = Access::link(value);
  const bool is_generator = is_alive(link) && inner(value).is_object() &&
                            &inner(value).as_object().klass() == link->core->vm.registry.generator_class;
  return is_generator ? Failure() : mismatch("Generator", value);
}

template <GeneratorPart part>
[[gnu::flatten]] CallResult look_at_generator(const Value& handle) {
  php::Generator* const generator = generator_in(handle);
  if (generator == nullptr) return refuse_step(handle);
  // No code runs for one that stands at a yield.
  if (const php::Generator* const leaf = leaf_at_yield(*generator)) [[likely]] {
    if (part == GeneratorPart::Valid) return {0, Slot::true_};
    const php::Value& value = part == GeneratorPart::Current ? leaf->value : leaf->current_key;
    if (part != GeneratorPart::Return && can_cross(value.tag())) [[likely]] {
      return call_result_of(*Access::link(handle), php::Value(value).leak());
    }
  }
  return look_in_entry(handle, *generator, part);
}

template CallResult look_at_generator<GeneratorPart::Current>(const Value& handle);
template CallResult look_at_generator<GeneratorPart::Key>(const Value& handle);
template CallResult look_at_generator<GeneratorPart::Valid>(const Value& handle);
template CallResult look_at_generator<GeneratorPart::Return>(const Value& handle);

[[gnu::flatten]] CallResult advance_generator(const Value& handle) { return resume<false>(handle, {}); }
[[gnu::flatten]] CallResult send_to_generator(const Value& handle, Slot sent) { return resume<true>(handle, sent); }

CallResult throw_into_generator(const Value& handle, const Error& error) {
  php::Generator* const generator = generator_in(handle);
  if (generator == nullptr) return refuse_step(handle);
  return run_for_item(handle, *generator, [&error, generator, core = Access::link(handle)->core](Vm& vm) {
    core->throw_in_script(error);
    if (vm.failures.exception.get() == nullptr) return php::Value();
    return generator->throw_into(vm, vm.take_failure().exception);
  });
}

}  // namespace minphp::api::detail
