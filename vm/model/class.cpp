#include "vm/model/class.h"

#include <algorithm>

namespace minphp {
namespace {

bool is_visible(std::uint32_t modifiers, const Class* owner, const Class* root, const Class* scope) {
  if ((modifiers & modifier::is_public) != 0 || owner == scope) return true;
  if ((modifiers & modifier::is_private) != 0 || scope == nullptr) return false;
  return scope->is_subtype_of(*root) || root->is_subtype_of(*scope);
}

}  // namespace

std::string_view Class::kind_name() const {
  if (is(modifier::is_interface)) return "interface";
  if (is(modifier::is_trait)) return "trait";
  return is(modifier::is_enum) ? "enum" : "class";
}

bool Class::is_subtype_of(std::string_view builtin_name) const {
  const auto has_name = [&](const Class* each) { return each->name == builtin_name; };
  return std::ranges::any_of(lineage, has_name) || std::ranges::any_of(interfaces, has_name);
}

Value literal_default(const Property& property) {
  const Initializer& initial = property.code->default_value;
  return initial.is_present() || property.is_typed() ? initial.literal : Value(nullptr);
}

void uninitialize(Class& klass) {
  klass.flags &= ~(Class::IsInitialized | Class::HasPlainInstances);
  klass.cases_by_value = {};
  for (std::size_t slot = 0; slot < klass.slots.size(); ++slot) {
    if (klass.slots[slot] != nullptr) klass.defaults[slot] = literal_default(*klass.slots[slot]);
  }
}

bool is_accessible(const Function& method, const Class* scope) {
  return is_visible(method.modifiers, method.scope,
                    method.prototype != nullptr ? method.prototype->scope : method.scope, scope);
}

bool is_accessible(const Property& property, const Class* scope) {
  return is_visible(property.modifiers, property.owner, property.prototype->owner, scope);
}

bool is_accessible(const ClassConstant& constant, const Class* scope) {
  return is_visible(constant.code->modifiers, constant.owner, constant.owner, scope);
}

std::string_view visibility_name(std::uint32_t modifiers) {
  if ((modifiers & modifier::is_private) != 0) return "private";
  return (modifiers & modifier::is_protected) != 0 ? "protected" : "public";
}

}  // namespace minphp
