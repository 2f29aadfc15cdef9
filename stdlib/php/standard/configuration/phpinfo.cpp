// phpinfo(), laid out as PHP's is, since programs search its text.
#include <algorithm>
#include <initializer_list>
#include <set>

#include "stdlib/php/standard/configuration/setting_list.h"
#include "stdlib/support/arguments.h"
#include "stdlib/support/host_configuration.h"
#include "stdlib/support/installation.h"
#include "stdlib/support/php_version.h"
#include "vm/sdk/logs.h"
#include "vm/sdk/scripts.h"

namespace minphp {
namespace {

enum Part : std::uint8_t {
  General = 1,
  Credits = 2,
  Configuration = 4,
  Modules = 8,
  Environment = 16,
  Variables = 32,
  License = 64,
};

// Text on the command line and for a host, and HTML on a web page.
class Page {
 public:
  explicit Page(Vm& vm) : vm_(vm), is_html_(sapi_name(vm) != "cli" && sapi_name(vm) != "embed") {}

  void markup(std::string_view html, std::string_view text) { vm_.output.write(is_html_ ? html : text); }
  void heading(std::string_view title) {
    markup(concat("</table>\n<h2>", html_escaped(title), "</h2>\n<table>\n"), concat("\n", title, "\n\n"));
  }
  void row(std::initializer_list<std::string_view> cells) {
    std::string line;
    for (const std::string_view& cell : cells) {
      line +=
          is_html_ ? concat("<td>", html_escaped(cell), "</td>") : concat(&cell == cells.begin() ? "" : " => ", cell);
    }
    markup(concat("<tr>", line, "</tr>\n"), concat(line, "\n"));
  }

 private:
  Vm& vm_;
  bool is_html_;
};

// What a built-in gives, as text. Empty if the engine lacks it.
std::string answer_of(Vm& vm, std::string_view function) {
  if (vm.failed() || vm.registry.find_standard_function(function) == nullptr) return {};
  const Value answer = call_function(vm, function, {});
  if (!answer.is_array()) return answer.is_string() ? std::string(answer.as_string().view()) : "";
  std::string list;
  for (const auto [key, name] : answer.as_array()) list += concat(list.empty() ? "" : ", ", to_string(vm, name));
  return list;
}

void print_general(Vm& vm, Page& page) {
  page.row({"PHP Version", php_version});
  page.markup("", "\n");
  page.row({"System", answer_of(vm, "php_uname")});
  page.row({"Build Date", php_build_date});
  page.row({"Configure Command", "(none)"});
  page.row({"Server API", sapi_name(vm) == "cli" ? "Command Line Interface" : sapi_name(vm)});
  page.row({"Virtual Directory Support", "enabled"});
  page.row({"Configuration File (php.ini) Path", ini_folder});
  page.row({"Loaded Configuration File", configured_value(vm, loaded_ini_entry).value_or("(none)")});
  page.row({"Scan this dir for additional .ini files", configured_value(vm, scanned_folder_entry).value_or("(none)")});
  page.row({"Additional .ini files parsed", configured_value(vm, scanned_ini_entry).value_or("(none)")});
  // No extension that was built for PHP fits.
  for (const char* name : {"PHP API", "PHP Extension", "Zend Extension"}) page.row({name, "0"});
  for (const char* name : {"Zend Extension Build", "PHP Extension Build"}) page.row({name, "API0,NTS"});
  page.row({"PHP Integer Size", "64 bits"});
  page.row({"Debug Build", "no"});
  for (const char* name : {"Thread Safety", "Zend Signal Handling", "Zend Memory Manager", "Zend Multibyte Support",
                           "Zend Max Execution Timers"}) {
    page.row({name, "disabled"});
  }
  page.row({"IPv6 Support", "enabled"});
  page.row({"DTrace Support", "disabled"});
  page.markup("", "\n");
  page.row({"Registered PHP Streams", answer_of(vm, "stream_get_wrappers")});
  page.row({"Registered Stream Socket Transports", answer_of(vm, "stream_get_transports")});
  page.row({"Registered Stream Filters", answer_of(vm, "stream_get_filters")});
  page.markup("", "\n");
  page.row({"Engine", "minphp " MINPHP_VERSION});
}

void print_extension(Page& page, std::string_view extension, const std::vector<ListedSetting>& settings) {
  const auto shown = [](const std::optional<std::string>& value) {
    return value && !value->empty() ? *value : "no value";
  };
  page.heading(extension);
  page.row({concat(extension, " support"), "enabled"});
  bool is_first = true;
  for (const ListedSetting& setting : settings) {
    if (setting.extension != extension) continue;
    if (std::exchange(is_first, false)) {
      page.markup("", "\n");
      page.row({"Directive", "Local Value", "Master Value"});
    }
    page.row({setting.row->name, shown(setting.local), shown(setting.global)});
  }
}

void print_extensions(Vm& vm, Page& page, bool only_core) {
  const std::vector<ListedSetting> settings = list_settings(vm);
  if (only_core) return print_extension(page, "Core", settings);
  std::set<std::pair<std::string, std::string_view>> names;
  for (const Module* module : every_module(vm)) names.emplace(lowercase(module->extension), module->extension);
  for (const auto& [key, name] : names) print_extension(page, name, settings);
  page.heading("Additional Modules");
  page.row({"Module Name"});
}

void print_variables(Vm& vm, Page& page) {
  page.heading("PHP Variables");
  page.row({"Variable", "Value"});
  for (const std::string_view name : {"_REQUEST", "_GET", "_POST", "_FILES", "_COOKIE", "_SERVER", "_ENV"}) {
    const Value* cell = vm.globals.find(String(vm.heap, name));
    const Value variable = cell != nullptr ? cell->dereferenced() : Value();
    if (!variable.is_array()) continue;
    for (const auto [key, value] : variable.as_array()) {
      if (vm.failed() || !vm.tick()) return;
      const Value text = call_function(vm, "print_r", {value.dereferenced(), true});
      if (text.is_string()) page.row({concat("$", name, "['", key.to_string(vm.heap), "']"), text.as_string()});
    }
  }
}

bool phpinfo(Call& call, std::int64_t parts) {
  Vm& vm = call.vm();
  Page page(vm);
  page.markup("<!DOCTYPE html>\n<html><head><title>phpinfo()</title></head>\n<body>\n<table>\n", "phpinfo()\n");
  if ((parts & General) != 0) print_general(vm, page);
  if ((parts & Configuration) != 0) {
    page.markup("", concat("\n\n ", std::string(71, '_'), "\n\n\nConfiguration\n"));
  }
  if ((parts & (Configuration | Modules)) != 0) print_extensions(vm, page, (parts & Modules) == 0);
  if ((parts & Environment) != 0) {
    page.heading("Environment");
    page.row({"Variable", "Value"});
    // An output handler may change them.
    for (const auto& [name, value] : System::Variables(vm.system.environment())) page.row({name, value});
  }
  if ((parts & Variables) != 0) print_variables(vm, page);
  if ((parts & License) != 0) {
    page.heading("PHP License");
    page.row({"This is minphp. It holds no code of PHP's, and is not under PHP's license."});
  }
  page.markup("</table>\n</body></html>\n", "");
  return true;
}

constexpr auto functions = builtin_table(builtin<phpinfo>("phpinfo(int $flags = INFO_ALL): true"));

constexpr auto constants = builtin_table(
    constant("INFO_GENERAL", General), constant("INFO_CREDITS", Credits), constant("INFO_CONFIGURATION", Configuration),
    constant("INFO_MODULES", Modules), constant("INFO_ENVIRONMENT", Environment), constant("INFO_VARIABLES", Variables),
    constant("INFO_LICENSE", License), constant("INFO_ALL", 0xffff'ffff));

}  // namespace

extern constexpr Builtins phpinfo_builtins{.functions = functions, .constants = constants};

}  // namespace minphp
