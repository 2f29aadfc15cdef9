#include "vm/loading/reload/reload.h"

#include <algorithm>
#include <map>

#include "vm/engine/code_store.h"
#include "vm/loading/reload/comparison.h"
#include "vm/loading/reload/relinking.h"
#include "vm/semantics/constants.h"

namespace minphp {
namespace {

struct ReloadedFiles final : LastingState {
  std::map<std::string, LoadedFile, std::less<>> latest;  // by path
};

// While it lives, what is made is lasting although the engine has a checkpoint, and no PHP code runs by itself.
class Standstill {
 public:
  explicit Standstill(Vm& vm)
      : vm_(vm),
        postponed_(vm.destructors),
        autoloaders_(std::move(vm.registry.autoloaders)),
        collected_(std::exchange(vm.collector.enabled, false)) {
    vm.registry.pause_journal(true);
  }
  Standstill(const Standstill&) = delete;
  Standstill& operator=(const Standstill&) = delete;
  ~Standstill() {
    vm_.registry.pause_journal(false);
    vm_.registry.autoloaders = std::move(autoloaders_);
    vm_.collector.enabled = collected_;
  }

 private:
  Vm& vm_;
  PostponedDestructors postponed_;
  std::vector<Callable> autoloaders_;
  bool collected_;
};

// Of several declarations of one name, as in the branches of an `if`, each keeps its turn.
template <typename Code, typename IsNamed>
const Code* successor_of(const Code& code, const std::vector<std::unique_ptr<Code>>& before,
                         const std::vector<std::unique_ptr<Code>>& now, IsNamed is_named) {
  const auto is_namesake = [&](const auto& each) {
    return is_named(*each) && equals_ignoring_case(each->name, code.name);
  };
  auto turn = std::count_if(before.begin(), std::ranges::find(before, &code, &std::unique_ptr<Code>::get), is_namesake);
  for (const auto& each : now) {
    if (is_namesake(each) && turn-- == 0) return each.get();
  }
  return nullptr;
}

class Reload {
 public:
  Reload(Vm& vm, std::string_view path) : vm_(vm), path_(path) {}
  Reload(const Reload&) = delete;
  Reload& operator=(const Reload&) = delete;
  ~Reload() { take_back_constants(); }

  std::string run(std::string_view source, const CompileOptions& options) {
    if (std::string refusal = find_declarations(); !refusal.empty()) return refusal;
    {
      const Standstill standstill(vm_);
      file_.emplace(vm_.registry.code().take(compile_for(vm_, source, options)));
    }
    report_messages(vm_, file());
    if (vm_.failed()) return {};
    top_level_ = compare_top_level(vm_, *old_file_, file());
    if (top_level_.differs_at)
      return concat("its top-level code, which runs only once, has changed on line ", *top_level_.differs_at);
    for (const auto step : {&Reload::match_functions, &Reload::match_classes, &Reload::set_constants, &Reload::link}) {
      if (std::string refusal = (this->*step)(); !refusal.empty() || vm_.failed()) return refusal;
    }
    return {};
  }

 private:
  struct ChangedConstant {
    String name;
    Constant* constant;  // null if it is new
    Value before;
  };

  [[nodiscard]] const CompiledFile& file() const { return *file_; }
  [[nodiscard]] bool is_ours(const CompiledFile* file) const { return file != nullptr && file->path == path_; }

  std::string find_declarations() {
    bool is_provisional = false;
    const auto note = [&](const auto& declared) {
      old_file_.emplace(*declared.code->file);
      is_provisional = is_provisional || declared.tenure != Tenure::Lasting;
    };
    for (const auto& [name, function] : vm_.registry.functions()) {
      if (is_ours(function->code->file)) note(*functions_.emplace_back(function, nullptr).first);
    }
    for (const auto& [name, klass] : vm_.registry.classes()) {
      if (klass == nullptr || !is_ours(klass->code->file) || klass->is(modifier::is_anonymous)) continue;
      classes_[klass] = nullptr;
      note(*klass);
    }
    const auto& latest = vm_.state<ReloadedFiles>().latest;
    if (const auto found = latest.find(path_); found != latest.end()) old_file_ = found->second;
    if (!old_file_) return "it has not been run, or declares no function or class";
    return is_provisional ? "it has declared something since the checkpoint, so go back and run it again" : "";
  }

  std::string match_functions() {
    const auto is_named = [](const FunctionCode& code) { return code.kind == FunctionCode::Kind::Function; };
    for (auto& [function, code] : functions_)
      code = successor_of(*function->code, function->code->file->functions, file().functions, is_named);
    for (const auto& [code, klass] : file().hoisted) {
      if (code == nullptr || std::ranges::find(functions_, code, &FunctionChange::second) != functions_.end()) continue;
      const auto is_namesake = [&, wanted = code](const FunctionChange& each) {
        return each.second != nullptr && equals_ignoring_case(each.second->name, wanted->name);
      };
      if (vm_.registry.find_function(code->name) != nullptr || std::ranges::any_of(functions_, is_namesake))
        return concat("the function ", code->name, "() is declared already");
      functions_.emplace_back(nullptr, code);
    }
    return {};
  }

  std::string match_classes() {
    for (auto& [klass, code] : classes_) {
      code =
          successor_of(*klass->code, klass->code->file->classes, file().classes, [](const ClassCode&) { return true; });
      if (code == nullptr) return concat(klass->kind_name(), " ", klass->name, " cannot be removed");
    }
    for (const auto& [before, now] : top_level_.anonymous_classes) {
      for_each_class(vm_, [&, old_code = before, new_code = now](Class& klass) {
        if (klass.code == old_code && vm_.registry.added_class(klass.name) == &klass) classes_[&klass] = new_code;
      });
    }
    const std::vector<const ClassCode*> known = top_level_classes(*old_file_);
    const std::vector<const ClassCode*> declared = top_level_classes(file());
    for (const ClassCode* code : declared) {
      const auto is_namesake = [code](const ClassCode* each) { return equals_ignoring_case(each->name, code->name); };
      if (std::ranges::count_if(known, is_namesake) < std::ranges::count_if(declared, is_namesake))
        added_classes_.push_back(code);
    }
    for (const auto& [klass, code] : classes_) load_ancestors(*code);
    for (const ClassCode* code : added_classes_) load_ancestors(*code);
    return {};
  }

  void load_unless_added(const String& name) {
    const auto is_it = [&](const ClassCode* each) { return equals_ignoring_case(each->name, name); };
    if (!vm_.failed() && std::ranges::none_of(added_classes_, is_it))
      vm_.registry.find_class(name, ClassLookup::ShortNames);
  }

  void load_ancestors(const ClassCode& code) {
    if (code.parent) load_unless_added(code.parent);
    for (const String& name : code.traits) load_unless_added(name);
    for (const String& name : code.interfaces) load_unless_added(name);
  }

  // They get their values at once, since one may be computed from another, and lose them again unless all goes well.
  std::string set_constants() {
    const std::vector<ConstantCode>& before = static_cast<const CompiledFile&>(*old_file_).constants;
    for (const ConstantCode& code : before) {
      if (std::ranges::find(file().constants, code.name, &ConstantCode::name) == file().constants.end())
        return concat("the constant ", code.name, " cannot be removed");
    }
    for (const ConstantCode& code : file().constants) {
      const auto known = std::ranges::find(before, code.name, &ConstantCode::name);
      auto* const constant = const_cast<Constant*>(vm_.registry.find_constant(code.name));
      if (known == before.end() && constant != nullptr)
        return concat("the constant ", code.name, " is defined already");
      if (known != before.end() && code.value.makes_objects && known->value.makes_objects &&
          code.value.source == known->value.source) {
        continue;
      }
      const VolatilityWatch watch(vm_);
      Value value = evaluate(vm_, code.value, nullptr);
      if (vm_.failed()) return {};
      if (watch.has_seen_any())
        return concat("the constant ", code.name, " would rest on what is newer than the checkpoint");
      const Standstill standstill(vm_);
      constants_.push_back({code.name, constant, constant != nullptr ? constant->value : Value()});
      if (constant != nullptr) {
        constant->value = std::move(value);
      } else {
        vm_.registry.add_constant(code.name, std::move(value));
      }
    }
    return {};
  }

  void take_back_constants() {
    if (constants_.empty()) return;
    const PostponedDestructors postponed(vm_.destructors);
    discard_machine_code(vm_);
    empty_caches(vm_);
    for (ChangedConstant& each : constants_) {
      if (each.constant != nullptr) {
        each.constant->value = std::move(each.before);
      } else {
        vm_.registry.remove_constant(each.name);
      }
    }
  }

  // Autoloaders and error handlers cannot run during a trial, so what needs one ends it, and another follows.
  std::string link() {
    std::set<std::string> asked_for;
    for (bool has_notified = false; !vm_.failed();) {
      std::vector<String> missing;
      std::vector<Diagnostic> notices;
      {
        const Standstill standstill(vm_);
        std::set<std::string> live_names = live_names_after_keeping_functions();
        replacement_.emplace(vm_);
        Relinking trial(vm_, *replacement_, classes_, added_classes_, live_names);
        if (std::string misfit = trial.link(); !misfit.empty() || vm_.failed()) return misfit;
        missing = trial.missing_classes();
        std::erase_if(missing, [&](const String& name) { return !asked_for.insert(lowercase(name)).second; });
        if (missing.empty()) trial.close_checks();
        if (missing.empty() && !std::exchange(has_notified, true)) notices = trial.notices();
        if (vm_.failed()) return {};
        if (missing.empty() && notices.empty()) {
          if (const std::string_view obstacle = find_obstacle(); !obstacle.empty()) return std::string(obstacle);
          trial.commit();
          replace_functions(live_names);
          break;
        }
      }
      for (const String& name : missing) load_unless_added(name);
      for (const Diagnostic& each : notices) vm_.raise_at(each.level, each.message, {each.file, each.line});
    }
    if (!vm_.failed()) finish();
    return {};
  }

  std::set<std::string> live_names_after_keeping_functions() {
    std::set<const FunctionCode*> replaced;
    for (const auto& [before, now] : top_level_.closures) replaced.insert(before);
    std::set<std::string> names = names_in_live_code(vm_, path_, replaced);
    for (std::size_t count = 0; count != names.size();) {
      count = names.size();
      for (const auto& [function, code] : functions_) {
        if (code == nullptr && names.contains(lowercase(function->name))) add_names_in(*function->code, names);
      }
    }
    return names;
  }

  std::string_view find_obstacle() {
    for (std::size_t index = 0; index < vm_.states.size(); ++index) {
      if (const std::string_view obstacle = vm_.states[index].prepare_for_reload(); !obstacle.empty()) return obstacle;
    }
    return obstacle_to_replacing(vm_);
  }

  void replace_functions(const std::set<std::string>& live_names) {
    Registry& registry = vm_.registry;
    for (const auto& [function, code] : functions_) {
      if (code != nullptr) {
        registry.set_function(
            replacement_->replace(function, registry.make_function(*code, nullptr, replacement_->unit())));
      } else if (!live_names.contains(lowercase(function->name))) {
        registry.remove_function(function->name);
        replacement_->remove(*function);
      }
    }
    std::vector<std::pair<Function*, const FunctionCode*>> closures;
    for_each_function(vm_, [&](Function& function) {
      const auto found =
          std::ranges::find(top_level_.closures, function.code, [](const auto& each) { return each.first; });
      if (found != top_level_.closures.end() && function.tenure == Tenure::Lasting)
        closures.emplace_back(&function, found->second);
    });
    for (const auto& [function, code] : closures)
      replacement_->replace(function, registry.make_function(*code, function->scope, replacement_->unit()));
  }

  // Any class's constant or default may have been computed from one that has changed.
  void finish() {
    const PostponedDestructors postponed(vm_.destructors);
    replacement_->finish();
    for_each_class(vm_, [this](Class& klass) {
      if (klass.is_builtin() || vm_.registry.added_class(klass.name) != &klass) return;
      uninitialize(klass);
      for (const auto& constant : klass.own_constants) {
        const Initializer& initializer = constant->code->value;
        if (!constant->code->is_case && initializer.code != nullptr && !initializer.makes_objects) constant->value = {};
      }
    });
    constants_.clear();
    vm_.state<ReloadedFiles>().latest.insert_or_assign(path_, *file_);
    vm_.housekeeping.has_leftovers = true;
  }

  // The first is null for a function that is new, and the second for one that is gone.
  using FunctionChange = std::pair<Function*, const FunctionCode*>;

  Vm& vm_;
  std::string path_;
  std::optional<LoadedFile> old_file_;
  std::optional<LoadedFile> file_;
  TopLevelComparison top_level_;
  std::vector<FunctionChange> functions_;
  std::map<Class*, const ClassCode*> classes_;
  std::vector<const ClassCode*> added_classes_;
  std::vector<ChangedConstant> constants_;
  std::optional<Replacement> replacement_;
};

}  // namespace

std::string reload_file(Vm& vm, std::string_view source, const CompileOptions& options) {
  return Reload(vm, options.path).run(source, options);
}

}  // namespace minphp
