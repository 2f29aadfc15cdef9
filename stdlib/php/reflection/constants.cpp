// ReflectionClassConstant, and the reflectors of enum cases.
#include "stdlib/php/reflection/descriptions.h"

namespace minphp::reflection {
namespace {

struct ReflectedConstant : Reflected<ReflectedConstant> {
  [[nodiscard]] bool is_empty() const { return constant == nullptr; }
  [[nodiscard]] const ConstantCode& code() const { return *constant->code; }
  [[nodiscard]] std::uint32_t modifiers() const { return code().modifiers; }
  [[nodiscard]] const String& name() const { return code().name; }

  ClassConstant* constant = nullptr;
};
using Self = const ReflectedConstant;

enum class Wanted : std::uint8_t { Constant, Case, BackedCase };

template <Wanted wanted>
Result<void> construct(Call& call, const Value& owner, std::string_view name) {
  const Class* klass = require_class(call.vm(), owner);
  if (klass == nullptr) return Failed{};
  ClassConstant* constant = klass->constants.find(name);
  if (constant == nullptr) return refuse(call, "Constant ", klass->display_name(), "::", name, " does not exist");
  const std::string_view class_name = constant->owner->display_name();
  if (wanted != Wanted::Constant && !constant->code->is_case) {
    return refuse(call, "Constant ", class_name, "::", name, " is not a case");
  }
  if (wanted == Wanted::BackedCase && klass->code->backing_type == 0) {
    return refuse(call, "Enum case ", class_name, "::", name, " is not a backed case");
  }
  set_names(call.vm(), call.self(), constant->code->name, constant->owner);
  call.state<ReflectedConstant>().constant = constant;
  return {};
}

Value get_value(Call& call, Self& self) { return constant_value(call.vm(), *self.constant); }

Value get_backing_value(Call& call, Self& self) {
  const Value instance = get_value(call, self);
  return instance.is_object() ? instance.as_object().slot(1) : Value();
}

std::int64_t get_modifiers(Call& /*call*/, Self& self) {
  return self.modifiers() & (modifier::visibility | modifier::is_final);
}

ObjectRef get_declaring_class(Call& call, Self& self) { return reflect_class(call.vm(), self.constant->owner); }
bool is_case(Call& /*call*/, Self& self) { return self.code().is_case; }
bool is_marked_deprecated(Call& /*call*/, Self& self) { return self.code().find_attribute("Deprecated") != nullptr; }
bool has_type(Call& /*call*/, Self& self) { return self.code().type.is_declared(); }
ObjectRef get_type(Call& call, Self& self) { return reflect_type(call.vm(), self.code().type); }

Result<Array> get_attributes(Call& call, Self& self, std::optional<std::string_view> name, std::int64_t flags) {
  Class* owner = self.constant->owner;
  return reflect_attributes(call, {&self.code(), AttributeTarget::ClassConstant, owner, owner->code->file}, name,
                            flags);
}

String describe(Call& call, Self& self) {
  Description text(call.vm());
  text.add_class_constant(*self.constant);
  return text.finish();
}

constexpr auto constant_members =
    builtin_table(member("const int IS_PUBLIC = 1"), member("const int IS_PROTECTED = 2"),
                  member("const int IS_PRIVATE = 4"), member("const int IS_FINAL = 32"), member("public string $name"),
                  member("public string $class"), builtin<refuse_clone>("private __clone(): void"),
                  builtin<construct<Wanted::Constant>>("__construct(object|string $class, string $constant)"),
                  method<describe>("__toString(): string"), method<get_name<Self>>("getName(): tentative string"),
                  method<get_value>("getValue(): tentative mixed"),
                  method<has_modifier<Self, modifier::is_public>>("isPublic(): tentative bool"),
                  method<has_modifier<Self, modifier::is_private>>("isPrivate(): tentative bool"),
                  method<has_modifier<Self, modifier::is_protected>>("isProtected(): tentative bool"),
                  method<has_modifier<Self, modifier::is_final>>("isFinal(): bool"),
                  method<get_modifiers>("getModifiers(): tentative int"),
                  method<get_declaring_class>("getDeclaringClass(): tentative ReflectionClass"),
                  method<get_doc_comment<Self>>("getDocComment(): tentative string|false"),
                  method<get_attributes>("getAttributes(?string $name = null, int $flags = 0): array"),
                  method<is_case>("isEnumCase(): bool"), method<is_marked_deprecated>("isDeprecated(): bool"),
                  method<has_type>("hasType(): bool"), method<get_type>("getType(): ?ReflectionType"));

constexpr auto case_members =
    builtin_table(builtin<construct<Wanted::Case>>("__construct(object|string $class, string $constant)"),
                  method<get_declaring_class>("getEnum(): ReflectionEnum"), method<get_value>("getValue(): UnitEnum"));

constexpr auto backed_case_members =
    builtin_table(builtin<construct<Wanted::BackedCase>>("__construct(object|string $class, string $constant)"),
                  method<get_backing_value>("getBackingValue(): string|int"));

constexpr auto classes =
    builtin_table(builtin_class<ReflectedConstant>("class ReflectionClassConstant implements Reflector; unserializable",
                                                   constant_members),
                  builtin_class("class ReflectionEnumUnitCase extends ReflectionClassConstant", case_members),
                  builtin_class("class ReflectionEnumBackedCase extends ReflectionEnumUnitCase", backed_case_members));

}  // namespace

ObjectRef reflect_constant(Vm& vm, ClassConstant& constant, std::string_view as) {
  ObjectRef reflector = make_reflector(vm, as, constant.code->name, constant.owner);
  if (reflector) reflector->state<ReflectedConstant>().constant = &constant;
  return reflector;
}

extern constexpr Builtins constant_builtins{.classes = classes};

}  // namespace minphp::reflection
