// The class XMLReader. The library's functions take a null reader, and then fail.
#include <algorithm>

#include "stdlib/php/dom/nodes.h"
#include "stdlib/php/libxml/document.h"
#include "stdlib/php/libxml/io.h"
#include "stdlib/php/libxml/served_properties.h"
#include "stdlib/php/libxml/text.h"
#include "stdlib/php/xmlreader/reader.h"

namespace minphp {
namespace xmlreader {
namespace {

using libxml::chars;
using Text = const String&;

Reader& reader_of(Call& call) { return call.state<Reader>(); }

template <int (*read)(xmlTextReader*), typename Result = std::int64_t>
Value number_property(Vm& vm, Object& self) {
  auto& reader = self.state<Reader>();
  if (!reader.check_idle()) return {};
  const int number = reader.get() != nullptr ? read(reader.get()) : 0;
  if (number == -1) vm.throw_error("Failed to read property because no XML data has been read yet");
  return static_cast<Result>(number);
}

// These may allocate, but neither report nor read.
template <const xmlChar* (*read)(xmlTextReader*)>
Value text_property(Vm& vm, Object& self) {
  auto& reader = self.state<Reader>();
  if (!reader.check_idle()) return {};
  const LibraryScope scope(vm, LibraryScope::Excess::Granted);
  return String(vm.heap, libxml::view(read(reader.get())));
}

constexpr std::array<libxml::ServedProperty, 14> properties{{
    {"public int $attributeCount {}", number_property<xmlTextReaderAttributeCount>},
    {"public string $baseURI {}", text_property<xmlTextReaderConstBaseUri>},
    {"public int $depth {}", number_property<xmlTextReaderDepth>},
    {"public bool $hasAttributes {}", number_property<xmlTextReaderHasAttributes, bool>},
    {"public bool $hasValue {}", number_property<xmlTextReaderHasValue, bool>},
    {"public bool $isDefault {}", number_property<xmlTextReaderIsDefault, bool>},
    {"public bool $isEmptyElement {}", number_property<xmlTextReaderIsEmptyElement, bool>},
    {"public string $localName {}", text_property<xmlTextReaderConstLocalName>},
    {"public string $name {}", text_property<xmlTextReaderConstName>},
    {"public string $namespaceURI {}", text_property<xmlTextReaderConstNamespaceUri>},
    {"public int $nodeType {}", number_property<xmlTextReaderNodeType>},
    {"public string $prefix {}", text_property<xmlTextReaderConstPrefix>},
    {"public string $value {}", text_property<xmlTextReaderConstValue>},
    {"public string $xmlLang {}", text_property<xmlTextReaderConstXmlLang>},
}};

using ReaderObject = libxml::Serving<Reader, libxml::index_of<properties>>;

template <typename Function, typename... Arguments>
int number_from(Call& call, Function function, Arguments... arguments) {
  return reader_of(call).run(-1, [&](xmlTextReader* reader) { return function(reader, arguments...); });
}

// For a function that gives a text of its caller's, or null.
template <typename Function, typename... Arguments>
Value text_from(Call& call, Function function, Arguments... arguments) {
  return reader_of(call).run(Value(), [&](xmlTextReader* reader) {
    const libxml::OwnedText text(reader != nullptr ? function(reader, arguments...) : nullptr);
    return libxml::string_or_null(call.heap(), text.get());
  });
}

int as_int(std::int64_t number) { return number >= 0 && number <= INT32_MAX ? static_cast<int>(number) : INT32_MAX; }

bool close(Call& call) {
  if (reader_of(call).check_idle()) reader_of(call).close();
  return true;
}

template <int (*function)(xmlTextReader*)>
bool succeeds(Call& call) {
  return number_from(call, function) == 1;
}

// The current node with all that is inside it, or null. The library copies and writes that by recursion.
xmlNode* whole_node(Vm& vm, xmlTextReader* reader) {
  constexpr std::size_t bytes_per_level = 512;
  xmlNode* const root = xmlTextReaderExpand(reader);
  std::size_t deepest = 0;
  std::size_t depth = 0;
  for (const xmlNode* node = root; node != nullptr;) {
    if (node->type == XML_ELEMENT_NODE && node->children != nullptr) {
      deepest = std::max(deepest, ++depth);
      node = node->children;
      continue;
    }
    for (; node != root && node->next == nullptr; --depth) node = node->parent;
    node = node != root ? node->next : nullptr;
  }
  return libxml::has_stack_for(vm, deepest * bytes_per_level) ? root : nullptr;
}

template <xmlChar* (*function)(xmlTextReader*)>
Value content(Call& call) {
  Value text = text_from(call, [&](xmlTextReader* reader) {
    return whole_node(call.vm(), reader) != nullptr ? function(reader) : nullptr;
  });
  return text.is_null() ? Value(String::empty_string()) : text;
}

template <xmlChar* (*function)(xmlTextReader*, const xmlChar*)>
Value text_by_name(Call& call, Text name) {
  return check_filled(call, 1, name) ? text_from(call, function, chars(name)) : Value();
}

Value attribute_at(Call& call, std::int64_t index) {
  return text_from(call, xmlTextReaderGetAttributeNo, index < 0 ? 0 : as_int(index));
}
Value attribute_in(Call& call, Text name, Text uri) {
  if (!check_filled(call, 1, name) || !check_filled(call, 2, uri)) return {};
  return text_from(call, xmlTextReaderGetAttributeNs, chars(name), chars(uri));
}

bool move_to_attribute(Call& call, Text name) {
  return check_filled(call, 1, name) && number_from(call, xmlTextReaderMoveToAttribute, chars(name)) == 1;
}
bool move_to_attribute_at(Call& call, std::int64_t index) {
  return number_from(call, xmlTextReaderMoveToAttributeNo, index < 0 ? 0 : as_int(index)) == 1;
}
bool move_to_attribute_in(Call& call, Text name, Text uri) {
  return check_filled(call, 1, name) && check_filled(call, 2, uri) &&
         number_from(call, xmlTextReaderMoveToAttributeNs, chars(name), chars(uri)) == 1;
}

bool check_loaded(Call& call, std::string_view complaint = "Data must be loaded before reading") {
  if (reader_of(call).get() == nullptr) call.vm().throw_error(complaint);
  return !call.failed();
}

bool read(Call& call) { return check_loaded(call) && succeeds<xmlTextReaderRead>(call); }

bool next(Call& call, const String* name) {
  const auto skip = [&](xmlTextReader* reader) {
    int result = xmlTextReaderNext(reader);
    while (name != nullptr && result == 1 && xmlStrEqual(xmlTextReaderConstLocalName(reader), chars(name)) == 0 &&
           call.vm().tick()) {
      result = xmlTextReaderNext(reader);
    }
    return result;
  };
  return check_loaded(call) && number_from(call, skip) == 1;
}

Result<bool> parser_property(Call& call, std::int64_t property) {
  if (!check_loaded(call, "Cannot access parser properties before loading data")) return Failed{};
  const int value = number_from(call, xmlTextReaderGetParserProp, as_int(property));
  if (value == -1 && !call.failed()) return call.value_error(1, "must be a valid parser property");
  return value != 0;
}

Result<bool> set_parser_property(Call& call, std::int64_t property, bool value) {
  if (number_from(call, xmlTextReaderSetParserProp, as_int(property), int{value}) != -1 || call.failed()) return true;
  return call.value_error(1, "must be a valid parser property");
}

bool judge_schema(Call& call, bool is_used) {
  if (!is_used && !call.failed()) call.warning("Schema contains errors");
  return is_used;
}

bool set_schema(Call& call, const String* file) {
  if (file != nullptr && (!path_argument(call, 1, *file) || !check_filled(call, 1, *file))) return false;
  if (!check_loaded(call, "Schema must be set prior to reading")) return false;
  libxml::prepare_schema_types();
  return judge_schema(call, number_from(call, xmlTextReaderSchemaValidate, libxml::c_string(chars(file))) == 0);
}

template <bool is_file>
bool set_relax_ng(Call& call, const String* source) {
  if (source != nullptr && (!path_argument(call, 1, *source) || !check_filled(call, 1, *source))) return false;
  const std::string file = is_file && source != nullptr ? libxml::absolute_source(call.vm(), *source) : "";
  libxml::prepare_schema_types();
  Reader& state = reader_of(call);
  const bool is_used = state.run(false, [&](xmlTextReader* reader) {
    if (reader == nullptr || source == nullptr) return reader != nullptr && state.use_schema(nullptr);
    const libxml::Owned<xmlRelaxNGParserCtxt, xmlRelaxNGFreeParserCtxt> parser(
        is_file ? xmlRelaxNGNewParserCtxt(file.c_str())
                : xmlRelaxNGNewMemParserCtxt(source->c_str(), static_cast<int>(source->size())));
    xmlRelaxNG* schema = xmlRelaxNGParse(parser.get());
    return schema != nullptr && state.use_schema(schema);
  });
  return judge_schema(call, is_used);
}

Value expand(Call& call, Object* base) {
  Vm& vm = call.vm();
  const libxml::NodeRef home = base != nullptr ? libxml::NodeRef(libxml::NodeOwner::of(*base)->node_to_import(vm))
                                               : libxml::Document::stand_in(vm);
  if (!home && !call.failed()) vm.throw_error("Couldn't fetch ", base->klass().display_name());
  if (call.failed() || !check_loaded(call, "Data must be loaded before expanding")) return {};
  bool is_expanded = false;
  const libxml::NodeRef copy = reader_of(call).run(libxml::NodeRef(), [&](xmlTextReader* reader) {
    xmlNode* node = whole_node(vm, reader);
    is_expanded = node != nullptr;
    const bool can_be_copied = is_expanded && node->type <= XML_COMMENT_NODE && home.is_usable();
    return libxml::NodeRef(can_be_copied ? xmlDocCopyNode(node, home.document().xml(), 1) : nullptr);
  });
  if (call.failed()) return {};
  if (copy) return dom::wrap(vm, copy.get());
  if (is_expanded) {
    call.notice("Cannot expand this node type");
  } else {
    call.warning("An Error Occurred while expanding");
  }
  return false;
}

#define MINPHP_NUMBER(name, number) member("const int " #name " = " #number)
#define MINPHP_OPTIONS "?string $encoding = null, int $flags = 0"
constexpr auto members = libxml::members_with(
    properties, MINPHP_NUMBER(NONE, 0), MINPHP_NUMBER(ELEMENT, 1), MINPHP_NUMBER(ATTRIBUTE, 2), MINPHP_NUMBER(TEXT, 3),
    MINPHP_NUMBER(CDATA, 4), MINPHP_NUMBER(ENTITY_REF, 5), MINPHP_NUMBER(ENTITY, 6), MINPHP_NUMBER(PI, 7),
    MINPHP_NUMBER(COMMENT, 8), MINPHP_NUMBER(DOC, 9), MINPHP_NUMBER(DOC_TYPE, 10), MINPHP_NUMBER(DOC_FRAGMENT, 11),
    MINPHP_NUMBER(NOTATION, 12), MINPHP_NUMBER(WHITESPACE, 13), MINPHP_NUMBER(SIGNIFICANT_WHITESPACE, 14),
    MINPHP_NUMBER(END_ELEMENT, 15), MINPHP_NUMBER(END_ENTITY, 16), MINPHP_NUMBER(XML_DECLARATION, 17),
    MINPHP_NUMBER(LOADDTD, 1), MINPHP_NUMBER(DEFAULTATTRS, 2), MINPHP_NUMBER(VALIDATE, 3),
    MINPHP_NUMBER(SUBST_ENTITIES, 4), builtin<close>("close(): tentative true"),
    builtin<text_by_name<xmlTextReaderGetAttribute>>("getAttribute(string $name): tentative ?string"),
    builtin<attribute_at>("getAttributeNo(int $index): tentative ?string"),
    builtin<attribute_in>("getAttributeNs(string $name, string $namespace): tentative ?string"),
    builtin<parser_property>("getParserProperty(int $property): tentative bool"),
    builtin<succeeds<xmlTextReaderIsValid>>("isValid(): tentative bool"),
    builtin<text_by_name<xmlTextReaderLookupNamespace>>("lookupNamespace(string $prefix): tentative ?string"),
    builtin<move_to_attribute>("moveToAttribute(string $name): tentative bool"),
    builtin<move_to_attribute_at>("moveToAttributeNo(int $index): tentative bool"),
    builtin<move_to_attribute_in>("moveToAttributeNs(string $name, string $namespace): tentative bool"),
    builtin<succeeds<xmlTextReaderMoveToElement>>("moveToElement(): tentative bool"),
    builtin<succeeds<xmlTextReaderMoveToFirstAttribute>>("moveToFirstAttribute(): tentative bool"),
    builtin<succeeds<xmlTextReaderMoveToNextAttribute>>("moveToNextAttribute(): tentative bool"),
    builtin<read>("read(): tentative bool"), builtin<next>("next(?string $name = null): tentative bool"),
    builtin<open_uri>("static open(string $uri, " MINPHP_OPTIONS ")"),
    builtin<from_uri>("static fromUri(string $uri, " MINPHP_OPTIONS "): static"),
    builtin<from_stream>("static fromStream(resource $stream, " MINPHP_OPTIONS
                         ", ?string $documentUri = null): static"),
    builtin<content<xmlTextReaderReadInnerXml>>("readInnerXml(): tentative string"),
    builtin<content<xmlTextReaderReadOuterXml>>("readOuterXml(): tentative string"),
    builtin<content<xmlTextReaderReadString>>("readString(): tentative string"),
    builtin<set_schema>("setSchema(?string $filename): tentative bool"),
    builtin<set_parser_property>("setParserProperty(int $property, bool $value): tentative bool"),
    builtin<set_relax_ng<true>>("setRelaxNGSchema(?string $filename): tentative bool"),
    builtin<set_relax_ng<false>>("setRelaxNGSchemaSource(?string $source): tentative bool"),
    builtin<open_string>("static XML(string $source, " MINPHP_OPTIONS ")"),
    builtin<from_string>("static fromString(string $source, " MINPHP_OPTIONS "): static"),
    builtin<expand>("expand(?DOMNode $baseNode = null): tentative DOMNode|false"));
#undef MINPHP_OPTIONS
#undef MINPHP_NUMBER

constexpr auto classes = builtin_table(builtin_class<ReaderObject>("class XMLReader", members));
constexpr Builtins builtins{.classes = classes};
constexpr std::array parts{&builtins};

static_assert(sizeof(ReaderObject) == sizeof(Reader), "an object's state is found as either");

}  // namespace
}  // namespace xmlreader

extern constexpr Module xmlreader_module{"xmlreader", xmlreader::parts};

}  // namespace minphp
