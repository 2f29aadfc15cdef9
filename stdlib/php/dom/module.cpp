// The module's function, exception and constants.
#include "stdlib/php/dom/nodes.h"
#include "stdlib/php/dom/parts.h"

namespace minphp {
namespace dom {
namespace {

Result<Value> import_simplexml(Call& call, Object& given) {
  NodeOwner* const owner = NodeOwner::of(given);
  xmlNode* const node = owner != nullptr ? owner->node_to_import(call.vm()) : nullptr;
  if (call.failed()) return Failed{};
  if (node == nullptr || (!is_element(node) && node->type != XML_ATTRIBUTE_NODE))
    return call.type_error(1, "is not a valid node type");
  return wrap(call.vm(), node);
}

constexpr auto functions =
    builtin_table(builtin<import_simplexml>("dom_import_simplexml(object $node): DOMAttr|DOMElement"));

constexpr auto exception_members = builtin_table(member("public $code = 0"));
constexpr auto classes = builtin_table(builtin_class("final class DOMException extends Exception", exception_members));

constexpr auto constants = builtin_table(
    constant("XML_ELEMENT_NODE", 1), constant("XML_ATTRIBUTE_NODE", 2), constant("XML_TEXT_NODE", 3),
    constant("XML_CDATA_SECTION_NODE", 4), constant("XML_ENTITY_REF_NODE", 5), constant("XML_ENTITY_NODE", 6),
    constant("XML_PI_NODE", 7), constant("XML_COMMENT_NODE", 8), constant("XML_DOCUMENT_NODE", 9),
    constant("XML_DOCUMENT_TYPE_NODE", 10), constant("XML_DOCUMENT_FRAG_NODE", 11), constant("XML_NOTATION_NODE", 12),
    constant("XML_HTML_DOCUMENT_NODE", 13), constant("XML_DTD_NODE", 14), constant("XML_ELEMENT_DECL_NODE", 15),
    constant("XML_ATTRIBUTE_DECL_NODE", 16), constant("XML_ENTITY_DECL_NODE", 17),
    constant("XML_NAMESPACE_DECL_NODE", 18), constant("XML_LOCAL_NAMESPACE", 18), constant("XML_ATTRIBUTE_CDATA", 1),
    constant("XML_ATTRIBUTE_ID", 2), constant("XML_ATTRIBUTE_IDREF", 3), constant("XML_ATTRIBUTE_IDREFS", 4),
    constant("XML_ATTRIBUTE_ENTITY", 6), constant("XML_ATTRIBUTE_NMTOKEN", 7), constant("XML_ATTRIBUTE_NMTOKENS", 8),
    constant("XML_ATTRIBUTE_ENUMERATION", 9), constant("XML_ATTRIBUTE_NOTATION", 10),
    constant("DOM_PHP_ERR", 0).deprecated(" since 8.4, as it is no longer used"), constant("DOM_INDEX_SIZE_ERR", 1),
    constant("DOMSTRING_SIZE_ERR", 2), constant("DOM_HIERARCHY_REQUEST_ERR", 3), constant("DOM_WRONG_DOCUMENT_ERR", 4),
    constant("DOM_INVALID_CHARACTER_ERR", 5), constant("DOM_NO_DATA_ALLOWED_ERR", 6),
    constant("DOM_NO_MODIFICATION_ALLOWED_ERR", 7), constant("DOM_NOT_FOUND_ERR", 8),
    constant("DOM_NOT_SUPPORTED_ERR", 9), constant("DOM_INUSE_ATTRIBUTE_ERR", 10),
    constant("DOM_INVALID_STATE_ERR", 11), constant("DOM_SYNTAX_ERR", 12), constant("DOM_INVALID_MODIFICATION_ERR", 13),
    constant("DOM_NAMESPACE_ERR", 14), constant("DOM_INVALID_ACCESS_ERR", 15), constant("DOM_VALIDATION_ERR", 16));

constexpr Builtins builtins{.functions = functions, .classes = classes, .constants = constants};
constexpr std::array parts{&builtins,         &node_builtins,           &namespace_node_builtins, &document_builtins,
                           &list_builtins,    &character_data_builtins, &element_builtins,        &small_node_builtins,
                           &doctype_builtins, &xpath_builtins};

}  // namespace
}  // namespace dom

extern constexpr Module dom_module{"dom", dom::parts};

}  // namespace minphp
