#include "stdlib/php/libxml/io.h"

#include <libxml/parserInternals.h>
#include <libxml/uri.h>
#include <unistd.h>

#include "stdlib/io/context.h"
#include "stdlib/io/local_files.h"
#include "stdlib/io/opening.h"
#include "stdlib/php/libxml/errors.h"
#include "stdlib/php/libxml/scope.h"
#include "stdlib/php/libxml/text.h"

namespace minphp::libxml {
namespace {

struct OpenStream {
  Vm& vm;
  Ref<Stream> stream;
};

// Streams word their warnings by the running built-in.
std::optional<Call> call_in_progress(Vm& vm) {
  vm.settle();
  if (vm.failed() || vm.frame == nullptr) return std::nullopt;
  return running_call(vm);
}

// The library escapes the names of local files, as befits a URI.
std::string unescaped(Vm& vm, const char* uri) {
  const QuietScope scope(vm);
  const Owned<xmlURI, xmlFreeURI> parts(xmlParseURI(uri));
  if (!parts || (parts->scheme != nullptr && !std::string_view(parts->scheme).starts_with("file"))) return uri;
  const Owned<char, free_block> path(xmlURIUnescapeString(uri, 0, nullptr));
  return path ? path.get() : uri;
}

// A DTD that is missing need not be an error, so it is for the library to say so.
bool is_missing(Call& call, std::string_view path, const Ref<Resource>& context) {
  const Location location = locate(call, path);
  if (location.wrapper == nullptr || call.failed()) return false;
  if (!location.is_file()) {
    struct stat status = {};
    const bool can_tell = location.wrapper->label == "user-space" || location.wrapper->label == "phar";
    return can_tell && !location.wrapper->status(call, location.path, status_flag::quiet, context, status);
  }
  const std::optional<std::string> granted = granted_path(call.vm(), location.path, FileAccess::Read);
  return granted ? access(granted->c_str(), F_OK) != 0 : errno != EACCES;
}

xmlParserInputBuffer* input_from(Vm& vm, Ref<Stream> stream, xmlCharEncoding encoding) {
  void* const context = stream_context(vm, std::move(stream));
  xmlParserInputBuffer* const input = xmlParserInputBufferCreateIO(read_stream, close_stream, context, encoding);
  if (input == nullptr) close_stream(context);
  return input;
}

Array parser_details(Heap& heap, const xmlParserCtxt& parser) {
  Array details(heap);
  details->set_text("directory", string_or_null(heap, chars(parser.directory)));
  details->set_text("intSubName", string_or_null(heap, parser.intSubName));
  details->set_text("extSubURI", string_or_null(heap, parser.extSubURI));
  details->set_text("extSubSystem", string_or_null(heap, parser.extSubSystem));
  return details;
}

// What the script's loader gives: a stream, a name, or neither.
struct Resolved {
  Ref<Stream> stream;
  String name;
};

Resolved ask_script(Vm& vm, const char* uri, const char* id, const xmlParserCtxt& parser) {
  const Pause pause;
  const Callable loader = vm.state<InputSettings>().loader;
  if (!loader) return {};
  const Value answer = loader.call(
      vm, {string_or_null(vm.heap, chars(id)), string_or_null(vm.heap, chars(uri)), parser_details(vm.heap, parser)});
  if (!answer.is_set()) return {};
  if (Stream* stream = as_stream(answer)) return {.stream = Ref<Stream>(stream)};
  if (answer.is_resource()) {
    vm.type_error("The user entity loader callback \"", callable_name(vm, vm.state<InputSettings>().loader_as_given),
                  "\" has returned a resource, but it is not a stream");
    return {};
  }
  String name = to_string(vm, answer);
  return {.name = vm.failed() ? String() : std::move(name)};
}

xmlParserInput* load_by_script(Vm& vm, const char* uri, const char* id, xmlParserCtxt* parser) {
  Resolved resolved = ask_script(vm, uri, id, *parser);
  if (resolved.name) return xmlNewInputFromFile(parser, resolved.name.c_str());
  if (resolved.stream) {
    xmlParserInputBuffer* const buffer = input_from(vm, std::move(resolved.stream), XML_CHAR_ENCODING_NONE);
    xmlParserInput* const input = xmlNewIOInputStream(parser, buffer, XML_CHAR_ENCODING_NONE);
    if (input == nullptr) xmlFreeParserInputBuffer(buffer);
    return input;
  }
  if (id != nullptr) {
    report_parser_error(parser, "Failed to load external entity \"%s\"\n", id);
  } else {
    report_parser_error(parser, "Failed to load external entity because the resolver function returned null\n");
  }
  return nullptr;
}

bool is_remote(std::string_view uri) {
  const std::string scheme = lowercase(uri.substr(0, uri.find("://")));
  return scheme.size() < uri.size() && (scheme == "http" || scheme == "https" || scheme == "ftp" || scheme == "ftps");
}

std::atomic<xmlExternalEntityLoader> hosts_loader = nullptr;

xmlParserInput* load_entity(const char* uri, const char* id, xmlParserCtxt* parser) {
  const QuietScope* const scope = QuietScope::current();
  if (scope == nullptr) return hosts_loader.load()(uri, id, parser);
  Vm& vm = scope->vm();
  // Documents can include each other to any depth.
  if (parser == nullptr || vm.failed() || !has_stack_for(vm)) return nullptr;
  if ((parser->options & no_external_entities) != 0) return xmlNewStringInputStream(parser, chars(""));
  // The library has escaped the name only if no such file exists, which a script without the grant must not learn.
  const bool hides_existence = uri != nullptr && vm.system.confines_paths();
  const OwnedText escaped(hides_existence ? xmlCanonicPath(chars(uri)) : nullptr);
  if (escaped) uri = reinterpret_cast<const char*>(escaped.get());
  if (vm.state<InputSettings>().loader) return load_by_script(vm, uri, id, parser);
  if (uri == nullptr) {
    report_parser_error(parser, "failed to load external entity \"%s\"\n", id != nullptr ? id : "NULL");
    return nullptr;
  }
  if ((parser->options & XML_PARSE_NONET) != 0 && is_remote(uri)) {
    report_text(nullptr, "I/O error : Attempt to load network entity %s\n", uri);
    return nullptr;
  }
  return xmlNewInputFromFile(parser, uri);
}

}  // namespace

Ref<Stream> open_uri(Vm& vm, const char* uri, std::string_view mode) {
  std::optional<Call> call = call_in_progress(vm);
  if (!call) return nullptr;
  if (std::string_view(uri).find("%00") != std::string_view::npos) {
    call->warning("URI must not contain percent-encoded NUL bytes");
    return nullptr;
  }
  const std::string path = unescaped(vm, uri);
  OpenOptions options{.context = vm.state<InputSettings>().context};
  if (!options.context) options.context = default_context(vm);
  if (path.empty() || (mode.starts_with('r') && is_missing(*call, path, options.context)) || vm.failed())
    return nullptr;
  return open_stream(*call, path, mode, options);
}

std::optional<std::size_t> write_uri(Vm& vm, const char* uri, std::string_view bytes) {
  const Ref<Stream> stream = open_uri(vm, uri, "wb");
  std::optional<Call> call = call_in_progress(vm);
  return stream && call ? stream->write(*call, bytes) : std::nullopt;
}

void* stream_context(Vm& vm, Ref<Stream> stream) { return new OpenStream{vm, std::move(stream)}; }

int read_stream(void* context, char* space, int size) {
  const Pause pause;
  const auto [vm, stream] = *static_cast<OpenStream*>(context);
  std::optional<Call> call = call_in_progress(vm);
  if (!call || stream->is_closed() || !vm.tick(size / 64)) return -1;
  const String bytes = stream->read(*call, size);
  if (!bytes || vm.failed()) return -1;
  return static_cast<int>(bytes.view().copy(space, size));
}

int write_stream(void* context, const char* bytes, int size) {
  const Pause pause;
  const auto [vm, stream] = *static_cast<OpenStream*>(context);
  std::optional<Call> call = call_in_progress(vm);
  if (!call || stream->is_closed()) return -1;
  const std::optional<std::size_t> written = stream->write(*call, {bytes, static_cast<std::size_t>(size)});
  return written ? static_cast<int>(*written) : -1;
}

int close_stream(void* context) {
  const Pause pause;
  delete static_cast<OpenStream*>(context);
  return 0;
}

xmlParserInputBuffer* open_input(const char* uri, xmlCharEncoding encoding) {
  Vm& vm = QuietScope::current()->vm();
  if (uri == nullptr || vm.state<InputSettings>().is_disabled) return nullptr;
  Ref<Stream> stream;
  {
    const Pause pause;
    stream = open_uri(vm, uri, "rb");
  }
  return stream ? input_from(vm, std::move(stream), encoding) : nullptr;
}

xmlOutputBuffer* open_output(const char* uri, xmlCharEncodingHandler* encoder, int /*compression*/) {
  Vm& vm = QuietScope::current()->vm();
  Ref<Stream> stream;
  if (uri != nullptr) {
    const Pause pause;
    stream = open_uri(vm, uri, "wb");
  }
  if (!stream) return nullptr;
  void* const context = stream_context(vm, std::move(stream));
  xmlOutputBuffer* const output = xmlOutputBufferCreateIO(write_stream, close_stream, context, encoder);
  if (output == nullptr) close_stream(context);
  return output;
}

void install_entity_loader() {
  hosts_loader = xmlGetExternalEntityLoader();
  xmlSetExternalEntityLoader(load_entity);
}

std::string base_folder(Vm& vm) {
  const std::string& folder = vm.system.working_folder();
  return folder.ends_with('/') ? folder : folder + '/';
}

std::string absolute_source(Vm& vm, const String& source) {
  std::string_view path = source;
  for (const std::string_view prefix : {"file:///", "file://localhost/"}) {
    if (equals_ignoring_case(path.substr(0, prefix.size()), prefix)) path.remove_prefix(prefix.size() - 1);
  }
  const std::size_t colon = path.find(':');
  if (colon != std::string_view::npos && colon < path.find('/')) return std::string(path);
  // Where links lead is not told to a script that may not read the file.
  std::optional<std::string> real =
      vm.system.resolve(path, FileAccess::Read) ? vm.system.canonical(path) : std::nullopt;
  if (real) return std::move(*real);
  return path.starts_with('/') ? std::string(path) : concat(base_folder(vm), path);
}

}  // namespace minphp::libxml
