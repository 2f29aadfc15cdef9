// Jumps, exceptions, and the instructions that fit no other topic.
#include "vm/engine/journal.h"
#include "vm/interpreter/handlers.h"
#include "vm/interpreter/quick_paths.h"
#include "vm/interpreter/serving_calls.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/elements.h"
#include "vm/semantics/operators.h"
#include "vm/semantics/silence.h"
#include "vm/semantics/ticks.h"
#include "vm/semantics/traces.h"
#include "vm/semantics/type_checks.h"

namespace minphp::handlers {
namespace {

Value tested(const Site& site) {
  return (site.pc.mode & jump_mode::quiet) != 0 ? site.b().take_quietly() : site.b().take();
}

// Null for a name that is not loaded, of which nothing is an instance.
const Class* wanted_class(const Site& site) {
  auto& cache = site.cache<InstanceCache>();
  if (!site.c().is_constant()) {
    const Class* wanted = site.c().is_present() && site.c().raw().is_null() ? nullptr : site.class_of(site.c());
    if (names_fixed_class(site.pc.kind_c(), site.pc.c)) cache.wanted = wanted;
    return wanted;
  }
  Registry& registry = site.vm.registry;
  if (cache.wanted != nullptr || cache.classes_when_missing == registry.class_changes() + 1) return cache.wanted;
  const String& name = site.c().raw().as_string();
  cache = {registry.find_class(name, ClassLookup::Loaded)};
  if (registry.journal() != nullptr && cache.wanted != nullptr)
    registry.journal()->note_class(*site.frame.function, site.pc, *cache.wanted, name);
  const Class* wanted = cache.wanted != nullptr ? cache.wanted : registry.class_behind_short_name(name);
  if (wanted == nullptr && registry.classes().find(name) == nullptr)
    cache.classes_when_missing = registry.class_changes() + 1;
  return wanted;
}

}  // namespace

Instruction* jump(const Site& site) { return jump_from(&site.pc, site.pc.a); }

Instruction* jump_if(const Site& site) { return site.jump_if(to_bool(site.vm, tested(site))); }

Instruction* jump_if_type(const Site& site) {
  return site.jump_if((type_mask::of(tested(site).type()) & static_cast<TypeMask>(site.pc.c)) != 0);
}

Instruction* jump_if_compared(const Site& site) {
  const OperandPair operands(site.b(), site.c());
  return site.jump_if(
      binary_operation(site.vm, info_of(site.pc.op).operation, operands.first, operands.second).is_true());
}

Instruction* jump_if_instance(const Site& site) {
  const Value value = site.b().take();
  const Class* wanted = value.is_object() ? wanted_class(site) : nullptr;
  const bool is_instance = wanted != nullptr && value.as_object().is_instance_of(*wanted);
  auto& cache = site.cache<InstanceCache>();
  if (is_instance && cache.wanted != nullptr) cache.last_instance = &value.as_object().klass();
  return site.jump_if(is_instance);
}

Instruction* jump_if_element(const Site& site) {
  if (Instruction* method = serve_element(site)) return method;
  Value container;  // outlives the key
  const Value key = site.c().take();
  container.initialize(site.b().take_quietly());
  const ShownToCollector shown(site.vm.coroutine(), container, key);
  const Presence presence = (site.pc.mode & jump_mode::truthy) != 0 ? Presence::IsTruthy : Presence::IsSet;
  return site.jump_if(has_element(site.vm, container, key, presence));
}

Instruction* jump_table(const Site& site) {
  const Value& subject = site.b().cell().dereferenced();
  if ((type_mask::of(subject.type()) & site.pc.mode) == 0) return site.next();
  const ArrayData& table = *site.c().raw().as_array();
  const Value* offset =
      subject.is_int() ? table.find(subject.as_int()) : table.find_verbatim(subject.as_string().get());
  return jump_from(&site.pc, offset != nullptr ? static_cast<std::int32_t>(offset->as_int()) : site.pc.a);
}

Instruction* jump_unless_asserting(const Site& site) { return site.jump_if(site.vm.settings.assertions <= 0); }

Instruction* throw_value(const Site& site) {
  const Value value = site.b().take();
  if (site.vm.failed()) return site.next();
  if (!value.is_object()) {
    site.vm.throw_error("Can only throw objects");
  } else if (!value.as_object().klass().has(Class::IsThrowable)) {
    site.vm.throw_error("Cannot throw objects that do not implement Throwable");
  } else {
    site.vm.throw_object(ObjectRef(&value.as_object()));
  }
  return site.next();
}

Instruction* fail(const Site& site) {
  site.vm.throw_error(site.b().raw().as_string());
  return site.next();
}

Instruction* fail_match(const Site& site) {
  const Value value = site.b().take_quietly();
  StringBuilder text(site.vm.heap);
  if (value.type() <= Type::String || (value.is_object() && value.as_object().klass().is(modifier::is_enum))) {
    if (site.vm.settings.trace_has_arguments) append_summary(site.vm, text, value);
  }
  if (text.size() == 0 || text.view() == "'...'") {
    text.truncate(0);
    text << "of type " << type_name(value);
  }
  site.vm.throw_new("UnhandledMatchError", "Unhandled match case ", text.view());
  return site.next();
}

// The exception is never coerced to a string.
Instruction* catch_value(const Site& site) {
  Value exception = site.c().take();
  const Value& cell = site.a().cell();
  for (auto* source = cell.is_reference() ? cell.as_reference().sources : nullptr; source; source = source->next) {
    const Property& property = *source->property;
    if (matches_type(site.vm, property.type, exception, property.owner)) continue;
    site.vm.type_error("Cannot assign ", type_name(exception), " to reference held by ", describe(property));
    break;
  }
  return site.give(std::move(exception));
}

Instruction* call_finally(const Site& site) {
  site.b().raw() = site.next() - site.frame.function->entry;
  return jump_from(&site.pc, site.pc.a);
}

Instruction* end_finally(const Site& site) {
  const Value state = site.b().take();
  assert((state.is_int() || state.is_object() || state.is_true()) && "a finally block knows how it was entered");
  if (state.is_int()) return site.frame.function->entry + state.as_int();
  site.vm.restore_failure(state.is_object() ? PendingFailure{Failure::Exception, ObjectRef(&state.as_object())}
                                            : PendingFailure{Failure::Unwind});
  return site.next();
}

Instruction* begin_silence(const Site& site) {
  const int level = site.vm.diagnostics.error_reporting;
  site.vm.diagnostics.error_reporting &= level::fatal;
  return site.give(level);
}

Instruction* end_silence(const Site& site) {
  restore_error_level(site.vm, site.b().raw());
  return site.next();
}

Instruction* echo(const Site& site) {
  if (Instruction* method = serve_string(site)) return method;
  if (site.b().is_constant() && site.b().raw().is_string() && !site.b().raw().as_string().empty()) {
    site.vm.output.write(site.b().raw().as_string());
    return site.next();
  }
  const String text = site.b().take_string();
  if (!site.vm.failed() && !text.empty()) site.vm.output.write(text);
  return site.next();
}

Instruction* count_step(const Site& site) {
  site.vm.limits.steps.take(site.vm);
  return site.next();
}

Instruction* tick(const Site& site) {
  struct TickCount : PlainState<TickCount> {
    std::int32_t since_last = 0;
  };
  std::int32_t& count = site.vm.state<TickCount>().since_last;
  if (++count < site.pc.b) return site.next();
  count = 0;
  site.vm.state<TickHandlers>().run(site.vm);
  return site.next();
}

}  // namespace minphp::handlers
