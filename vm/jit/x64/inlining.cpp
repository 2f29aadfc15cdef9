// Callees that need no frame: those that give a property or a constant, and constructors that store their arguments.
// Neither can raise anything or run other code, so no trace misses them. A guard that fails leads to the real call.
#include <algorithm>

#include "vm/jit/x64/block_compiler.h"
#include "vm/model/inline_caches.h"

namespace minphp {
namespace {

using namespace x86;

bool is_this(OperandKind kind, std::int32_t offset) { return kind == OperandKind::Local && offset == this_offset; }

// Whether whatever fits the first fits the second, which stands in the same class.
bool implies(const TypeDeclaration& first, const TypeDeclaration& second) {
  return !second.is_declared() || second.is_mixed() ||
         (first.is_declared() && (first.mask & ~second.mask) == 0 &&
          (first.classes.empty() || first.classes == second.classes));
}

}  // namespace

bool BlockCompiler::inline_getter(const Callee& callee) {
  const Function& function = *callee.function;
  Instruction* const first = function.entry;
  if (callee.closure || function.fixed_count != 0) return false;
  const Input self = callee.self.value_or(Input{.known = tag::undefined});
  std::optional<Input> value;
  if (first->op == Op::Return && first->kind_b() == OperandKind::Constant) {
    value = constant(constant_at(first, first->b));
    if (!guard_type(*value, function.return_type, function.scope)) return false;
  } else {
    const Instruction* const second = first + length_of(*first);
    if (first->op != Op::GetProperty || !is_this(first->kind_b(), first->b) || !self.is(Type::Object) ||
        callee.passes_class_of_self || second->op != Op::Return || second->kind_b() != OperandKind::Temporary ||
        second->b != first->a) {
      return false;
    }
    const auto& cache = cache_of<PropertyCache>(first);
    const Value* sample = cache.slot_in(*self.sample);
    if (sample == nullptr || !is_plain(*sample)) return false;
    const Property& property = *cache.property;
    guard_property(self, property, &function);
    const Gp object = allocate();
    load_payload(object, self);
    const bool is_checked =
        property.owner != function.scope || !implies(property.code->type, function.code->return_type);
    const bool is_typed = function.code->return_type.is_declared() && !function.code->return_type.is_mixed();
    value = inside(qword_ptr(object, static_cast<std::int32_t>(cache.offset)),
                   sample->is_bool() && !(is_checked && is_typed) ? nullptr : sample, is_checked && is_typed);
    if (is_checked && !guard_type(*value, function.return_type, function.scope)) return false;
  }
  if (calls_kept_callee()) learn(pc_->b, fact::unknown);
  unpin_caches();
  give_copy(*value, {self});
  return true;
}

bool BlockCompiler::inline_constructor(const Callee& callee, Inputs arguments) {
  const Function& function = *callee.function;
  Class& klass = callee.constructed != nullptr ? *callee.constructed : callee.self->sample->as_object().klass();
  if (!klass.has(Class::HasPlainInstances) || function.takes_references) return false;
  struct Store {
    const Property* property;
    Input value;
    bool is_checked;
  };
  std::vector<Store> stores;
  std::vector<int> uses(arguments.size());
  Instruction* pc = function.entry;
  for (; pc->op == Op::AssignProperty; pc += length_of(*pc)) {
    const Property* property = cache_of<PropertyCache>(pc).property;
    const auto index = static_cast<std::size_t>(pc->c - first_slot_offset) / sizeof(Value);
    const bool is_parameter = pc->kind_c() == OperandKind::Local && index < function.fixed_count;
    if (!is_this(pc->kind_a(), pc->a) || pc->has(Instruction::keeps_result) || property == nullptr ||
        (!is_parameter && pc->kind_c() != OperandKind::Constant) || property->slot >= klass.slots.size() ||
        klass.slots[property->slot] != property || klass.defaults[property->slot].is_counted() ||
        std::ranges::find(stores, property, &Store::property) != stores.end()) {
      return false;
    }
    const bool is_passed = is_parameter && index < arguments.size();
    if (is_passed) ++uses[index];
    stores.push_back(
        {property,
         is_passed ? arguments[index] : constant(is_parameter ? function.defaults[index] : constant_at(pc, pc->c)),
         !is_parameter || property->owner != function.scope ||
             !implies(function.code->parameters[index].type, property->code->type)});
  }
  if (pc->op != Op::Return || pc->kind_b() != OperandKind::Constant) return false;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].is_temporary && uses[i] != 1) return false;
  }
  for (const auto& [property, value, is_checked] : stores) {
    if (is_checked && property->is_typed() && !guard_type(value, property->type, property->owner)) return false;
    unpin_caches();
  }
  if (callee.constructed != nullptr) {
    instantiate(klass, true);
  } else {
    guard_class(*callee.self);
    load_payload(rax, *callee.self);
    a_.and_(MINPHP_FIELD(byte, rax, Counted, flags), ~Object::SkipsDestructor);
    a_.mov(callee.self->tag(), tag::undefined);
    consume({.known = tag::undefined, .slot = callee.self->slot, .is_temporary = true});
    learn(pc_->b, fact::unknown);
  }
  for (const Store& store : stores)
    put(qword_ptr(rax, static_cast<std::int32_t>(sizeof(Object) + (store.property->slot * sizeof(Value)))),
        store.value);
  unpin_caches();
  give_scratch(tag::object);
  return true;
}

}  // namespace minphp
