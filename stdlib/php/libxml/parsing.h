// From text to a document, and back. All of these are called outside a scope, and can run PHP code.
#pragma once

#include <libxml/parser.h>

#include "stdlib/php/libxml/document.h"

namespace minphp::libxml {

struct ParseRequest {
  const String& source;
  bool is_uri = false;
  int options = 0;
  bool is_html = false;
  // As DOMDocument does it: an error is one warning, with its line, and the working folder is a string's base.
  bool is_for_dom = false;
};

// Null if it is not well formed, or cannot be read.
NodeRef parse_document(Vm& vm, const ParseRequest& request);

// Inside a scope: as xmlCtxtUseOptions(), with LIBXML_NO_XXE.
void use_options(xmlParserCtxt* parser, int options);

// Null on failure. `options` are those of xmlSaveToIO(). A node is written in UTF-8, and a document in its encoding.
String serialize(xmlNode* node, int options);

// While it lives a document that has no encoding has UTF-8, so the library escapes no letters in a node that it writes.
class Utf8Output {
 public:
  explicit Utf8Output(xmlDoc* document) : document_(document), encoding_(document->encoding) {
    if (encoding_ == nullptr) document->encoding = reinterpret_cast<const xmlChar*>("UTF-8");
  }
  Utf8Output(const Utf8Output&) = delete;
  Utf8Output& operator=(const Utf8Output&) = delete;
  ~Utf8Output() { document_->encoding = encoding_; }

 private:
  xmlDoc* document_;
  const xmlChar* encoding_;
};

// Inside a scope: an output of the library's that adds to `text`.
xmlOutputBuffer* output_to(StringBuilder& text, xmlCharEncodingHandler* encoder = nullptr);

}  // namespace minphp::libxml
