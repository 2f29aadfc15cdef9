// C++ classes and enums that scripts can use.
#pragma once

#include <compare>
#include <concepts>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "minphp/binding.h"
#include "minphp/holdings.h"

namespace minphp::api {
namespace detail {

// A constant whose value belongs to no engine.
struct ConstantDescription {
  template <typename T>
  ConstantDescription(std::string given_name, const T& value) : name(std::move(given_name)) {
    if constexpr (std::is_enum_v<T>) {
      take_integer(static_cast<std::underlying_type_t<T>>(value));
      enumeration = &type_key<T>;
    } else if constexpr (Number<T>) {
      number = slot_of(value);
    } else if constexpr (std::is_integral_v<T>) {
      take_integer(value);
    } else if constexpr (!std::is_null_pointer_v<T>) {
      static_assert(std::is_convertible_v<T, std::string_view>, "A constant is null, a bool, number, string or enum");
      text = std::string_view(value);
    }
  }
  template <typename T>
  void take_integer(T integer) {
    number = slot_of(static_cast<std::int64_t>(integer));
    is_too_large = std::is_unsigned_v<T> && number.payload < 0;
  }

  std::string name;
  Slot number;  // or null, or a bool
  std::optional<std::string> text;
  const void* enumeration = nullptr;
  bool is_too_large = false;
  std::string doc;
};

// Makes an instance that the script owns.
template <typename T, typename... Arguments>
Instance make_instance(Arguments&&... arguments) {
  std::shared_ptr<T> owned;
  // Before version 16, Clang makes an aggregate only with braces.
  if constexpr (std::is_aggregate_v<T> && !std::is_constructible_v<T, Arguments...>) {
    owned = std::make_shared<T>(T{std::forward<Arguments>(arguments)...});
  } else {
    owned = std::make_shared<T>(std::forward<Arguments>(arguments)...);
  }
  T* const pointer = owned.get();
  return {&type_key<T>, pointer, std::move(owned), sizeof(T)};
}
template <typename T>
Instance copy_instance(const void* original) {
  return make_instance<T>(*static_cast<const T*>(original));
}

// A data member that is a number, which is read and written without a call of its getter or setter.
class NumberField {
 public:
  virtual ~NumberField() = default;
  [[nodiscard]] virtual Slot get(const void* instance) const = 0;
  // False, with nothing done, if the value needs converting or the member is const.
  virtual bool set(void* instance, const Slot& value) const = 0;
};

template <typename T, typename Member, typename Field>
class NumberFieldOf final : public NumberField {
 public:
  explicit NumberFieldOf(Member member) : member_(member) {}
  [[nodiscard]] Slot get(const void* instance) const override {
    return slot_of(static_cast<const T*>(instance)->*member_);
  }
  bool set([[maybe_unused]] void* instance, [[maybe_unused]] const Slot& value) const override {
    if constexpr (!std::is_const_v<Field>) {
      if (!holds<Field>(value)) return false;
      static_cast<T*>(instance)->*member_ = number_in<Field>(value);
    }
    return !std::is_const_v<Field>;
  }

 private:
  Member member_;
};

struct ClassDescription {
  struct Method {
    std::string signature;  // or an operator's symbol
    std::shared_ptr<HostFunction> function;
    bool is_static = false;
    std::string doc = {};
  };
  struct Property {
    std::string name;
    std::shared_ptr<HostFunction> get = nullptr;  // null for an inner object
    std::shared_ptr<HostFunction> set = nullptr;  // null if it is read-only
    std::shared_ptr<const NumberField> number = nullptr;
    // For a data member of a bound class, which scripts use where it lies: an inner object.
    std::function<Instance(void* outer)> locate = nullptr;
    const void* inner_type = nullptr;
    Instance (*copy_inner)(const void*) = nullptr;
    std::string doc = {};
  };
  // What doc() describes.
  enum class Last : std::uint8_t { Class, Method, Property, Constant, Operator };

  void document(std::string text);

  std::string name;
  std::string doc;
  const void* type = nullptr;
  bool is_enum = false;  // whose cases are the constants
  const void* base_type = nullptr;
  void* (*to_base)(void*) = nullptr;
  void* (*from_base)(void*) = nullptr;  // gives null for an instance of another class; only for a polymorphic base
  std::vector<std::string> interfaces;
  std::vector<Method> methods;
  std::vector<Method> operators;
  std::vector<Property> properties;
  std::vector<ConstantDescription> constants;
  Instance (*copy)(const void*) = nullptr;
  int (*compare)(const void*, const void*) = nullptr;  // 1 if the two have no order
  std::vector<std::function<void(const void*, Holdings&)>> holders;
  std::function<std::size_t(const void*)> measure;
  Last last = Last::Class;
};

// As the first parameter of a constructor: the object that `new` has made.
struct NewObject {
  // Raises an error in the script if the object has an instance already.
  void install(Instance&& instance) const;

  const Slot& slot;
  Link* link;
};

template <typename P>
struct Argument<P, NewObject> {
  Argument(const Slot& slot, Link* link) : object{slot, link} {}
  [[nodiscard]] static bool is_ready() { return true; }
  [[nodiscard]] static Error error() { return {}; }
  [[nodiscard]] const NewObject& get() const { return object; }

  NewObject object;
};

template <typename T>
int compare_instances(const void* first, const void* second) {
  const T& left = *static_cast<const T*>(first);
  const T& right = *static_cast<const T*>(second);
  if constexpr (requires { left < right; }) {
    if (left < right) return -1;
  }
  if constexpr (requires { left == right; }) {
    return left == right ? 0 : 1;
  } else {
    return right < left ? 1 : 0;
  }
}

}  // namespace detail

// Describes the class T, for Engine::define() or Api::add(). One description serves any number of engines, which share
// its callables. A signature is PHP's, as for functions; a name alone takes its types from C++. Methods of one name,
// and constructors, are overloads.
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
    return method("__construct" + list, [](detail::NewObject self, Parameters... arguments) {
      self.install(detail::make_instance<T>(std::forward<Parameters>(arguments)...));
    });
  }

  // A member function, or a callable whose first parameter is the object.
  template <typename Callable>
  Class& method(std::string signature, Callable callable) {
    description_.methods.push_back({std::move(signature), detail::bind<T>(std::move(callable)), false});
    return added(Last::Method);
  }
  template <typename Callable>
  Class& static_method(std::string signature, Callable callable) {
    description_.methods.push_back({std::move(signature), detail::bind(std::move(callable)), true});
    return added(Last::Method);
  }

  // A data member, which scripts may write unless it is const; or a getter, which makes it read-only. A member of a
  // bound class is not copied when it is read, so `$unit->position->x = 5` changes the unit.
  template <typename Member>
  Class& property(std::string name, Member member) {
    if constexpr (!std::is_member_object_pointer_v<Member>) {
      return readonly(std::move(name), std::move(member));
    } else if constexpr (std::is_const_v<Field<Member>>) {
      return readonly(std::move(name), member);
    } else {
      using Type = Field<Member>;
      static_assert(!std::is_pointer_v<Type> && !std::is_same_v<Type, std::string_view>,
                    "What a script writes here would dangle");
      if constexpr (detail::BoundClass<Type>) {
        inner(std::move(name), member, false);
      } else {
        readonly(std::move(name), member);
      }
      if constexpr (!detail::BoundClass<Type> || std::is_copy_constructible_v<Type>) {
        description_.properties.back().set =
            detail::bind<T>([member](T& self, Type value) { self.*member = std::move(value); });
      }
      return *this;
    }
  }
  template <typename Getter, typename Setter>
  Class& property(std::string name, Getter get, Setter set) {
    readonly(std::move(name), std::move(get));
    description_.properties.back().set = detail::bind<T>(std::move(set));
    description_.properties.back().number = nullptr;
    return *this;
  }
  // A data member or a getter.
  template <typename Getter>
  Class& readonly(std::string name, Getter get) {
    if constexpr (std::is_member_object_pointer_v<Getter>) {
      using Type = std::remove_const_t<Field<Getter>>;
      if constexpr (detail::holds_values<Type>()) holds(get);
      if constexpr (detail::BoundClass<Type> && !std::is_copy_constructible_v<Type>) {
        return inner(std::move(name), get, true);
      } else {
        readonly(std::move(name), [get](const T& self) -> const auto& { return self.*get; });
        if constexpr (detail::Number<Type>)
          description_.properties.back().number =
              std::make_shared<detail::NumberFieldOf<T, Getter, Field<Getter>>>(get);
        return *this;
      }
    } else {
      description_.properties.push_back({std::move(name), detail::bind<T>(std::move(get))});
      return added(Last::Property);
    }
  }

  // Null, a bool, a number, a string or an enum's value.
  template <typename Constant>
  Class& constant(std::string name, const Constant& value) {
    description_.constants.emplace_back(std::move(name), value);
    return added(Last::Constant);
  }

  // The engine must know Base first.
  template <typename Base>
  Class& extends() {
    static_assert(std::is_base_of_v<Base, T>, "This is not a base of the class");
    description_.base_type = &detail::type_key<Base>;
    description_.to_base = [](void* self) -> void* { return static_cast<Base*>(static_cast<T*>(self)); };
#ifdef __cpp_rtti
    if constexpr (std::is_polymorphic_v<Base>) {
      description_.from_base = [](void* base) -> void* { return dynamic_cast<T*>(static_cast<Base*>(base)); };
    }
#endif
    return *this;
  }
  // One of PHP's interfaces, such as "Countable".
  Class& implements(std::string interface) {
    description_.interfaces.push_back(std::move(interface));
    return *this;
  }

  // `clone` uses the copy constructor, and the script owns the copy.
  Class& cloneable() {
    description_.copy = detail::copy_instance<T>;
    return *this;
  }
  // `==`, `<`, `<=>`, sort() and their like use the operators of C++: `==`, `<` or both.
  Class& comparable() {
    description_.compare = detail::compare_instances<T>;
    return *this;
  }
  // One of + - * / % ** << >> & | ^. The callable takes the left and the right operand, of which one is a T. There may
  // be several for a symbol. PHP takes `-$x` to be `$x * -1`.
  template <typename Callable>
  Class& operation(std::string symbol, Callable callable) {
    description_.operators.push_back({std::move(symbol), detail::bind<T, false>(std::move(callable))});
    return added(Last::Operator);
  }

  // Lets the collector free a cycle through what an instance holds: a data member, or whatever
  // `(const T&, Holdings& show)` shows. That must only look, and is not needed for a member that is a property.
  template <typename Held>
  Class& holds(Held held) {
    description_.holders.emplace_back([held](const void* self, Holdings& show) {
      if constexpr (std::is_member_object_pointer_v<Held>) {
        show(static_cast<const T*>(self)->*held);
      } else {
        held(*static_cast<const T*>(self), show);
      }
    });
    return *this;
  }
  // The bytes that an instance owns beyond sizeof(T), which count against the memory limit. It is asked again after
  // each call that may have changed the instance.
  template <typename Measure>
  Class& memory(Measure measure) {
    description_.measure = [measure](const void* self) -> std::size_t {
      return std::invoke(measure, *static_cast<const T*>(self));
    };
    return *this;
  }

  // For stubs: describes the member that was added last, or else the class.
  Class& doc(std::string text) {
    description_.document(std::move(text));
    return *this;
  }

 private:
  friend class Api;
  friend class Engine;
  using Last = detail::ClassDescription::Last;
  template <typename Member>
  using Field = std::remove_reference_t<decltype(std::declval<T&>().*std::declval<Member>())>;

  Class& added(Last last) {
    description_.last = last;
    return *this;
  }
  template <typename Member>
  Class& inner(std::string name, Member member, bool is_const) {
    using Type = std::remove_const_t<Field<Member>>;
    detail::ClassDescription::Property property{std::move(name)};
    property.inner_type = &detail::type_key<Type>;
    property.locate = [member, is_const](void* self) -> detail::Instance {
      Type* const pointer = const_cast<Type*>(std::addressof(static_cast<T*>(self)->*member));
      return {&detail::type_key<Type>, pointer, nullptr, 0, is_const};
    };
    if constexpr (std::is_copy_constructible_v<Type>) property.copy_inner = detail::copy_instance<Type>;
    description_.properties.push_back(std::move(property));
    return added(Last::Property);
  }

  detail::ClassDescription description_;
};

// Describes the C++ enum T as a PHP enum that is backed by its numbers. In an engine that has it, a T is a case.
template <typename T>
  requires std::is_enum_v<T>
class Enum {
 public:
  explicit Enum(std::string name) {
    description_.name = std::move(name);
    description_.type = &detail::type_key<T>;
    description_.is_enum = true;
  }

  // A second name for a value becomes a constant that stands for the first.
  Enum& value(std::string name, T item) {
    description_.constants.emplace_back(std::move(name), item);
    description_.last = detail::ClassDescription::Last::Constant;
    return *this;
  }
  // For stubs: describes the case that was added last, or else the enum.
  Enum& doc(std::string text) {
    description_.document(std::move(text));
    return *this;
  }

 private:
  friend class Api;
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
  void revoke() noexcept {
    if (!object_.is_null()) take_back();
  }

 private:
  friend class Engine;
  explicit Loan(Value object) : object_(std::move(object)) {}
  void take_back() noexcept;

  Value object_;
};

template <>
struct Convert<Loan> {
  static Result<Value> to_php(Engine& /*engine*/, const Loan& loan) {
    if (loan.value().is_null()) return detail::loan_has_ended();
    return loan.value();
  }
};

}  // namespace minphp::api
