#include "stdlib/php/standard/strings/html_entities.h"

#include <algorithm>
#include <charconv>

namespace minphp {
namespace {

#include "stdlib/php/standard/strings/html_entities.def"

// Covers Latin, Greek and Cyrillic.
constexpr char32_t indexed_characters = 0x500;

std::string_view take_until(std::string_view& text, std::string_view separators) {
  const std::string_view taken = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

char32_t character_of(std::string_view digits) {
  std::uint32_t code = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), code, 16);
  return code;
}

}  // namespace

HtmlEntities::HtmlEntities(std::string_view table) {
  while (!table.empty()) {
    std::string_view names = take_until(table, " \n");
    if (names.empty()) continue;
    std::string_view characters = take_until(names, "=");
    HtmlEntity entity{.first = character_of(take_until(characters, "+"))};
    entity.second = character_of(characters);
    starts_.resize(std::min<std::size_t>(entity.first + 1, indexed_characters), preferred_.size());
    for (bool is_first = true; !names.empty(); is_first = false) {
      entity.name = take_until(names, ",");
      if (is_first) preferred_.push_back(entity);
      by_name_.set(entity.name, entity);
    }
  }
}

std::span<const HtmlEntity> HtmlEntities::starting_with(char32_t first) const {
  const auto begin = first < starts_.size() ? preferred_.begin() + starts_[first]
                                            : std::partition_point(
                                                  preferred_.begin(), preferred_.end(),
                                                  [first](const auto& entity) { return entity.first < first; });
  return {begin, std::find_if(begin, preferred_.end(), [first](const auto& entity) { return entity.first != first; })};
}

Html4Entities::Html4Entities() : HtmlEntities(html4_table) {}
Html5Entities::Html5Entities() : HtmlEntities(html5_table) {}

}  // namespace minphp
