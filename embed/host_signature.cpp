#include "embed/host_signature.h"

#include <algorithm>

namespace minphp::api::detail {
namespace {

constexpr bool is_blank(char byte) { return byte == ' ' || byte == '\n' || byte == '\t' || byte == '\r'; }

// The bytes of a name or a type.
constexpr auto in_word = [] {
  std::array<bool, 256> table{};
  for (std::size_t byte = 0; byte < table.size(); ++byte)
    table[byte] = continues_label(static_cast<char>(byte)) || byte == '\\' || byte == '|' || byte == '?';
  return table;
}();

class Scanner {
 public:
  explicit Scanner(std::string_view text) : at_(text.data()), end_(text.data() + text.size()) { skip_blanks(); }

  [[nodiscard]] const char* position() const { return at_; }
  [[nodiscard]] bool is_at_end() const { return at_ == end_; }
  [[nodiscard]] bool is_at(char byte) const { return at_ != end_ && *at_ == byte; }

  bool accept(std::string_view token) {
    if (!std::string_view(at_, end_).starts_with(token)) return false;
    at_ += token.size();
    skip_blanks();
    return true;
  }
  std::string_view word() {
    const char* const start = at_;
    while (at_ != end_ && in_word[static_cast<unsigned char>(*at_)]) ++at_;
    const std::string_view taken(start, at_);
    skip_blanks();
    return taken;
  }
  // Up to the comma or parenthesis that is in no brackets or quotes.
  std::string_view expression() {
    const char* const start = at_;
    const char* last = at_;
    int depth = 0;
    for (char quote = 0; at_ != end_ && (quote != 0 || depth > 0 || (*at_ != ',' && *at_ != ')')); ++at_) {
      if (quote != 0 && *at_ == '\\' && at_ + 1 != end_) {
        ++at_;
      } else if (quote != 0) {
        quote = *at_ == quote ? '\0' : quote;
      } else if (*at_ == '"' || *at_ == '\'') {
        quote = *at_;
      } else if (*at_ == '(' || *at_ == '[' || *at_ == '{') {
        ++depth;
      } else if (*at_ == ')' || *at_ == ']' || *at_ == '}') {
        --depth;
      }
      if (!is_blank(*at_)) last = at_ + 1;
    }
    return {start, last};
  }

 private:
  void skip_blanks() {
    while (at_ != end_ && is_blank(*at_)) ++at_;
  }

  const char* at_;
  const char* end_;
};

bool read_parameter(Scanner& scanner, ParameterText& parameter) {
  parameter.type = {scanner.word()};
  if (scanner.accept("&")) parameter.modifiers |= modifier::by_reference;
  if (scanner.accept("...")) parameter.modifiers |= modifier::is_variadic;
  if (!scanner.accept("$")) return false;
  parameter.name = scanner.word();
  if (scanner.accept("=") && (parameter.default_value = scanner.expression()).empty()) return false;
  return is_label(parameter.name) && (scanner.accept(",") || scanner.is_at(')'));
}

// What the type allows, where a class counts as `object`. 0 if it is malformed.
TypeMask mask_of(std::string_view text) {
  if (text.empty()) return type_mask::mixed;
  if (const TypeMask keyword = type_mask::named(text)) return keyword;
  bool is_sound = !text.ends_with('|') && !text.ends_with('?') && (text[0] != '?' || text.find('|') == text.npos);
  const TypeText type{text};
  type.for_each([&is_sound](std::string_view name) {
    is_sound = is_sound && is_qualified_name(without_leading_backslash(name));
  });
  return is_sound ? type.rough_mask() : 0;
}

// Whether some value of the declared type could convert to the C++ one.
bool can_meet(TypeMask declared, const TypeName& cpp) {
  constexpr TypeMask number = type_mask::integer | type_mask::real;
  const TypeMask taken = cpp.mask | ((cpp.mask & number) != 0 ? number : 0) | (cpp.bound ? type_mask::object : 0);
  return (declared & taken) != 0 || ((declared | taken) & type_mask::callable) != 0;
}

// Whether it is a literal of the parameter's type, which the reader of built-in tables is sure to get right.
bool has_simple_default(const ParameterText& parameter) {
  constexpr std::size_t most_digits = 18;
  const std::string_view text = parameter.default_value;
  if (text.empty() || text == "null") return true;
  const bool is_integer =
      text.size() <= most_digits && std::ranges::all_of(text, is_digit) && (text[0] != '0' || text.size() == 1);
  const bool is_string = text[0] == '\'' && text.find_first_of("'\\", 1) == text.size() - 1;
  const TypeMask type = is_integer        ? type_mask::integer | type_mask::real
                        : is_string       ? type_mask::string
                        : text == "[]"    ? type_mask::array
                        : text == "true"  ? type_mask::true_
                        : text == "false" ? type_mask::false_
                                          : 0;
  return (type & mask_of(parameter.type.text)) != 0;
}

const FunctionCode& only_function(const CompiledFile& file) {
  return file.classes.empty() ? *file.hoisted[0].function : *file.classes[0]->methods[0];
}

// A method's are compiled in a trait, where `self` is left to mean whichever class uses them.
Result<std::shared_ptr<const CompiledFile>> compile_defaults(const Signature& parts, bool is_method) {
  const std::string function = concat("function host_function(", parts.list, "\n) {}");
  Result<Script> script = Script::compile(
      {is_method ? concat("trait HostClass { ", function, " }") : function, "host", Source::Kind::Code});
  if (!script) return std::move(script).failure();
  std::shared_ptr<const CompiledFile> file = Core::file_of(*script);
  // A comment can hide from the scanner what the compiler sees.
  const bool is_whole = (is_method ? !file->classes.empty() && !file->classes[0]->methods.empty()
                                   : file->classes.empty() && file->hoisted.size() == 1) &&
                        only_function(*file).parameters.size() == parts.parameters.size();
  if (!is_whole) return usage_error("the signature is malformed");
  for (std::size_t position = 0; position < parts.parameters.size(); ++position) {
    const ParameterText& parameter = parts.parameters[position];
    if (!has_simple_default(parameter) && !only_function(*file).parameters[position].default_value.is_present())
      return usage_error(concat("the optional $", parameter.name, " comes before a required parameter"));
  }
  return file;
}

Routine::Extras& edit_extras(Routine& routine) {
  auto extras =
      routine.extras ? std::make_shared<Routine::Extras>(*routine.extras) : std::make_shared<Routine::Extras>();
  if (routine.extras && routine.prototype == &routine.extras->prototype) routine.prototype = &extras->prototype;
  return *(routine.extras = std::move(extras));
}

// The types that tell overloads apart.
std::string distinction(const Routine& routine) {
  const Signature parts = routine.parts();
  std::string text;
  for (std::size_t position = 0; position < routine.prototype->parameters.size(); ++position) {
    const TypeName& cpp = routine.prototype->parameters[position];
    text += parts.has_list ? lowercase(parts.parameters[position].type.text) : cpp.text;
    text += concat(" ", reinterpret_cast<std::intptr_t>(cpp.bound), ",");
  }
  return routine.is_variadic ? text + "..." : text;
}

}  // namespace

TypeName type_named(std::string text, const void* bound) {
  const TypeMask mask = mask_of(text);
  if (mask == 0) return {"mixed", nullptr, type_mask::mixed};  // A host's Convert has given what is no PHP type.
  return {std::move(text), bound, mask};
}

bool is_qualified_name(std::string_view name) {
  bool is_at_start = true;
  for (const char byte : name) {
    if (is_at_start ? !starts_label(byte) : !continues_label(byte) && byte != '\\') return false;
    is_at_start = byte == '\\';
  }
  return !is_at_start;
}

bool Signature::read(std::string_view text) {
  Scanner scanner(text);
  name = scanner.word();
  while (!scanner.is_at_end() && !scanner.is_at('(')) {
    const std::uint32_t bit = SignatureReader(concat(name, " ")).modifiers();
    if (bit == 0 || (bit & (modifier::is_abstract | modifier::is_readonly)) != 0) return false;
    modifiers |= bit;
    name = scanner.word();
  }
  if (!is_qualified_name(name) || std::popcount(modifiers & modifier::visibility) > 1) return false;
  has_list = scanner.accept("(");
  if (!has_list) return true;
  const char* const list_start = scanner.position();
  while (!scanner.is_at(')')) {
    if (!read_parameter(scanner, parameters.emplace_back())) return false;
  }
  list = {list_start, scanner.position()};
  scanner.accept(")");
  if (scanner.accept(":") && (result = scanner.word()).empty()) return false;
  return scanner.is_at_end();
}

Signature Routine::parts() const {
  Signature parts;
  parts.read(signature);
  return parts;
}

Result<void> Routine::check(bool is_method) {
  const auto refuse = [this](const auto&... why) {
    return usage_error(concat("Cannot bind ", signature, ": ", why...));
  };
  Signature parts;
  if (!parts.read(signature) || mask_of(parts.result) == 0 ||
      (is_method ? !is_label(parts.name) : parts.modifiers != 0))
    return refuse("the signature is malformed");
  if (function == nullptr) return refuse("there is no function");
  name_start = static_cast<std::uint32_t>(parts.name.data() - signature.data());
  name_size = static_cast<std::uint32_t>(parts.name.size());
  if ((parts.modifiers & modifier::is_static) != 0 && !is_static) return refuse("use static_method() for that");
  if ((prototype = function->prototype()) == nullptr) {
    Prototype& own = edit_extras(*this).prototype;
    for (std::string& type : function->parameter_types()) own.parameters.push_back(type_named(std::move(type)));
    own.result = type_named("mixed");
    prototype = &own;
  }
  const std::vector<TypeName>& types = prototype->parameters;
  if (!parts.has_list) return {};

  bool needs_compiler = false;
  for (std::size_t position = 0; position < parts.parameters.size(); ++position) {
    const ParameterText& parameter = parts.parameters[position];
    if ((parameter.modifiers & modifier::by_reference) != 0) return refuse("a parameter cannot be by reference");
    if (is_variadic) return refuse("only the last parameter can be variadic");
    is_variadic = (parameter.modifiers & modifier::is_variadic) != 0;
    const TypeMask declared = mask_of(parameter.type.text);
    if (declared == 0 || (declared & (type_mask::void_ | type_mask::never | type_mask::static_)) != 0 ||
        (is_variadic && !parameter.default_value.empty()) || parameter.default_value == "UNKNOWN")
      return refuse("the signature is malformed");
    for (std::size_t earlier = 0; earlier < position; ++earlier) {
      if (parts.parameters[earlier].name == parameter.name) return refuse("$", parameter.name, " is there twice");
    }
    if (position < types.size() && !can_meet(is_variadic ? type_mask::array : declared, types[position]))
      return refuse("C++ takes $", parameter.name, " as ", types[position].text);
    needs_compiler = needs_compiler || !has_simple_default(parameter);
  }
  if (parts.parameters.size() != types.size())
    return refuse("the C++ function takes ", types.size(), " parameters, not ", parts.parameters.size());
  if (!needs_compiler) return {};
  Result<std::shared_ptr<const CompiledFile>> file = compile_defaults(parts, is_method);
  if (!file) return refuse(file.error().message);
  edit_extras(*this).defaults = *std::move(file);
  return {};
}

const Initializer* Routine::compiled_default(const Signature& parts, std::size_t position) const {
  if (has_simple_default(parts.parameters[position])) return nullptr;
  return &only_function(*extras->defaults).parameters[position].default_value;
}

RoutineTable::RoutineTable(const RoutineTable& other) {
  for (Routine routine : other.all_) {
    routine.next = nullptr;
    *add(std::move(routine));
  }
}

void RoutineTable::add_first(Routine&& routine) {
  Routine& kept = all_.emplace_back(std::move(routine));
  by_name_.set(kept.name(), &kept);
}

Result<void> RoutineTable::add(Routine&& routine, std::string_view owner) {
  Routine* last = nullptr;
  for (Routine* earlier = by_name_.find(routine.name()); earlier != nullptr; earlier = earlier->next) {
    if (distinction(*earlier) == distinction(routine))
      return usage_error(concat("Cannot redeclare ", owner, routine.name(), "() with the same parameter types"));
    if (earlier->is_static != routine.is_static || earlier->parts().modifiers != routine.parts().modifiers)
      return usage_error(concat("The overloads of ", owner, routine.name(), "() must have the same modifiers"));
    last = earlier;
  }
  if (last == nullptr) {
    add_first(std::move(routine));
  } else {
    last->next = &all_.emplace_back(std::move(routine));
  }
  return {};
}

void RoutineTable::document_last(std::string text) { edit_extras(all_.back()).doc = std::move(text); }

}  // namespace minphp::api::detail
