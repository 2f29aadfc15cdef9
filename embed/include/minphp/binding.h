// Turns a C++ callable into a function that scripts can call, by its types. Hosts use it through Engine::define(), Api
// and Class.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "minphp/convert.h"

namespace minphp::api {

// As a parameter of a host function: what Engine::set_data() has given the calling engine. Scripts do not pass it.
template <typename T>
class Data {
 public:
  explicit Data(std::shared_ptr<T> data) : data_(std::move(data)) {}

  T& operator*() const { return *data_; }
  T* operator->() const { return data_.get(); }

 private:
  std::shared_ptr<T> data_;
};

namespace detail {

// One call from a script. The slots are borrowed.
struct Invocation {
  Link* link;
  const Slot* self;
  const Slot* arguments;
  const char* subject = nullptr;  // what errors call the argument of a call that has no frame, as a setter's
};

// These raise the error in the script, and give a result for it to ignore. `self` is argument 0.
[[gnu::cold]] Slot raise_in_script(Link* link, const Error& error);
[[gnu::cold]] Slot refuse_argument(Link* link, std::size_t number, const Error& error);
[[gnu::cold]] Slot refuse(const Invocation& call, std::size_t number, const Error& error);
// A count of the value for the engine to keep.
Slot share(Link* link, const Value& value);
Slot share_text(Link* link, std::string_view text);
// For a method that returns a reference: the object itself, if that is what it refers to.
Slot share_self(const Invocation& call, const void* type, const void* returned);

// The quick form of instance_of(), for an argument. `pointer` is null if that would give an error.
struct Reached {
  void* pointer;
  bool needs_review;  // the call may change the instance's size
};
Reached reach(const Slot& slot, const void* type, bool changes) noexcept;
// After a call that was given the object: measures it again, and lets go of it unless the host has kept it.
void review(const Slot& slot);
Result<std::shared_ptr<void>> data_of(Link* link, const void* type);

// What PHP calls a C++ type. Each engine has its own name for a bound class or enum, which `text` only stands in for.
struct TypeName {
  std::string text;
  const void* bound = nullptr;
  std::uint32_t mask = 0;  // the types that `text` allows
};
TypeName type_named(std::string text, const void* bound = nullptr);

// The C++ types of a callable, without its `self` and the parameters that the engine fills.
struct Prototype {
  std::vector<TypeName> parameters;
  TypeName result;
  bool is_awaited = false;  // the result is that of a Promise
};

class HostFunction {
 public:
  virtual ~HostFunction() = default;
  // The result is the engine's to release.
  virtual Slot invoke(const Invocation& call) = 0;
  [[nodiscard]] virtual std::vector<std::string> parameter_types() const = 0;
  // Null if parameter_types() is all that is known.
  [[nodiscard]] virtual const Prototype* prototype() const { return nullptr; }

  std::size_t arity = 0;  // without `self`
};

template <typename T>
inline constexpr bool is_owning_pointer = false;
template <typename T>
inline constexpr bool is_owning_pointer<std::shared_ptr<T>> = true;
template <typename T>
inline constexpr bool is_owning_pointer<std::unique_ptr<T>> = true;

template <typename T>
concept Promised = requires(const T& promise, Link* link) { promise.await_in(link); };

// The key of the class or enum that T is or points to, or null.
template <typename T>
const void* bound_type() {
  if constexpr (std::is_enum_v<T> || BoundClass<T>) {
    return &type_key<T>;
  } else if constexpr (std::is_pointer_v<T>) {
    return bound_type<std::remove_const_t<std::remove_pointer_t<T>>>();
  } else if constexpr (is_owning_pointer<T>) {
    return &type_key<std::remove_const_t<typename T::element_type>>;
  } else if constexpr (requires { requires std::same_as<T, std::optional<typename T::value_type>>; }) {
    return bound_type<typename T::value_type>();
  } else {
    return nullptr;
  }
}

template <template <typename> typename Wrapper, typename T>
std::type_identity<T> wrapped_in(const Wrapper<T>&);

template <typename T>
void describe_result(Prototype& prototype) {
  if constexpr (std::is_void_v<T>) {
    prototype.result = type_named("void");
  } else if constexpr (is_result<T> || Promised<T>) {
    prototype.is_awaited = prototype.is_awaited || Promised<T>;
    describe_result<typename decltype(wrapped_in(std::declval<T>()))::type>(prototype);
  } else if constexpr (is_owning_pointer<T>) {
    const std::string text = php_type<T>();
    prototype.result = type_named(text == "object" || text == "mixed" ? "?object" : text, bound_type<T>());
  } else {
    prototype.result = type_named(php_type<T>(), bound_type<T>());
  }
}

// Holds an argument for a parameter of type P while the call lasts.
template <typename P, typename T = std::remove_cvref_t<P>>
struct Argument {
  static_assert(!std::is_lvalue_reference_v<P> || std::is_const_v<std::remove_reference_t<P>>,
                "A script would not see what is written to this parameter: take it by value or const reference");
  Argument(const Slot& slot, Link* link) : held(Borrowed(slot, link).get().template as<T>()) {}
  [[nodiscard]] bool is_ready() const { return held.has_value(); }
  [[nodiscard]] const Error& error() const { return held.error(); }
  T&& get() { return std::move(*held); }

  Result<T> held;
};

template <typename P, Number T>
  requires(!std::is_same_v<P, T&>)
struct Argument<P, T> {
  Argument(const Slot& slot, Link* link) : number(number_in<T>(holds<T>(slot) ? slot : convert(slot, link, failure))) {}
  [[nodiscard]] bool is_ready() const { return !failure; }
  [[nodiscard]] const Error& error() const { return failure.error(); }
  T&& get() { return std::move(number); }

  [[gnu::noinline]] static Slot convert(const Slot& slot, Link* link, Failure& failure) {
    Result<T> converted = Borrowed(slot, link).get().template as<T>();
    if (converted) return slot_of(*converted);
    failure = std::move(converted).failure();
    return {};
  }

  Failure failure;
  T number;
};

// `T` is const unless the call may change the instance.
template <typename T>
struct InstanceArgument {
  InstanceArgument(const Slot& given, Link* of) : slot(given), link(of), reached(reach(slot, key(), changes)) {}
  InstanceArgument(const InstanceArgument&) = delete;
  InstanceArgument& operator=(const InstanceArgument&) = delete;
  ~InstanceArgument() {
    if (changes && reached.needs_review) review(slot);
  }
  [[nodiscard]] Error error() const { return instance_of(Borrowed(slot, link).get(), key(), nullptr, changes).error(); }

  static constexpr bool changes = !std::is_const_v<T>;
  static const void* key() { return &type_key<std::remove_const_t<T>>; }

  const Slot& slot;
  Link* link;
  Reached reached;
};

template <typename P, typename T>
  requires(std::is_lvalue_reference_v<P> && BoundClass<T>)
struct Argument<P, T> : InstanceArgument<std::remove_reference_t<P>> {
  using InstanceArgument<std::remove_reference_t<P>>::InstanceArgument;
  [[nodiscard]] bool is_ready() const { return this->reached.pointer != nullptr; }
  P get() { return *static_cast<T*>(this->reached.pointer); }
};

template <typename P, typename T>
  requires BoundClass<std::remove_const_t<T>>
struct Argument<P, T*> : InstanceArgument<T> {
  using InstanceArgument<T>::InstanceArgument;
  [[nodiscard]] bool is_ready() const { return this->reached.pointer != nullptr || this->slot.tag == Slot::null; }
  T* get() { return static_cast<T*>(this->reached.pointer); }
};

template <typename P, typename T>
struct Argument<P, std::shared_ptr<T>> {
  Argument(const Slot& given, Link* link) : slot(given), held(Borrowed(slot, link).get().template as<Pointer>()) {}
  Argument(const Argument&) = delete;
  Argument& operator=(const Argument&) = delete;
  ~Argument() {
    if (held) held->reset();
    review(slot);
  }
  using Pointer = std::shared_ptr<T>;
  [[nodiscard]] bool is_ready() const { return held.has_value(); }
  [[nodiscard]] const Error& error() const { return held.error(); }
  Pointer&& get() { return std::move(*held); }

  const Slot& slot;
  Result<Pointer> held;
};

// Holds what the engine itself passes for a parameter of type T.
template <typename T>
struct Injected;

template <>
struct Injected<Engine> {
  explicit Injected(Link* link) : engine(link->engine) {}
  [[nodiscard]] bool is_ready() const { return engine != nullptr; }
  [[nodiscard]] static Error error() { return engine_is_gone().error(); }
  [[nodiscard]] Engine& get() const { return *engine; }

  Engine* engine;
};

template <typename T>
struct Injected<Data<T>> {
  explicit Injected(Link* link) : held(data_of(link, &type_key<std::remove_const_t<T>>)) {}
  [[nodiscard]] bool is_ready() const { return held.has_value(); }
  [[nodiscard]] const Error& error() const { return held.error(); }
  Data<T> get() { return Data<T>(std::static_pointer_cast<T>(std::move(*held))); }

  Result<std::shared_ptr<void>> held;
};

template <typename T>
inline constexpr bool is_injected = std::is_same_v<T, Engine>;
template <typename T>
inline constexpr bool is_injected<Data<T>> = true;

template <bool has_self, typename Returned, typename... Parameters>
const Prototype& prototype_of() {
  // Never destroyed, because an engine may itself be a static.
  static const Prototype* const made = [] {
    auto* prototype = new Prototype;
    [[maybe_unused]] const auto add = [prototype]<typename T>(std::type_identity<T>) {
      if constexpr (!is_injected<T>) prototype->parameters.push_back(type_named(php_type<T>(), bound_type<T>()));
    };
    (add(std::type_identity<Parameters>()), ...);
    if (has_self) prototype->parameters.erase(prototype->parameters.begin());
    describe_result<Returned>(*prototype);
    return prototype;
  }();
  return *made;
}

template <typename T>
Slot give(Link* link, T&& returned) {
  using Plain = std::remove_cvref_t<T>;
  if constexpr (is_result<Plain>) {
    if (!returned) return raise_in_script(link, returned.error());
    if constexpr (std::is_void_v<decltype(*returned)>) {
      return {};
    } else {
      return give(link, std::move(*returned));
    }
  } else if constexpr (Number<Plain>) {
    return slot_of(returned);
  } else if constexpr (std::is_same_v<Plain, std::string> || std::is_same_v<Plain, std::string_view>) {
    return share_text(link, returned);
  } else if constexpr (std::is_same_v<Plain, Value>) {
    if (Access::is_moved_from(returned)) return raise_in_script(link, moved_from().error());
    const Slot& slot = Access::slot(returned);
    return Access::link(returned) == nullptr ? Slot{slot.payload, slot.tag} : share(link, returned);
  } else if constexpr (Promised<Plain>) {
    return returned.await_in(link);
  } else {
    return give(link, to_php(link, std::forward<T>(returned)));
  }
}

template <typename Callable, bool has_self, typename Returned, typename... Parameters>
class BoundFunction final : public HostFunction {
 public:
  explicit BoundFunction(Callable callable) : callable_(std::move(callable)) {
    constexpr std::size_t passed = (std::size_t{!is_injected<std::remove_cvref_t<Parameters>>} + ... + 0);
    static_assert(!has_self || passed > 0, "A method takes its object as its first parameter");
    arity = passed - (has_self ? 1 : 0);
  }

  Slot invoke(const Invocation& call) override { return read<has_self ? 0 : 1, Parameters...>(call); }

  [[nodiscard]] const Prototype* prototype() const override {
    return &prototype_of<has_self, std::decay_t<Returned>, std::remove_cvref_t<Parameters>...>();
  }
  [[nodiscard]] std::vector<std::string> parameter_types() const override {
    std::vector<std::string> types;
    for (const TypeName& type : prototype()->parameters) types.push_back(type.text);
    return types;
  }

 private:
  // Converts one argument at a time, so that the first wrong one is the one reported. `number` is that of the next.
  template <std::size_t number, typename... Rest, typename... Ready>
  [[gnu::always_inline]] Slot read(const Invocation& call, Ready&... ready) {
    if constexpr (sizeof...(Rest) == 0) {
      return finish(call, ready.get()...);
    } else {
      return read_next<number, Rest...>(call, ready...);
    }
  }

  template <std::size_t number, typename Next, typename... Rest, typename... Ready>
  [[gnu::always_inline]] Slot read_next(const Invocation& call, Ready&... ready) {
    if constexpr (is_injected<std::remove_cvref_t<Next>>) {
      Injected<std::remove_cvref_t<Next>> argument(call.link);
      if (!argument.is_ready()) return raise_in_script(call.link, argument.error());
      return read<number, Rest...>(call, ready..., argument);
    } else {
      Argument<Next> argument(number == 0 ? *call.self : call.arguments[number - (number > 0 ? 1 : 0)], call.link);
      if (!argument.is_ready()) [[unlikely]] {
        return refuse(call, number, argument.error());
      }
      return read<number + 1, Rest...>(call, ready..., argument);
    }
  }

  template <typename... Ready>
  [[gnu::always_inline]] Slot finish(const Invocation& call, Ready&&... ready) {
    if constexpr (std::is_void_v<Returned>) {
      std::invoke(callable_, std::forward<Ready>(ready)...);
      return {};
    } else if constexpr (std::is_lvalue_reference_v<Returned> && BoundClass<std::remove_cvref_t<Returned>> &&
                         !std::is_const_v<std::remove_reference_t<Returned>>) {
      static_assert(has_self, "This reference could dangle: return a copy, a std::shared_ptr or a Loan's value");
      return share_self(call, &type_key<std::remove_cvref_t<Returned>>,
                        std::addressof(std::invoke(callable_, std::forward<Ready>(ready)...)));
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
template <typename Self = void, bool has_self = !std::is_void_v<Self>, typename Callable>
std::shared_ptr<HostFunction> bind(Callable callable) {
  using Bound = typename decltype(shape_of<Self>(callable))::template Bound<Callable, has_self>;
  return std::make_shared<Bound>(std::move(callable));
}

// For the C API, which has a HostFunction of its own.
inline std::shared_ptr<HostFunction> bind(std::shared_ptr<HostFunction> function) { return function; }

Result<Value> make_closure(Engine& engine, std::shared_ptr<HostFunction> function);

// What a std::function from a script holds. It has a name so that the collector can be shown its Function.
template <typename Returned, typename... Parameters>
struct ScriptCallback {
  Returned operator()(Parameters... arguments) const {
    if constexpr (is_result<Returned>) {
      return function.template call<decltype(*std::declval<Returned>())>(std::forward<Parameters>(arguments)...);
    } else {
      return *function.template call<Returned>(std::forward<Parameters>(arguments)...);
    }
  }

  Function function;
};

}  // namespace detail

// To PHP it is a Closure. From PHP it calls the script: its errors are thrown as Exception, unless it returns a Result.
template <typename Returned, typename... Parameters>
struct Convert<std::function<Returned(Parameters...)>> {
  using Type = std::function<Returned(Parameters...)>;
  using Callback = detail::ScriptCallback<Returned, Parameters...>;
  static constexpr std::string_view php_type = "callable";

  static Result<Value> to_php(Engine& engine, Type function) {
    if (!function) return Value();
    // The script gets back what it gave.
    if (const Callback* own = function.template target<Callback>(); own != nullptr && belongs_to(own->function, engine))
      return Convert<Function>::to_php(engine, own->function);
    return detail::make_closure(engine, detail::bind(std::move(function)));
  }
  static Result<Type> from_php(const Value& value) {
    Result<Function> function = value.as<Function>();
    if (!function) return std::move(function).failure();
    return Type(Callback{*std::move(function)});
  }

 private:
  static bool belongs_to(const Function& function, const Engine& engine) {
    const Value& given = detail::Access::given(function);
    return given.type() == Value::Type::Object && detail::Access::link(given)->engine == &engine;
  }
};

}  // namespace minphp::api
