#include "vm/loading/reload/replacing.h"

#include <algorithm>
#include <map>

#include "lang/bytecode/opcode.h"
#include "vm/engine/code_store.h"
#include "vm/engine/forgetting.h"
#include "vm/engine/journal.h"
#include "vm/engine/scoped_functions.h"
#include "vm/semantics/binding.h"
#include "vm/semantics/closure.h"
#include "vm/semantics/generator.h"

namespace minphp {
namespace {

Value call_removed(Vm& vm, Frame& frame) {
  vm.throw_error(frame.function->qualified_name(), "() has been removed by a reload");
  return {};
}

struct Replacements final : LastingState {
  explicit Replacements(Vm& vm)
      : removed_model(*vm.registry.make_builtin("removed(mixed ...$arguments)", call_removed)) {}

  void forget(const FreedCode& freed) override {
    std::erase_if(removed, [&](const auto& entry) { return freed.includes(entry.first.first); });
  }

  const Function& removed_model;
  std::vector<CodeHold> retired;
  // A callback may still point at one, so it stays, and serves again if its name comes back. By scope and name.
  std::map<std::pair<const Class*, std::string>, Function*> removed;
};

template <typename Visit>
void for_each_object(Vm& vm, Visit visit) {
  for (std::uint32_t id = 1; id <= vm.objects.last(); ++id) {
    Object* const object = vm.objects.at(id);
    if (object != nullptr && (object->flags & Object::IsEmptied) == 0) visit(*object);
  }
}

// Each pointer to a function that stands for its present code.
template <typename Visit>
void for_each_function_in_use(Vm& vm, Visit visit) {
  vm.coroutines.for_each_frame([&](Frame& frame) { visit(frame.function); });
  for_each_object(vm, [&](Object& object) {
    Function** const used = object.builtin_state() != nullptr ? object.builtin_state()->function_in_use() : nullptr;
    if (used != nullptr && *used != nullptr) visit(*used);
  });
}

bool is_reset_by_reload(Op op) {
  const OpFamily family = info_of(op).family;
  return info_of(op).cache_words == 1 &&
         (family == OpFamily::DirectCall || family == OpFamily::FindCallee || family == OpFamily::CalleeCall ||
          op == Op::CopyCached || op == Op::GetClassConstant);
}

}  // namespace

// C++ that has entered PHP code in the middle of an instruction may be in the middle of building a frame.
std::string_view obstacle_to_replacing(Vm& vm) {
  bool is_inside_instruction = false;
  vm.coroutines.for_each_frame([&](const Frame& frame) {
    if (frame.has(Frame::IsEntry) && frame.caller != nullptr && frame.caller->has_instructions())
      is_inside_instruction = true;
  });
  if (is_inside_instruction) return "a coroutine is waiting inside a destructor, a handler or an autoloader";
  discard_machine_code(vm);
  return machine_code_bytes(vm) > 0 ? "a coroutine is waiting inside a callback of a built-in or of the host" : "";
}

void add_names_in(const FunctionCode& code, std::set<std::string>& names) {
  for (const Instruction& word : std::span(code.words).subspan(code.lines.size())) {
    const auto& constant = reinterpret_cast<const Value&>(word);
    if (constant.is_string()) names.insert(lowercase(constant.as_string()));
  }
  // A closure that it has yet to make.
  for (std::size_t at = code.parameters.size(); at < code.lines.size(); at += length_of(code.words[at])) {
    if (code.words[at].op == Op::MakeClosure) add_names_in(*code.file->functions[code.words[at].b], names);
  }
}

std::set<std::string> names_in_live_code(Vm& vm, std::string_view path, const std::set<const FunctionCode*>& ignored) {
  std::set<const FunctionCode*> live;
  vm.coroutines.for_each_frame([&](const Frame& frame) { live.insert(frame.function->code); });
  for_each_object(vm, [&](Object& object) {
    if (const Generator* generator = state_if<Generator>(object); generator != nullptr && !generator->is_finished())
      live.insert(generator->frame().function->code);
    const Closure* const closure = state_if<Closure>(object);
    if (closure != nullptr && !closure->is_from_callable() && !ignored.contains(closure->function->code))
      live.insert(closure->function->code);
  });
  std::set<std::string> names;
  for (const FunctionCode* code : live) {
    if (code->file != nullptr && code->file->path == path) add_names_in(*code, names);
  }
  return names;
}

Replacement::Replacement(Vm& vm) : vm_(vm), retired_(vm.registry.code().make_unit()) {}

Function& Replacement::replace(Function* current, Function& fresh) {
  if (current == nullptr) {
    auto removed = vm_.state<Replacements>().removed.extract({fresh.scope, lowercase(fresh.name)});
    current = removed ? removed.mapped()
                      : &vm_.registry.make_function(*fresh.code, fresh.scope,
                                                    fresh.scope != nullptr ? fresh.scope->home : nullptr);
  }
  // Its old code is what has held its owner so far.
  if (!current->is_closure() && (current->scope == nullptr || current->unit != current->scope->home))
    CodeUnit::keep(current->unit);
  forget_function_in_scope(vm_, *current);
  if (current->code->file != nullptr) current->version = CodeHold(current->code->file->unit);
  if (fresh.code->file != nullptr && fresh.code->file->unit != current->unit)
    fresh.version = CodeHold(fresh.code->file->unit);
  for (std::size_t number = 0; number < fresh.statics.size(); ++number) {
    const auto& before = current->code->statics;
    const auto found = std::ranges::find(before, fresh.code->statics[number].name, &FunctionCode::Variable::name);
    if (found != before.end() && !current->statics.empty())
      fresh.statics[number] = current->statics[found - before.begin()];
  }
  if (current->is_prepared() && !current->is_builtin())
    vm_.registry.refund(current->unit, prepared_bytes(*current->code));

  std::swap(*current, fresh);
  std::swap(current->unit, fresh.unit);
  std::swap(current->hidden_copies, fresh.hidden_copies);
  current->tenure = std::exchange(fresh.tenure, Tenure::Dormant);
  retired_copies_[current] = &fresh;
  return *current;
}

void Replacement::remove(Function& current) {
  auto& replacements = vm_.state<Replacements>();
  Function& fresh = vm_.registry.make_function(*replacements.removed_model.code, current.scope, unit());
  fresh.body = call_removed;
  fresh.name = current.name;
  fresh.modifiers = current.modifiers;
  replacements.removed[{current.scope, lowercase(current.name)}] = &replace(&current, fresh);
}

void Replacement::finish() {
  std::set<const CodeUnit*> in_use;
  for_each_function_in_use(vm_, [&](Function*& function) {
    if (const auto copy = retired_copies_.find(function); copy != retired_copies_.end()) function = copy->second;
    in_use.insert(function->unit);
  });
  std::vector<CodeHold>& retired = vm_.state<Replacements>().retired;
  retired.push_back(retired_);
  std::erase_if(retired, [&](const CodeHold& each) { return !in_use.contains(each.get()); });
  if (Journal* journal = vm_.registry.journal())
    journal->forget_sites([this](const Function& function) { return retired_copies_.contains(&function); });
  // A selector may be the address of what is now retired.
  for_each_class(
      vm_, [this](Class& klass) { vm_.registry.refund(klass.home, std::exchange(klass.method_slots, {}).bytes()); });
  empty_caches(vm_);
}

void empty_caches(Vm& vm) {
  vm.registry.clear_method_cache();
  for_each_function(vm, [](Function& function) {
    if (!function.words) return;
    forget_evaluated_defaults(function);
    const FunctionCode& code = *function.code;
    for (std::size_t at = code.parameters.size(); at < code.lines.size(); at += length_of(code.words[at])) {
      Instruction& pc = function.words[at];
      if (is_reset_by_reload(pc.op)) Journal::empty_site(function, pc);
      pc.forget_variant();
    }
  });
}

}  // namespace minphp
