// The class XMLWriter, and the functions that mirror its methods. Each pair has one body, which is given the Writer.
#include "stdlib/php/libxml/text.h"
#include "stdlib/php/xmlwriter/writer.h"

namespace minphp {
namespace xmlwriter {
namespace {

using libxml::chars;
using Text = const String&;
using Optional = const String*;

template <auto body, typename Type = decltype(body)>
struct Twins;

template <auto body, typename Returned, typename... Parameters>
struct Twins<body, Returned (*)(Call&, Writer&, Parameters...)> {
  static Returned method(Call& call, Parameters... given) { return body(call, call.state<Writer>(), given...); }
  static Returned function(Call& call, Object& writer, Parameters... given) {
    return body(call, writer.state<Writer>(), given...);
  }
};

template <typename Function, typename... Arguments>
bool write(Call& call, Writer& writer, Function function, Arguments... arguments) {
  return writer.run(call, [&](xmlTextWriter* own) { return function(own, arguments...); }) != -1;
}

constexpr std::string_view attribute_name = "attribute name";
constexpr std::string_view element_name = "element name";
constexpr std::string_view target_name = "PI target";

// As in PHP, `number` is the argument's in the function, even for the method.
bool check_name(Call& call, Writer& writer, std::size_t number, Text name, std::string_view kind) {
  if (!writer.check_open()) return false;
  if (xmlValidateName(chars(name), 0) == 0) return true;
  call.value_error(number, "must be a valid ", kind, ", \"", name.c_str(), "\" given");
  return false;
}

template <typename>
using AsText = Text;

// For a function of the library's that takes only strings.
template <auto function>
struct Plain;
template <typename... Strings, int (*function)(xmlTextWriter*, Strings...)>
struct Plain<function> {
  static bool run(Call& call, Writer& writer, AsText<Strings>... texts) {
    return write(call, writer, function, chars(texts)...);
  }
};

// The same, where the first must be a name.
template <auto function, const std::string_view& kind>
struct Named;
template <typename... Strings, int (*function)(xmlTextWriter*, const xmlChar*, Strings...),
          const std::string_view& kind>
struct Named<function, kind> {
  static bool run(Call& call, Writer& writer, Text name, AsText<Strings>... texts) {
    return check_name(call, writer, 2, name, kind) && write(call, writer, function, chars(name), chars(texts)...);
  }
};

bool set_indent(Call& call, Writer& writer, bool is_on) {
  return write(call, writer, xmlTextWriterSetIndent, int{is_on});
}

bool start_attribute_in(Call& call, Writer& writer, Optional prefix, Text name, Optional uri) {
  return check_name(call, writer, 3, name, attribute_name) &&
         write(call, writer, xmlTextWriterStartAttributeNS, chars(prefix), chars(name), chars(uri));
}

bool write_attribute_in(Call& call, Writer& writer, Optional prefix, Text name, Optional uri, Text value) {
  return check_name(call, writer, 3, name, attribute_name) &&
         write(call, writer, xmlTextWriterWriteAttributeNS, chars(prefix), chars(name), chars(uri), chars(value));
}

bool start_element_in(Call& call, Writer& writer, Optional prefix, Text name, Optional uri) {
  return check_name(call, writer, 3, name, element_name) &&
         write(call, writer, xmlTextWriterStartElementNS, chars(prefix), chars(name), chars(uri));
}

bool write_element(Call& call, Writer& writer, Text name, Optional content) {
  if (!check_name(call, writer, 2, name, element_name)) return false;
  if (content != nullptr) return write(call, writer, xmlTextWriterWriteElement, chars(name), chars(content));
  return write(call, writer, xmlTextWriterStartElement, chars(name)) && write(call, writer, xmlTextWriterEndElement);
}

bool write_element_in(Call& call, Writer& writer, Optional prefix, Text name, Optional uri, Optional content) {
  if (content == nullptr) {
    return start_element_in(call, writer, prefix, name, uri) && write(call, writer, xmlTextWriterEndElement);
  }
  return check_name(call, writer, 3, name, element_name) &&
         write(call, writer, xmlTextWriterWriteElementNS, chars(prefix), chars(name), chars(uri), chars(content));
}

bool start_document(Call& call, Writer& writer, Optional version, Optional encoding, Optional standalone) {
  const auto text = [](Optional given) { return libxml::c_string(chars(given)); };
  const std::size_t encoding_argument = call.frame().self.is_object() ? 2 : 3;
  return (encoding == nullptr || path_argument(call, encoding_argument, *encoding)) &&
         write(call, writer, xmlTextWriterStartDocument, text(version), text(encoding), text(standalone));
}

bool start_dtd(Call& call, Writer& writer, Text name, Optional public_id, Optional system_id) {
  return write(call, writer, xmlTextWriterStartDTD, chars(name), chars(public_id), chars(system_id));
}

bool write_dtd(Call& call, Writer& writer, Text name, Optional public_id, Optional system_id, Optional subset) {
  return write(call, writer, xmlTextWriterWriteDTD, chars(name), chars(public_id), chars(system_id), chars(subset));
}

bool start_entity(Call& call, Writer& writer, Text name, bool is_parameter) {
  return check_name(call, writer, 2, name, attribute_name) &&
         write(call, writer, xmlTextWriterStartDTDEntity, int{is_parameter}, chars(name));
}

bool write_entity(Call& call, Writer& writer, Text name, Text content, bool is_parameter, Optional public_id,
                  Optional system_id, Optional notation) {
  return check_name(call, writer, 2, name, element_name) &&
         write(call, writer, xmlTextWriterWriteDTDEntity, int{is_parameter}, chars(name), chars(public_id),
               chars(system_id), chars(notation), chars(content));
}

Value flush(Call& call, Writer& writer, bool empties) { return writer.flush(call, empties); }
Value output_memory(Call& call, Writer& writer, bool empties) {
  return writer.has_stream() ? Value(String::empty_string()) : writer.flush(call, empties);
}

// Null on failure. A path that cannot be resolved is a warning, unless it `throws`.
Ref<Stream> stream_for(Call& call, Text uri, bool throws) {
  if (!path_argument(call, 1, uri)) return nullptr;
  if (uri.empty()) {
    call.value_error(1, "must not be empty");
    return nullptr;
  }
  bool is_resolved = false;
  Ref<Stream> stream = open_target(call, uri, is_resolved);
  if (stream || call.failed()) return stream;
  if (throws && is_resolved) call.vm().throw_error("Could not construct libxml writer");
  if (throws && !is_resolved) call.value_error(1, "must resolve to a valid file path");
  if (!throws && !is_resolved) call.warning("Unable to resolve file path");
  return nullptr;
}

Value new_writer(Vm& vm, Class& klass, Ref<Stream> stream) {
  ObjectRef object = construct(vm, klass, {});
  return object && object->state<Writer>().open(std::move(stream)) ? Value(std::move(object)) : Value(false);
}

bool open_memory(Call& call) { return call.state<Writer>().open(nullptr); }
bool open_uri(Call& call, Text uri) {
  Ref<Stream> stream = stream_for(call, uri, false);
  return stream && call.state<Writer>().open(std::move(stream));
}

Value new_in_memory(Call& call) {
  return new_writer(call.vm(), call.vm().registry.builtin_class("XMLWriter"), nullptr);
}
Value new_for_uri(Call& call, Text uri) {
  Ref<Stream> stream = stream_for(call, uri, false);
  return stream ? new_writer(call.vm(), call.vm().registry.builtin_class("XMLWriter"), std::move(stream))
                : Value(false);
}

Value to_memory(Call& call) { return new_writer(call.vm(), call.called_class(), nullptr); }
Value to_uri(Call& call, Text uri) {
  Ref<Stream> stream = stream_for(call, uri, true);
  return stream ? new_writer(call.vm(), call.called_class(), std::move(stream)) : Value();
}
Value to_stream(Call& call, Resource& given) {
  Stream* stream = stream_argument(call, 1, given);
  return stream != nullptr ? new_writer(call.vm(), call.called_class(), Ref<Stream>(stream)) : Value();
}

constexpr Builtin functions[] = {
    builtin<new_for_uri>("xmlwriter_open_uri(string $uri): XMLWriter|false"),
    builtin<new_in_memory>("xmlwriter_open_memory(): XMLWriter|false"),
#define MINPHP_WRITING(name, method_name, comma, parameters, ...) \
  builtin<Twins<__VA_ARGS__>::function>("xmlwriter_" name "(XMLWriter $writer" comma parameters "): bool"),
#include "stdlib/php/xmlwriter/writings.def"
    builtin<Twins<output_memory>::function>("xmlwriter_output_memory(XMLWriter $writer, bool $flush = true): string"),
    builtin<Twins<flush>::function>("xmlwriter_flush(XMLWriter $writer, bool $empty = true): string|int"),
};

constexpr Builtin members[] = {
    builtin<open_uri>("openUri(string $uri): tentative bool"),
    builtin<to_uri>("static toUri(string $uri): static"),
    builtin<open_memory>("openMemory(): tentative bool"),
    builtin<to_memory>("static toMemory(): static"),
    builtin<to_stream>("static toStream(resource $stream): static"),
#define MINPHP_WRITING(name, method_name, comma, parameters, ...) \
  builtin<Twins<__VA_ARGS__>::method>(method_name "(" parameters "): tentative bool"),
#include "stdlib/php/xmlwriter/writings.def"
    builtin<Twins<output_memory>::method>("outputMemory(bool $flush = true): tentative string"),
    builtin<Twins<flush>::method>("flush(bool $empty = true): tentative string|int"),
};

constexpr auto classes = builtin_table(builtin_class<Writer>("class XMLWriter", members));
constexpr Builtins builtins{.functions = functions, .classes = classes};
constexpr std::array parts{&builtins};

}  // namespace
}  // namespace xmlwriter

extern constexpr Module xmlwriter_module{"xmlwriter", xmlwriter::parts};

}  // namespace minphp
