// DOMNodeList and DOMNamedNodeMap
//
// Most lists are *live*: they keep only the object that they came from, and look at its tree when asked. A list
// remembers its length, and the last node that it found, for as long as the document's version stays the same. So
// going through it by index, in either direction, takes linear time.
#pragma once

#include "stdlib/php/dom/nodes.h"

namespace minphp::dom {

enum class Listing : std::uint8_t { Fixed, Children, Elements, Attributes, Entities, Notations };

// `base` is a DOMNode.
Value live_list(Vm& vm, Object& base, Listing listing);
Value fixed_list(Vm& vm, Array nodes);
Value elements_by_name(Call& call, xmlNode* node, const String& name);
Value elements_by_namespace(Call& call, xmlNode* node, const String* uri, const String& name);

inline constexpr Builtin elements_by_name_row =
    method<elements_by_name>("getElementsByTagName(string $qualifiedName): tentative DOMNodeList");
inline constexpr Builtin elements_by_namespace_row = method<elements_by_namespace>(
    "getElementsByTagNameNS(?string $namespace, string $localName): tentative DOMNodeList");

}  // namespace minphp::dom
