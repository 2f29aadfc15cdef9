// DOMElement. To a script the declaration of a namespace is an attribute, though the library keeps it apart.
#include "stdlib/php/dom/insertion.h"
#include "stdlib/php/dom/names.h"
#include "stdlib/php/dom/node_lists.h"
#include "stdlib/php/dom/parts.h"

namespace minphp::dom {
namespace {

// What a name means on an element: at most one of these.
struct Found {
  xmlAttr* attribute = nullptr;
  xmlNs* declaration = nullptr;
  const xmlChar* default_value = nullptr;  // from the DTD

  explicit operator bool() const { return attribute != nullptr || declaration != nullptr || default_value != nullptr; }
};

Found find_in_namespace(xmlNode* element, const xmlChar* name, const xmlChar* uri) {
  if (xmlAttr* attribute = find_attribute(element, name, uri)) return {.attribute = attribute};
  if (view(uri) == xmlns_uri) return {.declaration = find_declaration(element, name)};
  if (!Document::of(element).has_declarations()) return {};
  const QuietScope scope(engine_of(element));
  const xmlAttr* const declared = xmlHasNsProp(element, name, uri);
  if (declared == nullptr || declared->type != XML_ATTRIBUTE_DECL) return {};
  return {.default_value = reinterpret_cast<const xmlAttribute*>(declared)->defaultValue};
}

Found find_by_name(xmlNode* element, const String& text) {
  if (text == "xmlns") return {.declaration = find_declaration(element, nullptr)};
  if (text.view().find(':') == std::string_view::npos) return find_in_namespace(element, chars(text), nullptr);
  const QualifiedName name(text);
  if (name.prefix == "xmlns") return {.declaration = find_declaration(element, name.local)};
  const xmlNs* const space = name.prefix.empty() ? nullptr : namespace_by_prefix(element, chars(name.prefix));
  return space != nullptr ? find_in_namespace(element, name.local, space->href)
                          : find_in_namespace(element, name.whole, nullptr);
}

String value_of(Heap& heap, const Found& found) {
  if (found.attribute != nullptr) return own_text(as_node(found.attribute));
  return {heap, view(found.declaration != nullptr ? found.declaration->href : found.default_value)};
}

Value object_for(Vm& vm, xmlNode* element, const Found& found) {
  if (found.declaration == nullptr) return wrap(vm, as_node(found.attribute));
  return wrap_declaration(vm, element, found.declaration->prefix, found.declaration->href);
}

bool may_change(xmlNode* element) { return !is_in_dtd(element) || refuse(element, Fault::NoModification); }

void construct(Call& call, const String& text, const String* value, const String& uri) {
  const QualifiedName name(text);
  const NodeRef stand_in = Document::stand_in(call.vm());
  const XmlScope scope(call.vm());
  Fault fault = Fault::InvalidCharacter;
  NodeRef element;
  if (is_valid_name(name.whole)) element = make_element(stand_in->doc, uri.empty() ? nullptr : &uri, name, fault);
  if (!element) {
    throw_fault(call.vm(), fault);
    return;
  }
  if (value != nullptr) set_content(element.get(), *value, Reading::References);
  call.state<NodeState>().bind(std::move(element));
}

String get_attribute(Call& call, xmlNode* element, const String& name) {
  return value_of(call.heap(), find_by_name(element, name));
}

String get_attribute_ns(Call& call, xmlNode* element, const String* uri, const String& name) {
  return value_of(call.heap(), find_in_namespace(element, chars(name), chars(uri)));
}

Array attribute_names(Call& call, xmlNode* element) {
  Array names(call.heap());
  for (const xmlNs* each = element->nsDef; each != nullptr; each = each->next)
    names->append(call.string(each->prefix != nullptr ? concat("xmlns:", view(each->prefix)) : "xmlns"));
  for (xmlAttr* each = element->properties; each != nullptr; each = each->next)
    names->append(qualified_name(call.heap(), as_node(each)));
  return names;
}

Value get_attribute_node(Call& call, xmlNode* element, const String& name) {
  const Value found = object_for(call.vm(), element, find_by_name(element, name));
  return found.is_null() ? false : found;
}

Value get_attribute_node_ns(Call& call, xmlNode* element, const String* uri, const String& name) {
  return object_for(call.vm(), element, find_in_namespace(element, chars(name), chars(uri)));
}

bool has_attribute(Call& /*call*/, xmlNode* element, const String& name) {
  return static_cast<bool>(find_by_name(element, name));
}

bool has_attribute_ns(Call& /*call*/, xmlNode* element, const String* uri, const String& name) {
  return static_cast<bool>(find_in_namespace(element, chars(name), chars(uri)));
}

// Removes it, and declares the same on each element that still needs it.
void push_declaration_down(xmlNode* element, xmlNs* declaration) {
  Document& document = Document::of(element);
  const xmlNs* const loose = document.loose_namespace(declaration->href, declaration->prefix);
  remove_declaration(element, declaration);
  const QuietScope scope(document.vm());
  for_each_node(element, [&](xmlNode* node) {
    if (loose == nullptr || namespace_of(node) != loose) return;
    const xmlNs* const in_scope = namespace_by_prefix(node, loose->prefix);
    if (in_scope == nullptr || view(in_scope->href) != view(loose->href))
      xmlNewNs(is_element(node) ? node : node->parent, loose->href, loose->prefix);
  });
}

bool remove_attribute(Call& /*call*/, xmlNode* element, const String& name) {
  if (!may_change(element)) return false;
  const Found found = find_by_name(element, name);
  if (found.attribute != nullptr) remove_node(as_node(found.attribute));
  if (found.declaration != nullptr) push_declaration_down(element, found.declaration);
  return static_cast<bool>(found);
}

// As in PHP, a prefix and its URI name the declaration too. What used that is then in no namespace.
void remove_attribute_ns(Call& /*call*/, xmlNode* element, const String* uri, const String& name) {
  if (!may_change(element)) return;
  xmlAttr* const attribute = find_attribute(element, chars(name), chars(uri));
  xmlNs* const declaration = find_declaration(element, chars(name));
  if (declaration != nullptr && xmlStrEqual(declaration->href, chars(uri)) == 0) return;
  if (attribute != nullptr) remove_node(as_node(attribute));
  if (declaration == nullptr) return;
  for_each_node(element, [&](xmlNode* node) {
    const xmlNs* const space = namespace_of(node);
    if (space != nullptr && view(space->href) == view(declaration->href) &&
        namespace_by_prefix(node, space->prefix) == declaration)
      node->ns = nullptr;
  });
  remove_declaration(element, declaration);
}

Value remove_attribute_node(Call& call, xmlNode* element, Object& given) {
  xmlNode* const attribute = node_of(call.vm(), given);
  if (attribute == nullptr || !may_change(element)) return false;
  if (attribute->parent != element) return refuse(element, Fault::NotFound);
  detach(attribute);
  return ObjectRef(&given);
}

// True for a declaration, or false if the element has that already.
Value put_attribute(Call& call, xmlNode* element, const String& text, const String& value) {
  if (text.view().starts_with("xmlns") && find_by_name(element, text).declaration != nullptr) return false;
  if (text == "xmlns") return declare(element, chars(value), nullptr) != nullptr;
  const QualifiedName name(text);
  xmlNs* const space = name.prefix.empty() ? nullptr : namespace_by_prefix(element, chars(name.prefix));
  return wrap(call.vm(), as_node(set_attribute(element, space, space != nullptr ? name.local : name.whole, value)));
}

Result<Value> set_attribute_by_name(Call& call, xmlNode* element, const String& name, const String& value) {
  if (name.empty()) return call.value_error(1, "must not be empty");
  if (!is_valid_name(chars(name))) return throw_fault(call.vm(), Fault::InvalidCharacter);
  return may_change(element) ? put_attribute(call, element, name, value) : false;
}

void set_declaration(Vm& vm, xmlNode* element, const xmlChar* prefix, const String& uri) {
  const QuietScope scope(vm);
  xmlNs* const declaration = find_declaration(element, prefix);
  if (declaration == nullptr) {
    xmlNewNs(element, chars(uri), prefix);
    declare_namespaces(element);
    return;
  }
  const std::string old_uri(view(declaration->href));
  xmlFree(const_cast<xmlChar*>(std::exchange(declaration->href, xmlStrdup(chars(uri)))));
  for_each_node(element, [&](xmlNode* node) {
    const xmlNs* const space = namespace_of(node);
    if (space != nullptr && view(space->href) == old_uri && namespace_by_prefix(node, space->prefix) == declaration)
      node->ns = declaration;
  });
}

// Null if the name misuses a reserved prefix.
xmlNs* namespace_for_attribute(xmlNode* element, const String& uri, const QualifiedName& name) {
  xmlNs* const in_scope = namespace_by_uri(element, chars(uri));
  for (xmlNs* space = in_scope; space != nullptr; space = space->next) {
    if (space->prefix != nullptr && view(space->href) == uri.c_str()) return space;
  }
  if (name.misuses_reserved_prefix(uri)) return nullptr;
  const QuietScope scope(engine_of(element));
  // The default namespace does not reach attributes.
  if (in_scope != nullptr) return declare_under_free_prefix(element, chars(uri), "default");
  xmlNs* const space = declare(element, chars(uri), name.prefix_or_null());
  declare_namespaces(element);
  return space;
}

Result<void> set_attribute_ns(Call& call, xmlNode* element, const String* uri, const String& text,
                              const String& value) {
  if (text.empty()) return call.value_error(2, "must not be empty");
  if (!may_change(element)) return {};
  const QualifiedName name(text);
  const Fault fault = name.fault(view(chars(uri)));
  if (fault == Fault::InvalidCharacter) return throw_fault(call.vm(), fault);
  if (fault != Fault::None) {
    refuse(element, fault);
  } else if (view(chars(uri)).empty()) {
    set_attribute(element, nullptr, name.local, value);
  } else if (*uri == xmlns_uri && (name.prefix == "xmlns" || text == "xmlns")) {
    set_declaration(call.vm(), element, name.prefix.empty() ? nullptr : name.local, value);
  } else if (xmlNs* space = namespace_for_attribute(element, *uri, name)) {
    set_attribute(element, space, name.local, value);
  } else {
    refuse(element, Fault::Namespace);
  }
  return {};
}

Value set_attribute_node(Call& call, xmlNode* element, Object& given) {
  xmlNode* const attribute = node_of(call.vm(), given);
  if (attribute == nullptr || !may_change(element) || !may_change(attribute)) return false;
  if (attribute->doc != element->doc && has_document(attribute)) return refuse(element, Fault::WrongDocument);
  return wrap(call.vm(), attach_attribute(element, attribute).get());
}

void mark_id(xmlNode* element, xmlAttr* attribute, bool is_id) {
  if (attribute == nullptr || attribute->parent != element) {
    refuse(element, Fault::NotFound);
  } else {
    set_is_id(attribute, is_id);
  }
}

void set_id(Call& /*call*/, xmlNode* element, const String& name, bool is_id) {
  mark_id(element, find_attribute(element, chars(name), nullptr), is_id);
}

void set_id_ns(Call& /*call*/, xmlNode* element, const String& uri, const String& name, bool is_id) {
  mark_id(element, find_attribute(element, chars(name), chars(uri)), is_id);
}

void set_id_node(Call& call, xmlNode* element, Object& given, bool is_id) {
  if (xmlNode* attribute = node_of(call.vm(), given)) mark_id(element, as_attribute(attribute), is_id);
}

Result<bool> toggle_attribute(Call& call, xmlNode* element, const String& name, std::optional<bool> force) {
  if (!is_valid_name(chars(name))) return throw_fault(call.vm(), Fault::InvalidCharacter);
  const bool is_present = has_attribute(call, element, name);
  const bool is_wanted = force.value_or(!is_present);
  if (is_wanted == is_present || !may_change(element)) return is_present;
  if (!is_wanted) return !remove_attribute(call, element, name);
  if (const QualifiedName parts(name); parts.prefix == "xmlns") {
    declare(element, chars(""), parts.local);
  } else {
    put_attribute(call, element, name, String::empty_string());
  }
  return true;
}

constexpr char class_name[] = "class";
constexpr char id_name[] = "id";

template <const char* name>
Value reflected(Vm& vm, xmlNode* element) {
  return value_of(vm.heap, find_in_namespace(element, chars(name), nullptr));
}

template <const char* name>
void set_reflected(Vm& /*vm*/, xmlNode* element, const Value& value) {
  xmlAttr* const attribute =
      may_change(element) ? set_attribute(element, nullptr, chars(name), value.as_string()) : nullptr;
  if (attribute != nullptr && std::string_view(name) == id_name) set_is_id(attribute, true);
}

constexpr auto properties = std::to_array<ServedProperty>({
    {"string $tagName {}", reads<node_name>},
    {"string $className {}", reads<reflected<class_name>>, writes<set_reflected<class_name>>},
    {"string $id {}", reads<reflected<id_name>>, writes<set_reflected<id_name>>},
    {"mixed $schemaTypeInfo {}", reads<nothing>},
    {"?DOMElement $firstElementChild {}", reads<first_element_child>},
    {"?DOMElement $lastElementChild {}", reads<last_element_child>},
    {"int $childElementCount {}", reads<child_element_count>},
    {"?DOMElement $previousElementSibling {}", reads<previous_element_sibling>},
    {"?DOMElement $nextElementSibling {}", reads<next_element_sibling>},
});

constexpr auto members = members_with(
    properties,
    builtin<construct>(R"(__construct(string $qualifiedName, ?string $value = null, string $namespace = ""))"),
    method<get_attribute>("getAttribute(string $qualifiedName): tentative string"),
    method<attribute_names>("getAttributeNames(): array"),
    method<get_attribute_ns>("getAttributeNS(?string $namespace, string $localName): tentative string"),
    method<get_attribute_node>("getAttributeNode(string $qualifiedName)"),
    method<get_attribute_node_ns>("getAttributeNodeNS(?string $namespace, string $localName)"), elements_by_name_row,
    elements_by_namespace_row, method<has_attribute>("hasAttribute(string $qualifiedName): tentative bool"),
    method<has_attribute_ns>("hasAttributeNS(?string $namespace, string $localName): tentative bool"),
    method<remove_attribute>("removeAttribute(string $qualifiedName): tentative bool"),
    method<remove_attribute_ns>("removeAttributeNS(?string $namespace, string $localName): tentative void"),
    method<remove_attribute_node>("removeAttributeNode(DOMAttr $attr)"),
    method<set_attribute_by_name>("setAttribute(string $qualifiedName, string $value)"),
    method<set_attribute_ns>(
        "setAttributeNS(?string $namespace, string $qualifiedName, string $value): tentative void"),
    method<set_attribute_node>("setAttributeNode(DOMAttr $attr)"),
    method<set_attribute_node>("setAttributeNodeNS(DOMAttr $attr)"),
    method<set_id>("setIdAttribute(string $qualifiedName, bool $isId): tentative void"),
    method<set_id_ns>("setIdAttributeNS(string $namespace, string $qualifiedName, bool $isId): tentative void"),
    method<set_id_node>("setIdAttributeNode(DOMAttr $attr, bool $isId): tentative void"),
    method<toggle_attribute>("toggleAttribute(string $qualifiedName, ?bool $force = null): bool"), remove_row,
    before_row, after_row, replace_with_row, append_row, prepend_row, replace_children_row,
    method<insert_adjacent_element>("insertAdjacentElement(string $where, DOMElement $element): ?DOMElement"),
    method<insert_adjacent_text>("insertAdjacentText(string $where, string $data): void"));

constexpr auto classes = builtin_table(builtin_class<NodeWith<properties>>(
    "class DOMElement extends DOMNode implements DOMParentNode, DOMChildNode", members));

}  // namespace

constexpr Builtins element_builtins{.classes = classes};

}  // namespace minphp::dom
