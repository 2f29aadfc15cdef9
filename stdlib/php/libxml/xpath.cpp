#include "stdlib/php/libxml/xpath.h"

#include "stdlib/php/libxml/scope.h"
#include "stdlib/php/libxml/text.h"

namespace minphp::libxml {
namespace {

// To fill a context's table of functions takes longer than most queries, so all contexts are copies of this one.
const xmlXPathContext& blank_context() {
  static const xmlXPathContext* const blank = xmlXPathNewContext(nullptr);
  return *blank;
}

std::vector<std::pair<String, String>> bindings_for(Heap& heap, const XPathRequest& request) {
  std::vector<std::pair<String, String>> bindings;
  for (const xmlNode* node = request.uses_node_prefixes ? request.node : nullptr; node != nullptr;
       node = node->parent) {
    for (const xmlNs* each = node->type == XML_ELEMENT_NODE ? node->nsDef : nullptr; each != nullptr;
         each = each->next) {
      if (each->prefix != nullptr)
        bindings.emplace_back(String(heap, view(each->prefix)), String(heap, view(each->href)));
    }
  }
  bindings.insert(bindings.end(), request.prefixes.all().begin(), request.prefixes.all().end());
  return bindings;
}

// The library recurses on the nesting of an expression, which cannot be deeper than it is long.
std::size_t stack_bytes_for(std::string_view expression) {
  constexpr std::size_t deepest = 5000;
  constexpr std::size_t bytes_per_level = 256;
  return std::min(expression.size(), deepest) * bytes_per_level;
}

}  // namespace

bool Prefixes::set(const String& prefix, const String& uri) {
  if (prefix.empty()) return false;
  std::erase_if(bindings_, [&](const auto& binding) { return binding.first == prefix; });
  bindings_.emplace_back(prefix, uri);
  return true;
}

XPathResult take_result(Vm& vm, xmlXPathObject* object) {
  const Owned<xmlXPathObject, xmlXPathFreeObject> owned(object);
  if (object == nullptr) return {};
  if (object->type == XPATH_BOOLEAN) return {.scalar = object->boolval != 0};
  if (object->type == XPATH_NUMBER) return {.scalar = object->floatval};
  if (object->type == XPATH_STRING) return {.scalar = String(vm.heap, view(object->stringval))};
  if (object->type != XPATH_NODESET) return {.scalar = nullptr};

  XPathResult result{.is_node_set = true};
  const std::size_t count = object->nodesetval != nullptr ? object->nodesetval->nodeNr : 0;
  if (count == 0 || !vm.heap.admit(count, sizeof(FoundNode) + sizeof(NodeHold))) return result;
  result.nodes.reserve(count);
  for (xmlNode* node : std::span(object->nodesetval->nodeTab, count)) {
    if (node->type != XML_NAMESPACE_DECL) {
      // A predefined entity is in no document.
      if (node->doc != nullptr) result.nodes.push_back({NodeRef(node)});
      continue;
    }
    // The library's copy of a namespace has its element in place of the next namespace.
    const auto* const space = reinterpret_cast<xmlNs*>(node);
    result.nodes.push_back(
        {NodeRef(as_node(space->next)), String(vm.heap, view(space->prefix)), String(vm.heap, view(space->href))});
  }
  return result;
}

XPathResult evaluate_xpath(Document& document, const XPathRequest& request) {
  Vm& vm = document.vm();
  if (!has_stack_for(vm, stack_bytes_for(request.expression))) return {};
  const auto bindings = bindings_for(vm.heap, request);
  std::vector<xmlNs> namespaces;
  std::vector<xmlNs*> pointers;
  namespaces.reserve(bindings.size());
  for (const auto& [prefix, uri] : bindings)
    pointers.push_back(
        &namespaces.emplace_back(xmlNs{.type = XML_NAMESPACE_DECL, .href = chars(uri), .prefix = chars(prefix)}));

  xmlXPathContext context = blank_context();
  context.doc = document.xml();
  context.node = request.node;
  context.namespaces = pointers.data();
  context.nsNr = static_cast<int>(pointers.size());
  context.funcLookupFunc = request.find_function;
  context.funcLookupData = request.finder;
  // The library counts its steps only if there is a limit.
  context.opLimit = ULONG_MAX;

  const Document::Pin pin(document);
  XmlScope scope(vm);
  scope.stop_flag = &context.opLimit;
  XPathResult result = take_result(vm, xmlXPathEval(chars(request.expression), &context));
  xmlResetError(&context.lastError);
  xmlFree(static_cast<void*>(context.tmpNsList));
  return result;
}

}  // namespace minphp::libxml
