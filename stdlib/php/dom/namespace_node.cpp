// DOMNameSpaceNode, which has a copy of a declaration, since the library's own is no node and cannot be held.
#include "stdlib/php/dom/nodes.h"
#include "stdlib/php/dom/parts.h"

namespace minphp::dom {
namespace {

struct Declaration : BuiltinState {
  void trace(Tracer& tracer) const override { tracer(element); }
  void copy_from(Vm& /*vm*/, Object& original) { *this = original.state<Declaration>(); }

  Value element;
  Value prefix;  // null for the default namespace
  Value uri;
};

template <Value (*get)(Vm&, const Declaration&)>
Value from_declaration(Vm& vm, Object& self) {
  const auto& declaration = self.state<Declaration>();
  if (declaration.element.is_object()) return get(vm, declaration);
  throw_fault(vm, Fault::InvalidState);
  return {};
}

Value name(Vm& vm, const Declaration& own) {
  return String(vm.heap, own.prefix.is_null() ? "xmlns" : concat("xmlns:", own.prefix.as_string()));
}
Value uri(Vm& /*vm*/, const Declaration& own) { return own.uri; }
Value type(Vm& /*vm*/, const Declaration& /*own*/) { return int{XML_NAMESPACE_DECL}; }
Value prefix(Vm& /*vm*/, const Declaration& own) { return own.prefix.is_null() ? String::empty_string() : own.prefix; }
Value local_name(Vm& vm, const Declaration& own) { return own.prefix.is_null() ? name(vm, own) : own.prefix; }
Value parent(Vm& /*vm*/, const Declaration& own) { return own.element; }

Value connectedness(Vm& vm, const Declaration& own) {
  const xmlNode* const element = node_of(vm, own.element.as_object());
  return element != nullptr && is_connected(element);
}

Value owner_document(Vm& vm, const Declaration& own) {
  const xmlNode* const element = node_of(vm, own.element.as_object());
  return element != nullptr && has_document(element) ? wrap(vm, as_node(element->doc)) : Value();
}

constexpr auto properties = std::to_array<ServedProperty>({
    {"string $nodeName {}", from_declaration<name>},
    {"?string $nodeValue {}", from_declaration<uri>},
    {"int $nodeType {}", from_declaration<type>},
    {"string $prefix {}", from_declaration<prefix>},
    {"?string $localName {}", from_declaration<local_name>},
    {"?string $namespaceURI {}", from_declaration<uri>},
    {"bool $isConnected {}", from_declaration<connectedness>},
    {"?DOMDocument $ownerDocument {}", from_declaration<owner_document>},
    {"?DOMNode $parentNode {}", from_declaration<parent>},
    {"?DOMElement $parentElement {}", from_declaration<parent>},
});

constexpr auto members =
    members_with(properties, builtin<refuse_sleep>("__sleep(): array"), builtin<refuse_wakeup>("__wakeup(): void"));
constexpr auto classes =
    builtin_table(builtin_class<Serving<Declaration, index_of<properties>>>("class DOMNameSpaceNode", members));

}  // namespace

Value wrap_declaration(Vm& vm, xmlNode* element, const xmlChar* prefix, const xmlChar* uri) {
  Declaration made;
  made.prefix = string_or_null(vm.heap, prefix);
  made.uri = string_or_null(vm.heap, uri);
  made.element = wrap(vm, element);
  const ObjectRef object = instantiate(vm, "DOMNameSpaceNode");
  if (object) object->state<Declaration>() = made;
  return object;
}

xmlNode* element_of_declaration(Object& object) {
  const Value& element = object.state<Declaration>().element;
  return element.is_object() ? node_of(*object.klass().vm, element.as_object()) : nullptr;
}

constexpr Builtins namespace_node_builtins{.classes = classes};

}  // namespace minphp::dom
