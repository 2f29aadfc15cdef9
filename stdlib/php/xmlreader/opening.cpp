// Giving an XMLReader its input.
#include "stdlib/php/libxml/io.h"
#include "stdlib/php/libxml/text.h"
#include "stdlib/php/xmlreader/reader.h"
#include "stdlib/support/own_methods.h"

namespace minphp::xmlreader {
namespace {

constexpr auto own_methods =
    builtin_table(builtin<open_uri>("open(string $uri, ?string $encoding = null, int $flags = 0)"),
                  builtin<open_string>("XML(string $source, ?string $encoding = null, int $flags = 0)"));

bool check_encoding(Call& call, Encoding encoding) {
  if (encoding == nullptr) return true;
  if (!path_argument(call, 2, *encoding)) return false;
  bool is_known = false;
  {
    const libxml::QuietScope scope(call.vm());
    xmlCharEncodingHandler* handler = xmlFindCharEncodingHandler(encoding->c_str());
    is_known = handler != nullptr;
    if (is_known) xmlCharEncCloseFunc(handler);
  }
  if (!is_known) call.value_error(2, "must be a valid character encoding");
  return is_known;
}

// Each of the ways to open one differs only in how the library's reader is made, and in what a failure gives.
struct Opening {
  Call& call;
  Encoding encoding;
  std::int64_t flags;
  bool throws;
  std::string_view complaint;
  String source = {};

  // `make(encoding, options)` is called in a scope.
  template <typename Make>
  Value operator()(Make make) {
    Vm& vm = call.vm();
    if (!check_encoding(call, encoding)) return {};
    const bool has_object = call.frame().self.is_object();
    const ObjectRef object = has_object ? ObjectRef(&call.self()) : construct(vm, call.called_class(), {});
    if (!object) return {};
    auto& state = object->state<Reader>();
    if (!state.check_idle()) return {};
    state.close();
    const bool is_open = state.run(false, [&](xmlTextReader* /*none*/) {
      int options = static_cast<int>(flags);
      // This libxml2 has no such option, and a reader's parser cannot be given ours.
      if ((options & libxml::no_external_entities) != 0) {
        options &= ~(XML_PARSE_NOENT | XML_PARSE_DTDLOAD | XML_PARSE_DTDATTR | XML_PARSE_DTDVALID);
      }
      state.open(make(encoding != nullptr ? encoding->c_str() : nullptr, options), source);
      return state.get() != nullptr;
    });
    if (is_open) return has_object ? Value(true) : Value(object);
    if (call.failed()) return {};
    if (throws) {
      vm.throw_error(complaint);
    } else {
      call.warning(complaint);
    }
    return false;
  }
};

Value read_uri(Call& call, const String& uri, Encoding encoding, std::int64_t flags, bool throws) {
  if (!path_argument(call, 1, uri) || !check_filled(call, 1, uri)) return {};
  const std::string source = libxml::absolute_source(call.vm(), uri);
  return Opening{call, encoding, flags, throws, "Unable to open source data"}(
      [&](const char* name, int options) { return xmlReaderForFile(source.c_str(), name, options); });
}

Value read_string(Call& call, const String& source, Encoding encoding, std::int64_t flags, bool throws) {
  if (!check_filled(call, 1, source)) return {};
  const std::string base = libxml::base_folder(call.vm());
  return Opening{
      call, encoding, flags, throws, "Unable to load source data", source}([&](const char* name, int options) {
    return xmlReaderForMemory(source.c_str(), static_cast<int>(source.size()), base.c_str(), name, options);
  });
}

}  // namespace

bool check_filled(Call& call, std::size_t number, const String& text) {
  if (text.empty()) call.value_error(number, "must not be empty");
  return !text.empty();
}

Function* Reader::own_method(Vm& vm, std::string_view name) {
  return method_from_rows(vm, own_methods, name, "XMLReader");
}

void Reader::open(xmlTextReader* reader, String source) {
  reader_ = reader;
  source_ = std::move(source);
}

// Letting go of a stream can run PHP code, which finds the reader closed already.
void Reader::close() {
  if (reader_ == nullptr) return;
  const String source = std::move(source_);
  const libxml::QuietScope scope(vm_);
  const libxml::Owned<xmlRelaxNG, xmlRelaxNGFree> schema(std::exchange(schema_, nullptr));
  const bool was_busy = std::exchange(is_busy_, true);
  xmlFreeTextReader(std::exchange(reader_, nullptr));
  is_busy_ = was_busy;
}

bool Reader::use_schema(xmlRelaxNG* schema) {
  const bool is_used = xmlTextReaderRelaxNGSetSchema(reader_, schema) == 0;
  if (is_used) std::swap(schema_, schema);
  xmlRelaxNGFree(schema);
  return is_used;
}

Value open_uri(Call& call, const String& uri, Encoding encoding, std::int64_t flags) {
  return read_uri(call, uri, encoding, flags, false);
}
Value from_uri(Call& call, const String& uri, Encoding encoding, std::int64_t flags) {
  return read_uri(call, uri, encoding, flags, true);
}
Value open_string(Call& call, const String& source, Encoding encoding, std::int64_t flags) {
  return read_string(call, source, encoding, flags, false);
}
Value from_string(Call& call, const String& source, Encoding encoding, std::int64_t flags) {
  return read_string(call, source, encoding, flags, true);
}

Value from_stream(Call& call, Resource& given, Encoding encoding, std::int64_t flags, const String* uri) {
  Stream* stream = stream_argument(call, 1, given);
  if (stream == nullptr || (uri != nullptr && !path_argument(call, 4, *uri))) return {};
  return Opening{call, encoding, flags, true, "Could not construct libxml reader"}([&](const char* name, int options) {
    return xmlReaderForIO(libxml::read_stream, libxml::close_stream,
                          libxml::stream_context(call.vm(), Ref<Stream>(stream)),
                          uri != nullptr ? uri->c_str() : nullptr, name, options);
  });
}

}  // namespace minphp::xmlreader
