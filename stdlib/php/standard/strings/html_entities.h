// The named character references of HTML 4.01 and HTML 5.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "vm/sdk/builtin.h"

namespace minphp {

struct HtmlEntity {
  std::string_view name;
  char32_t first;
  char32_t second;  // 0 for all but a few
};

// Get one with vm.state<Html4Entities>() or vm.state<Html5Entities>(), which index the table on first use.
class HtmlEntities : public LastingState {
 public:
  // Its `first` is 0 if there is none.
  [[nodiscard]] HtmlEntity find(std::string_view name) const { return by_name_.find(name); }
  // The entities to write for text that starts with `first`: one for it alone, then any for it and a second character.
  [[nodiscard]] std::span<const HtmlEntity> starting_with(char32_t first) const;
  // Those that are written, in order of their characters.
  [[nodiscard]] std::span<const HtmlEntity> preferred() const { return preferred_; }

 protected:
  explicit HtmlEntities(std::string_view table);

 private:
  std::vector<HtmlEntity> preferred_;
  std::vector<std::uint16_t> starts_;  // for the lowest characters, their place in preferred_
  NameMap<HtmlEntity> by_name_;
};

struct Html4Entities final : HtmlEntities {
  Html4Entities();
};
struct Html5Entities final : HtmlEntities {
  Html5Entities();
};

}  // namespace minphp
