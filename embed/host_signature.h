// A host's signatures
//
// A signature is checked against its C++ callable when it is defined, which needs no engine, and is read again when an
// engine gives the function its run-time form. The reader of the built-in tables trusts its text and knows only the
// simplest defaults. So a host's text is read here, and any other default goes through the PHP compiler.
#pragma once

#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "embed/core.h"

namespace minphp::api::detail {

// The parts of a signature. It borrows their text.
struct Signature {
  // False if it is malformed.
  bool read(std::string_view text);

  std::uint32_t modifiers = 0;
  std::string_view name;
  bool has_list = false;  // or else it is only a name
  std::string_view list;  // between the parentheses
  absl::InlinedVector<ParameterText, 6> parameters;
  std::string_view result;
};

// A host's function or method.
struct Routine {
  // Fills in the rest from `signature` and `function`, or says why those do not fit.
  Result<void> check(bool is_method);
  [[nodiscard]] Signature parts() const;
  [[nodiscard]] std::string_view name() const { return std::string_view(signature).substr(name_start, name_size); }
  // The compiled default of a parameter, or null where the built-in reader's will do.
  [[nodiscard]] const Initializer* compiled_default(const Signature& parts, std::size_t position) const;

  std::string signature;
  std::shared_ptr<HostFunction> function;
  const Prototype* prototype = nullptr;
  // Only some have these.
  struct Extras {
    Prototype prototype;                           // if the function has none
    std::shared_ptr<const CompiledFile> defaults;  // its only function has the same parameters
    std::string doc;
  };
  std::shared_ptr<Extras> extras = nullptr;
  Routine* next = nullptr;  // the next overload
  std::uint32_t name_start = 0;
  std::uint32_t name_size = 0;
  bool is_static = false;
  bool is_variadic = false;
};

// Routines by name, in the order in which they came. Adding one moves no other.
class RoutineTable {
 public:
  RoutineTable() = default;
  RoutineTable(const RoutineTable& other);
  RoutineTable& operator=(const RoutineTable&) = delete;

  // The first overload, or null.
  [[nodiscard]] const Routine* find(std::string_view name) const { return by_name_.find(name); }
  // `routine` has been checked, and its name is new.
  void add_first(Routine&& routine);
  // Refuses an overload that a call could not tell from an earlier one. `owner` goes before the name in the message.
  Result<void> add(Routine&& routine, std::string_view owner = {});
  void document_last(std::string text);

  [[nodiscard]] const CaselessMap<Routine*>& names() const { return by_name_; }

 private:
  std::deque<Routine> all_;
  CaselessMap<Routine*> by_name_;
};

// A label, or several joined by backslashes.
bool is_qualified_name(std::string_view name);

}  // namespace minphp::api::detail
