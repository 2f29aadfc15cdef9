// DOMNode.
#include "stdlib/php/dom/canonical.h"
#include "stdlib/php/dom/comparison.h"
#include "stdlib/php/dom/insertion.h"
#include "stdlib/php/dom/names.h"
#include "stdlib/php/dom/node_lists.h"
#include "stdlib/php/dom/parts.h"

namespace minphp::dom {
namespace {

bool has_data(const xmlNode* node) {
  return is_text(node) || node->type == XML_COMMENT_NODE || node->type == XML_PI_NODE;
}
bool is_named_in_namespace(const xmlNode* node) { return is_element(node) || node->type == XML_ATTRIBUTE_NODE; }

Value node_value(Vm& /*vm*/, xmlNode* node) {
  return is_named_in_namespace(node) || (has_data(node) && node->content != nullptr) ? Value(text_content(node))
                                                                                     : Value(nullptr);
}

Value node_type(Vm& /*vm*/, xmlNode* node) {
  return static_cast<int>(node->type == XML_DTD_NODE ? XML_DOCUMENT_TYPE_NODE : node->type);
}

Value parent_node(Vm& vm, xmlNode* node) { return wrap(vm, node->parent); }
Value parent_element(Vm& vm, xmlNode* node) { return wrap(vm, is_element(node->parent) ? node->parent : nullptr); }
Value first_child_node(Vm& vm, xmlNode* node) { return wrap(vm, first_visible_child(node)); }
Value previous_sibling(Vm& vm, xmlNode* node) { return wrap(vm, node->prev); }
Value next_sibling(Vm& vm, xmlNode* node) { return wrap(vm, node->next); }
Value connectedness(Vm& /*vm*/, xmlNode* node) { return is_connected(node); }

Value last_child_node(Vm& vm, xmlNode* node) {
  xmlNode* const first = first_visible_child(node);
  return wrap(vm, first == nullptr || node->type == XML_ENTITY_REF_NODE ? first : node->last);
}

Value child_nodes(Vm& vm, Object& self) {
  return node_for_property(vm, self) != nullptr ? live_list(vm, self, Listing::Children) : Value();
}

Value attributes(Vm& vm, Object& self) {
  return is_element(node_for_property(vm, self)) ? live_list(vm, self, Listing::Attributes) : Value(nullptr);
}

Value owner_document(Vm& vm, xmlNode* node) {
  if (is_document(node)) return nullptr;
  return has_document(node) ? wrap(vm, as_node(node->doc)) : Value();
}

Value namespace_uri(Vm& vm, xmlNode* node) {
  const xmlNs* const space = namespace_of(node);
  return string_or_null(vm.heap, space != nullptr ? space->href : nullptr);
}

Value prefix(Vm& vm, xmlNode* node) {
  const xmlNs* const space = namespace_of(node);
  return String(vm.heap, view(space != nullptr ? space->prefix : nullptr));
}

void set_prefix(Vm& vm, xmlNode* node, const Value& value) {
  const xmlNs* const space = namespace_of(node);
  const xmlChar* const wanted = chars_unless_empty(chars(value.as_string()));
  if (space == nullptr || view(space->prefix) == view(wanted)) return;
  const bool is_attribute = node->type == XML_ATTRIBUTE_NODE;
  const std::string_view uri = view(space->href);
  if (space->href == nullptr || (view(wanted) == "xml" && uri != xml_uri) ||
      (is_attribute && ((view(wanted) == "xmlns" && uri != xmlns_uri) || view(node->name) == "xmlns"))) {
    refuse(node, Fault::Namespace);
    return;
  }
  xmlNode* const element = !is_attribute             ? node
                           : node->parent != nullptr ? node->parent
                                                     : xmlDocGetRootElement(node->doc);
  if (element == nullptr) return;
  const QuietScope scope(vm);
  xmlNs* declaration = find_declaration(element, wanted);
  if (declaration == nullptr) declaration = xmlNewNs(element, space->href, wanted);
  if (declaration == nullptr || view(declaration->href) != uri) {
    throw_fault(vm, Fault::Namespace);
  } else {
    node->ns = Document::of(node).loose_namespace(declaration->href, wanted);
  }
}

Value local_name(Vm& vm, xmlNode* node) {
  return string_or_null(vm.heap, is_named_in_namespace(node) ? node->name : nullptr);
}

Value base_uri(Vm& vm, xmlNode* node) {
  const QuietScope scope(vm);
  return string_or_null(vm.heap, OwnedText(xmlNodeGetBase(node->doc, node)).get());
}

void set_text_content(Vm& /*vm*/, xmlNode* node, const Value& value) {
  if (is_in_dtd(node)) {
    refuse(node, Fault::NoModification);
  } else if (is_named_in_namespace(node) || has_data(node) || node->type == XML_DOCUMENT_FRAG_NODE) {
    set_content(node, value.as_string());
  }
}

constexpr auto properties = std::to_array<ServedProperty>({
    {"string $nodeName {}", reads<node_name>},
    {"?string $nodeValue {}", reads<node_value>, writes<set_node_value>},
    {"int $nodeType {}", reads<node_type>},
    {"?DOMNode $parentNode {}", reads<parent_node>},
    {"?DOMElement $parentElement {}", reads<parent_element>},
    {"DOMNodeList $childNodes {}", child_nodes},
    {"?DOMNode $firstChild {}", reads<first_child_node>},
    {"?DOMNode $lastChild {}", reads<last_child_node>},
    {"?DOMNode $previousSibling {}", reads<previous_sibling>},
    {"?DOMNode $nextSibling {}", reads<next_sibling>},
    {"?DOMNamedNodeMap $attributes {}", attributes},
    {"bool $isConnected {}", reads<connectedness>},
    {"?DOMDocument $ownerDocument {}", reads<owner_document>},
    {"?string $namespaceURI {}", reads<namespace_uri>},
    {"string $prefix {}", reads<prefix>, writes<set_prefix>},
    {"?string $localName {}", reads<local_name>},
    {"?string $baseURI {}", reads<base_uri>},
    {"string $textContent {}", reads<text_of>, writes<set_text_content>},
});

Value clone_node(Call& call, xmlNode* node, bool is_deep) {
  const NodeRef copy = clone_of(node, is_deep);
  return copy ? wrap(call.vm(), copy.get()) : false;
}

std::int64_t line_number(Call& /*call*/, xmlNode* node) { return xmlGetLineNo(node); }

Value node_path(Call& call, xmlNode* node) {
  const QuietScope scope(call.vm());
  return string_or_null(call.heap(), OwnedText(xmlGetNodePath(node)).get());
}

bool has_attributes(Call& /*call*/, xmlNode* node) { return is_element(node) && node->properties != nullptr; }
bool has_child_nodes(Call& /*call*/, xmlNode* node) { return first_visible_child(node) != nullptr; }

// Where the search for a namespace begins. It may be null.
xmlNode* scope_of(xmlNode* node) { return is_document(node) ? xmlDocGetRootElement(node->doc) : node; }

Value lookup_uri(Call& call, xmlNode* node, const String* prefix) {
  xmlNode* const start = scope_of(node);
  const xmlNs* const space = start != nullptr ? namespace_by_prefix(start, chars_unless_empty(chars(prefix))) : nullptr;
  return string_or_null(call.heap(), space != nullptr ? space->href : nullptr);
}

bool is_default_namespace(Call& call, xmlNode* node, std::string_view uri) {
  const Value found = lookup_uri(call, node, nullptr);
  return !uri.empty() && found.is_string() && found.as_string() == uri;
}

Value lookup_prefix(Call& call, xmlNode* node, const String& uri) {
  xmlNode* const start = is_element(node) || is_document(node) ? scope_of(node) : node->parent;
  const xmlNs* const space = is_element(start) && !uri.empty() ? namespace_by_uri(start, chars(uri)) : nullptr;
  return string_or_null(call.heap(), space != nullptr ? space->prefix : nullptr);
}

Value root_node(Call& call, xmlNode* node, const Array* /*options*/) {
  while (node->parent != nullptr) node = node->parent;
  return wrap(call.vm(), node);
}

void merge_texts(Heap& heap, xmlNode* parent) {
  const auto is_plain_text = [](const xmlNode* node) { return node != nullptr && node->type == XML_TEXT_NODE; };
  for (xmlNode* next = parent->children; next != nullptr;) {
    xmlNode* const child = next;
    if (is_plain_text(child) && is_plain_text(child->next)) {
      StringBuilder text(heap);
      text << view(child->content);
      for (xmlNode* more = child->next; is_plain_text(more); more = more->next) text << view(more->content);
      if (text.failed()) return;
      while (is_plain_text(child->next)) remove_node(child->next);
      set_content(child, text.size() > 0 ? text.view() : "");
    }
    next = child->next;
    if (is_plain_text(child) && view(child->content).empty()) remove_node(child);
  }
}

xmlNode* first_element(xmlNode* node, xmlNode* xmlNode::* link) {
  while (node != nullptr && !is_element(node)) node = node->*link;
  return node;
}

constexpr auto members = members_with(
    properties, member("const int DOCUMENT_POSITION_DISCONNECTED = 1"),
    member("const int DOCUMENT_POSITION_PRECEDING = 2"), member("const int DOCUMENT_POSITION_FOLLOWING = 4"),
    member("const int DOCUMENT_POSITION_CONTAINS = 8"), member("const int DOCUMENT_POSITION_CONTAINED_BY = 16"),
    member("const int DOCUMENT_POSITION_IMPLEMENTATION_SPECIFIC = 32"),
    method<append_child>("appendChild(DOMNode $node)"),
    method<canonical_text>("C14N(bool $exclusive = false, bool $withComments = false, ?array $xpath = null, "
                           "?array $nsPrefixes = null): tentative string|false"),
    method<save_canonical_text>("C14NFile(string $uri, bool $exclusive = false, bool $withComments = false, "
                                "?array $xpath = null, ?array $nsPrefixes = null): tentative int|false"),
    method<clone_node>("cloneNode(bool $deep = false)"), method<line_number>("getLineNo(): tentative int"),
    method<node_path>("getNodePath(): tentative ?string"), method<has_attributes>("hasAttributes(): tentative bool"),
    method<has_child_nodes>("hasChildNodes(): tentative bool"),
    method<insert_before>("insertBefore(DOMNode $node, ?DOMNode $child = null)"),
    method<is_default_namespace>("isDefaultNamespace(string $namespace): tentative bool"),
    method<is_same_node>("isSameNode(DOMNode $otherNode): tentative bool"),
    method<is_equal_node>("isEqualNode(?DOMNode $otherNode): bool"),
    builtin<has_feature>("isSupported(string $feature, string $version): tentative bool"),
    method<lookup_uri>("lookupNamespaceURI(?string $prefix): tentative ?string"),
    method<lookup_prefix>("lookupPrefix(string $namespace): tentative ?string"),
    method<normalize>("normalize(): tentative void"), method<remove_child>("removeChild(DOMNode $child)"),
    method<replace_child>("replaceChild(DOMNode $node, DOMNode $child)"),
    method<contains_node>("contains(DOMNode|DOMNameSpaceNode|null $other): bool"),
    method<root_node>("getRootNode(?array $options = null): DOMNode"),
    method<compare_position>("compareDocumentPosition(DOMNode $other): int"), builtin<refuse_sleep>("__sleep(): array"),
    builtin<refuse_wakeup>("__wakeup(): void"));

constexpr std::array<ServedProperty, 0> no_others{};

constexpr auto parent_members = builtin_table(member("append(...$nodes): void"), member("prepend(...$nodes): void"),
                                              member("replaceChildren(...$nodes): void"));
constexpr auto child_members = builtin_table(member("remove(): void"), member("before(...$nodes): void"),
                                             member("after(...$nodes): void"), member("replaceWith(...$nodes): void"));

constexpr auto classes = builtin_table(builtin_class("interface DOMParentNode", parent_members),
                                       builtin_class("interface DOMChildNode", child_members),
                                       builtin_class<NodeWith<no_others>>("class DOMNode", members));

}  // namespace

std::span<const ServedProperty> node_properties() { return properties; }

Value node_name(Vm& vm, xmlNode* node) {
  const auto name = [&](std::string_view text) { return String(vm.heap, text); };
  if (is_document(node)) return name("#document");
  switch (node->type) {
    case XML_TEXT_NODE:
      return name("#text");
    case XML_CDATA_SECTION_NODE:
      return name("#cdata-section");
    case XML_COMMENT_NODE:
      return name("#comment");
    case XML_DOCUMENT_FRAG_NODE:
      return name("#document-fragment");
    default:
      return qualified_name(vm.heap, node);
  }
}

Value text_of(Vm& /*vm*/, xmlNode* node) { return text_content(node); }
Value nothing(Vm& /*vm*/, xmlNode* /*node*/) { return nullptr; }

void set_node_value(Vm& vm, xmlNode* node, const Value& value) {
  if (!is_named_in_namespace(node) && !has_data(node)) return;
  if (is_in_dtd(node)) {
    refuse(node, Fault::NoModification);
    return;
  }
  const XmlScope scope(vm);
  set_content(node, value.is_string() ? value.as_string().view() : "", Reading::References);
}

Value first_element_child(Vm& vm, xmlNode* node) { return wrap(vm, first_element(node->children, &xmlNode::next)); }
Value last_element_child(Vm& vm, xmlNode* node) { return wrap(vm, first_element(node->last, &xmlNode::prev)); }
Value previous_element_sibling(Vm& vm, xmlNode* node) { return wrap(vm, first_element(node->prev, &xmlNode::prev)); }
Value next_element_sibling(Vm& vm, xmlNode* node) { return wrap(vm, first_element(node->next, &xmlNode::next)); }
Value child_element_count(Vm& /*vm*/, xmlNode* node) { return xmlChildElementCount(node); }

void normalize(Call& call, xmlNode* root) {
  if (!can_have_children(root) || root->type == XML_ENTITY_REF_NODE || is_in_dtd(root)) return;
  for (xmlNode* node = root; node != nullptr; node = next_in_tree(node, root)) {
    if (node == root || is_element(node)) merge_texts(call.heap(), node);
    for (xmlAttr* each = is_element(node) ? node->properties : nullptr; each != nullptr; each = each->next)
      merge_texts(call.heap(), as_node(each));
  }
}

constexpr Builtins node_builtins{.classes = classes};

}  // namespace minphp::dom
