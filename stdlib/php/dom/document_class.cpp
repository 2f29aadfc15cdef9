// DOMDocument.
#include <libxml/encoding.h>
#include <libxml/valid.h>

#include "stdlib/php/dom/document_io.h"
#include "stdlib/php/dom/insertion.h"
#include "stdlib/php/dom/names.h"
#include "stdlib/php/dom/node_lists.h"
#include "stdlib/php/dom/parts.h"

namespace minphp::dom {
namespace {

Value doctype(Vm& vm, xmlNode* document) { return wrap(vm, as_node(document->doc->intSubset)); }
Value implementation(Vm& vm, Object& /*self*/) { return instantiate(vm, "DOMImplementation"); }
Value is_standalone(Vm& /*vm*/, xmlNode* document) { return document->doc->standalone > 0; }

void set_standalone(Vm& /*vm*/, xmlNode* document, const Value& value) {
  document->doc->standalone = value.is_true() ? 1 : 0;
}

template <const xmlChar* xmlDoc::* field>
Value text_field(Vm& vm, xmlNode* document) {
  return string_or_null(vm.heap, document->doc->*field);
}

template <const xmlChar* xmlDoc::* field>
void set_text_field(Vm& vm, xmlNode* document, const Value& value) {
  const QuietScope scope(vm);
  const xmlChar* const text = xmlStrdup(value.is_string() ? chars(value.as_string()) : chars(""));
  xmlFree(const_cast<xmlChar*>(std::exchange(document->doc->*field, text)));
}

void set_encoding(Vm& vm, xmlNode* document, const Value& value) {
  const QuietScope scope(vm);
  const Owned<xmlCharEncodingHandler, xmlCharEncCloseFunc> handler(
      value.is_string() ? xmlFindCharEncodingHandler(value.as_string().c_str()) : nullptr);
  if (handler) return set_text_field<&xmlDoc::encoding>(vm, document, value);
  vm.throw_new("ValueError", "Invalid document encoding");
}

// An object whose constructor has not run has the defaults, and keeps them.
template <bool DocumentOptions::* option>
Value get_option(Vm& /*vm*/, Object& self) {
  const NodeRef& document = self.state<NodeState>().node;
  return document ? document.document().options.*option : DocumentOptions().*option;
}

template <bool DocumentOptions::* option>
void set_option(Vm& /*vm*/, Object& self, const Value& value) {
  if (const NodeRef& document = self.state<NodeState>().node) document.document().options.*option = value.is_true();
}

template <bool DocumentOptions::* field>
consteval ServedProperty option(std::string_view declaration) {
  return {declaration, get_option<field>, set_option<field>};
}

template <const xmlChar* xmlDoc::* field>
consteval ServedProperty text(std::string_view declaration) {
  return {declaration, reads<text_field<field>>, writes<set_text_field<field>>};
}

constexpr auto properties = std::to_array<ServedProperty>({
    {"?DOMDocumentType $doctype {}", reads<doctype>},
    {"DOMImplementation $implementation {}", implementation},
    {"?DOMElement $documentElement {}", reads<first_element_child>},
    {"?string $actualEncoding {}", reads<text_field<&xmlDoc::encoding>>, nullptr,
     "Property DOMDocument::$actualEncoding is deprecated"},
    {"?string $encoding {}", reads<text_field<&xmlDoc::encoding>>, writes<set_encoding>},
    {"?string $xmlEncoding {}", reads<text_field<&xmlDoc::encoding>>},
    {"bool $standalone {}", reads<is_standalone>, writes<set_standalone>},
    {"bool $xmlStandalone {}", reads<is_standalone>, writes<set_standalone>},
    text<&xmlDoc::version>("?string $version {}"),
    text<&xmlDoc::version>("?string $xmlVersion {}"),
    option<&DocumentOptions::throws>("bool $strictErrorChecking {}"),
    text<&xmlDoc::URL>("?string $documentURI {}"),
    {"mixed $config {}", reads<nothing>, nullptr, "Property DOMDocument::$config is deprecated"},
    option<&DocumentOptions::formats_output>("bool $formatOutput {}"),
    option<&DocumentOptions::validates_on_parse>("bool $validateOnParse {}"),
    option<&DocumentOptions::resolves_externals>("bool $resolveExternals {}"),
    option<&DocumentOptions::preserves_white_space>("bool $preserveWhiteSpace {}"),
    option<&DocumentOptions::recovers>("bool $recover {}"),
    option<&DocumentOptions::substitutes_entities>("bool $substituteEntities {}"),
    {"?DOMElement $firstElementChild {}", reads<first_element_child>},
    {"?DOMElement $lastElementChild {}", reads<last_element_child>},
    {"int $childElementCount {}", reads<child_element_count>},
});

void construct(Call& call, const String& version, const String& encoding) {
  const QuietScope scope(call.vm());
  NodeRef document = Document::own(call.vm(), xmlNewDoc(chars(version)));
  if (document && !encoding.empty()) document->doc->encoding = xmlStrdup(chars(encoding));
  call.state<NodeState>().bind(std::move(document));
}

// The object for the node that `make` gives.
template <typename Make>
Value create(Call& call, Make make) {
  NodeRef made;
  {
    const XmlScope scope(call.vm());
    made = NodeRef(make());
  }
  return made && !call.failed() ? wrap(call.vm(), made.get()) : false;
}

template <typename Make>
Value create_named(Call& call, xmlNode* document, const String& name, Make make) {
  return is_valid_name(chars(name)) ? create(call, make) : refuse(document, Fault::InvalidCharacter);
}

Value create_attribute(Call& call, xmlNode* document, const String& name) {
  return create_named(call, document, name,
                      [&] { return as_node(xmlNewDocProp(document->doc, chars(name), nullptr)); });
}

Value create_attribute_ns(Call& call, xmlNode* document, const String* given_uri, const String& text) {
  if (xmlDocGetRootElement(document->doc) == nullptr) {
    call.warning("Document Missing Root Element");
    return false;
  }
  const QualifiedName name(text);
  const std::string_view uri = view(chars(given_uri));
  if (name.fault(uri) != Fault::None || name.misuses_reserved_prefix(uri) ||
      (name.prefix.empty() && (text == "xmlns") != (uri == xmlns_uri))) {
    return refuse(document, Fault::Namespace);
  }
  return create(call, [&] {
    xmlNode* const attribute = as_node(xmlNewDocProp(document->doc, name.local, nullptr));
    if (attribute != nullptr && !uri.empty()) give_namespace(attribute, chars(given_uri), name.prefix_or_null());
    return attribute;
  });
}

Value create_section(Call& call, xmlNode* document, const String& data) {
  return create(call, [&] { return xmlNewCDataBlock(document->doc, chars(data), static_cast<int>(data.size())); });
}

Value create_comment(Call& call, xmlNode* document, const String& data) {
  return create(call, [&] { return xmlNewDocComment(document->doc, chars(data)); });
}

Value create_fragment(Call& call, xmlNode* document) {
  return create(call, [&] { return xmlNewDocFragment(document->doc); });
}

Value create_element(Call& call, xmlNode* document, const String& name, std::string_view value) {
  return create_named(call, document, name, [&] {
    xmlNode* const element = xmlNewDocNode(document->doc, nullptr, chars(name), nullptr);
    if (element != nullptr && !value.empty()) set_content(element, value, Reading::References);
    return element;
  });
}

Value create_element_ns(Call& call, xmlNode* document, const String* uri, const String& name, std::string_view value) {
  Fault fault = Fault::None;
  const Value made = create(call, [&] {
    NodeRef element = make_element(document->doc, uri, QualifiedName(name), fault);
    if (element) set_content(element.get(), value, Reading::References);
    return element;
  });
  return fault == Fault::None ? made : refuse(document, fault);
}

Value create_reference(Call& call, xmlNode* document, const String& name) {
  return create_named(call, document, name, [&] { return xmlNewReference(document->doc, chars(name)); });
}

Value create_instruction(Call& call, xmlNode* document, const String& name, const String& data) {
  return create_named(call, document, name, [&] {
    return xmlNewDocPI(document->doc, chars(name), call.argument_count() > 1 ? chars(data) : nullptr);
  });
}

Value create_text(Call& call, xmlNode* document, const String& data) {
  return create(call, [&] { return xmlNewDocText(document->doc, chars(data)); });
}

Value element_by_id(Call& call, xmlNode* document, const String& id) {
  const xmlAttr* const attribute = xmlGetID(document->doc, chars(id));
  xmlNode* const element = attribute != nullptr ? attribute->parent : nullptr;
  return wrap(call.vm(), element != nullptr && is_connected(element) ? element : nullptr);
}

Value import_node(Call& call, xmlNode* document, Object& given, bool is_deep) {
  xmlNode* const node = node_of(call.vm(), given);
  if (node == nullptr) return {};
  if (is_document(node)) {
    call.warning("Cannot import: Node Type Not Supported");
    return false;
  }
  if (node->doc == document->doc) return ObjectRef(&given);
  return create(call, [&] {
    NodeRef copy = copy_node(node, Document::of(document), is_deep ? 1 : 2);
    if (copy && copy->type == XML_ATTRIBUTE_NODE && node->ns != nullptr)
      give_namespace(copy.get(), node->ns->href, node->ns->prefix);
    return copy;
  });
}

Value adopt_node(Call& call, xmlNode* document, Object& given) {
  xmlNode* const node = node_of(call.vm(), given);
  if (node == nullptr) return {};
  if (is_document(node) || node->type == XML_DTD_NODE || node->type == XML_NOTATION_NODE || is_in_dtd(node))
    return refuse(document, Fault::NotSupported);
  return take_into_document(node, document) ? Value(ObjectRef(&given)) : Value();
}

Result<bool> register_node_class(Call& call, xmlNode* document, std::string_view base_name,
                                 std::optional<std::string_view> name) {
  const Class* const base = call.vm().registry.find_class(base_name);
  Class* const replacement = name && !call.failed() ? call.vm().registry.find_class(*name) : nullptr;
  if (call.failed()) return Failed{};
  if (base == nullptr || !base->is_subtype_of("DOMNode"))
    return call.type_error(1, "must be a class name derived from DOMNode, ", base_name, " given");
  if (name && replacement == nullptr)
    return call.type_error(2, "must be a valid class name or null, ", *name, " given");
  if (base->is(modifier::is_abstract)) return call.value_error(1, "must not be an abstract class");
  if (replacement != nullptr && !replacement->is_subtype_of(*base)) {
    return call.argument_error("Error", 2,
                               {"must be a class name derived from ", base->display_name(), " or null, ",
                                replacement->display_name(), " given"});
  }
  if (replacement != nullptr && replacement->is(modifier::is_abstract))
    return call.value_error(2, "must not be an abstract class");
  auto& classes = Document::of(document).options.node_classes;
  std::erase_if(classes, [&](const auto& entry) { return entry.first == base; });
  if (replacement != nullptr && base->is_builtin())
    classes.emplace_back(base, class_value(*replacement).pointer<Class>());
  return true;
}

constexpr auto members = members_with(
    properties, builtin<construct>(R"(__construct(string $version = "1.0", string $encoding = ""))"),
    method<create_attribute>("createAttribute(string $localName)"),
    method<create_attribute_ns>("createAttributeNS(?string $namespace, string $qualifiedName)"),
    method<create_section>("createCDATASection(string $data)"),
    method<create_comment>("createComment(string $data): tentative DOMComment"),
    method<create_fragment>("createDocumentFragment(): tentative DOMDocumentFragment"),
    method<create_element>(R"(createElement(string $localName, string $value = ""))"),
    method<create_element_ns>(R"(createElementNS(?string $namespace, string $qualifiedName, string $value = ""))"),
    method<create_reference>("createEntityReference(string $name)"),
    method<create_instruction>(R"(createProcessingInstruction(string $target, string $data = ""))"),
    method<create_text>("createTextNode(string $data): tentative DOMText"),
    method<element_by_id>("getElementById(string $elementId): tentative ?DOMElement"), elements_by_name_row,
    elements_by_namespace_row, method<import_node>("importNode(DOMNode $node, bool $deep = false)"),
    builtin<load_file>("load(string $filename, int $options = 0): tentative bool"),
    builtin<load_xml>("loadXML(string $source, int $options = 0): tentative bool"),
    method<normalize>("normalizeDocument(): tentative void"),
    method<register_node_class>("registerNodeClass(string $baseClass, ?string $extendedClass): tentative true"),
    method<save_file>("save(string $filename, int $options = 0): tentative int|false"),
    builtin<load_html>("loadHTML(string $source, int $options = 0): tentative bool"),
    builtin<load_html_file>("loadHTMLFile(string $filename, int $options = 0): tentative bool"),
    method<save_html>("saveHTML(?DOMNode $node = null): tentative string|false"),
    method<save_html_file>("saveHTMLFile(string $filename): tentative int|false"),
    method<save_xml>("saveXML(?DOMNode $node = null, int $options = 0): tentative string|false"),
    method<validate_by_schema_file>("schemaValidate(string $filename, int $flags = 0): tentative bool"),
    method<validate_by_schema>("schemaValidateSource(string $source, int $flags = 0): tentative bool"),
    method<validate_by_relaxng_file>("relaxNGValidate(string $filename): tentative bool"),
    method<validate_by_relaxng>("relaxNGValidateSource(string $source): tentative bool"),
    method<validate_by_dtd>("validate(): tentative bool"),
    method<include_documents>("xinclude(int $options = 0): tentative int|false"),
    method<adopt_node>("adoptNode(DOMNode $node): tentative DOMNode|false"), append_row, prepend_row,
    replace_children_row);

constexpr auto classes = builtin_table(
    builtin_class<NodeWith<properties>>("class DOMDocument extends DOMNode implements DOMParentNode", members));

}  // namespace

constexpr Builtins document_builtins{.classes = classes};

}  // namespace minphp::dom
