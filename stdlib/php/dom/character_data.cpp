// DOMCharacterData, and the classes that extend it. Offsets and counts are in characters.
#include "stdlib/php/dom/insertion.h"
#include "stdlib/php/dom/parts.h"

namespace minphp::dom {
namespace {

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) != 0x80; }

// Where the character of that number begins, or the end of the text.
std::size_t byte_offset(std::string_view text, std::int64_t characters) {
  std::size_t offset = 0;
  while (offset < text.size() && !(starts_character(text[offset]) && characters-- == 0)) ++offset;
  return offset;
}

std::int64_t length_of(const xmlNode* node) { return std::ranges::count_if(view(node->content), starts_character); }

struct Cut {
  std::string_view before;
  std::string_view inside;
  std::string_view after;
};

// Nothing, with the fault, if the range is wrong.
std::optional<Cut> cut(xmlNode* node, std::int64_t offset, std::int64_t count) {
  if (offset < 0 || count < 0 || count > INT32_MAX || offset > length_of(node)) {
    refuse(node, Fault::IndexSize);
    return std::nullopt;
  }
  const std::string_view text = view(node->content);
  const std::string_view rest = text.substr(byte_offset(text, offset));
  const std::size_t size = byte_offset(rest, count);
  return Cut{text.substr(0, text.size() - rest.size()), rest.substr(0, size), rest.substr(size)};
}

bool set_joined(Call& call, xmlNode* node, const Cut& pieces) {
  StringBuilder text(call.heap());
  text << pieces.before << pieces.inside << pieces.after;
  if (!text.failed()) set_node_value(call.vm(), node, text.finish());
  return true;
}

Value substring_data(Call& call, xmlNode* node, std::int64_t offset, std::int64_t count) {
  const std::optional<Cut> pieces = cut(node, offset, count);
  return pieces ? Value(call.string(pieces->inside)) : Value(false);
}

bool replace_data(Call& call, xmlNode* node, std::int64_t offset, std::int64_t count, std::string_view text) {
  const std::optional<Cut> pieces = cut(node, offset, count);
  return pieces && set_joined(call, node, {pieces->before, text, pieces->after});
}

bool append_data(Call& call, xmlNode* node, std::string_view text) {
  return set_joined(call, node, {view(node->content), text, {}});
}
bool insert_data(Call& call, xmlNode* node, std::int64_t offset, std::string_view text) {
  return replace_data(call, node, offset, 0, text);
}
bool delete_data(Call& call, xmlNode* node, std::int64_t offset, std::int64_t count) {
  return replace_data(call, node, offset, count, {});
}

Value length(Vm& /*vm*/, xmlNode* node) { return length_of(node); }

Value whole_text(Vm& vm, xmlNode* node) {
  while (node->prev != nullptr && is_text(node->prev)) node = node->prev;
  StringBuilder text(vm.heap);
  for (; node != nullptr && is_text(node); node = node->next) text << view(node->content);
  return text.finish();
}

bool is_white_space(Call& /*call*/, xmlNode* node) { return xmlIsBlankNode(node) != 0; }

Result<Value> split_text(Call& call, xmlNode* node, std::int64_t offset) {
  if (offset < 0) return call.value_error(1, "must be greater than or equal to 0");
  if (offset > length_of(node)) return false;
  if (is_in_dtd(node)) return refuse(node, Fault::NoModification);
  const String text = text_content(node);
  const std::size_t split = byte_offset(text, offset);
  NodeRef second;
  {
    const QuietScope scope(call.vm());
    second = NodeRef(xmlNewDocText(node->doc, chars(text) + split));
    if (!second) return false;
    set_content(node, text.view().substr(0, split));
    if (node->parent != nullptr) insert_child(node->parent, second.get(), node->next);
  }
  return wrap(call.vm(), second.get());
}

template <xmlNode* (*make)(xmlDoc*, const xmlChar*)>
void construct(Call& call, const String& text) {
  const NodeRef stand_in = Document::stand_in(call.vm());
  const QuietScope scope(call.vm());
  call.state<NodeState>().bind(NodeRef(make(stand_in->doc, chars(text))));
}

xmlNode* make_text(xmlDoc* document, const xmlChar* text) { return xmlNewDocText(document, text); }
xmlNode* make_section(xmlDoc* document, const xmlChar* text) {
  return xmlNewCDataBlock(document, text, xmlStrlen(text));
}

constexpr auto data_properties = std::to_array<ServedProperty>({
    {"string $data {}", reads<text_of>, writes<set_node_value>},
    {"int $length {}", reads<length>},
    {"?DOMElement $previousElementSibling {}", reads<previous_element_sibling>},
    {"?DOMElement $nextElementSibling {}", reads<next_element_sibling>},
});
constexpr auto text_properties = std::to_array<ServedProperty>({{"string $wholeText {}", reads<whole_text>}});

const PropertyIndex& text_index() {
  static const PropertyIndex index{text_properties, data_properties, node_properties()};
  return index;
}

constexpr auto data_members =
    members_with(data_properties, method<append_data>("appendData(string $data): tentative true"),
                 method<substring_data>("substringData(int $offset, int $count)"),
                 method<insert_data>("insertData(int $offset, string $data): tentative bool"),
                 method<delete_data>("deleteData(int $offset, int $count): tentative bool"),
                 method<replace_data>("replaceData(int $offset, int $count, string $data): tentative bool"),
                 replace_with_row, remove_row, before_row, after_row);
constexpr auto text_members =
    members_with(text_properties, builtin<construct<make_text>>(R"(__construct(string $data = ""))"),
                 method<is_white_space>("isWhitespaceInElementContent(): tentative bool"),
                 method<is_white_space>("isElementContentWhitespace(): tentative bool"),
                 method<split_text>("splitText(int $offset)"));
constexpr auto comment_members =
    builtin_table(builtin<construct<xmlNewDocComment>>(R"(__construct(string $data = ""))"));
constexpr auto section_members = builtin_table(builtin<construct<make_section>>("__construct(string $data)"));

constexpr auto classes =
    builtin_table(builtin_class<NodeWith<data_properties>>(
                      "class DOMCharacterData extends DOMNode implements DOMChildNode", data_members),
                  builtin_class<Serving<NodeState, text_index>>("class DOMText extends DOMCharacterData", text_members),
                  builtin_class("class DOMComment extends DOMCharacterData", comment_members),
                  builtin_class("class DOMCdataSection extends DOMText", section_members));

}  // namespace

constexpr Builtins character_data_builtins{.classes = classes};

}  // namespace minphp::dom
