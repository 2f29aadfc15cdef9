// The declarations of classes, with their methods, constants, cases and uses of traits.
#include <algorithm>

#include "grammar/spelling.h"
#include "lang/compiler/file_compiler.h"
#include "lang/compiler/node_queries.h"
#include "lang/compiler/prefetching.h"

namespace minphp {
namespace {

std::string_view name_role(const ClassCode& code) {
  if (code.is(modifier::is_interface)) return "an interface name";
  if (code.is(modifier::is_trait)) return "a trait name";
  return code.is(modifier::is_enum) ? "an enum name" : "a class name";
}

// What messages call a kind of class that has no instances of its own, or empty for any other.
std::string_view special_kind(const ClassCode& code) {
  if (code.is(modifier::is_interface)) return "interface";
  if (code.is(modifier::is_trait)) return "trait";
  return code.is(modifier::is_enum) ? "enum" : "";
}

std::uint32_t with_visibility(std::uint32_t modifiers) {
  return (modifiers & modifier::visibility) != 0 ? modifiers : modifiers | modifier::is_public;
}

}  // namespace

String FileCompiler::anonymous_class_name(const ClassCode& code) {
  const std::string_view prefix = code.parent                ? code.parent.view()
                                  : !code.interfaces.empty() ? code.interfaces[0].view()
                                                             : "class";
  const auto earlier =
      std::ranges::count_if(file.classes, [](const auto& each) { return each->is(modifier::is_anonymous); });
  const std::string suffix = literals.are_counted() ? concat("-", options.unit_number) : "";
  return intern(
      concat(prefix, std::string_view("@anonymous\0", 11), file.path, ":", code.line, "$", earlier - 1, suffix));
}

void FileCompiler::check_class_attributes(ClassCode& code) {
  const std::string_view kind = special_kind(code);
  const auto refuse = [&](std::string_view attribute, std::string_view what) {
    if (!what.empty())
      refuse_attribute(code, attribute, concat("Cannot apply #[\\", attribute, "] to ", what, " ", code.name.c_str()));
  };
  refuse("AllowDynamicProperties", code.is(modifier::is_readonly) ? "readonly class" : kind);
  refuse("Attribute", kind.empty() && code.is(modifier::is_abstract) ? "abstract class" : kind);
  refuse("Deprecated", kind.empty() ? "class" : kind == "trait" ? "" : kind);
}

void FileCompiler::compile_method(const Node& node) {
  const std::string_view owner = klass->name.c_str();
  const std::uint32_t flags = node.flags;
  const bool in_interface = klass->is(modifier::is_interface);
  const bool has_body = node.child(2) != nullptr;
  const auto is = [flags](std::uint32_t bits) { return (flags & bits) != 0; };
  const auto name = [&] { return concat(owner, "::", node.text(), "()"); };

  if (is(modifier::is_private) && is(modifier::is_final) && !equals_ignoring_case(node.text(), "__construct")) {
    report(SourceMessage::Kind::CompileWarning, node.line,
           "Private methods cannot be final as they are never overridden by other classes");
  }
  if (is(modifier::is_abstract) && !klass->is(modifier::is_abstract | modifier::is_trait)) {
    if (klass->is(modifier::is_anonymous))
      fail(node.line, "Anonymous class method ", node.text(), "() must not be abstract");
    if (klass->is(modifier::is_enum | modifier::is_interface)) {
      fail(node.line, in_interface ? "Interface" : "Enum", " method ", name(), " must not be abstract");
    }
    fail(node.line, "Class ", owner, " declares abstract method ", node.text(),
         "() and must therefore be declared abstract");
  }
  if (in_interface && is(modifier::is_private | modifier::is_protected)) {
    fail(node.line, "Access type for interface method ", name(), " must be public");
  }
  if (in_interface && is(modifier::is_final)) fail(node.line, "Interface method ", name(), " must not be final");
  if (in_interface || is(modifier::is_abstract)) {
    const std::string_view kind = in_interface ? "Interface" : "Abstract";
    if (is(modifier::is_private) && !klass->is(modifier::is_trait)) {
      fail(node.line, kind, " function ", name(), " cannot be declared private");
    }
    if (has_body) fail(node.line, kind, " function ", name(), " cannot contain body");
  } else if (!has_body) {
    fail(node.line, "Non-abstract method ", name(), " must contain body");
  }
  if (members_.methods.find(node.text())) fail(node.line, "Cannot redeclare ", name());
  members_.methods.set(node.text(), true);

  FunctionCode& code = add_function(FunctionCode::Kind::Method, node.line);
  code.name = intern(node.text());
  code.modifiers = with_visibility(flags) | (in_interface ? modifier::is_abstract : 0);
  klass->methods.push_back(&code);
  compile_signature_and_body(node, code);
  check_magic_method(code);
}

void FileCompiler::check_new_constant(const Node& node) {
  if (equals_ignoring_case(node.text(), "class")) {
    fail(node.line, "A class constant must not be called 'class'; it is reserved for class name fetching");
  }
  if (members_.constants.find(node.text()) != 0) {
    fail(node.line, "Cannot redefine class constant ", klass->name.c_str(), "::", node.text());
  }
}

void FileCompiler::compile_constant(const Node& group, const Node& definition) {
  const auto name = [&] { return concat(klass->name.c_str(), "::", definition.text()); };
  ConstantCode code;
  code.name = intern(definition.text());
  code.line = group.line;
  code.modifiers = with_visibility(group.flags);
  code.type = type_of(group.child(0));
  if (!definition.doc_comment().empty()) code.doc_comment = intern(definition.doc_comment());
  if (code.type.allows(type_mask::callable | type_mask::void_ | type_mask::never)) {
    fail(code.line, "Class constant ", name(), " cannot have type ", code.type.to_string());
  }
  if (code.is(modifier::is_private) && code.is(modifier::is_final)) {
    fail(code.line, "Private constant ", name(), " cannot be final as it is not visible to other classes");
  }
  code.value = initializer(*definition.child(0), Objects::Refused, "[constant expression]");
  if (!fits_default(code.type, code.value.literal)) {
    fail(code.line, "Cannot use ", literal_type_name(code.value.literal), " as value for class constant ", name(),
         " of type ", code.type.to_string());
  }
  if (klass->is(modifier::is_interface) && !code.is(modifier::is_public)) {
    fail(code.line, "Access type for interface constant ", name(), " must be public");
  }
  check_new_constant(definition);
  add_attributes(code, group.attributes(), AttributeTarget::ClassConstant);
  klass->constants.push_back(std::move(code));
  members_.constants.set(definition.text(), klass->constants.size());
}

void FileCompiler::compile_enum_case(const Node& node) {
  if (!klass->is(modifier::is_enum)) fail(node.line, "Case can only be used in enums");
  const bool is_backed = klass->backing_type != 0;
  if (is_backed != (node.child(0) != nullptr)) {
    fail(node.line, "Case ", node.text(), is_backed ? " of backed enum " : " of non-backed enum ", klass->name,
         is_backed ? " must have a value" : " must not have a value");
  }
  ConstantCode code;
  code.name = intern(node.text());
  code.line = node.line;
  code.modifiers = modifier::is_public;
  code.is_case = true;
  if (!node.doc_comment().empty()) code.doc_comment = intern(node.doc_comment());
  if (is_backed) code.value = initializer(*node.child(0), Objects::Refused, "[constant expression]");
  check_new_constant(node);
  add_attributes(code, node.attributes(), AttributeTarget::ClassConstant);
  klass->constants.push_back(std::move(code));
  members_.constants.set(node.text(), klass->constants.size());
}

void FileCompiler::compile_trait_use(const Node& node) {
  for (const Node* name : node.child(0)->children()) {
    if (klass->is(modifier::is_interface)) {
      fail(node.line, "Cannot use traits inside of interfaces. ", name->text(), " is used in ", klass->name);
    }
    klass->traits.push_back(plain_class_name(*name, "trait name"));
  }
  if (node.child(1) == nullptr) return;
  for (const Node* rule : node.child(1)->children()) {
    TraitRule code{.method = intern(rule->text()), .modifiers = rule->flags};
    if (const std::uint32_t wrong = rule->flags & (modifier::is_static | modifier::is_abstract); wrong != 0) {
      fail(rule->line, "Cannot use \"", modifier_keywords(wrong), "\" as method modifier in trait alias");
    }
    if (rule->child(0) != nullptr) code.trait = plain_class_name(*rule->child(0), "trait name");
    if (rule->is(NodeKind::TraitPrecedence)) {
      for (const Node* name : rule->child(1)->children())
        code.excluded.push_back(plain_class_name(*name, "trait name"));
    } else if (rule->child(1) != nullptr) {
      code.alias = intern(rule->child(1)->text());
    }
    klass->trait_rules.push_back(std::move(code));
  }
}

void FileCompiler::compile_member(const Node& member) {
  switch (member.kind) {
    case NodeKind::Method:
      return compile_method(member);
    case NodeKind::EnumCase:
      return compile_enum_case(member);
    case NodeKind::UseTraits:
      return compile_trait_use(member);
    default:
      for (const Node* definition : member.child(1)->children()) {
        if (member.is(NodeKind::Properties)) {
          compile_property(member, *definition);
        } else {
          compile_constant(member, *definition);
        }
      }
  }
}

std::size_t FileCompiler::compile_class(const Node& node) {
  const std::size_t number = file.classes.size();
  ClassCode& code = *file.classes.emplace_back(std::make_unique<ClassCode>());
  code.file = &file;
  code.line = node.line;
  code.end_line = node.end_line();
  code.modifiers = node.flags | ((node.flags & modifier::is_enum) != 0 ? modifier::is_final : 0);
  if (!node.doc_comment().empty()) code.doc_comment = intern(node.doc_comment());
  if (!code.is(modifier::is_anonymous)) {
    if (klass != nullptr) fail(node.line, "Class declarations may not be nested");
    check_class_name(node.text(), name_role(code), node.line);
    code.name = declare_name(ImportKind::Class, node.text(), node.line);
  }
  if (node.child(0) != nullptr) code.parent = plain_class_name(*node.child(0), "class name");
  if (node.child(1) != nullptr) {
    for (const Node* name : node.child(1)->children())
      code.interfaces.push_back(plain_class_name(*name, "interface name"));
  }
  if (code.is(modifier::is_anonymous)) code.name = anonymous_class_name(code);

  // The constant expressions of a class's body belong to no function, even where the class stands in one.
  FunctionCode no_function;
  no_function.kind = FunctionCode::Kind::Script;
  FunctionCode* const outer_function = std::exchange(function, &no_function);
  ClassCode* const outer_class = std::exchange(klass, &code);
  MemberNames outer_members = std::exchange(members_, {});
  const std::string_view outer_property = std::exchange(property, {});

  add_attributes(code, node.attributes(), AttributeTarget::Class);
  check_class_attributes(code);
  if (node.child(3) != nullptr) {
    const TypeDeclaration backing = type_of(node.child(3));
    if (!backing.classes.empty() || (backing.mask != type_mask::integer && backing.mask != type_mask::string)) {
      fail(node.line, "Enum backing type must be int or string, ", backing.to_string(), " given");
    }
    code.backing_type = backing.mask;
  }
  const Node& members = *node.child(2);
  for (std::size_t i = 0; i < members.children().size(); ++i) compile_member(*child_fetching_ahead(members, i));

  function = outer_function;
  klass = outer_class;
  members_ = std::move(outer_members);
  property = outer_property;
  return number;
}

bool FileCompiler::can_be_hoisted(const ClassCode& code) {
  const auto implies_interface = [&](const FunctionCode* method) {
    return equals_ignoring_case(method->name, "__toString") && !code.is(modifier::is_trait);
  };
  return code.interfaces.empty() && code.traits.empty() && !code.is(modifier::is_enum) &&
         std::ranges::none_of(code.methods, implies_interface);
}

}  // namespace minphp
