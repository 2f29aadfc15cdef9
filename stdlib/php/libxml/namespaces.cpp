#include "stdlib/php/libxml/namespaces.h"

#include "stdlib/php/libxml/scope.h"
#include "stdlib/php/libxml/text.h"

namespace minphp::libxml {
namespace {

// Gives the nodes of the tree loose namespaces, in place of those that `is_leaving` picks.
template <typename Picks>
void loosen_namespaces(xmlNode* root, Document& document, Picks is_leaving) {
  const xmlNs* last = nullptr;
  xmlNs* loose = nullptr;
  for_each_node(root, [&](xmlNode* node) {
    const xmlNs* const space = namespace_of(node);
    if (space == nullptr || (space != last && !is_leaving(space))) return;
    if (std::exchange(last, space) != space) loose = document.loose_namespace(space->href, space->prefix);
    node->ns = loose;
  });
}

// Tells the declarations inside a tree from the others by their `_private`, while this lives.
class OwnDeclarations {
 public:
  explicit OwnDeclarations(xmlNode* root) : root_(root) { mark(this); }
  OwnDeclarations(const OwnDeclarations&) = delete;
  OwnDeclarations& operator=(const OwnDeclarations&) = delete;
  ~OwnDeclarations() {
    if (has_any_) mark(nullptr);
  }
  [[nodiscard]] bool has(const xmlNs* space) const { return space->_private == this; }

 private:
  void mark(void* owner) {
    for (const xmlNode* node = root_; node != nullptr; node = next_in_tree(node, root_)) {
      for (xmlNs* each = node->type == XML_ELEMENT_NODE ? node->nsDef : nullptr; each != nullptr; each = each->next) {
        each->_private = owner;
        has_any_ = true;
      }
    }
  }

  xmlNode* root_;
  bool has_any_ = false;
};

}  // namespace

void loosen_outer_namespaces(xmlNode* root, Document& document) {
  const OwnDeclarations own(root);
  loosen_namespaces(root, document, [&](const xmlNs* space) { return !own.has(space); });
}

bool may_use_outer_declaration(const xmlNode* node) {
  if (node->type != XML_ELEMENT_NODE) return namespace_of(node) != nullptr;
  if (node->children == nullptr && node->properties == nullptr) return node->ns != nullptr;
  for (node = node->parent; node != nullptr && node->type == XML_ELEMENT_NODE; node = node->parent) {
    if (node->nsDef != nullptr) return true;
  }
  return false;
}

void remove_declaration(xmlNode* element, xmlNs* declaration) {
  Document& document = Document::of(element);
  const QuietScope scope(document.vm());
  loosen_namespaces(element, document, [&](const xmlNs* space) { return space == declaration; });
  xmlNs** link = &element->nsDef;
  while (*link != declaration) link = &(*link)->next;
  *link = declaration->next;
  xmlFreeNs(declaration);
}

xmlNs* declare_under_free_prefix(xmlNode* element, const xmlChar* uri, std::string_view stem) {
  std::string prefix(stem);
  for (int number = 1; xmlSearchNs(element->doc, element, chars(prefix)) != nullptr; ++number)
    prefix = concat(stem, number);
  return xmlNewNs(element, uri, chars(prefix));
}

// As xmlReconciliateNs(), which would stray into entities.
void declare_namespaces(xmlNode* root) {
  constexpr std::size_t longest_stem = 20;
  const QuietScope scope(engine_of(root));
  const xmlNs* last = nullptr;
  xmlNs* in_scope = nullptr;
  for_each_node(root, [&](xmlNode* node) {
    const xmlNs* const space = namespace_of(node);
    if (space == nullptr) return;
    if (std::exchange(last, space) != space) {
      const std::string_view stem = space->prefix != nullptr ? view(space->prefix).substr(0, longest_stem) : "default";
      in_scope = xmlSearchNsByHref(root->doc, root, space->href);
      if (in_scope == nullptr) in_scope = declare_under_free_prefix(root, space->href, stem);
    }
    if (in_scope != nullptr) node->ns = in_scope;
  });
}

void reconcile_namespaces(xmlNode* node) {
  if (node->type != XML_ELEMENT_NODE) return;
  bool uses_any = false;
  for (const xmlNode* each = node; each != nullptr && !uses_any; each = next_in_tree(each, node)) {
    if (each->type != XML_ELEMENT_NODE) continue;
    uses_any = each->ns != nullptr;
    for (const xmlAttr* attribute = each->properties; attribute != nullptr; attribute = attribute->next)
      uses_any = uses_any || attribute->ns != nullptr;
  }
  if (!uses_any && node->nsDef == nullptr) return;

  const QuietScope scope(engine_of(node));
  const bool has_outer = node->parent != nullptr && node->parent->type == XML_ELEMENT_NODE;
  for (xmlNs* next = has_outer ? node->nsDef : nullptr; next != nullptr;) {
    xmlNs* const own = std::exchange(next, next->next);
    const xmlNs* const outer = own->href != nullptr ? xmlSearchNsByHref(node->doc, node->parent, own->href) : nullptr;
    if (outer != nullptr && (own->prefix == nullptr || xmlStrEqual(outer->prefix, own->prefix) != 0))
      remove_declaration(node, own);
  }
  if (uses_any) declare_namespaces(node);
}

}  // namespace minphp::libxml
