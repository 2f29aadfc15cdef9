#include "embed/host_definitions.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "grammar/spelling.h"
#include "lang/values/numbers.h"

namespace minphp::api {
namespace detail {
namespace {

Result<void> check_properties(const ClassDescription& description) {
  std::set<std::string_view> names;
  for (const ClassDescription::Property& property : description.properties) {
    if (!is_label(property.name)) return usage_error(concat("\"", property.name, "\" is not a name for a property"));
    if (!names.insert(property.name).second)
      return usage_error(concat("Cannot redeclare ", description.name, "::$", property.name));
    if ((property.get != nullptr && property.get->arity != 0) || (property.set != nullptr && property.set->arity != 1))
      return usage_error(concat("The getter of $", property.name, " must take no parameter, and its setter one"));
  }
  return {};
}

Result<void> check_constants(const ClassDescription& description) {
  std::set<std::string_view> names;
  for (const ConstantDescription& constant : description.constants) {
    if (!is_label(constant.name) || equals_ignoring_case(constant.name, "class"))
      return usage_error(concat("\"", constant.name, "\" is not a name for a class constant"));
    if (!names.insert(constant.name).second)
      return usage_error(concat("Cannot redefine class constant ", description.name, "::", constant.name));
    if (Result<void> checked = check_constant(constant); !checked) return checked;
  }
  return {};
}

// The engine calls these itself, and on an object.
bool needs_object(std::string_view method) {
  return method.starts_with("__") && !equals_ignoring_case(method, "__callStatic") &&
         !equals_ignoring_case(method, "__set_state");
}

Result<void> add_method(DefinedClass& defined, const ClassDescription::Method& method) {
  Routine routine{.signature = method.signature, .function = method.function, .is_static = method.is_static};
  if (Result<void> checked = routine.check(true); !checked) return checked;
  const std::string owner = defined.description.name + "::";
  const std::string name = lowercase(routine.name());
  if (routine.is_static ? needs_object(name) : name == "__callstatic")
    return usage_error(concat(owner, routine.name(), routine.is_static ? "() cannot be static" : "() must be static"));
  if (const std::string_view result = routine.parts().result;
      name == "__tostring" && (routine.function->arity != 0 || (!result.empty() && result != "string")))
    return usage_error(concat(owner, routine.name(), "() must take nothing and return a string"));
  Result<void> added = defined.methods.add(std::move(routine), owner);
  if (added && !method.doc.empty()) defined.methods.document_last(method.doc);
  return added;
}

Result<void> add_operator(DefinedClass& defined, const ClassDescription::Method& given) {
  auto operation = BinaryOperator::Add;
  while (operation != BinaryOperator::Concat && spelling(operation) != given.signature)
    operation = static_cast<BinaryOperator>(static_cast<int>(operation) + 1);
  if (operation == BinaryOperator::Concat)
    return usage_error(concat("\"", given.signature, "\" is not an arithmetic operator"));
  Routine routine{.signature = "operator", .function = given.function};
  *routine.check(false);
  const std::vector<TypeName>& operands = routine.prototype->parameters;
  if (operands.size() != 2 || std::ranges::count(operands, defined.description.type, &TypeName::bound) == 0) {
    return usage_error(concat("The operator ", given.signature, " must take two operands, of which one is a ",
                              defined.description.name));
  }
  defined.operators.emplace_back(operation, std::move(routine));
  return {};
}

// What PHP does not let a class be called.
bool is_reserved(std::string_view name) {
  const std::string last = lowercase(unqualified(name));
  return type_mask::named(last) != 0 || last == "self" || last == "parent";
}

std::string quoted(std::string_view text) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string source = "\"";
  for (const char byte : text) {
    const auto code = static_cast<unsigned char>(byte);
    if (code < ' ') {
      source += {'\\', 'x', digits[code / 16], digits[code % 16]};
      continue;
    }
    if (byte == '"' || byte == '\\' || byte == '$') source += '\\';
    source += byte;
  }
  return source + "\"";
}

std::string source_of_number(const Slot& number) {
  if (number.tag == Slot::integer) return number.payload == INT64_MIN ? "PHP_INT_MIN" : concat(number.payload);
  if (number.tag != Slot::real) return number.tag == Slot::null ? "null" : number.tag == Slot::true_ ? "true" : "false";
  const auto real = std::bit_cast<double>(number.payload);
  if (std::isinf(real) && real < 0) return "-1.0E+999";
  return std::string(FloatText(real, FloatText::shortest, true).view());
}

template <typename Find>
auto first_found(const Namespace& names, Find find) -> decltype(find(*names.sets[0])) {
  for (const std::shared_ptr<const Definitions>& set : names.sets) {
    if (const auto* found = find(*set)) return found;
  }
  return nullptr;
}

}  // namespace

void ClassDescription::document(std::string text) {
  std::string& described = last == Last::Method     ? methods.back().doc
                           : last == Last::Property ? properties.back().doc
                           : last == Last::Constant ? constants.back().doc
                           : last == Last::Operator ? operators.back().doc
                                                    : doc;
  described = std::move(text);
}

std::string constant_key(std::string_view name) {
  const std::string_view last = unqualified(name);
  return concat(lowercase(name.substr(0, name.size() - last.size())), last);
}

Result<void> check_constant(const ConstantDescription& constant) {
  if (!is_qualified_name(constant.name))
    return usage_error(concat("\"", constant.name, "\" is not a name for a constant"));
  if (constant.is_too_large) return usage_error(concat("The value of ", constant.name, " is too large for an int"));
  return {};
}

Failure bound_twice(const ClassDescription& description, const DefinedClass& earlier) {
  return usage_error(
      concat("Cannot bind ", description.name, ": its C++ type is already bound as ", earlier.description.name));
}

Result<std::shared_ptr<const DefinedClass>> DefinedClass::make(const ClassDescription& description) {
  if (!is_qualified_name(description.name) || is_reserved(description.name))
    return usage_error(concat("\"", description.name, "\" is not a name for a class"));
  auto defined = std::make_shared<DefinedClass>();
  defined->description = description;
  Result<void> checked = check_properties(description);
  if (checked) checked = check_constants(description);
  for (const ClassDescription::Method& method : description.methods) {
    if (checked) checked = add_method(*defined, method);
  }
  for (const ClassDescription::Method& operation : description.operators) {
    if (checked) checked = add_operator(*defined, operation);
  }
  if (!checked) return std::move(checked).failure();
  return std::shared_ptr<const DefinedClass>(std::move(defined));
}

Definitions::Definitions(const Definitions& other)
    : functions(other.functions),
      classes(other.classes),
      classes_by_type(other.classes_by_type),
      mistake(other.mistake),
      last_added(other.last_added) {
  for (const auto& [key, constant] : other.keyed_constants_) add_constant(constant);
}

void Definitions::add_class(std::shared_ptr<const DefinedClass> defined) {
  classes.set(defined->description.name, defined.get());
  const void* const type = defined->description.type;
  classes_by_type.emplace(type, std::move(defined));
}

void Definitions::add_constant(ConstantDescription constant) {
  std::string key = constant_key(constant.name);
  auto& [kept_key, kept] = keyed_constants_.emplace_back(std::move(key), std::move(constant));
  constants.set(kept_key, &kept);
}

bool Definitions::has(RowKind kind, std::string_view name) const {
  if (kind == RowKind::Function || kind == RowKind::FunctionAlias) return functions.find(name) != nullptr;
  if (kind == RowKind::Class || kind == RowKind::ClassAlias) return classes.find(name) != nullptr;
  return kind == RowKind::Constant && constants.find(name) != nullptr;
}

const std::vector<std::pair<RowKind, std::string_view>>& Definitions::builtin_names(const Catalog& catalog) const {
  std::call_once(looked_, [&] {
    is_frozen_ = true;
    for_each_name([&](RowKind kind, std::string_view name) {
      const RowKind alias = kind == RowKind::Function ? RowKind::FunctionAlias : RowKind::ClassAlias;
      // `true`, `false` and `null` are constants in any case of letters.
      if (catalog.find(kind, name) != nullptr ||
          (kind == RowKind::Constant ? is_reserved(name) : catalog.find(alias, name) != nullptr))
        builtin_names_.emplace_back(kind, name);
    });
  });
  return builtin_names_;
}

const Routine* Namespace::find_function(std::string_view name) const {
  return first_found(*this, [name](const Definitions& set) { return set.functions.find(name); });
}

const DefinedClass* Namespace::find_class(std::string_view name) const {
  return first_found(*this, [name](const Definitions& set) { return set.classes.find(name); });
}

const DefinedClass* Namespace::class_of(const void* type) const {
  return first_found(*this, [type](const Definitions& set) {
    const auto found = set.classes_by_type.find(type);
    return found != set.classes_by_type.end() ? found->second.get() : nullptr;
  });
}

const ConstantDescription* Namespace::find_constant(std::string_view key) const {
  return first_found(*this,
                     [key](const Definitions& set) -> const ConstantDescription* { return set.constants.find(key); });
}

std::string Namespace::spell(const TypeName& type) const {
  const DefinedClass* bound = type.bound != nullptr ? class_of(type.bound) : nullptr;
  if (bound == nullptr) return type.text;
  return concat((type.mask & type_mask::null) != 0 ? "?" : "", bound->description.name);
}

// It must allow all that the getter gives and the setter takes.
std::string Namespace::type_of(const ClassDescription::Property& property) const {
  const TypeName given =
      property.get != nullptr ? property.get->prototype()->result : type_named("object", property.inner_type);
  const std::string read = spell(given);
  const std::string written = property.set != nullptr ? spell(property.set->prototype()->parameters[0]) : read;
  // PHP has no property of these types.
  if ((given.mask & (type_mask::callable | type_mask::void_)) != 0) return "mixed";
  if (read == written || read == "?" + written) return read;
  return written == "?" + read || (read == "int" && written == "float") ? written : "mixed";
}

const ConstantDescription* Namespace::case_for(const ClassDescription& enumeration, std::int64_t number) {
  const auto has_number = [number](const ConstantDescription& each) { return each.number.payload == number; };
  const auto found = std::ranges::find_if(enumeration.constants, has_number);
  return found != enumeration.constants.end() ? &*found : nullptr;
}

std::string Namespace::type_of(const ConstantDescription& constant) const {
  if (constant.text) return "string";
  if (const DefinedClass* bound = class_of(constant.enumeration);
      bound != nullptr && case_for(bound->description, constant.number.payload) != nullptr)
    return bound->description.name;
  const std::uint32_t tag = constant.number.tag;
  return tag == Slot::integer ? "int" : tag == Slot::real ? "float" : tag == Slot::null ? "null" : "bool";
}

std::string Namespace::source_of(const ConstantDescription& constant) const {
  if (constant.text) return quoted(*constant.text);
  if (const DefinedClass* bound = class_of(constant.enumeration)) {
    if (const ConstantDescription* item = case_for(bound->description, constant.number.payload))
      return concat("\\", bound->description.name, "::", item->name);
  }
  return source_of_number(constant.number);
}

}  // namespace detail

using detail::Definitions;

Definitions& Api::edit() {
  if (definitions_ == nullptr) {
    definitions_ = std::make_shared<Definitions>();
  } else if (definitions_.use_count() > 1 || definitions_->is_frozen()) {
    definitions_ = std::make_shared<Definitions>(*definitions_);
  }
  return *definitions_;
}

namespace {

// Keeps the first mistake, after which the Api is of no use.
template <typename Add>
void attempt(Definitions& definitions, std::optional<RowKind> kind, Add add) {
  if (definitions.mistake) return;
  definitions.mistake = Result<void>(add()).failure();
  definitions.last_added = kind;
}

}  // namespace

Api& Api::add_function(std::string_view signature, std::shared_ptr<detail::HostFunction> function) {
  Definitions& definitions = edit();
  attempt(definitions, RowKind::Function, [&]() -> Result<void> {
    detail::Routine routine{.signature = std::string(signature), .function = std::move(function)};
    Result<void> checked = routine.check(false);
    return checked ? definitions.functions.add(std::move(routine)) : std::move(checked);
  });
  return *this;
}

Api& Api::add_class(const detail::ClassDescription& description) {
  Definitions& definitions = edit();
  attempt(definitions, std::nullopt, [&]() -> Result<void> {
    auto defined = detail::DefinedClass::make(description);
    if (!defined) return std::move(defined).failure();
    if (definitions.has(RowKind::Class, description.name))
      return detail::usage_error("Cannot redeclare class " + description.name);
    if (const auto same = definitions.classes_by_type.find(description.type); same != definitions.classes_by_type.end())
      return detail::bound_twice(description, *same->second);
    definitions.add_class(*std::move(defined));
    return {};
  });
  return *this;
}

Api& Api::add_constant(detail::ConstantDescription constant) {
  Definitions& definitions = edit();
  attempt(definitions, RowKind::Constant, [&]() -> Result<void> {
    if (Result<void> checked = check_constant(constant); !checked) return checked;
    if (definitions.has(RowKind::Constant, detail::constant_key(constant.name)))
      return detail::usage_error(concat("Constant ", constant.name, " already defined"));
    definitions.add_constant(std::move(constant));
    return {};
  });
  return *this;
}

Api& Api::doc(std::string text) {
  Definitions& definitions = edit();
  attempt(definitions, definitions.last_added, [&]() -> Result<void> {
    if (!definitions.last_added) return detail::usage_error("Api::doc() must follow a function or a constant");
    if (definitions.last_added == RowKind::Function) {
      definitions.functions.document_last(std::move(text));
    } else {
      definitions.constants[definitions.constants.size() - 1].value->doc = std::move(text);
    }
    return {};
  });
  return *this;
}

}  // namespace minphp::api
