// Qualified names, and the namespaces that they bring.
#pragma once

#include "stdlib/php/dom/nodes.h"
#include "stdlib/php/libxml/namespaces.h"

namespace minphp::dom {

inline constexpr std::string_view xml_uri = "http://www.w3.org/XML/1998/namespace";
inline constexpr std::string_view xmlns_uri = "http://www.w3.org/2000/xmlns/";

bool is_valid_name(const xmlChar* name);

// It ends at a NUL byte, as it does for the library.
struct QualifiedName {
  explicit QualifiedName(const String& text);

  // What is wrong with it as a name in the namespace `uri`, which may be empty.
  [[nodiscard]] Fault fault(std::string_view uri) const;
  // Whether it gives "xml" or "xmlns" another meaning than their own.
  [[nodiscard]] bool misuses_reserved_prefix(std::string_view uri) const;
  [[nodiscard]] const xmlChar* prefix_or_null() const { return chars_unless_empty(chars(prefix)); }

  const xmlChar* whole;
  const xmlChar* local;
  std::string prefix;
};

// The element's own declaration of the prefix, which is null or empty for the default namespace. Or null.
xmlNs* find_declaration(const xmlNode* element, const xmlChar* prefix);
// Declares it on the element, under another prefix if that one is taken there.
xmlNs* declare(xmlNode* element, const xmlChar* uri, const xmlChar* prefix);
// What is in scope at the node, or null.
xmlNs* namespace_by_prefix(xmlNode* node, const xmlChar* prefix);
xmlNs* namespace_by_uri(xmlNode* node, const xmlChar* uri);
// For an attribute that is on no element: declares its namespace on the document's root, if there is one.
void give_namespace(xmlNode* attribute, const xmlChar* uri, const xmlChar* prefix);

// A detached element, as createElementNS() makes it. Null with a `fault` if the name is wrong. Needs an XmlScope.
NodeRef make_element(xmlDoc* document, const String* uri, const QualifiedName& name, Fault& fault);

}  // namespace minphp::dom
