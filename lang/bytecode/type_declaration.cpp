#include "lang/bytecode/type_declaration.h"

namespace minphp {

std::string TypeDeclaration::to_string() const {
  if (is_mixed()) return "mixed";
  std::string text;
  const auto add = [&text](std::string_view alternative) { text.append(text.empty() ? "" : "|").append(alternative); };
  for (const Intersection& intersection : classes) {
    std::string names;
    for (const String& name : intersection) names.append(names.empty() ? "" : "&").append(name.c_str());
    add(intersection.size() > 1 && (mask != 0 || classes.size() > 1) ? "(" + names + ")" : names);
  }
  TypeMask left = mask;
  for (const auto& [keyword, bits] : type_mask::in_shown_order) {
    if ((left & bits) != bits) continue;
    add(keyword);
    left &= ~bits;
  }
  if (allows(type_mask::resource)) add("resource");
  if (!allows(type_mask::null)) return text;
  if (!text.empty() && text.find_first_of("|&") == std::string::npos) return "?" + text;
  add("null");
  return text;
}

}  // namespace minphp
