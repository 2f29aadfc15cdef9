#include "vm/loading/reload/fitting.h"

#include <algorithm>

namespace minphp {
namespace {

bool is_same_name(const String& one, const String& other) {
  return one && other ? equals_ignoring_case(one, other) : !one && !other;
}

bool is_same_property(const Property& before, const Property& now) {
  return before.modifiers == now.modifiers && before.slot == now.slot &&
         equals_ignoring_case(before.code->type.to_string(), now.code->type.to_string()) &&
         (before.get_hook == nullptr) == (now.get_hook == nullptr) &&
         (before.set_hook == nullptr) == (now.set_hook == nullptr);
}

std::string misfit_of_properties(const Class& before, const Class& now) {
  const auto lacks = [](const Class& klass, const Property& property) {
    return std::ranges::none_of(klass.own_properties, [&](const auto& each) { return each->name == property.name; });
  };
  const auto label = [&](const Property& property) { return concat(now.display_name(), "::$", property.name); };
  for (const auto& property : now.own_properties) {
    if (lacks(before, *property)) return concat("the property ", label(*property), " cannot be added");
  }
  for (const auto& property : before.own_properties) {
    if (lacks(now, *property)) return concat("the property ", label(*property), " cannot be removed");
  }
  for (std::size_t index = 0; index < now.own_properties.size(); ++index) {
    const Property& property = *now.own_properties[index];
    if (property.name != before.own_properties[index]->name)
      return concat("the properties of ", now.display_name(), " cannot change their order");
    if (!is_same_property(*before.own_properties[index], property))
      return concat("the property ", label(property), " cannot change its type, its modifiers or which hooks it has");
  }
  return {};
}

bool is_same_case(const ConstantCode& before, const ConstantCode& now) {
  const Value& one = before.value.literal;
  const Value& other = now.value.literal;
  if (one.type() != other.type()) return false;
  if (one.is_undefined()) return is_same_name(before.value.source, now.value.source);
  return one.is_string() ? one.as_string() == other.as_string() : one.as_int() == other.as_int();
}

}  // namespace

std::string misfit_of_declaration(const Class& before, const ClassCode& code) {
  constexpr std::uint32_t kinds = modifier::is_interface | modifier::is_trait | modifier::is_enum;
  const ClassCode& old_code = *before.code;
  if ((old_code.modifiers & kinds) != (code.modifiers & kinds) || old_code.backing_type != code.backing_type)
    return concat(before.kind_name(), " ", before.display_name(), " cannot become one of another kind");
  if (!is_same_name(old_code.parent, code.parent))
    return concat("the parent of ", before.display_name(), " cannot change");
  return {};
}

std::string misfit_of_members(const Class& before, const Class& now) {
  for (const Class* interface : before.interfaces) {
    if (std::ranges::find(now.interfaces, interface) == now.interfaces.end())
      return concat(now.display_name(), " cannot stop implementing ", interface->display_name());
  }
  for (const auto& constant : before.own_constants) {
    const ConstantCode& code = *constant->code;
    const ClassConstant* const found = now.constants.find(code.name);
    const std::string label = concat(code.is_case ? "the case " : "the constant ", now.display_name(), "::", code.name);
    if (found == nullptr || found->owner != &now || found->code->is_case != code.is_case)
      return label + " cannot be removed";
    if (code.is_case && !is_same_case(code, *found->code)) return label + " cannot change its value";
  }
  return misfit_of_properties(before, now);
}

}  // namespace minphp
