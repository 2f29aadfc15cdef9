#include "stdlib/php/libxml/errors.h"
#include "stdlib/php/xml/parser.h"

namespace minphp::xml {
namespace {

constexpr int deepest = 255;

}  // namespace

Outline::Outline(Vm& vm) : entries(vm.heap), positions(vm.heap), vm_(vm) {
  std::size_t next = 0;
  for (const char* word : {"tag", "type", "level", "attributes", "value", "open", "complete", "close", "cdata"}) {
    words_[next++] = String(vm.heap, word);
  }
}

bool Outline::is_within_depth(int level) {
  if (level == deepest + 1) {
    libxml::raise_in_callers_name(vm_, level::warning, "Maximum depth exceeded - Results truncated");
  }
  return level <= deepest;
}

ArrayData& Outline::last_entry() { return entries->list_values().back().edit_array(vm_.heap); }

ArrayData& Outline::add_entry(const String& tag) {
  Value& places = positions->find_or_add(tag);
  if (places.is_null()) places = Array(vm_.heap);
  places.edit_array(vm_.heap).append(entries.size());
  entries->append(Array::for_fields(vm_.heap, 4));
  ArrayData& entry = last_entry();
  entry.set_field(words_[Tag], tag);
  return entry;
}

void Outline::open(const String& tag, int level, const Array& attributes) {
  if (!is_within_depth(level)) return;
  ArrayData& entry = add_entry(tag);
  entry.set_field(words_[Kind], words_[Open]);
  entry.set_field(words_[Level], level);
  if (!attributes.empty()) entry.set_field(words_[Attributes], attributes);
  open_tags_.push_back(tag);
  last_ = Last::Opening;
}

void Outline::close(const String& tag, int level) {
  if (level <= deepest && !open_tags_.empty()) open_tags_.pop_back();
  if (std::exchange(last_, Last::Other) == Last::Opening) return last_entry().set(words_[Kind], words_[Complete]);
  ArrayData& entry = add_entry(tag);
  entry.set_field(words_[Kind], words_[Close]);
  entry.set_field(words_[Level], level);
}

void Outline::add_text(const String& text, int level, bool skips_white) {
  if (Value* earlier = last_ != Last::Other ? last_entry().find(words_[Content]) : nullptr) {
    String joined = earlier->as_string();
    *earlier = nullptr;
    joined.append(vm_.heap, text);
    *earlier = std::move(joined);
    return;
  }
  if (skips_white && text.view().find_first_not_of(" \t\n") == std::string_view::npos) return;
  if (last_ == Last::Opening) return last_entry().set_field(words_[Content], text);
  if (!is_within_depth(level) || open_tags_.empty()) return;
  ArrayData& entry = add_entry(open_tags_.back());
  entry.set_field(words_[Content], text);
  entry.set_field(words_[Kind], words_[Text]);
  entry.set_field(words_[Level], level);
  last_ = Last::Text;
}

}  // namespace minphp::xml
