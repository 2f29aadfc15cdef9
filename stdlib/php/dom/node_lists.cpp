#include "stdlib/php/dom/node_lists.h"

#include <libxml/entities.h>
#include <libxml/hash.h>

#include "stdlib/php/dom/parts.h"
#include "stdlib/support/arguments.h"
#include "stdlib/support/internal_iterator.h"

namespace minphp::dom {
namespace {

// The library's notations are no nodes, so a script gets a copy in the shape of an entity.
NodeRef notation_node(Vm& vm, const xmlNotation* notation) {
  if (notation == nullptr) return {};
  const NodeRef stand_in = Document::stand_in(vm);
  const QuietScope scope(vm);
  void* const block = xmlMalloc(sizeof(xmlEntity));
  if (block == nullptr) return {};
  return NodeRef(as_node(new (block) xmlEntity{.type = XML_NOTATION_NODE,
                                               .name = xmlStrdup(notation->name),
                                               .doc = stand_in->doc,
                                               .ExternalID = xmlStrdup(notation->PublicID),
                                               .SystemID = xmlStrdup(notation->SystemID)}));
}

struct List : BuiltinState {
  void trace(Tracer& tracer) const override {
    tracer(base);
    tracer(fixed);
  }
  Ref<Iteration> iterate(Vm& vm, Object& self, bool by_reference) override;
  Value read_element(Vm& vm, Object& self, const Value& key, Access access) override;
  bool has_element(Vm& vm, Object& self, const Value& key, Presence /*presence*/) override {
    const Value index = index_in(vm, key);
    return !(index.is_int() && index.as_int() < 0) && read_element(vm, self, key, Access::Quiet).is_object();
  }

  [[nodiscard]] bool is_map() const { return listing >= Listing::Attributes; }
  std::int64_t length(Vm& vm);
  Value item(Vm& vm, std::int64_t index);
  Value named_item(Vm& vm, const xmlChar* name, const xmlChar* uri, bool is_qualified);

  Listing listing = Listing::Fixed;
  ObjectRef base;
  Array fixed;
  // For Elements. A null one matches all.
  String wanted_name;
  String wanted_uri;

 private:
  // An int, or a string that is no number.
  static Value index_in(Vm& vm, const Value& key) {
    return key.is_string() && !parse_number(key.as_string()).is_numeric() ? key : Value(to_int(vm, key));
  }
  xmlNode* refreshed_root(Vm& vm);
  [[nodiscard]] bool matches(const xmlNode* node) const;
  xmlNode* after(xmlNode* root, xmlNode* node) const;
  xmlNode* before(xmlNode* node) const;
  xmlHashTable* table_of(xmlNode* dtd) const {
    return static_cast<xmlHashTable*>(listing == Listing::Entities ? as_dtd(dtd)->entities : as_dtd(dtd)->notations);
  }
  Value wrap_entry(Vm& vm, void* entry) const {
    if (listing == Listing::Entities) return wrap(vm, static_cast<xmlNode*>(entry));
    return wrap(vm, notation_node(vm, static_cast<xmlNotation*>(entry)).get());
  }

  // What holds while the root and its document's version are these.
  NodeRef known_root_;
  std::uint64_t known_version_ = 0;
  std::int64_t known_length_ = no_count;
  std::int64_t known_index_ = -1;
  xmlNode* known_node_ = nullptr;
};

xmlNode* List::refreshed_root(Vm& vm) {
  xmlNode* const root = node_of(vm, *base);
  if (root == nullptr) return nullptr;
  // The version does not count attributes, which are few.
  const std::uint64_t version = Document::of(root).version();
  if (version != known_version_ || root != known_root_.get() || listing == Listing::Attributes ||
      root->type == XML_ATTRIBUTE_NODE) {
    known_root_ = NodeRef(root);
    known_version_ = version;
    known_length_ = no_count;
    known_index_ = -1;
    known_node_ = nullptr;
  }
  return root;
}

bool List::matches(const xmlNode* node) const {
  return is_element(node) && (!wanted_name || std::strcmp(c_string(node->name), wanted_name.c_str()) == 0) &&
         (!wanted_uri || wanted_uri == view(node->ns != nullptr ? node->ns->href : nullptr));
}

// The first if `node` is null.
xmlNode* List::after(xmlNode* root, xmlNode* node) const {
  if (listing == Listing::Elements) {
    node = next_in_tree(node != nullptr ? node : root, root);
    while (node != nullptr && !matches(node)) node = next_in_tree(node, root);
    return node;
  }
  if (node != nullptr) return root->type != XML_ENTITY_REF_NODE ? node->next : nullptr;
  if (listing == Listing::Attributes) return as_node(root->properties);
  return root->type == XML_DTD_NODE ? root->children : first_visible_child(root);
}

// There must be one.
xmlNode* List::before(xmlNode* node) const {
  if (listing != Listing::Elements) return node->prev;
  do {
    if (node->prev == nullptr) {
      node = node->parent;
      continue;
    }
    for (node = node->prev; is_element(node) && node->last != nullptr;) node = node->last;
  } while (!matches(node));
  return node;
}

std::int64_t List::length(Vm& vm) {
  if (listing == Listing::Fixed) return fixed.size();
  xmlNode* const root = refreshed_root(vm);
  if (root == nullptr) return 0;
  if (listing >= Listing::Entities) return std::max(xmlHashSize(table_of(root)), 0);
  if (known_length_ == no_count) {
    known_length_ = 0;
    for (xmlNode* node = after(root, nullptr); node != nullptr; node = after(root, node)) ++known_length_;
    vm.limits.spend(known_length_ / 16);
  }
  return known_length_;
}

Value List::item(Vm& vm, std::int64_t index) {
  if (listing == Listing::Fixed) return index >= 0 && index < fixed.size() ? *fixed->find(index) : Value(nullptr);
  xmlNode* const root = refreshed_root(vm);
  if (root == nullptr || index < 0) return nullptr;
  if (listing >= Listing::Entities) {
    std::pair<std::int64_t, void*> search(index, nullptr);
    const auto count_down = [](void* entry, void* data, const xmlChar* /*name*/) {
      auto& [left, found] = *static_cast<decltype(search)*>(data);
      if (left-- == 0) found = entry;
    };
    xmlHashScan(table_of(root), count_down, &search);
    return wrap_entry(vm, search.second);
  }
  if (index < known_index_ / 2) std::tie(known_index_, known_node_) = std::pair(-1, nullptr);
  vm.limits.spend(std::abs(std::min<std::int64_t>(index, INT32_MAX) - known_index_) / 16);
  for (; known_index_ > index; --known_index_) known_node_ = before(known_node_);
  for (; known_index_ < index; ++known_index_) {
    xmlNode* const next = after(root, known_node_);
    if (next == nullptr) return nullptr;
    known_node_ = next;
  }
  return wrap(vm, known_node_);
}

Value List::named_item(Vm& vm, const xmlChar* name, const xmlChar* uri, bool is_qualified) {
  xmlNode* const root = is_map() ? node_of(vm, *base) : nullptr;
  if (root == nullptr) return nullptr;
  if (listing != Listing::Attributes) return wrap_entry(vm, xmlHashLookup(table_of(root), name));
  if (is_qualified) return wrap(vm, as_node(find_attribute(root, name, uri)));
  xmlAttr* attribute = root->properties;
  while (attribute != nullptr && view(attribute->name) != view(name)) attribute = attribute->next;
  return wrap(vm, as_node(attribute));
}

Value List::read_element(Vm& vm, Object& self, const Value& key, Access access) {
  if (self.klass().magic.offset_get != nullptr) return BuiltinState::read_element(vm, self, key, access);
  const bool is_map = self.is_instance_of("DOMNamedNodeMap");
  if (key.is_undefined()) {
    vm.throw_error("Cannot access ", is_map ? "DOMNamedNodeMap" : "DOMNodeList", " without offset");
    return {};
  }
  const Value index = index_in(vm, key.dereferenced());
  if (index.is_string()) return named_item(vm, chars(index.as_string()), nullptr, false);
  if (is_map && (index.as_int() < 0 || index.as_int() > INT32_MAX)) {
    vm.throw_new("ValueError", "must be between 0 and ", INT32_MAX);
    return {};
  }
  return item(vm, index.as_int());
}

// Children and attributes are followed from one to the next, so the walk ends if the current one is removed.
class ListIteration final : public Iteration {
 public:
  explicit ListIteration(Object& list) : list_(&list) {}

  void trace(Tracer& tracer) const override {
    tracer(list_);
    tracer(current_);
  }
  void rewind(Vm& vm) override {
    index_ = 0;
    current_ = list().item(vm, 0);
  }
  bool valid(Vm& /*vm*/) override { return current_.is_object(); }
  Value current(Vm& /*vm*/) override { return current_; }
  Value key(Vm& vm) override {
    if (!list().is_map()) return index_;
    const xmlNode* const node = current_.is_object() ? node_of(vm, current_.as_object()) : nullptr;
    return string_or_null(vm.heap, node != nullptr ? node->name : nullptr);
  }
  void next(Vm& vm) override {
    if (!current_.is_object()) return;
    ++index_;
    if (list().listing != Listing::Children && list().listing != Listing::Attributes) {
      current_ = list().item(vm, index_);
    } else if (const xmlNode* node = node_of(vm, current_.as_object())) {
      const bool is_only_child = list().base->state<NodeState>().node->type == XML_ENTITY_REF_NODE;
      current_ = wrap(vm, is_only_child ? nullptr : node->next);
    }
  }

 private:
  [[nodiscard]] List& list() const { return list_->state<List>(); }

  ObjectRef list_;
  Value current_ = nullptr;
  std::int64_t index_ = 0;
};

Ref<Iteration> List::iterate(Vm& vm, Object& self, bool by_reference) {
  if (!self.klass().magic.get_iterator->is_builtin()) return nullptr;
  if (!by_reference) return Managed::make<ListIteration>(vm.heap, self);
  vm.throw_error("An iterator cannot be used with foreach by reference");
  return nullptr;
}

Value length(Vm& vm, Object& self) { return self.state<List>().length(vm); }
Value count(Call& call) { return length(call.vm(), call.self()); }
Value item(Call& call, std::int64_t index) { return call.state<List>().item(call.vm(), index); }

Result<Value> map_item(Call& call, std::int64_t index) {
  if (index < 0 || index > INT32_MAX) return call.value_error(1, "must be between 0 and ", INT32_MAX);
  return item(call, index);
}

Value named_item(Call& call, const String& name) {
  return call.state<List>().named_item(call.vm(), chars(name), nullptr, false);
}

Value named_item_in_namespace(Call& call, const String* uri, const String& name) {
  return call.state<List>().named_item(call.vm(), chars(name), chars(uri), true);
}

ObjectRef get_iterator(Call& call) {
  Ref<Iteration> iteration = Managed::make<ListIteration>(call.heap(), call.self());
  iteration->take_object_id(call.vm().objects);
  return make_internal_iterator(call.vm(), std::move(iteration));
}

Value matching_elements(Call& call, const String& name, const String& uri) {
  Value made = live_list(call.vm(), call.self(), Listing::Elements);
  if (!made.is_object()) return {};
  auto& list = made.as_object().state<List>();
  if (name != "*") list.wanted_name = name;
  if (uri && uri != "*") list.wanted_uri = uri;
  return made;
}

constexpr auto properties = std::to_array<ServedProperty>({{"int $length {}", length}});

constexpr auto list_members =
    members_with(properties, builtin<count>("count(): tentative int"), builtin<get_iterator>("getIterator(): Iterator"),
                 builtin<item>("item(int $index)"));
constexpr auto map_members = members_with(
    properties, builtin<named_item>("getNamedItem(string $qualifiedName): tentative ?DOMNode"),
    builtin<named_item_in_namespace>("getNamedItemNS(?string $namespace, string $localName): tentative ?DOMNode"),
    builtin<map_item>("item(int $index): tentative ?DOMNode"), builtin<count>("count(): tentative int"),
    builtin<get_iterator>("getIterator(): Iterator"));

using ListState = Serving<List, index_of<properties>>;
constexpr auto classes = builtin_table(
    builtin_class<ListState>("class DOMNodeList implements IteratorAggregate, Countable", list_members),
    builtin_class<ListState>("class DOMNamedNodeMap implements IteratorAggregate, Countable", map_members));

}  // namespace

Value live_list(Vm& vm, Object& base, Listing listing) {
  ObjectRef list = instantiate(vm, listing >= Listing::Attributes ? "DOMNamedNodeMap" : "DOMNodeList");
  if (!list) return {};
  list->state<List>().listing = listing;
  list->state<List>().base = ObjectRef(&base);
  return list;
}

Value fixed_list(Vm& vm, Array nodes) {
  ObjectRef list = instantiate(vm, "DOMNodeList");
  if (list) list->state<List>().fixed = std::move(nodes);
  return list;
}

Value elements_by_name(Call& call, xmlNode* /*node*/, const String& name) {
  return path_argument(call, 1, name) ? matching_elements(call, name, {}) : Value();
}

Value elements_by_namespace(Call& call, xmlNode* /*node*/, const String* uri, const String& name) {
  const String space = uri != nullptr ? *uri : String::empty_string();
  return path_argument(call, 1, space) && path_argument(call, 2, name) ? matching_elements(call, name, space) : Value();
}

constexpr Builtins list_builtins{.classes = classes};

}  // namespace minphp::dom
