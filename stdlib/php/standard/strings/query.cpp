// Query strings to and from nested arrays: parse_str and http_build_query.
#include "stdlib/support/query_string.h"
#include "stdlib/support/url.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

void parse_str(Call& call, std::string_view query, Reference& result) {
  if (assign(call.vm(), result, Array())) assign(call.vm(), result, parse_query(call, query));
}

class QueryWriter {
 public:
  QueryWriter(Call& call, std::string_view numeric_prefix, std::string separator, UrlEncoding encoding)
      : call_(call),
        numeric_prefix_(numeric_prefix),
        separator_(std::move(separator)),
        encoding_(encoding),
        name_(call.heap()),
        out_(call.heap(), 200) {}

  String run(const Value& data) {
    write_members(data, true);
    return out_.finish();
  }

 private:
  void write_members(const Value& container, bool is_outermost) {
    Vm& vm = call_.vm();
    const RecursionGuard guard(*container.counted());
    if (guard.is_recursive() || vm.stack_guard.overflows()) return;
    const Array members = container.is_array() ? container.as_array()
                                               : visible_properties(vm, container.as_object(), call_.caller_scope());
    const std::size_t outer_size = name_.size();
    for (const auto [key, value] : members) {
      if (call_.failed() || !vm.tick()) return;
      if (!is_outermost) name_ << "%5B";
      if (key.is_int()) {
        name_ << (is_outermost && container.is_array() ? numeric_prefix_ : "") << key.as_int();
      } else {
        encode_url(name_, key.as_string()->view(), encoding_);
      }
      if (!is_outermost) name_ << "%5D";
      write(value.dereferenced());
      name_.truncate(outer_size);
    }
  }

  void write(const Value& value) {
    if (value.is_object() && value.as_object().klass().is(modifier::is_enum)) {
      Object& enum_case = value.as_object();
      if (enum_case.slot_count > 1) return write(enum_case.slot(1));
      call_.vm().throw_new("ValueError", "Unbacked enum ", enum_case.klass().name, " cannot be converted to a string");
    } else if (value.is_array() || value.is_object()) {
      write_members(value, false);
    } else if (value.is_scalar()) {
      if (out_.size() > 0) out_ << separator_;
      out_ << name_.view() << '=';
      if (value.is_int() || value.is_bool()) {
        out_ << (value.is_int() ? value.as_int() : std::int64_t{value.is_true()});
      } else if (value.is_float()) {
        encode_url(out_, FloatText(value.as_float(), call_.vm().settings.precision), encoding_);
      } else {
        encode_url(out_, value.as_string(), encoding_);
      }
    }
  }

  Call& call_;
  std::string_view numeric_prefix_;
  std::string separator_;
  UrlEncoding encoding_;
  StringBuilder name_;  // of the value being written
  StringBuilder out_;
};

Result<String> http_build_query(Call& call, const Value& data, std::string_view numeric_prefix,
                                std::optional<std::string_view> separator, std::int64_t encoding) {
  if (data.is_object() && data.as_object().klass().is(modifier::is_enum)) {
    return call.type_error(1, "must not be an enum, ", data.as_object().klass().name, " given");
  }
  if (!separator) separator = call.vm().state<QuerySettings>().output_separator;
  const bool is_raw = encoding == static_cast<std::int64_t>(UrlEncoding::Raw);
  return QueryWriter(call, numeric_prefix, std::string(*separator), is_raw ? UrlEncoding::Raw : UrlEncoding::Form)
      .run(data);
}

template <auto member>
bool set_separator(Vm& vm, std::string_view value) {
  auto& separator = vm.state<QuerySettings>().*member;
  if (!value.empty()) separator = std::remove_reference_t<decltype(separator)>(value);
  return !value.empty();
}

template <auto member>
bool set_limit(Vm& vm, std::string_view value) {
  vm.state<QuerySettings>().*member = parse_quantity(value);
  return true;
}

constexpr auto functions = builtin_table(
    builtin<parse_str>("parse_str(string $string, &$result): void"),
    builtin<http_build_query>(R"(http_build_query(object|array $data, string $numeric_prefix = "", )"
                              "?string $arg_separator = null, int $encoding_type = PHP_QUERY_RFC1738): string"));

constexpr auto settings =
    builtin_table(setting("arg_separator.input", "&", set_separator<&QuerySettings::input_separators>),
                  setting("arg_separator.output", "&", set_separator<&QuerySettings::output_separator>),
                  setting("max_input_vars", "1000", set_limit<&QuerySettings::most_variables>),
                  setting("max_input_nesting_level", "64", set_limit<&QuerySettings::deepest>));

}  // namespace

extern constexpr Builtins string_query_builtins{.functions = functions, .settings = settings};

}  // namespace minphp
