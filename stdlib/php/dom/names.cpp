#include "stdlib/php/dom/names.h"

namespace minphp::dom {

bool is_valid_name(const xmlChar* name) { return xmlValidateName(name, 0) == 0; }

QualifiedName::QualifiedName(const String& text) : whole(chars(text)), local(whole) {
  int prefix_size = 0;
  if (const xmlChar* rest = xmlSplitQName3(whole, &prefix_size)) {
    prefix.assign(text.c_str(), prefix_size);
    local = rest;
  }
}

Fault QualifiedName::fault(std::string_view uri) const {
  if (*whole == '\0' || (uri.empty() && !prefix.empty())) return Fault::Namespace;
  if (!uri.empty() && xmlValidateQName(whole, 0) != 0) return Fault::Namespace;
  return is_valid_name(local) ? Fault::None : Fault::InvalidCharacter;
}

bool QualifiedName::misuses_reserved_prefix(std::string_view uri) const {
  return !prefix.empty() && ((prefix == "xml" && uri != xml_uri) || (prefix == "xmlns") != (uri == xmlns_uri));
}

xmlNs* find_declaration(const xmlNode* element, const xmlChar* prefix) {
  for (xmlNs* declaration = element->nsDef; declaration != nullptr; declaration = declaration->next) {
    if (view(declaration->prefix) == view(prefix)) return declaration;
  }
  return nullptr;
}

xmlNs* declare(xmlNode* element, const xmlChar* uri, const xmlChar* prefix) {
  const QuietScope scope(engine_of(element));
  xmlNs* const declared = xmlNewNs(element, uri, prefix);
  return declared != nullptr ? declared : declare_under_free_prefix(element, uri, "default");
}

// These two may make the document's declaration of "xml".
xmlNs* namespace_by_prefix(xmlNode* node, const xmlChar* prefix) {
  const QuietScope scope(engine_of(node));
  return xmlSearchNs(node->doc, node, prefix);
}

xmlNs* namespace_by_uri(xmlNode* node, const xmlChar* uri) {
  const QuietScope scope(engine_of(node));
  return xmlSearchNsByHref(node->doc, node, uri);
}

void give_namespace(xmlNode* attribute, const xmlChar* uri, const xmlChar* prefix) {
  if (xmlNode* root = xmlDocGetRootElement(attribute->doc); root != nullptr && view(uri) != xmlns_uri) {
    const xmlNs* space = namespace_by_uri(root, uri);
    if (space == nullptr || space->prefix == nullptr)
      space = declare(root, uri, prefix != nullptr ? prefix : chars("default"));
    if (space != nullptr) prefix = space->prefix;
  }
  attribute->ns = Document::of(attribute).loose_namespace(uri, prefix);
}

NodeRef make_element(xmlDoc* document, const String* uri, const QualifiedName& name, Fault& fault) {
  const std::string_view space = view(chars(uri));
  fault = name.fault(space);
  if (fault == Fault::None && space != xml_uri && name.misuses_reserved_prefix(space)) fault = Fault::Namespace;
  if (fault != Fault::None) return {};
  NodeRef element(xmlNewDocNode(document, nullptr, name.local, nullptr));
  if (element && uri != nullptr) {
    element->ns = space == xml_uri ? namespace_by_uri(element.get(), chars(uri))
                                   : declare(element.get(), chars(uri), name.prefix_or_null());
  }
  return element;
}

}  // namespace minphp::dom
