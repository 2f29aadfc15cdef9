// The xml_ functions.
#include "stdlib/php/xml/parser.h"

namespace minphp {
namespace xml {
namespace {

enum Option : std::uint8_t { CaseFolding = 1, Target, SkipTagStart, SkipWhite, ParseHuge };

// Only reflection or unserialize() could make one without a context, and both refuse.
Parser& parser_in(Object& object) { return object.state<Parser>(); }

const TargetEncoding* find_encoding(std::string_view name) {
  for (const TargetEncoding& encoding : target_encodings) {
    if (equals_ignoring_case(encoding.name, name)) return &encoding;
  }
  return nullptr;
}

// The document's own encoding is always detected, so this one only sets the target.
Result<Value> make_parser(Call& call, std::string_view encoding, std::optional<std::string_view> separator) {
  const TargetEncoding* target = encoding.empty() ? target_encodings.data() : find_encoding(encoding);
  if (target == nullptr) return call.value_error(1, "is not a supported source encoding");
  ObjectRef object = instantiate(call.vm(), "XMLParser");
  if (!object || !parser_in(*object).open(separator)) return Failed{};
  parser_in(*object).target = target;
  return object;
}
Result<Value> create(Call& call, std::optional<std::string_view> encoding) {
  return make_parser(call, encoding.value_or(""), std::nullopt);
}
Result<Value> create_with_namespaces(Call& call, std::optional<std::string_view> encoding, std::string_view separator) {
  return make_parser(call, encoding.value_or(""), separator);
}

constexpr std::array<std::string_view, event_count> setter_names{"element",
                                                                 "element",
                                                                 "character_data",
                                                                 "processing_instruction",
                                                                 "default",
                                                                 "unparsed_entity_decl",
                                                                 "notation_decl",
                                                                 "external_entity_ref",
                                                                 "start_namespace_decl",
                                                                 "end_namespace_decl"};

Result<bool> set_object(Call& call, Object& self, Object& object) {
  Parser& parser = parser_in(self);
  std::array<Handler, event_count> handlers = parser.handlers;
  for (std::size_t index = 0; index < event_count; ++index) {
    Handler& handler = handlers[index];
    if (!handler.method_name) continue;
    Function* method = object.klass().methods.find(handler.method_name);
    if (method == nullptr) {
      return call.value_error(2, "cannot safely swap to object of class ", object.klass().display_name(),
                              " as method \"", handler.method_name, "\" does not exist, which was set via xml_set_",
                              setter_names[index], "_handler()");
    }
    handler.callable = Callable(*method, object);
  }
  std::swap(parser.handlers, handlers);
  parser.handlers_object = ObjectRef(&object);
  return true;
}

// Nothing on failure.
std::optional<Handler> read_handler(Call& call, const Parser& parser, std::size_t number) {
  const Value& argument = call.argument(number);
  const Value given = argument.is_scalar() ? Value(to_string(call.vm(), argument)) : argument;
  Handler handler{.callable = given.is_null() ? Callable() : resolve_callable(call.vm(), given), .was_set = true};
  if (handler.callable || given.is_null()) return handler;
  if (!given.is_string()) {
    call.type_error(number, "must be of type callable|string|null");
    return std::nullopt;
  }
  if (number == 2 || !call.argument(2).is_scalar())
    call.deprecated("Passing non-callable strings is deprecated since 8.4");
  if (call.failed()) return std::nullopt;
  if (given.as_string().empty()) return handler;
  Object* object = parser.handlers_object.get();
  Function* method = object != nullptr ? object->klass().methods.find(given.as_string()) : nullptr;
  if (object == nullptr) {
    call.value_error(number, "an object must be set via xml_set_object() to be able to lookup method");
  } else if (method == nullptr) {
    call.value_error(number, "method ", object->klass().display_name(), "::", given.as_string(), "() does not exist");
  } else {
    return Handler{Callable(*method, *object), given.as_string(), true};
  }
  return std::nullopt;
}

template <Event event>
bool set_handler(Call& call, Object& self, const Value& /*handler*/) {
  std::optional<Handler> handler = read_handler(call, parser_in(self), 2);
  if (handler) std::swap(parser_in(self).handler(event), *handler);
  return true;
}

bool set_element_handlers(Call& call, Object& self, const Value& /*start*/, const Value& /*end*/) {
  std::optional<Handler> start = read_handler(call, parser_in(self), 2);
  std::optional<Handler> end = start ? read_handler(call, parser_in(self), 3) : std::nullopt;
  if (!start || !end) return true;
  std::swap(parser_in(self).handler(Event::Start), *start);
  std::swap(parser_in(self).handler(Event::End), *end);
  return true;
}

Result<std::int64_t> parse(Call& call, Object& self, std::string_view data, bool is_final) {
  Parser& parser = parser_in(self);
  if (parser.is_parsing) return call.vm().throw_error("Parser must not be called recursively");
  return parser.parse(data, is_final) ? 1 : 0;
}

Value parse_into_arrays(Call& call, Object& self, std::string_view data, Reference& entries, Reference* positions) {
  Vm& vm = call.vm();
  Parser& parser = parser_in(self);
  if ((positions != nullptr && !assign(vm, *positions, Array())) || !assign(vm, entries, Array())) return {};
  if (parser.is_parsing || parser.outline != nullptr) {
    call.warning("Parser must not be called recursively");
    return false;
  }
  Outline outline(vm);
  for (const Event event : {Event::Start, Event::End, Event::Characters}) parser.handler(event).was_set = true;
  parser.level = 0;
  parser.outline = &outline;
  const bool is_sound = parser.parse(data, true);
  parser.outline = nullptr;
  if (positions != nullptr) assign(vm, *positions, std::move(outline.positions));
  assign(vm, entries, std::move(outline.entries));
  return is_sound ? 1 : 0;
}

std::int64_t error_code(Call& /*call*/, Object& self) { return parser_in(self).context->errNo; }
std::int64_t line_number(Call& /*call*/, Object& self) { return parser_in(self).context->input->line; }
std::int64_t column_number(Call& /*call*/, Object& self) { return parser_in(self).context->input->col; }
std::int64_t byte_index(Call& /*call*/, Object& self) {
  const xmlParserInput& input = *parser_in(self).context->input;
  return static_cast<std::int64_t>(input.consumed) + (input.cur - input.base);
}

String error_string(Call& call, std::int64_t code) {
  static constexpr std::string_view texts[] = {
#include "stdlib/php/xml/error_texts.def"
  };
  return call.string(static_cast<std::size_t>(code) < std::size(texts) ? texts[code] : "Unknown");
}

bool free_parser(Call& call, Object& self) {
  if (!parser_in(self).is_parsing) return true;
  call.warning("Parser cannot be freed while it is parsing");
  return false;
}

Result<bool> set_option(Call& call, Object& self, std::int64_t option, const Value& value) {
  Parser& parser = parser_in(self);
  if (!value.is_bool() && !value.is_int() && !value.is_string()) {
    call.warning("Argument #3 ($value) must be of type string|int|bool, ", type_name(value), " given");
  }
  if (call.failed()) return Failed{};
  if (option == CaseFolding || option == SkipWhite) {
    (option == CaseFolding ? parser.folds_case : parser.skips_white) = to_bool(call.vm(), value);
  } else if (option == ParseHuge) {
    if (parser.is_parsing) return call.vm().throw_error("Cannot change option XML_OPTION_PARSE_HUGE while parsing");
    parser.allows_huge = to_bool(call.vm(), value);
  } else if (option == SkipTagStart) {
    const std::int64_t count = to_int(call.vm(), value);
    if (count < 0 || count > INT32_MAX) {
      call.warning("Argument #3 ($value) must be between 0 and ", INT32_MAX, " for option XML_OPTION_SKIP_TAGSTART");
      return false;
    }
    parser.skipped_tag_bytes = static_cast<int>(count);
  } else if (option == Target) {
    const TargetEncoding* target = find_encoding(to_string(call.vm(), value));
    if (call.failed()) return Failed{};
    if (target == nullptr) return call.value_error(3, "is not a supported target encoding");
    parser.target = target;
  } else {
    return call.value_error(2, "must be a XML_OPTION_* constant");
  }
  return true;
}

Result<Value> get_option(Call& call, Object& self, std::int64_t option) {
  const Parser& parser = parser_in(self);
  switch (option) {
    case CaseFolding:
      return parser.folds_case;
    case Target:
      return call.string(parser.target->name);
    case SkipTagStart:
      return parser.skipped_tag_bytes;
    case SkipWhite:
      return parser.skips_white;
    case ParseHuge:
      return parser.allows_huge;
    default:
      return call.value_error(2, "must be a XML_OPTION_* constant");
  }
}

#define MINPHP_SETTER(event, name)                                                                  \
  builtin<set_handler<Event::event>>("xml_set_" name                                                \
                                     "_handler(XMLParser $parser, callable|string|null $handler): " \
                                     "true")
constexpr auto functions = builtin_table(
    builtin<create>("xml_parser_create(?string $encoding = null): XMLParser"),
    builtin<create_with_namespaces>(
        R"(xml_parser_create_ns(?string $encoding = null, string $separator = ":"): XMLParser)"),
    builtin<set_object>(
        "xml_set_object(XMLParser $parser, object $object): true deprecated since 8.4, provide a proper "
        "method callable to xml_set_*_handler() functions"),
    builtin<set_element_handlers>("xml_set_element_handler(XMLParser $parser, callable|string|null $start_handler, "
                                  "callable|string|null $end_handler): true"),
    MINPHP_SETTER(Characters, "character_data"), MINPHP_SETTER(Instruction, "processing_instruction"),
    MINPHP_SETTER(Default, "default"), MINPHP_SETTER(UnparsedEntity, "unparsed_entity_decl"),
    MINPHP_SETTER(Notation, "notation_decl"), MINPHP_SETTER(ExternalEntity, "external_entity_ref"),
    MINPHP_SETTER(NamespaceStart, "start_namespace_decl"), MINPHP_SETTER(NamespaceEnd, "end_namespace_decl"),
    builtin<parse>("xml_parse(XMLParser $parser, string $data, bool $is_final = false): int"),
    builtin<parse_into_arrays>(
        "xml_parse_into_struct(XMLParser $parser, string $data, &$values, &$index = null): int|false"),
    builtin<error_code>("xml_get_error_code(XMLParser $parser): int"),
    builtin<error_string>("xml_error_string(int $error_code): ?string"),
    builtin<line_number>("xml_get_current_line_number(XMLParser $parser): int"),
    builtin<column_number>("xml_get_current_column_number(XMLParser $parser): int"),
    builtin<byte_index>("xml_get_current_byte_index(XMLParser $parser): int"),
    builtin<free_parser>(
        "xml_parser_free(XMLParser $parser): bool deprecated since 8.5, as it has no effect since PHP 8.0"),
    builtin<set_option>("xml_parser_set_option(XMLParser $parser, int $option, $value): bool"),
    builtin<get_option>("xml_parser_get_option(XMLParser $parser, int $option): string|int|bool"));
#undef MINPHP_SETTER

#define MINPHP_ERROR(name, number) constant("XML_ERROR_" #name, number)
constexpr auto constants = builtin_table(
    MINPHP_ERROR(NONE, 0), MINPHP_ERROR(NO_MEMORY, 1), MINPHP_ERROR(SYNTAX, 2), MINPHP_ERROR(NO_ELEMENTS, 3),
    MINPHP_ERROR(INVALID_TOKEN, 4), MINPHP_ERROR(UNCLOSED_TOKEN, 5), MINPHP_ERROR(PARTIAL_CHAR, 6),
    MINPHP_ERROR(TAG_MISMATCH, 7), MINPHP_ERROR(DUPLICATE_ATTRIBUTE, 8), MINPHP_ERROR(JUNK_AFTER_DOC_ELEMENT, 9),
    MINPHP_ERROR(PARAM_ENTITY_REF, 10), MINPHP_ERROR(UNDEFINED_ENTITY, 11), MINPHP_ERROR(RECURSIVE_ENTITY_REF, 12),
    MINPHP_ERROR(ASYNC_ENTITY, 13), MINPHP_ERROR(BAD_CHAR_REF, 14), MINPHP_ERROR(BINARY_ENTITY_REF, 15),
    MINPHP_ERROR(ATTRIBUTE_EXTERNAL_ENTITY_REF, 16), MINPHP_ERROR(MISPLACED_XML_PI, 17),
    MINPHP_ERROR(UNKNOWN_ENCODING, 18), MINPHP_ERROR(INCORRECT_ENCODING, 19), MINPHP_ERROR(UNCLOSED_CDATA_SECTION, 20),
    MINPHP_ERROR(EXTERNAL_ENTITY_HANDLING, 21), constant("XML_OPTION_CASE_FOLDING", CaseFolding),
    constant("XML_OPTION_TARGET_ENCODING", Target), constant("XML_OPTION_SKIP_TAGSTART", SkipTagStart),
    constant("XML_OPTION_SKIP_WHITE", SkipWhite), constant("XML_OPTION_PARSE_HUGE", ParseHuge),
    constant("XML_SAX_IMPL", "libxml"));
#undef MINPHP_ERROR

constexpr auto classes = builtin_table(builtin_class<Parser>("final class XMLParser; unserializable sealed"));
constexpr Builtins builtins{.functions = functions, .classes = classes, .constants = constants};
constexpr std::array parts{&builtins};

}  // namespace
}  // namespace xml

extern constexpr Module xml_module{"xml", xml::parts};

}  // namespace minphp
