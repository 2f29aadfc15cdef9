// One engine's side of what its host has defined
//
// Bindings lists the Definitions that the engine has been given, and makes a name's run-time form when the registry
// first asks for it. It outlives the VM, whose functions and classes point into it, and so it holds no value of the
// VM's.
#pragma once

#include <list>
#include <unordered_set>

#include "embed/host_definitions.h"
#include "vm/engine/host_api.h"

namespace minphp::api::detail {

struct HostClass;
struct HostObject;

// What the host_data of a php::Function points to.
struct Binding {
  Link* link = nullptr;
  HostFunction* function = nullptr;
  int unwatched_calls = 0;                  // see Core::run_host_code
  std::vector<php::Function*> overloads{};  // in place of `function`
};

class Bindings final : public HostApi {
 public:
  explicit Bindings(Core& core);
  Bindings(const Bindings&) = delete;
  Bindings& operator=(const Bindings&) = delete;
  ~Bindings();

  static Bindings& of(Core& core) { return core.bindings != nullptr ? *core.bindings : make_for(core); }

  // host_bindings.cpp
  Result<void> define(Routine&& routine);
  Result<void> define(const ClassDescription& description);
  Result<void> define(const std::shared_ptr<const Definitions>& api);
  php::Function* make_function(std::string_view name) override;
  php::Class* load_class(std::string_view name) override;
  std::unique_ptr<Constant> make_constant(std::string_view key) override;
  void load_all() override;
  // The class or enum that stands for a C++ type, or null.
  HostClass* class_of(const void* type) { return type == recent_type_ ? recent_class_ : look_up(type); }

  // host_class.cpp
  // Says why the class would not link in this engine. `among` has its base.
  Result<void> check_class(const DefinedClass& defined, const Namespace& among);
  HostClass& load(const DefinedClass& defined);

  // host_function.cpp
  // The signature and body, as for a built-in's row, of a routine and its overloads. attach() completes the function.
  [[nodiscard]] std::pair<std::string, BuiltinBody> row_of(const Routine& first) const;
  void attach(php::Function& function, const Routine& first);
  // For one routine alone.
  php::Function& make_overload(const Routine& routine, php::Class* scope);

  // host_overloads.cpp
  php::Value operate(BinaryOperator operation, const php::Value& left, const php::Value& right) override;

  Link& link;
  Vm& vm;
  Namespace names;
  std::size_t class_generation = 0;          // it changes when classes are defined
  std::vector<std::string> other_constants;  // those of Engine::define_constant(), for stubs
  std::vector<std::pair<const void*, std::shared_ptr<void>>> data;
  // The objects for which it matters when the host drops its last shared_ptr; see host_class_crossings.cpp.
  std::unordered_set<HostObject*> watched;
  std::size_t watched_after_sweep = 0;

 private:
  static Bindings& make_for(Core& core);
  Definitions& own();
  HostClass* look_up(const void* type);
  Result<void> check_names(const Definitions& api);
  void announce(RowKind kind, std::string_view name);
  void attach_one(php::Function& function, const Routine& routine);

  Definitions* own_ = nullptr;  // one of names.sets
  std::list<Binding> bindings_;
  std::unordered_map<const void*, std::unique_ptr<HostClass>> classes_;
  const void* recent_type_ = nullptr;
  HostClass* recent_class_ = nullptr;
};

}  // namespace minphp::api::detail
