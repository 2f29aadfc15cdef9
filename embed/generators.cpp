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

// Runs it as run() does, and gives what it has then yielded.
template <typename Work>
[[gnu::always_inline]] inline CallResult run_for_item(const Value& handle, php::Generator& generator, Work work) {
  bool is_finished = false;
  const CallResult item = run(handle, [&](Vm& vm) {
    php::Value yielded = work(vm);
    is_finished = generator.is_finished();
    return yielded;
  });
  return is_finished && item.tag == Slot::null ? CallResult{0, finished} : item;
}

// False if it takes the generator's own methods to resume it.
[[gnu::always_inline]] inline bool resume_quickly(Vm& vm, php::Generator& generator, const php::Value& sent) {
  if (leaf_at_yield(generator) == nullptr) [[unlikely]] {
    return false;
  }
  generator.is_past_first_yield = true;
  return resume_compiled(vm, generator, sent);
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

CallResult look_at_generator(const Value& handle, GeneratorPart part) {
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

[[gnu::flatten]] CallResult advance_generator(const Value& handle) {
  php::Generator* const generator = generator_in(handle);
  if (generator == nullptr) return refuse_step(handle);
  return run(handle, [generator](Vm& vm) {
    if (!resume_quickly(vm, *generator, nullptr)) [[unlikely]] {
      generator->next(vm);
    }
    return php::Value(nullptr);
  });
}

[[gnu::flatten]] CallResult send_to_generator(const Value& handle, Slot sent) {
  php::Generator* const generator = generator_in(handle);
  if (generator == nullptr) return refuse_step(handle, sent);
  return run_for_item(handle, *generator, [generator, sent](Vm& vm) {
    const php::Value given = php::Value::adopt({sent.tag, sent.payload});
    if (!resume_quickly(vm, *generator, given)) [[unlikely]] {
      return generator->send(vm, given);
    }
    if (const php::Generator* const leaf = leaf_at_yield(*generator)) [[likely]] {
      return leaf->value;
    }
    return vm.failed() ? php::Value() : generator->current(vm);
  });
}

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
