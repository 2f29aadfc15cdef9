// Phar::webPhar(), which answers a page's request from the archive that is running.
#include <algorithm>

#include "stdlib/php/phar/objects.h"
#include "stdlib/support/request.h"
#include "stdlib/support/response_headers.h"
#include "vm/sdk/scripts.h"

namespace minphp::phar {
namespace {

// Phar::PHP and Phar::PHPS
constexpr std::int64_t run_it = 0;
constexpr std::int64_t highlight_it = 1;

// One of those two, or a content type.
Value treatment_of(Call& call, std::string_view name, const Array& overrides) {
  static constexpr auto types = std::to_array<std::pair<std::string_view, std::string_view>>({
      {" c cc cpp c++ dtd h log rng txt xsd ", "text/plain"},
      {" htm html htmls ", "text/html"},
      {" jpe jpg jpeg ", "image/jpeg"},
      {" tif tiff ", "image/tiff"},
      {" mpg mpeg ", "video/mpeg"},
      {" mid midi ", "audio/midi"},
      {" avi ", "video/avi"},
      {" bmp ", "image/bmp"},
      {" css ", "text/css"},
      {" gif ", "image/gif"},
      {" ico ", "image/x-ico"},
      {" js ", "application/x-javascript"},
      {" mod ", "audio/mod"},
      {" mov ", "movie/quicktime"},
      {" mp3 ", "audio/mp3"},
      {" pdf ", "application/pdf"},
      {" png ", "image/png"},
      {" swf ", "application/shockwave-flash"},
      {" wav ", "audio/wav"},
      {" xbm ", "image/xbm"},
      {" xml ", "text/xml"},
  });
  const std::size_t dot = name.rfind('.');
  const std::string_view extension = dot != std::string_view::npos ? name.substr(dot + 1) : "";
  if (const Value* given = overrides->find_text(extension)) return given->dereferenced();
  if (extension == "php" || extension == "inc") return run_it;
  if (extension == "phps") return highlight_it;
  const auto* const found = std::ranges::find_if(
      types, [&](const auto& row) { return row.first.find(concat(" ", extension, " ")) != std::string_view::npos; });
  return call.string(found != types.end() ? found->second : "application/octet-stream");
}

String server_variable(Vm& vm, std::string_view name) {
  const Value& server = request_variables(vm).server;
  const Value* found = server.is_array() ? server.as_array()->find_text(name) : nullptr;
  return found != nullptr && found->is_string() ? found->as_string() : String::empty_string();
}

// Makes $_SERVER say what it would if the entry were a file in the document root. The old values get "PHAR_" names.
void rewrite_server_variables(Call& call, const Archive& archive, std::string_view name) {
  Vm& vm = call.vm();
  Value* variable = vm.globals.find(call.string("_SERVER"));
  if (variable == nullptr || !variable->dereferenced().is_array()) return;
  Array server = variable->dereferenced().as_array();
  const String script = server_variable(vm, "SCRIPT_NAME");
  const std::string path = concat("/", name);
  const auto without = [](const String& text, std::string_view prefix) {
    return std::string(text.view().substr(text.view().starts_with(prefix) ? prefix.size() : 0));
  };
  const auto replace = [&](std::string_view key, const std::string& value, bool always = false) {
    const std::vector<std::string>& munged = vm.state<Archives>().munged_variables;
    if (value.empty() || (!always && std::ranges::find(munged, key) == munged.end())) return;
    server.edit(vm.heap).set_text(concat("PHAR_", key), server_variable(vm, key));
    server.edit(vm.heap).set_text(key, call.string(value));
  };
  replace("PATH_INFO", without(server_variable(vm, "PATH_INFO"), path), true);
  replace("PATH_TRANSLATED", archive.url_of(name), true);
  replace("REQUEST_URI", without(server_variable(vm, "REQUEST_URI"), script));
  replace("PHP_SELF", without(server_variable(vm, "PHP_SELF"), script));
  replace("SCRIPT_NAME", path);
  replace("SCRIPT_FILENAME", archive.url_of(name));
  assign(vm, *variable, std::move(server));
}

void send_error(Vm& vm, std::string_view status) {
  set_response_header(vm, concat("HTTP/1.1 ", status));
  vm.output.write(concat("<html><head><title>", status, "</title></head><body><h1>", status, "</h1></body></html>"));
}

void serve(Call& call, const Archive& archive, Entry& entry, const Value& treatment) {
  Vm& vm = call.vm();
  const String url = call.string(archive.url_of(entry.name));
  std::string problem;
  if (treatment.is_string()) {
    set_response_header(vm, concat("Content-type: ", treatment.as_string()));
    set_response_header(vm, concat("Content-length: ", entry.size));
    const auto print = [&](std::string_view piece) {
      vm.output.write(piece);
      return !vm.failed();
    };
    if (!archive.read(vm, entry, print, problem)) refuse(call, phar_exception, problem);
  } else if (treatment.is_int() && treatment.as_int() == highlight_it) {
    call_function(vm, "highlight_file", {url});
  } else if (treatment.is_int() && treatment.as_int() == run_it) {
    rewrite_server_variables(call, archive, entry.name);
    include(vm, IncludeKind::Require, url, nullptr);
  } else {
    refuse(call, phar_exception,
           "Unknown mime type specifier used, only Phar::PHP, Phar::PHPS and a mime type string are allowed");
  }
}

// The entry that the path leads to or through, or null.
EntryRef entry_on(const Archive& archive, std::string path) {
  for (; !path.empty(); path.resize(path.rfind('/') == std::string::npos ? 0 : path.rfind('/'))) {
    if (EntryRef entry = archive.find(path)) return entry->is_folder ? nullptr : entry;
  }
  return nullptr;
}

}  // namespace

Result<void> mung_server(Call& call, const Array& names) {
  constexpr std::string_view expected =
      " passed to Phar::mungServer(), expecting an array of any of these strings: PHP_SELF, REQUEST_URI, "
      "SCRIPT_FILENAME, SCRIPT_NAME";
  if (names.empty()) return refuse(call, phar_exception, "No values", expected);
  if (names.size() > 4) return refuse(call, phar_exception, "Too many values", expected);
  std::vector<std::string>& munged = call.vm().state<Archives>().munged_variables;
  for (const auto [key, name] : names) {
    if (!name.dereferenced().is_string()) return refuse(call, phar_exception, "Non-string value", expected);
    const std::string_view text = name.dereferenced().as_string();
    const bool is_known =
        text == "PHP_SELF" || text == "REQUEST_URI" || text == "SCRIPT_FILENAME" || text == "SCRIPT_NAME";
    if (is_known && std::ranges::find(munged, text) == munged.end()) munged.emplace_back(text);
  }
  return {};
}

Result<void> web_phar(Call& call, std::optional<std::string_view> alias, std::optional<std::string_view> index,
                      std::optional<std::string_view> not_found, const Array& types,
                      const std::optional<Callable>& rewrite) {
  Vm& vm = call.vm();
  map_phar(call, alias, 0);
  if (vm.failed() || page_request(vm) == nullptr) return {};
  std::string problem;
  const std::string_view script = vm.position().file;
  const std::optional<Place> place =
      find_place(call, concat(script.starts_with(scheme) ? "" : scheme, script), Creation::Never, problem);
  if (!place) return refuse(call, phar_exception, problem);
  const Archive& archive = *place->archive;
  Value path = server_variable(vm, "PATH_INFO");
  if (rewrite) path = rewrite->call(vm, {path});
  if (path.type() == Type::False) {
    send_error(vm, "403 Access Denied");
    return vm.exit(0);
  }
  if (!path.is_string())
    return refuse(call, phar_exception, "phar error: rewrite callback must return a string or false");
  const std::string name = normalised(path.as_string());
  const EntryRef entry = entry_on(archive, name.empty() ? normalised(index.value_or("index.php")) : name);
  if (entry && name.empty()) {
    set_response_header(vm, concat("Location: ", server_variable(vm, "SCRIPT_NAME"), "/", entry->name), true, 301);
  } else if (entry) {
    serve(call, archive, *entry, treatment_of(call, entry->name, types));
  } else if (const EntryRef page = archive.find(normalised(not_found.value_or("")))) {
    serve(call, archive, *page, run_it);
  } else {
    send_error(vm, "404 Not Found");
  }
  return vm.failed() ? Failed{} : vm.exit(0);
}

}  // namespace minphp::phar
