// The stream_context_ functions.
#include "stdlib/io/context.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

// The first argument is a context, or a stream, which gets one of its own.
StreamContext* first_argument(Call& call, Resource& resource) {
  if (resource.type_name() == context_type) return static_cast<StreamContext*>(&resource);
  Stream* stream = as_stream(resource);
  if (stream == nullptr) {
    call.type_error(1, "must be a valid stream/context");
    return nullptr;
  }
  if (!stream->context) stream->context = make_resource<StreamContext>(call.vm());
  return static_cast<StreamContext*>(stream->context.get());
}

Result<Value> create(Call& call, const Array* options, const Array* parameters) {
  auto context = make_resource<StreamContext>(call.vm());
  if (options != nullptr && !context->set_options(*options)) return Failed{};
  if (parameters != nullptr && !context->set_parameters(call, *parameters)) return Failed{};
  return context;
}

Result<Value> get_default(Call& call, const Array* options) {
  Ref<StreamContext> context = default_context(call.vm());
  if (options != nullptr && !context->set_options(*options)) return Failed{};
  return context;
}

Result<Value> set_default(Call& call, const Array& options) { return get_default(call, &options); }

Result<Array> get_options(Call& call, Resource& resource) {
  const StreamContext* context = first_argument(call, resource);
  if (context == nullptr) return Failed{};
  return context->options;
}

Result<bool> set_options(Call& call, Resource& resource, const Array& options) {
  const Ref<StreamContext> context(first_argument(call, resource));
  if (!context || !context->set_options(options)) return Failed{};
  return true;
}

Result<bool> set_option(Call& call, Resource& resource, const Value& wrapper, const String* name, const Value& value) {
  if (call.argument_count() == 2) {
    call.vm().deprecated(
        "Calling stream_context_set_option() with 2 arguments is deprecated, use stream_context_set_options() instead");
    if (call.failed()) return Failed{};
  }
  const Ref<StreamContext> context(first_argument(call, resource));
  if (!context) return Failed{};
  constexpr std::string_view condition = " when argument #2 ($wrapper_or_options) is ";
  if (wrapper.is_array()) {
    if (name != nullptr) return call.value_error(3, "must be null", condition, "an array");
    if (!value.is_undefined()) return call.value_error(4, "cannot be provided", condition, "an array");
    return set_options(call, resource, wrapper.as_array());
  }
  if (name == nullptr) return call.value_error(3, "cannot be null", condition, "a string");
  if (value.is_undefined()) return call.value_error(4, "must be provided", condition, "a string");
  context->set_option(wrapper.as_string(), *name, value);
  return true;
}

Result<Array> get_params(Call& call, Resource& resource) {
  const StreamContext* context = first_argument(call, resource);
  if (context == nullptr) return Failed{};
  Array parameters = Array::hash(call.heap());
  if (!context->notification.is_undefined()) parameters->set_text("notification", context->notification);
  parameters->set_text("options", context->options);
  return parameters;
}

Result<bool> set_params(Call& call, Resource& resource, const Array& parameters) {
  const Ref<StreamContext> context(first_argument(call, resource));
  if (!context || !context->set_parameters(call, parameters)) return Failed{};
  return true;
}

constexpr auto functions =
    builtin_table(builtin<create>("stream_context_create(?array $options = null, ?array $params = null)"),
                  builtin<get_default>("stream_context_get_default(?array $options = null)"),
                  builtin<set_default>("stream_context_set_default(array $options)"),
                  builtin<get_options>("stream_context_get_options(resource $stream_or_context): array"),
                  builtin<set_options>("stream_context_set_options(resource $context, array $options): true"),
                  builtin<set_option>("stream_context_set_option(resource $context, array|string $wrapper_or_options, "
                                      "?string $option_name = null, mixed $value = UNKNOWN): true"),
                  builtin<get_params>("stream_context_get_params(resource $context): array"),
                  builtin<set_params>("stream_context_set_params(resource $context, array $params): true"));

constexpr auto constants =
    builtin_table(constant("STREAM_NOTIFY_CONNECT", Notification::Connect),
                  constant("STREAM_NOTIFY_AUTH_REQUIRED", Notification::AuthRequired),
                  constant("STREAM_NOTIFY_AUTH_RESULT", Notification::AuthResult),
                  constant("STREAM_NOTIFY_MIME_TYPE_IS", Notification::MimeTypeIs),
                  constant("STREAM_NOTIFY_FILE_SIZE_IS", Notification::FileSizeIs),
                  constant("STREAM_NOTIFY_REDIRECTED", Notification::Redirected),
                  constant("STREAM_NOTIFY_PROGRESS", Notification::Progress),
                  constant("STREAM_NOTIFY_FAILURE", Notification::Failure),
                  constant("STREAM_NOTIFY_COMPLETED", Notification::Completed),
                  constant("STREAM_NOTIFY_RESOLVE", Notification::Resolve), constant("STREAM_NOTIFY_SEVERITY_INFO", 0),
                  constant("STREAM_NOTIFY_SEVERITY_WARN", 1), constant("STREAM_NOTIFY_SEVERITY_ERR", 2));

}  // namespace

extern constexpr Builtins stream_context_builtins{.functions = functions, .constants = constants};

}  // namespace minphp
