#include "vm/engine/declarations.h"

#include "lang/values/numbers.h"
#include "vm/engine/vm.h"

namespace minphp {
namespace {

TypeDeclaration read_type(Registry& registry, TypeText text) {
  TypeDeclaration type;
  text.for_each([&](std::string_view name) {
    const TypeMask mask = TypeText::mask_of(name);
    type.mask |= mask;
    if (mask == 0) type.classes.push_back({registry.intern(without_leading_backslash(name))});
    if ((mask & type_mask::iterable) != 0) type.classes.push_back({registry.intern("Traversable")});
  });
  return type;
}

std::string unquoted(std::string_view source) {
  std::string text;
  for (std::size_t i = 1; i + 1 < source.size(); ++i) {
    const bool may_escape = source[i] == '\\' && (source[0] == '"' || source[i + 1] == '\\' || source[i + 1] == '\'');
    if (!may_escape) {
      text += source[i];
    } else if (source[++i] == 'x') {
      text += static_cast<char>(std::stoi(std::string(source.substr(i + 1, 2)), nullptr, 16));
      i += 2;
    } else {
      const std::size_t index = std::string_view("nrtvfe0").find(source[i]);
      text += index != std::string_view::npos ? "\n\r\t\v\f\x1b"[index] : source[i];
    }
  }
  return text;
}

Initializer read_initializer(Registry& registry, std::string_view source) {
  if (source.empty()) return {};
  Initializer result{.source = registry.intern(source)};
  if (source[0] == '"' || source[0] == '\'') {
    result.literal = registry.intern(unquoted(source));
  } else if (source == "null" || source == "[]") {
    result.literal = source == "null" ? Value(nullptr) : Value(Array());
  } else if (source == "true" || source == "false") {
    result.literal = source == "true";
  } else if (source.size() > 1 && source[0] == '0' && (is_digit(source[1]) || source[1] == 'x')) {
    result.literal = std::stoll(std::string(source), nullptr, 0);
  } else if (ParsedNumber parsed = parse_number(source); parsed.is_numeric()) {
    result.literal = std::move(parsed.number);
  } else if (source != "UNKNOWN" && source.find('|') == std::string_view::npos) {
    result.constant_name = result.source;
  }
  return result;
}

std::uint32_t with_visibility(std::uint32_t modifiers) {
  return (modifiers & modifier::visibility) != 0 ? modifiers : modifiers | modifier::is_public;
}

void read_header(Registry& registry, std::string_view header, ClassCode& code, std::uint32_t& flags) {
  SignatureReader reader(header);
  code.modifiers = reader.modifiers();
  const std::string_view kind = reader.word();
  if (kind == "interface") code.modifiers |= modifier::is_interface;
  if (kind == "enum") code.modifiers |= modifier::is_enum | modifier::is_final;
  code.name = registry.intern(reader.word());
  if (reader.accept(":")) code.backing_type = type_mask::named(reader.word());
  if (kind == "class" && reader.accept("extends ")) code.parent = registry.intern(reader.word());
  if (reader.accept("extends ") || reader.accept("implements ")) {
    do {
      code.interfaces.push_back(registry.intern(reader.word()));
    } while (reader.accept(","));
  }
  while (reader.accept(";") || reader.accept(",") || !reader.rest().empty()) {
    const std::string_view option = reader.word();
    if (option.empty()) break;
    if (option == "unserializable") flags |= Class::Unserializable;
    if (option == "sealed") flags |= Class::ForbidsDynamicProperties;
    if (option == "dynamic") flags |= Class::AllowsDynamicProperties;
    if (option == "attribute") {
      code.attributes.push_back({registry.intern("Attribute"), {{{}, read_initializer(registry, reader.word())}}});
    }
  }
}

// False for a method.
bool read_data_member(Registry& registry, std::string_view declaration, ClassCode& code) {
  SignatureReader reader(declaration);
  const std::uint32_t modifiers = with_visibility(reader.modifiers());
  const auto value = [&] { return read_initializer(registry, reader.accept("=") ? reader.expression() : ""); };
  const bool is_case = reader.accept("case ");
  if (is_case || reader.accept("const ")) {
    ConstantCode& constant = code.constants.emplace_back();
    const std::string_view first = reader.word();
    const std::string_view second = reader.word();
    if (!second.empty()) constant.type = read_type(registry, {first});
    constant.name = registry.intern(second.empty() ? first : second);
    constant.modifiers = modifiers;
    constant.is_case = is_case;
    constant.value = value();
    // "const int A = 1, deprecated('advice', '8.5')"
    if (reader.accept(", deprecated(")) {
      AttributeCode& attribute = constant.attributes.emplace_back(AttributeCode{registry.intern("Deprecated")});
      do {
        attribute.arguments.push_back({{}, read_initializer(registry, reader.expression())});
      } while (reader.accept(","));
    }
    return true;
  }
  const std::string_view type = reader.word();
  if (!reader.accept("$")) return false;
  PropertyCode& property = code.properties.emplace_back();
  property.type = read_type(registry, {type});
  property.name = registry.intern(reader.word());
  property.modifiers = modifiers;
  if (property.is(modifier::is_readonly) && property.is(modifier::is_public))
    property.modifiers |= modifier::protected_set;
  property.default_value = value();
  property.is_virtual = reader.accept("{");  // whoever loads the class gives it hooks; see builtin_property.h
  return true;
}

}  // namespace

std::unique_ptr<FunctionCode> read_function(Registry& registry, std::string_view signature, bool is_method) {
  SignatureReader reader(signature);
  auto code = std::make_unique<FunctionCode>();
  code->kind = is_method ? FunctionCode::Kind::Method : FunctionCode::Kind::Function;
  code->modifiers = is_method ? with_visibility(reader.modifiers()) : reader.modifiers();
  code->name = registry.intern(reader.word());
  reader.expect("(");
  for (ParameterText text; reader.next_parameter(text);) {
    ParameterCode& parameter = code->parameters.emplace_back();
    parameter.name = registry.intern(text.name);
    parameter.modifiers = text.modifiers;
    parameter.prefers_reference = text.prefers_reference;
    parameter.type = read_type(registry, text.type);
    parameter.default_value = read_initializer(registry, text.default_value);
    Value& literal = parameter.default_value.literal;
    if (literal.is_int() && parameter.type.allows(type_mask::real) && !parameter.type.allows(type_mask::integer)) {
      literal = static_cast<double>(literal.as_int());
    }
    if (text.default_value.empty() && !parameter.is(modifier::is_variadic)) {
      code->required_count = static_cast<std::uint32_t>(code->parameters.size());
    }
  }
  if (reader.accept(":")) {
    code->has_tentative_return_type = reader.accept("tentative ");
    code->return_type = read_type(registry, {reader.word()});
  }
  // "sensitive $key" after the return type keeps that argument out of stack traces.
  while (reader.accept("sensitive $")) {
    const std::string_view name = reader.word();
    for (ParameterCode& parameter : code->parameters) {
      if (parameter.name == name) parameter.attributes.push_back({.name = registry.intern("SensitiveParameter")});
    }
  }
  if (reader.accept("deprecated")) {
    code->deprecation = registry.intern(reader.rest());
  } else if (reader.accept("nodiscard ")) {
    code->attributes.push_back({registry.intern("NoDiscard"), {{{}, {.literal = registry.intern(reader.rest())}}}});
  } else if (!reader.rest().empty()) {
    return nullptr;
  }
  return reader.is_sound() && !code->name.empty() ? std::move(code) : nullptr;
}

std::vector<const Builtin*> read_class(Registry& registry, const BuiltinClass& entry, ClassCode& code,
                                       std::uint32_t& flags) {
  read_header(registry, entry.header, code, flags);
  std::vector<const Builtin*> methods;
  for (const Builtin& member : entry.members) {
    if (member.function != nullptr || !read_data_member(registry, member.signature, code)) methods.push_back(&member);
  }
  return methods;
}

}  // namespace minphp
