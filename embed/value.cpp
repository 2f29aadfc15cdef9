// Handles: counting, arrays and objects, and calls.
#include <cmath>

#include "embed/core.h"
#include "vm/semantics/calls.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/frames.h"
#include "vm/semantics/generator.h"
#include "vm/semantics/properties.h"
#include "vm/semantics/references.h"
#include "vm/semantics/resolution.h"

namespace minphp::api {
namespace detail {

static_assert(sizeof(Slot) == sizeof(php::Value) && Slot::null == tag::null && Slot::false_ == tag::false_ &&
              Slot::true_ == tag::true_ && Slot::integer == tag::integer && Slot::real == tag::real);
static_assert(static_cast<int>(Value::Type::Resource) == static_cast<int>(Type::Resource) - 2);

Value Core::wrap_pointer(php::Value value) {
  if (value.is_reference()) return wrap(value.dereferenced());
  const Slot slot{value.as_int(), value.tag()};
  value.set_tag(tag::undefined);
  ++link.count;
  return Access::adopt(slot, &link);
}

Callable require_callable(Vm& vm, const php::Value& value) {
  std::string problem;
  Callable callable = resolve_callable(vm, value, &problem);
  if (!callable && !vm.failed()) vm.type_error("Value must be a valid callback, ", problem);
  return callable;
}

Result<std::int64_t> whole_number(const Value& value) {
  constexpr double bound = 0x1p63;
  const double real = inner(value).as_float();
  if (!inner(value).is_float() || std::trunc(real) != real || real < -bound || real >= bound) {
    return mismatch("int", value);
  }
  return static_cast<std::int64_t>(real);
}

Result<std::string_view> text_of(const Value& value) {
  if (!inner(value).is_string() || !is_alive(Access::link(value))) return mismatch("string", value);
  return inner(value).as_string().view();
}

Result<Value> make_string(Engine& engine, std::string_view text) {
  Link* link = Core::link_of(engine);
  // Nothing can fail here, so no entry is needed.
  if (is_alive(link) && text.size() < Heap::largest_small) return link->core->wrap(String(link->core->vm.heap, text));
  return enter(link, [text](Core& core) -> php::Value {
    String string = String::uninitialized(core.vm.heap, text.size());
    if (string) text.copy(string->data(), text.size());
    return string;
  });
}

Result<Value> make_array(Engine& engine, std::size_t capacity) {
  return enter(Core::link_of(engine), [capacity](Core& core) -> php::Value {
    if (!core.vm.heap.admit(capacity, sizeof(php::Value))) return {};
    return Array(core.vm.heap, capacity);
  });
}

std::string or_null(std::string type) {
  const bool has_null = type == "mixed" || type.starts_with('?') || type.ends_with("null");
  return has_null ? type : type + "|null";
}

Slot share(Link* link, const Value& value) {
  if (Access::link(value) != link) return raise_in_script(link, foreign_value().error());
  if (inner(value).is_counted()) ++inner(value).counted()->count;
  return Access::slot(value);
}

Result<void> check_generator(const Value& value) {
  const Link* link = Access::link(value);
  if (is_alive(link) && inner(value).is_object() &&
      &inner(value).as_object().klass() == link->core->vm.registry.generator_class) {
    return {};
  }
  return mismatch("Generator", value);
}

Result<Value> step_generator(const Value& handle, GeneratorStep step, const Value& sent) {
  return enter_with(Access::link(handle), {&sent, 1}, [&](Core& core, Arguments given) -> php::Value {
    const ObjectRef held(&inner(handle).as_object());
    auto& generator = held->state<php::Generator>();
    switch (step) {
      case GeneratorStep::Current:
        return generator.current(core.vm);
      case GeneratorStep::Key:
        return generator.key(core.vm);
      case GeneratorStep::Valid:
        return generator.valid(core.vm);
      case GeneratorStep::Send:
        return generator.send(core.vm, given[0]);
      case GeneratorStep::Return:
        return generator.get_return(core.vm);
      case GeneratorStep::Next:
        generator.next(core.vm);
    }
    return {};
  });
}

Result<Value> throw_into_generator(const Value& handle, const Error& error) {
  return enter(Access::link(handle), [&](Core& core) -> php::Value {
    const ObjectRef held(&inner(handle).as_object());
    core.throw_in_script(error);
    if (core.vm.failures.exception.get() == nullptr) return {};
    return held->state<php::Generator>().throw_into(core.vm, core.vm.take_failure().exception);
  });
}

}  // namespace detail

namespace {

using detail::Core;
using detail::inner;

String name_of(Heap& heap, Key key) { return key.is_text ? String(heap, key.text) : String::of_int(heap, key.integer); }

[[gnu::noinline]] php::Value call_any(Vm& vm, const Value& target, const Value& receiver, Arguments arguments) {
  // Copies, because the call may drop the handles.
  Callable callable;
  callable.target = inner(target);
  if (!receiver.is_null()) callable.receiver = inner(receiver);
  return callable.call(vm, arguments);
}

// With a constant count, the loops over the arguments are unrolled.
[[gnu::always_inline]] inline bool enter_unrolled(Vm& vm, php::Function& function, Arguments arguments) {
  switch (arguments.size()) {
    case 1:
      return enter_quickly(vm, {function, {}}, arguments.first(1));
    case 2:
      return enter_quickly(vm, {function, {}}, arguments.first(2));
    case 3:
      return enter_quickly(vm, {function, {}}, arguments.first(3));
    default:
      return enter_quickly(vm, {function, {}}, arguments);
  }
}

// A script's plain function is called here directly, since that is what hosts do millions of times.
[[gnu::always_inline]] inline php::Value call_resolved(Vm& vm, const Value& target, const Value& receiver,
                                                       Arguments arguments) {
  if (inner(target).type() == php::Type::Function && receiver.is_null()) [[likely]] {
    php::Function& function = *inner(target).pointer<php::Function>();
    if (function.body == nullptr && enter_unrolled(vm, function, arguments)) [[likely]] {
      vm.frame->flags |= Frame::IsEntry;
      return execute_call(vm, function);
    }
  }
  return call_any(vm, target, receiver, arguments);
}

bool is_container(const Value& value) { return inner(value).is_array() || inner(value).is_object(); }

}  // namespace

void Value::retain(detail::Slot slot, detail::Link& link) noexcept {
  ++link.count;
  if (link.core != nullptr && (slot.tag & tag::counted) != 0) ++reinterpret_cast<Counted*>(slot.payload)->count;
}

void Value::release(detail::Slot slot, detail::Link& link) noexcept {
  auto* counted = reinterpret_cast<Counted*>(slot.payload);
  if (link.core != nullptr && (slot.tag & tag::counted) != 0) {
    if (!counted->is_unique() || slot.tag == tag::string || link.engine == nullptr || link.core->vm.failed()) {
      php::release(counted);
    } else {
      const detail::Uncancellable uncancellable;
      const Result<Value> freed = detail::enter(&link, [counted](Core& /*core*/) {
        php::release(counted);
        return php::Value();
      });
      if (!freed && is_alive(&link) && !link.core->vm.failed()) link.core->report(freed.error());
    }
  }
  detail::release(link);
}

std::string Value::type_name() const {
  if (type() == Type::Object && !is_alive(link_)) return "object";
  return std::string(php::type_name(inner(*this)));
}

std::size_t Value::size() const {
  if (!is_alive(link_)) return 0;
  const php::Value& value = inner(*this);
  return value.is_array() ? value.as_array().size() : value.is_string() ? value.as_string().size() : 0;
}

Result<Value> Value::read(Key key) const {
  if (!is_container(*this)) return detail::mismatch("array|object", *this);
  return detail::enter(link_, [this, key](Core& core) -> php::Value {
    // A host's conversion may recurse over a structure that holds itself.
    if (core.vm.stack_guard.overflows() || !core.vm.tick()) return {};
    const php::Value self = inner(*this);
    if (self.is_object()) {
      return read_property(core.vm, self.as_object(), name_of(core.vm.heap, key), nullptr, php::Access::Quiet);
    }
    const php::Value* found = key.is_text ? self.as_array()->find_text(key.text) : self.as_array()->find(key.integer);
    return found != nullptr ? *found : php::Value();
  });
}

Result<void> Value::write(const Key* key, const Value& value) {
  if (key == nullptr ? type() != Type::Array : !is_container(*this)) {
    return detail::mismatch(key == nullptr ? "array" : "array|object", *this);
  }
  const auto store = [this, key](Core& core, Arguments given) -> php::Value {
    Vm& vm = core.vm;
    auto& self = const_cast<php::Value&>(inner(*this));
    php::Value element = given[0];
    if (self.is_object()) {
      const ObjectRef object(&self.as_object());
      write_property(vm, *object, name_of(vm.heap, *key), std::move(element), nullptr);
    } else if (key != nullptr) {
      ArrayData& array = self.edit_array(vm.heap);
      assign(vm, key->is_text ? array.find_or_add(String(vm.heap, key->text)) : array.find_or_add(key->integer),
             element);
    } else if (self.edit_array(vm.heap).append(std::move(element)) == nullptr) {
      vm.throw_error("Cannot add element to the array as the next element is already occupied");
    }
    return {};
  };
  return detail::enter_with(link_, {&value, 1}, store).failure();
}

Result<void> Value::walk(void* context, Visitor visit) const {
  if (!is_container(*this)) return detail::mismatch("array|object", *this);
  Result<void> visited;
  std::exception_ptr thrown;
  Result<Value> walked = detail::enter(link_, [&](Core& core) -> php::Value {
    Vm& vm = core.vm;
    const auto step = [&](php::Value key, php::Value value) {
      if (!vm.tick() || vm.failed()) return false;
      try {
        visited = visit(context, core.wrap(std::move(key)), core.wrap(std::move(value)));
      } catch (...) {
        if (!core.postpone_unwinding()) thrown = std::current_exception();
      }
      return visited && !thrown && !vm.failed();
    };
    if (vm.stack_guard.overflows()) return {};
    const php::Value self = inner(*this);
    if (self.is_object() && self.as_object().klass().has(php::Class::IsTraversable)) {
      const Ref<Iteration> iteration = iterate(vm, self.as_object());
      if (iteration) iteration->rewind(vm);
      while (!vm.failed() && iteration->valid(vm)) {
        php::Value value = iteration->current(vm);
        if (vm.failed() || !step(iteration->key(vm), std::move(value))) break;
        iteration->next(vm);
      }
      return {};
    }
    const Array items = self.is_array() ? self.as_array() : visible_properties(vm, self.as_object(), nullptr);
    for (const auto [key, value] : items) {
      if (!step(key.to_value(), value)) break;
    }
    return {};
  });
  if (thrown) std::rethrow_exception(thrown);
  return walked ? visited : std::move(walked).failure();
}

Result<Value> Value::invoke(detail::Values values) const {
  if (link_ == nullptr) return detail::mismatch("callable", *this);
  return detail::enter_with(link_, values, [this](Core& core, Arguments arguments) {
    const Callable callable = detail::require_callable(core.vm, inner(*this));
    return callable ? callable.call(core.vm, arguments) : php::Value();
  });
}

Result<Value> Value::invoke_method(std::string_view name, detail::Values values) const {
  if (type() != Type::Object) return detail::mismatch("object", *this);
  return detail::enter_with(link_, values, [this, name](Core& core, Arguments arguments) -> php::Value {
    const ObjectRef object(&inner(*this).as_object());
    const php::Function* method = object->klass().methods.find(name);
    if (method != nullptr && !is_accessible(*method, nullptr)) {
      core.vm.throw_error("Call to ", visibility_name(method->modifiers), " method ", method->qualified_name(),
                          "() from global scope");
      return {};
    }
    return php::call_method(core.vm, *object, name, arguments);
  });
}

Result<Function> Function::resolve(const Value& given) {
  if (detail::Access::link(given) == nullptr) return detail::mismatch("callable", given);
  Function function;
  function.given_ = given;
  Result<Value> resolved = detail::enter(detail::Access::link(given), [&](Core& core) {
    Callable callable = detail::require_callable(core.vm, inner(given));
    function.target_ = core.wrap(std::move(callable.target));
    if (!callable.receiver.is_undefined()) function.receiver_ = core.wrap(std::move(callable.receiver));
    return php::Value();
  });
  if (!resolved) return std::move(resolved).failure();
  return function;
}

Result<Value> Function::invoke(detail::Values values) const {
  return detail::enter_with(detail::Access::link(target_), values, [this](Core& core, Arguments arguments) {
    return call_resolved(core.vm, target_, receiver_, arguments);
  });
}

// enter(), but without making a Result in the usual case.
[[gnu::flatten]] detail::Slot Function::invoke(const detail::Slot* numbers, std::size_t count,
                                               detail::Unusual& other) const {
  detail::Link* link = detail::Access::link(target_);
  if (!is_alive(link) || link->core->vm.failed()) [[unlikely]] {
    new (&other.result) Result<Value>(is_alive(link) ? detail::engine_is_unwinding() : detail::engine_is_gone());
    return {0, tag::undefined};
  }
  {
    Core& core = *link->core;
    const HostEntry entry(core.vm);
    const std::span arguments(reinterpret_cast<const php::Value*>(numbers), count);
    php::Value result = call_resolved(core.vm, target_, receiver_, arguments);
    if (entry.is_outermost()) [[likely]] {
      core.finish_entry();
    }
    if (!core.vm.failed() && link->engine != nullptr && result.tag() - tag::null <= tag::real - tag::null) [[likely]] {
      const detail::Slot number{result.as_int(), result.tag()};
      result.set_tag(tag::undefined);  // so that its destructor has nothing to test
      return number;
    }
    new (&other.result) Result<Value>(conclude(core, entry, std::move(result)));
  }
  if (link->engine == nullptr) Core::retire(*link);
  return {0, tag::undefined};
}

}  // namespace minphp::api
