// The signatures that magic methods must have.
#include <algorithm>
#include <array>

#include "lang/compiler/file_compiler.h"

namespace minphp {
namespace {

constexpr int any_count = -1;
constexpr TypeMask any_type = ~TypeMask{0};
constexpr TypeMask no_type = 0;

struct MagicSignature {
  std::string_view name;
  int parameter_count;
  TypeMask returns;
  std::array<TypeMask, 2> parameters{};
  bool is_static = false;
  bool may_be_hidden = false;
};

constexpr MagicSignature magic_signatures[] = {
    {.name = "__construct", .parameter_count = any_count, .returns = no_type, .may_be_hidden = true},
    {.name = "__destruct", .parameter_count = 0, .returns = no_type, .may_be_hidden = true},
    {.name = "__clone", .parameter_count = 0, .returns = type_mask::void_, .may_be_hidden = true},
    {"__get", 1, any_type, {type_mask::string}},
    {"__set", 2, type_mask::void_, {type_mask::string}},
    {"__unset", 1, type_mask::void_, {type_mask::string}},
    {"__isset", 1, type_mask::boolean, {type_mask::string}},
    {"__call", 2, any_type, {type_mask::string, type_mask::array}},
    {"__callStatic", 2, any_type, {type_mask::string, type_mask::array}, true},
    {"__toString", 0, type_mask::string},
    {"__debugInfo", 0, type_mask::array | type_mask::null},
    {"__serialize", 0, type_mask::array},
    {"__unserialize", 1, type_mask::void_, {type_mask::array}},
    {"__set_state", 1, type_mask::object, {type_mask::array}, true},
    {"__invoke", any_count, any_type},
    {"__sleep", 0, type_mask::array},
    {"__wakeup", 0, type_mask::void_},
};

bool returns_within(const TypeDeclaration& type, TypeMask allowed) {
  if (allowed == any_type || type.allows(type_mask::never)) return true;
  const bool names_class = !type.classes.empty() || type.allows(type_mask::static_);
  return (type.mask & ~allowed & ~type_mask::static_) == 0 && (!names_class || allowed == type_mask::object);
}

}  // namespace

void FileCompiler::check_magic_method(const FunctionCode& method) {
  if (!method.name.view().starts_with("__")) return;
  const auto* magic = std::ranges::find_if(
      magic_signatures, [&](const MagicSignature& each) { return equals_ignoring_case(each.name, method.name); });
  if (magic == std::end(magic_signatures)) return;
  const std::string name = concat(klass->name.c_str(), "::", method.name);
  const std::uint32_t line = method.line;

  if (magic->parameter_count != any_count) {
    const auto count = static_cast<std::size_t>(magic->parameter_count);
    if (method.parameters.size() - (method.is_variadic() ? 1 : 0) != count) {
      if (count == 0) fail(line, "Method ", name, "() cannot take arguments");
      fail(line, "Method ", name, "() must take exactly ", count, count == 1 ? " argument" : " arguments");
    }
    if (std::ranges::any_of(method.parameters, [](const auto& each) { return each.is(modifier::by_reference); })) {
      fail(line, "Method ", name, "() cannot take arguments by reference");
    }
  }
  if (method.is(modifier::is_static) != magic->is_static) {
    fail(line, "Method ", name, magic->is_static ? "() must be static" : "() cannot be static");
  }
  if (!magic->may_be_hidden && !method.is(modifier::is_public)) {
    report(SourceMessage::Kind::Warning, line, "The magic method ", name, "() must have public visibility");
  }
  for (std::size_t i = 0; i < magic->parameters.size() && magic->parameters[i] != 0; ++i) {
    const ParameterCode& parameter = method.parameters[i];
    if (!parameter.type.is_declared() || parameter.type.allows(magic->parameters[i])) continue;
    fail(line, name, "(): Parameter #", i + 1, " ($", parameter.name, ") must be of type ",
         TypeDeclaration{magic->parameters[i]}.to_string(), " when declared");
  }
  if (method.find_attribute("NoDiscard") != nullptr &&
      (magic->returns == no_type || magic->returns == type_mask::void_)) {
    fail(line, "Method ", name, " cannot be #[\\NoDiscard]");
  }
  if (!method.return_type.is_declared()) return;
  if (magic->returns == no_type) fail(line, "Method ", name, "() cannot declare a return type");
  if (!returns_within(method.return_type, magic->returns)) {
    fail(line, name, "(): Return type must be ", TypeDeclaration{magic->returns}.to_string(), " when declared");
  }
}

}  // namespace minphp
