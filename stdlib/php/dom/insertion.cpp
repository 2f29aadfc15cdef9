#include "stdlib/php/dom/insertion.h"

#include <absl/container/inlined_vector.h>

#include "stdlib/php/dom/names.h"

namespace minphp::dom {
namespace {

bool is_attribute(const xmlNode* node) { return node->type == XML_ATTRIBUTE_NODE; }
bool is_fragment(const xmlNode* node) { return node->type == XML_DOCUMENT_FRAG_NODE; }

bool contains(const xmlNode* outer, const xmlNode* node) {
  if (outer->children == nullptr) return node == outer;
  while (node != nullptr && node != outer) node = node->parent;
  return node != nullptr;
}

bool fits_in(const xmlNode* parent, const xmlNode* node) {
  if (is_attribute(parent)) return node->type == XML_TEXT_NODE || node->type == XML_ENTITY_REF_NODE;
  if (is_attribute(node)) return is_element(parent);
  if (node->type == XML_DTD_NODE) return is_document(parent);
  return !is_document(node) && node->type != XML_NOTATION_NODE && !contains(node, parent);
}

bool is_fixed_in_place(const xmlNode* node) { return node->parent != nullptr && is_read_only(node->parent); }

// `replaced` may be null.
bool may_take_doctype(xmlNode* parent, xmlNode* node, xmlNode* replaced) {
  const xmlNode* const present = as_node(parent->doc->intSubset);
  if (node->type != XML_DTD_NODE || present == nullptr || present == node || present == replaced) return true;
  return refuse(parent, Fault::Hierarchy, "A document may only contain one document type");
}

// For appendChild() and its kin.
bool may_insert(xmlNode* parent, xmlNode* node, xmlNode* replaced = nullptr) {
  if (is_read_only(parent) || is_fixed_in_place(node)) return refuse(parent, Fault::NoModification);
  if (node->doc != parent->doc && has_document(node)) return refuse(parent, Fault::WrongDocument);
  if (!fits_in(parent, node) && !(is_fragment(node) && node->children == nullptr && node != parent))
    return refuse(parent, Fault::Hierarchy);
  return may_take_doctype(parent, node, replaced);
}

// Moves a node that the caller holds, or the children of a fragment. It gives the first that it has moved.
xmlNode* place(xmlNode* parent, xmlNode* node, xmlNode* before) {
  if (node == before) return node;
  if (!take_into_document(node, parent)) return nullptr;
  if (!is_fragment(node)) {
    insert_child(parent, node, before);
    reconcile_namespaces(node);
    return node;
  }
  xmlNode* const first = node->children;
  while (xmlNode* child = node->children) {
    detach(child);
    insert_child(parent, child, before);
    reconcile_namespaces(child);
  }
  return first;
}

NodeRef make_text(const xmlNode* place, std::string_view text) {
  const QuietScope scope(engine_of(place));
  return NodeRef(xmlNewDocTextLen(place->doc, chars(text.data()), static_cast<int>(text.size())));
}

// The arguments of append() and its kin. Nothing moves until all of them have been checked.
class Newcomers {
 public:
  Newcomers(Call& call, xmlNode* context, Variadic arguments) {
    for (std::size_t index = 0; index < arguments.size() && !call.failed(); ++index) {
      const Value& given = arguments[index];
      if (given.is_string()) {
        nodes_.push_back(make_text(context, given.as_string()));
      } else if (given.is_object() && given.as_object().is_instance_of("DOMNode")) {
        nodes_.emplace_back(node_for_property(call.vm(), given.as_object()));
      } else {
        call.type_error(index + 1, "must be of type DOMNode|string, ", type_name(given), " given");
      }
    }
    is_sound_ = !call.failed();
  }

  [[nodiscard]] bool may_enter(xmlNode* parent, xmlNode* replaced = nullptr) const {
    if (!is_sound_ || parent == nullptr) return false;
    if (is_attribute(parent) || !can_have_children(parent)) return refuse(parent, Fault::Hierarchy);
    if (is_in_dtd(parent)) return refuse(parent, Fault::NoModification);
    const xmlNode* doctype = nullptr;
    return std::ranges::all_of(nodes_, [&](const NodeRef& held) {
      xmlNode* const node = held.get();
      if (node->doc != parent->doc) return refuse(parent, Fault::WrongDocument);
      if (is_in_dtd(node)) return refuse(parent, Fault::NoModification);
      if (is_attribute(node) || !fits_in(parent, node)) return refuse(parent, Fault::Hierarchy);
      if (node->type == XML_DTD_NODE && std::exchange(doctype, node) != nullptr)
        return refuse(parent, Fault::Hierarchy);
      return may_take_doctype(parent, node, replaced);
    });
  }

  // The first from `node` on that is not among them.
  [[nodiscard]] xmlNode* first_other(xmlNode* node) const {
    const auto is_among = [&] { return std::ranges::find(nodes_, node, &NodeRef::get) != nodes_.end(); };
    while (node != nullptr && node->_private != nullptr && is_among()) node = node->next;
    return node;
  }

  void enter(xmlNode* parent, xmlNode* before) const {
    for (const NodeRef& node : nodes_) place(parent, node.get(), before);
  }

 private:
  absl::InlinedVector<NodeRef, 4> nodes_;
  bool is_sound_ = false;
};

bool may_remove(xmlNode* node) {
  if (is_read_only(node) || is_fixed_in_place(node)) return refuse(node, Fault::NoModification);
  return node->parent != nullptr || refuse(node, Fault::NotFound);
}

// Gives the node, or null if it is not inserted.
xmlNode* insert_adjacent(Call& call, xmlNode* element, std::string_view where, xmlNode* node) {
  const std::string position = lowercase(where);
  const bool is_inside = position == "afterbegin" || position == "beforeend";
  if (!is_inside && position != "beforebegin" && position != "afterend") {
    throw_fault(call.vm(), Fault::Syntax);
    return nullptr;
  }
  xmlNode* const parent = is_inside ? element : element->parent;
  if (parent == nullptr) return nullptr;
  if (is_in_dtd(parent) || is_in_dtd(node) || contains(node, parent)) {
    refuse(parent, contains(node, parent) ? Fault::Hierarchy : Fault::NoModification);
    return nullptr;
  }
  return place(parent, node,
               position == "beforebegin"  ? element
               : position == "afterbegin" ? element->children
               : position == "afterend"   ? element->next
                                          : nullptr);
}

}  // namespace

bool take_into_document(xmlNode* node, const xmlNode* place) {
  Document& source = Document::of(node);
  if (node->doc != place->doc && source.is_pinned()) {
    source.vm().throw_error("A node cannot leave its document while an XPath expression is evaluated on that");
    return false;
  }
  detach(node);
  if (node->doc != place->doc) move_to_document(node, Document::of(place));
  return true;
}

NodeRef attach_attribute(xmlNode* element, xmlNode* attribute) {
  const xmlChar* const uri = attribute->ns != nullptr ? attribute->ns->href : nullptr;
  NodeRef replaced(as_node(find_attribute(element, attribute->name, uri)));
  if (replaced.get() == attribute || !take_into_document(attribute, element)) return {};
  if (replaced) detach(replaced.get());
  append_attribute(element, as_attribute(attribute));
  if (const xmlNs* space = attribute->ns; space != nullptr && space->prefix != nullptr) {
    const xmlNs* const in_scope = namespace_by_prefix(element, space->prefix);
    if (in_scope == nullptr || view(in_scope->href) != view(space->href)) declare_namespaces(element);
  }
  return replaced;
}

Value append_child(Call& call, xmlNode* parent, Object& given) { return insert_before(call, parent, given, nullptr); }

Value insert_before(Call& call, xmlNode* parent, Object& given, Object* following) {
  if (!can_have_children(parent)) return false;
  xmlNode* const node = node_of(call.vm(), given);
  if (node == nullptr || !may_insert(parent, node)) return false;
  if (is_fragment(node) && node->children == nullptr) {
    call.warning("Document Fragment is empty");
    return false;
  }
  xmlNode* const before = following != nullptr ? node_of(call.vm(), *following) : nullptr;
  if (call.failed()) return {};
  if (before != nullptr && before->parent != parent) return refuse(parent, Fault::NotFound);
  if (before != nullptr && is_attribute(before) != is_attribute(node)) {
    call.vm().throw_error("Cannot add newnode as the previous sibling of refnode");
    return {};
  }
  if (!is_attribute(node)) return wrap(call.vm(), place(parent, node, before));
  if (node != before) detach(node);
  attach_attribute(parent, node);
  if (before != nullptr && before != node && before->parent == parent && node->parent == parent)
    move_attribute(as_attribute(node), as_attribute(before));
  return ObjectRef(&given);
}

Value replace_child(Call& call, xmlNode* parent, Object& given, Object& replaced) {
  if (!can_have_children(parent)) return false;
  xmlNode* const node = node_of(call.vm(), given);
  xmlNode* const old = node != nullptr ? node_of(call.vm(), replaced) : nullptr;
  if (old == nullptr || parent->children == nullptr || !may_insert(parent, node, old)) return false;
  if (is_attribute(node) != is_attribute(old)) return refuse(parent, Fault::Hierarchy);
  if (old->parent != parent) return refuse(parent, Fault::NotFound);
  if (node != old && take_into_document(node, parent)) {
    xmlNode* const following = old->next;
    detach(old);
    if (is_attribute(node)) {
      attach_attribute(parent, node);
    } else {
      place(parent, node, following);
    }
  }
  return ObjectRef(&replaced);
}

Value remove_child(Call& call, xmlNode* parent, Object& given) {
  xmlNode* const node = node_of(call.vm(), given);
  if (node == nullptr) return {};
  if (parent->children == nullptr || node->parent != parent) return refuse(parent, Fault::NotFound);
  if (is_read_only(parent)) return refuse(parent, Fault::NoModification);
  detach(node);
  return ObjectRef(&given);
}

void append(Call& call, xmlNode* parent, Variadic nodes) {
  if (const Newcomers newcomers(call, parent, nodes); newcomers.may_enter(parent)) newcomers.enter(parent, nullptr);
}

void prepend(Call& call, xmlNode* parent, Variadic nodes) {
  const Newcomers newcomers(call, parent, nodes);
  if (newcomers.may_enter(parent)) newcomers.enter(parent, newcomers.first_other(parent->children));
}

void replace_children(Call& call, xmlNode* parent, Variadic nodes) {
  const Newcomers newcomers(call, parent, nodes);
  if (!newcomers.may_enter(parent, as_node(parent->doc->intSubset))) return;
  remove_children(parent);
  newcomers.enter(parent, nullptr);
}

void put_before(Call& call, xmlNode* node, Variadic nodes) {
  const Newcomers newcomers(call, node, nodes);
  if (newcomers.may_enter(node->parent)) newcomers.enter(node->parent, newcomers.first_other(node));
}

void put_after(Call& call, xmlNode* node, Variadic nodes) {
  const Newcomers newcomers(call, node, nodes);
  if (newcomers.may_enter(node->parent)) newcomers.enter(node->parent, newcomers.first_other(node->next));
}

void replace_with(Call& call, xmlNode* node, Variadic nodes) {
  const Newcomers newcomers(call, node, nodes);
  xmlNode* const parent = node->parent;
  if (!newcomers.may_enter(parent) || !may_remove(node)) return;
  xmlNode* const following = newcomers.first_other(node->next);
  detach(node);
  newcomers.enter(parent, following);
}

void remove_self(Call& /*call*/, xmlNode* node) {
  if (may_remove(node)) detach(node);
}

Value insert_adjacent_element(Call& call, xmlNode* element, std::string_view where, Object& given) {
  xmlNode* const node = node_of(call.vm(), given);
  return node != nullptr ? wrap(call.vm(), insert_adjacent(call, element, where, node)) : Value();
}

void insert_adjacent_text(Call& call, xmlNode* element, std::string_view where, std::string_view text) {
  if (const NodeRef node = make_text(element, text)) insert_adjacent(call, element, where, node.get());
}

}  // namespace minphp::dom
