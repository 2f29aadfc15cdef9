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
  if (file.script == nullptr || registry.journal() != nullptr) return false;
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
  return std::ranges::any_of(unit.classes, [](const auto& klass) {
    return klass->unit != nullptr && klass->name->count > klass->name_holders;
  });
}

}  // namespace

void CodeStore::unit_grew(std::size_t bytes) {
  vm_.registry.charge(bytes);
  total_weight_ += bytes;
}

void CodeStore::refund(CodeUnit& unit, std::size_t bytes) {
  unit.charged_ -= bytes;
  unit.weight_ -= bytes;
  total_weight_ -= bytes;
  vm_.registry.refund(bytes);
}

void CodeStore::unit_fell_idle(std::size_t weight) {
  idle_weight_ += weight;
  if (idle_weight_ > bytes_between_sweeps()) vm_.housekeeping.ask();
}

void CodeStore::provisional_unit_kept(CodeUnit& unit) {
  kept_for_now_.push_back(&unit);
  unit.is_reused_ = unit.is_reused_ || unit.last_call_ != 0;
  unit.last_call_ = call_;
  unit.last_use_ = ++uses_;
}

CodeStore::CodeStore(Vm& vm) : vm_(vm) {}

CodeStore::~CodeStore() {
  // They go in any order, so none may hold another then.
  for_each_unit([](CodeUnit& unit) { unit.is_kept_ = true; });
  for_each_unit([](CodeUnit& unit) {
    unit.needed_.clear();
    for (const auto& function : unit.functions) function->version = CodeHold();
    for (const auto& klass : unit.classes) klass->version = CodeHold();
  });
}

std::size_t CodeStore::bytes_between_sweeps() const {
  constexpr std::size_t least = std::size_t{128} << 10;
  return std::max(least, std::max(total_weight_, vm_.registry.charged()) / 8);
}

CodeHold CodeStore::make_unit() {
  sweep_if_due();
  CodeUnit& unit = *units_.emplace_back(std::make_unique<CodeUnit>(static_cast<CodeAccount&>(*this)));
  unit.last_use_ = ++uses_;
  unit.is_provisional = vm_.registry.journal() != nullptr;
  unit.charge(sizeof(CodeUnit));
  return CodeHold(&unit);
}

CodeUnit& CodeStore::make_home(CodeUnit* of_code) {
  CodeUnit::keep(of_code);
  const CodeHold home = make_unit();
  home.get()->need(of_code);
  CodeUnit::keep(home.get());
  home.get()->is_reused_ = of_code == nullptr || !of_code->is_provisional || of_code->is_reused_;
  return *home.get();
}

CodeUnit& CodeStore::bridge(CodeUnit& of_code, CodeUnit& of_scope) {
  const std::array ends{&of_code, &of_scope};
  const std::string_view key(reinterpret_cast<const char*>(ends.data()), sizeof ends);
  if (CodeUnit* known = find(key)) return *known;
  CodeUnit& unit = make_home(&of_code);
  unit.need(&of_scope);
  remember(unit, std::string(key));
  return unit;
}

void CodeStore::commit() {
  kept_for_now_.clear();
  for (const auto& unit : units_) unit->is_provisional = unit->is_provisional && !unit->is_kept_;
}

void CodeStore::undo() {
  for (CodeUnit* unit : kept_for_now_) {
    if (!unit->is_provisional) continue;
    unit->is_kept_ = false;
    if (unit->holders_ <= unit->machine_code_holders) unit->fall_idle();
  }
  kept_for_now_.clear();
  ++call_;
  sweep_if_due();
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

// A unit that is freed may be the last to need another.
void CodeStore::free_all_idle() {
  while (sweep(0)) {
  }
}

bool CodeStore::sweep(std::size_t reusable_bytes) {
  // Garbage that is half taken apart has let go of its code already.
  if (vm_.collector.running) return false;
  const bool spares_last_call = reusable_bytes > 0;
  idle_weight_ = 0;
  std::ranges::sort(units_, std::greater(), [](const auto& unit) { return unit->last_use_; });
  std::vector<std::unique_ptr<CodeUnit>> dead;
  std::size_t held_by_machine_code = 0;
  for (std::unique_ptr<CodeUnit>& unit : units_) {
    unit->awaits_sweep_ = false;
    if (unit->is_kept_) {
      if (!unit->is_provisional) kept_.push_back(std::move(unit));
      continue;
    }
    if (unit->holders_ > unit->machine_code_holders || has_lent_a_name(*unit)) continue;
    const bool is_orphan = unit->key_.size() == sizeof(void*) && unit->original_.expired();
    if (unit->is_reused_ && !is_orphan && unit->weight_ <= reusable_bytes) {
      reusable_bytes -= unit->weight_;
      unit->awaits_sweep_ = true;  // Falling idle again is no reason for one.
    } else if (spares_last_call && unit->last_call_ != 0 && unit->last_call_ + 1 == call_) {
      unit->awaits_sweep_ = true;
    } else if (unit->holders_ > 0) {
      held_by_machine_code += unit->weight_;
    } else {
      dead.push_back(std::move(unit));
    }
  }
  std::erase(units_, nullptr);
  const bool frees_any = !dead.empty();
  free_units(std::move(dead));
  if (held_by_machine_code > std::max(bytes_between_sweeps(), machine_code_bytes(vm_))) discard_machine_code(vm_);
  return frees_any;
}

void CodeStore::free_units(std::vector<std::unique_ptr<CodeUnit>> dead) {
  if (dead.empty()) return;
  freed_keys_.resize(remembered_keys);
  std::vector<const void*> addresses;
  for (const auto& unit : dead) {
    if (!unit->key_.empty()) {
      const std::uint32_t hash = hash_bytes(unit->key_);
      freed_keys_[hash % remembered_keys] = hash;
      by_key_.erase(unit->key_);
    }
    for (const auto& function : unit->functions) {
      forget_function_in_scope(vm_, *function);
      if (vm_.registry.journal_even_if_paused() != nullptr) addresses.push_back(function.get());
    }
    for (Value* cell : unit->globals) SymbolTable::unpin(*cell);
    for (const auto& klass : unit->classes) {
      if (klass->unit != nullptr) vm_.registry.forget_disposable_class(*klass);
      addresses.push_back(klass.get());
    }
    vm_.registry.refund(unit->charged_);
    total_weight_ -= unit->weight_;
  }
  // Other instructions and classes may come to lie where these did.
  vm_.registry.clear_method_cache();
  if (!addresses.empty()) FreedCode(std::move(addresses)).make_all_forget(vm_);
  const PostponedDestructors postponed(vm_.destructors);
  dead.clear();
}

void for_each_function(Vm& vm, absl::FunctionRef<void(Function&)> visit) {
  for (const auto& function : vm.registry.all_functions()) visit(*function);
  vm.registry.code().for_each_unit([&](const CodeUnit& unit) {
    for (const auto& function : unit.functions) visit(*function);
  });
}

void for_each_class(Vm& vm, absl::FunctionRef<void(Class&)> visit) {
  for (const auto& klass : vm.registry.all_classes()) visit(*klass);
  vm.registry.code().for_each_unit([&](const CodeUnit& unit) {
    for (const auto& klass : unit.classes) visit(*klass);
  });
}

void share_with_threads(const CompiledFile& file) {
  CodeUnit* const unit = file.unit;
  if (unit == nullptr) return;
  unit->is_provisional = false;
  CodeUnit::keep(unit);
  unit->file->unit = nullptr;
  make_literals_immortal(*unit->file);
  unit->charge(file.literals.bytes());
}

}  // namespace minphp
