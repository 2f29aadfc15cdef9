// Guards on the classes of objects. Where one class is met, it is compared; where several, a ClassTest is asked.
#include <algorithm>

#include "vm/interpreter/quick_paths.h"
#include "vm/interpreter/variable_names.h"
#include "vm/jit/x64/block_compiler.h"
#include "vm/semantics/type_checks.h"

namespace minphp {
namespace {

using namespace x86;

void answer(const Class* klass, ClassTest* test, CodeCache* cache) {
  cache->hold(klass->unit);
  test->answers[klass->number % ClassTest::size] =
      reinterpret_cast<std::uintptr_t>(klass) + (test->passes(*klass) ? 0 : 1);
}

bool is_still_missing(const Vm* vm, const InstanceCache* cache) {
  return cache->wanted == nullptr && cache->classes_when_missing == vm->registry.classes().size() + 1;
}

bool is_subtype(const Object* object, const Class* wanted) { return object->is_instance_of(*wanted); }

// In a closure, and in code that one includes, $this need not be an instance of the scope.
bool is_method(const Function& function) {
  return function.scope != nullptr && !function.is_closure() && function.code->kind != FunctionCode::Kind::Script;
}

}  // namespace

const Class* BlockCompiler::known_class(const Input& object) const {
  const Class* scope = function_.scope;
  if (object.slot == this_offset && is_method(function_) && scope->is(modifier::is_final)) return scope;
  const auto* known = std::ranges::find(local_.instances, object.slot, &LocalFacts::Instance::offset);
  return object.slot != 0 && known != local_.instances.end() ? known->klass : nullptr;
}

void BlockCompiler::guard_class(const Input& object) {
  const Class* klass = &object.sample->as_object().klass();
  if (known_class(object) == klass) return;
  cache_.hold(klass->unit);
  compare_pointer(MINPHP_FIELD(qword, payload(object), ObjectHeader, class_header), klass);
  retry(Condition::kNE);
  if (object.slot != 0 && !object.is_temporary) local_.instances = {{{object.slot, klass}, local_.instances[0]}};
}

// It may overwrite every scratch register.
BlockCompiler::Truth BlockCompiler::test_class(const Input& object, const void* question,
                                               std::function<bool(const Class&)> passes) {
  if (const Class* known = known_class(object)) return {.answer = passes(*known)};
  ClassTest& test = cache_.class_tests[question];
  if (!test.passes) test.passes = std::move(passes);
  const Label again = a_.newLabel();
  a_.bind(again);
  load_payload(rdi, object);
  a_.mov(rdi, MINPHP_FIELD(qword, rdi, ObjectHeader, class_header));
  a_.mov(eax, MINPHP_FIELD(dword, rdi, Class, number));
  a_.and_(eax, ClassTest::size - 1);
  a_.mov(rsi, asmjit::imm(&test));
  a_.mov(rax, qword_ptr(rsi, rax, 3, offsetof(ClassTest, answers)));
  a_.xor_(rax, rdi);
  a_.cmp(rax, 1);
  a_.ja(rarely([this, again] {
    a_.mov(rdx, asmjit::imm(&cache_));
    call_preserving(answer);
    a_.jmp(again);
  }));
  return {Condition::kB};
}

// The sample passes.
void BlockCompiler::require(Truth truth) {
  if (truth.condition) retry(negateCond(*truth.condition));
}

bool BlockCompiler::guard_type(const Input& value, const TypeCheck& type, Class* scope) {
  const TypeDeclaration& declared = *type.declaration;
  if (!value.is_plain()) return false;
  if (!declared.is_declared() || declared.is_mixed()) return true;
  if (!fact::has_type(value.known)) return false;
  const Type actual = fact::type_of(value.known);
  if (((type.tags >> tag::of(actual)) & 1) != 0 || declared.allows(type_mask::of(actual))) return true;
  if (actual != Type::Object) return false;
  const Class& klass = value.sample->as_object().klass();
  if (!accepts_class(vm_, type, klass, scope)) return false;
  const bool names_one = declared.classes.size() == 1 && declared.classes[0].size() == 1 &&
                         !declared.allows(type_mask::callable) && type.first_class != nullptr;
  const Class* wanted = names_one ? type.first_class : nullptr;
  if (wanted != nullptr && value.slot == this_offset && is_method(function_) &&
      function_.scope->is_subtype_of(*wanted)) {
    return true;
  }
  if (depth_ == 0 && (wanted == &klass || &klass == vm_.registry.closure_class)) {
    guard_class(value);
  } else if (wanted != nullptr) {
    require(test_class(value, wanted, [wanted](const Class& each) { return each.is_subtype_of(*wanted); }));
  } else {
    require(test_class(value, &type,
                       [&type, scope](const Class& each) { return accepts_class(*each.vm, type, each, scope); }));
  }
  return true;
}

// The call finds `method` on the sample.
void BlockCompiler::guard_method(const Input& object, const Function& method) {
  if (object.slot == this_offset && is_method(function_) && method.scope == function_.scope &&
      method.is(modifier::is_private | modifier::is_final)) {
    return;
  }
  const Class& klass = object.sample->as_object().klass();
  cache_.hold(method.unit);
  // In its own class, a private method wins over any of the same name.
  const Function* own = function_.scope != nullptr ? function_.scope->methods.find(method.name) : nullptr;
  if (method.scope == &klass || klass.methods.find(method.name) != &method ||
      (own != nullptr && own != &method && own->is(modifier::is_private))) {
    return guard_class(object);
  }
  require(
      test_class(object, &method, [&method](const Class& each) { return each.methods.find(method.name) == &method; }));
}

// The object keeps `property` in its slot, as the sample does. It may be known as the $this of a method.
void BlockCompiler::guard_property(const Input& object, const Property& property, const Function* method_of_object) {
  cache_.hold(property.owner->unit);
  const bool is_own = method_of_object != nullptr && is_method(*method_of_object) &&
                      method_of_object->scope->is_subtype_of(*property.owner);
  if (is_own && property.is(modifier::is_private) && property.owner == method_of_object->scope) return;
  const Class& klass = object.sample->as_object().klass();
  const bool is_this = object.slot == this_offset;
  if (known_class(object) != nullptr) return;
  if (is_own && !klass.has(Class::HasHooks) && !klass.is(modifier::is_final)) {
    // A subclass can only declare it again in the same slot, and no less accessible.
    if (is_this && std::exchange(local_.this_lacks_hooks, true)) return;
    a_.mov(rax, MINPHP_FIELD(qword, payload(object), ObjectHeader, class_header));
    a_.test(MINPHP_FIELD(byte, rax, Class, flags), Class::HasHooks);
    return retry(Condition::kNZ);
  }
  if (depth_ == 0 && property.owner == &klass) return guard_class(object);
  require(test_class(object, &property, [&property](const Class& each) {
    return property.slot < each.slots.size() && each.slots[property.slot] == &property;
  }));
}

// Whether a class operand can be made sure to mean `expected`.
bool BlockCompiler::guard_class_operand(OperandKind kind, std::int32_t operand, const Class* expected) {
  if (expected != nullptr) cache_.hold(expected->unit);
  if (expected == nullptr || names_fixed_class(kind, operand)) return expected != nullptr;
  const Input source = kind == OperandKind::Other ? typed(OperandKind::Local, this_offset) : typed(kind, operand);
  if (source.is(Type::Object)) {
    guard_class(source);
    return &source.sample->as_object().klass() == expected;
  }
  if (!source.is(Type::Class)) return false;
  cache_.hold(source.sample->pointer<Class>()->unit);
  compare_pointer(source.at, source.sample->counted());
  retry(Condition::kNE);
  return source.sample->pointer<Class>() == expected;
}

// Whether the object can be made sure to be of the very class that `static` means.
bool BlockCompiler::guard_called_class(const Input& object) {
  if (object.slot == this_offset) return true;
  if (&object.sample->as_object().klass() != frame_.called_class()) return false;
  const Input self = typed(OperandKind::Local, this_offset);
  load_payload(rax, self);
  if (self.is(Type::Object)) a_.mov(rax, MINPHP_FIELD(qword, rax, ObjectHeader, class_header));
  a_.cmp(MINPHP_FIELD(qword, payload(object), ObjectHeader, class_header), rax);
  general(Condition::kNE);
  return true;
}

BlockCompiler::Outcome BlockCompiler::fetch_class() {
  const Input value = b();
  if (value.is(Type::Object)) {
    a_.mov(rax, MINPHP_FIELD(qword, payload(value), ObjectHeader, class_header));
    // The handler sees to it that such a class stays.
    a_.cmp(MINPHP_FIELD(qword, rax, Class, unit), 0);
    general(Condition::kNE);
  } else if (value.is(Type::String)) {
    load_payload(rdx, value);
    a_.mov(rsi, asmjit::imm(pc_));
    a_.mov(rdi, vm_register);
    call(remembered_class);
    a_.test(rax, rax);
    general(Condition::kZ);
  } else {
    return Outcome::Unsupported;
  }
  consume(value);
  give_scratch(tag::of(Type::Class));
  return Outcome::Next;
}

BlockCompiler::Outcome BlockCompiler::jump_if_instance() {
  const Input value = b();
  if (!value.is_plain()) return Outcome::Unsupported;
  if (!value.is(Type::Object)) return branch({}, {value});
  if (pc_->kind_c() == OperandKind::Temporary) {
    if (!c().is(Type::Class)) return Outcome::Unsupported;
    load_payload(rdi, value);
    a_.mov(rsi, slot_at(pc_->c));
    call(is_subtype);
    a_.test(al, al);
    return branch({Condition::kNZ}, {value});
  }
  const auto& cache = cache_of<InstanceCache>(pc_);
  const Class* wanted = cache.wanted;
  if (wanted == nullptr) {
    if (pc_->kind_c() != OperandKind::Constant) return Outcome::Unsupported;
    a_.mov(rdi, vm_register);
    a_.mov(rsi, asmjit::imm(&cache));
    call(is_still_missing);
    a_.test(al, al);
    general(Condition::kZ);
    return branch({}, {value});
  }
  cache_.hold(wanted->unit);
  if (!wanted->is(modifier::is_final))
    return branch(test_class(value, wanted, [wanted](const Class& each) { return each.is_subtype_of(*wanted); }),
                  {value});
  compare_pointer(MINPHP_FIELD(qword, payload(value), ObjectHeader, class_header), wanted);
  return branch({Condition::kE}, {value});
}

// static::NAME. Other constants have been cached in their instructions.
BlockCompiler::Outcome BlockCompiler::get_class_constant() {
  if (pc_->kind_b() != OperandKind::Other || pc_->b != static_cast<int>(RelativeClass::Static) ||
      pc_->kind_c() != OperandKind::Constant || !constant_at(pc_, pc_->c).is_string()) {
    return Outcome::Unsupported;
  }
  const Class* klass = frame_.called_class();
  const ClassConstant* found = klass != nullptr ? klass->constants.find(constant_at(pc_, pc_->c).as_string()) : nullptr;
  if (found == nullptr || found->value.is_undefined() || !found->code->attributes.empty() ||
      klass->is(modifier::is_trait | modifier::is_enum) || !is_accessible(*found, function_.scope) ||
      !guard_class_operand(pc_->kind_b(), pc_->b, klass)) {
    return Outcome::Unsupported;
  }
  give_copy(constant(found->value));
  return Outcome::Next;
}

}  // namespace minphp
