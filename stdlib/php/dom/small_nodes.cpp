// DOMAttr, DOMDocumentFragment, DOMEntityReference and DOMProcessingInstruction.
#include <libxml/parser.h>

#include "stdlib/php/dom/insertion.h"
#include "stdlib/php/dom/names.h"
#include "stdlib/php/dom/parts.h"
#include "stdlib/php/libxml/entities.h"

namespace minphp::dom {
namespace {

// Gives the object the node that `make` makes in a stand-in.
template <typename Make>
void construct(Call& call, Make make) {
  const NodeRef stand_in = Document::stand_in(call.vm());
  const XmlScope scope(call.vm());
  call.state<NodeState>().bind(NodeRef(make(stand_in->doc)));
}

template <typename Make>
void construct_named(Call& call, const String& name, Make make) {
  if (is_valid_name(chars(name))) return construct(call, make);
  throw_fault(call.vm(), Fault::InvalidCharacter);
}

void construct_attribute(Call& call, const String& name, std::string_view value) {
  construct_named(call, name, [&](xmlDoc* document) {
    xmlNode* const attribute = as_node(xmlNewDocProp(document, chars(name), nullptr));
    if (attribute != nullptr && call.argument_count() > 1) set_content(attribute, value);
    return attribute;
  });
}

void construct_fragment(Call& call) { construct(call, xmlNewDocFragment); }

void construct_reference(Call& call, const String& name) {
  construct_named(call, name, [&](xmlDoc* document) { return xmlNewReference(document, chars(name)); });
}

void construct_instruction(Call& call, const String& name, const String& data) {
  construct_named(call, name, [&](xmlDoc* document) {
    return xmlNewDocPI(document, chars(name), call.argument_count() > 1 ? chars(data) : nullptr);
  });
}

Value own_name(Vm& vm, xmlNode* node) { return String(vm.heap, view(node->name)); }
Value is_specified(Vm& /*vm*/, Object& /*self*/) { return true; }
Value owner_element(Vm& vm, xmlNode* node) { return wrap(vm, node->parent); }
bool is_id(Call& /*call*/, xmlNode* node) { return as_attribute(node)->atype == XML_ATTRIBUTE_ID; }

bool append_xml(Call& call, xmlNode* fragment, const String& source) {
  if (is_read_only(fragment)) return refuse(fragment, Fault::NoModification);
  if (!has_stack_for(call.vm())) return false;
  const XmlScope scope(call.vm());
  if (!expands_safely(fragment->doc, source)) return false;
  xmlNode* next = nullptr;
  // The library parses into a document of its own. It would free names that are in this one's dictionary, and it
  // leaves the entities that it has expanded pointing there.
  xmlDoc* const document = fragment->doc;
  xmlDict* const names = std::exchange(document->dict, nullptr);
  const int status = xmlParseBalancedChunkMemory(document, nullptr, nullptr, 0, chars(source), &next);
  document->dict = names;
  claim_declarations(document->intSubset, document);
  claim_declarations(document->extSubset, document);
  if (status != 0) return false;
  while (next != nullptr) insert_child(fragment, std::exchange(next, next->next));
  return true;
}

constexpr auto attribute_properties = std::to_array<ServedProperty>({
    {"string $name {}", reads<own_name>},
    {"bool $specified {}", is_specified},
    {"string $value {}", reads<text_of>, writes<set_node_value>},
    {"?DOMElement $ownerElement {}", reads<owner_element>},
    {"mixed $schemaTypeInfo {}", reads<nothing>},
});
constexpr auto fragment_properties = std::to_array<ServedProperty>({
    {"?DOMElement $firstElementChild {}", reads<first_element_child>},
    {"?DOMElement $lastElementChild {}", reads<last_element_child>},
    {"int $childElementCount {}", reads<child_element_count>},
});
constexpr auto instruction_properties = std::to_array<ServedProperty>({
    {"string $target {}", reads<own_name>},
    {"string $data {}", reads<text_of>, writes<set_node_value>},
});

constexpr auto attribute_members =
    members_with(attribute_properties, builtin<construct_attribute>(R"(__construct(string $name, string $value = ""))"),
                 method<is_id>("isId(): tentative bool"));
constexpr auto fragment_members = members_with(fragment_properties, builtin<construct_fragment>("__construct()"),
                                               method<append_xml>("appendXML(string $data): tentative bool"),
                                               append_row, prepend_row, replace_children_row);
constexpr auto reference_members = builtin_table(builtin<construct_reference>("__construct(string $name)"));
constexpr auto instruction_members = members_with(
    instruction_properties, builtin<construct_instruction>(R"(__construct(string $name, string $value = ""))"));

constexpr auto classes =
    builtin_table(builtin_class<NodeWith<fragment_properties>>(
                      "class DOMDocumentFragment extends DOMNode implements DOMParentNode", fragment_members),
                  builtin_class<NodeWith<attribute_properties>>("class DOMAttr extends DOMNode", attribute_members),
                  builtin_class("class DOMEntityReference extends DOMNode", reference_members),
                  builtin_class<NodeWith<instruction_properties>>("class DOMProcessingInstruction extends DOMNode",
                                                                  instruction_members));

}  // namespace

constexpr Builtins small_node_builtins{.classes = classes};

}  // namespace minphp::dom
