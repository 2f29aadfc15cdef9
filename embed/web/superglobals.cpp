#include "embed/web/superglobals.h"

#include <algorithm>

#include "embed/script_start.h"
#include "stdlib/io/form_data.h"
#include "stdlib/support/arguments.h"
#include "stdlib/support/http_fields.h"
#include "stdlib/support/input_translation.h"

namespace minphp::api::web {
namespace {

using PhpValue = ::minphp::Value;

constexpr std::size_t npos = std::string_view::npos;

std::string_view text_in(const Array& server, std::string_view name) {
  const PhpValue* found = server->find_text(name);
  return found != nullptr ? found->as_string().view() : "";
}

// "X-Name" is HTTP_X_NAME.
std::string variable_for(std::string_view header) {
  std::string name = "HTTP_";
  for (const char byte : header) name += is_alnum(byte) ? to_upper(byte) : '_';
  return name;
}

Array header_variables(Heap& heap, const std::vector<Field>& headers) {
  Array variables = Array::hash(heap, headers.size());
  for (const auto& [header, value] : headers) {
    const String name(heap, variable_for(header));
    // Clients in the script would take HTTP_PROXY for the environment's.
    if (name.view() == "HTTP_PROXY") continue;
    PhpValue& slot = variables->find_or_add(name);
    const std::string_view separator = name.view() == "HTTP_COOKIE" ? "; " : ", ";
    slot = slot.is_string() ? String(heap, concat(slot.as_string(), separator, value)) : String(heap, value);
  }
  return variables;
}

class ServerVariables {
 public:
  ServerVariables(Vm& vm, const std::vector<Field>& of_host) : vm_(vm), variables_(Array::hash(vm.heap, 32)) {
    for (const auto& [name, value] : of_host) variables_->set_text(name, String(vm.heap, value));
  }

  Array describe(const Request& request, std::string_view script) && {
    const std::string_view target = request.target;
    const std::size_t mark = target.find('?');
    offer("SERVER_PROTOCOL", request.protocol);
    offer("REQUEST_URI", target);
    offer("REQUEST_METHOD", request.method);
    offer("SCRIPT_NAME", script.substr(std::min(script.rfind('/'), script.size())));
    offer("SCRIPT_FILENAME", script);
    offer("PHP_SELF", concat(text_in(variables_, "SCRIPT_NAME"), text_in(variables_, "PATH_INFO")));
    if (mark != npos && mark + 1 < target.size()) offer("QUERY_STRING", target.substr(mark + 1));
    const Array headers = header_variables(vm_.heap, request.headers);
    for (const auto [key, value] : *headers) {
      const std::string_view name = key.as_string()->view();
      if (name == "HTTP_CONTENT_TYPE" || name == "HTTP_CONTENT_LENGTH") offer(name.substr(5), value.as_string());
      offer(name, value.as_string());
    }
    offer_credentials(text_in(headers, "HTTP_AUTHORIZATION"));
    note_request_time(vm_, *variables_);
    if (setting_is_on(*vm_.settings.get("register_argc_argv"))) add_arguments();
    return std::move(variables_);
  }

 private:
  void offer(std::string_view name, std::string_view value) {
    PhpValue& slot = variables_->find_or_add(String(vm_.heap, name));
    if (!slot.is_string()) slot = String(vm_.heap, value);
  }

  void offer_credentials(std::string_view field) {
    const std::string_view scheme = http::take_item(field, ' ');
    if (equals_ignoring_case(scheme, "Digest")) offer("PHP_AUTH_DIGEST", field);
    if (!equals_ignoring_case(scheme, "Basic")) return;
    const PhpValue decoded = call_function(vm_, "base64_decode", {String(vm_.heap, field)});
    const std::string_view pair = decoded.is_string() ? until_nul(decoded.as_string()) : "";
    const std::size_t colon = pair.find(':');
    if (colon == npos) return;
    offer("PHP_AUTH_USER", pair.substr(0, colon));
    if (colon + 1 < pair.size()) offer("PHP_AUTH_PW", pair.substr(colon + 1));
  }

  void add_arguments() {
    Array words(vm_.heap);
    for (std::string_view query = text_in(variables_, "QUERY_STRING"); !query.empty();) {
      words->append(String(vm_.heap, http::take_item(query, '+')));
    }
    variables_->set_text("argv", words);
    variables_->set_text("argc", words.size());
  }

  Vm& vm_;
  Array variables_;
};

// Its depth is within max_input_nesting_level.
void merge_into(Vm& vm, PhpValue& target, const Array& source) {
  if (vm.stack_guard.overflows()) return;
  for (const auto [key, value] : *source) {
    PhpValue& slot = target.edit_array(vm.heap).find_or_add(key);
    if (slot.is_array() && value.is_array()) {
      merge_into(vm, slot, value.as_array());
    } else {
      slot = value;
    }
  }
}

PhpValue merged_input(Vm& vm, const RequestVariables& input, std::string_view order) {
  PhpValue merged = Array();
  for (const char source : order) {
    if (source == 'g') merge_into(vm, merged, input.get.as_array());
    if (source == 'p') merge_into(vm, merged, input.post.as_array());
    if (source == 'c') merge_into(vm, merged, input.cookies.as_array());
  }
  return merged;
}

}  // namespace

void define_superglobals(Vm& vm, const Request& request, PageRequest& page) {
  const std::string order = lowercase(*vm.settings.get("variables_order"));
  const std::string request_order = lowercase(*vm.settings.get("request_order"));
  const auto is_wanted = [&order](char source) { return order.find(source) != npos; };
  const Array server = ServerVariables(vm, request.variables).describe(request, page.script_path);
  const auto type = std::ranges::find_if(
      request.headers, [](const Field& header) { return equals_ignoring_case(header.name, "Content-Type"); });
  if (type != request.headers.end()) page.content_type = type->value;
  page.body = request.body;

  FormReader reader(vm, FormLimits(vm));
  FormReader::Form form;
  if (request.method == "POST" && setting_is_on(*vm.settings.get("enable_post_data_reading")) &&
      reader.admits_body(request.body.size()) && is_wanted('p')) {
    form = reader.read_body(page.content_type, request.body);
    if (form_type_of(page.content_type) == FormType::Multipart) page.body = {};
  }
  auto& input = vm.state<RequestVariables>();
  input.get = is_wanted('g') ? reader.read_query(text_in(server, "QUERY_STRING")) : Array();
  input.post = form.fields;
  input.cookies = is_wanted('c') ? reader.read_cookies(text_in(server, "HTTP_COOKIE")) : Array();
  input.server = is_wanted('s') ? server : Array();
  input.environment = is_wanted('e') ? environment_of(vm) : Array();
  translate_input(vm, input);
  define_global(vm, "_GET", input.get);
  define_global(vm, "_POST", input.post);
  define_global(vm, "_COOKIE", input.cookies);
  define_global(vm, "_FILES", form.files);
  define_global(vm, "_SERVER", input.server);
  define_global(vm, "_ENV", input.environment);
  define_global(vm, "_REQUEST", merged_input(vm, input, request_order.empty() ? order : request_order));

  const bool displays = vm.settings.display_errors;
  vm.settings.display_errors = displays && setting_is_on(vm.settings.get("display_startup_errors").value_or("1"));
  for (const std::string& complaint : reader.complaints) vm.warning("PHP Request Startup: ", complaint);
  vm.settings.display_errors = displays;
}

}  // namespace minphp::api::web
