// A host's functions, classes and constants, described once for any number of engines.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "minphp/class.h"

namespace minphp::api {
namespace detail {
class Definitions;
}

// Engine::define(api) takes the same short time however much the Api has, since a name gets its run-time form when a
// script first uses it. It also reports the first mistake in the description.
//
// An engine keeps the Api as it was then: to add to it later makes a copy. Any threads may give a const Api to their
// engines, and then all call the same callables.
class Api {
 public:
  // As Engine::define(), but functions of one name are overloads.
  template <typename Callable>
  Api& function(std::string_view signature, Callable callable) {
    return add_function(signature, detail::bind(std::move(callable)));
  }
  template <typename T>
  Api& add(const Class<T>& bound) {
    return add_class(bound.description_);
  }
  template <typename T>
  Api& add(const Enum<T>& bound) {
    return add_class(bound.description_);
  }
  // Null, a bool, a number, a string or an enum's value.
  template <typename T>
  Api& constant(std::string name, const T& value) {
    return add_constant({std::move(name), value});
  }
  // For stubs: describes the function or constant that was added last.
  Api& doc(std::string text);

  // A PHP file that declares all of it, for editors and static analysers.
  [[nodiscard]] Result<std::string> stubs() const;

 private:
  friend class Engine;

  detail::Definitions& edit();
  Api& add_function(std::string_view signature, std::shared_ptr<detail::HostFunction> function);
  Api& add_class(const detail::ClassDescription& description);
  Api& add_constant(detail::ConstantDescription constant);

  std::shared_ptr<detail::Definitions> definitions_;  // null while it is empty
};

}  // namespace minphp::api
