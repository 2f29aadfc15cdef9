#include "grammar/tree_builder.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace minphp {

Node* TreeBuilder::headed_copy(NodeKind kind, const Node& original) {
  Node* made = new (memory_.allocate(sizeof(HeadedNode))) HeadedNode(kind, original.line, original.children());
  made->holds_yield = original.holds_yield;
  return made;
}

Node* TreeBuilder::append(Node* list, Node* child) {
  const std::size_t size = list->children().size();
  Node** children = list->children().data();
  if (size == 0 || (size >= smallest_list && std::has_single_bit(size))) {
    children = static_cast<Node**>(memory_.allocate(std::max(2 * size, smallest_list) * sizeof(Node*)));
    std::ranges::copy(list->children(), children);
  }
  children[size] = child;
  if (child != nullptr) list->holds_yield |= child->holds_yield;
  list->set_children({children, size + 1});
  return list;
}

char* TreeBuilder::allocate_text(std::size_t size) { return static_cast<char*>(memory_.allocate(size)); }

std::string_view TreeBuilder::join(std::initializer_list<std::string_view> pieces) {
  std::size_t size = 0;
  for (const std::string_view piece : pieces) size += piece.size();
  char* const text = allocate_text(size);
  char* out = text;
  for (const std::string_view piece : pieces) out = std::copy(piece.begin(), piece.end(), out);
  return {text, size};
}

std::uint32_t TreeBuilder::column_of(const char* at) const {
  // Many messages about one endless line must not each search all of it.
  constexpr std::size_t longest_line = 4096;
  if (at == nullptr) return 0;
  const auto offset = static_cast<std::size_t>(at - source_.data());
  const std::size_t reach = std::min(offset, longest_line);
  const std::size_t newline = source_.substr(offset - reach, reach).find_last_of("\r\n");
  if (newline != std::string_view::npos) return static_cast<std::uint32_t>(reach - newline);
  return reach == offset ? static_cast<std::uint32_t>(offset + 1) : 0;
}

void TreeBuilder::report(SourceMessage::Kind kind, std::string text, Lexeme where) {
  if (failed_) return;
  messages_.push_back({kind, std::move(text), where.line, column_of(where.start)});
  failed_ = messages_.back().is_error();
}

void TreeBuilder::parse_error(std::string text, Lexeme where) {
  report(SourceMessage::Kind::ParseError, std::move(text), where);
}

void TreeBuilder::compile_error(std::string text) {
  report(SourceMessage::Kind::CompileError, std::move(text), position_);
}

void TreeBuilder::deprecate_when_parsed(std::string text, Lexeme where) {
  late_messages_.push_back({SourceMessage::Kind::Deprecated, std::move(text), where.line, column_of(where.start)});
}

std::vector<SourceMessage> TreeBuilder::take_messages() {
  if (!failed_) {
    // An outer construct is finished after those inside it.
    std::stable_sort(late_messages_.begin(), late_messages_.end(),
                     [](const SourceMessage& left, const SourceMessage& right) { return left.line < right.line; });
    messages_.insert(messages_.end(), late_messages_.begin(), late_messages_.end());
  }
  return std::move(messages_);
}

}  // namespace minphp
