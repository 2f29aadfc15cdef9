// Instructions that find or declare constants, classes and functions.
#include "vm/engine/journal.h"
#include "vm/engine/scoped_functions.h"
#include "vm/interpreter/handlers.h"
#include "vm/interpreter/quick_paths.h"
#include "vm/interpreter/variable_names.h"
#include "vm/loading/linker.h"
#include "vm/semantics/binding.h"
#include "vm/semantics/closure.h"
#include "vm/semantics/constants.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/resolution.h"

namespace minphp::handlers {
namespace {

// Whatever takes a constant's value away empties such caches, so the instruction holds no count. After a checkpoint, a
// constant expression looks each time, since that is how it is found to be volatile.
Instruction* give_and_remember(const Site& site, Value value, bool is_lasting) {
  const bool must_look_again =
      site.vm.registry.journal() != nullptr && site.frame.function->code->kind == FunctionCode::Kind::Initializer;
  if (is_lasting && !must_look_again && !site.vm.failed()) {
    site.cache<Value>().set_raw(value);
    site.pc.become(Op::CopyCached);
  }
  return site.give(std::move(value));
}

}  // namespace

Instruction* get_constant(const Site& site) {
  if (!has_callee_first(site)) return site.next();
  Registry& registry = site.vm.registry;
  const String& name = site.b().raw().as_string();
  const Constant* constant = registry.find_constant(name);
  Journal* const journal = registry.journal();
  if (constant == nullptr && site.c().is_present()) {
    constant = registry.find_constant(site.c().raw().as_string());
    if (journal != nullptr) journal->note_fallback(*site.frame.function, site.pc, name);
  }
  if (constant == nullptr) {
    site.vm.throw_error("Undefined constant \"", name, "\"");
    return site.next();
  }
  const bool is_lasting =
      constant->code == nullptr && (constant->builtin == nullptr || constant->builtin->deprecation.empty());
  if (journal != nullptr && is_lasting && constant->tenure != Tenure::Lasting)
    journal->note_constant(*site.frame.function, site.pc, constant->value);
  return give_and_remember(site, read_constant(site.vm, *constant), is_lasting);
}

Instruction* get_class_constant(const Site& site) {
  Class* klass = site.class_of(site.b());
  const Value name = site.c().take();
  if (!site.vm.failed() && !name.is_string())
    site.vm.type_error("Cannot use value of type ", type_name(name), " as class constant name");
  if (site.vm.failed()) return site.next();
  if (!site.c().is_constant() && equals_ignoring_case(name.as_string(), "class")) return site.give(klass->name);
  Value value = read_class_constant(site.vm, *klass, name.as_string(), site.scope());
  const ClassConstant* constant = klass->constants.find(name.as_string());
  const bool is_lasting = !site.vm.failed() && site.c().is_constant() && constant->code->attributes.empty();
  const bool is_fixed = names_fixed_class(site.pc.kind_b(), site.pc.b);
  if (is_lasting && constant->is_volatile) {
    if (Journal* journal = site.vm.registry.journal(); journal != nullptr && is_fixed)
      journal->note_constant(*site.frame.function, site.pc, constant->value);
  } else if (is_lasting && !is_fixed && !constant->value.is_undefined()) {
    auto& cache = site.cache<ClassConstantCache>();
    if (cache.klass == nullptr) {
      cache = {klass, constant};
    } else {
      remember_for_class(site.vm, &site.pc, *klass).constant = constant;
    }
  }
  return give_and_remember(site, std::move(value), is_lasting && is_fixed);
}

Instruction* copy_cached(const Site& site) {
  // Machine code that has been discarded may still run for a while, after the instruction has been emptied.
  if (site.pc.op != Op::CopyCached) return general_handlers[static_cast<std::size_t>(site.pc.op)](site);
  return site.give(site.cache<Value>());
}

Instruction* fetch_class(const Site& site) {
  const Value value = site.b().take();
  Class* klass = nullptr;
  if (value.is_object()) {
    klass = &value.as_object().klass();
  } else if (!value.is_string()) {
    if (!site.vm.failed()) site.vm.throw_error("Class name must be a valid object or a string");
  } else if (Class* known = remembered_class(&site.vm, &site.pc, value.as_string().get())) {
    klass = known;
  } else if (const auto relative = relative_class_named(value.as_string())) {
    klass = relative_class(site.vm, site.frame, *relative);
  } else {
    Registry& registry = site.vm.registry;
    klass = site.pc.mode != 0 ? registry.find_class(value.as_string(), ClassLookup::Loaded)
                              : registry.require_class(value.as_string());
    if (klass != nullptr && !klass->has(Class::IsLinking)) remember_class(site.vm, &site.pc, value.as_string(), *klass);
  }
  return site.give(klass != nullptr ? class_value(*klass) : Value());
}

Instruction* class_name(const Site& site) {
  if (site.b().is_present()) {
    Value value = site.b().take();
    if (!value.is_object() && !site.vm.failed()) site.vm.type_error("Cannot use \"::class\" on ", value_name(value));
    value = value.is_object() ? value.as_object().klass().name : String();
    return site.give(std::move(value));
  }
  const Class* scope = site.scope();
  if (scope == nullptr && site.pc.mode != 0) return site.give(String::empty_string());
  const auto relative = static_cast<RelativeClass>(site.pc.b);
  if (scope == nullptr) {
    const bool is_in_constant = site.frame.function->code->kind == FunctionCode::Kind::Initializer;
    site.vm.throw_error("Cannot use \"", spelling(relative),
                        is_in_constant ? "\" when no class scope is active" : "\" in the global scope");
  } else if (relative == RelativeClass::Parent && scope->parent == nullptr) {
    site.vm.throw_error("Cannot use \"parent\" when current class scope has no parent");
  }
  return site.give(site.vm.failed() ? String() : site.class_of(site.b())->name);
}

Instruction* working_folder(const Site& site) {
  const std::string_view folder = site.vm.system.working_folder();
  return site.give(String(site.vm.heap, folder.empty() ? "." : folder));
}

Instruction* declare_function(const Site& site) {
  site.vm.registry.declare_function(*site.file().functions[site.pc.b]);
  return site.next();
}

Instruction* declare_class(const Site& site) {
  const ClassCode& code = *site.file().classes[site.pc.b];
  const Class* hoisted = site.pc.mode != 0 ? site.vm.registry.classes().find(code.name) : nullptr;
  if (hoisted == nullptr || hoisted->code != &code) minphp::declare_class(site.vm, code);
  return site.next();
}

Instruction* anonymous_class(const Site& site) {
  Class*& klass = site.cache<Class*>();
  if (klass == nullptr) {
    klass = declare_anonymous_class(site.vm, *site.file().classes[site.pc.b]);
    if (Journal* journal = site.vm.registry.journal(); journal != nullptr && klass != nullptr)
      journal->note_class(*site.frame.function, site.pc, *klass, klass->name);
  }
  // Not class_value(): the running code holds the class until it has an instance.
  return site.give(klass != nullptr ? Value::pointing(tag::of(Type::Class), klass) : Value());
}

Instruction* declare_constant(const Site& site) {
  const ConstantCode& code = site.file().constants[site.pc.b];
  Value value = evaluate(site.vm, code.value, site.scope());
  if (!code.attributes.empty()) CodeUnit::keep(site.file().unit);
  if (!site.vm.failed() &&
      !site.vm.registry.add_constant(code.name, std::move(value), code.attributes.empty() ? nullptr : &code)) {
    site.vm.warning("Constant ", code.name, " already defined, this will be an error in PHP 9");
  }
  return site.next();
}

Instruction* make_closure(const Site& site) {
  Function*& function = site.cache<Function*>();
  if (function == nullptr) function = &function_in_scope(site.vm, *site.file().functions[site.pc.b], site.scope());
  const Value& self = site.frame.self;
  const bool drops_this = self.is_object() && function->is(modifier::is_static);
  ObjectRef closure = Closure::make(site.vm, *function, drops_this ? class_value(self.as_object().klass()) : self);
  const ListedOperand* operands = operand_list(site.pc, 1);
  for (std::uint32_t i = 0; i < function->capture_count; ++i) {
    const Site::LiveOperand variable = site.listed(operands[i]);
    if (function->code->captures[i].by_reference) {
      closure->slot(i).initialize(Ref<Reference>(&variable.cell().make_reference(site.vm.heap)));
    } else if (is_plain(variable.raw()) || site.pc.mode != 0) {
      new (&closure->slot(i)) Value(variable.cell().dereferenced());
    } else {
      closure->slot(i) = site.take_listed(operands, i);
    }
  }
  return site.give(std::move(closure));
}

}  // namespace minphp::handlers
