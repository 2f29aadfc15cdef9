#include "vm/loading/revival.h"

#include <algorithm>
#include <unordered_map>

#include "vm/engine/forgetting.h"

namespace minphp {
namespace {

struct Link {
  Class* klass;
  Ancestry ancestry;
  std::vector<Variance::Reliance> reliances;
  std::vector<Diagnostic> notices;
};

struct Revivals final : LastingState {
  void forget(const FreedCode& freed) override {
    std::erase_if(by_code, [&](const auto& entry) { return freed.includes(entry.second->klass); });
  }

  // One declaration has several where calls have given it different ancestors. An autoloader may outlive an entry.
  std::unordered_multimap<const ClassCode*, std::shared_ptr<const Link>> by_code;
};

// False if the classes that it was checked against turn out to be others.
bool declare_again(Vm& vm, const Link& link, Variance& variance) {
  Class& klass = *link.klass;
  CodeUnit::keep(klass.code->file->unit);
  CodeUnit::keep(klass.home);
  klass.flags |= Class::IsLinking;
  const bool is_added = vm.registry.add_class(klass.name, klass);
  if (is_added) variance.load_missing(klass);
  klass.flags &= ~Class::IsLinking;
  const bool holds = is_added && !vm.failed() && variance.confirm(link.reliances) == Verdict::Yes;
  if (is_added && !holds) vm.registry.remove_class(klass.name);
  for (const Diagnostic& notice : link.notices) {
    if (holds && !vm.failed()) vm.raise_at(notice.level, notice.message, {notice.file, notice.line});
  }
  return holds;
}

}  // namespace

void hold_ancestry(Class& klass, const Ancestry& ancestry) {
  if (ancestry.parent != nullptr) klass.home->need(ancestry.parent->home);
  for (const Class* trait : ancestry.traits) klass.home->need(trait->home);
  for (const Class* interface : ancestry.interfaces) klass.home->need(interface->home);
}

void offer_for_revival(Vm& vm, const ClassLinker& linker, const Ancestry& ancestry) {
  Class& klass = linker.klass();
  vm.state<Revivals>().by_code.emplace(
      klass.code, std::make_shared<const Link>(Link{&klass, ancestry, linker.variance().reliances(), linker.notices}));
}

std::optional<Class*> revive_class(Vm& vm, const ClassCode& code, const Ancestry& ancestry, bool is_hoisted) {
  const Revivals* const revivals = vm.states.find<Revivals>();
  if (revivals == nullptr || vm.registry.journal() == nullptr) return std::nullopt;
  std::vector<std::shared_ptr<const Link>> candidates;
  for (auto [each, end] = revivals->by_code.equal_range(&code); each != end; ++each) {
    if (each->second->ancestry != ancestry || each->second->klass->tenure != Tenure::Dormant) continue;
    CodeUnit::keep(each->second->klass->home);
    candidates.push_back(each->second);
  }
  for (const auto& link : candidates) {
    Variance variance(vm);
    const Verdict verdict = variance.confirm(link->reliances);
    if (verdict == Verdict::No) continue;
    if (verdict == Verdict::Unknown && is_hoisted) return nullptr;
    const bool is_declared = declare_again(vm, *link, variance);
    if (vm.failed()) return nullptr;
    if (is_declared) return link->klass;
  }
  return std::nullopt;
}

void withdraw_revivals(Vm& vm) {
  if (auto* revivals = vm.states.find<Revivals>()) revivals->by_code.clear();
}

}  // namespace minphp
