#include "vm/loading/reload/relinking.h"

#include <algorithm>
#include <bit>

#include "vm/engine/code_store.h"
#include "vm/loading/reload/fitting.h"
#include "vm/loading/revival.h"

namespace minphp {
namespace {

bool inherits_from_any(const Class& klass, const std::map<Class*, const ClassCode*>& changed) {
  const auto is_affected = [&](Class* each) { return changed.contains(each) || inherits_from_any(*each, changed); };
  return (klass.parent != nullptr && is_affected(klass.parent)) ||
         std::ranges::any_of(klass.used_traits, is_affected) ||
         std::ranges::any_of(klass.interfaces, [&](Class* each) { return changed.contains(each); });
}

bool rests_on_provisional(const Ancestry& ancestry) {
  const auto is_provisional = [](const Class* each) { return each != nullptr && each->tenure != Tenure::Lasting; };
  return is_provisional(ancestry.parent) || std::ranges::any_of(ancestry.traits, is_provisional) ||
         std::ranges::any_of(ancestry.interfaces, is_provisional);
}

Function* own_function(Function* function, const Class& klass) {
  return function != nullptr && function->scope == &klass ? function : nullptr;
}

}  // namespace

Relinking::Relinking(Vm& vm, Replacement& replacement, const std::map<Class*, const ClassCode*>& changed,
                     const std::vector<const ClassCode*>& added, std::set<std::string>& live_names)
    : vm_(vm), replacement_(replacement), live_names_(live_names) {
  for_each_class(vm, [&](Class& klass) {
    const auto found = changed.find(&klass);
    const bool is_declared = !klass.is_builtin() && vm.registry.added_class(klass.name) == &klass;
    if (found == changed.end() && !(is_declared && inherits_from_any(klass, changed))) return;
    entries_.push_back(
        {&klass, found != changed.end() ? found->second : klass.code, false, false, CodeHold(klass.home)});
  });
  if (!added.empty()) new_classes_ = vm.registry.code().make_unit();
  for (const ClassCode* code : added)
    entries_.push_back({&vm.registry.make_class(*code, new_classes_.get()), code, true});
  for (Entry& entry : entries_) by_name_.set(entry.klass->name, &entry);
  vm.registry.owner_of_new_functions = replacement.unit();
}

Relinking::~Relinking() {
  vm_.registry.owner_of_new_functions = nullptr;
  for (Entry& entry : entries_) {
    if (is_committed_) break;
    if (entry.before != nullptr) std::swap(*entry.klass, *entry.before);
    if (entry.is_new && vm_.registry.added_class(entry.klass->name) == entry.klass)
      vm_.registry.remove_class(entry.klass->name);
  }
}

std::string Relinking::link() {
  for (Entry& entry : entries_) link_entry(entry);
  return misfit_;
}

void Relinking::link_ancestors_first(const ClassCode& code) {
  const auto link_named = [this](const String& name) {
    // It may be named by an alias.
    const Class* const known = vm_.registry.added_class(name);
    if (Entry* entry = by_name_.find(known != nullptr ? known->name : name)) link_entry(*entry);
  };
  if (code.parent) link_named(code.parent);
  std::ranges::for_each(code.traits, link_named);
  std::ranges::for_each(code.interfaces, link_named);
}

void Relinking::set_aside(Entry& entry) {
  Class& klass = *entry.klass;
  entry.before = std::make_unique<Class>();
  Class& before = *entry.before;
  std::swap(klass, before);
  static_cast<ClassHeader&>(klass) = before;
  klass.vm = before.vm;
  klass.number = before.number;
  klass.tenure = before.tenure;
  klass.has_children = before.has_children;
  klass.has_hooks_below = before.has_hooks_below;
  klass.name = before.name;
  klass.name_holders = before.name_holders;
  klass.home = before.home;
  klass.unit = before.unit;
  klass.code = entry.code;
  klass.modifiers = entry.code->modifiers;
}

void Relinking::link_entry(Entry& entry) {
  if (std::exchange(entry.is_begun, true)) return;
  const ClassCode& code = *entry.code;
  Class& klass = *entry.klass;
  link_ancestors_first(code);
  if (misfit_.empty() && !entry.is_new) misfit_ = misfit_of_declaration(klass, code);
  if (!misfit_.empty() || vm_.failed()) return;
  const Variance::Pending pending(vm_, code);
  const Ancestry ancestry = load_ancestry(vm_, code);
  if (vm_.failed()) return;
  const auto is_unlinked = [this](const Class* each) {
    const Entry* const other = by_name_.find(each->name);
    return other != nullptr && other->linker == nullptr;
  };
  if (std::ranges::any_of(ancestry.traits, is_unlinked) || std::ranges::any_of(ancestry.interfaces, is_unlinked)) {
    misfit_ = concat(klass.display_name(), " would inherit from itself");
  } else if (klass.tenure == Tenure::Lasting && rests_on_provisional(ancestry)) {
    misfit_ = concat(klass.display_name(), " would inherit from what has been declared since the checkpoint");
  }
  if (!misfit_.empty()) return;
  if (!entry.is_new) set_aside(entry);
  if (klass.unit == nullptr || klass.unit != code.file->unit) klass.version = CodeHold(code.file->unit);
  klass.flags = Class::IsRelinking;
  entry.linker = std::make_unique<ClassLinker>(vm_, klass, ancestry);
  entry.linker->is_quiet = true;
  for (const FunctionCode* method : code.methods) entry.linker->add_method(vm_.registry.make_function(*method, &klass));
  if (!entry.is_new) keep_live_methods(entry, ancestry);
  entry.linker->link();
  klass.flags &= ~Class::IsRelinking;
  if (vm_.failed()) return;
  if (!entry.is_new) {
    misfit_ = misfit_of_members(*entry.before, klass);
  } else if (!vm_.registry.add_class(code.name, klass)) {
    misfit_ = concat("the name ", code.name, " is taken");
  }
}

void Relinking::keep_live_methods(Entry& entry, const Ancestry& ancestry) {
  Class& klass = *entry.klass;
  if (entry.code == entry.before->code) return;
  // One that stays may name another.
  for (bool has_kept = true; std::exchange(has_kept, false);) {
    for (const auto& [name, method] : entry.before->methods) {
      const auto has_it = [wanted = name](const Class* each) { return each && each->methods.find(wanted) != nullptr; };
      if (method->scope != &klass || method->is_builtin() || method->is(modifier::is_abstract) ||
          name.starts_with("__") || !live_names_.contains(lowercase(name)) || has_it(&klass) ||
          has_it(ancestry.parent) || std::ranges::any_of(ancestry.traits, has_it)) {
        continue;
      }
      Function& kept = vm_.registry.make_function(*method->code, &klass);
      kept.name = method->name;
      kept.modifiers = method->modifiers;
      entry.linker->add_method(kept);
      add_names_in(*method->code, live_names_);
      has_kept = true;
    }
  }
}

std::vector<String> Relinking::missing_classes() const {
  std::vector<String> missing;
  for (const Entry& entry : entries_) {
    if (!entry.linker->has_open_checks()) continue;
    for (const String& name : entry.linker->variance().missing()) {
      if (vm_.registry.added_class(name) == nullptr) missing.push_back(name);
    }
  }
  return missing;
}

void Relinking::close_checks() {
  for (const Entry& entry : entries_) entry.linker->close_checks();
}

std::vector<Diagnostic> Relinking::notices() const {
  std::vector<Diagnostic> all;
  for (const Entry& entry : entries_) {
    if (entry.is_new || entry.code != entry.before->code)
      all.insert(all.end(), entry.linker->notices.begin(), entry.linker->notices.end());
  }
  return all;
}

void Relinking::take_addresses(Entry& entry) {
  Class& klass = *entry.klass;
  const Class none;
  const Class& before = entry.is_new ? none : *entry.before;
  const auto replace = [&](Function* current, Function* fresh) {
    if (own_function(fresh, klass) != nullptr)
      addresses_[fresh] = &replacement_.replace(own_function(current, klass), *fresh);
  };
  for (const auto& [name, method] : before.methods) {
    if (method->scope == &klass && own_function(klass.methods.find(name), klass) == nullptr)
      replacement_.remove(*method);
  }
  for (const auto& [name, fresh] : klass.methods) replace(before.methods.find(name), fresh);
  for (std::size_t index = 0; index < klass.own_properties.size(); ++index) {
    std::unique_ptr<Property>& fresh = klass.own_properties[index];
    const Property* const current = entry.is_new ? nullptr : before.own_properties[index].get();
    // The copy of an inherited one has its owner's hooks.
    if (fresh->owner == &klass) {
      replace(current != nullptr ? current->get_hook : nullptr, fresh->get_hook);
      replace(current != nullptr ? current->set_hook : nullptr, fresh->set_hook);
    }
    if (current == nullptr) continue;
    std::unique_ptr<Property>& kept = entry.before->own_properties[index];
    addresses_[fresh.get()] = kept.get();
    if (!kept->static_value.is_undefined()) std::swap(kept->static_value, fresh->static_value);
    std::swap(*kept, *fresh);
    std::swap(kept, fresh);
  }
  for (std::size_t index = 0; index < before.own_constants.size(); ++index) {
    std::unique_ptr<ClassConstant>& kept = entry.before->own_constants[index];
    std::unique_ptr<ClassConstant>& fresh = *std::ranges::find_if(
        klass.own_constants, [&](const auto& each) { return each->code->name == kept->code->name; });
    addresses_[fresh.get()] = kept.get();
    std::swap(kept->code, fresh->code);
    if (!kept->code->is_case) std::swap(kept->value, fresh->value);
    std::swap(kept, fresh);
  }
}

template <typename Member>
void Relinking::repoint(Member*& member) const {
  if (const auto found = addresses_.find(member); found != addresses_.end())
    member = static_cast<Member*>(found->second);
}

void Relinking::repoint(Class& klass) const {
  const auto repoint_table = [this](auto& table) {
    for (std::size_t position = 0; position < table.size(); ++position) {
      auto [name, member] = table[position];
      repoint(member);
      table.set(name, member);
    }
  };
  repoint_table(klass.methods);
  repoint_table(klass.properties);
  repoint_table(klass.constants);
  for (const auto& [name, method] : klass.methods) repoint(method->prototype);
  for (const Property*& property : klass.slots) repoint(property);
  for (const auto& property : klass.own_properties) {
    repoint(property->prototype);
    for (Function** hook : {&property->get_hook, &property->set_hook}) {
      repoint(*hook);
      if (*hook != nullptr) repoint((*hook)->prototype);
    }
  }
  auto magic = std::bit_cast<std::array<Function*, sizeof(Class::MagicMethods) / sizeof(void*)>>(klass.magic);
  for (Function*& method : magic) repoint(method);
  klass.magic = std::bit_cast<Class::MagicMethods>(magic);
}

void Relinking::commit() {
  is_committed_ = true;
  vm_.registry.owner_of_new_functions = nullptr;
  CodeUnit::keep(new_classes_.get());
  for (Entry& entry : entries_) {
    if (!entry.is_new) vm_.registry.refund(entry.klass->home, entry.before->method_slots.bytes());
    take_addresses(entry);
  }
  for (const Entry& entry : entries_) repoint(*entry.klass);
  withdraw_revivals(vm_);
}

}  // namespace minphp
