// The functions of SimpleXML, and the methods of SimpleXMLElement.
#include "stdlib/php/libxml/io.h"
#include "stdlib/php/libxml/parsing.h"
#include "stdlib/php/libxml/scope.h"
#include "stdlib/php/simplexml/element.h"
#include "stdlib/support/arguments.h"

namespace minphp {
namespace simplexml {
namespace {

// Null, with a TypeError, unless it is SimpleXMLElement or extends that.
Class* class_argument(Call& call, const String* name) {
  Class& base = call.vm().registry.builtin_class("SimpleXMLElement");
  Class* const named = name != nullptr ? call.vm().registry.find_class(*name) : &base;
  if (named != nullptr && named->is_subtype_of(base)) return named;
  if (!call.failed())
    call.type_error(2, "must be a class name derived from SimpleXMLElement or null, ", *name, " given");
  return nullptr;
}

Value make_element(Vm& vm, Class& klass, NodeRef node, NamespaceFilter space) {
  ObjectRef object = instantiate(vm, klass);
  if (!object) return {};
  object->state<Element>().is_rootless = !node;
  object->state<Element>().node = std::move(node);
  object->state<Element>().space = std::move(space);
  return object;
}

bool is_int32(std::int64_t number) { return number >= INT32_MIN && number <= INT32_MAX; }

template <bool is_uri>
Result<Value> load(Call& call, const String& source, const String* class_name, std::int64_t options,
                   const String& space, bool is_prefix) {
  if (is_uri && !path_argument(call, 1, source)) return Failed{};
  Class* const klass = class_argument(call, class_name);
  if (klass == nullptr) return Failed{};
  if (!is_int32(options)) return call.value_error(3, "is too large");
  const NodeRef document = parse_document(call.vm(), {source, is_uri, static_cast<int>(options)});
  if (!document || call.failed()) return false;
  return make_element(call.vm(), *klass, NodeRef(xmlDocGetRootElement(document->doc)), {&space, is_prefix});
}

Result<Value> import_dom(Call& call, Object& given, const String* class_name) {
  Class* const klass = class_argument(call, class_name);
  NodeOwner* const owner = klass != nullptr ? NodeOwner::of(given) : nullptr;
  xmlNode* node = owner != nullptr ? owner->node_to_import(call.vm()) : nullptr;
  if (call.failed()) return Failed{};
  if (node == nullptr) return call.type_error(1, "must be a valid XML node");
  if (Document::of(node).is_stand_in()) {
    call.warning("Imported Node must have associated Document");
    return nullptr;
  }
  if (is_document(node)) node = xmlDocGetRootElement(node->doc);
  if (node != nullptr && node->type == XML_ELEMENT_NODE) return make_element(call.vm(), *klass, NodeRef(node), {});
  call.warning("Invalid Nodetype to import");
  return nullptr;
}

Result<void> construct(Call& call, const String& source, std::int64_t options, bool is_uri, const String& space,
                       bool is_prefix) {
  if (!is_int32(options)) return call.argument_error("Exception", 2, {"is invalid"});
  if (is_uri && !path_argument(call, 1, source)) return Failed{};
  const NodeRef document = parse_document(call.vm(), {source, is_uri, static_cast<int>(options)});
  if (call.failed()) return Failed{};
  if (!document) return call.vm().throw_new("Exception", "String could not be parsed as XML");
  auto& self = call.state<Element>();
  self.node = NodeRef(xmlDocGetRootElement(document->doc));
  self.is_rootless = !self.node;
  self.space = {&space, is_prefix};
  return {};
}

// For a method that takes the state, which must have a node.
template <auto function>
struct WhenReady;

template <typename Returned, typename... Parameters, Returned (*function)(Call&, Element&, Parameters...)>
struct WhenReady<function> {
  static Value run(Call& call, Parameters... arguments) {
    auto& self = call.state<Element>();
    return self.is_ready(call.vm()) ? binding::to_value(function(call, self, arguments...)) : Value();
  }
};

template <auto function>
consteval Builtin method(std::string_view signature) {
  return builtin<WhenReady<function>::run>(signature);
}

// Null for a selection of attributes.
xmlNode* first_element(const Element& self) { return self.selection != Selection::Attributes ? self.first() : nullptr; }

// A text stands for its element, and an attribute is selected from that.
Value object_for_found(Vm& vm, const Element& self, xmlNode* node) {
  if (node->parent == nullptr || (node->type != XML_ATTRIBUTE_NODE && node->type != XML_TEXT_NODE))
    return self.derive(vm, node, Selection::Self, {}, {});
  if (node->type == XML_TEXT_NODE) return self.derive(vm, node->parent, Selection::Self, {}, {});
  const String uri(vm.heap, view(node->ns != nullptr ? node->ns->href : nullptr));
  return self.derive(vm, node->parent, Selection::Attributes, String(vm.heap, view(node->name)), {&uri, false});
}

Value xpath(Call& call, Element& self, const String& expression) {
  xmlNode* const node = first_element(self);
  if (node == nullptr) return nullptr;
  const XPathResult result = evaluate_xpath(Document::of(node), {expression, node, self.prefixes, true});
  if (call.failed() || (!result.is_node_set && result.scalar.is_undefined())) return false;
  if (!result.is_node_set) {
    const std::string_view type = result.scalar.is_float() ? "number" : type_name(result.scalar);
    call.warning("XPath expression must return a node set, ", type, " returned");
    return false;
  }
  Array objects(call.heap(), result.nodes.size());
  for (const FoundNode& found : result.nodes) {
    if (!call.vm().tick()) break;
    if (found.uri || is_document(found.node.get()) || found.node->type == XML_CDATA_SECTION_NODE) continue;
    objects->append(object_for_found(call.vm(), self, found.node.get()));
  }
  return objects;
}

bool register_prefix(Call& /*call*/, Element& self, const String& prefix, const String& uri) {
  return self.prefixes.set(prefix, uri);
}

Value as_xml(Call& call, Element& self, const String* uri) {
  xmlNode* node = self.first();
  if ((uri != nullptr && !path_argument(call, 1, *uri)) || node == nullptr) return false;
  if (node->parent != nullptr && node->parent->type == XML_DOCUMENT_NODE) node = node->parent;
  String text = serialize(node, 0);
  if (!text || uri == nullptr) return or_false(std::move(text));
  return write_uri(call.vm(), uri->c_str(), text).has_value();
}

// The first to have a prefix keeps it.
void add_namespace(Heap& heap, ArrayData& table, const xmlNs* space) {
  if (space != nullptr && table.find_text(view(space->prefix)) == nullptr)
    table.set_text(view(space->prefix), String(heap, view(space->href)));
}

Array used_namespaces(Call& call, Element& self, bool is_deep) {
  Array table(call.heap());
  const xmlNode* const root = self.first();
  for (const xmlNode* node = root; node != nullptr; node = is_deep ? next_in_tree(node, root) : nullptr) {
    add_namespace(call.heap(), *table, namespace_of(node));
    for (const xmlNode* attribute = attributes_of(node); attribute != nullptr; attribute = attribute->next)
      add_namespace(call.heap(), *table, attribute->ns);
  }
  return table;
}

Value declared_namespaces(Call& call, bool is_deep, bool is_from_root) {
  const auto& self = call.state<Element>();
  if ((self.is_rootless && is_from_root) || !self.is_ready(call.vm())) return false;
  const xmlNode* const root = is_from_root ? xmlDocGetRootElement(self.node->doc) : self.node.get();
  if (root == nullptr) return false;
  Array table(call.heap());
  for (const xmlNode* node = root; node != nullptr; node = is_deep ? next_in_tree(node, root) : nullptr) {
    for (const xmlNs* each = node->type == XML_ELEMENT_NODE ? node->nsDef : nullptr; each != nullptr; each = each->next)
      add_namespace(call.heap(), *table, each);
  }
  return table;
}

template <Selection selection>
Value select(Call& call, Element& self, const String* space, bool is_prefix) {
  return self.derive(call.vm(), first_element(self), selection, {}, {space, is_prefix});
}

struct SplitName {
  SplitName(Heap& heap, const String& name) : local(chars(name)) {
    int size = 0;
    if (const xmlChar* rest = xmlSplitQName3(local, &size)) {
      prefix = String(heap, name.view().substr(0, size));
      local = rest;
    }
  }

  // The namespace in scope at `element`, where it is declared if need be. Inside a scope.
  xmlNs* namespace_at(xmlNode* element, const String& uri) const {
    xmlNs* const in_scope = uri.empty() ? nullptr : xmlSearchNsByHref(element->doc, element, chars(uri));
    return in_scope != nullptr ? in_scope : xmlNewNs(element, chars(uri), prefix ? chars(prefix) : nullptr);
  }

  const xmlChar* local;
  String prefix;
};

Value warn(Call& call, std::string_view message) {
  call.warning(message);
  return nullptr;
}

Result<Value> add_child(Call& call, Element& self, const String& text, const String* value, const String* uri) {
  if (text.empty()) return call.value_error(1, "must not be empty");
  if (self.selection == Selection::Attributes) return warn(call, "Cannot add element to attributes");
  xmlNode* const parent = self.first();
  if (!is_open_element(parent)) return warn(call, "Cannot add child. Parent is not a permanent member of the XML tree");
  const SplitName name(call.heap(), text);
  NodeRef child;
  {
    const XmlScope scope(call.vm());
    child = NodeRef(add_element(parent, name.local));
    if (!child) return Failed{};
    if (value != nullptr) set_content(child.get(), *value, Reading::References);
    if (uri != nullptr) {
      child->ns = nullptr;
      xmlNs* const space = name.namespace_at(child.get(), *uri);
      if (!uri->empty()) child->ns = space;
    }
  }
  return self.derive(call.vm(), child.get(), Selection::Self, {}, {name.prefix ? &name.prefix : nullptr, true});
}

Result<Value> add_attribute(Call& call, Element& self, const String& text, const String& value, const String* uri) {
  if (text.empty()) return call.value_error(1, "must not be empty");
  xmlNode* element = self.first();
  if (element != nullptr && element->type != XML_ELEMENT_NODE) element = element->parent;
  if (!is_open_element(element)) return warn(call, "Unable to locate parent Element");
  const SplitName name(call.heap(), text);
  const xmlChar* const wanted = chars_unless_empty(chars(uri));
  if (!name.prefix && wanted != nullptr) return warn(call, "Attribute requires prefix for namespace");
  if (find_attribute(element, name.local, wanted) != nullptr) return warn(call, "Attribute already exists");
  const QuietScope scope(call.vm());
  set_attribute(element, uri != nullptr ? name.namespace_at(element, *uri) : nullptr, name.local, value);
  return nullptr;
}

String get_name(Call& call, Element& self) {
  const xmlNode* const node = self.first();
  return call.string(view(node != nullptr ? node->name : nullptr));
}

String to_text(Call& /*call*/, Element& self) { return self.text(); }
Array debug_info(Call& call, Element& self) {
  return self.properties_for(call.vm(), call.self(), PropertyPurpose::Debug);
}

std::int64_t count(Call& call, Element& self) {
  std::int64_t items = 0;
  for (const xmlNode* item = self.first_item(); item != nullptr; item = self.item_after(item)) ++items;
  call.vm().limits.spend(items / 16);
  return items;
}

void rewind(Call& call) { call.state<Element>().rewind(call.vm()); }
bool valid(Call& call) { return call.state<Element>().current.is_object(); }
void next(Call& call) { call.state<Element>().advance(call.vm()); }

Result<Value> current(Call& call) {
  if (valid(call)) return call.state<Element>().current;
  return call.vm().throw_error("Iterator not initialized or already consumed");
}

Result<String> key(Call& call) {
  if (const xmlNode* node = call.state<Element>().current_node()) return call.string(view(node->name));
  return call.vm().throw_error("Iterator not initialized or already consumed");
}

Value get_children(Call& call) {
  const auto& self = call.state<Element>();
  return self.selection != Selection::Attributes ? self.current : Value(nullptr);
}

bool has_children(Call& call) { return xmlFirstElementChild(call.state<Element>().current_node()) != nullptr; }

constexpr auto functions = builtin_table(
    builtin<load<true>>("simplexml_load_file(string $filename, ?string $class_name = SimpleXMLElement::class, "
                        R"(int $options = 0, string $namespace_or_prefix = "", bool $is_prefix = false): )"
                        "SimpleXMLElement|false"),
    builtin<load<false>>("simplexml_load_string(string $data, ?string $class_name = SimpleXMLElement::class, "
                         R"(int $options = 0, string $namespace_or_prefix = "", bool $is_prefix = false): )"
                         "SimpleXMLElement|false"),
    builtin<import_dom>(
        "simplexml_import_dom(object $node, ?string $class_name = SimpleXMLElement::class): ?SimpleXMLElement"));

constexpr auto members = builtin_table(
    method<xpath>("xpath(string $expression): tentative array|false|null"),
    method<register_prefix>("registerXPathNamespace(string $prefix, string $namespace): tentative bool"),
    method<as_xml>("asXML(?string $filename = null): tentative string|bool"),
    method<as_xml>("saveXML(?string $filename = null): tentative string|bool"),
    method<used_namespaces>("getNamespaces(bool $recursive = false): tentative array"),
    builtin<declared_namespaces>(
        "getDocNamespaces(bool $recursive = false, bool $fromRoot = true): tentative array|false"),
    method<select<Selection::Children>>(
        "children(?string $namespaceOrPrefix = null, bool $isPrefix = false): tentative ?SimpleXMLElement"),
    method<select<Selection::Attributes>>(
        "attributes(?string $namespaceOrPrefix = null, bool $isPrefix = false): tentative ?SimpleXMLElement"),
    builtin<construct>("__construct(string $data, int $options = 0, bool $dataIsURL = false, "
                       R"(string $namespaceOrPrefix = "", bool $isPrefix = false))"),
    method<add_child>("addChild(string $qualifiedName, ?string $value = null, ?string $namespace = null): "
                      "tentative ?SimpleXMLElement"),
    method<add_attribute>(
        "addAttribute(string $qualifiedName, string $value, ?string $namespace = null): tentative void"),
    method<get_name>("getName(): tentative string"), method<to_text>("__toString(): string"),
    method<debug_info>("__debugInfo(): ?array"), method<count>("count(): tentative int"),
    builtin<rewind>("rewind(): tentative void"), builtin<valid>("valid(): tentative bool"),
    builtin<current>("current(): tentative SimpleXMLElement"), builtin<key>("key(): tentative string"),
    builtin<next>("next(): tentative void"), builtin<has_children>("hasChildren(): tentative bool"),
    builtin<get_children>("getChildren(): tentative ?SimpleXMLElement"));

constexpr auto classes = builtin_table(
    builtin_class<Element>("class SimpleXMLElement implements Stringable, Countable, RecursiveIterator; unserializable",
                           members),
    builtin_class("class SimpleXMLIterator extends SimpleXMLElement"));

constexpr Builtins builtins{.functions = functions, .classes = classes};
constexpr std::array parts{&builtins};

}  // namespace
}  // namespace simplexml

extern constexpr Module simplexml_module{"SimpleXML", simplexml::parts};

}  // namespace minphp
