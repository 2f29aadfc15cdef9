// Reading and changing trees, so that no held node is freed and nothing is left pointing at what is
//
// Besides its links, three things can point into a tree. These functions keep each of them sound:
// - A node's namespace is declared by the node or an ancestor, or else is one of its document's loose ones.
// - The document's table of IDs has an attribute only while that is on an element, and keeps its value.
// - A reference points to an entity of its own document, and entities last as long as that.
//
// None of them runs PHP code, or recurses on the depth of a tree.
#pragma once

#include "stdlib/php/libxml/document.h"

namespace minphp::libxml {

// What `children` leads to, but for a reference, whose `children` is its entity.
inline xmlNode* first_child(const xmlNode* node) {
  return node->type != XML_ENTITY_REF_NODE ? node->children : nullptr;
}
// The node after this one and all inside it, in document order. Null at the end of `root`.
inline xmlNode* next_outside(const xmlNode* node, const xmlNode* root) {
  while (node != root && node->next == nullptr) node = node->parent;
  return node != root ? node->next : nullptr;
}
// It enters no DTD or reference, and meets no attribute.
inline xmlNode* next_in_tree(const xmlNode* node, const xmlNode* root) {
  const bool enters = node->type == XML_ELEMENT_NODE || (node == root && node->type != XML_ENTITY_REF_NODE);
  return enters && node->children != nullptr ? node->children : next_outside(node, root);
}
inline bool is_text(const xmlNode* node) { return node->type == XML_TEXT_NODE || node->type == XML_CDATA_SECTION_NODE; }
inline xmlNs* namespace_of(const xmlNode* node) {
  return node->type == XML_ELEMENT_NODE || node->type == XML_ATTRIBUTE_NODE ? node->ns : nullptr;
}
// Whether it is part of a DTD, as the content of an entity is.
bool is_in_dtd(const xmlNode* node);
// For the library's functions that recurse. False, with an Error, if the tree is too deep for the stack.
bool has_stack_for_tree(xmlNode* root, std::size_t bytes_per_level);

// All the text inside it, with entities expanded. It is cut short if a limit ends the script.
String text_content(const xmlNode* node);
// The same for its children that are text or references, and not what is deeper.
String own_text(const xmlNode* node);

// `node` is detached, and of the same document. It goes last if `before` is null. Adjacent texts are not merged.
void insert_child(xmlNode* parent, xmlNode* node, xmlNode* before = nullptr);
void append_attribute(xmlNode* element, xmlAttr* attribute);
// For two attributes of one element.
void move_attribute(xmlAttr* attribute, xmlAttr* before);
// For a child or an attribute. The caller holds it, or inserts it again at once.
void detach(xmlNode* node);
// Detaches it, and frees it unless it is held.
void remove_node(xmlNode* node);
void remove_children(xmlNode* parent);
// For document.cpp: frees a root that is not held.
void free_detached(xmlNode* root);
// Gives a detached tree, which the caller holds, to another document. Its own must not be pinned.
void move_to_document(xmlNode* root, Document& target);
// A detached copy. `depth` is as for xmlDocCopyNode(). Null for what cannot be copied, and on failure.
NodeRef copy_node(xmlNode* node, Document& target, int depth);
NodeRef copy_document(Document& original, bool is_deep);
// For a DTD that the library has copied or loaded without saying whose it is.
void claim_declarations(xmlDtd* dtd, xmlDoc* document);

// How a text is read: as it is, or with references such as "&amp;". A faulty one warns, so that needs an XmlScope.
enum class Reading : bool { Literal, References };
// Replaces the children of an element, attribute or fragment, or the data of any other node.
void set_content(xmlNode* node, std::string_view text, Reading reading = Reading::Literal);
// Null unless the element itself has it. A null `uri` means no namespace.
xmlAttr* find_attribute(const xmlNode* element, const xmlChar* name, const xmlChar* uri);
xmlAttr* set_attribute(xmlNode* element, xmlNs* space, const xmlChar* name, std::string_view value);
void set_is_id(xmlAttr* attribute, bool is_id);

// Calls `visit` with each node of the tree, and with each attribute and its children. It must not unlink them.
template <typename Visit>
void for_each_node(xmlNode* root, Visit visit) {
  for (xmlNode* node = root; node != nullptr; node = next_in_tree(node, root)) {
    visit(node);
    if (node->type != XML_ELEMENT_NODE) continue;
    for (xmlAttr* attribute = node->properties; attribute != nullptr; attribute = attribute->next) {
      visit(as_node(attribute));
      for (xmlNode* part = attribute->children; part != nullptr; part = part->next) visit(part);
    }
  }
}

}  // namespace minphp::libxml
