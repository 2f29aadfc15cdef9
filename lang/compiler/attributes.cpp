// Attributes, and the checks of those that the language itself defines.
#include <algorithm>

#include "lang/compiler/file_compiler.h"

namespace minphp {
namespace {

template <typename... Targets>
constexpr int mask_of(Targets... targets) {
  return (static_cast<int>(targets) | ...);
}

// The targets that one of the language's own attributes allows, or 0 for any other.
int builtin_attribute_targets(std::string_view name) {
  using enum AttributeTarget;
  static constexpr std::pair<std::string_view, int> attributes[] = {
      {"Attribute", mask_of(Class)},
      {"AllowDynamicProperties", mask_of(Class)},
      {"ReturnTypeWillChange", mask_of(Method)},
      {"SensitiveParameter", mask_of(Parameter)},
      {"Override", mask_of(Method, Property)},
      {"Deprecated", mask_of(Class, Function, Method, ClassConstant, Constant)},
      {"NoDiscard", mask_of(Function, Method)}};
  for (const auto& [known, targets] : attributes) {
    if (equals_ignoring_case(known, name)) return targets;
  }
  return 0;
}

}  // namespace

std::string attribute_target_names(std::int64_t targets) {
  static constexpr std::string_view names[] = {"class",          "function",  "method",  "property",
                                               "class constant", "parameter", "constant"};
  std::string text;
  for (std::size_t bit = 0; bit < std::size(names); ++bit) {
    if (((targets >> bit) & 1) != 0) text.append(text.empty() ? "" : ", ").append(names[bit]);
  }
  return text;
}

AttributeCode FileCompiler::compile_attribute(const Node& attribute) {
  AttributeCode code{.name = class_name(*attribute.child(0)), .line = attribute.line};
  const Node* arguments = attribute.child(1);
  if (arguments == nullptr) return code;
  if (arguments->is(NodeKind::CallablePlaceholder)) fail(attribute.line, "Cannot create Closure as attribute argument");
  for (const Node* argument : arguments->children()) {
    if (argument->is(NodeKind::Spread)) fail(argument->line, "Cannot use unpacking in attribute argument list");
    String name;
    if (argument->is(NodeKind::NamedArgument)) {
      name = intern(argument->text());
      if (std::ranges::any_of(code.arguments, [&](const auto& other) { return other.name && other.name == name; })) {
        fail(argument->line, "Duplicate named parameter $", name);
      }
      argument = argument->child(0);
    } else if (!code.arguments.empty() && code.arguments.back().name) {
      fail(argument->line, "Cannot use positional argument after named argument");
    }
    code.arguments.push_back({name, initializer(*argument, Objects::Allowed)});
  }
  return code;
}

void FileCompiler::refuse_attribute(Declaration& declaration, std::string_view name, const std::string& message) {
  for (AttributeCode& attribute : declaration.attributes) {
    if (!equals_ignoring_case(attribute.name, name)) continue;
    if (declaration.find_attribute("DelayedTargetValidation") == nullptr) fail(declaration.line, message);
    attribute.delayed_error = intern(message);
  }
}

void FileCompiler::add_attributes(Declaration& declaration, const Node* groups, AttributeTarget target,
                                  std::optional<AttributeTarget> also) {
  if (groups == nullptr) return;
  for (const Node* group : groups->children()) {
    for (const Node* attribute : group->children()) declaration.attributes.push_back(compile_attribute(*attribute));
  }
  const bool checks_targets = declaration.find_attribute("DelayedTargetValidation") == nullptr;
  for (const AttributeCode& attribute : declaration.attributes) {
    const int allowed = builtin_attribute_targets(attribute.name);
    if (allowed == 0) continue;
    if (checks_targets && (allowed & mask_of(target, also.value_or(target))) == 0) {
      fail(declaration.line, "Attribute \"", attribute.name, "\" cannot target ",
           attribute_target_names(mask_of(target)), " (allowed targets: ", attribute_target_names(allowed), ")");
    }
    if (const AttributeCode* first = declaration.find_attribute(attribute.name); first != &attribute) {
      fail(declaration.line, "Attribute \"", first->name, "\" must not be repeated");
    }
  }
}

}  // namespace minphp
