#include "stdlib/php/dom/nodes.h"

#include <libxml/entities.h>

#include "stdlib/php/libxml/errors.h"

namespace minphp::dom {
namespace {

constexpr std::size_t type_count = XML_ENTITY_DECL + 1;

constexpr std::array<std::string_view, type_count> class_names = [] {
  std::array<std::string_view, type_count> names;
  names[XML_ELEMENT_NODE] = "DOMElement";
  names[XML_ATTRIBUTE_NODE] = "DOMAttr";
  names[XML_TEXT_NODE] = "DOMText";
  names[XML_CDATA_SECTION_NODE] = "DOMCdataSection";
  names[XML_ENTITY_REF_NODE] = "DOMEntityReference";
  names[XML_PI_NODE] = "DOMProcessingInstruction";
  names[XML_COMMENT_NODE] = "DOMComment";
  names[XML_DOCUMENT_NODE] = names[XML_HTML_DOCUMENT_NODE] = "DOMDocument";
  names[XML_DOCUMENT_FRAG_NODE] = "DOMDocumentFragment";
  names[XML_NOTATION_NODE] = "DOMNotation";
  names[XML_DTD_NODE] = "DOMDocumentType";
  names[XML_ELEMENT_DECL] = names[XML_ENTITY_DECL] = "DOMEntity";
  return names;
}();

struct NodeClasses final : LastingState {
  std::array<Class*, type_count> by_type{};
};

Class* class_for(Vm& vm, const NodeRef& node) {
  const std::size_t type = node->type;
  if (type >= type_count || class_names[type].empty()) {
    vm.throw_error("Unsupported node type: ", type);
    return nullptr;
  }
  Class*& builtin = vm.state<NodeClasses>().by_type[type];
  if (builtin == nullptr) builtin = &vm.registry.builtin_class(class_names[type]);
  for (const auto& [replaced, replacement] : node.document().options.node_classes) {
    if (replaced == builtin) return replacement;
  }
  return builtin;
}

std::string_view message_of(Fault fault) {
  switch (fault) {
    case Fault::IndexSize:
      return "Index Size Error";
    case Fault::Hierarchy:
      return "Hierarchy Request Error";
    case Fault::WrongDocument:
      return "Wrong Document Error";
    case Fault::InvalidCharacter:
      return "Invalid Character Error";
    case Fault::NoModification:
      return "No Modification Allowed Error";
    case Fault::NotFound:
      return "Not Found Error";
    case Fault::NotSupported:
      return "Not Supported Error";
    case Fault::Syntax:
      return "Syntax Error";
    case Fault::Namespace:
      return "Namespace Error";
    default:
      return "Invalid State Error";
  }
}

}  // namespace

void NodeState::let_go() const {
  if (node && node.dom_object() == &Object::holding(*this)) node.dom_object() = nullptr;
}

void NodeState::bind(NodeRef held) {
  let_go();
  node = std::move(held);
  if (node) node.dom_object() = &Object::holding(*this);
}

void NodeState::copy_from(Vm& vm, Object& original) {
  if (xmlNode* source = original.state<NodeState>().node_to_import(vm)) bind(clone_of(source, true));
}

NodeRef clone_of(xmlNode* node, bool is_deep) {
  Document& document = Document::of(node);
  return is_document(node) ? copy_document(document, is_deep) : copy_node(node, document, is_deep ? 1 : 2);
}

Value wrap(Vm& vm, xmlNode* node) {
  if (node == nullptr) return nullptr;
  NodeRef held(node);
  // One that is being destroyed cannot be brought back.
  Object* const known = held.dom_object();
  if (known != nullptr && known->count > 0 && (known->flags & Object::IsEmptied) == 0) return ObjectRef(known);
  Class* const klass = class_for(vm, held);
  ObjectRef object = klass != nullptr ? instantiate(vm, *klass) : nullptr;
  if (!object) return {};
  object->state<NodeState>().bind(std::move(held));
  return object;
}

xmlNode* node_of(Vm& vm, Object& object) {
  const NodeRef& node = object.state<NodeState>().node;
  if (node) return node.is_usable() ? node.get() : nullptr;
  vm.throw_error("Couldn't fetch ", object.klass().display_name());
  return nullptr;
}

xmlNode* node_for_property(Vm& vm, Object& object) {
  const NodeRef& node = object.state<NodeState>().node;
  if (node) return node.is_usable() ? node.get() : nullptr;
  throw_fault(vm, Fault::InvalidState);
  return nullptr;
}

Failed throw_fault(Vm& vm, Fault fault, std::string_view message) {
  return vm.throw_object(make_throwable(vm, vm.registry.builtin_class("DOMException"),
                                        message.empty() ? message_of(fault) : message, static_cast<int>(fault)));
}

bool refuse(const xmlNode* node, Fault fault, std::string_view message) {
  const Document& document = Document::of(node);
  if (document.options.throws) {
    throw_fault(document.vm(), fault, message);
  } else {
    report(document.vm(), message.empty() ? message_of(fault) : message);
  }
  return false;
}

bool can_have_children(const xmlNode* node) {
  return !is_text(node) && node->type != XML_PI_NODE && node->type != XML_COMMENT_NODE && node->type != XML_DTD_NODE &&
         node->type != XML_NOTATION_NODE;
}

bool is_read_only(const xmlNode* node) {
  return node->type == XML_ENTITY_REF_NODE || node->type == XML_DTD_NODE || !has_document(node) || is_in_dtd(node);
}

bool is_connected(const xmlNode* node) {
  while (node->parent != nullptr) node = node->parent;
  return is_document(node);
}

xmlNode* first_visible_child(const xmlNode* node) {
  if (node->type != XML_ENTITY_REF_NODE) return can_have_children(node) ? node->children : nullptr;
  // The predefined ones belong to the whole process.
  xmlEntity* const entity = xmlGetDocEntity(node->doc, node->name);
  return entity != nullptr && entity->doc == node->doc ? as_node(entity) : nullptr;
}

String qualified_name(Heap& heap, const xmlNode* node) {
  const xmlNs* const space = namespace_of(node);
  if (space == nullptr || space->prefix == nullptr) return {heap, view(node->name)};
  return {heap, concat(view(space->prefix), ":", view(node->name))};
}

Failed refuse_sleep(Call& call) {
  return call.vm().throw_new("Exception", "Serialization of '", call.self().klass().display_name(),
                             "' is not allowed, unless serialization methods are implemented in a subclass");
}

Failed refuse_wakeup(Call& call) {
  return call.vm().throw_new("Exception", "Unserialization of '", call.self().klass().display_name(),
                             "' is not allowed, unless unserialization methods are implemented in a subclass");
}

}  // namespace minphp::dom
