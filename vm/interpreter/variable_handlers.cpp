// Instructions on variables, and operators.
#include <absl/container/inlined_vector.h>

#include "vm/engine/journal.h"
#include "vm/interpreter/handlers.h"
#include "vm/interpreter/joining.h"
#include "vm/interpreter/serving_calls.h"
#include "vm/scheduling/first_use_marks.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/elements.h"
#include "vm/semantics/frames.h"
#include "vm/semantics/generator.h"
#include "vm/semantics/operators.h"
#include "vm/semantics/property_access.h"
#include "vm/semantics/steps.h"

namespace minphp::handlers {
namespace {

SymbolTable& symbols_for(const Site& site) {
  return site.pc.c != 0 ? site.vm.globals : symbols_of(site.vm, site.frame);
}

void remember_cell(const Site& site, Value& cell) {
  site.cache<Value*>() = &cell;
  SymbolTable::pin(cell);
  if (CodeUnit* unit = site.frame.function->unit) unit->globals.push_back(&cell);
}

// For the JIT.
void remember_global(const Site& site, Value* cell) {
  const bool is_fixed = site.pc.c != 0 && site.b().is_constant() && site.b().raw().is_string();
  if (is_fixed && cell != nullptr && site.cache<Value*>() == nullptr) remember_cell(site, *cell);
}

void warn_undefined_name(const Site& site, const String& name) {
  site.vm.warning(site.pc.c != 0 ? "Undefined global variable $" : "Undefined variable $", name);
}

// Not for a literal, which takes no time, nor for an initialiser that yields, which may never be resumed.
bool others_should_wait(const Instruction& bind) {
  const Instruction* const first = &bind + length_of(bind);
  const Instruction* step = first;
  for (; step->op != Op::InitializeStatic; step += length_of(*step)) {
    if (step->op == Op::Yield || step->op == Op::YieldFrom) return false;
  }
  return step != first;
}

Value converted(Vm& vm, const Value& value, CastKind kind) {
  switch (kind) {
    case CastKind::Bool:
      return to_bool(vm, value);
    case CastKind::Int:
      return to_int(vm, value);
    case CastKind::Float:
      return to_float(vm, value);
    case CastKind::String:
      return to_string(vm, value);
    case CastKind::Array:
      return to_array(vm, value);
    default:
      return to_object(vm, value);
  }
}

}  // namespace

Instruction* copy(const Site& site) { return site.give(site.b().take()); }

Instruction* move(const Site& site) {
  site.a().raw() = site.b().take_shared();
  return site.next();
}

Instruction* copy_quietly(const Site& site) { return site.give(site.b().take_quietly()); }

Instruction* free(const Site& site) {
  const Value& value = site.b().raw();
  if (value.is_object() && &value.as_object().klass() == site.vm.registry.generator_class &&
      !value.counted()->is_unique())
    value.as_object().state<Generator>().end_walk(site.vm.objects);
  site.b().drop();
  return site.next();
}

Instruction* assign(const Site& site) {
  Value value = site.c().take();
  Value& cell = site.a().cell();
  if (site.vm.failed()) return site.next();
  if (cell.is_reference()) {
    assign_checked(site.vm, cell.as_reference(), value);
  } else {
    cell = value;
  }
  return site.leave(std::move(value));
}

Instruction* modify(const Site& site) {
  const Value operand = site.c().take();
  site.a().warn_if_undefined();
  if (site.vm.failed()) return site.next();
  return site.leave(modify_slot(site.vm, site.a().cell(), site.pc.mode_as<BinaryOperator>(), operand));
}

Instruction* step(const Site& site) {
  site.b().warn_if_undefined();
  Value& cell = site.b().cell();
  // A place may move while a diagnostic's handler runs.
  if (!site.b().is_local() && !cell.is_int() && !cell.is_float()) cell.make_reference(site.vm.heap);
  Value result = site.vm.failed() ? Value() : step_slot(site.vm, cell, site.pc.mode_as<StepKind>(), nullptr);
  site.b().drop();
  return site.give(std::move(result));
}

Instruction* make_reference(const Site& site) {
  Value reference = Ref<Reference>(&site.b().cell().make_reference(site.vm.heap));
  site.b().drop();
  site.a().raw() = std::move(reference);
  return site.next();
}

Instruction* bind(const Site& site) {
  Value shared = site.c().take_shared();
  if (!site.a().is_local() && site.a().raw().tag() != tag::place) {
    site.vm.throw_error("Cannot assign by reference to an array dimension of an object");
    return site.next();
  }
  Value& cell = site.a().cell();
  if (shared.is_reference()) {
    cell = shared;
    return site.leave(shared.dereferenced());
  }
  const Ref<Reference> pinned(&cell.make_reference(site.vm.heap));
  site.vm.notice("Only variables should be assigned by reference");
  if (!site.vm.failed()) assign_checked(site.vm, *pinned, shared);
  return site.leave(std::move(shared));
}

Instruction* unset(const Site& site) {
  site.a().cell() = {};
  return site.next();
}

Instruction* check_this(const Site& site) {
  if (!site.frame.self.is_object()) site.vm.throw_error("Using $this when not in object context");
  return site.next();
}

Instruction* get_variable(const Site& site) {
  const String name = site.b().take_string();
  Value* cell = symbols_for(site).find(name);
  remember_global(site, cell);
  if (site.pc.c == 0 && name == "this" && site.frame.self.is_object()) cell = &site.frame.self;
  if (cell != nullptr && !cell->is_undefined()) return site.give(cell->dereferenced());
  if (site.pc.mode_as<Access>() != Access::Quiet) warn_undefined_name(site, name);
  return site.give(nullptr);
}

Instruction* variable_place(const Site& site) {
  const String name = site.b().take_string();
  const auto access = static_cast<Access>(site.pc.mode & place_mode::access);
  if (name == "this" && site.pc.c == 0) {
    const bool goes_inside = (site.pc.mode & ~place_mode::access) != 0;
    if (goes_inside && site.frame.self.is_object()) return site.give(site.frame.self);
    site.vm.throw_error(access == Access::Unset ? "Cannot unset $this" : "Cannot re-assign $this");
  }
  SymbolTable& symbols = symbols_for(site);
  if (access == Access::Update && symbols.find_or_add(name).is_undefined()) warn_undefined_name(site, name);
  Value& cell = symbols.find_or_add(name);
  remember_global(site, &cell);
  return site.give(place_of(cell));
}

Instruction* get_globals(const Site& site) { return site.give(site.vm.globals.to_array()); }

Instruction* bind_global(const Site& site) {
  Value*& cell = site.cache<Value*>();
  if (cell == nullptr) remember_cell(site, site.vm.globals.find_or_add(site.b().raw().as_string()));
  site.a().cell() = Ref<Reference>(&cell->make_reference(site.vm.heap));
  return site.next();
}

Instruction* bind_static(const Site& site) {
  Value& cell = site.frame.static_variable(site.pc.b);
  if (cell.is_undefined()) {
    if (!others_should_wait(site.pc)) return site.next();
    claim_static(site.vm, cell, site.frame);
    if (cell.is_undefined()) return site.next();
    release_static(site.vm, site.frame);
  }
  site.a().cell() = Ref<Reference>(&cell.make_reference(site.vm.heap));
  return jump_from(&site.pc, site.pc.c);
}

// If the initialiser has called the function again, the inner call's value stays.
Instruction* initialize_static(const Site& site) {
  Value value = site.c().take();
  Value& cell = site.frame.static_variable(site.pc.b);
  release_static(site.vm, site.frame);
  if (cell.is_undefined()) {
    Function& function = *site.frame.function;
    const bool is_functions_own = !function.is_closure() && !site.frame.has(Frame::IsScript);
    if (Journal* journal = site.vm.registry.journal(); journal != nullptr && is_functions_own)
      journal->note_static(function, site.pc.b);
    cell = std::move(value);
  }
  site.a().cell() = Ref<Reference>(&cell.make_reference(site.vm.heap));
  return site.next();
}

Instruction* binary(const Site& site) {
  if (!has_callee_first(site)) return site.next();
  const BinaryOperator operation = operator_of(site.pc);
  const bool is_swapped = (site.pc.mode & operands_swapped) != 0;
  if (site.pc.a == site.pc.b && site.b().is_local() && site.b().cell().dereferenced().is_array() && !is_swapped) {
    const Value operand = site.c().take();
    modify_slot(site.vm, site.b().cell(), operation, operand);
    return site.next();
  }
  // PHP takes `a > b` for `b < a`.
  const bool is_mirrored = operation == BinaryOperator::Greater || operation == BinaryOperator::GreaterOrEqual;
  Value result;
  {
    const OperandPair operands(is_swapped != is_mirrored ? site.c() : site.b(),
                               is_swapped != is_mirrored ? site.b() : site.c());
    if (!site.vm.failed()) {
      result = is_mirrored ? binary_operation(site.vm, operation, operands.second, operands.first)
                           : binary_operation(site.vm, operation, operands.first, operands.second);
    }
  }
  return site.give(std::move(result));
}

Instruction* bit_not(const Site& site) {
  return has_callee_first(site) ? site.give(bitwise_not(site.vm, site.b().take())) : site.next();
}

// The operand goes before the result is stored.
Instruction* cast(const Site& site) {
  if (Instruction* method = site.pc.mode_as<CastKind>() == CastKind::String ? serve_string(site) : nullptr)
    return method;
  Value result = converted(site.vm, site.b().take(), site.pc.mode_as<CastKind>());
  return site.give(std::move(result));
}

Instruction* concat(const Site& site) {
  const std::span<const ListedOperand> operands(operand_list(site.pc, 0), site.pc.mode);
  if (StringData* joined = join_listed(site.vm, &site.frame, &site.pc)) return site.give(String::adopt(joined));
  absl::InlinedVector<String, 8> pieces;
  std::size_t size = 0;
  // As in `a . b . c`, the first piece lasts until the second has been converted, and goes before it.
  Value previous;
  for (std::uint32_t i = 0; i < operands.size() && !site.vm.failed(); ++i) {
    const AtListedOperand line(site.frame, i);
    Value piece = site.listed(operands[i]).take();
    const ShownToCollector shown(site.vm.coroutine(), piece, previous);
    size += pieces.emplace_back(to_string(site.vm, piece)).size();
    previous = i == 0 ? std::move(piece) : Value();
  }
  previous = {};
  if (site.vm.failed()) return site.next();

  if (const auto* whole = std::ranges::find(pieces, size, &String::size); whole != pieces.end())
    return site.give(*whole);
  String& first = pieces[0];
  Value& variable = site.listed(operands[0]).cell();
  const bool is_replaced =
      is_assigned_to(site.pc, operands[0]) && variable.is_string() && variable.counted() == first.get();
  if (first->is_immortal() || first->count != (is_replaced ? 2 : 1) || first.size() <= size / 2) {
    StringBuilder out(site.vm.heap, size);
    for (const String& piece : pieces) out << piece.view();
    return site.give(out.finish());
  }
  // Nothing else will see the first string again, so it grows in place.
  if (is_replaced) variable = nullptr;
  for (const String& tail : std::span(pieces).subspan(1)) first.append(site.vm.heap, tail);
  if (is_replaced) variable = first;
  return site.give(std::move(first));
}

}  // namespace minphp::handlers
