// C++ classes that scripts can use.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "minphp/binding.h"

namespace minphp::api {
namespace detail {

struct ClassDescription {
  struct Method {
    std::string signature;
    std::shared_ptr<HostFunction> function;
    bool is_static = false;
  };
  struct Property {
    std::string name;
    std::shared_ptr<HostFunction> get;
    std::shared_ptr<HostFunction> set;  // null if it is read-only
  };

  std::string name;
  const void* type = nullptr;
  const void* base_type = nullptr;
  void* (*to_base)(void*) = nullptr;
  std::vector<std::string> interfaces;
  std::vector<Method> methods;
  std::vector<Property> properties;
};

// Gives the object that `new` has made its C++ instance.
Result<void> install(const Value& self, Instance instance);

}  // namespace detail

// Describes the class T, for Engine::define(). One description serves any number of engines, which share its callables.
// A signature is PHP's, as for functions; a name alone takes its types from C++.
template <typename T>
class Class {
 public:
  explicit Class(std::string name) {
    description_.name = std::move(name);
    description_.type = &detail::type_key<T>;
  }

  // Without a constructor, only the host makes instances. `parameters` is as between PHP's parentheses.
  template <typename... Parameters>
  Class& constructor(std::string_view parameters = {}) {
    const std::string list = parameters.empty() ? "" : std::string("(").append(parameters).append(")");
    return method("__construct" + list, [](const Value& self, Parameters... arguments) {
      const std::shared_ptr<T> owned = std::make_shared<T>(std::forward<Parameters>(arguments)...);
      return detail::install(self, {&detail::type_key<T>, owned.get(), owned, sizeof(T)});
    });
  }

  // A member function, or a callable whose first parameter is the object.
  template <typename Callable>
  Class& method(std::string signature, Callable callable) {
    description_.methods.push_back({std::move(signature), detail::bind<T>(std::move(callable)), false});
    return *this;
  }
  template <typename Callable>
  Class& static_method(std::string signature, Callable callable) {
    description_.methods.push_back({std::move(signature), detail::bind(std::move(callable)), true});
    return *this;
  }

  // A data member, which scripts may write unless it is const; or a getter, which makes it read-only.
  template <typename Member>
  Class& property(std::string name, Member member) {
    if constexpr (std::is_member_object_pointer_v<Member>) {
      using Field = std::remove_reference_t<decltype(std::declval<T&>().*member)>;
      if constexpr (!std::is_const_v<Field>) {
        static_assert(!std::is_pointer_v<Field> && !std::is_same_v<Field, std::string_view>,
                      "What a script writes here would dangle");
        return property(std::move(name), member, [member](T& self, Field value) { self.*member = std::move(value); });
      }
    }
    return readonly(std::move(name), member);
  }
  template <typename Getter, typename Setter>
  Class& property(std::string name, Getter get, Setter set) {
    readonly(std::move(name), std::move(get));
    description_.properties.back().set = detail::bind<T>(std::move(set));
    return *this;
  }
  // A data member or a getter.
  template <typename Getter>
  Class& readonly(std::string name, Getter get) {
    if constexpr (std::is_member_object_pointer_v<Getter>) {
      return readonly(std::move(name), [get](const T& self) -> const auto& { return self.*get; });
    } else {
      description_.properties.push_back({std::move(name), detail::bind<T>(std::move(get)), nullptr});
      return *this;
    }
  }

  // The engine must know Base first.
  template <typename Base>
  Class& extends() {
    description_.base_type = &detail::type_key<Base>;
    description_.to_base = [](void* self) -> void* { return static_cast<Base*>(static_cast<T*>(self)); };
    return *this;
  }
  // One of PHP's interfaces, such as "Countable".
  Class& implements(std::string interface) {
    description_.interfaces.push_back(std::move(interface));
    return *this;
  }

 private:
  friend class Engine;

  detail::ClassDescription description_;
};

// An object that the host has lent to a script. When the loan ends, whatever the script has kept of it throws Error.
class Loan {
 public:
  Loan() = default;
  Loan(Loan&& other) noexcept = default;
  Loan& operator=(Loan&& other) noexcept {
    revoke();
    object_ = std::move(other.object_);
    return *this;
  }
  ~Loan() { revoke(); }

  [[nodiscard]] const Value& value() const { return object_; }
  void revoke() noexcept;

 private:
  friend class Engine;
  explicit Loan(Value object) : object_(std::move(object)) {}

  Value object_;
};

template <>
struct Convert<Loan> {
  static Result<Value> to_php(Engine& /*engine*/, const Loan& loan) { return loan.value(); }
};

}  // namespace minphp::api
