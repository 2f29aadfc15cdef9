// Stream contexts
//
// A context is a resource that carries options to whatever opens a stream, grouped by wrapper: ['ssl' => ['cafile' =>
// ...], 'socket' => ['bindto' => ...]]. It only stores them; each wrapper asks for those that it knows. A built-in that
// is given no context takes the engine's default one.
#pragma once

#include "stdlib/io/stream.h"

namespace minphp {

inline constexpr std::string_view context_type = "stream-context";

class StreamContext final : public Resource {
 public:
  explicit StreamContext(Vm& vm) : vm_(vm) {}

  void set_option(Key wrapper, Key name, const Value& value);
  // Each is false, with an error, if the array has the wrong form.
  bool set_options(const Array& groups);
  bool set_parameters(Call& call, const Array& parameters);

  void trace(Tracer& tracer) const override {
    tracer(options);
    tracer(notification);
  }

  [[nodiscard]] bool can_be_saved() const override { return true; }
  void save() override { saved_ = {options, notification}; }
  void go_back() override { std::tie(options, notification) = saved_; }

  Array options;
  Value notification;  // see notify()

 private:
  [[nodiscard]] std::string_view open_type_name() const override { return context_type; }

  Vm& vm_;
  std::pair<Array, Value> saved_;
};

// The STREAM_NOTIFY_ constants.
enum class Notification : std::uint8_t {
  Resolve = 1,
  Connect,
  AuthRequired,
  MimeTypeIs,
  FileSizeIs,
  Redirected,
  Progress,
  Completed,
  Failure,
  AuthResult,
};

struct Notice {
  Notification code;
  bool is_error = false;
  std::optional<std::string_view> message = {};
  std::int64_t message_code = 0;
  std::int64_t transferred = 0;
  std::int64_t total = 0;
};

// Calls the context's "notification" callback, if there is a context and it has one.
void notify(Vm& vm, const Ref<Resource>& context, const Notice& notice);

Ref<StreamContext> default_context(Vm& vm);
// A `$context` parameter, which is the engine's default context if it is null. Null, with a TypeError, for any other
// kind of resource.
Ref<Resource> context_argument(Call& call, Resource* given);
// Undefined if the option is not set, or there is no context.
Value context_option(const Ref<Resource>& context, std::string_view wrapper, std::string_view name);

}  // namespace minphp
