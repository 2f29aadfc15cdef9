#include "stdlib/php/simplexml/element.h"

#include <libxml/entities.h>

#include "stdlib/php/libxml/scope.h"

namespace minphp::simplexml {
namespace {

class ElementIteration final : public ShortStepIteration<ElementIteration> {
 public:
  explicit ElementIteration(Object& object) : object_(&object) {}

  void trace(Tracer& tracer) const override { tracer(object_); }
  void rewind(Vm& vm) override { element().rewind(vm); }
  bool valid(Vm& /*vm*/) override { return element().current.is_object(); }
  Value current(Vm& /*vm*/) override { return element().current; }
  Value key(Vm& vm) override {
    const xmlNode* const node = element().current_node();
    return string_or_null(vm.heap, node != nullptr ? node->name : nullptr);
  }
  void next(Vm& vm) override { element().advance(vm); }

 private:
  [[nodiscard]] Element& element() const { return object_->state<Element>(); }

  ObjectRef object_;
};

}  // namespace

void Element::copy_from(Vm& vm, Object& original) {
  const auto& source = original.state<Element>();
  if (!source.node || !source.is_ready(vm)) return;
  xmlNode* const from = source.node.get();
  if (from->parent != nullptr && is_document(from->parent) && from->type == XML_ELEMENT_NODE) {
    const NodeRef document = copy_document(source.node.document(), true);
    if (document) node = NodeRef(xmlDocGetRootElement(document->doc));
  } else {
    node = copy_node(from, source.node.document(), 1);
  }
  selection = source.selection;
  space = source.space;
  name = source.name;
}

bool Element::is_ready(Vm& vm) const {
  if (node) return node.is_usable();
  vm.throw_error("SimpleXMLElement is not properly initialized");
  return false;
}

xmlNode* Element::find(xmlNode* from, xmlElementType type, const String& wanted) const {
  for (; from != nullptr; from = from->next) {
    if (from->type != type) continue;
    const char* const own = c_string(from->name);
    const bool has_name = !wanted || (*own == *wanted.c_str() && std::strcmp(own, wanted.c_str()) == 0);
    if (has_name && space.passes(from)) break;
  }
  return from;
}

xmlNode* Element::first_item() const {
  if (selection == Selection::Attributes) return find(attributes_of(node.get()), XML_ATTRIBUTE_NODE, name);
  return find(first_child(node.get()), XML_ELEMENT_NODE, name);
}

xmlNode* Element::item_after(const xmlNode* item) const {
  return find(item->next, selection == Selection::Attributes ? XML_ATTRIBUTE_NODE : XML_ELEMENT_NODE, name);
}

Value Element::derive(Vm& vm, xmlNode* other, Selection kind, String wanted, NamespaceFilter filter) const {
  if (other == nullptr) return nullptr;
  NodeRef held(other);
  ObjectRef object = instantiate(vm, Object::holding(*this).klass());
  if (!object) return {};
  auto& made = object->state<Element>();
  made.node = std::move(held);
  made.selection = kind;
  made.name = std::move(wanted);
  made.space = std::move(filter);
  return object;
}

xmlNode* Element::current_node() const {
  return current.is_object() ? current.as_object().state<Element>().node.get() : nullptr;
}

void Element::rewind(Vm& vm) {
  current = nullptr;
  if (is_ready(vm)) current = derive(vm, first_item());
}

void Element::advance(Vm& vm) {
  if (current_node() == nullptr || !is_ready(vm)) return;
  const NodeRef next(item_after(current_node()));
  current = nullptr;
  current = derive(vm, next.get());
}

Ref<Iteration> Element::iterate(Vm& vm, Object& self, bool by_reference) {
  const Class::MagicMethods& methods = self.klass().magic;
  for (const Function* method : {methods.rewind, methods.valid, methods.current, methods.key, methods.next}) {
    if (!method->is_builtin()) return nullptr;
  }
  if (!by_reference) return Managed::make<ElementIteration>(vm.heap, self);
  vm.throw_error("An iterator cannot be used with foreach by reference");
  return nullptr;
}

xmlNode* children_of(const xmlNode* node) {
  if (node->type != XML_ENTITY_REF_NODE) return node->children;
  return node->children != nullptr && node->children->doc == node->doc ? node->children : nullptr;
}

xmlNode* add_element(xmlNode* parent, const xmlChar* name, const xmlNs* space) {
  Document& document = Document::of(parent);
  const QuietScope scope(document.vm());
  xmlNs* const own = space != nullptr ? document.loose_namespace(space->href, space->prefix) : parent->ns;
  xmlNode* const element = xmlNewDocNode(parent->doc, own, name, nullptr);
  if (element == nullptr) return nullptr;
  insert_child(parent, element);
  if (space == nullptr) return element;
  const xmlNs* const in_scope = xmlSearchNs(parent->doc, parent, space->prefix);
  if (in_scope == nullptr || view(in_scope->href) != view(space->href)) xmlNewNs(element, space->href, space->prefix);
  return element;
}

}  // namespace minphp::simplexml
