#include "grammar/printer/printer.h"

namespace minphp {

void Printer::print(const Node* node, Binding place) {
  if (node == nullptr) return;
  if (const auto respelled = respellings_.find(node); respelled != respellings_.end()) return put(respelled->second);
  if (depth_ >= deepest) {
    put("...");
    return;
  }
  ++depth_;
  if (!literal(*node) && !access(*node) && !operation(*node, place) && !declaration(*node)) statement(*node);
  --depth_;
}

void Printer::put(std::string_view before, const Node* node, std::string_view after) {
  put(before);
  print(node);
  put(after);
}

void Printer::put_if_present(std::string_view before, const Node* node, std::string_view after) {
  if (node != nullptr) put(before, node, after);
}

void Printer::separated(const Node* list, std::string_view separator) {
  for (std::size_t i = 0; i < list->children().size(); ++i) put(i == 0 ? "" : separator, list->child(i));
}

// In these lists PHP leaves out the leading backslash of a name.
void Printer::name_list(const Node& list, std::string_view separator) {
  for (const Node* name : list.children()) out_.append(name == list.child(0) ? "" : separator).append(name->text());
}

std::string to_source(const Node& expression, const Respellings& respellings) {
  Printer printer(respellings);
  printer.print(&expression);
  return printer.take();
}

}  // namespace minphp
