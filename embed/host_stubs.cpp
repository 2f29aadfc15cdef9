// Stubs: a PHP file that declares what the host has defined, with empty bodies, for editors and static analysers.
#include <map>

#include "embed/host_bindings.h"
#include "embed/modules.h"

namespace minphp::api {
namespace detail {
namespace {

// A host's names are whole, so inside a namespace each needs a backslash.
std::string absolute_type(std::string_view text) {
  if (text == "resource" || text == "?resource") return "mixed";  // which PHP cannot declare
  const bool is_nullable = text.starts_with('?');
  std::string type;
  TypeText{text.substr(is_nullable ? 1 : 0)}.for_each([&type](std::string_view name) {
    const bool is_keyword = type_mask::named(name) != 0 || name == "self" || name == "parent";
    type += concat(type.empty() ? "" : "|", is_keyword ? "" : "\\", without_leading_backslash(name));
  });
  return is_nullable ? "?" + type : type;
}

// The same for the classes and namespaced constants that an expression names.
std::string absolute_expression(std::string_view text) {
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    std::size_t end = at + 1;
    if (text[at] == '"' || text[at] == '\'') {
      while (end < text.size() && text[end] != text[at]) end += text[end] == '\\' ? 2 : 1;
      ++end;
    } else if (continues_label(text[at]) || text[at] == '\\') {
      while (end < text.size() && (continues_label(text[end]) || text[end] == '\\')) ++end;
      const std::string_view word = text.substr(at, end - at);
      const bool is_class = text.substr(end).starts_with("::") || result.ends_with("new ");
      if (word[0] != '\\' && word != "self" && word != "parent" && (is_class || word.find('\\') != word.npos))
        result += '\\';
    }
    result += text.substr(at, end - at);
    at = end;
  }
  return result;
}

void add_line(std::string& doc, std::string_view line) {
  if (!line.empty()) doc += concat(doc.empty() ? "" : "\n", line);
}

std::string comment(std::string_view doc, std::string_view indent) {
  if (doc.empty()) return "";
  const bool is_one_line = doc.find('\n') == doc.npos;
  const std::string margin = concat("\n", indent, " * ");
  std::string text = concat(indent, "/**", is_one_line ? " " : margin);
  for (const char byte : doc) {
    // The text must not end the comment.
    if (byte == '/' && text.back() == '*') text += '\\';
    text += byte == '\n' ? margin : std::string(1, byte);
  }
  return concat(text, is_one_line ? "" : concat("\n", indent), " */\n");
}

class StubWriter {
 public:
  StubWriter(const Namespace& names, const Catalog& catalog) : names_(names), catalog_(catalog) {
    for (const std::shared_ptr<const Definitions>& set : names.sets) {
      for (const auto& entry : set->constants)
        add_constant(entry.value->name, names.source_of(*entry.value), entry.value->doc);
      for (const auto& entry : set->functions.names()) add_function(*entry.value);
      for (const auto& entry : set->classes) add_class(*entry.value);
    }
  }

  void add_constant(std::string_view name, std::string_view source, std::string_view doc) {
    text_for(name) += concat(comment(doc, indent), indent, "const ", unqualified(name), " = ", source, ";\n");
  }

  [[nodiscard]] std::string text() const {
    std::string file = "<?php\n// What the host has defined. This file is for editors, and is not meant to be run.\n";
    for (const auto& [space, text] : spaces_)
      file += concat("\nnamespace ", space, space.empty() ? "{" : " {", text, "}\n");
    return file;
  }

 private:
  static constexpr std::string_view indent = "    ";
  static constexpr std::string_view member_indent = "        ";

  // After a blank line.
  std::string& text_for(std::string_view name) {
    const std::size_t last = name.rfind('\\');
    return spaces_[std::string(name.substr(0, last == name.npos ? 0 : last))] += '\n';
  }

  // "(int $a): int"
  [[nodiscard]] std::string shape_of(const Routine& routine) const {
    const Signature parts = routine.parts();
    std::string list;
    for (std::size_t position = 0; position < routine.prototype->parameters.size(); ++position) {
      if (position > 0) list += ", ";
      if (!parts.has_list) {
        list += concat(absolute_type(names_.spell(routine.prototype->parameters[position])), " $arg", position + 1);
        continue;
      }
      const ParameterText& parameter = parts.parameters[position];
      list += concat(absolute_type(parameter.type.text), parameter.type.text.empty() ? "" : " ",
                     (parameter.modifiers & modifier::is_variadic) != 0 ? "...$" : "$", parameter.name);
      if (!parameter.default_value.empty()) list += " = " + absolute_expression(parameter.default_value);
    }
    // PHP has its own rules for what magic methods declare.
    const bool is_from_cpp = parts.result.empty() && !parts.name.starts_with("__");
    const std::string result = is_from_cpp ? names_.spell(routine.prototype->result) : std::string(parts.result);
    const bool has_result = !result.empty() && !equals_ignoring_case(parts.name, "__construct");
    return concat("(", list, ")", has_result ? ": " + absolute_type(result) : "");
  }

  // PHP cannot declare overloads, so the comment lists them.
  [[nodiscard]] std::string declaration_of(const Routine& first, std::string_view margin, std::string_view head) const {
    const std::string_view name = unqualified(first.name());
    std::string doc;
    for (const Routine* each = &first; each != nullptr; each = each->next) {
      if (first.next != nullptr) add_line(doc, concat("`", name, shape_of(*each), "`"));
      if (each->extras != nullptr) add_line(doc, each->extras->doc);
    }
    return concat(comment(doc, margin), margin, head, "function ", name,
                  first.next != nullptr ? "(mixed ...$arguments)" : shape_of(first), " {}\n");
  }

  void add_function(const Routine& first) {
    std::string& text = text_for(first.name());
    // One that replaces a built-in could not be declared outright.
    if (catalog_.find(RowKind::Function, first.name()) == nullptr &&
        catalog_.find(RowKind::FunctionAlias, first.name()) == nullptr) {
      text += declaration_of(first, indent, "");
    } else {
      text += concat(indent, "if (!function_exists('", first.name(), "')) {\n",
                     declaration_of(first, member_indent, ""), indent, "}\n");
    }
  }

  [[nodiscard]] std::string header_of(const ClassDescription& description) const {
    if (description.is_enum) return concat("enum ", unqualified(description.name), ": int");
    std::string header = concat("class ", unqualified(description.name));
    if (const DefinedClass* base = names_.class_of(description.base_type))
      header += " extends \\" + base->description.name;
    for (const std::string& name : description.interfaces)
      header += concat(&name == description.interfaces.data() ? " implements " : ", ", absolute_type(name));
    return header;
  }

  void add_class(const DefinedClass& defined) {
    const ClassDescription& description = defined.description;
    std::string doc = description.doc;
    for (std::size_t index = 0; index < defined.operators.size(); ++index) {
      const Prototype& types = *defined.operators[index].second.prototype;
      add_line(doc, concat("`", names_.spell(types.parameters[0]), " ", description.operators[index].signature, " ",
                           names_.spell(types.parameters[1]), "` gives `", names_.spell(types.result), "`."));
      add_line(doc, description.operators[index].doc);
    }
    std::string& text = text_for(description.name);
    text += concat(comment(doc, indent), indent, header_of(description), " {\n");
    for (const ConstantDescription& constant : description.constants) {
      const bool is_case =
          description.is_enum && Namespace::case_for(description, constant.number.payload) == &constant;
      text += concat(comment(constant.doc, member_indent), member_indent,
                     is_case ? "case " : concat("const ", absolute_type(names_.type_of(constant)), " "), constant.name,
                     " = ", (is_case ? Namespace() : names_).source_of(constant), ";\n");
    }
    for (const ClassDescription::Property& property : description.properties) {
      text += concat(comment(property.doc, member_indent), member_indent, property.set ? "public " : "public readonly ",
                     absolute_type(names_.type_of(property)), " $", property.name, ";\n");
    }
    for (const auto& [name, method] : defined.methods.names()) {
      const std::uint32_t modifiers = method->parts().modifiers;
      const std::string_view visibility =
          (modifiers & modifier::visibility) != 0 ? visibility_name(modifiers) : "public";
      text += declaration_of(*method, member_indent,
                             concat((modifiers & modifier::is_final) != 0 ? "final " : "", visibility,
                                    method->is_static ? " static " : " "));
    }
    text += concat(indent, "}\n");
  }

  const Namespace& names_;
  const Catalog& catalog_;
  std::map<std::string, std::string> spaces_;
};

// Only its type matters, where it is no literal.
std::string source_of(const php::Value& value) {
  if (value.is_array()) return "[]";
  if (value.is_object() && value.as_object().klass().is(modifier::is_enum))
    return concat("\\", value.as_object().klass().name, "::", value.as_object().slot(0).as_string());
  if (value.is_object()) return concat("new \\", value.as_object().klass().display_name(), "()");
  ConstantDescription constant({}, nullptr);
  if (value.is_string()) constant.text = value.as_string().view();
  if (value.type() <= Type::Float) constant.number = {value.as_int(), value.tag()};
  return Namespace().source_of(constant);
}

}  // namespace
}  // namespace detail

Result<std::string> Engine::stubs() {
  if (!is_alive(link_)) return detail::engine_is_gone();
  const detail::Bindings& bindings = detail::Bindings::of(*link_->core);
  Registry& registry = link_->core->vm.registry;
  detail::StubWriter writer(bindings.names, registry.catalog());
  for (const std::string& name : bindings.other_constants) {
    const Constant* constant = detail::is_qualified_name(name) ? registry.find_constant(name) : nullptr;
    if (constant != nullptr) writer.add_constant(name, detail::source_of(constant->value), {});
  }
  return writer.text();
}

Result<std::string> Api::stubs() const {
  if (definitions_ != nullptr && definitions_->mistake) return definitions_->mistake;
  detail::Namespace names;
  if (definitions_ != nullptr) names.sets.push_back(definitions_);
  return detail::StubWriter(names, engine_catalog).text();
}

}  // namespace minphp::api
