#include "vm/engine/journal.h"

#include <algorithm>

#include "lang/bytecode/opcode.h"
#include "vm/engine/code_store.h"
#include "vm/engine/vm.h"

namespace minphp {
namespace {

constexpr std::size_t bytes_of_name = 96;
constexpr std::size_t bytes_of_constant = sizeof(Constant) + bytes_of_name;

const Instruction& as_compiled(const Function& function, const Instruction& pc) {
  return function.code->words[&pc - function.words.get()];
}

bool may_fall_back_from(const Instruction& pc, std::string_view name) {
  return (pc.op == Op::CallFunction || pc.op == Op::FindFunction || pc.op == Op::GetConstant) &&
         pc.kind_c() == OperandKind::Constant && equals_ignoring_case(constant_of(pc, pc.b).as_string(), name);
}

}  // namespace

std::string_view Journal::keep_name(std::string_view name) {
  bytes_of_names_ += name.size() + bytes_of_name;
  vm_.registry.charge(name.size() + bytes_of_name);
  return names_.emplace_back(name);
}

std::pair<std::string_view, Constant*> Journal::constant_named(const std::string& key) {
  const auto [entry, is_new] = constants_.try_emplace(key);
  if (is_new) vm_.registry.charge(bytes_of_constant + key.size());
  return {entry->first, &entry->second};
}

NameSite& Journal::note_site(Function& function, Instruction& pc) {
  assert(info_of(pc.op).cache_words == 1 && "NameSite::Words has room for one");
  auto& entry = *sites_.try_emplace(&pc).first;
  if (!entry.second.is_filled) {
    entry.second = {.function = &function, .is_filled = true};
    filled_sites_.push_back(&entry);
  }
  return entry.second;
}

void Journal::note_class(Function& function, Instruction& pc, const Class& klass, std::string_view name) {
  const bool is_by_alias = is_alias(name);
  if ((klass.tenure == Tenure::Lasting && !is_by_alias) || info_of(pc.op).cache_words == 0) return;
  NameSite& site = note_site(function, pc);
  site.tenure = &klass.tenure;
  site.unit = klass.home;
  site.needs_handler = is_by_alias;
}

void Journal::note_function(Function& function, Instruction& pc, const Function& callee) {
  if (callee.tenure == Tenure::Lasting) return;
  NameSite& site = note_site(function, pc);
  site.tenure = &callee.tenure;
  site.unit = callee.unit;
}

void Journal::note_constant(Function& function, Instruction& pc, const Value& cell) {
  NameSite& site = note_site(function, pc);
  site.cell = &cell;
  site.last_tag = cell.tag();
}

void Journal::note_fallback(Function& function, Instruction& pc, std::string_view name) {
  fallback_targets_.set(name_hash(unqualified(name)) % fallback_bits);
  if (shadowing_.contains(name_hash(name))) note_site(function, pc).needs_handler = true;
}

// Nearly every call of a built-in from a namespace falls back, so those are no name sites until a name gives reason.
void Journal::note_declaration(std::string_view name) {
  constexpr std::size_t most_shadowing = 4096;
  const std::string_view last = unqualified(name);
  if (last.size() == name.size() || !fallback_targets_.test(name_hash(last) % fallback_bits)) return;
  if (shadowing_.size() >= most_shadowing) shadowing_.clear();
  if (shadowing_.insert(name_hash(name)).second) empty_fallback_sites(name);
}

void Journal::empty_fallback_sites(std::string_view name) {
  bool has_found = false;
  for_each_function(vm_, [&](Function& function) {
    const FunctionCode& code = *function.code;
    Instruction* previous = nullptr;
    for (std::size_t at = code.parameters.size(); function.words && at < code.lines.size();
         at += length_of(code.words[at])) {
      if (may_fall_back_from(code.words[at], name)) {
        empty_site(function, function.words[at]);
        if (previous != nullptr) previous->forget_variant();  // It may have fed an intrinsic.
        has_found = true;
      }
      previous = &function.words[at];
    }
  });
  if (has_found) discard_machine_code(vm_);
}

const NameSite* Journal::find_site(Instruction& pc) const {
  const auto found = sites_.find(&pc);
  return found != sites_.end() ? &found->second : nullptr;
}

void Journal::empty_site(const Function& function, Instruction& pc) {
  pc.become(as_compiled(function, pc).op);
  *(&pc + 1) = {};
}

void Journal::forget_sites(absl::FunctionRef<bool(const Function&)> is_gone) {
  std::erase_if(filled_sites_, [&](const auto* entry) { return is_gone(*entry->second.function); });
  // What an empty site held last may be among the code that goes.
  std::erase_if(sites_, [&](const auto& entry) { return !entry.second.is_filled || is_gone(*entry.second.function); });
}

void Journal::note_volatile(ClassConstant& constant) {
  CodeUnit::keep(constant.owner->home);
  constant.is_volatile = true;
  volatile_constants_.push_back(&constant);
}

void Journal::note_volatile(Class& klass) {
  CodeUnit::keep(klass.home);
  klass.flags |= Class::IsVolatile;
  if (volatile_classes_.empty() || volatile_classes_.back() != &klass) volatile_classes_.push_back(&klass);
}

// By its name, since a reload may number it anew.
void Journal::note_static(Function& function, std::size_t number) {
  CodeUnit::keep(function.unit);
  statics_.emplace_back(&function, function.code->statics[number].name);
}

void Journal::commit() {
  for (const auto* entry : std::exchange(filled_sites_, {})) sites_.erase(entry->first);
  for (ClassConstant* constant : std::exchange(volatile_constants_, {})) constant->is_volatile = false;
  for (Class* klass : std::exchange(volatile_classes_, {})) klass->flags &= ~Class::IsVolatile;
  statics_.clear();
  aliases_ = {};
  lasting_names_ = names_.size();
  bytes_of_names_ = 0;
  vm_.registry.commit_names();
  vm_.registry.code().commit();
}

void Journal::undo() {
  for (auto* entry : filled_sites_) {
    auto& [pc, site] = *entry;
    site.last = {pc[0], pc[1]};
    site.is_filled = false;
    empty_site(*site.function, *pc);
  }
  filled_sites_.clear();
  for (ClassConstant* constant : volatile_constants_) constant->value = {};
  volatile_constants_.clear();
  for (Class* klass : volatile_classes_) {
    if (klass->has(Class::IsVolatile)) uninitialize(*klass);
  }
  volatile_classes_.clear();
  for (const auto& [function, name] : statics_) {
    for (std::size_t number = 0; number < function->statics.size(); ++number) {
      if (function->code->statics[number].name == name) function->statics[number] = {};
    }
  }
  statics_.clear();
  vm_.registry.undo_names();
  aliases_.truncate(0);
  names_.resize(lasting_names_);
  vm_.registry.refund(std::exchange(bytes_of_names_, 0));
  if (constants_.size() > constants_before_sweep_) free_dormant_constants();
  vm_.registry.code().undo();
}

// Compiled code may read their cells.
void Journal::free_dormant_constants() {
  constexpr std::size_t fewest = 1024;
  const std::size_t before = constants_.size();
  const bool is_first_look = std::exchange(constants_before_sweep_, fewest + (2 * before)) == 0;
  if (is_first_look) return;
  discard_machine_code(vm_);
  forget_sites([](const Function& /*function*/) { return false; });
  std::erase_if(constants_, [this](const auto& entry) {
    const bool is_dormant = entry.second.tenure == Tenure::Dormant;
    if (is_dormant) vm_.registry.refund(bytes_of_constant + entry.first.size());
    return is_dormant;
  });
  constants_before_sweep_ = 0;
}

}  // namespace minphp
