// What a host has defined for its scripts
//
// Like a built-in, a host's function, class or constant is only a description until a script names it. The registry
// then asks for it here, before it looks at the modules, so that a host can stand in for a function that it has
// removed.
#pragma once

#include <memory>
#include <string_view>

#include "grammar/operators.h"
#include "lang/values/value.h"

namespace minphp {

class Class;
struct Constant;
struct Function;

class HostApi {
 public:
  // These give null for a name that is not the host's, and run no PHP code. The caller registers the function or the
  // constant; a class registers itself. `key` has its namespace in lower case.
  virtual Function* make_function(std::string_view name) = 0;
  virtual Class* load_class(std::string_view name) = 0;
  virtual std::unique_ptr<Constant> make_constant(std::string_view key) = 0;
  // For what lists the declared names: has the registry load them all.
  virtual void load_all() = 0;

  // Arithmetic of which an operand is an object. Undefined if no class of the host's takes these operands.
  virtual Value operate(BinaryOperator operation, const Value& left, const Value& right) = 0;

 protected:
  ~HostApi() = default;
};

}  // namespace minphp
