// The json extension.
#include "stdlib/php/json/json.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

struct LastJsonError : PlainState<LastJsonError> {
  JsonError error = JsonError::None;
};

JsonError& last_error(Call& call) { return call.vm().local_state<LastJsonError>().error; }

std::string_view message_of(JsonError error) {
  static constexpr std::array<std::string_view, 12> messages{"No error",
                                                             "Maximum stack depth exceeded",
                                                             "State mismatch (invalid or malformed JSON)",
                                                             "Control character error, possibly incorrectly encoded",
                                                             "Syntax error",
                                                             "Malformed UTF-8 characters, possibly incorrectly encoded",
                                                             "Recursion detected",
                                                             "Inf and NaN cannot be JSON encoded",
                                                             "Type is not supported",
                                                             "The decoded property name is invalid",
                                                             "Single unpaired UTF-16 surrogate in unicode escape",
                                                             "Non-backed enums have no default serialization"};
  return messages[static_cast<std::size_t>(error)];
}

// A call that throws its errors leaves the last error alone.
void report(Call& call, JsonError error, bool throws) {
  Vm& vm = call.vm();
  if (!throws) {
    last_error(call) = error;
  } else if (error != JsonError::None && !vm.failed()) {
    vm.throw_object(make_throwable(vm, vm.registry.builtin_class("JsonException"), message_of(error),
                                   static_cast<std::int64_t>(error)));
  }
}

Value json_encode(Call& call, const Value& value, std::int64_t flags, std::int64_t depth) {
  const JsonOptions options{flags, depth};
  StringBuilder out(call.heap());
  const JsonError error = encode_json(call.vm(), value, options, out);
  const bool is_partial = options.has(json_flag::partial_output);
  report(call, error, options.has(json_flag::throw_on_error) && !is_partial);
  return error == JsonError::None || is_partial ? Value(out.finish()) : Value(false);
}

// Whether the text is valid.
bool parse(Call& call, const String& text, JsonOptions options, std::size_t depth_argument, Value* result) {
  JsonError error = JsonError::None;
  if (text.empty()) {
    error = JsonError::Syntax;
  } else if (options.depth <= 0) {
    call.value_error(depth_argument, "must be greater than 0");
  } else if (options.depth > INT32_MAX) {
    call.value_error(depth_argument, "must be less than ", INT32_MAX);
  } else {
    error = decode_json(call.vm(), text, options, result);
  }
  report(call, error, options.has(json_flag::throw_on_error));
  return error == JsonError::None && !call.failed();
}

Value json_decode(Call& call, const String& text, std::optional<bool> associative, std::int64_t depth,
                  std::int64_t flags) {
  if (associative) flags = *associative ? flags | json_flag::object_as_array : flags & ~json_flag::object_as_array;
  Value result;
  return parse(call, text, {flags, depth}, 3, &result) ? std::move(result) : nullptr;
}

Result<bool> json_validate(Call& call, const String& text, std::int64_t depth, std::int64_t flags) {
  if ((flags & ~json_flag::ignore_invalid_utf8) != 0) {
    return call.value_error(3, "must be a valid flag (allowed flags: JSON_INVALID_UTF8_IGNORE)");
  }
  return parse(call, text, {flags, depth}, 2, nullptr);
}

std::int64_t json_last_error(Call& call) { return static_cast<std::int64_t>(last_error(call)); }
String json_last_error_msg(Call& call) { return call.string(message_of(last_error(call))); }

constexpr auto functions = builtin_table(
    builtin<json_encode>("json_encode(mixed $value, int $flags = 0, int $depth = 512): string|false"),
    builtin<json_decode>(
        "json_decode(string $json, ?bool $associative = null, int $depth = 512, int $flags = 0): mixed"),
    builtin<json_validate>("json_validate(string $json, int $depth = 512, int $flags = 0): bool"),
    builtin<json_last_error>("json_last_error(): int"), builtin<json_last_error_msg>("json_last_error_msg(): string"));

constexpr auto serializable_members = builtin_table(member("abstract jsonSerialize(): tentative mixed"));

constexpr auto classes = builtin_table(builtin_class("interface JsonSerializable", serializable_members),
                                       builtin_class("class JsonException extends Exception"));

constexpr auto constants = builtin_table(
    constant("JSON_HEX_TAG", json_flag::hex_tag), constant("JSON_HEX_AMP", json_flag::hex_amp),
    constant("JSON_HEX_APOS", json_flag::hex_apos), constant("JSON_HEX_QUOT", json_flag::hex_quot),
    constant("JSON_FORCE_OBJECT", json_flag::force_object), constant("JSON_NUMERIC_CHECK", json_flag::numeric_check),
    constant("JSON_UNESCAPED_SLASHES", json_flag::unescaped_slashes),
    constant("JSON_PRETTY_PRINT", json_flag::pretty_print),
    constant("JSON_UNESCAPED_UNICODE", json_flag::unescaped_unicode),
    constant("JSON_PARTIAL_OUTPUT_ON_ERROR", json_flag::partial_output),
    constant("JSON_PRESERVE_ZERO_FRACTION", json_flag::preserve_zero_fraction),
    constant("JSON_UNESCAPED_LINE_TERMINATORS", json_flag::unescaped_line_terminators),
    constant("JSON_OBJECT_AS_ARRAY", json_flag::object_as_array),
    constant("JSON_BIGINT_AS_STRING", json_flag::bigint_as_string),
    constant("JSON_INVALID_UTF8_IGNORE", json_flag::ignore_invalid_utf8),
    constant("JSON_INVALID_UTF8_SUBSTITUTE", json_flag::substitute_invalid_utf8),
    constant("JSON_THROW_ON_ERROR", json_flag::throw_on_error), constant("JSON_ERROR_NONE", JsonError::None),
    constant("JSON_ERROR_DEPTH", JsonError::Depth), constant("JSON_ERROR_STATE_MISMATCH", JsonError::StateMismatch),
    constant("JSON_ERROR_CTRL_CHAR", JsonError::ControlCharacter), constant("JSON_ERROR_SYNTAX", JsonError::Syntax),
    constant("JSON_ERROR_UTF8", JsonError::Utf8), constant("JSON_ERROR_RECURSION", JsonError::Recursion),
    constant("JSON_ERROR_INF_OR_NAN", JsonError::InfOrNan),
    constant("JSON_ERROR_UNSUPPORTED_TYPE", JsonError::UnsupportedType),
    constant("JSON_ERROR_INVALID_PROPERTY_NAME", JsonError::InvalidPropertyName),
    constant("JSON_ERROR_UTF16", JsonError::Utf16), constant("JSON_ERROR_NON_BACKED_ENUM", JsonError::NonBackedEnum));

constexpr Builtins json_builtins{.functions = functions, .classes = classes, .constants = constants};
constexpr std::array parts{&json_builtins};

}  // namespace

extern constexpr Module json_module{"json", parts};

}  // namespace minphp
