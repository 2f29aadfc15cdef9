// What a host has defined, apart from any engine
//
// An Api is one set of Definitions, which engines share and never change. Each engine has one more, for what is defined
// on it directly. All that can be checked without an engine is checked as it is added.
#pragma once

#include <atomic>
#include <mutex>
#include <unordered_map>

#include "embed/host_signature.h"
#include "vm/engine/catalog.h"

namespace minphp::api::detail {

// A class or an enum.
struct DefinedClass {
  static Result<std::shared_ptr<const DefinedClass>> make(const ClassDescription& description);

  ClassDescription description;
  RoutineTable methods;
  std::vector<std::pair<BinaryOperator, Routine>> operators;
};

class Definitions {
 public:
  Definitions() = default;
  Definitions(const Definitions& other);
  Definitions& operator=(const Definitions&) = delete;

  // The caller has made sure that the name, and a class's C++ type, are free.
  void add_class(std::shared_ptr<const DefinedClass> defined);
  void add_constant(ConstantDescription constant);

  // Whether one of this kind has the name. A constant's is given as constant_key() does.
  [[nodiscard]] bool has(RowKind kind, std::string_view name) const;
  template <typename Visit>
  void for_each_name(Visit visit) const {
    for (const auto& entry : functions.names()) visit(RowKind::Function, entry.name);
    for (const auto& entry : classes) visit(RowKind::Class, entry.name);
    for (const auto& entry : constants) visit(RowKind::Constant, entry.name);
  }
  // Those of its names that the catalog has too. Only the first call looks, and the definitions must then not change.
  [[nodiscard]] const std::vector<std::pair<RowKind, std::string_view>>& builtin_names(const Catalog& catalog) const;
  [[nodiscard]] bool is_frozen() const { return is_frozen_; }

  RoutineTable functions;
  CaselessMap<const DefinedClass*> classes;
  std::unordered_map<const void*, std::shared_ptr<const DefinedClass>> classes_by_type;
  NameMap<ConstantDescription*> constants;

  // For an Api.
  Failure mistake;                                      // the first
  std::optional<RowKind> last_added;                    // what Api::doc() describes
  mutable std::atomic<bool> fits_every_engine = false;  // its classes have passed, and need only what all engines have

 private:
  std::deque<std::pair<std::string, ConstantDescription>> keyed_constants_;
  mutable std::once_flag looked_;
  mutable std::vector<std::pair<RowKind, std::string_view>> builtin_names_;
  mutable std::atomic<bool> is_frozen_ = false;
};

// All the sets of definitions that one engine has. Their names are distinct.
class Namespace {
 public:
  [[nodiscard]] const Routine* find_function(std::string_view name) const;
  [[nodiscard]] const DefinedClass* find_class(std::string_view name) const;
  [[nodiscard]] const DefinedClass* class_of(const void* type) const;
  [[nodiscard]] const ConstantDescription* find_constant(std::string_view key) const;

  // The type as PHP writes it, with the name of its class or enum if that is bound.
  [[nodiscard]] std::string spell(const TypeName& type) const;
  [[nodiscard]] std::string type_of(const ClassDescription::Property& property) const;
  [[nodiscard]] std::string type_of(const ConstantDescription& constant) const;
  // As PHP source, which the reader of built-in tables also understands.
  [[nodiscard]] std::string source_of(const ConstantDescription& constant) const;
  // The first name that the enum has for the number, or null.
  static const ConstantDescription* case_for(const ClassDescription& enumeration, std::int64_t number);

  std::vector<std::shared_ptr<const Definitions>> sets;
};

// The name with its namespace in lower case.
std::string constant_key(std::string_view name);
Result<void> check_constant(const ConstantDescription& constant);
Failure bound_twice(const ClassDescription& description, const DefinedClass& earlier);

}  // namespace minphp::api::detail
