#include "stdlib/php/reflection/descriptions.h"

#include <algorithm>

#include "stdlib/support/declared_properties.h"
#include "vm/sdk/objects.h"

namespace minphp::reflection {
namespace {

std::string_view word_if(bool condition, std::string_view word) { return condition ? word : ""; }

std::string type_text(const TypeDeclaration& type) { return std::string(type.to_string()); }

// "internal:standard" has this after "internal".
std::string extension_suffix(const Value& extension) {
  return extension.is_string() ? concat(":", extension.as_string()) : "";
}

}  // namespace

void Description::add_literal(const Value& literal) {
  if (literal.is_string()) {
    append_escaped(out_ << '\'', literal.as_string());
    out_ << '\'';
    return;
  }
  if (literal.is_object()) {
    Object& object = literal.as_object();
    if (!object.klass().is(modifier::is_enum)) return add("object(", object.klass().display_name(), ")");
    return add(object.klass().name, "::", object.slot(0).as_string());
  }
  if (!literal.is_array()) return append_summary(vm_, out_, literal);
  if (vm_.stack_guard.overflows()) return;
  const bool is_list = literal.as_array()->is_list();
  std::string_view separator;
  out_ << '[';
  for (const auto [key, item] : literal.as_array()) {
    out_ << std::exchange(separator, ", ");
    if (!is_list) {
      add_literal(key.to_value());
      out_ << " => ";
    }
    add_literal(item);
  }
  out_ << ']';
}

void Description::add_initializer(const Initializer& initializer) {
  if (!initializer.literal.is_undefined()) return add_literal(initializer.literal);
  out_ << initializer.source.view();
}

void Description::add_comment(const Declaration& declaration, std::string_view indent) {
  if (declaration.doc_comment) add(indent, declaration.doc_comment, "\n");
}

// Functions

void Description::add_parameter(const ReflectedFunction& function, std::size_t position) {
  const ParameterCode& parameter = function.code().parameters[position];
  const bool is_required = position < function.code().required_count;
  add("Parameter #", position, " [ ", is_required ? "<required> " : "<optional> ");
  if (is_shown(parameter.type)) add(type_text(parameter.type), " ");
  add(word_if(parameter.is(modifier::by_reference), "&"), word_if(parameter.is(modifier::is_variadic), "..."), "$",
      parameter.name);
  if (!is_required && !parameter.is(modifier::is_variadic)) {
    const Initializer& initializer = parameter.default_value;
    add(" = ");
    if (file_of(function) == nullptr) {
      const bool is_known = !function.is_closure_invoke() && initializer.source && initializer.source != "UNKNOWN";
      add(is_known ? initializer.source.view() : "<default>");
    } else if (initializer.constant_name && initializer.literal.is_set()) {
      add(initializer.source);
    } else {
      add_initializer(initializer);
    }
  }
  add(" ]");
}

// What stands in angle brackets.
void Description::add_origin(const ReflectedFunction& function, const Class* seen_from) {
  const Class* const scope = function.scope();
  const bool is_deprecated = function.code().deprecation || function.code().find_attribute("Deprecated") != nullptr;
  add(file_of(function) != nullptr ? "<user" : "<internal", word_if(is_deprecated, ", deprecated"));
  if (!function.is_closure_invoke()) add(extension_suffix(extension_name_of(vm_, function)));
  if (seen_from != nullptr && scope != nullptr && scope != seen_from) {
    add(", inherits ", scope->display_name());
  } else if (seen_from != nullptr && scope != nullptr && scope->parent != nullptr) {
    const Function* const hidden = scope->parent->methods.find(function.name());
    if (hidden != nullptr && hidden->scope != scope && !hidden->is(modifier::is_private))
      add(", overwrites ", hidden->scope->display_name());
  }
  if (const Function* prototype = function.closure ? nullptr : function.prototype())
    add(", prototype ", prototype->scope->display_name());
  add(word_if(scope != nullptr && equals_ignoring_case(function.name(), "__construct"), ", ctor"), "> ");
}

void Description::add_bound_variables(const ReflectedFunction& closure, std::string_view indent) {
  const FunctionCode& code = closure.code();
  if (code.captures.empty() && code.statics.empty()) return;
  add("\n", indent, "  - Bound Variables [", code.captures.size() + code.statics.size(), "] {\n");
  std::size_t number = 0;
  for (const auto* variables : {&code.captures, &code.statics}) {
    for (const FunctionCode::Variable& variable : *variables)
      add(indent, "      Variable #", number++, " [ $", variable.name, " ]\n");
  }
  add(indent, "  }\n");
}

void Description::add_function(const ReflectedFunction& function, const Class* seen_from, std::string_view indent) {
  const FunctionCode& code = function.code();
  const bool is_closure = (function.closure || function.function->is_closure()) && !function.is_closure_invoke();
  const std::uint32_t modifiers = function.modifiers();
  if (file_of(function) != nullptr) add_comment(code, indent);
  add(indent, is_closure ? "Closure [ " : function.scope() != nullptr ? "Method [ " : "Function [ ");
  add_origin(function, seen_from);
  add(word_if((modifiers & modifier::is_abstract) != 0, "abstract "),
      word_if((modifiers & modifier::is_final) != 0, "final "),
      word_if((modifiers & modifier::is_static) != 0, "static "));
  add(function.scope() != nullptr ? concat(visibility_name(modifiers), " method ") : "function ");
  add(word_if(function.function->is(modifier::by_reference), "&"), function.name().c_str(), " ] {\n");
  if (file_of(function) != nullptr) add(indent, "  @@ ", code.file->path, " ", code.line, " - ", code.end_line, "\n");
  if (is_closure) add_bound_variables(function, indent);

  if (!code.parameters.empty() || code.return_type.is_declared() || code.file == nullptr) {
    add("\n", indent, "  - Parameters [", code.parameters.size(), "] {\n");
    for (std::size_t position = 0; position < code.parameters.size(); ++position) {
      add(indent, "    ");
      add_parameter(function, position);
      add("\n");
    }
    add(indent, "  }\n");
  }
  if (code.return_type.is_declared()) {
    add(indent, code.has_tentative_return_type ? "  - Tentative return [ " : "  - Return [ ",
        type_text(code.return_type), " ]\n");
  }
  add(indent, "}\n");
}

// Properties and constants

void Description::add_property(const Property* property, std::string_view name, std::string_view indent) {
  if (property == nullptr) return add(indent, "Property [ <dynamic> public $", name, " ]\n");
  const std::uint32_t modifiers = modifiers_of(*property);
  const auto has = [modifiers](std::uint32_t modifier, std::string_view word) {
    return word_if((modifiers & modifier) != 0, word);
  };
  add_comment(*property->code, indent);
  add(indent, "Property [ ", has(modifier::is_abstract, "abstract "), has(modifier::is_final, "final "),
      visibility_name(modifiers), " ", has(modifier::private_set, "private(set) "),
      has(modifier::protected_set, "protected(set) "), has(modifier::is_static, "static "),
      has(modifier::is_readonly, "readonly "), has(virtual_property, "virtual "));
  if (property->is_typed()) add(type_text(property->code->type), " ");
  add("$", name);
  if (has_declared_default(*property)) {
    add(" = ");
    const bool is_evaluated = property->owner->has(Class::IsInitialized) && property->slot != Property::no_slot;
    if (is_evaluated || !property->code->default_value.is_present()) {
      add_literal(declared_default(vm_, *property));
    } else {
      add_initializer(property->code->default_value);
    }
  }
  if (property->has_hooks() && !property->owner->is_builtin()) {
    add(" {");
    for (const auto& [hook, word] : {std::pair{property->get_hook, " get;"}, {property->set_hook, " set;"}}) {
      if (hook != nullptr) add(word_if(hook->is(modifier::is_final), " final"), word);
    }
    add(" }");
  }
  add(" ]\n");
}

void Description::add_class_constant(ClassConstant& constant, std::string_view indent) {
  const Value value = constant_value(vm_, constant);
  if (vm_.failed()) return;
  const ConstantCode& code = *constant.code;
  add_comment(code, indent);
  add(indent, "Constant [ ", word_if(code.is(modifier::is_final), "final "), visibility_name(code.modifiers), " ",
      code.type.is_declared() ? type_text(code.type) : std::string(type_name(value)), " ", code.name, " ] { ");
  add(value.is_array() ? "Array" : value.is_object() ? "Object" : to_string(vm_, value).view(), " }\n");
}

void Description::add_constant(const Constant& constant, std::string_view indent) {
  const Value& value = constant.value;
  const bool is_persistent = constant.builtin != nullptr && !value.is_resource();
  const std::string_view flags = is_persistent
                                     ? (is_deprecated(constant) ? "<persistent, deprecated> " : "<persistent> ")
                                     : word_if(is_deprecated(constant), "<deprecated> ");
  add(indent, "Constant [ ", flags, type_name(value), " ", constant.name, " ] { ");
  add(value.is_array() ? "Array" : value.is_object() ? "Object" : to_string(vm_, value).view(), " }\n");
}

// Classes

void Description::add_class_heading(const Class& klass, bool is_object, std::string_view indent) {
  std::string kind(klass.kind_name());
  add_comment(*klass.code, indent);
  add(indent, is_object ? "Object of class" : static_cast<char>(kind[0] - 'a' + 'A') + kind.substr(1), " [ ");
  add(klass.is_builtin() ? concat("<internal", extension_suffix(extension_name(vm_, klass.name, true))) : "<user",
      "> ");
  if (klass.has(Class::HasHooks) || (klass.has(Class::IsTraversable) && !klass.is(modifier::is_interface)))
    add("<iterateable> ");
  if (kind == "class") {
    add(word_if(klass.is(modifier::is_abstract), "abstract "), word_if(klass.is(modifier::is_final), "final "),
        word_if(klass.is(modifier::is_readonly), "readonly "));
  }
  add(kind, " ", klass.display_name());
  if (klass.parent != nullptr) add(" extends ", klass.parent->display_name());
  if (klass.code->backing_type != 0) add(": ", type_text({.mask = klass.code->backing_type}));
  std::string_view before = klass.is(modifier::is_interface) ? " extends " : " implements ";
  for (const Class* interface : klass.interfaces) add(std::exchange(before, ", "), interface->name);
  add(" ] {\n");
  const ClassCode& code = *klass.code;
  if (!klass.is_builtin()) add(indent, "  @@ ", code.file->path, " ", code.line, "-", code.end_line, "\n");
}

void Description::add_class_constants(Class& klass, bool cases, std::string_view indent) {
  std::vector<ClassConstant*> constants;
  for (const auto& [name, constant] : klass.constants) {
    if (constant->code->is_case == cases) constants.push_back(constant);
  }
  if (cases && constants.empty()) return;
  const std::string inner = concat(indent, "    ");
  add("\n", indent, cases ? "  - Enum cases [" : "  - Constants [", constants.size(), "] {\n");
  for (ClassConstant* constant : constants) {
    if (!cases) {
      add_class_constant(*constant, inner);
      continue;
    }
    const Value instance = constant_value(vm_, *constant);
    if (vm_.failed()) return;
    add_comment(*constant->code, inner);
    add(inner, "Case ", constant->code->name);
    if (klass.code->backing_type != 0) add(" = ", to_string(vm_, instance.as_object().slot(1)));
    add("\n");
  }
  add(indent, "  }\n");
}

void Description::add_properties(const Class& klass, bool statics, std::string_view indent) {
  std::vector<const Property*> properties;
  for (const auto& [name, property] : klass.properties) {
    if (property->is(modifier::is_static) == statics && belongs_to(*property, klass)) properties.push_back(property);
  }
  add("\n", indent, statics ? "  - Static properties [" : "  - Properties [", properties.size(), "] {\n");
  for (const Property* property : properties) add_property(property, property->name, concat(indent, "    "));
  add(indent, "  }\n");
}

void Description::add_dynamic_properties(Object& instance, std::string_view indent) {
  const std::vector<String> names =
      holder_of_properties(instance).is_lazy() ? std::vector<String>() : dynamic_property_names(vm_, instance);
  add("\n", indent, "  - Dynamic properties [", names.size(), "] {\n");
  for (const String& name : names) add_property(nullptr, name, concat(indent, "    "));
  add(indent, "  }\n");
}

void Description::add_methods(Class& klass, Object* instance, bool statics, std::string_view indent) {
  std::vector<ReflectedFunction> methods = methods_of(vm_, klass, instance);
  std::erase_if(methods, [statics](const ReflectedFunction& method) {
    return ((method.modifiers() & modifier::is_static) != 0) != statics;
  });
  add("\n", indent, statics ? "  - Static methods [" : "  - Methods [", methods.size(), "] {");
  for (const ReflectedFunction& method : methods) {
    add("\n");
    add_function(method, &klass, concat(indent, "    "));
  }
  add(word_if(methods.empty(), "\n"), indent, "  }\n");
}

void Description::add_class(Class& klass, Object* instance, std::string_view indent) {
  add_class_heading(klass, instance != nullptr, indent);
  add_class_constants(klass, true, indent);
  add_class_constants(klass, false, indent);
  add_properties(klass, true, indent);
  add_methods(klass, nullptr, true, indent);
  add_properties(klass, false, indent);
  if (instance != nullptr) add_dynamic_properties(*instance, indent);
  add_methods(klass, instance, false, indent);
  add(indent, "}\n");
}

}  // namespace minphp::reflection
