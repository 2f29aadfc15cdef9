// ReflectionExtension.
#include <algorithm>

#include "stdlib/php/reflection/descriptions.h"
#include "stdlib/support/php_version.h"
#include "vm/sdk/scripts.h"

namespace minphp::reflection {
namespace {

struct ReflectedExtension : Reflected<ReflectedExtension> {
  [[nodiscard]] bool is_empty() const { return name.empty(); }

  std::string_view name;  // a module's own text
};
using Self = const ReflectedExtension;

Result<void> construct(Call& call, std::string_view name) {
  const Module* const module = find_extension(call.vm(), name);
  if (module == nullptr) return refuse(call, "Extension \"", name, "\" does not exist");
  set_names(call.vm(), call.self(), call.string(module->extension));
  call.state<ReflectedExtension>().name = module->extension;
  return {};
}

// The names in one kind of table, but for the short ones that scripts may declare themselves.
template <typename Row>
std::vector<std::string_view> names_in(Vm& vm, Self& self, Table<Row> table) {
  std::vector<std::string_view> names;
  for (const Module* module : modules_of_extension(vm, self.name)) {
    for (const Builtins* part : module->parts) {
      for (const Row& row : part->*table) {
        if constexpr (std::is_same_v<Row, BuiltinAlias>) {
          if (row.is_short_name) continue;
        }
        names.push_back(name_in(row));
      }
    }
  }
  return names;
}

std::vector<Function*> functions_of(Vm& vm, Self& self) {
  std::vector<Function*> functions;
  for (const auto& names :
       {names_in(vm, self, &Builtins::functions), names_in(vm, self, &Builtins::function_aliases)}) {
    for (const std::string_view name : names) {
      Function* const function = vm.registry.find_function(name);
      if (function != nullptr && function->is_builtin()) functions.push_back(function);
    }
  }
  return functions;
}

std::vector<Class*> classes_of(Vm& vm, Self& self) {
  std::vector<Class*> classes;
  for (const std::string_view name : names_in(vm, self, &Builtins::classes)) {
    if (Class* klass = vm.registry.find_class(name, ClassLookup::Loaded)) classes.push_back(klass);
  }
  return classes;
}

std::vector<const Constant*> constants_of(Vm& vm, Self& self) {
  std::vector<const Constant*> constants;
  for (const std::string_view name : names_in(vm, self, &Builtins::constants)) {
    if (const Constant* constant = vm.registry.find_constant(name)) constants.push_back(constant);
  }
  return constants;
}

String get_own_name(Call& call, Self& self) { return call.string(self.name); }
String get_version(Call& call, Self& /*self*/) { return call.string(php_version); }

Array get_functions(Call& call, Self& self) {
  Array reflectors = Array::hash(call.heap());
  for (Function* function : functions_of(call.vm(), self))
    reflectors->set(function->name, reflect_function(call.vm(), ReflectedFunction(*function)));
  return reflectors;
}

Array get_constants(Call& call, Self& self) {
  Array values = Array::hash(call.heap());
  for (const Constant* constant : constants_of(call.vm(), self)) values->set(constant->name, constant->value);
  return values;
}

Array get_settings(Call& call, Self& self) {
  Array values = Array::hash(call.heap());
  for (const std::string_view name : names_in(call.vm(), self, &Builtins::settings)) {
    const std::string_view value = call.vm().settings.get(name).value_or("");
    values->set_text(name, value.data() != nullptr ? Value(call.string(value)) : Value(nullptr));
  }
  return values;
}

Array get_classes(Call& call, Self& self) {
  Array reflectors = Array::hash(call.heap());
  for (Class* klass : classes_of(call.vm(), self)) reflectors->set(klass->name, reflect_class(call.vm(), klass));
  return reflectors;
}

Array get_class_names(Call& call, Self& self) {
  Array names(call.heap());
  for (const Class* klass : classes_of(call.vm(), self)) names->append(klass->name);
  return names;
}

std::vector<std::string_view> dependencies_of(Vm& vm, Self& self) {
  const std::span<const CatalogModule> modules = vm.registry.catalog().modules;
  std::vector<std::string_view> needed;
  for (const CatalogModule& module : modules) {
    if (module.extension != self.name) continue;
    for (const std::uint8_t number : module.needs) {
      const std::string_view other = modules[number].extension;
      if (other != self.name && std::ranges::find(needed, other) == needed.end()) needed.push_back(other);
    }
  }
  return needed;
}

Array get_dependencies(Call& call, Self& self) {
  Array kinds = Array::hash(call.heap());
  for (const std::string_view name : dependencies_of(call.vm(), self))
    kinds->set_text(lowercase(name), call.string("Required"));
  return kinds;
}

std::nullptr_t print_info(Call& call, Self& self) {
  Vm& vm = call.vm();
  std::string text = concat("\n", self.name, "\n\n", self.name, " => enabled\n");
  const std::vector<std::string_view> settings = names_in(vm, self, &Builtins::settings);
  if (!settings.empty()) text += "\nDirective => Local Value => Master Value\n";
  const auto shown = [](std::string_view value) { return value.empty() ? "no value" : value; };
  for (const std::string_view name : settings) {
    const std::string_view initial = find_builtin(vm, &Builtins::settings, name)->default_value;
    text += concat(name, " => ", shown(vm.settings.get(name).value_or("")), " => ",
                   shown(vm.settings.from_host(name).value_or(initial)), "\n");
  }
  vm.output.write(text);
  return nullptr;
}

template <bool answer>
bool always(Call& /*call*/, Self& /*self*/) {
  return answer;
}

void describe_settings(Vm& vm, Self& self, Description& text) {
  const std::vector<std::string_view> names = names_in(vm, self, &Builtins::settings);
  if (names.empty()) return;
  static constexpr std::string_view levels[] = {"",       "USER",        "PERDIR",        "USER,PERDIR",
                                                "SYSTEM", "USER,SYSTEM", "PERDIR,SYSTEM", "ALL"};
  text.add("\n  - INI {\n");
  for (const std::string_view name : names) {
    const BuiltinSetting& row = *find_builtin(vm, &Builtins::settings, name);
    const std::string_view value = vm.settings.get(name).value_or("");
    const std::string_view initial = vm.settings.from_host(name).value_or(row.default_value);
    text.add("    Entry [ ", name, " <", levels[row.access & setting_access::all], "> ]\n      Current = '", value,
             "'\n");
    if (value != initial) text.add("      Default = '", initial, "'\n");
    text.add("    }\n");
  }
  text.add("  }\n");
}

String describe(Call& call, Self& self) {
  Vm& vm = call.vm();
  const std::vector<std::string_view> all = extension_names(vm);
  Description text(vm);
  text.add("Extension [ <persistent> extension #", std::ranges::find(all, self.name) - all.begin(), " ", self.name,
           " version ", php_version, " ] {\n");
  if (const std::vector<std::string_view> needed = dependencies_of(vm, self); !needed.empty()) {
    text.add("\n  - Dependencies {\n");
    for (const std::string_view name : needed) text.add("    Dependency [ ", lowercase(name), " (Required) ]\n");
    text.add("  }\n");
  }
  describe_settings(vm, self, text);
  if (const std::vector<const Constant*> constants = constants_of(vm, self); !constants.empty()) {
    text.add("\n  - Constants [", constants.size(), "] {\n");
    for (const Constant* constant : constants) text.add_constant(*constant, "    ");
    text.add("  }\n");
  }
  if (const std::vector<Function*> functions = functions_of(vm, self); !functions.empty()) {
    text.add("\n  - Functions {\n");
    for (Function* function : functions) text.add_function(ReflectedFunction(*function), nullptr, "    ");
    text.add("  }\n");
  }
  if (const std::vector<Class*> classes = classes_of(vm, self); !classes.empty()) {
    text.add("\n  - Classes [", classes.size(), "] {");
    for (Class* klass : classes) {
      text.add("\n");
      text.add_class(*klass, nullptr, "    ");
    }
    text.add("  }\n");
  }
  text.add("}\n");
  return text.finish();
}

constexpr auto members = builtin_table(
    member("public string $name"), builtin<refuse_clone>("private __clone(): void"),
    builtin<construct>("__construct(string $name)"), method<describe>("__toString(): string"),
    method<get_own_name>("getName(): tentative string"), method<get_version>("getVersion(): tentative ?string"),
    method<get_functions>("getFunctions(): tentative array"), method<get_constants>("getConstants(): tentative array"),
    method<get_settings>("getINIEntries(): tentative array"), method<get_classes>("getClasses(): tentative array"),
    method<get_class_names>("getClassNames(): tentative array"),
    method<get_dependencies>("getDependencies(): tentative array"), method<print_info>("info(): tentative void"),
    method<always<true>>("isPersistent(): tentative bool"), method<always<false>>("isTemporary(): tentative bool"));

constexpr auto classes = builtin_table(
    builtin_class<ReflectedExtension>("class ReflectionExtension implements Reflector; unserializable", members));

}  // namespace

Value extension_name(Vm& vm, std::string_view builtin_name, bool is_class) {
  const Module* module = is_class ? locate_builtin(vm, &Builtins::classes, builtin_name).module
                                  : locate_builtin(vm, &Builtins::functions, builtin_name).module;
  if (module == nullptr && !is_class) module = locate_builtin(vm, &Builtins::function_aliases, builtin_name).module;
  if (module == nullptr) return false;
  return String(vm.heap, module->extension);
}

ObjectRef reflect_extension(Vm& vm, const Value& name) {
  const Module* const module = name.is_string() ? find_extension(vm, name.as_string()) : nullptr;
  ObjectRef reflector = module != nullptr ? make_reflector(vm, "ReflectionExtension", name.as_string()) : nullptr;
  if (reflector) reflector->state<ReflectedExtension>().name = module->extension;
  return reflector;
}

extern constexpr Builtins extension_builtins{.classes = classes};

}  // namespace minphp::reflection
