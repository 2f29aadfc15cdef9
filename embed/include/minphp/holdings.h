// Shows the cycle collector the script's values that a C++ object holds. See Class::holds().
#pragma once

#include <functional>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "minphp/binding.h"

namespace minphp::api {
namespace detail {

template <typename T>
inline constexpr bool is_std_function = false;
template <typename Signature>
inline constexpr bool is_std_function<std::function<Signature>> = true;

template <typename T>
concept Pair = std::same_as<T, std::pair<typename T::first_type, typename T::second_type>>;
template <typename T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;
// One that owns its elements, which a span does not.
template <typename T>
concept Container = requires { typename T::allocator_type; } ||
                    std::same_as<T, std::array<typename T::value_type, std::tuple_size<T>::value>>;

// `depth` ends the search in a type that contains itself.
template <typename T, int depth = 6>
constexpr bool holds_values() {
  if constexpr (std::is_same_v<T, Value> || std::is_same_v<T, Function> || is_std_function<T>) {
    return true;
  } else if constexpr (depth > 0 && Pair<T>) {
    return holds_values<typename T::second_type, depth - 1>();
  } else if constexpr (depth > 0 && (Optional<T> || Container<T>)) {
    return holds_values<typename T::value_type, depth - 1>();
  } else {
    return false;
  }
}

}  // namespace detail

// Takes a Value, a Function or a std::function, or an optional, container or map of those, that the object owns alone.
class Holdings {
 public:
  explicit Holdings(std::vector<const Value*>& shown) : shown_(shown) {}

  template <typename T>
  void operator()(const T& held) {
    static_assert(detail::holds_values<T>(), "This type holds no Value, Function or std::function");
    if constexpr (std::is_same_v<T, Value>) {
      shown_.push_back(&held);
    } else if constexpr (std::is_same_v<T, Function>) {
      using detail::Access;
      shown_.insert(shown_.end(), {&Access::given(held), &Access::target(held), &Access::receiver(held)});
    } else if constexpr (detail::is_std_function<T>) {
      if (const auto* callback = held.template target<typename Convert<T>::Callback>()) (*this)(callback->function);
    } else if constexpr (detail::Pair<T>) {
      (*this)(held.second);
    } else if constexpr (detail::Optional<T>) {
      if (held) (*this)(*held);
    } else {
      for (const auto& element : held) (*this)(element);
    }
  }
  // A copy holds nothing for the object.
  template <typename T>
  void operator()(const T&& temporary) = delete;

 private:
  std::vector<const Value*>& shown_;
};

}  // namespace minphp::api
