#include "vm/engine/registry.h"

#include <algorithm>
#include <bit>

#include "lang/bytecode/literals.h"
#include "vm/engine/checked_builtins.h"
#include "vm/engine/code_store.h"
#include "vm/engine/declarations.h"
#include "vm/engine/disabled_functions.h"
#include "vm/engine/host.h"
#include "vm/engine/journal.h"
#include "vm/engine/modules.h"
#include "vm/engine/scoped_functions.h"
#include "vm/engine/vm.h"
#include "vm/model/method_cache.h"

namespace minphp {
namespace {

// What the tables that find a function, class or constant spend on it.
constexpr std::size_t bytes_to_list_one = 96;

// Only the last part of a constant's name is sensitive to case.
std::string constant_key(std::string_view name) {
  const std::string_view last = unqualified(name);
  std::string key = lowercase(name.substr(0, name.size() - last.size()));
  key += last;
  const std::string lower = key.size() <= 5 ? lowercase(key) : "";
  if (lower == "true") return "TRUE";
  if (lower == "false") return "FALSE";
  if (lower == "null") return "NULL";
  return key;
}

// A script that has called go() means Swoole's Co, so its autoloaders are not asked for one.
bool uses_module_of(Vm& vm, const BuiltinAlias& alias) {
  if (find_standard_name(vm, RowKind::ClassAlias, alias.name) == nullptr) return false;
  const auto is_used = [&](const auto& row) { return vm.registry.functions().find(name_in(row)) != nullptr; };
  return std::ranges::any_of(
      locate_builtin(vm, &Builtins::class_aliases, alias.name).module->parts, [&](const Builtins* part) {
        return std::ranges::any_of(part->functions, is_used) || std::ranges::any_of(part->function_aliases, is_used);
      });
}

}  // namespace

Registry::Registry(Vm& vm, const Catalog& catalog) : vm_(vm), catalog_(catalog) {}

Registry::~Registry() { vm_.heap.refund(charged_); }

void Registry::charge(std::size_t bytes) {
  charged_ += bytes;
  vm_.heap.charge(bytes);
}

void Registry::charge(CodeUnit* unit, std::size_t bytes) {
  if (unit != nullptr) return unit->charge(bytes);
  charge(bytes);
}

void Registry::refund(std::size_t bytes) {
  charged_ -= bytes;
  vm_.heap.refund(bytes);
}

void Registry::refund(CodeUnit* unit, std::size_t bytes) {
  if (unit != nullptr) return code_->refund(*unit, bytes);
  refund(bytes);
}

String Registry::intern(std::string_view text) {
  // The names of the built-ins that a script uses are the engine's own, and must not look like a leak of the script's.
  constexpr std::size_t for_builtins = std::size_t{128} << 10;
  const std::size_t before = std::max(names_.bytes(), for_builtins);
  String name = names_.intern(text);
  if (names_.bytes() > before) charge(names_.bytes() - before);
  return name;
}

std::string_view Registry::keep_name(std::string_view name) {
  return journal_ != nullptr ? journal_->keep_name(name) : intern(name).view();
}

void Registry::note_included(std::string_view path) {
  if (!included_files.find(path)) included_files.set(keep_name(path), true);
}

void Registry::note_use_of_short_name(std::string_view name) {
  short_name_uses_.set(keep_name(name), keep_name(concat(vm_.position().file, ":", vm_.position().line)));
}

const CompiledFile& Registry::retain(std::shared_ptr<const CompiledFile> file) {
  const auto [retained, is_new] = files_.insert(std::move(file));
  if (is_new) charge(bytes_of(**retained) + bytes_to_list_one);
  return **retained;
}

bool Registry::retains(const std::shared_ptr<const CompiledFile>& file) const { return files_.contains(file); }

CodeStore& Registry::code() { return code_ ? *code_ : *(code_ = std::make_unique<CodeStore>(vm_)); }

MethodCache& Registry::make_method_cache() { return *(method_cache_ = std::make_unique<MethodCache>()); }

void Registry::clear_method_cache() {
  if (method_cache_) *method_cache_ = {};
}

// A function has one owner, so neither its code nor its scope may go before that.
CodeUnit* Registry::owner_for(const FunctionCode& code, Class* scope) {
  if (owner_of_new_functions != nullptr && (scope == nullptr ? code.file != nullptr : !scope->is_builtin()))
    return owner_of_new_functions;
  CodeUnit* const of_scope = scope != nullptr ? scope->home : nullptr;
  CodeUnit* const of_code = code.file != nullptr ? code.file->unit : nullptr;
  if (of_code == nullptr || of_scope == nullptr) return of_code != nullptr ? of_code : of_scope;
  if (scope->tenure == Tenure::Lasting) {
    if (of_code != of_scope) CodeUnit::keep(of_scope);
    return of_code;
  }
  if (code.kind == FunctionCode::Kind::Method || code.kind == FunctionCode::Kind::Hook) of_scope->need(of_code);
  return of_scope->needs(of_code) ? of_scope : &this->code().bridge(*of_code, *of_scope);
}

Function& Registry::make_function(const FunctionCode& code, Class* scope) {
  return make_function(code, scope, owner_for(code, scope));
}

Function& Registry::make_function(const FunctionCode& code, Class* scope, CodeUnit* owner) {
  Function& function =
      *(owner != nullptr ? owner->functions : own_functions_).emplace_back(std::make_unique<Function>());
  if (code.file != nullptr || owner != nullptr)
    charge(owner, sizeof(Function) + bytes_to_list_one + (code.statics.size() * sizeof(Value)));
  function.unit = owner;
  function.code = &code;
  function.name = code.name;
  function.modifiers = code.modifiers;
  function.scope = scope;
  function.fixed_count = static_cast<std::uint32_t>(code.parameters.size() - (code.is_variadic() ? 1 : 0));
  function.local_count = static_cast<std::uint32_t>(code.locals.size());
  function.capture_count = static_cast<std::uint32_t>(code.captures.size());
  const std::size_t slots = function.is_builtin() ? function.fixed_count : code.locals.size() + code.temporary_count;
  function.frame_bytes = static_cast<std::uint32_t>(sizeof(Frame) + (slots * sizeof(Value)));
  function.takes_references =
      std::ranges::any_of(code.parameters, [](const ParameterCode& each) { return each.is(modifier::by_reference); });
  function.stacks_surplus =
      !function.is_builtin() && !code.is_variadic() && !code.is_generator && code.kind != FunctionCode::Kind::Script;
  if (!function.is_closure()) function.statics.resize(code.statics.size());
  return function;
}

// The classes of scripts come and go, so those share the code of what they are given, such as an enum's methods.
const FunctionCode* Registry::builtin_code(std::string_view signature, const Class* scope) {
  const bool is_shared = scope != nullptr && !scope->is_builtin();
  if (is_shared && code_for_user_classes_.contains(signature)) return code_for_user_classes_[signature];
  std::unique_ptr<FunctionCode> read = read_function(*this, signature, scope != nullptr);
  if (!read) return nullptr;
  if (is_shared) {
    const String lasting = intern(signature);
    code_for_user_classes_[lasting] = read.get();
  }
  return builtin_function_code_.emplace_back(std::move(read)).get();
}

Function* Registry::make_builtin(std::string_view signature, BuiltinBody body, Class* scope) {
  const FunctionCode* const code = builtin_code(signature, scope);
  if (code == nullptr) return nullptr;
  Function& function = make_function(*code, scope);
  function.body = body;
  if (vm_.probes.profiler != nullptr) vm_.probes.profiler->watch(function);
  return &function;
}

Function& Registry::make_builtin(const Builtin& row, Class* scope) {
  Function& function = *make_builtin(row.signature, checked_body(row), scope);
  function.row = &row;
  function.facts = row.facts;
  // The profiler must see each call.
  function.needs_no_frame = row.facts.is_pure() && scope == nullptr && !function.takes_references &&
                            function.fixed_count <= most_frameless_arguments && vm_.probes.profiler == nullptr;
  return function;
}

Function* Registry::find_function(std::string_view name, bool short_names) {
  name = without_leading_backslash(name);
  if (Function* function = functions_.find(name)) return function;
  if (Function* function = vm_.host.api != nullptr ? vm_.host.api->make_function(name) : nullptr) {
    functions_.set(function->name, function);
    return function;
  }
  if (is_disabled(vm_, name)) return nullptr;
  const Builtin* row = find_builtin(vm_, &Builtins::functions, name);
  const BuiltinAlias* alias = row == nullptr ? find_builtin(vm_, &Builtins::function_aliases, name) : nullptr;
  if (alias != nullptr && (short_names || !alias->is_short_name))
    row = find_builtin(vm_, &Builtins::functions, alias->target);
  if (row == nullptr) return nullptr;
  Function* function = alias != nullptr ? bind_alias(*row, *alias) : &make_builtin(*row);
  functions_.set(function->name, function);
  return function;
}

// A script that has not used a short name may declare it. So after a checkpoint, to use one is a declaration too.
Function* Registry::bind_alias(const Builtin& row, const BuiltinAlias& alias) {
  const bool is_provisional = alias.is_short_name && journal_ != nullptr;
  Function* fresh = nullptr;
  Function*& function = is_provisional ? journal_->short_function(&alias) : fresh;
  if (function == nullptr) function = &make_builtin(row);
  function->name = intern(alias.name);
  if (is_provisional) function->tenure = Tenure::Provisional;
  if (alias.is_short_name) note_use_of_short_name(concat(alias.name, "()"));
  return function;
}

void Registry::declare_function(const FunctionCode& code) {
  if (journal_ == nullptr) return void(add_function(make_function(code, nullptr)));
  journal_->note_declaration(code.name);
  Function& function = function_in_scope(vm_, code, nullptr);
  if (add_function(function)) function.tenure = Tenure::Provisional;
}

bool Registry::add_function(Function& function) {
  const Function* other = find_function(function.name);
  if (other == nullptr) {
    CodeUnit::keep(function.unit);
    functions_.set(function.name, &function);
    return true;
  }
  std::string message = concat("Cannot redeclare function ", function.name, "()");
  if (const std::string_view use = short_name_uses_.find(concat(function.name, "()")); !use.empty()) {
    message += concat(" (the name was bound to the built-in by its use in ", use, ")");
  } else if (!other->is_builtin()) {
    message += concat(" (previously declared in ", other->code->file->path, ":", other->code->line, ")");
  }
  const FunctionCode& code = *function.code;
  vm_.raise_at(level::compile_error, message, code.file ? SourcePosition{code.file->path, code.line} : vm_.position());
  return false;
}

Class& Registry::make_class(const ClassCode& code) {
  CodeUnit* const unit = code.file != nullptr ? code.file->unit : nullptr;
  const bool is_provisional = journal_ != nullptr && code.file != nullptr;
  const bool is_disposable = !is_provisional && unit != nullptr && code.is(modifier::is_anonymous);
  if (!is_disposable) CodeUnit::keep(unit);
  CodeUnit* const home = is_provisional ? &this->code().make_home(unit) : is_disposable ? unit : nullptr;
  Class& klass = make_class(code, home);
  klass.unit = is_disposable ? unit : nullptr;
  if (is_provisional) klass.tenure = Tenure::Dormant;  // until it has its name
  return klass;
}

Class& Registry::make_class(const ClassCode& code, CodeUnit* home) {
  Class& klass = *(home != nullptr ? home->classes : own_classes_).emplace_back(std::make_unique<Class>());
  klass.home = home;
  if (code.file != nullptr) charge(home, sizeof(Class) + bytes_to_list_one);
  klass.number = ++class_count_;
  klass.heap = &vm_.heap;
  klass.instances = &vm_.objects;
  klass.vm = &vm_;
  klass.code = &code;
  klass.name = code.name;
  klass.modifiers = code.modifiers;
  return klass;
}

Class& Registry::load_builtin_class(const BuiltinClass& entry) {
  // What is pending must not stop a class that an error message needs.
  PendingFailure pending = vm_.take_failure();
  ClassCode& code = *builtin_class_code_.emplace_back(std::make_unique<ClassCode>());
  Class& klass = link_builtin_class(vm_, entry, code);
  classes_.set(klass.name, &klass);
  ++class_changes_;
  hide_if_removed(vm_, klass);
  if (entry.role == ClassRole::Closure) closure_class = &klass;
  if (entry.role == ClassRole::Generator) generator_class = &klass;
  vm_.restore_failure(std::move(pending));
  return klass;
}

Class* Registry::find_loaded_class(std::string_view name) {
  if (Class* klass = added_class(name)) {
    CodeUnit::keep(klass->unit);
    if (journal_ != nullptr && (klass->tenure != Tenure::Lasting || journal_->is_alias(name)))
      ++journal_->provisional_reads;
    return klass;
  }
  if (Class* klass = vm_.host.api != nullptr ? vm_.host.api->load_class(name) : nullptr) return klass;
  if (const BuiltinClass* row = find_builtin(vm_, &Builtins::classes, name)) return &load_builtin_class(*row);
  const BuiltinAlias* alias = find_builtin(vm_, &Builtins::class_aliases, name);
  if (alias == nullptr || alias->is_short_name) return nullptr;
  classes_.set(alias->name, &builtin_class(alias->target));
  ++class_changes_;
  return classes_.find(name);
}

Class& Registry::builtin_class(std::string_view name) {
  Class*& recent = recent_builtins_[(name.size() + static_cast<unsigned char>(name.back())) % recent_builtins_.size()];
  if (recent != nullptr && same_bytes(recent->name, name)) return *recent;
  Class& klass = *find_loaded_class(name);
  if (klass.is_builtin()) recent = &klass;
  return klass;
}

Class* Registry::bind_short_name(const BuiltinAlias& alias) {
  Class& klass = builtin_class(alias.target);
  if (is_removed(vm_, klass)) return nullptr;
  classes_.set(alias.name, &klass);
  ++class_changes_;
  if (journal_ != nullptr) journal_->note_alias(alias.name);
  note_use_of_short_name(alias.name);
  return &klass;
}

Class* Registry::class_behind_short_name(std::string_view name) {
  const BuiltinAlias* alias = find_builtin(vm_, &Builtins::class_aliases, name);
  return alias != nullptr && classes_.find(name) == nullptr ? classes_.find(alias->target) : nullptr;
}

Class* Registry::find_class(std::string_view name, ClassLookup lookup) {
  name = without_leading_backslash(name);
  // One that is still being linked may be in the hands of another coroutine's autoloader, which autoloading waits for.
  if (Class* klass = find_loaded_class(name); klass != nullptr && !klass->has(Class::IsLinking)) {
    return klass->is(modifier::is_abstract) && is_removed(vm_, *klass) ? nullptr : klass;
  }
  if (lookup == ClassLookup::Loaded) return nullptr;
  const BuiltinAlias* alias =
      lookup == ClassLookup::ShortNames ? find_builtin(vm_, &Builtins::class_aliases, name) : nullptr;
  Class* loaded = alias != nullptr && uses_module_of(vm_, *alias) ? nullptr : autoload_class(vm_, name);
  if (loaded != nullptr || alias == nullptr || vm_.failed() || classes_.find(name) != nullptr) return loaded;
  return bind_short_name(*alias);
}

Class* Registry::require_class(std::string_view name) {
  Class* klass = find_class(name, ClassLookup::ShortNames);
  if (klass == nullptr && !vm_.failed()) vm_.throw_error("Class \"", name, "\" not found");
  return klass;
}

bool Registry::add_class(const String& name, Class& klass) {
  if (klass.unit != nullptr && name == klass.name) return disposable_classes_.emplace(klass.name, &klass).second;
  if (find_loaded_class(name) == nullptr) {
    const std::string_view key = keep_name(name);
    if (journal_ == nullptr) charge(bytes_to_list_one);
    if (journal_ != nullptr && name != klass.name) journal_->note_alias(key);
    if (klass.tenure == Tenure::Dormant) klass.tenure = Tenure::Provisional;
    classes_.set(key, &klass);
    ++class_changes_;
    return true;
  }
  if (const std::string_view use = short_name_uses_.find(name); !use.empty() && !klass.is_builtin()) {
    vm_.raise_at(level::compile_error,
                 concat("Cannot declare class ", name, ", because the name was bound to the built-in ",
                        classes_.find(name)->name, " by its use in ", use),
                 {klass.code->file->path, klass.code->line});
  }
  return false;
}

void Registry::remove_class(std::string_view name) {
  if (disposable_classes_.erase(name) != 0) return;
  if (Class* klass = classes_.find(name); klass != nullptr && klass->tenure == Tenure::Provisional)
    klass->tenure = Tenure::Dormant;
  classes_.set(keep_name(name), nullptr);
  if (journal_ == nullptr) refund(bytes_to_list_one);
  ++class_changes_;
}

void Registry::remove_function(std::string_view name) {
  if (functions_.erase(name) < lasting_.functions) --lasting_.functions;
}

void Registry::remove_constant(std::string_view name) {
  if (constants_.erase(constant_key(name)) < lasting_.constants) --lasting_.constants;
}

Class* Registry::added_class(std::string_view name) const {
  if (Class* klass = classes_.find(name); klass != nullptr || disposable_classes_.empty()) return klass;
  const auto found = disposable_classes_.find(name);
  return found != disposable_classes_.end() ? found->second : nullptr;
}

void Registry::forget_disposable_class(const Class& klass) { disposable_classes_.erase(klass.name); }

const Constant* Registry::find_constant(std::string_view name) {
  name = without_leading_backslash(name);
  const auto found = [this](const Constant* constant) {
    if (journal_ != nullptr && constant->tenure != Tenure::Lasting) ++journal_->provisional_reads;
    return constant;
  };
  if (const Constant* constant = constants_.find(name)) return found(constant);
  const std::string key = constant_key(name);
  if (const Constant* constant = constants_.find(key)) return found(constant);
  if (std::unique_ptr<Constant> made = vm_.host.api != nullptr ? vm_.host.api->make_constant(key) : nullptr) {
    // An enum's case that is newer than the checkpoint goes with the call, and so must its constant.
    if (journal_ != nullptr && made->value.is_object()) {
      const auto [kept_key, constant] = journal_->constant_named(key);
      *constant = {made->name, std::move(made->value), nullptr, nullptr, Tenure::Provisional};
      constants_.set(kept_key, constant);
      return found(constant);
    }
    constants_.set(intern(key), own_constants_.emplace_back(std::move(made)).get());
    return constants_.find(key);
  }
  const BuiltinConstant* row = find_builtin(vm_, &Builtins::constants, name);
  if (row == nullptr && key != name) row = find_builtin(vm_, &Builtins::constants, key);
  if (row == nullptr) return nullptr;
  Value value = row->compute != nullptr     ? row->compute(vm_)
                : row->type == Type::String ? Value(intern(row->text))
                : row->type == Type::Float  ? Value(std::bit_cast<double>(row->integer))
                : row->type == Type::Int    ? Value(row->integer)
                : row->type == Type::Null   ? Value(nullptr)
                                            : Value(row->type == Type::True);
  Constant& constant = *own_constants_.emplace_back(new Constant{intern(row->name), std::move(value), row});
  constants_.set(intern(key), &constant);
  return &constant;
}

bool Registry::add_constant(std::string_view name, Value value, const ConstantCode* code) {
  if (name == "__COMPILER_HALT_OFFSET__" || (!name.starts_with('\\') && find_constant(name) != nullptr)) return false;
  const std::string file(vm_.position().file);
  if (journal_ != nullptr) {
    journal_->note_declaration(name);
    const auto [key, constant] = journal_->constant_named(constant_key(name));
    *constant = {String(vm_.heap, name), std::move(value), nullptr, code, Tenure::Provisional, String(vm_.heap, file)};
    constants_.set(key, constant);
    return true;
  }
  Constant& constant = *own_constants_.emplace_back(
      new Constant{intern(name), std::move(value), nullptr, code, Tenure::Lasting, intern(file)});
  constants_.set(intern(constant_key(name)), &constant);
  charge(sizeof(Constant) + bytes_to_list_one);
  return true;
}

const CatalogName* Registry::find_standard_function(std::string_view name) const {
  const CatalogName* entry = find_standard_name(vm_, RowKind::Function, name);
  if (entry == nullptr || is_disabled(vm_, name)) return nullptr;
  if (auto* relied_on = vm_.states.find<BuiltinsReliedOn>()) relied_on->names.emplace(name);
  return entry;
}

}  // namespace minphp
