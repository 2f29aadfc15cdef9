// ReflectionConstant.
#include "stdlib/php/reflection/descriptions.h"
#include "vm/sdk/scripts.h"

namespace minphp::reflection {

bool is_deprecated(const Constant& constant) {
  return (constant.builtin != nullptr && !constant.builtin->deprecation.empty()) ||
         (constant.code != nullptr && constant.code->find_attribute("Deprecated") != nullptr);
}

namespace {

// It is a copy, since a reload or a checkpoint can take the constant away.
struct ReflectedGlobal : Reflected<ReflectedGlobal> {
  [[nodiscard]] bool is_empty() const { return !constant.name; }
  [[nodiscard]] const String& name() const { return constant.name; }
  void trace(Tracer& tracer) const override { tracer(constant.value); }

  Constant constant;
};
using Self = const ReflectedGlobal;

Result<void> construct(Call& call, std::string_view name) {
  const Constant* const constant = call.vm().registry.find_constant(without_leading_backslash(name));
  if (constant == nullptr) return refuse(call, "Constant \"", name, "\" does not exist");
  set_names(call.vm(), call.self(), call.string(name));
  call.state<ReflectedGlobal>().constant = *constant;
  return {};
}

Value get_value(Call& /*call*/, Self& self) { return self.constant.value; }
bool get_is_deprecated(Call& /*call*/, Self& self) { return is_deprecated(self.constant); }
Value get_file(Call& /*call*/, Self& self) { return self.constant.file ? Value(self.constant.file) : Value(false); }

Value get_own_extension_name(Call& call, Self& self) {
  const Module* const module =
      self.constant.builtin != nullptr ? locate_builtin(call.vm(), &Builtins::constants, self.name()).module : nullptr;
  return module != nullptr ? Value(call.string(module->extension)) : Value(false);
}

ObjectRef get_own_extension(Call& call, Self& self) {
  return reflect_extension(call.vm(), get_own_extension_name(call, self));
}

String describe(Call& call, Self& self) {
  Description text(call.vm());
  text.add_constant(Constant(self.constant));
  return text.finish();
}

Result<Array> get_attributes(Call& call, Self& self, std::optional<std::string_view> name, std::int64_t flags) {
  const Constant& constant = self.constant;
  if (constant.code != nullptr)
    return reflect_attributes(call, {constant.code, AttributeTarget::Constant, nullptr, nullptr}, name, flags);
  return reflect_deprecation(call, is_deprecated(constant) ? constant.builtin->deprecation : std::string_view(),
                             AttributeTarget::Constant, name, flags);
}

constexpr auto members = builtin_table(
    member("public string $name"), builtin<construct>("__construct(string $name)"),
    method<get_name<Self>>("getName(): string"), method<get_namespace_name<Self>>("getNamespaceName(): string"),
    method<get_short_name<Self>>("getShortName(): string"), method<get_value>("getValue(): mixed"),
    method<get_is_deprecated>("isDeprecated(): bool"), method<get_file>("getFileName(): string|false"),
    method<get_own_extension>("getExtension(): ?ReflectionExtension"),
    method<get_own_extension_name>("getExtensionName(): string|false"), method<describe>("__toString(): string"),
    method<get_attributes>("getAttributes(?string $name = null, int $flags = 0): array"));

constexpr auto classes = builtin_table(
    builtin_class<ReflectedGlobal>("class ReflectionConstant implements Reflector; unserializable sealed", members));

}  // namespace

extern constexpr Builtins global_constant_builtins{.classes = classes};

}  // namespace minphp::reflection
