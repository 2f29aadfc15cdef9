// DOMDocumentType and what it declares, and DOMImplementation, which makes it.
#include <libxml/entities.h>

#include "stdlib/php/dom/insertion.h"
#include "stdlib/php/dom/names.h"
#include "stdlib/php/dom/node_lists.h"
#include "stdlib/php/dom/parts.h"
#include "stdlib/php/libxml/parsing.h"
#include "stdlib/support/arguments.h"

namespace minphp::dom {
namespace {

template <Listing listing>
Value declarations(Vm& vm, Object& self) {
  return node_for_property(vm, self) != nullptr ? live_list(vm, self, listing) : Value();
}

template <typename Declaration, const xmlChar* Declaration::* field>
Value identifier(Vm& vm, xmlNode* node) {
  return String(vm.heap, view(reinterpret_cast<Declaration*>(node)->*field));
}

// Only an entity that is not parsed shows these.
template <auto field>
Value of_unparsed_entity(Vm& vm, xmlNode* node) {
  const auto* const entity = reinterpret_cast<xmlEntity*>(node);
  const bool is_unparsed = node->type == XML_ENTITY_DECL && entity->etype == XML_EXTERNAL_GENERAL_UNPARSED_ENTITY;
  return string_or_null(vm.heap, is_unparsed ? entity->*field : nullptr);
}

Value internal_subset(Vm& vm, xmlNode* dtd) {
  if (dtd->children == nullptr) return nullptr;
  StringBuilder text(vm.heap);
  {
    const QuietScope scope(vm);
    const Owned<xmlOutputBuffer, xmlOutputBufferClose> output(output_to(text));
    for (xmlNode* each = dtd->children; each != nullptr; each = each->next)
      xmlNodeDumpOutput(output.get(), nullptr, each, 0, 0, nullptr);
  }
  return text.finish();
}

Result<Value> create_doctype(Call& call, const String& name, const String& public_id, const String& system_id) {
  if (name.empty()) return call.value_error(1, "must not be empty");
  if (name.view().find("%00") != std::string_view::npos) {
    call.warning("URI must not contain percent-encoded NUL bytes");
    return false;
  }
  const NodeRef stand_in = Document::stand_in(call.vm());
  NodeRef made;
  {
    const QuietScope scope(call.vm());
    xmlDtd* const dtd =
        xmlNewDtd(nullptr, chars(name), chars_unless_empty(chars(public_id)), chars_unless_empty(chars(system_id)));
    claim_declarations(dtd, stand_in->doc);
    made = NodeRef(as_node(dtd));
  }
  return wrap(call.vm(), made.get());
}

Result<Value> create_document(Call& call, const String* uri, const String& root_name, Object* given_doctype) {
  Vm& vm = call.vm();
  xmlNode* const doctype = given_doctype != nullptr ? node_of(vm, *given_doctype) : nullptr;
  if (call.failed()) return Failed{};
  if (doctype != nullptr && has_document(doctype)) return throw_fault(vm, Fault::WrongDocument);
  NodeRef document;
  {
    const XmlScope scope(vm);
    document = Document::own(vm, xmlNewDoc(nullptr));
    if (!document) return Failed{};
    const QualifiedName name(root_name);
    if (!root_name.empty() && xmlValidateQName(name.whole, 0) != 0) return throw_fault(vm, Fault::Namespace);
    if (doctype != nullptr && take_into_document(doctype, document.get())) insert_child(document.get(), doctype);
    if (xmlNode* root = root_name.empty() ? nullptr : xmlNewDocNode(document->doc, nullptr, name.local, nullptr)) {
      insert_child(document.get(), root);
      if (uri != nullptr && !uri->empty()) root->ns = declare(root, chars(uri), name.prefix_or_null());
    }
  }
  return wrap(vm, document.get());
}

constexpr auto doctype_properties = std::to_array<ServedProperty>({
    {"string $name {}", reads<node_name>},
    {"DOMNamedNodeMap $entities {}", declarations<Listing::Entities>},
    {"DOMNamedNodeMap $notations {}", declarations<Listing::Notations>},
    {"string $publicId {}", reads<identifier<xmlDtd, &xmlDtd::ExternalID>>},
    {"string $systemId {}", reads<identifier<xmlDtd, &xmlDtd::SystemID>>},
    {"?string $internalSubset {}", reads<internal_subset>},
});
constexpr auto notation_properties = std::to_array<ServedProperty>({
    {"string $publicId {}", reads<identifier<xmlEntity, &xmlEntity::ExternalID>>},
    {"string $systemId {}", reads<identifier<xmlEntity, &xmlEntity::SystemID>>},
});
constexpr auto entity_properties = std::to_array<ServedProperty>({
    {"?string $publicId {}", reads<of_unparsed_entity<&xmlEntity::ExternalID>>},
    {"?string $systemId {}", reads<of_unparsed_entity<&xmlEntity::SystemID>>},
    {"?string $notationName {}", reads<of_unparsed_entity<&xmlEntity::content>>},
    {"?string $actualEncoding {}", reads<nothing>, nullptr, "Property DOMEntity::$actualEncoding is deprecated"},
    {"?string $encoding {}", reads<nothing>, nullptr, "Property DOMEntity::$encoding is deprecated"},
    {"?string $version {}", reads<nothing>, nullptr, "Property DOMEntity::$version is deprecated"},
});

constexpr auto doctype_members = members_with(doctype_properties);
constexpr auto notation_members = members_with(notation_properties);
constexpr auto entity_members = members_with(entity_properties);
constexpr auto implementation_members =
    builtin_table(builtin<has_feature>("hasFeature(string $feature, string $version): tentative bool"),
                  builtin<create_doctype>(
                      R"(createDocumentType(string $qualifiedName, string $publicId = "", string $systemId = ""))"),
                  builtin<create_document>(R"(createDocument(?string $namespace = null, string $qualifiedName = "", )"
                                           "?DOMDocumentType $doctype = null): tentative DOMDocument"));

constexpr auto classes =
    builtin_table(builtin_class("class DOMImplementation", implementation_members),
                  builtin_class<NodeWith<doctype_properties>>("class DOMDocumentType extends DOMNode", doctype_members),
                  builtin_class<NodeWith<notation_properties>>("class DOMNotation extends DOMNode", notation_members),
                  builtin_class<NodeWith<entity_properties>>("class DOMEntity extends DOMNode", entity_members));

}  // namespace

bool has_feature(Call& /*call*/, std::string_view feature, std::string_view version) {
  if (equals_ignoring_case(feature, "Core")) return version == "1.0";
  return equals_ignoring_case(feature, "XML") && (version.empty() || version == "1.0" || version == "2.0");
}

constexpr Builtins doctype_builtins{.classes = classes};

}  // namespace minphp::dom
