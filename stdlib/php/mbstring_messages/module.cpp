// The parts of mbstring for mail and web pages, which few programs use.
#include "stdlib/php/mbstring/encoding.h"
#include "stdlib/support/arguments.h"
#include "stdlib/support/query_string.h"
#include "stdlib/support/response_headers.h"
#include "stdlib/support/url.h"

namespace minphp {

extern const Builtins mbstring_mime_builtins;

namespace {

using namespace mbstring;

Result<Value> http_input(Call& call, std::optional<std::string_view> type) {
  const Preferences& preferences = call.vm().state<Preferences>();
  const auto name_or_false = [&](std::optional<Encoding> found) {
    return found ? Value(call.string(name_of(*found))) : false;
  };
  if (!type) return name_or_false(preferences.last_input);
  const char kind = type->size() == 1 ? to_upper(type->front()) : '?';
  if (const std::size_t source = std::string_view("GPC").find(kind); source != std::string_view::npos) {
    return name_or_false(preferences.page_inputs[source]);
  }
  if (kind == 'S') return false;
  if (kind != 'I' && kind != 'L') return call.value_error(1, R"(must be one of "G", "P", "C", "S", "I", or "L")");
  Array names = names_of(call, input_encodings(call.vm()));
  if (names.size() == 0) names->append(call.string("pass"));
  return kind == 'I' ? Value(names) : call_function(call.vm(), "implode", {call.string(","), names});
}

// The names and values of a query string, in turn. Check for failure.
HeapVector<String> fields_of(Call& call, std::string_view query) {
  const QuerySettings& settings = call.vm().state<QuerySettings>();
  HeapVector<String> fields(call.heap());
  while (!call.failed() && call.vm().tick() && std::cmp_less_equal(fields.size() / 2, settings.most_variables)) {
    query.remove_prefix(settings.input_separators.span(query, true));
    if (query.empty()) break;
    const std::string_view pair = query.substr(0, settings.input_separators.span(query, false));
    query.remove_prefix(pair.size());
    const std::string_view name = pair.substr(0, pair.find('='));
    for (const std::string_view part : {name, pair.substr(std::min(name.size() + 1, pair.size()))}) {
      fields.push_back(decode_url(call.heap(), call.string(part), UrlEncoding::Form));
    }
  }
  return fields;
}

bool parse_query_string(Call& call, std::string_view query, Reference& result) {
  Vm& vm = call.vm();
  vm.state<Preferences>().last_input.reset();
  if (!assign(vm, result, Array()) || until_nul(query).empty()) return false;
  const HeapVector<String> fields = fields_of(call, until_nul(query));
  if (call.failed()) return false;
  if (const std::int64_t most = vm.state<QuerySettings>().most_variables; std::cmp_greater(fields.size() / 2, most)) {
    call.warning("Input variables exceeded ", most, ". To increase the limit change max_input_vars in php.ini.");
    return false;
  }
  const auto from = guess_input(vm, fields);
  if (!from && !input_encodings(vm).empty()) call.warning("Unable to detect encoding");
  const auto converted = [&](const String& text) {
    return from ? convert_and_count(vm, text, *from, internal_encoding(vm)) : text;
  };
  Array variables = Array::hash(call.heap());
  for (std::size_t at = 0; at < fields.size() && !call.failed(); at += 2) {
    add_query_variable(vm, *variables, 1, converted(fields[at]), converted(fields[at + 1]));
  }
  vm.state<Preferences>().last_input = from;
  return !call.failed() && assign(vm, result, std::move(variables));
}

struct OutputConversion final : ScratchState {
  bool is_on = false;
};

// Names the encoding in the Content-Type, if that is one of text.
bool announce_output(Call& call, Encoding encoding) {
  Vm& vm = call.vm();
  std::string type(*vm.settings.get("default_mimetype"));
  if (const auto given = response_header(vm, "Content-Type")) {
    type = given->substr(0, given->find(';'));
    const String pattern =
        call.string(concat("\x01", *vm.settings.get("mbstring.http_output_conv_mimetypes"), "\x01i"));
    if (!is_truthy(call_function(vm, "preg_match", {pattern, call.string(type)}))) return false;
  }
  if (!mime_name_of(encoding).empty() && !headers_are_sent(vm)) {
    set_response_header(vm, concat("Content-Type: ", type, "; charset=", mime_name_of(encoding)));
  }
  return true;
}

String handle_output(Call& call, const String& text, std::int64_t status) {
  constexpr std::int64_t start = 1;
  constexpr std::int64_t end = 8;
  Vm& vm = call.vm();
  const auto encoding = output_encoding(vm);
  if (!encoding) return text;
  if ((status & start) != 0) {
    const bool is_text = announce_output(call, *encoding);
    vm.state<OutputConversion>().is_on = is_text;
  }
  if (!vm.state<OutputConversion>().is_on) return text;
  vm.state<OutputConversion>().is_on = (status & end) == 0;
  return convert_and_count(vm, text, internal_encoding(vm), *encoding);
}

Value get_info(Call& call, std::string_view type) {
  Vm& vm = call.vm();
  const Preferences& preferences = vm.state<Preferences>();
  const Language& language = language_of(vm);
  const auto output = output_encoding(vm);
  Array all = Array::hash(call.heap());
  const auto add = [&](std::string_view name, std::string_view text) { all->set_text(name, call.string(text)); };
  add("internal_encoding", name_of(internal_encoding(vm)));
  if (preferences.last_input) add("http_input", name_of(*preferences.last_input));
  add("http_output", output ? name_of(*output) : "pass");
  add("http_output_conv_mimetypes", *vm.settings.get("mbstring.http_output_conv_mimetypes"));
  add("mail_charset", name_of(language.mail_charset));
  add("mail_header_encoding", name_of(language.header_transfer));
  add("mail_body_encoding", name_of(language.body_transfer));
  all->set_text("illegal_chars", preferences.errors);
  add("encoding_translation", setting_is_on(*vm.settings.get("mbstring.encoding_translation")) ? "On" : "Off");
  add("language", language.name());
  all->set_text("detect_order", names_of(call, detect_order(vm)));
  all->set_text("substitute_character", describe(call, preferences.substitution));
  add("strict_detection", preferences.detects_strictly ? "On" : "Off");
  if (equals_ignoring_case(type, "all")) return all;
  if (const Value* const one = all->find_text(lowercase(type))) return *one;
  if (equals_ignoring_case(type, "http_input")) return nullptr;
  call.warning("argument #1 ($type) must be a valid type");
  return false;
}

constexpr auto functions =
    builtin_table(builtin<http_input>("mb_http_input(?string $type = null): array|string|false"),
                  builtin<parse_query_string>("mb_parse_str(string $string, &$result): bool"),
                  builtin<handle_output>("mb_output_handler(string $string, int $status): string"),
                  builtin<get_info>(R"(mb_get_info(string $type = "all"): array|string|int|false|null)"));

constexpr Builtins page_builtins{.functions = functions};
constexpr std::array parts{&page_builtins, &mbstring_mime_builtins};

}  // namespace

extern constexpr Module mbstring_messages_module{"mbstring", parts};

}  // namespace minphp
