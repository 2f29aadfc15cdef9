// A SimpleXMLElement as a string, a number, a bool or an array.
#include "stdlib/php/simplexml/element.h"

namespace minphp::simplexml {
namespace {

bool is_blank(const xmlNode* node) { return xmlIsBlankNode(node) != 0; }

// The first of the attributes that an array shows, or null.
xmlNode* first_shown_attribute(const Element& self, bool is_dump) {
  if (self.selection == Selection::Attributes) return self.first_item();
  if (self.selection == Selection::Children && !is_dump) return nullptr;
  const xmlNode* const element = self.selection == Selection::Named ? self.first() : self.node.get();
  return element != nullptr ? self.find(attributes_of(element), XML_ATTRIBUTE_NODE, {}) : nullptr;
}

// PHP shows a named selection as a list if there are several, and the first has one leaf inside. Otherwise it shows
// that.
bool is_shown_as_list(const Element& self, const xmlNode* first) {
  const xmlNode* const child = first->children;
  return self.selection == Selection::Named && child != nullptr && child->next == nullptr &&
         child->children == nullptr && self.item_after(first) != nullptr;
}

enum class Entry : std::uint8_t { Text, Listed, Named };

// Calls `visit` with each node that an array shows besides the attributes, until it gives false.
template <typename Visit>
void for_each_entry(const Element& self, Visit visit) {
  xmlNode* node = self.selection != Selection::Attributes ? self.first() : nullptr;
  if (node == nullptr) return;
  if (node->type == XML_ATTRIBUTE_NODE) {
    visit(Entry::Text, node);
  } else if (is_shown_as_list(self, node)) {
    while (node != nullptr && visit(Entry::Listed, node)) node = self.item_after(node);
  } else {
    if (self.selection != Selection::Children) node = children_of(node);
    for (; node != nullptr; node = node->type != XML_ENTITY_DECL ? node->next : nullptr) {
      if (node->type == XML_TEXT_NODE) {
        if (node->prev == nullptr && node->next == nullptr && !is_blank(node)) visit(Entry::Text, node->parent);
      } else if (node->name != nullptr && (node->type != XML_ELEMENT_NODE || self.space.passes(node))) {
        if (!visit(Entry::Named, node)) return;
      }
    }
  }
}

// A repeated name makes a list.
void add_named(Heap& heap, ArrayData& table, const String& name, Value value) {
  Value* const present = table.find_verbatim(name.get());
  if (present == nullptr) return void(table.add(Key::verbatim(name.get()), std::move(value)));
  if (!present->is_array()) *present = Array::list(heap, {present, 1});
  present->edit_array(heap).append(std::move(value));
}

}  // namespace

String Element::text() const {
  const xmlNode* const own = first();
  if (own == nullptr) return String::empty_string();
  return first_child(own) != nullptr ? own_text(own) : text_content(own);
}

bool Element::is_true() const {
  if (!node) return false;
  if (selection != Selection::Self && first() != nullptr) return true;
  bool shows_any = first_shown_attribute(*this, false) != nullptr;
  for_each_entry(*this, [&](Entry /*kind*/, xmlNode* /*node*/) { return !(shows_any = true); });
  return shows_any;
}

Value Element::cast(Vm& vm, Object& /*self*/, CastTarget target) {
  const Value content = node && is_ready(vm) ? text() : String::empty_string();
  if (target == CastTarget::Int) return to_int(vm, content);
  if (target == CastTarget::Float) return to_float(vm, content);
  if (target == CastTarget::Text) return content;
  const Value number = parse_number(content.as_string()).number;
  return number.is_int() || number.is_float() ? number : Value(0);
}

std::optional<int> Element::compare(Vm& /*vm*/, Object& /*self*/, Object& other) {
  const Element* const element = state_if<Element>(other);
  return element != nullptr && element->node.get() == node.get() ? 0 : 1;
}

// Even one that counts as false is more than null.
std::optional<int> Element::compare_with(Vm& /*vm*/, const Value& left, const Value& right) {
  if (!left.is_null() && !right.is_null()) return std::nullopt;
  return left.is_null() ? -1 : 1;
}

Array Element::properties_for(Vm& vm, Object& /*self*/, PropertyPurpose purpose) {
  if (!is_ready(vm)) return {};
  Heap& heap = vm.heap;
  Array table = Array::hash(heap);
  if (const xmlNode* attribute = first_shown_attribute(*this, purpose == PropertyPurpose::Debug)) {
    Array attributes(heap);
    const String wanted = selection == Selection::Attributes ? name : String();
    for (; attribute != nullptr; attribute = find(attribute->next, XML_ATTRIBUTE_NODE, wanted))
      attributes->set_text(view(attribute->name), own_text(attribute));
    table->set_text("@attributes", std::move(attributes));
  }
  // The class has an instance already, so to make another runs no PHP code.
  std::int64_t position = 0;
  for_each_entry(*this, [&](Entry kind, xmlNode* entry) {
    const xmlNode* const child = entry->children;
    const bool is_plain = kind == Entry::Text || (child != nullptr && child->type == XML_TEXT_NODE && !is_blank(child));
    Value value = is_plain ? own_text(entry) : derive(vm, entry);
    if (kind == Entry::Named) {
      add_named(heap, *table, String(heap, view(entry->name)), std::move(value));
    } else {
      table->set(position++, std::move(value));
    }
    return !vm.failed() && vm.tick();
  });
  return table;
}

}  // namespace minphp::simplexml
