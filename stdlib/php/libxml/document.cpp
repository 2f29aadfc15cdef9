#include "stdlib/php/libxml/document.h"

#include "stdlib/php/libxml/scope.h"
#include "stdlib/php/libxml/text.h"
#include "stdlib/php/libxml/tree.h"

namespace minphp::libxml {
namespace {

struct Documents final : LastingState {
  std::uint64_t last_version = 0;
  Document* stand_in = nullptr;  // while a node is in it
};

}  // namespace

NodeHold* NodeRef::begin(xmlNode* node) {
  Document& document = Document::of(node);
  ++document.hold_.count;
  auto* hold = new (document.vm_.heap.allocate(sizeof(NodeHold))) NodeHold{.node = node, .document = &document};
  node->_private = hold;
  return hold;
}

void NodeRef::end(NodeHold* hold) {
  Document& document = *hold->document;
  xmlNode* const node = hold->node;
  if (hold == &document.hold_) {
    delete &document;
    return;
  }
  const bool is_root = node->parent == nullptr && as_dtd(node) != document.xml()->extSubset;
  if (is_root && document.is_pinned()) {
    document.spared_.emplace_back(node);
    return;
  }
  node->_private = nullptr;
  document.vm_.heap.free(hold, sizeof(NodeHold));
  if (is_root && node->type == XML_DTD_NODE && node->children != nullptr) {
    if (std::ranges::count(document.detached_dtds_, as_dtd(node)) == 0) document.detached_dtds_.push_back(as_dtd(node));
  } else if (is_root) {
    free_detached(node);
  }
  document.release();
}

Document::Document(Vm& vm, xmlDoc* xml)
    : hold_{.node = as_node(xml), .document = this},
      vm_(vm),
      last_version_(vm.state<Documents>().last_version),
      version_(++last_version_),
      spared_(vm.heap) {
  xml->_private = &hold_;
  note_declarations(xml->intSubset);
  note_declarations(xml->extSubset);
  vm.heap.charge(sizeof(Document));
}

Document::~Document() {
  const QuietScope scope(vm_);
  if (is_stand_in_) vm_.state<Documents>().stand_in = nullptr;
  for (xmlDtd* dtd : detached_dtds_) {
    if (dtd->parent == nullptr) xmlFreeDtd(dtd);
  }
  for (const auto& [key, loose] : loose_namespaces_) xmlFreeNs(loose);
  xmlFreeDoc(xml());
  vm_.heap.refund(sizeof(Document));
}

void Document::release() {
  if (--hold_.count == 0) delete this;
}

NodeRef Document::own(Vm& vm, xmlDoc* xml) {
  return xml != nullptr ? NodeRef((new Document(vm, xml))->hold_.node) : NodeRef();
}

NodeRef Document::stand_in(Vm& vm) {
  Document*& shared = vm.state<Documents>().stand_in;
  if (shared != nullptr) return NodeRef(shared->hold_.node);
  const QuietScope scope(vm);
  NodeRef made = own(vm, xmlNewDoc(nullptr));
  shared = &made.document();
  shared->is_stand_in_ = true;
  return made;
}

xmlNs* Document::loose_namespace(const xmlChar* uri, const xmlChar* prefix) {
  const QuietScope scope(vm_);
  xmlNs*& loose = loose_namespaces_[concat(view(prefix), " ", view(uri))];
  if (loose == nullptr) {
    // xmlNewNs() would refuse the prefix "xml".
    loose = xmlNewNs(nullptr, uri, nullptr);
    if (loose != nullptr) loose->prefix = xmlStrdup(prefix);
  }
  return loose;
}

void Document::take_hold(xmlNode* node) {
  auto* const hold = static_cast<NodeHold*>(node->_private);
  if (hold == nullptr) return;
  ++hold_.count;
  std::exchange(hold->document, this)->release();
}

Document::Pin::~Pin() {
  if (!held_ || --held_.document().pins_ > 0) return;
  HeapVector<NodeRef> spared(held_.document().vm_.heap);
  spared.swap(held_.document().spared_);
}

bool refuse_locked_document(Vm& vm) {
  vm.throw_error("The document cannot be used while it is being validated or its inclusions are being loaded");
  return false;
}

NodeOwner* NodeOwner::of(Object& object) {
  const bool owns_node = object.is_instance_of("DOMNode") || object.is_instance_of("SimpleXMLElement");
  return owns_node ? static_cast<NodeOwner*>(object.builtin_state()) : nullptr;
}

}  // namespace minphp::libxml
