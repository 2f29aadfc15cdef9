// How the engine calls what a host has bound.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "embed/core.h"

namespace minphp::api::detail {

// The tag of the result of a host function that has returned a Promise.
inline constexpr Tag awaiting = tag::undefined;

// What a php::Function's host_data points to.
struct Binding final : Definition {
  // `given` is a signature, or only a name.
  static Result<std::unique_ptr<Binding>> make(Core& core, std::string_view given,
                                               std::shared_ptr<HostFunction> function);

  [[nodiscard]] BuiltinBody body() const;

  Link* link = nullptr;
  std::shared_ptr<HostFunction> function;
  std::string signature;
  mutable int unwatched_calls = 0;  // see Core::run_host_code
  bool is_variadic = false;
};

// Calls it with `arity` arguments. With a frame, a wait for a promise keeps no native stack.
php::Value call_host(Link& link, HostFunction& function, const php::Value& self, const php::Value* arguments,
                     Frame* frame);
// Waits for the promise that the host function has just returned.
php::Value await_promise(Core& core, Frame* frame);

}  // namespace minphp::api::detail
