#include "stdlib/php/dom/canonical.h"

#include <libxml/c14n.h>

#include <set>

#include "stdlib/php/dom/document_io.h"
#include "stdlib/php/libxml/parsing.h"
#include "stdlib/php/libxml/xpath.h"
#include "stdlib/support/arguments.h"

namespace minphp::dom {
namespace {

// The nodes to write: those that a query has chosen, or else all inside the root.
struct Selection {
  static int has(void* selection, xmlNode* node, xmlNode* parent) {
    const auto& self = *static_cast<Selection*>(selection);
    const bool is_declaration = node->type == XML_NAMESPACE_DECL;
    if (self.root == nullptr) {
      const Member member =
          is_declaration ? Member(parent, concat(":", view(reinterpret_cast<xmlNs*>(node)->prefix))) : Member(node, "");
      return static_cast<int>(self.members.contains(member));
    }
    if (is_document(self.root)) return 1;
    for (node = is_declaration ? parent : node; node != nullptr && node != self.root;) node = node->parent;
    return static_cast<int>(node != nullptr);
  }

  // A declaration is its element, with a colon and its prefix.
  using Member = std::pair<const xmlNode*, std::string>;

  const xmlNode* root = nullptr;
  std::set<Member> members;
  XPathResult chosen;  // holds them
};

bool choose(Call& call, std::size_t argument, xmlNode* node, const Array& xpath, Selection& selection) {
  const Value* const query = xpath->find_text("query");
  if (query == nullptr) call.value_error(argument, R"(must have a "query" key)");
  if (query != nullptr && !query->dereferenced().is_string())
    call.type_error(argument, R"("query" option must be a string, )", value_name(query->dereferenced()), " given");
  if (call.failed()) return false;
  Prefixes prefixes;
  if (const Value* given = xpath->find_text("namespaces"); given != nullptr && given->dereferenced().is_array()) {
    for (const auto [prefix, uri] : given->dereferenced().as_array()) {
      if (prefix.is_string() && uri.dereferenced().is_string())
        prefixes.set(prefix.to_string(call.heap()), uri.dereferenced().as_string());
    }
  }
  selection.chosen = evaluate_xpath(Document::of(node), {query->dereferenced().as_string(), node, prefixes});
  if (call.failed()) return false;
  if (!selection.chosen.is_node_set) {
    call.vm().throw_error("XPath query did not return a nodeset");
    return false;
  }
  for (const FoundNode& found : selection.chosen.nodes)
    selection.members.emplace(found.node.get(), found.uri ? concat(":", found.prefix) : "");
  return true;
}

// `xpath_argument` is the number of that argument. Null on failure.
String canonicalize(Call& call, std::size_t xpath_argument, xmlNode* node, bool is_exclusive, bool has_comments,
                    const Array* xpath, const Array* prefixes) {
  if (!has_document(node)) {
    call.vm().throw_error("Node must be associated with a document");
    return {};
  }
  Selection selection{.root = xpath == nullptr ? node : nullptr};
  const NodeRef document(as_node(node->doc));
  if (xpath != nullptr && !choose(call, xpath_argument, node, *xpath, selection)) return {};
  if (prefixes != nullptr && !is_exclusive) call.notice("Inclusive namespace prefixes only allowed in exclusive mode.");
  std::vector<xmlChar*> inclusive;
  for (const auto [key, prefix] : prefixes != nullptr ? *prefixes : Array()) {
    if (prefix.dereferenced().is_string())
      inclusive.push_back(const_cast<xmlChar*>(chars(prefix.dereferenced().as_string())));
  }
  inclusive.push_back(nullptr);
  constexpr std::size_t stack_bytes_per_level = 512;
  if (call.failed() || !document.is_usable() || !has_stack_for_tree(document.get(), stack_bytes_per_level)) return {};

  StringBuilder text(call.heap());
  const XmlScope scope(call.vm());
  xmlOutputBuffer* const output = output_to(text);
  const int status =
      xmlC14NExecute(document->doc, Selection::has, &selection, is_exclusive ? XML_C14N_EXCLUSIVE_1_0 : XML_C14N_1_0,
                     is_exclusive ? inclusive.data() : nullptr, has_comments ? 1 : 0, output);
  return xmlOutputBufferClose(output) >= 0 && status >= 0 ? text.finish() : String();
}

}  // namespace

Value canonical_text(Call& call, xmlNode* node, bool is_exclusive, bool has_comments, const Array* xpath,
                     const Array* prefixes) {
  return or_false(canonicalize(call, 3, node, is_exclusive, has_comments, xpath, prefixes));
}

Value save_canonical_text(Call& call, xmlNode* node, const String& uri, bool is_exclusive, bool has_comments,
                          const Array* xpath, const Array* prefixes) {
  if (!path_argument(call, 1, uri)) return {};
  return write_file(call, uri, canonicalize(call, 4, node, is_exclusive, has_comments, xpath, prefixes));
}

}  // namespace minphp::dom
