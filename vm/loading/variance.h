// Whether a member's types let it stand in for the one that it overrides.
#pragma once

#include <string>
#include <vector>

#include "vm/model/class.h"

namespace minphp {

// Unknown means that a class which would decide it is not loaded.
enum class Verdict : std::uint8_t { Yes, Unknown, No };

class Variance {
 public:
  // While it lives, a class that is still loading its ancestors is known by its declaration.
  class Pending {
   public:
    Pending(Vm& vm, const ClassCode& code);
    Pending(const Pending&) = delete;
    Pending& operator=(const Pending&) = delete;
    ~Pending();

    // An ancestor has failed to load. That is fatal if another class has passed a check thanks to this declaration.
    void abandon() const;

   private:
    Vm& vm_;
    const ClassCode& code_;
  };
  // A type with the class in which it stands.
  struct Scoped {
    const TypeDeclaration& type;
    const Class& scope;
  };

  // A class that a check has looked at.
  struct Reliance {
    String name;
    const ClassCode* code;
  };

  explicit Variance(Vm& vm) : vm_(vm) {}

  Verdict is_subtype(Scoped lower, Scoped upper);
  Verdict accepts_parameters(const Function& method, const Function& overridden, const Class& overridden_scope);

  // Only after a checkpoint.
  [[nodiscard]] const std::vector<Reliance>& reliances() const { return reliances_; }
  // Whether those of an earlier link still mean the same, so that its checks hold.
  Verdict confirm(std::span<const Reliance> reliances);

  // Autoloads what the checks so far have missed. An autoloader may come back here, and then it loads the rest.
  void load_missing(const Class& linked);
  [[nodiscard]] const std::vector<String>& missing() const { return missing_; }
  [[nodiscard]] std::string_view first_missing() const { return missing_.empty() ? "" : missing_.front().view(); }
  void forget_missing() { missing_.clear(); }

 private:
  Verdict is_subclass(const String& name, const String& ancestor);
  Verdict descends_from(const String& name, const String& ancestor, int depth);
  Verdict is_intersection_within(const TypeDeclaration::Intersection& names, const Class& scope, Scoped upper);
  [[nodiscard]] const Class* loaded(const String& name) const;
  [[nodiscard]] const ClassCode* pending(const String& name) const;
  // Of the class that is loaded or pending, or else null.
  [[nodiscard]] const ClassCode* code_of(const String& name) const;
  Verdict require(const String& name);

  Vm& vm_;
  std::vector<String> missing_;
  std::vector<Reliance> reliances_;
  std::size_t loaded_count_ = 0;  // of `missing_`
  bool has_loaded_all_ = false;
};

// "A::f(int $x = 1): void", as the errors show it. `scope` is the class that `self` means.
std::string signature_text(const Function& function, const Class& scope);

}  // namespace minphp
