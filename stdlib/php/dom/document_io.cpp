// Loading and saving.
#include "stdlib/php/dom/document_io.h"

#include <libxml/HTMLtree.h>
#include <libxml/xmlsave.h>

#include "stdlib/php/libxml/io.h"
#include "stdlib/php/libxml/parsing.h"
#include "stdlib/support/arguments.h"

namespace minphp::dom {
namespace {

int parser_options(const DocumentOptions& options) {
  return (options.validates_on_parse ? XML_PARSE_DTDVALID : 0) | (options.resolves_externals ? XML_PARSE_DTDATTR : 0) |
         (options.substitutes_entities ? XML_PARSE_NOENT : 0) |
         (options.preserves_white_space ? 0 : XML_PARSE_NOBLANKS) | (options.recovers ? XML_PARSE_RECOVER : 0);
}

// The object gets a new document. The nodes of the old one keep that.
bool load(Call& call, ParseRequest request, std::int64_t options) {
  if (!check_source(call, request.source, request.is_uri)) return false;
  if (options < INT32_MIN || options > INT32_MAX) {
    call.warning("Invalid options");
    return false;
  }
  auto& state = call.state<NodeState>();
  request.options = static_cast<int>(options);
  request.is_for_dom = true;
  if (state.node && !request.is_html) request.options |= parser_options(state.node.document().options);
  NodeRef loaded = parse_document(call.vm(), request);
  if (!loaded || call.failed()) return false;
  if (state.node) loaded.document().options = state.node.document().options;
  state.bind(std::move(loaded));
  return true;
}

// The document itself if `part` is null. Null, with the fault, if it is another document's.
xmlNode* part_to_save(Call& call, xmlNode* document, Object* part) {
  xmlNode* const node = part != nullptr ? node_of(call.vm(), *part) : document;
  if (node == nullptr || node->doc == document->doc) return node;
  refuse(document, Fault::WrongDocument);
  return nullptr;
}

int format_of(const xmlNode* node) { return Document::of(node).options.formats_output ? XML_SAVE_FORMAT : 0; }

}  // namespace

bool check_source(Call& call, std::string_view source, bool is_uri) {
  if (!source.empty()) return !is_uri || path_argument(call, 1, source);
  call.value_error(1, "must not be empty");
  return false;
}

Value write_file(Call& call, const String& uri, const String& text) {
  return text ? or_false(write_uri(call.vm(), uri.c_str(), text)) : false;
}

bool load_file(Call& call, const String& uri, std::int64_t options) {
  return load(call, {.source = uri, .is_uri = true}, options);
}
bool load_xml(Call& call, const String& source, std::int64_t options) {
  return load(call, {.source = source}, options);
}
bool load_html(Call& call, const String& source, std::int64_t options) {
  return load(call, {.source = source, .is_html = true}, options);
}
bool load_html_file(Call& call, const String& uri, std::int64_t options) {
  return load(call, {.source = uri, .is_uri = true, .is_html = true}, options);
}

Value save_file(Call& call, xmlNode* document, const String& uri, std::int64_t options) {
  if (!check_source(call, uri, true)) return {};
  return write_file(call, uri,
                    serialize(document, format_of(document) | static_cast<int>(options & XML_SAVE_NO_EMPTY)));
}

Value save_xml(Call& call, xmlNode* document, Object* part, std::int64_t options) {
  xmlNode* const node = part_to_save(call, document, part);
  if (node == nullptr) return false;
  String text = serialize(node, format_of(node) | static_cast<int>(options & (XML_SAVE_NO_EMPTY | XML_SAVE_NO_DECL)));
  if (!text) call.warning("Could not save document");
  return or_false(std::move(text));
}

Value save_html(Call& call, xmlNode* document, Object* part) {
  xmlNode* const node = part_to_save(call, document, part);
  if (node == nullptr) return false;
  const XmlScope scope(call.vm());
  if (part == nullptr) {
    xmlChar* bytes = nullptr;
    int size = 0;
    htmlDocDumpMemoryFormat(node->doc, &bytes, &size, format_of(node));
    const OwnedText owned(bytes);
    if (size == 0 || !call.heap().admit(size)) return false;
    return call.string({c_string(bytes), static_cast<std::size_t>(size)});
  }
  const Utf8Output unescaped(node->doc);
  StringBuilder text(call.heap());
  xmlOutputBuffer* const output = output_to(text);
  const bool is_fragment = node->type == XML_DOCUMENT_FRAG_NODE;
  for (xmlNode* each = is_fragment ? node->children : node; each != nullptr; each = is_fragment ? each->next : nullptr)
    htmlNodeDumpFormatOutput(output, node->doc, each, nullptr, format_of(node));
  return xmlOutputBufferClose(output) >= 0 ? Value(text.finish()) : Value(false);
}

// The library changes the <meta> element as it writes, and the stream may run PHP code, so it gets a copy.
Value save_html_file(Call& call, xmlNode* document, const String& uri) {
  if (!check_source(call, uri, true)) return {};
  const NodeRef copy = copy_document(Document::of(document), true);
  if (!copy) return false;
  const XmlScope scope(call.vm());
  const OwnedText encoding(xmlStrdup(htmlGetMetaEncoding(copy->doc)));
  const int size = htmlSaveFileFormat(uri.c_str(), copy->doc, c_string(encoding.get()), format_of(document));
  return size >= 0 ? Value(size) : Value(false);
}

}  // namespace minphp::dom
