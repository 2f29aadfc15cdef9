// Query strings to and from nested arrays: parse_str and http_build_query.
#include "stdlib/php/standard/strings/bytes.h"
#include "stdlib/php/standard/strings/url.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

constexpr std::size_t npos = std::string_view::npos;

// Copies of the settings, which would be slow to look up on each call.
struct QuerySettings final : ModuleState {
  ByteSet input_separators{"&"};
  std::string output_separator = "&";
  std::int64_t most_variables = 1000;
  std::int64_t deepest = 64;
};

// Spaces, dots and brackets become underscores, as if these were still the names of variables.
String variable_name(Heap& heap, std::string_view name) {
  const auto is_replaced = [](char byte) { return byte == ' ' || byte == '.' || byte == '['; };
  String replaced = String::uninitialized(heap, name.size());
  if (replaced) std::replace_copy_if(name.begin(), name.end(), replaced->data(), is_replaced, '_');
  return replaced;
}

// Stores `value` under a name such as "a[b][]". False if that is too deep.
bool add_variable(Heap& heap, ArrayData& variables, std::string_view name, Value value, std::int64_t deepest) {
  name = until_nul(name);
  name.remove_prefix(std::min(name.find_first_not_of(' '), name.size()));
  if (name.empty() || name[0] == '[') return true;
  std::size_t open = name.find('[');
  if (open != npos && name.find(']', open) == npos) open = npos;
  const String outermost = variable_name(heap, name.substr(0, open));
  if (!outermost) return true;

  Value* slot = &variables.find_or_add(outermost);
  std::string_view indices = open == npos ? "" : name.substr(open);
  for (std::int64_t depth = 1; indices.starts_with('['); ++depth) {
    if (depth > deepest) {
      variables.remove(outermost);
      return false;
    }
    const std::size_t close = indices.find(']');
    if (close == npos) break;
    const std::string_view index = indices.substr(1, close - 1);
    indices.remove_prefix(close + 1);
    if (!slot->is_array()) *slot = Array(heap);
    ArrayData& inner = slot->edit_array(heap);
    const bool appends = index.empty() || (index.size() == 1 && ascii::is_space(index[0]));
    slot = appends ? inner.append(nullptr) : &inner.find_or_add(String(heap, index));
    if (slot == nullptr) return true;
  }
  *slot = std::move(value);
  return true;
}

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

Array parse_query(Call& call, std::string_view query) {
  const auto& limits = call.vm().state<QuerySettings>();
  const ByteSet& separators = limits.input_separators;
  const std::int64_t most = limits.most_variables;
  const std::int64_t deepest = limits.deepest;
  const auto decoded = [&call](std::string_view text) {
    return decode_url(call.heap(), call.string(text), UrlEncoding::Form);
  };
  Array variables = Array::hash(call.heap());
  query = until_nul(query);
  for (std::int64_t count = 1; call.vm().tick() && !call.failed(); ++count) {
    query.remove_prefix(separators.span(query, true));
    if (query.empty()) break;
    if (count > most) {
      call.warning("Input variables exceeded ", most, ". To increase the limit change max_input_vars in php.ini.");
      break;
    }
    const std::string_view pair = query.substr(0, separators.span(query, false));
    query.remove_prefix(pair.size());
    const std::string_view name = pair.substr(0, pair.find('='));
    const bool fits = add_variable(call.heap(), *variables, decoded(name),
                                   decoded(pair.substr(std::min(name.size() + 1, pair.size()))), deepest);
    // PHP does not show this limit to a visitor.
    if (fits || call.vm().settings.display_errors) continue;
    call.warning("Input variable nesting level exceeded ", deepest,
                 ". To increase the limit change max_input_nesting_level in php.ini.");
  }
  return variables;
}

bool add_query_variable(Vm& vm, ArrayData& variables, std::int64_t count, std::string_view name, Value value) {
  const auto& limits = vm.state<QuerySettings>();
  return count <= limits.most_variables && add_variable(vm.heap, variables, name, std::move(value), limits.deepest);
}

extern constexpr Builtins string_query_builtins{.functions = functions, .settings = settings};

}  // namespace minphp
