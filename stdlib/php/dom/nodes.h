// Nodes as objects
//
// A DOMNode is a hold on a node of libxml2's; see libxml/document.h. The hold points back at the object, so a node has
// one object for as long as a script keeps that. The classes differ only in the properties that their states serve.
//
// Methods and properties are written as functions of the node. The adapters at the end find that, and hold it
// meanwhile.
#pragma once

#include "stdlib/php/libxml/scope.h"
#include "stdlib/php/libxml/served_properties.h"
#include "stdlib/php/libxml/text.h"
#include "stdlib/php/libxml/tree.h"

namespace minphp::dom {

using namespace libxml;  // NOLINT(google-build-using-namespace): this module is a thin layer over that one

struct NodeState : NodeOwner {
  NodeState() = default;
  NodeState(const NodeState&) = delete;
  NodeState& operator=(const NodeState&) = delete;
  ~NodeState() override { let_go(); }

  void bind(NodeRef held);
  void copy_from(Vm& vm, Object& original);
  xmlNode* node_to_import(Vm& /*vm*/) override { return node && node.is_usable() ? node.get() : nullptr; }

  NodeRef node;  // null until a constructor has run

 private:
  void let_go() const;
};

// The node's object, which is made if it has none. That can autoload, so call it outside a scope. Null gives null.
Value wrap(Vm& vm, xmlNode* node);
// A DOMNameSpaceNode.
Value wrap_declaration(Vm& vm, xmlNode* element, const xmlChar* prefix, const xmlChar* uri);
// The element of a DOMNameSpaceNode, or null.
xmlNode* element_of_declaration(Object& object);
// For a DOMNode. Null, with an Error, if it has none or its document is locked.
xmlNode* node_of(Vm& vm, Object& object);
// The same, with the DOMException that a property gives.
xmlNode* node_for_property(Vm& vm, Object& object);
NodeRef clone_of(xmlNode* node, bool is_deep);

// The codes of DOMException.
enum class Fault : std::uint8_t {
  None = 0,
  IndexSize = 1,
  Hierarchy = 3,
  WrongDocument = 4,
  InvalidCharacter = 5,
  NoModification = 7,
  NotFound = 8,
  NotSupported = 9,
  InvalidState = 11,
  Syntax = 12,
  Namespace = 14,
};
Failed throw_fault(Vm& vm, Fault fault, std::string_view message = {});
// Throws, or only warns if the node's document has strictErrorChecking off. It gives false.
bool refuse(const xmlNode* node, Fault fault, std::string_view message = {});

inline bool has_document(const xmlNode* node) { return !Document::of(node).is_stand_in(); }
inline bool is_element(const xmlNode* node) { return node != nullptr && node->type == XML_ELEMENT_NODE; }
bool can_have_children(const xmlNode* node);
bool is_read_only(const xmlNode* node);
bool is_connected(const xmlNode* node);
// As a script sees them: a reference has its entity as its one child, and a DTD has none.
xmlNode* first_visible_child(const xmlNode* node);
String qualified_name(Heap& heap, const xmlNode* node);

// The properties and methods that several classes have.
std::span<const ServedProperty> node_properties();
Value first_element_child(Vm& vm, xmlNode* node);
Value last_element_child(Vm& vm, xmlNode* node);
Value child_element_count(Vm& vm, xmlNode* node);
Value previous_element_sibling(Vm& vm, xmlNode* node);
Value next_element_sibling(Vm& vm, xmlNode* node);
Value node_name(Vm& vm, xmlNode* node);
Value text_of(Vm& vm, xmlNode* node);
void set_node_value(Vm& vm, xmlNode* node, const Value& value);
Value nothing(Vm& vm, xmlNode* node);
void normalize(Call& call, xmlNode* root);
Failed refuse_sleep(Call& call);
Failed refuse_wakeup(Call& call);

template <Value (*get)(Vm&, xmlNode*)>
Value reads(Vm& vm, Object& self) {
  xmlNode* const node = node_for_property(vm, self);
  return node != nullptr ? get(vm, node) : Value();
}

template <void (*set)(Vm&, xmlNode*, const Value&)>
void writes(Vm& vm, Object& self, const Value& value) {
  if (const NodeRef held(node_for_property(vm, self)); held) set(vm, held.get(), value);
}

template <auto function>
struct OnNode;

template <typename Returned, typename... Parameters, Returned (*function)(Call&, xmlNode*, Parameters...)>
struct OnNode<function> {
  static Value run(Call& call, Parameters... arguments) {
    const NodeRef held(node_of(call.vm(), call.self()));
    if (!held) return {};
    if constexpr (std::is_void_v<Returned>) {
      function(call, held.get(), arguments...);
      return nullptr;
    } else {
      return binding::to_value(function(call, held.get(), arguments...));
    }
  }
};

// A row for a function whose second parameter is the node.
template <auto function>
consteval Builtin method(std::string_view signature) {
  return builtin<OnNode<function>::run>(signature);
}

template <const auto& own_properties>
const PropertyIndex& with_node_properties() {
  static const PropertyIndex index{own_properties, node_properties()};
  return index;
}

// The state of a class that has these properties besides DOMNode's.
template <const auto& own_properties>
using NodeWith = Serving<NodeState, with_node_properties<own_properties>>;

}  // namespace minphp::dom
