#include "vm/engine/code_store.h"

#include <algorithm>

#include "lang/bytecode/literals.h"
#include "lang/bytecode/opcode.h"
#include "vm/engine/forgetting.h"
#include "vm/engine/scoped_functions.h"
#include "vm/engine/vm.h"

namespace minphp {
namespace {

constexpr std::size_t remembered_keys = 2048;

// Whether running the file is about to declare a name, after which it could never be freed.
bool is_here_to_stay(Registry& registry, const CompiledFile& file) {
  if (file.script == nullptr) return false;
  const auto is_free = [&](const CompiledFile::Hoisted& each) {
    if (each.klass != nullptr) return registry.classes().find(each.klass->name) == nullptr;
    return registry.functions().find(each.function->name) == nullptr &&
           registry.find_standard_function(each.function->name) == nullptr;
  };
  if (!file.hoisted.empty()) return std::ranges::all_of(file.hoisted, is_free);
  const FunctionCode& script = *file.script;
  for (std::size_t at = 0; !file.classes.empty() && at < script.lines.size(); at += length_of(script.words[at])) {
    const Instruction& pc = script.words[at];
    if (pc.op == Op::DeclareClass) return is_free({nullptr, file.classes[pc.b].get()});
    if (info_of(pc.op).a == OperandRole::Target || pc.op == Op::Return) break;
  }
  return false;
}

// A script that has the name of an anonymous class may still ask for the class by it.
bool has_lent_a_name(const CodeUnit& unit) {
  return std::ranges::any_of(unit.classes, [](const auto& klass) { return klass->name->count > klass->name_holders; });
}

}  // namespace

void CodeStore::unit_grew(std::size_t bytes) {
  vm_.registry.charge(bytes);
  total_weight_ += bytes;
}

void CodeStore::unit_fell_idle(std::size_t weight) {
  idle_weight_ += weight;
  if (idle_weight_ > bytes_between_sweeps()) vm_.housekeeping.ask();
}

CodeStore::CodeStore(Vm& vm) : vm_(vm) {}

CodeStore::~CodeStore() = default;

std::size_t CodeStore::bytes_between_sweeps() const {
  constexpr std::size_t least = std::size_t{128} << 10;
  return std::max(least, std::max(total_weight_, vm_.registry.charged()) / 8);
}

CodeHold CodeStore::make_unit() {
  sweep_if_due();
  CodeUnit& unit = *units_.emplace_back(std::make_unique<CodeUnit>(static_cast<CodeAccount&>(*this)));
  unit.last_use_ = ++uses_;
  unit.charge(sizeof(CodeUnit));
  return CodeHold(&unit);
}

LoadedFile CodeStore::take(std::shared_ptr<CompiledFile> file, std::size_t counted_bytes) {
  const bool has_counted_literals = !file->counted_literals.empty();
  if (!has_counted_literals && is_here_to_stay(vm_.registry, *file))
    return LoadedFile(vm_.registry.retain(std::move(file)));
  const CodeHold hold = make_unit();
  CodeUnit& unit = *hold.get();
  if (!has_counted_literals) {
    const std::size_t before = vm_.heap.used();
    make_literals_counted(*file, vm_.heap, file->classes.empty() ? "" : concat("-", new_number()));
    counted_bytes = vm_.heap.used() - before;
  }
  unit.weight_ += counted_bytes;
  total_weight_ += counted_bytes;
  unit.charge(bytes_of(*file));
  file->unit = &unit;
  return LoadedFile(*(unit.file = std::move(file)));
}

LoadedFile CodeStore::borrow(const std::shared_ptr<const CompiledFile>& file) {
  // The unit's weak pointer keeps any other file from getting this address.
  const CompiledFile* address = file.get();
  const std::string_view key(reinterpret_cast<const char*>(&address), sizeof(void*));
  if (const CodeUnit* known = find(key)) return LoadedFile(*known->file);
  if (vm_.registry.retains(file) || is_here_to_stay(vm_.registry, *file)) return LoadedFile(vm_.registry.retain(file));
  const LoadedFile loaded = take(copy_of(*file));
  CodeUnit& unit = *static_cast<const CompiledFile&>(loaded).unit;
  unit.original_ = file;
  remember(unit, std::string(key));
  return loaded;
}

CodeUnit* CodeStore::find(std::string_view key) {
  const auto found = by_key_.find(key);
  if (found == by_key_.end()) return nullptr;
  found->second->is_reused_ = true;
  found->second->last_use_ = ++uses_;
  return found->second;
}

void CodeStore::remember(CodeUnit& unit, std::string key) {
  constexpr std::size_t bytes_of_entry = 80;
  unit.key_ = std::move(key);
  unit.charge(unit.key_.capacity() + bytes_of_entry);
  by_key_.emplace(unit.key_, &unit);
  if (freed_keys_.empty()) return;
  const std::uint32_t hash = hash_bytes(unit.key_);
  unit.is_reused_ = freed_keys_[hash % remembered_keys] == hash;
}

void CodeStore::sweep_if_due() {
  constexpr std::size_t most_reusable = std::size_t{64} << 20;
  if (idle_weight_ > bytes_between_sweeps()) sweep(std::min(vm_.heap.limit() / 8, most_reusable));
}

void CodeStore::sweep(std::size_t reusable_bytes) {
  // Garbage that is half taken apart has let go of its code already.
  if (vm_.collector.running) return;
  idle_weight_ = 0;
  std::ranges::sort(units_, std::greater(), [](const auto& unit) { return unit->last_use_; });
  std::vector<std::unique_ptr<CodeUnit>> dead;
  std::size_t held_by_machine_code = 0;
  for (std::unique_ptr<CodeUnit>& unit : units_) {
    unit->awaits_sweep_ = false;
    if (unit->is_kept_) {
      kept_.push_back(std::move(unit));
      continue;
    }
    if (unit->holders_ > unit->machine_code_holders || has_lent_a_name(*unit)) continue;
    const bool is_orphan = unit->key_.size() == sizeof(void*) && unit->original_.expired();
    if (unit->is_reused_ && !is_orphan && unit->weight_ <= reusable_bytes) {
      reusable_bytes -= unit->weight_;
      unit->awaits_sweep_ = true;  // Falling idle again is no reason for one.
    } else if (unit->holders_ > 0) {
      held_by_machine_code += unit->weight_;
    } else {
      dead.push_back(std::move(unit));
    }
  }
  std::erase(units_, nullptr);
  free_units(std::move(dead));
  if (held_by_machine_code > std::max(bytes_between_sweeps(), machine_code_bytes(vm_))) discard_machine_code(vm_);
}

void CodeStore::free_units(std::vector<std::unique_ptr<CodeUnit>> dead) {
  if (dead.empty()) return;
  freed_keys_.resize(remembered_keys);
  std::vector<const void*> classes;
  for (const auto& unit : dead) {
    if (!unit->key_.empty()) {
      const std::uint32_t hash = hash_bytes(unit->key_);
      freed_keys_[hash % remembered_keys] = hash;
      by_key_.erase(unit->key_);
    }
    for (const auto& function : unit->functions) forget_function_in_scope(vm_, *function);
    for (Value* cell : unit->globals) SymbolTable::unpin(*cell);
    for (const auto& klass : unit->classes) {
      vm_.registry.forget_disposable_class(*klass);
      classes.push_back(klass.get());
    }
    vm_.registry.refund(unit->charged_);
    total_weight_ -= unit->weight_;
  }
  // Other instructions and classes may come to lie where these did.
  vm_.registry.clear_method_cache();
  if (!classes.empty()) {
    const ClassForgetter forgetter(std::move(classes));
    forgetter.clear_caches_in(vm_.registry.all_functions(), vm_.registry.all_classes());
    for (const auto* list : {&units_, &kept_}) {
      for (const auto& unit : *list) forgetter.clear_caches_in(unit->functions, unit->classes);
    }
  }
  const PostponedDestructors postponed(vm_.destructors);
  dead.clear();
}

void share_with_threads(const CompiledFile& file) {
  CodeUnit* const unit = file.unit;
  if (unit == nullptr) return;
  CodeUnit::keep(unit);
  unit->file->unit = nullptr;
  make_literals_immortal(*unit->file);
  unit->charge(file.literals.bytes());
}

}  // namespace minphp
