#include "vm/semantics/resolution.h"

#include "vm/engine/vm.h"
#include "vm/semantics/closure.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/forwarding_state.h"
#include "vm/semantics/state_with_methods.h"

namespace minphp {
namespace {

// A private method of the calling class beats whatever a subclass has under the name.
Function* method_for(const Class& klass, std::string_view name, Class* scope) {
  Function* method = klass.methods.find(name);
  if (method == nullptr || scope == nullptr || method->scope == scope || !klass.is_subtype_of(*scope)) return method;
  Function* own = scope->methods.find(name);
  return own != nullptr && own->scope == scope && own->is(modifier::is_private) ? own : method;
}

Callable magic_call(const String& name, Object& object) { return {name, object.klass(), ObjectRef(&object)}; }

// It is the __callStatic of the class that was named, whatever `called` has. A bound closure's may be no subclass.
Callable magic_static_call(const String& name, Class& klass, Class& called) {
  const bool is_subclass = !klass.is(modifier::is_interface) && called.is_subtype_of(klass);
  return {name, klass, class_value(is_subclass ? called : klass)};
}

Callable of_closure(Object& closure) {
  Callable callable;
  callable.target = ObjectRef(&closure);
  return callable;
}

Callable invoke_method_of(Object& closure) {
  Callable callable = of_closure(closure);
  callable.receiver = true;
  return callable;
}

Callable invocation_of(Vm& vm, Object& object) {
  if (&object.klass() == vm.registry.closure_class) return of_closure(object);
  Function* invoke = object.klass().magic.invoke;
  return invoke != nullptr ? Callable(*invoke, object) : Callable();
}

Callable refuse_method(Vm& vm, const Class& klass, const Function* hidden, const String& name, const Class* scope) {
  if (hidden == nullptr) {
    vm.throw_error("Call to undefined method ", klass.display_name(), "::", name.c_str(), "()");
  } else {
    vm.throw_error("Call to ", visibility_name(hidden->modifiers), " method ", hidden->scope->display_name(),
                   "::", name, "() from ", scope_name(scope));
  }
  return {};
}

// The method of the object to which this one passes the calls that it cannot serve. Empty if there is none.
Callable forwarded_method(Vm& vm, Object& object, const String& name, Class* scope) {
  const auto* outer = dynamic_cast<ForwardingState*>(object.builtin_state());
  Object* inner = outer != nullptr ? outer->forwarding_target() : nullptr;
  if (inner == nullptr || vm.failed() || vm.stack_guard.overflows()) return {};
  Callable forwarded = find_method(vm, *inner, name, scope);
  if (!forwarded) vm.take_failure();
  return forwarded;
}

// `object` is the caller's $this if that is an instance of the class.
Callable static_method(Vm& vm, Class& klass, const String& name, Class* scope, Object* object, Class& called) {
  Function* method = klass.methods.find(name);
  const bool is_usable = method != nullptr && is_accessible(*method, scope);
  if (!is_usable && object != nullptr && klass.magic.call != nullptr) return magic_call(name, *object);
  if (!is_usable && klass.magic.call_static == nullptr) return refuse_method(vm, klass, method, name, scope);
  if (is_usable && method->is(modifier::is_abstract)) {
    vm.throw_error("Cannot call abstract method ", method->qualified_name(), "()");
  } else if (klass.is(modifier::is_trait)) {
    vm.deprecated("Calling static trait method ", klass.name, "::", is_usable ? method->name : name,
                  " is deprecated, it should only be called on a class using the trait");
  }
  if (vm.failed()) return {};
  if (!is_usable) return magic_static_call(name, klass, called);
  if (method->is(modifier::is_static)) return {*method, called};
  if (object != nullptr) return {*method, *object};
  vm.throw_error("Non-static method ", method->qualified_name(), "() cannot be called statically");
  return {};
}

// A name in a string never takes the caller's $this, not even for __call.
Callable named_static_method(Vm& vm, std::string_view class_name, const String& name, const Frame& caller) {
  Class* klass = vm.registry.require_class(class_name);
  if (klass == nullptr) return {};
  Object* self = caller.this_object();
  if (self != nullptr && !self->is_instance_of(*klass)) self = nullptr;
  Callable callee = static_method(vm, *klass, name, caller.scope(), self, *klass);
  if (!callee.receiver.is_object()) return callee;
  vm.throw_error("Non-static method ", callee.function().scope->display_name(),
                 "::", callee.target.is_string() ? name : callee.function().name, "() cannot be called statically");
  return {};
}

// The looser rules of `callable` parameters and is_callable(), which explain themselves instead of throwing.
class CallbackResolver {
 public:
  explicit CallbackResolver(Vm& vm) : vm_(vm), frame_(vm.user_frame()) {}

  Callable resolve(const Value& value) {
    if (value.is_object()) {
      Callable callable = invocation_of(vm_, value.as_object());
      return callable ? callable : refuse("no array or string given");
    }
    if (value.is_string()) return by_name(value.as_string());
    if (!value.is_array()) return refuse("no array or string given");
    const Array pair = value.as_array();
    if (pair.size() != 2) return refuse("array callback must have exactly two members");
    if (pair->find(0) == nullptr || pair->find(1) == nullptr)
      return refuse("array callback has to contain indices 0 and 1");
    const Value owner = pair->find(0)->dereferenced();
    const Value name = pair->find(1)->dereferenced();
    if (!owner.is_object() && !owner.is_string())
      return refuse("first array member is not a valid class name or object");
    if (!name.is_string()) return refuse("second array member is not a valid method");
    if (owner.is_object()) {
      object_ = &owner.as_object();
      class_ = called_ = &object_->klass();
    } else if (!enter_class(owner.as_string(), scope(), true)) {
      return {};
    }
    return by_name(name.as_string());
  }

  std::string problem;

 private:
  [[nodiscard]] Class* scope() const { return frame_ != nullptr ? frame_->scope() : nullptr; }

  template <typename... Pieces>
  Callable refuse(const Pieces&... message) {
    problem = concat(message...);
    return {};
  }

  bool enter_class(std::string_view name, Class* from, bool deprecates) {
    Class* const current = frame_ != nullptr ? frame_->called_class() : nullptr;
    Object* const self = frame_ != nullptr ? frame_->this_object() : nullptr;
    const std::string word = lowercase(name);
    if (word == "self" || word == "parent" || word == "static") {
      class_ = word == "static" ? current : from;
      if (class_ == nullptr) return bool(refuse("cannot access \"", word, "\" when no class scope is active"));
      if (word == "parent") class_ = class_->parent;
      if (class_ == nullptr) return bool(refuse("cannot access \"parent\" when current class scope has no parent"));
      if (deprecates) vm_.deprecated("Use of \"", word, "\" in callables is deprecated");
      called_ = current != nullptr && current->is_subtype_of(*class_) ? current : class_;
      if (object_ == nullptr) object_ = self;
      is_exact_ = word != "self";
      return true;
    }
    class_ = vm_.registry.find_class(name, ClassLookup::ShortNames);
    if (class_ == nullptr) return bool(refuse("class \"", name, "\" not found"));
    if (object_ == nullptr && self != nullptr && from != nullptr && self->is_instance_of(*from) &&
        from->is_subtype_of(*class_)) {
      object_ = self;
    }
    called_ = object_ != nullptr ? &object_->klass() : class_;
    return is_exact_ = true;
  }

  Callable by_name(const String& name) {
    if (class_ == nullptr) {
      if (Function* function = vm_.registry.find_function(name, true)) return Callable(*function);
    }
    const std::size_t colons = name.view().rfind("::");
    if (colons == std::string_view::npos) {
      return class_ != nullptr ? method(name, class_)
                               : refuse("function \"", name, "\" not found or invalid function name");
    }
    if (colons == 0) return refuse("invalid function name");
    Class* const given = class_;
    if (!enter_class(name.view().substr(0, colons), given != nullptr ? given : scope(), given == nullptr)) {
      return {};
    }
    if (given != nullptr && !given->is_subtype_of(*class_)) {
      return refuse("class ", given->name, " is not a subclass of ", class_->name);
    }
    if (given != nullptr) {
      vm_.deprecated("Callables of the form [\"", given->name, "\", \"", name, "\"] are deprecated");
    }
    return method(String(vm_.heap, name.view().substr(colons + 2)), given);
  }

  // What stands in for a method that is missing or hidden. `given` is the class of an array's first member.
  Callable stand_in(const String& name, const Class* given) {
    if (object_ != nullptr && class_ == given) {
      const Class& own = object_->klass();
      if (is_exact_ && class_->magic.call != nullptr && own.is_subtype_of(*class_))
        return {name, *class_, ObjectRef(object_)};
      if (is_exact_) return {};
      Function* found = method_for(own, name, scope());
      if (found == nullptr && own.magic.call == nullptr) found = own_method_of(vm_, *object_, name);
      if (found != nullptr && is_accessible(*found, scope())) return {*found, *object_};
      if (own.magic.call != nullptr) return magic_call(name, *object_);
      return found == nullptr ? forwarded_method(vm_, *object_, name, scope()) : Callable();
    }
    Object* const self = frame_ != nullptr ? frame_->this_object() : nullptr;
    if (class_->magic.call != nullptr && self != nullptr && self->is_instance_of(*class_))
      return magic_call(name, object_ != nullptr && object_->is_instance_of(*class_) ? *object_ : *self);
    if (class_->magic.call_static == nullptr) return {};
    Object* const object = object_ == nullptr && self != nullptr && self->is_instance_of(*class_) ? self : object_;
    return magic_static_call(name, *class_, object != nullptr ? object->klass() : *called_);
  }

  Callable method(const String& name, const Class* given) {
    if (object_ != nullptr && class_ == vm_.registry.closure_class && equals_ignoring_case(name, "__invoke"))
      return invoke_method_of(*object_);
    Function* found = method_for(*class_, name, is_exact_ ? nullptr : scope());
    const bool is_hidden = found != nullptr && !is_accessible(*found, scope());
    const Function* magic = object_ != nullptr ? class_->magic.call : class_->magic.call_static;
    if (found == nullptr || (is_hidden && magic != nullptr)) {
      if (Callable other = stand_in(name, given)) return other;
      found = nullptr;
    }
    if (found == nullptr) return refuse("class ", class_->display_name(), " does not have a method \"", name, "\"");
    const auto label = [&] { return concat(class_->display_name(), "::", found->name, "()"); };
    if (found->is(modifier::is_abstract)) return refuse("cannot call abstract method ", label());
    const bool has_object = object_ != nullptr && object_->is_instance_of(*found->scope);
    if (!has_object && !found->is(modifier::is_static))
      return refuse("non-static method ", label(), " cannot be called statically");
    if (is_hidden) return refuse("cannot access ", visibility_name(found->modifiers), " method ", label());
    return has_object ? Callable(*found, *object_) : Callable(*found, *called_);
  }

  Vm& vm_;
  const Frame* frame_;
  Class* class_ = nullptr;
  Class* called_ = nullptr;
  Object* object_ = nullptr;
  bool is_exact_ = false;  // the class was named, so the caller's private methods do not come first
};

}  // namespace

Class* relative_class(Vm& vm, const Frame& frame, RelativeClass relative) {
  Class* klass = relative == RelativeClass::Static ? frame.called_class() : frame.scope();
  if (klass == nullptr) {
    vm.throw_error("Cannot access \"", spelling(relative), "\" when no class scope is active");
    return nullptr;
  }
  if (relative != RelativeClass::Parent) return klass;
  if (klass->parent == nullptr) vm.throw_error("Cannot access \"parent\" when current class scope has no parent");
  return klass->parent;
}

std::string scope_name(const Class* scope) {
  return scope != nullptr ? concat("scope ", scope->display_name()) : "global scope";
}

Callable find_method(Vm& vm, Object& object, const String& name, Class* scope) {
  Class& klass = object.klass();
  Function* method = method_for(klass, name, scope);
  // XMLReader::open() is static, but also serves an object that it is called on.
  if (method != nullptr && method->is(modifier::is_static) && method->scope->is_builtin()) {
    if (Function* own = own_method_of(vm, object, name)) return {*own, object};
  }
  if (method != nullptr && is_accessible(*method, scope)) return {*method, object};
  if (&klass == vm.registry.closure_class && equals_ignoring_case(name, "__invoke")) return invoke_method_of(object);
  if (klass.magic.call != nullptr) return magic_call(name, object);
  if (Function* own = method == nullptr ? own_method_of(vm, object, name) : nullptr) return {*own, object};
  if (Callable forwarded = method == nullptr ? forwarded_method(vm, object, name, scope) : Callable()) return forwarded;
  return vm.failed() ? Callable() : refuse_method(vm, klass, method, name, scope);
}

Callable find_static_method(Vm& vm, Class& klass, const String& name, const Frame& caller, bool forwards) {
  Object* self = caller.this_object();
  if (self != nullptr && !self->is_instance_of(klass)) self = nullptr;
  if (equals_ignoring_case(name, "__construct")) {
    const Function* constructor = klass.magic.constructor;
    if (constructor == nullptr) {
      vm.throw_error("Cannot call constructor");
    } else if (self != nullptr && &self->klass() != constructor->scope && constructor->is(modifier::is_private)) {
      vm.throw_error("Cannot call private ", klass.display_name(), "::__construct()");
    }
    if (vm.failed()) return {};
  }
  Class* called = forwards ? caller.called_class() : nullptr;
  return static_method(vm, klass, name, caller.scope(), self, called != nullptr ? *called : klass);
}

Callable find_callable(Vm& vm, const Value& value, const Frame& caller) {
  if (value.is_object()) {
    Callable callable = invocation_of(vm, value.as_object());
    if (!callable) vm.throw_error("Object of type ", type_name(value), " is not callable");
    return callable;
  }
  if (value.is_string()) {
    const std::string_view name = value.as_string();
    if (const std::size_t colons = name.rfind("::"); colons != std::string_view::npos) {
      return named_static_method(vm, name.substr(0, colons), String(vm.heap, name.substr(colons + 2)), caller);
    }
    if (Function* function = vm.registry.find_function(name, true)) return Callable(*function);
    vm.throw_error("Call to undefined function ", value.as_string().c_str(), "()");
    return {};
  }
  const Value* first = value.is_array() ? value.as_array()->find(0) : nullptr;
  const Value* second = value.is_array() ? value.as_array()->find(1) : nullptr;
  if (!value.is_array()) {
    vm.throw_error("Value of type ", type_name(value), " is not callable");
  } else if (value.as_array().size() != 2) {
    vm.throw_error("Array callback must have exactly two elements");
  } else if (first == nullptr || second == nullptr) {
    vm.throw_error("Array callback has to contain indices 0 and 1");
  } else if (const Value owner = first->dereferenced(); !owner.is_object() && !owner.is_string()) {
    vm.throw_error("First array member is not a valid class name or object");
  } else if (const Value name = second->dereferenced(); !name.is_string()) {
    vm.throw_error("Second array member is not a valid method");
  } else {
    return owner.is_object() ? find_method(vm, owner.as_object(), name.as_string(), caller.scope())
                             : named_static_method(vm, owner.as_string(), name.as_string(), caller);
  }
  return {};
}

Function* find_constructor(Vm& vm, Class& klass, const Class* scope) {
  if (klass.state_type != nullptr && !klass.state_type->refuses_new.empty()) {
    vm.throw_error(klass.state_type->refuses_new);
    return nullptr;
  }
  Function* constructor = klass.magic.constructor;
  if (constructor == nullptr || is_accessible(*constructor, scope)) return constructor;
  vm.throw_error("Call to ", visibility_name(constructor->modifiers), " ", constructor->qualified_name(), "() from ",
                 scope_name(scope));
  return nullptr;
}

Callable resolve_callable(Vm& vm, const Value& given, std::string* problem) {
  const Value value = given.dereferenced();
  if (value.is_object() && &value.as_object().klass() == vm.registry.closure_class)
    return of_closure(value.as_object());
  CallbackResolver resolver(vm);
  Callable callable = resolver.resolve(value);
  if (!callable && problem != nullptr) *problem = std::move(resolver.problem);
  return vm.failed() ? Callable() : callable;
}

String callable_name(Vm& vm, const Value& given) {
  const Value& value = given.dereferenced();
  if (value.is_object()) {
    if (&value.as_object().klass() != vm.registry.closure_class)
      return {vm.heap, concat(value.as_object().klass().name, "::__invoke")};
    const Closure& closure = value.as_object().state<Closure>();
    return closure.is_from_callable() ? String(vm.heap, closure.function->qualified_name()) : closure.function->name;
  }
  if (!value.is_array()) return to_string(vm, value);
  const Value* owner = value.as_array()->find(0);
  const Value* name = value.as_array()->find(1);
  if (value.as_array().size() == 2 && owner != nullptr && name != nullptr && name->dereferenced().is_string()) {
    const Value& first = owner->dereferenced();
    if (first.is_object() || first.is_string()) {
      return {vm.heap, concat(first.is_object() ? first.as_object().klass().name : first.as_string(),
                              "::", name->dereferenced().as_string())};
    }
  }
  return {vm.heap, "Array"};
}

}  // namespace minphp
