// Reading, writing, testing and unsetting. `->name` means child elements, `['name']` an attribute, and `[3]` one of
// the selection. On a selection of attributes all three mean attributes.
#include "stdlib/php/libxml/errors.h"
#include "stdlib/php/libxml/scope.h"
#include "stdlib/php/simplexml/element.h"

namespace minphp::simplexml {
namespace {

template <typename... Pieces>
void warn(Vm& vm, const Pieces&... message) {
  raise_in_callers_name(vm, level::warning, concat(message...));
}

// An int, a string, or undefined for `[]`.
Value plain_key(Vm& vm, const Value& given) {
  const Value& key = given.dereferenced();
  return key.is_undefined() || key.is_int() ? key : Value(to_string(vm, key));
}

bool means_attribute(const Element& self, const Value& key) {
  return self.selection == Selection::Attributes || key.is_string();
}

// The node whose children `->name` means, or null.
xmlNode* parent_of_names(const Element& self) {
  return self.selection == Selection::Children ? self.node.get() : self.first();
}

xmlNode* first_named(const Element& self, const String& name) {
  const xmlNode* const parent = parent_of_names(self);
  return parent != nullptr ? self.find(first_child(parent), XML_ELEMENT_NODE, name) : nullptr;
}

struct Indexed {
  xmlNode* node = nullptr;
  std::int64_t passed = 0;  // how many come before it, or are there at all
};

Indexed item_at(const Element& self, std::int64_t index) {
  if (self.selection == Selection::Self) return {index == 0 ? self.node.get() : nullptr};
  Indexed found{self.first_item()};
  for (; found.node != nullptr && found.passed < index; ++found.passed) found.node = self.item_after(found.node);
  self.node.document().vm().limits.spend(found.passed / 16);
  return found;
}

xmlNode* attribute_at(const Element& self, const Value& key) {
  if (key.is_int()) return key.as_int() >= 0 ? item_at(self, key.as_int()).node : nullptr;
  if (self.selection == Selection::Attributes) {
    const bool is_selected = !self.name || self.name == key.as_string();
    return is_selected ? self.find(attributes_of(self.node.get()), XML_ATTRIBUTE_NODE, key.as_string()) : nullptr;
  }
  const xmlNode* const element = self.selection != Selection::Children ? self.first() : nullptr;
  return element != nullptr ? self.find(attributes_of(element), XML_ATTRIBUTE_NODE, key.as_string()) : nullptr;
}

xmlNode* node_at(const Element& self, const Value& key) {
  return means_attribute(self, key) ? attribute_at(self, key) : item_at(self, key.as_int()).node;
}

bool counts(const xmlNode* node, Presence presence) {
  if (node == nullptr || presence != Presence::IsTruthy) return node != nullptr;
  const xmlNode* const child = node->children;
  if (child == nullptr) return false;
  const std::string_view text = child->type == XML_TEXT_NODE && child->next == nullptr ? view(child->content) : "1";
  return !text.empty() && text != "0";
}

bool may_create(Access access) { return access >= Access::Write && access != Access::Unset; }

// False, with an Error, if `[]` means nothing here.
bool may_append(Vm& vm, const Element& self, bool is_assignment) {
  const xmlNode* const first = self.selection != Selection::Children ? self.first() : nullptr;
  const bool is_root = first != nullptr && first->parent != nullptr && is_document(first->parent);
  if (self.selection != Selection::Attributes && !is_root) return true;
  const bool is_value_error = is_assignment && is_root;
  vm.throw_new(is_value_error ? "ValueError" : "Error",
               is_assignment ? "Cannot append to an attribute list" : "Cannot create unnamed attribute");
  return false;
}

// What `[key]` means for elements. It may be made, as a sibling of the selection's first.
NodeRef element_at(Vm& vm, const Element& self, const Value& key, bool creates) {
  const bool is_self = self.selection == Selection::Self;
  const std::int64_t index = key.is_int() ? key.as_int() : 0;
  const Indexed found = key.is_int() && !is_self ? item_at(self, index) : Indexed();
  if (found.node != nullptr) return NodeRef(found.node);
  const xmlNode* const model = self.first();
  if (model == nullptr || !(is_self || creates)) return {};
  NodeRef result = is_self                          ? self.node
                   : is_open_element(model->parent) ? NodeRef(add_element(model->parent, model->name, model->ns))
                                                    : NodeRef();
  if (found.passed < index) {
    warn(vm, "Cannot add element ", view(model->name), " number ", index, " when only ", found.passed,
         " such elements exist");
  }
  return result;
}

// Null, with a TypeError, for what has no plain text.
String text_to_assign(Vm& vm, const Value& given, bool is_attribute) {
  const Value& value = given.dereferenced();
  if (value.is_scalar() || value.is_null()) return to_string(vm, value);
  if (const Element* other = value.is_object() ? state_if<Element>(value.as_object()) : nullptr)
    return other->is_ready(vm) ? other->text() : String();
  vm.type_error("It's not possible to assign a complex type to ", is_attribute ? "attributes" : "properties", ", ",
                value_name(value), " given");
  return {};
}

bool is_named(Vm& vm, const Value& key, std::string_view kind) {
  if (!key.is_string() || !key.as_string().empty()) return true;
  vm.throw_new("ValueError", "Cannot create ", kind, " with an empty name");
  return false;
}

void replace_text(xmlNode* node, const String& text) {
  if (is_in_dtd(node) || (node->type != XML_ELEMENT_NODE && node->type != XML_ATTRIBUTE_NODE)) return;
  set_content(node, text, text.empty() ? Reading::References : Reading::Literal);
}

void write_attribute(Vm& vm, const Element& self, const Value& key, const String& text) {
  if (xmlNode* attribute = attribute_at(self, key)) return replace_text(attribute, text);
  if (key.is_int()) {
    const std::int64_t count = item_at(self, INT64_MAX).passed;
    return warn(vm, "Cannot change attribute number ", key.as_int(), " when only ", count, " attributes exist");
  }
  if (self.selection == Selection::Attributes) return;
  xmlNode* element = self.selection == Selection::Named ? self.first() : self.node.get();
  if (element == nullptr && is_open_element(self.node.get())) element = add_element(self.node.get(), chars(self.name));
  if (is_open_element(element)) set_attribute(element, nullptr, chars(key.as_string()), text);
}

void remove_if_possible(xmlNode* node) {
  if (node != nullptr && node->parent != nullptr && !is_in_dtd(node)) remove_node(node);
}

}  // namespace

Value Element::read_element(Vm& vm, Object& /*self*/, const Value& given, Access access) {
  const Value key = plain_key(vm, given);
  if (vm.failed() || !is_ready(vm) || (key.is_undefined() && !may_append(vm, *this, false))) return {};
  if (means_attribute(*this, key)) return derive(vm, attribute_at(*this, key));
  return derive(vm, element_at(vm, *this, key, may_create(access)).get());
}

void Element::write_element(Vm& vm, Object& /*self*/, const Value& given, const Value& value) {
  const Value key = plain_key(vm, given);
  if (vm.failed() || !is_named(vm, key, "attribute")) return;
  const String text = text_to_assign(vm, value, means_attribute(*this, key));
  if (vm.failed() || !is_ready(vm) || (key.is_undefined() && !may_append(vm, *this, true))) return;
  if (means_attribute(*this, key)) return write_attribute(vm, *this, key, text);
  if (node->type == XML_ATTRIBUTE_NODE) {
    vm.throw_error("Cannot create duplicate attribute");
    return;
  }
  const NodeRef element = element_at(vm, *this, key, true);
  if (element && !vm.failed() && element.is_usable()) replace_text(element.get(), text);
}

bool Element::has_element(Vm& vm, Object& /*self*/, const Value& given, Presence presence) {
  const Value key = plain_key(vm, given);
  return !vm.failed() && is_ready(vm) && counts(node_at(*this, key), presence);
}

void Element::unset_element(Vm& vm, Object& /*self*/, const Value& given) {
  const Value key = plain_key(vm, given);
  if (!vm.failed() && is_ready(vm)) remove_if_possible(node_at(*this, key));
}

Value Element::read_property(Vm& vm, Object& self, const String& wanted, Access access) {
  if (selection == Selection::Attributes) return read_element(vm, self, wanted, access);
  if (!is_ready(vm)) return {};
  xmlNode* const parent = parent_of_names(*this);
  if ((!may_create(access) && access != Access::Quiet) || first_named(*this, wanted) != nullptr)
    return derive(vm, parent, Selection::Named, wanted, space);
  if (access == Access::Quiet || !is_named(vm, wanted, "element") || !is_open_element(parent)) return nullptr;
  return derive(vm, add_element(parent, chars(wanted)));
}

void Element::write_property(Vm& vm, Object& self, const String& wanted, const Value& value) {
  if (selection == Selection::Attributes) return write_element(vm, self, wanted, value);
  if (!is_named(vm, wanted, "element")) return;
  const String text = text_to_assign(vm, value, false);
  if (vm.failed() || !is_ready(vm)) return;
  if (xmlNode* present = first_named(*this, wanted)) {
    if (find(present->next, XML_ELEMENT_NODE, wanted) == nullptr) return replace_text(present, text);
    return warn(vm, "Cannot assign to an array of nodes (duplicate subnodes or attr detected)");
  }
  xmlNode* const parent = parent_of_names(*this);
  if (xmlNode* added = is_open_element(parent) ? add_element(parent, chars(wanted)) : nullptr) set_content(added, text);
}

bool Element::has_property(Vm& vm, Object& self, const String& wanted, Presence presence) {
  if (selection == Selection::Attributes) return has_element(vm, self, wanted, presence);
  return is_ready(vm) && counts(first_named(*this, wanted), presence);
}

void Element::unset_property(Vm& vm, Object& self, const String& wanted) {
  if (selection == Selection::Attributes) return unset_element(vm, self, wanted);
  for (xmlNode* next = is_ready(vm) ? first_named(*this, wanted) : nullptr; next != nullptr;)
    remove_if_possible(std::exchange(next, find(next->next, XML_ELEMENT_NODE, wanted)));
}

}  // namespace minphp::simplexml
