// Turns a C++ callable into a function that scripts can call, by its types. Hosts use it through Engine::define().
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "minphp/convert.h"

namespace minphp::api {

namespace detail {

// One call from a script. The slots are borrowed.
struct Invocation {
  Link* link;
  const Slot* self;
  const Slot* arguments;
};

// These raise the error in the script, and give a result for it to ignore. `self` is argument 0.
[[gnu::cold]] Slot raise_in_script(Link* link, const Error& error);
[[gnu::cold]] Slot refuse_argument(Link* link, std::size_t number, const Error& error);
// A count of the value for the engine to keep.
Slot share(Link* link, const Value& value);
// For a method that returns a reference: the object itself, if that is what it refers to.
Slot share_self(const Invocation& call, const void* type, const void* returned);

class HostFunction {
 public:
  virtual ~HostFunction() = default;
  // The result is the engine's to release.
  virtual Slot invoke(const Invocation& call) = 0;
  [[nodiscard]] virtual std::vector<std::string> parameter_types() const = 0;

  std::size_t arity = 0;  // without `self`
};

// Holds an argument for a parameter of type P while the call lasts.
template <typename P, typename T = std::remove_cvref_t<P>>
struct Argument {
  static_assert(!std::is_lvalue_reference_v<P> || std::is_const_v<std::remove_reference_t<P>>,
                "A script would not see what is written to this parameter: take it by value or const reference");
  Argument(const Slot& slot, Link* link) : held(Borrowed(slot, link).get().template as<T>()) {}
  T&& get() { return std::move(*held); }

  Result<T> held;
};

template <typename P, typename T>
  requires(std::is_lvalue_reference_v<P> && BoundClass<T>)
struct Argument<P, T> {
  Argument(const Slot& slot, Link* link) : held(instance_of(Borrowed(slot, link).get(), &type_key<T>)) {}
  T& get() { return *static_cast<T*>(*held); }

  Result<void*> held;
};

template <typename T>
Slot give(Link* link, T&& returned) {
  if constexpr (is_result<std::remove_cvref_t<T>>) {
    if (!returned) return raise_in_script(link, returned.error());
    if constexpr (std::is_void_v<decltype(*returned)>) {
      return {};
    } else {
      return give(link, std::move(*returned));
    }
  } else if constexpr (std::is_same_v<std::remove_cvref_t<T>, Value>) {
    const Slot& slot = Access::slot(returned);
    return Access::link(returned) == nullptr ? Slot{slot.payload, slot.tag} : share(link, returned);
  } else if constexpr (requires { returned.await_in(link); }) {
    return returned.await_in(link);
  } else {
    return give(link, to_php(link, std::forward<T>(returned)));
  }
}

template <typename Callable, bool has_self, typename Returned, typename... Parameters>
class BoundFunction final : public HostFunction {
 public:
  explicit BoundFunction(Callable callable) : callable_(std::move(callable)) {
    static_assert(!has_self || sizeof...(Parameters) > 0, "A method takes its object as its first parameter");
    arity = sizeof...(Parameters) - (has_self ? 1 : 0);
  }

  Slot invoke(const Invocation& call) override {
    if constexpr (!has_self && (Number<Parameters> && ...)) {
      return pass_numbers(call, std::index_sequence_for<Parameters...>());
    } else {
      return convert_and_call(call);
    }
  }

  [[nodiscard]] std::vector<std::string> parameter_types() const override {
    std::vector<std::string> types{type_of<Parameters>()...};
    if (has_self) types.erase(types.begin());
    return types;
  }

 private:
  template <typename P>
  static std::string type_of() {
    return php_type<std::remove_cvref_t<P>>();
  }

  template <std::size_t... index>
  [[gnu::always_inline]] Slot pass_numbers(const Invocation& call, std::index_sequence<index...> /*indices*/) {
    if (!(holds<Parameters>(call.arguments[index]) && ...)) return convert_and_call(call);
    return finish(call, number_in<Parameters>(call.arguments[index])...);
  }

  [[gnu::noinline]] Slot convert_and_call(const Invocation& call) { return read<Parameters...>(call); }

  // Converts one argument at a time, so that the first wrong one is the one reported.
  template <typename... Rest, typename... Ready>
  [[gnu::always_inline]] Slot read(const Invocation& call, Ready&... ready) {
    if constexpr (sizeof...(Rest) == 0) {
      return finish(call, ready.get()...);
    } else {
      return read_next<Rest...>(call, ready...);
    }
  }

  template <typename Next, typename... Rest, typename... Ready>
  [[gnu::always_inline]] Slot read_next(const Invocation& call, Ready&... ready) {
    constexpr std::size_t number = sizeof...(Ready) + (has_self ? 0 : 1);
    Argument<Next> argument(number == 0 ? *call.self : call.arguments[number - (number > 0 ? 1 : 0)], call.link);
    if (!argument.held) return refuse_argument(call.link, number, argument.held.error());
    return read<Rest...>(call, ready..., argument);
  }

  template <typename... Ready>
  [[gnu::always_inline]] Slot finish(const Invocation& call, Ready&&... ready) {
    if constexpr (std::is_void_v<Returned>) {
      std::invoke(callable_, std::forward<Ready>(ready)...);
      return {};
    } else if constexpr (Number<Returned>) {
      return slot_of(std::invoke(callable_, std::forward<Ready>(ready)...));
    } else if constexpr (std::is_lvalue_reference_v<Returned> && BoundClass<std::remove_reference_t<Returned>> &&
                         !std::is_const_v<std::remove_reference_t<Returned>>) {
      static_assert(has_self, "This reference could dangle: return a copy, a std::shared_ptr or a Loan's value");
      return share_self(call, &type_key<std::remove_cvref_t<Returned>>,
                        &std::invoke(callable_, std::forward<Ready>(ready)...));
    } else {
      return give(call.link, std::invoke(callable_, std::forward<Ready>(ready)...));
    }
  }

  Callable callable_;
};

template <typename Returned, typename... Parameters>
struct Shape {
  template <typename Callable, bool has_self>
  using Bound = BoundFunction<Callable, has_self, Returned, Parameters...>;
};

// Only declared: their return types describe the callable. `Self` stands for a member's class, which may be a base.
template <typename Self, typename R, typename... P>
Shape<R, P...> shape_of(R (*)(P...));
template <typename Self, typename R, typename C, typename... P>
Shape<R, Self&, P...> shape_of(R (C::*)(P...));
template <typename Self, typename R, typename C, typename... P>
Shape<R, const Self&, P...> shape_of(R (C::*)(P...) const);
template <typename R, typename C, typename... P>
Shape<R, P...> shape_of_call(R (C::*)(P...));
template <typename R, typename C, typename... P>
Shape<R, P...> shape_of_call(R (C::*)(P...) const);
template <typename Self, typename Lambda>
decltype(shape_of_call(&Lambda::operator())) shape_of(const Lambda&);

// A function, or with `Self` a method of that class. A lambda's parameters cannot be `auto`.
template <typename Self = void, typename Callable>
std::shared_ptr<HostFunction> bind(Callable callable) {
  using Bound = typename decltype(shape_of<Self>(callable))::template Bound<Callable, !std::is_void_v<Self>>;
  return std::shared_ptr<HostFunction>(static_cast<HostFunction*>(new Bound(std::move(callable))));
}

Result<Value> make_closure(Engine& engine, std::shared_ptr<HostFunction> function);

template <typename T>
inline constexpr bool is_std_function = false;
template <typename Signature>
inline constexpr bool is_std_function<std::function<Signature>> = true;

}  // namespace detail

// To PHP it is a Closure. From PHP it calls the script: its errors are thrown as Exception, unless it returns a Result.
template <typename Returned, typename... Parameters>
struct Convert<std::function<Returned(Parameters...)>> {
  using Type = std::function<Returned(Parameters...)>;
  static constexpr std::string_view php_type = "callable";

  static Result<Value> to_php(Engine& engine, Type function) {
    if (!function) return Value();
    return detail::make_closure(engine, detail::bind(std::move(function)));
  }
  static Result<Type> from_php(const Value& value) {
    return Type([function = *value.as<Function>()](Parameters... arguments) -> Returned {
      if constexpr (detail::is_result<Returned>) {
        return function.template call<decltype(*std::declval<Returned>())>(std::forward<Parameters>(arguments)...);
      } else {
        return *function.template call<Returned>(std::forward<Parameters>(arguments)...);
      }
    });
  }
};

}  // namespace minphp::api
