// Namespaces, imports, and what a name means where it stands.
#include <algorithm>

#include "lang/compiler/file_compiler.h"

namespace minphp {
namespace {

bool is_reserved_class_name(std::string_view name) {
  static constexpr std::string_view reserved[] = {"bool",     "false",  "float",  "int",   "null",    "parent",
                                                  "self",     "static", "string", "true",  "void",    "never",
                                                  "iterable", "object", "mixed",  "array", "callable"};
  return std::ranges::any_of(reserved, [&](std::string_view word) { return equals_ignoring_case(name, word); });
}

std::string_view import_word(ImportKind kind) {
  return kind == ImportKind::Function ? " function" : kind == ImportKind::Constant ? " const" : "";
}

std::uint8_t bit_of(ImportKind kind) { return 1U << static_cast<unsigned>(kind); }

}  // namespace

void FileCompiler::enter_namespace(std::string_view name) {
  current_namespace = name;
  class_imports_ = {};
  function_imports_ = {};
  constant_imports_ = {};
  new_declarations_.clear();
  declared_names_ = {};
}

String FileCompiler::join_names(std::string_view prefix, std::string_view name) {
  if (prefix.empty()) return intern(name);
  joined_name_.resize(prefix.size() + 1 + name.size());
  put_bytes(put_bytes(put_bytes(joined_name_.data(), prefix), "\\"), name);
  return intern(joined_name_);
}

std::uint8_t FileCompiler::declared_kinds(std::string_view name) {
  for (const auto& [declared, kind] : new_declarations_)
    declared_names_.set(declared, declared_names_.find(declared) | bit_of(kind));
  new_declarations_.clear();
  return declared_names_.find(name);
}

std::string_view FileCompiler::imported(ImportKind kind, std::string_view alias) const {
  if (kind == ImportKind::Constant) return constant_imports_.find(alias);
  return (kind == ImportKind::Class ? class_imports_ : function_imports_).find(alias);
}

void FileCompiler::import(const Node& import) {
  const auto kind = import.flags_as<ImportKind>();
  const std::string_view name = import.text();
  const std::string_view alias = import.child(0) != nullptr ? import.child(0)->text() : unqualified(name);
  if (import.child(0) == nullptr && alias == name && current_namespace.empty()) {
    report(SourceMessage::Kind::Warning, import.line, "The use statement with non-compound name '", name,
           "' has no effect");
  }
  if (kind == ImportKind::Class && is_reserved_class_name(alias)) {
    fail(import.line, "Cannot use ", name, " as ", alias, " because '", alias, "' is a special class name");
  }
  const bool hides_declaration =
      (declared_kinds(alias) & bit_of(kind)) != 0 && !equals_ignoring_case(join_names(current_namespace, alias), name);
  if (hides_declaration || !imported(kind, alias).empty()) {
    fail(import.line, "Cannot use", import_word(kind), " ", name, " as ", alias, " because the name is already in use");
  }
  if (kind == ImportKind::Constant) return constant_imports_.set(alias, name);
  (kind == ImportKind::Class ? class_imports_ : function_imports_).set(alias, name);
}

String FileCompiler::declare_name(ImportKind kind, std::string_view name, std::uint32_t line) {
  String full_name = join_names(current_namespace, name);
  const std::string_view other = imported(kind, name);
  if (!other.empty() && !equals_ignoring_case(other, full_name)) {
    if (kind == ImportKind::Constant) {
      fail(line, "Cannot declare const ", full_name, " because the name is already in use");
    }
    fail(line, "Cannot redeclare ", kind == ImportKind::Class ? "class " : "function ", full_name,
         kind == ImportKind::Class ? "" : "()", " (previously declared as local import)");
  }
  new_declarations_.emplace_back(name, kind);
  return full_name;
}

std::optional<RelativeClass> FileCompiler::relative_class(const Node& name) {
  if (!name.is(NodeKind::Name) || name.flags_as<NameKind>() != NameKind::Plain) return std::nullopt;
  return relative_class_named(name.text());
}

bool FileCompiler::scope_is_known() const {
  if (function->kind == FunctionCode::Kind::Closure) return false;
  return klass != nullptr ? !klass->is(modifier::is_trait) : function->kind != FunctionCode::Kind::Script;
}

void FileCompiler::check_relative_class(RelativeClass relative, std::uint32_t line) {
  if (!scope_is_known()) return;
  if (klass == nullptr) {
    fail(line, "Cannot use \"", spelling(relative), "\" when no class scope is active");
  }
  if (relative == RelativeClass::Parent && !klass->parent) {
    fail(line, "Cannot use \"parent\" when current class scope has no parent");
  }
}

// A class's name, or a qualified name of any kind.
String FileCompiler::expand(const Node& name) {
  const auto kind = name.flags_as<NameKind>();
  if (kind == NameKind::FullyQualified) return intern(name.text());
  const std::string_view first = name.text().substr(0, name.text().find('\\'));
  const std::string_view import = kind == NameKind::Plain ? imported(ImportKind::Class, first) : "";
  if (import.empty()) return join_names(current_namespace, name.text());
  return first.size() == name.text().size() ? intern(import) : join_names(import, name.text().substr(first.size() + 1));
}

String FileCompiler::class_name(const Node& name) {
  if (relative_class(name)) return intern(name.text());
  if (relative_class_named(name.text())) {
    const bool is_relative = name.flags_as<NameKind>() == NameKind::Relative;
    fail(name.line, is_relative ? "'namespace\\" : "'\\", name.text(), "' is an invalid class name");
  }
  return expand(name);
}

String FileCompiler::plain_class_name(const Node& name, std::string_view role) {
  if (relative_class(name)) fail(name.line, "Cannot use \"", name.text(), "\" as ", role, ", as it is reserved");
  return class_name(name);
}

FileCompiler::ResolvedName FileCompiler::resolve(ImportKind kind, const Node& name) {
  if (name.flags_as<NameKind>() != NameKind::Plain || name.text().find('\\') != std::string_view::npos) {
    return {expand(name)};
  }
  if (const std::string_view import = imported(kind, name.text()); !import.empty()) return {intern(import)};
  return {join_names(current_namespace, name.text()), current_namespace.empty() ? "" : name.text()};
}

void FileCompiler::check_class_name(std::string_view name, std::string_view role, std::uint32_t line) {
  if (is_reserved_class_name(unqualified(name)))
    fail(line, "Cannot use \"", name, "\" as ", role, " as it is reserved");
  if (name == "_") report(SourceMessage::Kind::Deprecated, line, "Using \"_\" as ", role, " is deprecated since 8.4");
}

void FileCompiler::note_hoisted_functions(const Node& statements, std::string_view& in_namespace) {
  check_nesting(statements);
  for (const Node* statement : statements.children()) {
    if (statement == nullptr) continue;
    if (statement->is(NodeKind::Function)) {
      const std::string_view name = statement->text();
      hoisted_functions_.set(in_namespace.empty() ? name : join_names(in_namespace, name).view(), statement);
    } else if (statement->is(NodeKind::HaltCompiler)) {
      file.halt_offset = statement->integer();
    } else if (statement->is(NodeKind::List) || statement->is(NodeKind::Namespace)) {
      if (statement->is(NodeKind::Namespace)) in_namespace = statement->text();
      note_hoisted_functions(*statement, in_namespace);
    }
  }
}

FileCompiler::KnownFunction FileCompiler::known_function(const ResolvedName& name) const {
  if (const Node* declaration = hoisted_functions_.find(name.name)) return {true, declaration};
  const std::optional<KnownBuiltin> builtin =
      name.fallback.empty() ? environment.find_builtin(name.name) : std::nullopt;
  if (!builtin || builtin->takes_references) return {};
  return {.exists = true, .facts = builtin->facts};
}

}  // namespace minphp
