// Instructions that find a callee, and those that call one.
#include "vm/builtins/parent_hooks.h"
#include "vm/engine/journal.h"
#include "vm/interpreter/calling.h"
#include "vm/interpreter/generator_calls.h"
#include "vm/interpreter/handlers.h"
#include "vm/interpreter/quick_paths.h"
#include "vm/interpreter/selectors.h"
#include "vm/interpreter/variable_names.h"
#include "vm/model/inline_caches.h"
#include "vm/semantics/closure.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/instances.h"
#include "vm/semantics/lifetime.h"
#include "vm/semantics/resolution.h"
#include "vm/semantics/unpacking.h"

namespace minphp::handlers {
namespace {

void quicken_function_call(const Site& site, const Function& function) {
  if (site.pc.op != Op::CallFunction || site.pc.has(Instruction::discards_result)) return;
  if (const std::optional<Op> op = find_op(function.facts.intrinsic, site.pc.mode)) {
    site.pc.become(*op);
    site.cache<CallCache>().types = function.facts.tested_types;
  }
}

// The first call still has a frame of its own.
void quicken_generator_call(const Site& site, const Function& method) {
  if (const std::optional<Op> op = find_op(method.facts.intrinsic, site.pc.mode)) site.pc.become(*op);
}

Function* named_function(const Site& site) {
  Function*& function = site.cache<CallCache>().function;
  if (function != nullptr) return function;
  Registry& registry = site.vm.registry;
  const String& name = site.b().raw().as_string();
  function = registry.find_function(name, !site.c().is_present());
  Journal* const journal = registry.journal();
  if (function == nullptr && site.c().is_present()) {
    function = registry.find_function(site.c().raw().as_string(), true);
    if (journal != nullptr) journal->note_fallback(*site.frame.function, site.pc, name);
  }
  if (function != nullptr) {
    if (journal != nullptr) journal->note_function(*site.frame.function, site.pc, *function);
    if (journal != nullptr && journal->find_site(site.pc) != nullptr) return function;  // Its opcode must stay.
    quicken_function_call(site, *function);
  } else {
    site.vm.throw_error("Call to undefined function ", name, "()");
  }
  return function;
}

String method_name(const Site& site) {
  const Value name = site.c().take();
  if (!name.is_string() && !site.vm.failed()) site.vm.throw_error("Method name must be a string");
  return site.vm.failed() ? String() : name.as_string();
}

// In its own class, a private method wins over any of the same name. So there, what a call of another class's method
// has found says nothing about the next class.
bool hides_other_methods(const Class* scope, const Function& found) {
  const Function* own = scope != nullptr ? scope->methods.find(found.name) : nullptr;
  return own != nullptr && own != &found && own->is(modifier::is_private);
}

Callable method_callee(const Site& site) {
  const String name = method_name(site);
  const Value holder = site.b().take();
  if (!holder.is_object() && !site.vm.failed())
    site.vm.throw_error("Call to a member function ", name, "() on ", value_name(holder));
  if (site.vm.failed()) return {};
  Object& object = holder.as_object();
  Class& klass = object.klass();
  if (!site.c().is_constant()) {
    if (Function* method = remembered_callee(&site.vm, &site.pc, &klass, name.get())) return {*method, object};
    Callable callee = minphp::find_method(site.vm, object, name, site.scope());
    remember_callee(site.vm, &site.pc, &object, name, callee);
    return callee;
  }
  auto& cache = site.cache<CallCache>();
  if (Function* known = cached_method(&site.pc, holder)) return {*known, object};

  Callable callee = minphp::find_method(site.vm, object, name, site.scope());
  if (callee.target.type() != Type::Function || !callee.receiver.is_object() ||
      &callee.receiver.as_object() != &object) {
    return callee;
  }
  if (cache.klass != nullptr) {
    fill_method_slot(site.vm, *cache.klass, *cache.function, *cache.function);
    fill_method_slot(site.vm, klass, *cache.function, callee.function());
  } else if (!hides_other_methods(site.scope(), callee.function())) {
    cache = {&callee.function(), {&klass}};
    if (&klass == site.vm.registry.generator_class && site.pc.op == Op::CallMethod)
      quicken_generator_call(site, callee.function());
  }
  return callee;
}

// For `static::` and `new`, which may meet several classes.
void cache_callee(const Site& site, Class& klass, Function* function) {
  auto& cache = site.cache<CallCache>();
  if (cache.klass != nullptr && cache.klass != &klass) remember_for_class(site.vm, &site.pc, klass).method = function;
  cache = {function, {&klass}};
}

Callable static_callee(const Site& site) {
  auto& cache = site.cache<CallCache>();
  Class* klass = cache.klass != nullptr && site.b().is_constant() ? cache.klass : site.class_of(site.b());
  const String name = klass != nullptr ? method_name(site) : String();
  if (!name) return {};
  const bool forwards = !site.b().is_present();
  if (klass == cache.klass) {
    if (!cache.function->is(modifier::is_static)) return {*cache.function, site.frame.self.as_object()};
    return {*cache.function, forwards ? *site.frame.called_class() : *klass};
  }
  Callable callee = find_static_method(site.vm, *klass, name, site.frame, forwards);
  // Only in a method is $this always there, and of the same kind.
  const bool is_stable = !callee.receiver.is_object() || site.frame.function->code->kind == FunctionCode::Kind::Method;
  if (site.c().is_constant() && callee.target.type() == Type::Function && !klass->is(modifier::is_trait) && is_stable &&
      (!callee.receiver.is_object() || forwards)) {
    cache_callee(site, *klass, &callee.function());
  }
  return callee;
}

// For call_user_func or call_user_func_array, whichever C names.
Callable callback_callee(const Site& site, const Value& callback) {
  std::string problem;
  Callable callee = resolve_callable(site.vm, callback, &problem);
  if (!callee && !site.vm.failed()) {
    site.vm.type_error(site.c().raw().as_string(), "(): Argument #1 ($callback) must be a valid callback, ", problem);
  }
  return callee;
}

Callable value_callee(const Site& site) {
  // What a hidden function is given in place of a callable.
  if (const Value* pair = &site.b().raw(); pair[0].type() == Type::Function) {
    Callable resolved(*pair[0].pointer<Function>());
    resolved.receiver = pair[1];
    return resolved;
  }
  const Value value = site.b().take();
  if (site.vm.failed()) return {};
  if (Function* function = remembered_callable(&site.vm, &site.pc, &value))
    return value.is_string() ? Callable(*function) : Callable(*function, value.as_array()->value_at(0).as_object());
  Callable callee = site.c().is_present() ? callback_callee(site, value) : find_callable(site.vm, value, site.frame);
  remember_callable(site.vm, &site.pc, value, callee);
  return callee;
}

// The target is undefined if the class has no constructor.
Callable constructor_callee(const Site& site) {
  auto& cache = site.cache<CallCache>();
  Class* klass = cache.klass != nullptr && site.b().is_constant() ? cache.klass : site.class_of(site.b());
  // A class that refuses `new` may have no sound default instance, as Generator has none.
  if (klass != nullptr && klass->state_type != nullptr && !klass->state_type->refuses_new.empty()) {
    minphp::find_constructor(site.vm, *klass, site.scope());
  }
  ObjectRef object = site.vm.failed() ? nullptr : instantiate(site.vm, *klass);
  if (!object) return {};
  Function* constructor =
      klass == cache.klass ? cache.function : minphp::find_constructor(site.vm, *klass, site.scope());
  object->flags |= Object::SkipsDestructor;
  if (site.vm.failed()) return {};
  cache_callee(site, *klass, constructor);
  Callable callee = constructor != nullptr ? Callable(*constructor) : Callable();
  callee.receiver = std::move(object);
  return callee;
}

// Loads and raises what the call would in finding its callee. Unless that fails, its operands stay where they are.
void look_for_callee(const Site& site) {
  Vm& vm = site.vm;
  const Op op = site.pc.op;
  if (op == Op::CallStatic || op == Op::New) {
    Class* klass = names_cached_class(&site.frame, &site.pc) ? nullptr : site.class_of(site.b());
    if (klass == nullptr) return;
    if (op == Op::New) {
      const bool is_refused = !is_instantiable(*klass) && !instantiate(vm, *klass);
      if (!is_refused) minphp::find_constructor(vm, *klass, site.scope());
    } else if (site.c().is_constant() && !klass->is(modifier::is_trait)) {  // a trait's deprecation comes only once
      find_static_method(vm, *klass, site.c().raw().as_string(), site.frame, false);
    }
  } else if (site.b().is_constant()) {
    named_function(site);
  } else if (const Value subject = site.b().cell().dereferenced(); op == Op::CallValue) {
    if (!subject.is_object() || &subject.as_object().klass() != vm.registry.closure_class) value_callee(site);
  } else if (!subject.is_object()) {
    method_callee(site);
  } else if (cached_method(&site.pc, subject) == nullptr) {
    minphp::find_method(vm, subject.as_object(), site.c().raw().as_string(), site.scope());
  }
}

// A function's name means the same for good. So the Call that follows a FindFunction becomes a CallFunction, and can
// then be an intrinsic or do without a frame, as it would outside a namespace.
void bind_call_to(const Site& find, Function& function) {
  const Function& caller = *find.frame.function;
  const Instruction* const end = caller.words.get() + caller.code->lines.size();
  for (Instruction* pc = find.next(); pc < end; pc += length_of(*pc)) {
    const bool ends_call = info_of(pc->op).family == OpFamily::CalleeCall || pc->op == Op::MakeCallable;
    if (!ends_call || pc->b != find.pc.a) continue;
    if (pc->op != Op::Call) return;
    pc->become(Op::CallFunction);
    pc->drop_b();
    cache_of<CallCache>(pc).function = &function;
    return quicken_function_call({find.vm, find.frame, *pc}, function);
  }
}

// A callee that was found by a value has this as the extra of its first temporary.
constexpr std::uint32_t found_dynamically = Frame::IsDynamic;

Instruction* keep_callee(const Site& site, Callable callee, std::uint32_t flags = 0) {
  Value* pair = &site.a().raw();
  pair[0].initialize(std::move(callee.target));
  pair[1].initialize(std::move(callee.receiver));
  pair[0].set_extra(flags);
  pair[1].set_extra(callee.receiver.extra());
  return site.next();
}

const Callable& kept_callee(const Site& site) { return *reinterpret_cast<const Callable*>(&site.b().raw()); }

Callable take_callee(const Site& site) { return std::move(*reinterpret_cast<Callable*>(&site.b().raw())); }

bool takes_reference(const Callable& callee, Key position_or_name) {
  if (!callee || callee.target.is_string()) return false;
  const Function& function = callee.function();
  return function.takes_references &&
         function.takes_reference_at(position_or_name.is_int()
                                         ? static_cast<std::size_t>(position_or_name.as_int())
                                         : position_of_name(function, *position_or_name.as_string()));
}

}  // namespace

Instruction* call_function(const Site& site) {
  Function* function = named_function(site);
  return function != nullptr ? call_listed(site, Callable(*function), 0) : site.next();
}

Instruction* call_method(const Site& site) {
  Value& holder = site.b().raw();
  Function* method = cached_method(&site.pc, holder);
  if (method == nullptr || !can_call_quickly(site.vm, *method, site.pc.mode))
    return call_listed(site, method_callee(site), 0);
  acquire(holder, site.pc.kind_b());
  const QuickCall call =
      begin_call(site.vm, &site.frame, &site.pc, site.pc.mode, *method, tag::object, holder.as_int(), nullptr, 0);
  if (call.callee == nullptr) return finish_listed_call(site.vm, *method, call.copied, nullptr);
  return method->body == nullptr ? method->entry : run_builtin(site.vm, *call.callee);
}

Instruction* call_static(const Site& site) { return call_listed(site, static_callee(site), 0); }
Instruction* call_value(const Site& site) { return call_listed(site, value_callee(site), Frame::IsDynamic); }
Instruction* call_new(const Site& site) { return call_listed(site, constructor_callee(site), Frame::IsConstructing); }

Instruction* find_function(const Site& site) {
  const bool is_first = site.cache<CallCache>().function == nullptr;
  Function* function = named_function(site);
  if (function == nullptr) return site.next();
  if (is_first) bind_call_to(site, *function);
  return keep_callee(site, Callable(*function));
}

Instruction* find_method(const Site& site) { return keep_callee(site, method_callee(site)); }
Instruction* find_static(const Site& site) { return keep_callee(site, static_callee(site)); }
Instruction* find_value(const Site& site) { return keep_callee(site, value_callee(site), found_dynamically); }
Instruction* find_constructor(const Site& site) {
  return keep_callee(site, constructor_callee(site), Frame::IsConstructing);
}

Instruction* find_parent_hook(const Site& site) {
  Class* parent = site.scope()->parent;
  if (parent == nullptr) site.vm.throw_error("Cannot use \"parent\" when current class scope has no parent");
  Function* hook =
      parent != nullptr ? parent_hook(site.vm, *parent, site.b().raw().as_string(), site.pc.mode != 0) : nullptr;
  return hook != nullptr ? keep_callee(site, Callable(*hook, site.frame.self.as_object())) : site.next();
}

Instruction* jump_if_by_value(const Site& site) {
  const Key argument = site.c().is_constant() ? Key::verbatim(site.c().raw().as_string().get()) : Key(site.pc.c);
  return site.jump_if(!takes_reference(kept_callee(site), argument));
}

// The callee's two temporaries lie just below the arguments'.
Instruction* add_argument(const Site& site) {
  Value& arguments = site.a().raw();
  const Callable& callee = *reinterpret_cast<const Callable*>(&arguments - 2);
  const Key key =
      site.b().is_present() ? Key::verbatim(site.b().raw().as_string().get()) : Key(arguments.as_array().size());
  Value value = site.c().take_shared();
  if (takes_reference(callee, key)) {
    const Function& function = callee.function();
    const std::size_t position = key.is_int() ? key.as_int() : position_of_name(function, *key.as_string());
    share_result(site.vm, function, position, value, site.pc.mode != 0);
  }
  if (!site.vm.failed()) add_to_arguments(site.vm, arguments, key, std::move(value));
  return site.next();
}

Instruction* spread_arguments(const Site& site) {
  Vm& vm = site.vm;
  const Callable& callee = kept_callee(site);
  Value& arguments = site.a().raw();
  const auto is_shared = [&](Key key, std::size_t before) {
    return takes_reference(callee, key.is_int() ? Key(before) : key);
  };
  if (Value& variable = site.c().cell().dereferenced(); site.c().is_local() && variable.is_array() && callee &&
                                                        !callee.target.is_string() &&
                                                        callee.function().takes_references) {
    std::size_t position = arguments.as_array().size();
    for (const auto [key, value] : variable.edit_array(vm.heap)) {
      if (is_shared(key, position++)) value.make_reference(vm.heap);
    }
  }
  const Value source = site.c().take();
  if (source.is_array() && source.as_array()->is_dense() && arguments.as_array()->is_dense() && callee &&
      !callee.target.is_string() && !callee.function().takes_references) {
    // The callee gets copies of the elements, so the list itself can serve.
    if (arguments.as_array().empty() && site.next()->op == Op::CallWithArray) {
      arguments = source;
      return site.next();
    }
    if (ArrayData* list = lengthened(vm.heap, arguments, source.as_array().size())) {
      Value* slot = list->push_slots(source.as_array().size());
      for (const Value& value : source.as_array()->list_values()) new (slot++) Value(value.dereferenced());
    }
    return site.next();
  }
  unpack(vm, source, "argument", [&](Key key, const Value& given) {
    const std::size_t position = arguments.as_array().size();
    Value value = is_shared(key, position) ? given : given.dereferenced();
    if (is_shared(key, position) && !value.is_reference()) {
      if (source.is_object()) {
        vm.warning("Cannot pass by-reference argument ", position + 1, " of ", callee.function().qualified_name(),
                   "() by unpacking a Traversable, passing by-value instead");
      }
      value.make_reference(vm.heap);
    }
    add_to_arguments(vm, arguments, key, std::move(value));
  });
  return site.next();
}

Instruction* call(const Site& site) {
  const std::uint32_t flags = site.b().raw().extra();
  return call_listed(site, take_callee(site), flags);
}

Instruction* call_named(const Site& site) {
  const std::uint32_t flags = site.b().raw().extra();
  return call_by_names(site, take_callee(site), flags);
}

Instruction* call_with_array(const Site& site) {
  const std::uint32_t flags = site.b().raw().extra() | Frame::ServesInstruction;
  Callable callee = take_callee(site);
  const Value arguments = site.c().take();
  if (arguments.is_array()) return call_with(site, std::move(callee), arguments.as_array(), flags);
  if (!site.vm.failed())
    site.vm.type_error("call_user_func_array(): Argument #2 ($args) must be of type array, ", value_name(arguments),
                       " given");
  return site.next();
}

Instruction* make_callable(const Site& site) { return site.give(Closure::from_callable(site.vm, take_callee(site))); }

Instruction* clone(const Site& site) {
  Value value = site.b().take();
  const ShownToCollector shown(site.vm.coroutine(), value);
  if (!value.is_object() && !site.vm.failed()) {
    site.vm.type_error("clone(): Argument #1 ($object) must be of type object, ", value_name(value), " given");
  }
  value = site.vm.failed() ? nullptr : clone_object(site.vm, value.as_object(), site.scope());
  return site.give(std::move(value));
}

}  // namespace minphp::handlers

namespace minphp {

bool find_callee_early(const Site& site) {
  Instruction* call = site.next();
  while (!info_of(call->op).is(op_form::listed)) call += length_of(*call);
  site.frame.pc = call;
  handlers::look_for_callee({site.vm, site.frame, *call});
  site.frame.pc = &site.pc;
  return !site.vm.failed();
}

}  // namespace minphp
