#include "stdlib/php/libxml/tree.h"

#include <libxml/entities.h>
#include <libxml/hash.h>

#include "stdlib/php/libxml/entities.h"
#include "stdlib/php/libxml/namespaces.h"
#include "stdlib/php/libxml/scope.h"
#include "stdlib/php/libxml/text.h"

namespace minphp::libxml {
namespace {

void free_id(void* entry, const xmlChar* /*key*/) {
  auto* const id = static_cast<xmlID*>(entry);
  for (const xmlChar* text : {id->value, id->name}) {
    if (text != nullptr && xmlDictOwns(id->doc->dict, text) != 1) xmlFree(const_cast<xmlChar*>(text));
  }
  xmlFree(id);
}

// xmlRemoveID() misses an entry whose key has other spaces than it expects, and that would then dangle.
void forget_id(xmlAttr* attribute) {
  if (attribute->atype != XML_ATTRIBUTE_ID) return;
  attribute->atype = XML_ATTRIBUTE_CDATA;
  auto* const ids = static_cast<xmlHashTable*>(attribute->doc->ids);
  if (ids == nullptr) return;
  const QuietScope scope(engine_of(as_node(attribute)));
  const xmlChar* const value = attribute->children != nullptr ? attribute->children->content : nullptr;
  const auto* found = static_cast<xmlID*>(value != nullptr ? xmlHashLookup(ids, value) : nullptr);
  if (found == nullptr || found->attr != attribute) {
    std::pair<xmlAttr*, const xmlID*> search(attribute, nullptr);
    const auto compare = [](void* entry, void* data, const xmlChar* /*key*/) {
      auto& [wanted, match] = *static_cast<decltype(search)*>(data);
      if (static_cast<xmlID*>(entry)->attr == wanted) match = static_cast<xmlID*>(entry);
    };
    xmlHashScan(ids, compare, &search);
    found = search.second;
  }
  if (found != nullptr) xmlHashRemoveEntry(ids, found->value, free_id);
}

void value_will_change(xmlNode* parent) {
  if (parent != nullptr && parent->type == XML_ATTRIBUTE_NODE) forget_id(as_attribute(parent));
}

// Changes the links alone.
void unlink(xmlNode* node) {
  xmlNode* const parent = std::exchange(node->parent, nullptr);
  xmlNode* const before = std::exchange(node->prev, nullptr);
  xmlNode* const after = std::exchange(node->next, nullptr);
  if (before != nullptr) before->next = after;
  if (after != nullptr) after->prev = before;
  if (node->type == XML_ATTRIBUTE_NODE) {
    if (before == nullptr) parent->properties = as_attribute(after);
    return;
  }
  if (before == nullptr) parent->children = after;
  if (after == nullptr) parent->last = before;
  if (as_dtd(node) == node->doc->intSubset) node->doc->intSubset = nullptr;
  if (parent->type != XML_ATTRIBUTE_NODE) Document::of(node).note_change();
}

void spare_held_parts(xmlNode* attribute) {
  for (xmlNode *part = attribute->children, *next = nullptr; part != nullptr; part = next) {
    next = part->next;
    if (part->_private != nullptr) unlink(part);
  }
}

// Detaches the held nodes from a tree that is about to be freed, and forgets its IDs.
void spare_held_nodes(xmlNode* root) {
  if (root->type == XML_ATTRIBUTE_NODE) forget_id(as_attribute(root));
  for (xmlNode* node = root; node != nullptr;) {
    if (node->_private != nullptr) {
      xmlNode* const held = std::exchange(node, next_outside(node, root));
      const bool needs_declarations = may_use_outer_declaration(held);
      detach(held);
      if (needs_declarations) reconcile_namespaces(held);
      continue;
    }
    xmlAttr* attribute = node->type == XML_ELEMENT_NODE ? node->properties : nullptr;
    while (attribute != nullptr) {
      xmlNode* const each = as_node(std::exchange(attribute, attribute->next));
      forget_id(as_attribute(each));
      if (each->_private != nullptr) {
        detach(each);
      } else {
        spare_held_parts(each);
      }
    }
    node = next_in_tree(node, root);
  }
}

void free_spared(xmlNode* root) {
  if (root->type != XML_NOTATION_NODE) return xmlFreeNode(root);
  // The library has no such node; see dom/node_lists.cpp.
  const auto* const notation = reinterpret_cast<xmlEntity*>(root);
  for (const xmlChar* text : {notation->name, notation->ExternalID, notation->SystemID})
    xmlFree(const_cast<xmlChar*>(text));
  xmlFree(root);
}

void append_text(Vm& vm, StringBuilder& text, const xmlNode* root, bool is_deep, int entity_depth) {
  for (const xmlNode* node = root->children; node != nullptr && vm.tick() && !text.failed();) {
    if (is_text(node)) {
      text << view(node->content);
    } else if (node->type == XML_ENTITY_REF_NODE && entity_depth < deepest_entity) {
      xmlEntity* const entity = xmlGetDocEntity(node->doc, node->name);
      if (entity != nullptr && entity->etype == XML_INTERNAL_PREDEFINED_ENTITY) text << view(entity->content);
      if (entity != nullptr) append_text(vm, text, as_node(entity), is_deep, entity_depth + 1);
    }
    node = is_deep ? next_in_tree(node, root) : node->next;
  }
}

String collect_text(const xmlNode* node, bool is_deep) {
  Vm& vm = engine_of(node);
  const xmlNode* const first = node->children;
  if (first == nullptr) return String::empty_string();
  if (first->next == nullptr && is_text(first)) return {vm.heap, view(first->content)};
  StringBuilder text(vm.heap);
  append_text(vm, text, node, is_deep, 0);
  return text.failed() ? String::empty_string() : text.finish();
}

void move_strings(xmlNode* node, xmlDict* from) {
  if (xmlDictOwns(from, node->name) == 1) node->name = xmlStrdup(node->name);
  const bool has_data = is_text(node) || node->type == XML_COMMENT_NODE || node->type == XML_PI_NODE;
  if (has_data && xmlDictOwns(from, node->content) == 1) node->content = xmlStrdup(node->content);
}

void bind_reference(xmlNode* reference) {
  xmlEntity* const entity = xmlGetDocEntity(reference->doc, reference->name);
  reference->children = reference->last = as_node(entity);
  reference->content = entity != nullptr ? entity->content : nullptr;
}

constexpr std::size_t copy_bytes_per_level = 256;

}  // namespace

bool is_in_dtd(const xmlNode* node) {
  if (node->type == XML_DTD_NODE || !Document::of(node).has_declarations()) return false;
  while (node != nullptr && node->type != XML_DTD_NODE) node = node->parent;
  return node != nullptr;
}

bool has_stack_for_tree(xmlNode* root, std::size_t bytes_per_level) {
  std::size_t depth = 0;
  std::size_t deepest = 0;
  for (const xmlNode* node = root; node != nullptr;) {
    if ((node == root || node->type == XML_ELEMENT_NODE) && first_child(node) != nullptr) {
      node = node->children;
      deepest = std::max(deepest, ++depth);
      continue;
    }
    for (; node != root && node->next == nullptr; node = node->parent) --depth;
    node = node != root ? node->next : nullptr;
  }
  return has_stack_for(engine_of(root), deepest * bytes_per_level);
}

String text_content(const xmlNode* node) {
  Vm& vm = engine_of(node);
  if (is_text(node) || node->type == XML_COMMENT_NODE || node->type == XML_PI_NODE)
    return {vm.heap, view(node->content)};
  if (node->type == XML_ENTITY_REF_NODE) node = as_node(xmlGetDocEntity(node->doc, node->name));
  if (node == nullptr || node->type == XML_DTD_NODE || node->doc == nullptr) return String::empty_string();
  return collect_text(node, true);
}

String own_text(const xmlNode* node) { return collect_text(node, false); }

void insert_child(xmlNode* parent, xmlNode* node, xmlNode* before) {
  assert(node->parent == nullptr && node->doc == parent->doc && "only a detached node of the document is inserted");
  value_will_change(parent);
  node->parent = parent;
  node->next = before;
  node->prev = std::exchange(before != nullptr ? before->prev : parent->last, node);
  (node->prev != nullptr ? node->prev->next : parent->children) = node;
  if (node->type == XML_DTD_NODE) node->doc->intSubset = as_dtd(node);
  if (parent->type != XML_ATTRIBUTE_NODE) Document::of(node).note_change();
}

void append_attribute(xmlNode* element, xmlAttr* attribute) {
  xmlAttr** end = &element->properties;
  for (; *end != nullptr; end = &(*end)->next) attribute->prev = *end;
  *end = attribute;
  attribute->parent = element;
}

void move_attribute(xmlAttr* attribute, xmlAttr* before) {
  unlink(as_node(attribute));
  attribute->parent = before->parent;
  attribute->next = before;
  attribute->prev = std::exchange(before->prev, attribute);
  (attribute->prev != nullptr ? attribute->prev->next : attribute->parent->properties) = attribute;
}

void detach(xmlNode* node) {
  if (node->parent == nullptr) return;
  value_will_change(node->type == XML_ATTRIBUTE_NODE ? node : node->parent);
  if (may_use_outer_declaration(node)) loosen_outer_namespaces(node, Document::of(node));
  unlink(node);
}

void remove_node(xmlNode* node) {
  if (node->_private != nullptr || node->type == XML_DTD_NODE || Document::of(node).is_pinned()) {
    const NodeRef held(node);
    detach(node);
    return;
  }
  const QuietScope scope(engine_of(node));
  value_will_change(node->parent);
  spare_held_nodes(node);
  unlink(node);
  free_spared(node);
}

void remove_children(xmlNode* parent) {
  while (parent->children != nullptr) remove_node(parent->children);
}

void free_detached(xmlNode* root) {
  const QuietScope scope(engine_of(root));
  spare_held_nodes(root);
  free_spared(root);
}

void move_to_document(xmlNode* root, Document& target) {
  const NodeRef source(as_node(root->doc));
  if (&source.document() == &target) return;
  const QuietScope scope(target.vm());
  xmlDict* const names = root->doc->dict;
  loosen_outer_namespaces(root, target);
  for_each_node(root, [&](xmlNode* node) {
    if (node->type == XML_ATTRIBUTE_NODE) forget_id(as_attribute(node));
    if (names != nullptr) move_strings(node, names);
    node->doc = target.xml();
    if (node->type == XML_ENTITY_REF_NODE) bind_reference(node);
    target.take_hold(node);
  });
}

NodeRef copy_node(xmlNode* node, Document& target, int depth) {
  if (depth == 1 && !has_stack_for_tree(node, copy_bytes_per_level)) return {};
  const QuietScope scope(target.vm());
  switch (node->type) {
    case XML_ATTRIBUTE_NODE: {
      xmlAttr* const copy = xmlNewDocProp(target.xml(), node->name, nullptr);
      if (copy == nullptr) return {};
      if (node->ns != nullptr) copy->ns = target.loose_namespace(node->ns->href, node->ns->prefix);
      for (xmlNode* part = node->children; part != nullptr; part = part->next) {
        if (xmlNode* part_copy = xmlDocCopyNode(part, target.xml(), 1)) insert_child(as_node(copy), part_copy);
      }
      return NodeRef(as_node(copy));
    }
    case XML_DTD_NODE: {
      xmlDtd* const copy = xmlCopyDtd(as_dtd(node));
      claim_declarations(copy, target.xml());
      return NodeRef(as_node(copy));
    }
    case XML_ELEMENT_NODE:
    case XML_TEXT_NODE:
    case XML_CDATA_SECTION_NODE:
    case XML_ENTITY_REF_NODE:
    case XML_PI_NODE:
    case XML_COMMENT_NODE:
    case XML_DOCUMENT_FRAG_NODE:
      return NodeRef(xmlDocCopyNode(node, target.xml(), depth));
    default:
      return {};
  }
}

void claim_declarations(xmlDtd* dtd, xmlDoc* document) {
  if (dtd == nullptr) return;
  dtd->doc = document;
  Document::of(as_node(dtd)).note_declarations(dtd);
  for (xmlNode* declaration = dtd->children; declaration != nullptr; declaration = declaration->next)
    for_each_node(declaration, [&](xmlNode* node) { node->doc = document; });
}

NodeRef copy_document(Document& original, bool is_deep) {
  if (is_deep && !has_stack_for_tree(as_node(original.xml()), copy_bytes_per_level)) return {};
  const QuietScope scope(original.vm());
  NodeRef copy = Document::own(original.vm(), xmlCopyDoc(original.xml(), is_deep ? 1 : 0));
  if (!copy) return {};
  claim_declarations(copy->doc->intSubset, copy->doc);
  copy.document().options = original.options;
  return copy;
}

void set_content(xmlNode* node, std::string_view text, Reading reading) {
  const QuietScope scope(engine_of(node));
  const auto size = static_cast<int>(text.size());
  if (node->type != XML_ELEMENT_NODE && node->type != XML_ATTRIBUTE_NODE && node->type != XML_DOCUMENT_FRAG_NODE) {
    value_will_change(node->parent);
    xmlNodeSetContentLen(node, chars(text.data()), size);
    return;
  }
  remove_children(node);
  if (reading == Reading::References && text.empty()) return;
  const bool has_references = reading == Reading::References && text.find('&') != std::string_view::npos;
  if (has_references && !expands_safely(node->doc, text)) return;
  xmlNode* next = has_references ? xmlStringGetNodeList(node->doc, chars(std::string(text)))
                                 : xmlNewDocTextLen(node->doc, chars(text.data()), size);
  while (next != nullptr) {
    xmlNode* const child = std::exchange(next, next->next);
    child->parent = nullptr;
    insert_child(node, child);
  }
}

xmlAttr* find_attribute(const xmlNode* element, const xmlChar* name, const xmlChar* uri) {
  for (xmlAttr* attribute = element->properties; attribute != nullptr; attribute = attribute->next) {
    if (std::strcmp(c_string(attribute->name), c_string(name)) != 0) continue;
    if (attribute->ns == nullptr ? uri == nullptr : xmlStrEqual(attribute->ns->href, uri) != 0) return attribute;
  }
  return nullptr;
}

xmlAttr* set_attribute(xmlNode* element, xmlNs* space, const xmlChar* name, std::string_view value) {
  const QuietScope scope(engine_of(element));
  xmlAttr* attribute = find_attribute(element, name, space != nullptr ? space->href : nullptr);
  const bool is_new = attribute == nullptr;
  if (is_new) attribute = xmlNewDocProp(element->doc, name, nullptr);
  if (attribute == nullptr) return nullptr;
  if (is_new) append_attribute(element, attribute);
  attribute->ns = space;
  const bool is_id = is_new ? xmlIsID(element->doc, element, attribute) == 1 : attribute->atype == XML_ATTRIBUTE_ID;
  set_content(as_node(attribute), value);
  if (is_id) set_is_id(attribute, true);
  return attribute;
}

void set_is_id(xmlAttr* attribute, bool is_id) {
  if (!is_id) return forget_id(attribute);
  if (attribute->atype == XML_ATTRIBUTE_ID) return;
  const QuietScope scope(engine_of(as_node(attribute)));
  xmlAddID(nullptr, attribute->doc, chars(own_text(as_node(attribute))), attribute);
}

}  // namespace minphp::libxml
