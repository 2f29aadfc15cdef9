// ReflectionType and its three kinds.
#include "stdlib/php/reflection/reflection.h"

namespace minphp::reflection {
namespace {

struct ReflectedType : Reflected<ReflectedType> {
  [[nodiscard]] bool is_empty() const { return !type.is_declared(); }

  TypeDeclaration type;
};
using Self = const ReflectedType;

TypeMask without_null(const TypeDeclaration& type) { return type.mask & ~type_mask::null; }

// In a union, `iterable` shows as Traversable|array.
bool is_iterable(const TypeDeclaration& type) {
  return without_null(type) == (type_mask::iterable | type_mask::array) && type.classes.size() <= 1;
}

std::string_view reflector_for(const TypeDeclaration& type) {
  const TypeMask mask = without_null(type);
  bool is_named = type.is_mixed() || is_iterable(type);
  if (type.classes.empty()) {
    is_named = is_named || mask == type_mask::boolean || (mask & (mask - 1)) == 0;
  } else if (type.classes.size() == 1 && type.classes[0].size() == 1) {
    is_named = is_named || mask == 0;
  } else if (type.classes.size() == 1 && type.mask == 0) {
    return "ReflectionIntersectionType";
  }
  return is_named ? "ReflectionNamedType" : "ReflectionUnionType";
}

bool allows_null(Call& /*call*/, Self& self) { return self.type.allows(type_mask::null); }

String to_text(Call& call, Self& self) {
  if (is_iterable(self.type)) return call.string(allows_null(call, self) ? "?iterable" : "iterable");
  return call.string(self.type.to_string());
}

String get_type_name(Call& call, Self& self) {
  if (without_null(self.type) == 0 && self.type.classes.size() == 1 && self.type.classes[0].size() == 1 &&
      self.type.classes[0][0].view().find('\0') == std::string_view::npos) {
    return self.type.classes[0][0];
  }
  const String text = to_text(call, self);
  return text.view().starts_with('?') ? call.string(text.view().substr(1)) : text;
}

bool is_builtin_type(Call& /*call*/, Self& self) {
  return is_iterable(self.type) || (self.type.classes.empty() && !self.type.allows(type_mask::static_));
}

Array get_alternatives(Call& call, Self& self) {
  Array types(call.heap());
  for (const auto& intersection : self.type.classes)
    types->append(reflect_type(call.vm(), {.classes = {intersection}}));
  TypeMask left = self.type.mask;
  for (const auto& [keyword, bits] : type_mask::in_shown_order) {
    if ((left & bits) != bits) continue;
    types->append(reflect_type(call.vm(), {.mask = bits}));
    left &= ~bits;
  }
  if (allows_null(call, self)) types->append(reflect_type(call.vm(), {.mask = type_mask::null}));
  return types;
}

Array get_intersected(Call& call, Self& self) {
  Array types(call.heap());
  for (const String& name : self.type.classes[0]) types->append(reflect_type(call.vm(), {.classes = {{name}}}));
  return types;
}

constexpr auto type_members =
    builtin_table(builtin<refuse_clone>("private __clone(): void"), method<allows_null>("allowsNull(): tentative bool"),
                  method<to_text>("__toString(): string"));
constexpr auto named_members = builtin_table(method<get_type_name>("getName(): tentative string"),
                                             method<is_builtin_type>("isBuiltin(): tentative bool"));
constexpr auto union_members = builtin_table(method<get_alternatives>("getTypes(): array"));
constexpr auto intersection_members = builtin_table(method<get_intersected>("getTypes(): array"));

constexpr auto classes = builtin_table(
    builtin_class<ReflectedType>("abstract class ReflectionType implements Stringable; unserializable", type_members),
    builtin_class("class ReflectionNamedType extends ReflectionType", named_members),
    builtin_class("class ReflectionUnionType extends ReflectionType", union_members),
    builtin_class("class ReflectionIntersectionType extends ReflectionType", intersection_members));

}  // namespace

ObjectRef reflect_type(Vm& vm, const TypeDeclaration& type) {
  ObjectRef reflector = type.is_declared() ? instantiate(vm, reflector_for(type)) : nullptr;
  if (reflector) reflector->state<ReflectedType>().type = type;
  return reflector;
}

extern constexpr Builtins type_builtins{.classes = classes};

}  // namespace minphp::reflection
