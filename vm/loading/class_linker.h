// The work of linking one class. Its first error is fatal and silences the rest, so most steps do not stop for one.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "vm/engine/vm.h"
#include "vm/loading/variance.h"

namespace minphp {

// What a declaration's `extends`, `use` and `implements` lead to.
struct Ancestry {
  bool operator==(const Ancestry&) const = default;

  Class* parent = nullptr;
  std::vector<Class*> traits;
  std::vector<Class*> interfaces;
};

// This can autoload. After a failure it is incomplete.
Ancestry load_ancestry(Vm& vm, const ClassCode& code);

class ClassLinker {
 public:
  // `klass` has nothing yet but its declaration.
  ClassLinker(Vm& vm, Class& klass, const Ancestry& ancestry);

  // linker.cpp
  [[nodiscard]] Class& klass() const { return class_; }
  [[nodiscard]] const Variance& variance() const { return variance_; }
  void add_method(Function& method);
  void link();
  [[nodiscard]] bool has_open_checks() const { return !open_checks_.empty(); }
  // Loads the classes that the checks of types were missing, and finishes those. A subclass that one of them declares
  // calls this again, since no class can be used before its ancestors have passed.
  void close_checks();

  // The warnings and deprecations of the declaration. They are raised at once too, unless it `is_quiet`.
  std::vector<Diagnostic> notices;
  bool is_quiet = false;

 private:
  void notify(int level, std::string message, const SourcePosition& position);
  template <typename... Pieces>
  void fail_at(const CompiledFile* file, std::uint32_t line, const Pieces&... message) {
    vm_.raise_at(level::compile_error, concat(message...),
                 file != nullptr ? SourcePosition{file->path, line} : vm_.position());
  }
  template <typename... Pieces>
  void fail(const Pieces&... message) {
    fail_at(code_.file, code_.line, message...);
  }
  [[nodiscard]] std::string_view name() const { return class_.display_name(); }
  // "Class", "Interface" and so on.
  [[nodiscard]] std::string capital_kind() const;

  // linker.cpp
  Property& add_property(const PropertyCode& code);
  void add_constant(const ConstantCode& code);
  void add_enum_members();
  void find_magic_methods();
  void tell_ancestors();
  // `check` is asked again, with `is_final`, if it was missing a class.
  void run_check(const std::function<Verdict(bool is_final)>& check);

  // traits.cpp
  Class* used_trait(const String& trait_name);
  bool resolve_trait_rules();
  void use_trait_methods(bool abstract_ones);
  void use_trait_method(Function& method, const String& as_name, std::uint32_t modifiers);
  void use_trait_constants(Class& trait);
  void use_trait_properties(Class& trait);
  [[nodiscard]] std::string_view first_definer(const Class& trait,
                                               const std::function<bool(const Class&)>& defines) const;
  bool have_same_value(const Initializer& first, const Initializer& second);

  // inheritance.cpp
  void inherit_from(Class& ancestor);
  void inherit_constant(ClassConstant& inherited, std::string_view constant_name);
  void inherit_property(const Property& inherited);
  void check_property_access(const Property& own, const Property& inherited);
  void check_property_type(const Property& own, const Property& inherited);
  void check_set_type(const Property& own, const Function& hook);
  void inherit_hook(Function*& own, Function* inherited, const Property& property);
  void check_override(Function& method, Function& overridden, bool checks_access = true);
  void check_signature(const Function& method, const Function& overridden);
  void assign_slots();

  // class_checks.cpp
  void check_parent();
  void implement_interfaces();
  void check_builtin_interface(const Class& interface);
  void check_abstract_methods();
  void check_hooks(const Property& property);
  void check_enum();
  void check_override_attributes();

  Vm& vm_;
  const ClassCode& code_;
  Class& class_;
  Variance variance_;
  std::vector<Class*> declared_interfaces_;
  std::vector<Class*> rule_traits_;  // one for each of the declaration's trait rules
  std::vector<std::pair<const Function*, const Class*>> trait_methods_;
  std::vector<const void*> overriders_;  // the methods and properties that have met what they override
  std::vector<std::function<Verdict(bool)>> open_checks_;
  std::size_t closed_count_ = 0;
};

}  // namespace minphp
