#include "stdlib/php/libxml/parsing.h"

#include <libxml/HTMLparser.h>
#include <libxml/HTMLtree.h>
#include <libxml/SAX2.h>
#include <libxml/parserInternals.h>
#include <libxml/uri.h>
#include <libxml/xmlsave.h>

#include "stdlib/php/libxml/entities.h"
#include "stdlib/php/libxml/errors.h"
#include "stdlib/php/libxml/io.h"
#include "stdlib/php/libxml/scope.h"
#include "stdlib/php/libxml/text.h"
#include "stdlib/php/libxml/tree.h"

namespace minphp::libxml {
namespace {

// Stops the parser once the script has failed, and otherwise does as the library's own handler.
template <auto handler>
struct Stoppable;

template <typename Returned, typename... Parameters, Returned (*handler)(void*, Parameters...)>
struct Stoppable<handler> {
  static Returned run(void* parser, Parameters... arguments) {
    Vm& vm = QuietScope::current()->vm();
    if (!vm.failed() && vm.tick()) return handler(parser, arguments...);
    auto* const context = static_cast<xmlParserCtxt*>(parser);
    xmlStopParser(context);
    // If this parses an entity, the parser around it would otherwise go on to copy what there is.
    context->wellFormed = 0;
    return Returned();
  }
};

template <auto handler, typename Slot>
void make_stoppable(Slot& slot) {
  if (slot == handler) slot = Stoppable<handler>::run;
}

xmlParserCtxt* make_parser(Vm& vm, const ParseRequest& request) {
  const char* const source = request.source.c_str();
  const auto size = static_cast<int>(request.source.size());
  if (request.is_html)
    return request.is_uri ? htmlCreateFileParserCtxt(source, nullptr) : htmlCreateMemoryParserCtxt(source, size);
  if (!request.is_uri) return xmlCreateMemoryParserCtxt(source, size);
  return xmlCreateFileParserCtxt(request.is_for_dom ? absolute_source(vm, request.source).c_str() : source);
}

void set_handlers(xmlParserCtxt& parser, bool is_for_dom) {
  xmlSAXHandler& handlers = *parser.sax;
  make_stoppable<xmlSAX2StartElementNs>(handlers.startElementNs);
  make_stoppable<xmlSAX2StartElement>(handlers.startElement);
  make_stoppable<xmlSAX2Comment>(handlers.comment);
  make_stoppable<xmlSAX2ProcessingInstruction>(handlers.processingInstruction);
  make_stoppable<xmlSAX2GetEntity>(handlers.getEntity);
  make_stoppable<xmlSAX2GetParameterEntity>(handlers.getParameterEntity);
  if (!is_for_dom) return;
  parser.vctxt.error = handlers.error = report_parser_error;
  parser.vctxt.warning = handlers.warning = report_parser_warning;
}

int append_to_text(void* text, const char* bytes, int size) {
  auto& builder = *static_cast<StringBuilder*>(text);
  builder << std::string_view(bytes, size);
  return !builder.failed() && QuietScope::current()->vm().tick(size / 64) ? size : -1;
}

// In XHTML `checked=""` becomes `checked="checked"`. The library would do that by freeing the old value.
void fill_boolean_attributes(xmlNode* root) {
  const xmlDtd* const dtd = root->doc->intSubset;
  if (dtd == nullptr || xmlIsXHTML(dtd->SystemID, dtd->ExternalID) <= 0) return;
  for (xmlNode* node = root; node != nullptr; node = next_in_tree(node, root)) {
    for (xmlAttr* each = node->type == XML_ELEMENT_NODE ? node->properties : nullptr; each != nullptr;
         each = each->next) {
      if (htmlIsBooleanAttr(each->name) != 0 && (each->children == nullptr || view(each->children->content).empty()))
        set_content(as_node(each), view(each->name));
    }
  }
}

}  // namespace

void use_options(xmlParserCtxt* parser, int options) {
  xmlCtxtUseOptions(parser, options);
  parser->options |= options & no_external_entities;
}

NodeRef parse_document(Vm& vm, const ParseRequest& request) {
  if (!has_stack_for(vm)) return {};
  const XmlScope scope(vm);
  const Owned<xmlParserCtxt, xmlFreeParserCtxt> parser(make_parser(vm, request));
  if (!parser) return {};
  set_handlers(*parser, request.is_for_dom);
  if (request.is_html) {
    if (request.options != 0) htmlCtxtUseOptions(parser.get(), request.options);
    htmlParseDocument(parser.get());
  } else {
    if (request.is_for_dom && parser->directory == nullptr)
      parser->directory = reinterpret_cast<char*>(xmlCanonicPath(chars(base_folder(vm))));
    use_options(parser.get(), request.options);
    parser->linenumbers = 1;
    xmlParseDocument(parser.get());
  }
  NodeRef document = Document::own(vm, std::exchange(parser->myDoc, nullptr));
  if (!document || vm.failed() || !(request.is_html || parser->wellFormed != 0 || parser->recovery != 0)) return {};
  const bool is_unchecked = (request.options & (XML_PARSE_HUGE | XML_PARSE_RECOVER)) != 0 && !request.is_html;
  if (is_unchecked && !used_entities_expand_safely(document->doc)) return {};
  if (!request.is_html && request.is_for_dom && document->doc->URL == nullptr)
    document->doc->URL = xmlStrdup(chars(parser->directory));
  return document;
}

String serialize(xmlNode* node, int options) {
  Vm& vm = engine_of(node);
  const char* const encoding = c_string(node->doc->encoding);
  StringBuilder text(vm.heap);
  const XmlScope scope(vm);
  fill_boolean_attributes(node);
  int status = -1;
  if (!is_document(node)) {
    xmlSaveNoEmptyTags = (options & XML_SAVE_NO_EMPTY) != 0 ? 1 : 0;
    const Utf8Output unescaped(node->doc);
    xmlOutputBuffer* const output = output_to(text);
    xmlNodeDumpOutput(output, node->doc, node, 0, options & XML_SAVE_FORMAT, encoding);
    status = xmlOutputBufferClose(output);
    xmlSaveNoEmptyTags = 0;
  } else if (xmlSaveCtxt* saver = xmlSaveToIO(append_to_text, nullptr, &text, encoding, options | XML_SAVE_AS_XML)) {
    const bool is_written = xmlSaveDoc(saver, node->doc) >= 0;
    status = xmlSaveClose(saver) >= 0 && is_written ? 0 : -1;
  }
  return status >= 0 && !text.failed() ? text.finish() : String();
}

xmlOutputBuffer* output_to(StringBuilder& text, xmlCharEncodingHandler* encoder) {
  return xmlOutputBufferCreateIO(append_to_text, nullptr, &text, encoder);
}

}  // namespace minphp::libxml
