// Evaluating XPath
//
// Each evaluation has a context of its own, with its own copy of the prefixes, and pins the document. So a PHP function
// that it calls may query again, change the tree or let another coroutine run.
#pragma once

#include <libxml/xpath.h>

#include "stdlib/php/libxml/document.h"

namespace minphp::libxml {

// The namespaces that an expression may name.
class Prefixes {
 public:
  // False for an empty prefix.
  bool set(const String& prefix, const String& uri);
  [[nodiscard]] const std::vector<std::pair<String, String>>& all() const { return bindings_; }

 private:
  std::vector<std::pair<String, String>> bindings_;
};

// A node, or if it has a `uri` a namespace that is in scope at that element.
struct FoundNode {
  NodeRef node;
  String prefix;
  String uri;
};

struct XPathResult {
  bool is_node_set = false;
  std::vector<FoundNode> nodes;
  Value scalar;  // undefined for a set of nodes, and after an error
};

struct XPathRequest {
  const String& expression;
  xmlNode* node;  // may be null
  const Prefixes& prefixes;
  bool uses_node_prefixes = false;  // those in scope at the node, which go before the others
  xmlXPathFuncLookupFunc find_function = nullptr;
  void* finder = nullptr;  // its first argument
};

// Outside a scope.
XPathResult evaluate_xpath(Document& document, const XPathRequest& request);
// Inside one. It frees the object, which may be null.
XPathResult take_result(Vm& vm, xmlXPathObject* object);

}  // namespace minphp::libxml
