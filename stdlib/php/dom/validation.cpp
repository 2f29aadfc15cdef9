// Validation, and XInclude.
#include <libxml/relaxng.h>
#include <libxml/xinclude.h>
#include <libxml/xmlschemas.h>

#include "stdlib/php/dom/document_io.h"
#include "stdlib/php/libxml/errors.h"
#include "stdlib/php/libxml/io.h"

namespace minphp::dom {
namespace {

constexpr std::size_t stack_bytes_per_level = 1024;

// For a call in which the library walks the tree and may load something. It may add nodes too.
class Lock {
 public:
  explicit Lock(const xmlNode* node) : document_(Document::of(node)) { document_.is_locked = true; }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() {
    claim_declarations(document_.xml()->extSubset, document_.xml());
    document_.note_declarations(document_.xml()->intSubset);
    document_.note_change();
    document_.is_locked = false;
  }

 private:
  Document& document_;
};

// A schema's own loading may run PHP code, so this is asked only afterwards.
bool is_ready(xmlNode* document) {
  Vm& vm = engine_of(document);
  return !vm.failed() && NodeRef(document).is_usable() && has_stack_for_tree(document, stack_bytes_per_level);
}

bool check_by_schema(Call& call, xmlNode* document, const String& source, bool is_uri, std::int64_t flags) {
  if (!check_source(call, source, is_uri) || !has_stack_for(call.vm())) return false;
  prepare_schema_types();
  XmlScope scope(call.vm());
  const Owned<xmlSchemaParserCtxt, xmlSchemaFreeParserCtxt> parser(
      is_uri ? xmlSchemaNewParserCtxt(absolute_source(call.vm(), source).c_str())
             : xmlSchemaNewMemParserCtxt(source.c_str(), static_cast<int>(source.size())));
  xmlSchemaSetParserErrors(parser.get(), report_text, report_text, nullptr);
  const Owned<xmlSchema, xmlSchemaFree> schema(xmlSchemaParse(parser.get()));
  if (!schema) scope.postpone_warning(level::warning, "Invalid Schema");
  if (!schema || !is_ready(document)) return false;
  const Owned<xmlSchemaValidCtxt, xmlSchemaFreeValidCtxt> validator(xmlSchemaNewValidCtxt(schema.get()));
  xmlSchemaSetValidOptions(validator.get(), static_cast<int>(flags & XML_SCHEMA_VAL_VC_I_CREATE));
  xmlSchemaSetValidErrors(validator.get(), report_text, report_text, nullptr);
  const Lock lock(document);
  return xmlSchemaValidateDoc(validator.get(), document->doc) == 0;
}

bool check_by_relaxng(Call& call, xmlNode* document, const String& source, bool is_uri) {
  if (!check_source(call, source, is_uri) || !has_stack_for(call.vm())) return false;
  prepare_schema_types();
  XmlScope scope(call.vm());
  const Owned<xmlRelaxNGParserCtxt, xmlRelaxNGFreeParserCtxt> parser(
      is_uri ? xmlRelaxNGNewParserCtxt(absolute_source(call.vm(), source).c_str())
             : xmlRelaxNGNewMemParserCtxt(source.c_str(), static_cast<int>(source.size())));
  xmlRelaxNGSetParserErrors(parser.get(), report_text, report_text, nullptr);
  const Owned<xmlRelaxNG, xmlRelaxNGFree> schema(xmlRelaxNGParse(parser.get()));
  if (!schema) scope.postpone_warning(level::warning, "Invalid RelaxNG");
  if (!schema || !is_ready(document)) return false;
  const Owned<xmlRelaxNGValidCtxt, xmlRelaxNGFreeValidCtxt> validator(xmlRelaxNGNewValidCtxt(schema.get()));
  xmlRelaxNGSetValidErrors(validator.get(), report_text, report_text, nullptr);
  return xmlRelaxNGValidateDoc(validator.get(), document->doc) == 0;
}

bool is_inclusion(const xmlNode* node) {
  if (!is_element(node) || node->ns == nullptr || view(node->name) != "include") return false;
  return view(node->ns->href) == view(XINCLUDE_NS) || view(node->ns->href) == view(XINCLUDE_OLD_NS);
}

// The library frees each <xi:include>. So one that has a held node is detached, and a copy takes its place.
void spare_held_inclusions(xmlNode* document) {
  for (xmlNode* node = document; node != nullptr;) {
    if (!is_inclusion(node)) {
      node = next_in_tree(node, document);
      continue;
    }
    xmlNode* const inclusion = std::exchange(node, next_outside(node, document));
    bool is_held = false;
    for_each_node(inclusion, [&](xmlNode* part) {
      is_held = is_held || part->_private != nullptr;
      if (part->type == XML_ATTRIBUTE_NODE) set_is_id(as_attribute(part), false);
    });
    if (!is_held) continue;
    if (const NodeRef copy = copy_node(inclusion, Document::of(document), 1))
      insert_child(inclusion->parent, copy.get(), inclusion);
    remove_node(inclusion);
  }
}

}  // namespace

bool validate_by_dtd(Call& call, xmlNode* document) {
  if (!is_ready(document)) return false;
  const XmlScope scope(call.vm());
  const Owned<xmlValidCtxt, xmlFreeValidCtxt> validator(xmlNewValidCtxt());
  if (!validator) return false;
  validator->error = validator->warning = report_text;
  const Lock lock(document);
  return xmlValidateDocument(validator.get(), document->doc) != 0;
}

bool validate_by_schema_file(Call& call, xmlNode* document, const String& uri, std::int64_t flags) {
  return check_by_schema(call, document, uri, true, flags);
}
bool validate_by_schema(Call& call, xmlNode* document, const String& source, std::int64_t flags) {
  return check_by_schema(call, document, source, false, flags);
}
bool validate_by_relaxng_file(Call& call, xmlNode* document, const String& uri) {
  return check_by_relaxng(call, document, uri, true);
}
bool validate_by_relaxng(Call& call, xmlNode* document, const String& source) {
  return check_by_relaxng(call, document, source, false);
}

Value include_documents(Call& call, xmlNode* document, std::int64_t options) {
  if (options < INT32_MIN || options > INT32_MAX) {
    call.warning("Invalid flags");
    return false;
  }
  if (Document::of(document).is_pinned())
    call.vm().throw_error("Inclusions cannot be loaded while an XPath expression is evaluated on the document");
  if (!is_ready(document)) return {};
  const XmlScope scope(call.vm());
  spare_held_inclusions(document);
  const Lock lock(document);
  const int flags = static_cast<int>(options) | XML_PARSE_NOXINCNODE;
  int count = xmlXIncludeProcessFlags(document->doc, flags);
  // A part of the same document is copied before its own inclusions have been replaced.
  constexpr int most_rounds = 8;
  for (int round = 1, more = count; more > 0 && !call.failed(); ++round) {
    more = round < most_rounds ? xmlXIncludeProcessFlags(document->doc, flags) : -1;
    if (more < 0) count = more;
  }
  return count != 0 ? Value(count) : Value(false);
}

}  // namespace minphp::dom
