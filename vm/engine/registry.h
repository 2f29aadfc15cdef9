// The registry
//
// It maps the names of functions, classes and constants to their run-time forms, and owns those that last as long as
// the engine. It starts empty. A name that it lacks is looked up in the modules' constant tables, and a built-in gets
// its run-time form then, which is why making an engine costs next to nothing.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "lang/values/literal_pool.h"
#include "vm/engine/callable.h"
#include "vm/model/class.h"
#include "vm/model/tables.h"

namespace minphp {

class CodeStore;
class Journal;
struct Catalog;
struct CatalogName;
struct MethodCache;

struct Constant {
  String name;
  Value value;
  const BuiltinConstant* builtin = nullptr;
  const ConstantCode* code = nullptr;  // only if it has attributes
  Tenure tenure = Tenure::Lasting;
  String file = {};  // in which a script has defined it; null for a built-in
};

enum class ClassLookup : std::uint8_t {
  Loaded,      // as instanceof and catch do
  Autoload,    // as class_exists does
  ShortNames,  // as `new` does: after the autoloaders, a built-in's short name is bound
};

class Registry {
 public:
  Registry(Vm& vm, const Catalog& catalog);
  Registry(const Registry&) = delete;
  Registry& operator=(const Registry&) = delete;
  ~Registry();

  // Names may have a leading backslash. Each gives null, and no error, for an unknown one.
  Function* find_function(std::string_view name, bool short_names = false);
  Class* find_class(std::string_view name, ClassLookup lookup = ClassLookup::Autoload);
  const Constant* find_constant(std::string_view name);
  Class& builtin_class(std::string_view name);
  // With the Error "Class "X" not found".
  Class* require_class(std::string_view name);
  // The built-in class that a short name would stand for, if the name is free and that class is loaded.
  Class* class_behind_short_name(std::string_view name);

  // Each is false if the name is taken; only a function gives the fatal error for that itself.
  bool add_function(Function& function);
  bool add_class(const String& name, Class& klass);
  bool add_constant(std::string_view name, Value value, const ConstantCode* code = nullptr);
  void remove_class(std::string_view name);
  // Declares a function of a script's, with the fatal error if the name is taken.
  void declare_function(const FunctionCode& code);
  // For a reload.
  void set_function(Function& function) { functions_.set(function.name, &function); }
  void remove_function(std::string_view name);
  void remove_constant(std::string_view name);
  void note_included(std::string_view path);
  // One that has been added, though it may still be linking. This does not make a unit's class stay.
  [[nodiscard]] Class* added_class(std::string_view name) const;
  void forget_disposable_class(const Class& klass);

  // A run-time function for the code. It lives as long as the unit of its file or of its scope, or else as the engine.
  Function& make_function(const FunctionCode& code, Class* scope);
  Function& make_function(const FunctionCode& code, Class* scope, CodeUnit* owner);
  // A built-in function, from a signature as in a table. Null if it is malformed.
  Function* make_builtin(std::string_view signature, BuiltinBody body, Class* scope = nullptr);
  // The function for a row of a built-in table, which must outlive the engine.
  Function& make_builtin(const Builtin& row, Class* scope = nullptr);
  // Links and registers a class that is described as in a built-in table, which must outlive the engine.
  Class& load_builtin_class(const BuiltinClass& entry);
  Class& make_class(const ClassCode& code);
  Class& make_class(const ClassCode& code, CodeUnit* home);
  // A string that lives as long as the engine.
  String intern(std::string_view text);
  // Keeps a file with immortal literals for as long as the engine.
  const CompiledFile& retain(std::shared_ptr<const CompiledFile> file);
  [[nodiscard]] bool retains(const std::shared_ptr<const CompiledFile>& file) const;
  // The code that can be freed.
  CodeStore& code();
  [[nodiscard]] CodeStore* code_if_any() const { return code_.get(); }

  // Null until the engine has a checkpoint, and while it is paused for a reload, whose declarations are lasting.
  [[nodiscard]] Journal* journal() const { return journal_; }
  [[nodiscard]] Journal* journal_even_if_paused() const { return own_journal_.get(); }
  Journal& begin_journal();
  void pause_journal(bool is_paused) { journal_ = is_paused ? nullptr : own_journal_.get(); }
  // For the Journal, whose methods these are a part of.
  void commit_names();
  void undo_names();
  // It grows whenever a name comes to mean another class, or none.
  [[nodiscard]] std::size_t class_changes() const { return class_changes_; }

  // Counts code against the memory limit, until the unit is freed or else until the engine is.
  void charge(CodeUnit* unit, std::size_t bytes);
  void charge(std::size_t bytes);
  void refund(std::size_t bytes);
  void refund(CodeUnit* unit, std::size_t bytes);
  [[nodiscard]] std::size_t charged() const { return charged_; }

  // What has been declared or used so far, in order; a removed class is null. The modules list the other built-ins.
  [[nodiscard]] const CaselessMap<Function*>& functions() const { return functions_; }
  [[nodiscard]] const CaselessMap<Class*>& classes() const { return classes_; }
  // The anonymous classes that belong to units, which are not among those.
  [[nodiscard]] const std::map<std::string_view, Class*>& disposable_classes() const { return disposable_classes_; }
  [[nodiscard]] const NameMap<Constant*>& constants() const { return constants_; }
  [[nodiscard]] const Catalog& catalog() const { return catalog_; }
  // Every run-time function and class that belongs to no unit, named or not.
  [[nodiscard]] const std::vector<std::unique_ptr<Function>>& all_functions() const { return own_functions_; }
  [[nodiscard]] const std::vector<std::unique_ptr<Class>>& all_classes() const { return own_classes_; }

  // A function that every engine has and that this one has not disabled, or null. It does not load its module.
  [[nodiscard]] const CatalogName* find_standard_function(std::string_view name) const;

  // One for the whole engine, made on first use.
  MethodCache& method_cache() { return method_cache_ ? *method_cache_ : make_method_cache(); }
  void clear_method_cache();

  Class* closure_class = nullptr;  // these two are null until first used
  Class* generator_class = nullptr;
  bool has_false_objects = false;              // a class has been linked whose instances can count as false
  CodeUnit* owner_of_new_functions = nullptr;  // while a reload links classes on trial
  std::vector<Callable> autoloaders;
  NameMap<bool> included_files;  // real paths

 private:
  Class* find_loaded_class(std::string_view name);
  Class* bind_short_name(const BuiltinAlias& alias);
  MethodCache& make_method_cache();
  Function* bind_alias(const Builtin& row, const BuiltinAlias& alias);
  void note_use_of_short_name(std::string_view name);
  // For the key of a table.
  std::string_view keep_name(std::string_view name);
  CodeUnit* owner_for(const FunctionCode& code, Class* scope);
  const FunctionCode* builtin_code(std::string_view signature, const Class* scope);

  Vm& vm_;
  const Catalog& catalog_;
  LiteralPool names_;
  std::set<std::shared_ptr<const CompiledFile>> files_;
  std::vector<std::unique_ptr<FunctionCode>> builtin_function_code_;
  std::vector<std::unique_ptr<ClassCode>> builtin_class_code_;
  std::unique_ptr<CodeStore> code_;
  std::map<std::string_view, const FunctionCode*> code_for_user_classes_;  // by signature
  std::unique_ptr<Journal> own_journal_;
  Journal* journal_ = nullptr;
  std::unique_ptr<MethodCache> method_cache_;
  std::array<Class*, 16> recent_builtins_{};  // what builtin_class() has given
  std::vector<std::unique_ptr<Function>> own_functions_;
  std::vector<std::unique_ptr<Class>> own_classes_;
  std::vector<std::unique_ptr<Constant>> own_constants_;
  CaselessMap<Function*> functions_;
  CaselessMap<Class*> classes_;
  std::map<std::string_view, Class*> disposable_classes_;
  NameMap<Constant*> constants_;
  std::uint32_t class_count_ = 0;
  std::size_t charged_ = 0;
  CaselessMap<std::string_view> short_name_uses_;  // where each bound short name was first used
  std::size_t class_changes_ = 0;
  // How many entries of each table are from before the checkpoint, or as good as that.
  struct {
    std::size_t functions = 0;
    std::size_t classes = 0;
    std::size_t constants = 0;
    std::size_t included_files = 0;
    std::size_t short_name_uses = 0;
  } lasting_;
};

}  // namespace minphp
