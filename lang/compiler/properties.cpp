// The declarations of properties, promoted ones included, and their hooks.
#include "lang/compiler/file_compiler.h"
#include "lang/compiler/node_queries.h"

namespace minphp {
namespace {

// Whether the node is `$this->name`.
bool is_own_property(const Node& node, std::string_view name) {
  return (node.is(NodeKind::Property) || node.is(NodeKind::NullsafeProperty)) &&
         is_variable_named(*node.child(0), "this") && node.child(1)->is(NodeKind::String) &&
         node.child(1)->text() == name;
}

}  // namespace

void FileCompiler::compile_hook(PropertyCode& code, const Node& hook, const Node* type) {
  const std::string name = concat(klass->name.c_str(), "::$", code.name);
  const bool is_get = equals_ignoring_case(hook.text(), "get");
  const bool has_body = hook.child(2) != nullptr;
  const bool is_final = (hook.flags & modifier::is_final) != 0;
  const bool is_abstract = klass->is(modifier::is_interface) || (code.is(modifier::is_abstract) && !has_body);
  if (code.is(modifier::is_static)) fail(hook.line, "Cannot declare hooks for static property");
  if (is_final && code.is(modifier::is_private)) fail(hook.line, "Property hook cannot be both final and private");
  if (is_abstract && has_body) fail(hook.line, "Abstract property hook cannot have body");
  if (is_abstract && code.is(modifier::is_private))
    fail(hook.line, "Property hook cannot be both abstract and private");
  if (is_abstract && is_final) fail(hook.line, "Property hook cannot be both abstract and final");
  if (!is_abstract && !has_body) fail(hook.line, "Non-abstract property hook must have a body");
  if (!is_get && !equals_ignoring_case(hook.text(), "set")) {
    fail(hook.line, "Unknown hook \"", hook.text(), "\" for property ", name, ", expected \"get\" or \"set\"");
  }

  const Node* parameters = hook.child(0);
  if (parameters != nullptr) {
    if (is_get) fail(hook.line, "get hook of property ", name, " must not have a parameter list");
    if (parameters->children().size() != 1) {
      fail(hook.line, hook.text(), " hook of property ", name, " must accept exactly one parameters");
    }
    const Node& value = *parameters->child(0);
    const std::string which = concat("Parameter $", value.text(), " of set hook ", name);
    if ((value.flags & modifier::by_reference) != 0) fail(hook.line, which, " must not be pass-by-reference");
    if ((value.flags & modifier::is_variadic) != 0) fail(hook.line, which, " must not be variadic");
    if (value.child(1) != nullptr) fail(hook.line, which, " must not have a default value");
    if ((value.child(0) != nullptr) != (type != nullptr)) {
      fail(hook.line, "Type of parameter $", value.text(), " of hook ", name,
           "::set must be compatible with property type");
    }
  }

  FunctionCode& function_code = add_function(FunctionCode::Kind::Hook, hook.line);
  function_code.name = intern(concat("$", code.name, "::", hook.text()));
  function_code.hooked_property = code.name;
  function_code.modifiers = (code.modifiers & modifier::visibility) | (is_abstract ? modifier::is_abstract : 0);
  function_code.return_type = is_get ? code.type : TypeDeclaration{type_mask::void_};
  if (!is_get && parameters == nullptr) {
    ParameterCode& value = function_code.parameters.emplace_back();
    value.name = intern("value");
    value.line = hook.line;
    value.type = code.type;
    function_code.required_count = 1;
  }
  compile_signature_and_body(hook, function_code);
  refuse_attribute(function_code, "NoDiscard", "#[\\NoDiscard] is not supported for property hooks");
  const FunctionCode*& slot = is_get ? code.get_hook : code.set_hook;
  if (slot != nullptr) fail(hook.line, "Cannot redeclare property hook \"", hook.text(), "\"");
  slot = &function_code;

  const bool assigns = !is_get && has_body && !hook.child(2)->is(NodeKind::List);
  if (assigns || (has_body && any_in_function(*hook.child(2), is_own_property, code.name))) code.is_virtual = false;
}

void FileCompiler::compile_hooks(PropertyCode& code, const Node& hooks, const Node* type) {
  if (code.is(modifier::is_readonly)) fail(code.line, "Hooked properties cannot be readonly");
  if (hooks.children().empty()) fail(code.line, "Property hook list must not be empty");
  const std::string_view outer_property = std::exchange(property, code.name.view());
  code.is_virtual = true;
  for (const Node* hook : hooks.children()) compile_hook(code, *hook, type);
  property = outer_property;
}

void FileCompiler::check_property(PropertyCode& code, const Node* hooks) {
  const std::string name = concat(klass->name.c_str(), "::$", code.name);
  const std::uint32_t line = code.line;
  if (!code.is(modifier::visibility)) code.modifiers |= modifier::is_public;
  if (klass->is(modifier::is_readonly)) code.modifiers |= modifier::is_readonly;
  if (code.is(modifier::is_final) && code.is(modifier::is_private))
    fail(line, "Property cannot be both final and private");
  if (hooks == nullptr && code.is(modifier::is_abstract)) fail(line, "Only hooked properties may be declared abstract");
  if (code.type.allows(type_mask::void_ | type_mask::never | type_mask::callable)) {
    fail(line, "Property ", name, " cannot have type ", code.type.to_string());
  }
  if (members_.properties.find(code.name)) fail(line, "Cannot redeclare ", name);
  members_.properties.set(code.name, true);

  if (code.is(modifier::is_readonly)) {
    if (!code.type.is_declared()) fail(line, "Readonly property ", name, " must have type");
    if (code.default_value.is_present()) fail(line, "Readonly property ", name, " cannot have default value");
    if (code.is(modifier::is_static)) fail(line, "Static property ", name, " cannot be readonly");
  }
  if (code.is(modifier::set_visibility)) {
    if (!code.type.is_declared()) fail(line, "Property with asymmetric visibility ", name, " must have type");
    const std::uint32_t reading = code.modifiers & modifier::visibility;
    const std::uint32_t writing = (code.modifiers & modifier::set_visibility) / modifier::public_set;
    if (reading > writing) fail(line, "Visibility of property ", name, " must not be weaker than set visibility");
    if (reading == writing) code.modifiers &= ~modifier::set_visibility;
    if (code.is(modifier::private_set)) code.modifiers |= modifier::is_final;
  } else if (code.is(modifier::is_readonly) && code.is(modifier::is_public)) {
    code.modifiers |= modifier::protected_set;
  }
}

void FileCompiler::compile_property(const Node& group, const Node& definition) {
  const Node* hooks = definition.child(1);
  PropertyCode code;
  code.name = intern(definition.text());
  code.line = definition.line;
  code.modifiers = group.flags;
  if (!definition.doc_comment().empty()) code.doc_comment = intern(definition.doc_comment());
  if (klass->is(modifier::is_enum)) fail(code.line, "Enum ", klass->name, " cannot include properties");
  if (klass->is(modifier::is_interface)) {
    if (code.is(modifier::is_final)) fail(code.line, "Property in interface cannot be final");
    if (code.is(modifier::is_protected | modifier::is_private)) {
      fail(code.line, "Property in interface cannot be protected or private");
    }
    if (code.is(modifier::is_abstract)) {
      fail(code.line,
           "Property in interface cannot be explicitly abstract. All interface members are implicitly abstract");
    }
    if (hooks == nullptr) fail(code.line, "Interfaces may only include hooked properties");
    code.modifiers |= modifier::is_abstract;
  }
  code.type = type_of(group.child(0));
  if (definition.child(0) != nullptr) {
    property = code.name;
    code.default_value = initializer(*definition.child(0), Objects::Refused, "[constant expression]");
    property = {};
  }
  check_property(code, hooks);
  Value& literal = code.default_value.literal;
  if (!fits_default(code.type, literal)) {
    const bool is_intersection =
        code.type.mask == 0 && code.type.classes.size() == 1 && code.type.classes[0].size() > 1;
    if (literal.is_null() && !is_intersection) {
      fail(code.line, "Default value for property of type ", code.type.to_string(),
           " may not be null. Use the nullable type ",
           TypeDeclaration{code.type.mask | type_mask::null, code.type.classes}.to_string(),
           " to allow null default value");
    }
    fail(code.line, "Cannot use ", literal_type_name(literal), " as default value for property ", klass->name.c_str(),
         "::$", code.name, " of type ", code.type.to_string());
  }
  if (hooks != nullptr) compile_hooks(code, *hooks, group.child(0));
  property = code.name;
  add_attributes(code, group.attributes(), AttributeTarget::Property);
  property = {};
  klass->properties.push_back(std::move(code));
}

void FileCompiler::promote_parameter(const Node& node, const ParameterCode& parameter,
                                     const FunctionCode& constructor) {
  if (constructor.kind != FunctionCode::Kind::Method || !equals_ignoring_case(constructor.name, "__construct")) {
    fail(node.line, "Cannot declare promoted property outside a constructor");
  }
  if (constructor.is(modifier::is_abstract))
    fail(node.line, "Cannot declare promoted property in an abstract constructor");
  if (parameter.is(modifier::is_variadic)) fail(node.line, "Cannot declare variadic promoted property");
  PropertyCode code;
  code.name = parameter.name;
  code.line = node.line;
  code.modifiers = node.flags & ~modifier::by_reference;
  code.type = parameter.type;
  code.is_promoted = true;
  if (!node.doc_comment().empty()) code.doc_comment = intern(node.doc_comment());
  check_property(code, node.child(2));
  if (node.child(2) != nullptr) compile_hooks(code, *node.child(2), node.child(0));
  code.attributes = parameter.attributes;
  klass->properties.push_back(std::move(code));
}

}  // namespace minphp
