// Who owns a node
//
// A tree belongs to its root. A document's tree lives until nothing holds any node of that document. A tree that is
// detached lives while something holds its root; when that ends it is freed, but for the held nodes inside, each of
// which becomes a root of its own. So a held node is never freed, and detached nodes do not pile up.
//
// To hold a node is to have a NodeRef, and the node's `_private` leads to their shared count. Each held node holds its
// document, whose dictionary has its names. A node that PHP says has no document is in a *stand-in*.
//
// This works only if the library never frees a node behind our back, as xmlAddChild(), xmlSetProp() and
// xmlNodeSetContent() do. So trees are changed through tree.h alone.
#pragma once

#include <libxml/tree.h>

#include <map>
#include <string>
#include <vector>

#include "vm/sdk/builtin.h"

namespace minphp::libxml {

class Document;

// Attributes, documents and declarations begin as a node does, up to `doc`.
template <typename T>
xmlNode* as_node(T* node) {
  return reinterpret_cast<xmlNode*>(node);
}
inline xmlAttr* as_attribute(xmlNode* node) { return reinterpret_cast<xmlAttr*>(node); }
inline xmlDtd* as_dtd(xmlNode* node) { return reinterpret_cast<xmlDtd*>(node); }
inline bool is_document(const xmlNode* node) {
  return node->type == XML_DOCUMENT_NODE || node->type == XML_HTML_DOCUMENT_NODE;
}

struct NodeHold {
  std::size_t count = 0;
  xmlNode* node = nullptr;
  Document* document = nullptr;
  Object* dom_object = nullptr;  // not owned
};

// Letting go of one runs no PHP code.
class NodeRef {
 public:
  NodeRef() = default;
  // The node may be null. Its document must have come from Document::own().
  explicit NodeRef(xmlNode* node) : hold_(node != nullptr ? hold_of(node) : nullptr) { take(); }
  NodeRef(const NodeRef& other) : hold_(other.hold_) { take(); }
  NodeRef(NodeRef&& other) noexcept : hold_(std::exchange(other.hold_, nullptr)) {}
  NodeRef& operator=(NodeRef other) noexcept {
    std::swap(hold_, other.hold_);
    return *this;
  }
  ~NodeRef() {
    if (hold_ != nullptr && --hold_->count == 0) end(hold_);
  }

  explicit operator bool() const { return hold_ != nullptr; }
  [[nodiscard]] xmlNode* get() const { return hold_ != nullptr ? hold_->node : nullptr; }
  xmlNode* operator->() const { return hold_->node; }
  [[nodiscard]] Document& document() const { return *hold_->document; }
  [[nodiscard]] Object*& dom_object() const { return hold_->dom_object; }
  // For what a script asks. False, with an Error, while the document is locked.
  [[nodiscard]] bool is_usable() const;

 private:
  friend class Document;

  static NodeHold* hold_of(xmlNode* node) {
    return node->_private != nullptr ? static_cast<NodeHold*>(node->_private) : begin(node);
  }
  static NodeHold* begin(xmlNode* node);
  static void end(NodeHold* hold);
  void take() {
    if (hold_ != nullptr) ++hold_->count;
  }

  NodeHold* hold_ = nullptr;
};

// What DOMDocument's properties set. It outlasts that object, and goes on to the next document that it loads.
struct DocumentOptions {
  bool formats_output = false;
  bool validates_on_parse = false;
  bool resolves_externals = false;
  bool preserves_white_space = true;
  bool substitutes_entities = false;
  bool recovers = false;
  bool throws = true;
  std::vector<std::pair<const Class*, Class*>> node_classes;  // a built-in class, and its replacement
};

class Document {
 public:
  // Takes it over, and gives the first hold on it.
  static NodeRef own(Vm& vm, xmlDoc* xml);
  static NodeRef stand_in(Vm& vm);
  static Document& of(const xmlNode* node) { return *static_cast<NodeHold*>(node->doc->_private)->document; }

  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  [[nodiscard]] Vm& vm() const { return vm_; }
  [[nodiscard]] xmlDoc* xml() const { return hold_.node->doc; }
  [[nodiscard]] bool is_stand_in() const { return is_stand_in_; }
  // Whether any of its nodes may be part of a DTD.
  [[nodiscard]] bool has_declarations() const { return has_declarations_; }
  void note_declarations(const xmlDtd* dtd) { has_declarations_ |= dtd != nullptr && dtd->children != nullptr; }

  // It changes whenever a child is added or removed, and no other document of the engine ever has the same.
  [[nodiscard]] std::uint64_t version() const { return version_; }
  void note_change() { version_ = ++last_version_; }

  // A namespace that is declared nowhere and lasts as long as the document, for a node that has left its declaration.
  xmlNs* loose_namespace(const xmlChar* uri, const xmlChar* prefix);
  // Moves the hold of a node that this document has adopted.
  void take_hold(xmlNode* node);

  // While one of these lives no node of the document is freed or leaves it, so XPath can call PHP code.
  class Pin {
   public:
    explicit Pin(Document& document) : held_(as_node(document.xml())) { ++document.pins_; }
    Pin(Pin&&) = default;
    ~Pin();

   private:
    NodeRef held_;
  };
  [[nodiscard]] bool is_pinned() const { return pins_ > 0; }

  // Set while the library works on the tree and may call an entity loader, or wait. No script may use it then.
  bool is_locked = false;
  DocumentOptions options;

 private:
  friend class NodeRef;

  Document(Vm& vm, xmlDoc* xml);
  ~Document();
  void release();

  NodeHold hold_;  // on the document's own node; the hold of each other node counts once
  Vm& vm_;
  std::uint64_t& last_version_;
  std::uint64_t version_;
  std::uint32_t pins_ = 0;
  bool is_stand_in_ = false;
  bool has_declarations_ = false;
  HeapVector<NodeRef> spared_;          // until it is no longer pinned
  std::vector<xmlDtd*> detached_dtds_;  // references to their entities may remain
  std::map<std::string, xmlNs*> loose_namespaces_;
};

inline Vm& engine_of(const xmlNode* node) { return Document::of(node).vm(); }

bool refuse_locked_document(Vm& vm);
inline bool NodeRef::is_usable() const { return !document().is_locked || refuse_locked_document(document().vm()); }

// The state of a DOMNode and of a SimpleXMLElement begins with this, so that each module can import the other's nodes.
struct NodeOwner : BuiltinState {
  // Null unless the object is one of those.
  static NodeOwner* of(Object& object);
  // Null, perhaps with an Error, if it has none.
  virtual xmlNode* node_to_import(Vm& vm) = 0;
  [[nodiscard]] Saving saving() const override { return Saving::Impossible; }
};

}  // namespace minphp::libxml
