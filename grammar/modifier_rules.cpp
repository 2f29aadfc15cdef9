#include "grammar/modifier_rules.h"

#include <array>
#include <string>
#include <string_view>

#include "grammar/spelling.h"

namespace minphp {
namespace {

using namespace modifier;

struct TargetRules {
  std::string_view article;
  std::string_view noun;
  std::uint32_t allowed;
};

// In the order of ModifierTarget.
constexpr auto target_rules = std::to_array<TargetRules>({
    {"a ", "class", is_abstract | is_final | is_readonly},
    {"an ", "anonymous class", is_readonly},
    {"a ", "property", visibility | set_visibility | is_static | is_abstract | is_final | is_readonly},
    {"a ", "method", visibility | is_static | is_abstract | is_final},
    {"a ", "class constant", visibility | is_final},
    {"a ", "parameter", visibility | set_visibility | is_final | is_readonly},
    {"a ", "property hook", is_final},
});

}  // namespace

std::uint32_t add_modifier(TreeBuilder& tree, ModifierTarget target, std::uint32_t flags, std::uint32_t bit) {
  const TargetRules& rules = target_rules[static_cast<std::size_t>(target)];
  const auto repeats = [flags, bit](std::uint32_t group) { return (flags & group) != 0 && (bit & group) != 0; };
  const auto refuse = [&tree](std::initializer_list<std::string_view> pieces) {
    tree.compile_error(std::string(tree.join(pieces)));
  };
  if ((rules.allowed & bit) == 0) {
    refuse({"Cannot use the ", modifier_keywords(bit), " modifier on ", rules.article, rules.noun});
  } else if (repeats(visibility) || repeats(set_visibility)) {
    refuse({"Multiple access type modifiers are not allowed"});
  } else if (repeats(bit)) {
    refuse({"Multiple ", modifier_keywords(bit), " modifiers are not allowed"});
  } else if (repeats(is_abstract | is_final)) {
    refuse({"Cannot use the final modifier on an abstract ", rules.noun});
  }
  return flags | bit;
}

std::uint32_t combine_modifiers(TreeBuilder& tree, ModifierTarget target, const Node& list) {
  std::uint32_t flags = 0;
  for (const Node* item : list.children()) flags = add_modifier(tree, target, flags, item->flags);
  return flags;
}

}  // namespace minphp
