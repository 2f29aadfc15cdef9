// The state of an XMLParser
//
// PHP's oldest XML API is Expat's, but it runs on libxml2's push parser, as it does here. No tree is built and no
// entity is loaded: each event goes to the script's handler, or failing that to its default handler, as source text.
#pragma once

#include <libxml/parser.h>

#include <array>
#include <optional>

#include "vm/sdk/builtin.h"

namespace minphp::xml {

enum class Event : std::uint8_t {
  Start,
  End,
  Characters,
  Instruction,
  Default,
  UnparsedEntity,
  Notation,
  ExternalEntity,
  NamespaceStart,
  NamespaceEnd,
};
inline constexpr std::size_t event_count = 10;

struct Handler {
  Callable callable;
  String method_name;    // if it was given as the name of a method of xml_set_object()'s
  bool was_set = false;  // even to null, which keeps the event from the default handler
};

struct TargetEncoding {
  std::string_view name;
  char32_t highest;
};
inline constexpr std::array<TargetEncoding, 3> target_encodings{
    {{"UTF-8", 0x10ffff}, {"ISO-8859-1", 0xff}, {"US-ASCII", 0x7f}}};

// What xml_parse_into_struct() gathers.
class Outline {
 public:
  explicit Outline(Vm& vm);

  void open(const String& tag, int level, const Array& attributes);
  void close(const String& tag, int level);
  void add_text(const String& text, int level, bool skips_white);

  Array entries;
  Array positions;  // by tag

 private:
  enum Word : std::uint8_t { Tag, Kind, Level, Attributes, Content, Open, Complete, Close, Text };
  enum class Last : std::uint8_t { Other, Opening, Text };

  ArrayData& add_entry(const String& tag);
  ArrayData& last_entry();
  bool is_within_depth(int level);

  Vm& vm_;
  std::array<String, 9> words_;
  std::vector<String> open_tags_;
  Last last_ = Last::Other;
};

class Parser final : public BuiltinState {
 public:
  static constexpr std::string_view refuses_new =
      "Cannot directly construct XMLParser, use xml_parser_create() or xml_parser_create_ns() instead";

  explicit Parser(Vm& owner) : vm(owner) {}
  ~Parser() override;
  void trace(Tracer& tracer) const override;
  std::optional<int> compare(Vm& /*vm*/, Object& /*self*/, Object& /*other*/) override { return 1; }

  // With a separator, names are given with their namespaces.
  bool open(std::optional<std::string_view> namespace_separator);
  bool parse(std::string_view data, bool is_final);
  Handler& handler(Event event) { return handlers[static_cast<std::size_t>(event)]; }

  Vm& vm;
  xmlParserCtxt* context = nullptr;
  std::array<Handler, event_count> handlers;
  ObjectRef handlers_object;
  const TargetEncoding* target = target_encodings.data();
  std::string separator;
  bool folds_case = true;
  bool skips_white = false;
  bool allows_huge = false;
  bool is_parsing = false;
  int skipped_tag_bytes = 0;
  int level = 0;
  Outline* outline = nullptr;
};

}  // namespace minphp::xml
