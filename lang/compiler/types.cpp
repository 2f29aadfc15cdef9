// Type declarations, and the ways in which one can be wrong.
#include <algorithm>

#include "lang/compiler/file_compiler.h"

namespace minphp {
namespace {

using Intersection = TypeDeclaration::Intersection;

bool contains(const Intersection& names, const String& name) {
  return std::ranges::any_of(names, [&](const String& each) { return equals_ignoring_case(each, name); });
}

bool is_subset(const Intersection& smaller, const Intersection& larger) {
  return std::ranges::all_of(smaller, [&](const String& name) { return contains(larger, name); });
}

std::string text_of(const Intersection& names) { return TypeDeclaration{.classes = {names}}.to_string(); }

// The type that someone who wrote this name probably meant.
std::optional<std::string_view> confused_type(std::string_view name) {
  if (name == "boolean") return "bool";
  if (name == "integer") return "int";
  if (name == "double") return "float";
  if (name == "resource") return "";
  return std::nullopt;
}

}  // namespace

TypeDeclaration FileCompiler::single_type(const Node& name) {
  const bool is_plain = name.flags_as<NameKind>() == NameKind::Plain;
  for (const auto& [keyword, mask] : type_mask::keywords) {
    if (!equals_ignoring_case(keyword, name.text())) continue;
    if (!is_plain) fail(name.line, "Type declaration '", keyword, "' must be unqualified");
    if (mask == type_mask::static_ && klass == nullptr) check_relative_class(RelativeClass::Static, name.line);
    if ((mask & type_mask::iterable) != 0) return {mask, {{intern("Traversable")}}};
    return {mask};
  }
  if (const auto relative = relative_class(name)) {
    check_relative_class(*relative, name.line);
    const bool stays = !scope_is_known() || klass->is(modifier::is_anonymous);
    return {.classes = {{stays                              ? intern(name.text())
                         : *relative == RelativeClass::Self ? klass->name
                                                            : klass->parent}}};
  }
  const String resolved = class_name(name);
  check_class_name(resolved, "a type name", name.line);
  if (const auto meant = confused_type(name.text());
      meant && is_plain && imported(ImportKind::Class, name.text()).empty()) {
    const std::string reason = meant->empty()
                                   ? "is not a supported builtin type and will be interpreted as a class name."
                                   : concat("will be interpreted as a class name. Did you mean \"", *meant, "\"?");
    report(SourceMessage::Kind::CompileWarning, name.line, "\"", name.text(), "\" ", reason, " Write \"\\", resolved,
           "\"", current_namespace.empty() ? "" : " or import the class with \"use\"", " to suppress this warning");
  }
  // Lists in braces would each be copied.
  TypeDeclaration type;
  type.classes.emplace_back(1, resolved);
  return type;
}

Intersection FileCompiler::intersection_type(const Node& node) {
  Intersection names;
  for (const Node* member : node.children()) {
    const TypeDeclaration single = single_type(*member);
    if (single.mask != 0 || (relative_class(*member) && !scope_is_known())) {
      fail(node.line, "Type ", single.to_string(), " cannot be part of an intersection type");
    }
    const String& name = single.classes[0][0];
    if (contains(names, name)) fail(node.line, "Duplicate type ", name, " is redundant");
    names.push_back(name);
  }
  return names;
}

TypeDeclaration FileCompiler::union_type(const Node& node) {
  TypeDeclaration type;
  bool names_class = false;
  for (const Node* member : node.children()) {
    TypeDeclaration single =
        member->is(NodeKind::Name) ? single_type(*member) : TypeDeclaration{.classes = {intersection_type(*member)}};
    if (single.is_mixed()) fail(node.line, "Type mixed can only be used as a standalone type");
    if (const TypeMask overlap = type.mask & single.mask; overlap != 0) {
      fail(node.line, "Duplicate type ", TypeDeclaration{overlap}.to_string(), " is redundant");
    }
    if (type.allows(type_mask::boolean) && single.allows(type_mask::boolean)) {
      fail(node.line, "Type contains both true and false, bool must be used instead");
    }
    type.mask |= single.mask;
    if (single.classes.empty()) continue;
    names_class = names_class || !single.allows(type_mask::iterable);
    const Intersection& added = single.classes[0];
    for (const Intersection& other : type.classes) {
      const bool is_larger = added.size() >= other.size();
      const Intersection& larger = is_larger ? added : other;
      const Intersection& smaller = is_larger ? other : added;
      if (!is_subset(smaller, larger)) continue;
      if (larger.size() == 1) fail(node.line, "Duplicate type ", added[0], " is redundant");
      fail(node.line, "Type ", text_of(larger), " is redundant ",
           larger.size() == smaller.size() ? "with" : "as it is more restrictive than", " type ", text_of(smaller));
    }
    type.classes.push_back(added);
  }
  if (type.allows(type_mask::object) && (names_class || type.allows(type_mask::static_))) {
    fail(node.line, "Type ", type.to_string(), " contains both object and a class type, which is redundant");
  }
  type.mask &= ~type_mask::iterable;
  return type;
}

TypeDeclaration FileCompiler::type_of(const Node* node) {
  if (node == nullptr) return {};
  if (node->is(NodeKind::Name)) return single_type(*node);
  if (node->is(NodeKind::IntersectionType)) return {.classes = {intersection_type(*node)}};
  TypeDeclaration type = node->is(NodeKind::UnionType) ? union_type(*node) : single_type(*node->child(0));
  if (node->is(NodeKind::NullableType)) {
    if (type.is_mixed()) fail(node->line, "Type mixed cannot be marked as nullable since mixed already includes null");
    if (type.allows(type_mask::null)) fail(node->line, "null cannot be marked as nullable");
    type.mask |= type_mask::null;
  }
  if (type.allows(type_mask::void_)) fail(node->line, "Void can only be used as a standalone type");
  if (type.allows(type_mask::never)) fail(node->line, "never can only be used as a standalone type");
  return type;
}

bool FileCompiler::fits_default(const TypeDeclaration& type, Value& literal) {
  if (!type.is_declared() || literal.is_undefined() || type.allows(type_mask::of(literal.type()))) return true;
  if (!literal.is_int() || !type.allows(type_mask::real)) return false;
  literal = static_cast<double>(literal.as_int());
  return true;
}

}  // namespace minphp
