// libxml2's errors. They become warnings, or after libxml_use_internal_errors(true) they join a list.
#pragma once

#include <libxml/xmlerror.h>

#include <optional>
#include <vector>

#include "vm/sdk/builtin.h"

namespace minphp::libxml {

// What a LibXMLError shows.
struct ErrorRecord {
  static ErrorRecord of(Heap& heap, const xmlError& error);

  int level = XML_ERR_ERROR;
  int code = XML_ERR_INTERNAL_ERROR;
  int column = 0;
  int line = 0;
  String message;
  String file;
};

struct Errors final : PlainState<Errors> {
  bool are_listed = false;
  std::vector<ErrorRecord> list;
  std::optional<ErrorRecord> last;
};

// Handlers for the library, which calls them inside a scope. A message is complete at its line break.
// Any scope has the first. The context of the next two is a parser's, whose file and line they add.
[[gnu::format(printf, 2, 3)]] void report_text(void* context, const char* format, ...);
[[gnu::format(printf, 2, 3)]] void report_parser_error(void* parser, const char* format, ...);
[[gnu::format(printf, 2, 3)]] void report_parser_warning(void* parser, const char* format, ...);
void list_error(void* context, xmlError* error);

// Outside a scope: a warning of our own that is listed if the library's are.
void report(Vm& vm, std::string_view message);
// Raises "name(): message", where the name is the running function's. For what has no Call, such as a property.
void raise_in_callers_name(Vm& vm, int level, std::string_view message);

}  // namespace minphp::libxml
