#include "stdlib/php/xml/parser.h"

#include <libxml/entities.h>
#include <libxml/parserInternals.h>

#include <algorithm>

#include "stdlib/php/libxml/scope.h"
#include "stdlib/php/libxml/text.h"
#include "stdlib/support/key_cache.h"

namespace minphp::xml {
namespace {

using libxml::view;
using Name = const xmlChar*;

std::string_view view(Name start, std::size_t size) { return {libxml::c_string(start), size}; }

// One event of the library's. PHP code may run while it lives.
class Events {
 public:
  explicit Events(void* parser) : parser_(*static_cast<Parser*>(parser)), vm_(parser_.vm) {}

  [[nodiscard]] bool wants(Event event) const { return parser_.handler(event).was_set; }

  // The library gives only valid UTF-8.
  [[nodiscard]] String text(std::string_view utf8) const {
    const char32_t highest = parser_.target->highest;
    if (highest > 0xff) return {vm_.heap, utf8};
    StringBuilder narrow(vm_.heap, utf8.size());
    for (std::size_t at = 0; at < utf8.size(); ++at) {
      const auto lead = static_cast<unsigned char>(utf8[at]);
      if (lead < 0x80) {
        narrow << utf8[at];
      } else if (lead >= 0xc0) {
        const bool fits = highest == 0xff && lead <= 0xc3 && at + 1 < utf8.size();
        narrow << (fits ? static_cast<char>((lead << 6) | (utf8[at + 1] & 0x3f)) : '?');
      }
    }
    return narrow.finish();
  }
  [[nodiscard]] Value text_or_false(Name utf8) const {
    return utf8 != nullptr ? Value(text(view(utf8))) : Value(false);
  }

  [[nodiscard]] String name(Name local, Name uri = nullptr) const {
    if (uri == nullptr && !parser_.folds_case && parser_.target->highest > 0xff) {
      return vm_.state<KeyCache>().string_for(view(local));
    }
    std::string whole = uri != nullptr ? concat(view(uri), parser_.separator, view(local)) : std::string(view(local));
    if (parser_.folds_case) std::ranges::transform(whole, whole.begin(), [](char byte) { return to_upper(byte); });
    return parser_.target->highest > 0xff ? vm_.state<KeyCache>().string_for(whole) : text(whole);
  }

  template <typename... Given>
  Value send(Event event, Given&&... given) const {
    const Callable callable = parser_.handler(event).callable;
    if (!callable || vm_.failed()) return {};
    return callable.call(vm_, {ObjectRef(&Object::holding(parser_)), std::forward<Given>(given)...});
  }
  void send_source(std::string_view source) const {
    if (wants(Event::Default)) send(Event::Default, text(source));
  }

  // `attributes` makes their array.
  template <typename Attributes>
  void start(Name local, Name uri, Attributes attributes) const {
    ++parser_.level;
    if (!vm_.tick()) return;
    if (!wants(Event::Start)) return send_start_tag();
    const String tag = tag_name(local, uri);
    const Array fields = attributes();
    send(Event::Start, tag, fields);
    if (parser_.outline != nullptr && !vm_.failed()) parser_.outline->open(tag, parser_.level, fields);
  }

  void end(Name local, Name prefix, Name uri) const {
    if (wants(Event::End)) {
      const String tag = tag_name(local, uri);
      send(Event::End, tag);
      if (parser_.outline != nullptr && !vm_.failed()) parser_.outline->close(tag, parser_.level);
    } else if (wants(Event::Default)) {
      send_source(concat("</", view(prefix), prefix != nullptr ? ":" : "", view(local), ">"));
    }
    --parser_.level;
  }

  void characters(std::string_view utf8) const {
    if (!wants(Event::Characters)) return send_source(utf8);
    if (!vm_.tick(1 + static_cast<std::int32_t>(utf8.size() >> 10))) return;
    const String content = text(utf8);
    send(Event::Characters, content);
    if (parser_.outline != nullptr && !vm_.failed())
      parser_.outline->add_text(content, parser_.level, parser_.skips_white);
  }

  // A reference in content, or one to an entity that is unknown. False if the parse is to end.
  bool reference(Name entity_name, const xmlEntity* entity) const {
    if (entity != nullptr && entity->etype == XML_EXTERNAL_GENERAL_PARSED_ENTITY) {
      if (!wants(Event::ExternalEntity)) return true;
      const Value verdict = send(Event::ExternalEntity, text(view(entity_name)), String::empty_string(),
                                 text_or_false(entity->SystemID), text_or_false(entity->ExternalID));
      return !verdict.is_undefined() && to_int(vm_, verdict) != 0;
    }
    if (entity != nullptr && entity->etype == XML_EXTERNAL_GENERAL_UNPARSED_ENTITY) return true;
    const bool is_predefined = entity != nullptr && entity->etype == XML_INTERNAL_PREDEFINED_ENTITY;
    if (wants(Event::Default) && !(is_predefined && wants(Event::Characters))) {
      send_source(concat("&", view(entity_name), ";"));
    } else if (entity != nullptr && wants(Event::Characters)) {
      characters(view(entity->content));
    }
    return true;
  }

  [[nodiscard]] Heap& heap() const { return vm_.heap; }

 private:
  [[nodiscard]] String tag_name(Name local, Name uri) const {
    String whole = name(local, uri);
    if (parser_.skipped_tag_bytes == 0) return whole;
    return {vm_.heap, whole.view().substr(std::min<std::size_t>(parser_.skipped_tag_bytes, whole.size()))};
  }

  // As it was written, but never as an empty element's, since the end follows. The parser stands at its last bracket.
  void send_start_tag() const {
    if (!wants(Event::Default)) return;
    const xmlParserInput& input = *parser_.context->input;
    const std::string_view before = view(input.base, input.cur - input.base);
    send_source(concat(before.substr(std::min(before.rfind('<'), before.size())), ">"));
  }

  const libxml::Pause pause_;
  Parser& parser_;
  Vm& vm_;
};

void start_element(void* parser, Name name, Name* pairs) {
  const Events events(parser);
  events.start(name, nullptr, [&] {
    Array fields;
    for (; pairs != nullptr && pairs[0] != nullptr; pairs += 2) {
      fields.edit(events.heap()).set_field(events.name(pairs[0]), events.text(view(pairs[1])));
    }
    return fields;
  });
}

void start_element_in_namespace(void* parser, Name name, Name /*prefix*/, Name uri, int declaration_count,
                                Name* declarations, int attribute_count, int /*defaulted*/, Name* attributes) {
  enum Part : std::uint8_t { LocalName, Prefix, Uri, ValueStart, ValueEnd, PartCount };
  const Events events(parser);
  for (; declaration_count > 0; --declaration_count, declarations += 2) {
    events.send(Event::NamespaceStart, events.text_or_false(declarations[0]), events.text_or_false(declarations[1]));
  }
  events.start(name, uri, [&] {
    Array fields;
    for (; attribute_count > 0; --attribute_count, attributes += PartCount) {
      const std::string_view value = view(attributes[ValueStart], attributes[ValueEnd] - attributes[ValueStart]);
      fields.edit(events.heap()).set_field(events.name(attributes[LocalName], attributes[Uri]), events.text(value));
    }
    return fields;
  });
}

void characters(void* parser, Name text, int size) { Events(parser).characters(view(text, size)); }

void instruction(void* parser, Name target, Name data) {
  const Events events(parser);
  if (!events.wants(Event::Instruction)) return events.send_source(concat("<?", view(target), " ", view(data), "?>"));
  events.send(Event::Instruction, events.text_or_false(target), events.text_or_false(data));
}

xmlEntity* find_entity(void* data, Name name) {
  xmlParserCtxt* context = static_cast<Parser*>(data)->context;
  if (context->inSubset != 0) return nullptr;
  xmlEntity* entity = xmlGetPredefinedEntity(name);
  if (entity == nullptr) entity = xmlGetDocEntity(context->myDoc, name);
  if ((entity != nullptr && context->instate != XML_PARSER_CONTENT) || Events(data).reference(name, entity))
    return entity;
  constexpr int expats_code_for_that = 21;
  xmlStopParser(context);
  context->errNo = expats_code_for_that;
  return entity;
}

xmlSAXHandler event_table() {
  xmlSAXHandler table{};
  table.initialized = XML_SAX2_MAGIC;
  table.getEntity = find_entity;
  table.startElement = start_element;
  table.endElement = [](void* parser, Name name) { Events(parser).end(name, nullptr, nullptr); };
  table.startElementNs = start_element_in_namespace;
  table.endElementNs = [](void* parser, Name name, Name prefix, Name uri) { Events(parser).end(name, prefix, uri); };
  table.characters = table.ignorableWhitespace = table.cdataBlock = characters;
  table.processingInstruction = instruction;
  table.comment = [](void* parser, Name text) { Events(parser).send_source(concat("<!--", view(text), "-->")); };
  table.notationDecl = [](void* parser, Name name, Name public_id, Name system_id) {
    const Events events(parser);
    events.send(Event::Notation, events.text_or_false(name), false, events.text_or_false(system_id),
                events.text_or_false(public_id));
  };
  table.unparsedEntityDecl = [](void* parser, Name name, Name public_id, Name system_id, Name notation) {
    const Events events(parser);
    events.send(Event::UnparsedEntity, events.text_or_false(name), false, events.text_or_false(system_id),
                events.text_or_false(public_id), events.text_or_false(notation));
  };
  return table;
}

}  // namespace

Parser::~Parser() {
  if (context == nullptr) return;
  const libxml::QuietScope scope(vm);
  xmlFreeDoc(context->myDoc);
  xmlFreeParserCtxt(context);
}

void Parser::trace(Tracer& tracer) const {
  for (const Handler& each : handlers) each.callable.trace(tracer);
  tracer(handlers_object);
}

bool Parser::open(std::optional<std::string_view> namespace_separator) {
  const libxml::QuietScope scope(vm);
  xmlSAXHandler table = event_table();
  context = xmlCreatePushParserCtxt(&table, this, nullptr, 0, nullptr);
  if (context == nullptr) return false;
  xmlCtxtUseOptions(context, XML_PARSE_OLDSAX | XML_PARSE_NOENT);
  // The library then only looks a reference up, and neither expands nor loads it.
  context->wellFormed = 0;
  if (namespace_separator) {
    const std::string_view given = until_nul(*namespace_separator);
    separator = given.empty() ? std::string() : std::string(1, given[0]);
  } else {
    context->sax->initialized = 1;
    context->sax->startElementNs = nullptr;
    context->sax->endElementNs = nullptr;
  }
  return true;
}

bool Parser::parse(std::string_view data, bool is_final) {
  // The library refuses to look further ahead than 10 MB.
  constexpr std::size_t longest_piece = std::size_t{1} << 20;
  if (!libxml::has_stack_for(vm)) return false;
  const libxml::XmlScope scope(vm);
  context->options = allows_huge ? context->options | XML_PARSE_HUGE : context->options & ~XML_PARSE_HUGE;
  xmlDictSetLimit(context->dict, allows_huge ? 0 : XML_MAX_DICTIONARY_LIMIT);
  is_parsing = true;
  bool is_sound = context->lastError.level < XML_ERR_FATAL;
  for (bool has_more = is_sound; has_more;) {
    const std::string_view piece = data.substr(0, longest_piece);
    data.remove_prefix(piece.size());
    const int error =
        xmlParseChunk(context, piece.data(), static_cast<int>(piece.size()), is_final && data.empty() ? 1 : 0);
    is_sound = error == 0 || context->lastError.level == XML_ERR_WARNING;
    has_more = !data.empty() && context->disableSAX == 0 && !vm.failed();
  }
  is_parsing = false;
  return is_sound;
}

}  // namespace minphp::xml
