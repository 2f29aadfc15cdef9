#include "stdlib/php/dom/comparison.h"

#include <libxml/entities.h>

#include "stdlib/php/dom/names.h"

namespace minphp::dom {
namespace {

enum Position : std::uint8_t { Disconnected = 1, Preceding = 2, Following = 4, Contains = 8, Contained = 16, Own = 32 };

bool same(const xmlChar* left, const xmlChar* right) { return xmlStrEqual(left, right) != 0; }

const xmlChar* uri_of(const xmlNode* node) { return node->ns != nullptr ? node->ns->href : nullptr; }
const xmlChar* prefix_of(const xmlNode* node) { return node->ns != nullptr ? node->ns->prefix : nullptr; }

template <typename Link>
std::size_t length_of(const Link* link) {
  std::size_t length = 0;
  for (; link != nullptr; link = link->next) ++length;
  return length;
}

bool are_equal_elements(Vm& vm, const xmlNode* left, const xmlNode* right) {
  if (!same(left->name, right->name) || !same(uri_of(left), uri_of(right)) ||
      !same(prefix_of(left), prefix_of(right)) || length_of(left->properties) != length_of(right->properties) ||
      length_of(left->nsDef) != length_of(right->nsDef)) {
    return false;
  }
  for (xmlAttr* own = left->properties; own != nullptr; own = own->next) {
    xmlAttr* const other = find_attribute(right, own->name, uri_of(as_node(own)));
    if (other == nullptr || own_text(as_node(own)) != own_text(as_node(other)) || !vm.tick()) return false;
  }
  for (const xmlNs* own = left->nsDef; own != nullptr; own = own->next) {
    const xmlNs* const other = find_declaration(right, own->prefix);
    if (other == nullptr || !same(own->href, other->href)) return false;
  }
  return true;
}

template <typename Declaration>
bool are_equal_declarations(xmlNode* left, xmlNode* right) {
  const auto* const one = reinterpret_cast<Declaration*>(left);
  const auto* const other = reinterpret_cast<Declaration*>(right);
  return same(one->name, other->name) && same(one->ExternalID, other->ExternalID) &&
         same(one->SystemID, other->SystemID);
}

// But for their children.
bool are_equal(Vm& vm, xmlNode* left, xmlNode* right) {
  if (left->type != right->type) return is_document(left) && is_document(right);
  switch (left->type) {
    case XML_ELEMENT_NODE:
      return are_equal_elements(vm, left, right);
    case XML_ATTRIBUTE_NODE:
      return same(left->name, right->name) && same(uri_of(left), uri_of(right)) && own_text(left) == own_text(right);
    case XML_DTD_NODE:
      return are_equal_declarations<xmlDtd>(left, right);
    case XML_ENTITY_DECL:
    case XML_NOTATION_NODE:
      return are_equal_declarations<xmlEntity>(left, right) && view(left->content) == view(right->content);
    case XML_ENTITY_REF_NODE:
    case XML_ELEMENT_DECL:
      return same(left->name, right->name);
    case XML_PI_NODE:
    case XML_TEXT_NODE:
    case XML_CDATA_SECTION_NODE:
    case XML_COMMENT_NODE:
      return same(left->name, right->name) && view(left->content) == view(right->content);
    default:
      return true;
  }
}

std::size_t depth_of(const xmlNode* node) {
  std::size_t depth = 0;
  for (; node->parent != nullptr; node = node->parent) ++depth;
  return depth;
}

// For two children of one parent. Attributes come first.
bool precedes(const xmlNode* node, const xmlNode* other) {
  if ((node->type == XML_ATTRIBUTE_NODE) != (other->type == XML_ATTRIBUTE_NODE))
    return node->type == XML_ATTRIBUTE_NODE;
  while (node != nullptr && node != other) node = node->next;
  return node != nullptr;
}

}  // namespace

Value is_same_node(Call& call, xmlNode* node, Object& given) { return node == node_of(call.vm(), given); }

Value is_equal_node(Call& call, xmlNode* node, Object* given) {
  xmlNode* const other = given != nullptr ? node_of(call.vm(), *given) : nullptr;
  if (other == nullptr) return false;
  if (!is_element(node) && !is_document(node) && node->type != XML_DOCUMENT_FRAG_NODE)
    return are_equal(call.vm(), node, other);
  for (xmlNode *left = node, *right = other; left != nullptr;
       left = next_in_tree(left, node), right = next_in_tree(right, other)) {
    if (!are_equal(call.vm(), left, right)) return false;
    const bool is_parent = left == node || is_element(left);
    if (is_parent && (left->children == nullptr) != (right->children == nullptr)) return false;
    if (left != node && (left->next == nullptr) != (right->next == nullptr)) return false;
  }
  return true;
}

bool contains_node(Call& call, xmlNode* node, Object* given) {
  if (given == nullptr) return false;
  const xmlNode* inner = given->is_instance_of("DOMNode") ? node_of(call.vm(), *given) : element_of_declaration(*given);
  while (inner != nullptr && inner != node) inner = inner->parent;
  return inner != nullptr;
}

Value compare_position(Call& call, xmlNode* node, Object& given) {
  const xmlNode* other = node_of(call.vm(), given);
  if (other == nullptr || other == node) return 0;
  const xmlNode* own = node;
  const int arbitrary = Disconnected | Own | (std::less()(other, own) ? Preceding : Following);
  const std::size_t own_depth = depth_of(own);
  const std::size_t other_depth = depth_of(other);
  for (std::size_t depth = own_depth; depth > other_depth; --depth) own = own->parent;
  for (std::size_t depth = other_depth; depth > own_depth; --depth) other = other->parent;
  if (own == other) return own_depth > other_depth ? Contains | Preceding : Contained | Following;
  while (own->parent != other->parent) std::tie(own, other) = std::pair(own->parent, other->parent);
  if (own->parent == nullptr) return arbitrary;
  const bool are_attributes = own->type == XML_ATTRIBUTE_NODE && other->type == XML_ATTRIBUTE_NODE;
  return (precedes(other, own) ? Preceding : Following) | (are_attributes ? Own : 0);
}

}  // namespace minphp::dom
