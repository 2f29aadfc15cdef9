// What a SimpleXMLElement stands for
//
// It is a node and a *selection* from that: the node itself, its child elements of one name, all of them, or its
// attributes. `$book->title` is the book's node with the selection "title", and so can be walked, counted or indexed.
// Where one node is needed, as in a cast, the first of the selection is taken. Each also has a namespace, which the
// children and attributes that it sees must be in.
#pragma once

#include "stdlib/php/libxml/text.h"
#include "stdlib/php/libxml/tree.h"
#include "stdlib/php/libxml/xpath.h"

namespace minphp::simplexml {

using namespace libxml;  // NOLINT(google-build-using-namespace): this module is a thin layer over that one

enum class Selection : std::uint8_t { Self, Named, Children, Attributes };

struct NamespaceFilter {
  NamespaceFilter() = default;
  // An empty text is none, which lets through whatever has no prefix.
  NamespaceFilter(const String* given, bool as_prefix)
      : text(given != nullptr && !given->empty() ? *given : String()), is_prefix(as_prefix) {}

  // For an element or an attribute.
  [[nodiscard]] bool passes(const xmlNode* node) const {
    if (!text) return node->ns == nullptr || node->ns->prefix == nullptr;
    return node->ns != nullptr && view(is_prefix ? node->ns->prefix : node->ns->href) == text.c_str();
  }

  String text;
  bool is_prefix = false;
};

struct Element final : NodeOwner {
  void trace(Tracer& tracer) const override { tracer(current); }
  void copy_from(Vm& vm, Object& original);
  xmlNode* node_to_import(Vm& vm) override { return is_ready(vm) ? first() : nullptr; }

  // False, with an Error, if it has no node or its document is locked.
  [[nodiscard]] bool is_ready(Vm& vm) const;
  // The first from `from` on, among its siblings, that has this type, is in the namespace and has the name, if any.
  [[nodiscard]] xmlNode* find(xmlNode* from, xmlElementType type, const String& wanted) const;
  // What a foreach would give first, and after a node. For Self those are the child elements.
  [[nodiscard]] xmlNode* first_item() const;
  [[nodiscard]] xmlNode* item_after(const xmlNode* item) const;
  // The one node that it stands for, or null.
  [[nodiscard]] xmlNode* first() const { return selection == Selection::Self ? node.get() : first_item(); }
  // An object of the same class for another node. Outside a scope.
  Value derive(Vm& vm, xmlNode* other, Selection kind, String wanted, NamespaceFilter filter) const;
  Value derive(Vm& vm, xmlNode* other) const { return derive(vm, other, Selection::Self, {}, space); }

  // access.cpp
  Value read_element(Vm& vm, Object& self, const Value& key, Access access) override;
  void write_element(Vm& vm, Object& self, const Value& key, const Value& value) override;
  bool has_element(Vm& vm, Object& self, const Value& key, Presence presence) override;
  void unset_element(Vm& vm, Object& self, const Value& key) override;
  bool intercepts_property(Object& /*self*/, const String& /*name*/) override { return true; }
  Value read_property(Vm& vm, Object& self, const String& name, Access access) override;
  void write_property(Vm& vm, Object& self, const String& name, const Value& value) override;
  bool has_property(Vm& vm, Object& self, const String& name, Presence presence) override;
  void unset_property(Vm& vm, Object& self, const String& name) override;

  // conversions.cpp
  [[nodiscard]] String text() const;
  [[nodiscard]] bool is_true() const;
  Value cast(Vm& vm, Object& self, CastTarget target) override;
  std::optional<int> compare(Vm& vm, Object& self, Object& other) override;
  std::optional<int> compare_with(Vm& vm, const Value& left, const Value& right) override;
  Array properties_for(Vm& vm, Object& self, PropertyPurpose purpose) override;

  // element.cpp
  Ref<Iteration> iterate(Vm& vm, Object& self, bool by_reference) override;
  void rewind(Vm& vm);
  void advance(Vm& vm);
  // The node of `current`, or null.
  [[nodiscard]] xmlNode* current_node() const;

  NodeRef node;
  bool is_rootless = false;  // its document was recovered, but is empty
  Selection selection = Selection::Self;
  NamespaceFilter space;
  String name;              // for Named; Attributes may have one too
  Value current = nullptr;  // of the walk in progress, which foreach shares with the Iterator methods
  Prefixes prefixes;
};

// As a script sees them: a reference has its entity, unless that is a predefined one.
xmlNode* children_of(const xmlNode* node);
inline xmlNode* attributes_of(const xmlNode* node) {
  return node->type == XML_ELEMENT_NODE ? as_node(node->properties) : nullptr;
}
// Whether children or attributes may be added to it.
inline bool is_open_element(const xmlNode* node) {
  return node != nullptr && node->type == XML_ELEMENT_NODE && !is_in_dtd(node);
}
// An empty last child of such an element, in `space` or else in the parent's namespace. Null on failure.
xmlNode* add_element(xmlNode* parent, const xmlChar* name, const xmlNs* space = nullptr);

}  // namespace minphp::simplexml
