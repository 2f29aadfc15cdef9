// ReflectionAttribute.
#include <map>

#include "stdlib/php/reflection/descriptions.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/objects.h"

namespace minphp::reflection {
namespace {

constexpr std::int64_t all_targets = 127;
constexpr std::int64_t repeatable = 128;
constexpr std::int64_t filter_by_instance = 2;

struct ReflectedAttribute : Reflected<ReflectedAttribute> {
  [[nodiscard]] bool is_empty() const { return code == nullptr; }
  [[nodiscard]] const String& name() const { return code->name; }

  const AttributeCode* code = nullptr;
  AttributeSite site{};
  CodeHold hold;  // of the file that `code` and `site` point into
};
using Self = const ReflectedAttribute;

Failed refuse_construction(Call& call, Variadic /*ignored*/) {
  return refuse(call, "Cannot directly instantiate ReflectionAttribute");
}

std::int64_t get_target(Call& /*call*/, Self& self) { return static_cast<std::int64_t>(self.site.target); }

bool is_repeated(Call& /*call*/, Self& self) {
  for (const AttributeCode& other : self.site.declaration->attributes) {
    if (&other != self.code && equals_ignoring_case(other.name, self.name())) return true;
  }
  return false;
}

Array get_arguments(Call& call, Self& self) {
  Array arguments(call.heap());
  for (const AttributeCode::Argument& argument : self.code->arguments) {
    Value value = evaluate(call.vm(), argument.value, self.site.scope);
    if (call.failed()) break;
    if (argument.name) {
      arguments->set(argument.name, std::move(value));
    } else {
      arguments->append(std::move(value));
    }
  }
  return arguments;
}

String describe(Call& call, Self& self) {
  const std::vector<AttributeCode::Argument>& arguments = self.code->arguments;
  Description text(call.vm());
  text.add("Attribute [ ", self.name(), " ]");
  if (!arguments.empty()) text.add(" {\n  - Arguments [", arguments.size(), "] {\n");
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const auto& [name, value] = arguments[i];
    text.add("    Argument #", i, " [ ", name ? concat(name, " = ") : "");
    text.add_initializer(value);
    text.add(" ]\n");
  }
  text.add(arguments.empty() ? "\n" : "  }\n}\n");
  return text.finish();
}

// What the class's own #[Attribute] says. It may fail.
std::int64_t flags_of(Vm& vm, Class& klass) {
  const AttributeCode* marker = klass.code->find_attribute("Attribute");
  if (marker == nullptr) {
    vm.throw_error("Attempting to use non-attribute class \"", klass.display_name(), "\" as attribute");
    return 0;
  }
  if (marker->arguments.empty()) return all_targets;
  const Value flags = evaluate(vm, marker->arguments[0].value, &klass);
  if (vm.failed()) return 0;
  if (!flags.is_int()) {
    vm.throw_error("Attribute::__construct(): Argument #1 ($flags) must be of type int, ", value_name(flags), " given");
    return 0;
  }
  if ((flags.as_int() & ~(all_targets | repeatable)) != 0) vm.throw_error("Invalid attribute flags specified");
  return flags.as_int();
}

// Makes a constructor's call come from where the attribute stands, for strict_types, messages and traces.
class AttributeFrame {
 public:
  AttributeFrame(Vm& vm, Self& attribute) : vm_(vm) {
    code_.kind = FunctionCode::Kind::Initializer;
    code_.file = attribute.site.file;
    code_.line = attribute.code->line;
    function_.code = &code_;
    function_.name = String::empty_string();
    function_.frame_bytes = sizeof(Frame);
    frame_.function = &function_;
    frame_.caller = vm.frame;
    if (code_.file != nullptr) vm.frame = &frame_;
  }
  AttributeFrame(const AttributeFrame&) = delete;
  AttributeFrame& operator=(const AttributeFrame&) = delete;
  ~AttributeFrame() { vm_.frame = frame_.caller; }

 private:
  Vm& vm_;
  FunctionCode code_;
  Function function_;
  Frame frame_{};
};

Result<ObjectRef> new_instance(Call& call, Self& self) {
  Vm& vm = call.vm();
  Class* klass = vm.registry.find_class(self.name());
  if (vm.failed()) return Failed{};
  if (klass == nullptr) return vm.throw_error("Attribute class \"", self.name(), "\" not found");
  const std::int64_t flags = flags_of(vm, *klass);
  if (vm.failed()) return Failed{};
  if ((flags & get_target(call, self)) == 0) {
    return vm.throw_error("Attribute \"", self.name(), "\" cannot target ",
                          attribute_target_names(get_target(call, self)),
                          " (allowed targets: ", attribute_target_names(flags), ")");
  }
  if (self.code->delayed_error) return vm.throw_error(self.code->delayed_error);
  if ((flags & repeatable) == 0 && is_repeated(call, self)) {
    return vm.throw_error("Attribute \"", self.name(), "\" must not be repeated");
  }
  const Array arguments = get_arguments(call, self);
  if (vm.failed()) return Failed{};
  const Function* constructor = find_constructor(vm, *klass, nullptr);
  if (vm.failed()) return Failed{};
  if (constructor == nullptr && !arguments.empty()) {
    return vm.throw_error("Attribute class ", klass->display_name(),
                          " does not have a constructor, cannot pass arguments");
  }
  const AttributeFrame frame(vm, self);
  return construct(vm, *klass, arguments);
}

// The attribute that stands for each text of deprecation among the built-ins.
struct BuiltinDeprecations : LastingState {
  std::map<std::string, Declaration, std::less<>> by_text;
};

// The text is " since 8.1, advice", of which either part may be missing.
AttributeCode deprecation_attribute(Registry& registry, std::string_view text) {
  AttributeCode attribute{.name = registry.intern("Deprecated")};
  const auto add = [&](std::string_view name, std::string_view value) {
    attribute.arguments.push_back({registry.intern(name), {.literal = registry.intern(value)}});
  };
  const std::size_t comma = text.find(", ");
  const std::string_view since = text.substr(0, comma);
  if (since.find("since ") != std::string_view::npos) add("since", since.substr(since.rfind(' ') + 1));
  if (comma != std::string_view::npos) add("message", text.substr(comma + 2));
  return attribute;
}

constexpr auto members = builtin_table(
    member("const int IS_INSTANCEOF = 2"), member("public string $name"), method<get_name<Self>>("getName(): string"),
    method<get_target>("getTarget(): int"), method<is_repeated>("isRepeated(): bool"),
    method<get_arguments>("getArguments(): array"), method<new_instance>("newInstance(): object"),
    method<describe>("__toString(): string"), builtin<refuse_clone>("private __clone(): void"),
    builtin<refuse_construction>("private __construct(mixed ...$args)"));

constexpr auto classes = builtin_table(
    builtin_class<ReflectedAttribute>("class ReflectionAttribute implements Reflector; unserializable", members));

}  // namespace

Result<Array> reflect_attributes(Call& call, const AttributeSite& site, std::optional<std::string_view> name,
                                 std::int64_t flags) {
  Vm& vm = call.vm();
  if ((flags & ~filter_by_instance) != 0) return call.value_error(2, "must be a valid attribute filter flag");
  const Class* base = name && flags != 0 ? vm.registry.require_class(*name) : nullptr;
  Array reflectors(call.heap());
  for (const AttributeCode& attribute : site.declaration->attributes) {
    if (vm.failed()) break;
    if (base != nullptr) {
      const Class* klass = vm.registry.find_class(attribute.name);
      if (klass == nullptr || !klass->is_subtype_of(*base)) continue;
    } else if (name && !equals_ignoring_case(attribute.name, without_leading_backslash(*name))) {
      continue;
    }
    ObjectRef reflector = make_reflector(vm, "ReflectionAttribute", attribute.name);
    if (!reflector) break;
    reflector->state<ReflectedAttribute>().code = &attribute;
    reflector->state<ReflectedAttribute>().site = site;
    reflector->state<ReflectedAttribute>().hold = CodeHold(site.file != nullptr ? site.file->unit : nullptr);
    if (site.scope != nullptr) lasting(*site.scope);
    reflectors->append(std::move(reflector));
  }
  return reflectors;
}

Result<Array> reflect_deprecation(Call& call, std::string_view deprecation, AttributeTarget target,
                                  std::optional<std::string_view> name, std::int64_t flags) {
  const auto [entry, is_new] = call.vm().state<BuiltinDeprecations>().by_text.try_emplace(std::string(deprecation));
  Declaration& declaration = entry->second;
  if (is_new && !deprecation.empty())
    declaration.attributes.push_back(deprecation_attribute(call.vm().registry, deprecation));
  return reflect_attributes(call, {&declaration, target, nullptr, nullptr}, name, flags);
}

extern constexpr Builtins attribute_builtins{.classes = classes};

}  // namespace minphp::reflection
