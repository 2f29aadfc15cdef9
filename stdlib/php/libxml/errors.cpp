#include "stdlib/php/libxml/errors.h"

#include <libxml/parser.h>

#include <cstdarg>
#include <cstdio>

#include "stdlib/php/libxml/scope.h"

namespace minphp::libxml {
namespace {

void add_to_list(Vm& vm, ErrorRecord record) {
  if (vm.failures.kind != Failure::Fatal && vm.heap.admit(sizeof(record)) && vm.tick())
    vm.state<Errors>().list.push_back(std::move(record));
}

ErrorRecord own_error(Heap& heap, std::string_view message) {
  return {.message = String(heap, message), .file = String::empty_string()};
}

[[gnu::format(printf, 2, 0)]] void append_formatted(std::string& text, const char* format, va_list arguments) {
  va_list copy;
  va_copy(copy, arguments);
  const std::size_t size = std::max(std::vsnprintf(nullptr, 0, format, copy), 0);
  va_end(copy);
  text.resize(text.size() + size);
  static_cast<void>(std::vsnprintf(text.data() + text.size() - size, size + 1, format, arguments));
}

[[gnu::format(printf, 3, 0)]] void take_piece(int level, const xmlParserCtxt* parser, const char* format,
                                              va_list arguments) {
  QuietScope* const scope = QuietScope::current();
  if (scope == nullptr) return;
  append_formatted(scope->unfinished_message(), format, arguments);
  if (!scope->unfinished_message().ends_with('\n')) return;
  std::string message = std::exchange(scope->unfinished_message(), {});
  message.erase(message.find_last_not_of('\n') + 1);

  Vm& vm = scope->vm();
  const xmlParserInput* const input = parser != nullptr ? parser->input : nullptr;
  if (vm.state<Errors>().are_listed) {
    ErrorRecord record = own_error(vm.heap, message);
    if (input != nullptr) std::tie(record.line, record.column) = std::pair(input->line, input->col);
    add_to_list(vm, std::move(record));
  } else if (input != nullptr) {
    const char* const file = input->filename != nullptr ? input->filename : "Entity";
    scope->postpone_warning(level, concat(message, " in ", file, ", line: ", input->line));
  } else if (parser == nullptr || !message.empty()) {
    scope->postpone_warning(level::warning, message);
  }
}

}  // namespace

ErrorRecord ErrorRecord::of(Heap& heap, const xmlError& error) {
  return {.level = error.level,
          .code = error.code,
          .column = error.int2,
          .line = error.line,
          .message = String(heap, error.message != nullptr ? error.message : ""),
          .file = String(heap, error.file != nullptr ? error.file : "")};
}

// NOLINTBEGIN(cert-dcl50-cpp): the library calls these as it would printf().
void report_text(void* /*context*/, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  take_piece(level::warning, nullptr, format, arguments);
  va_end(arguments);
}

void report_parser_error(void* parser, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  take_piece(level::warning, static_cast<xmlParserCtxt*>(parser), format, arguments);
  va_end(arguments);
}

void report_parser_warning(void* parser, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  take_piece(level::notice, static_cast<xmlParserCtxt*>(parser), format, arguments);
  va_end(arguments);
}
// NOLINTEND(cert-dcl50-cpp)

void list_error(void* /*context*/, xmlError* error) {
  if (const QuietScope* scope = QuietScope::current())
    add_to_list(scope->vm(), ErrorRecord::of(scope->vm().heap, *error));
}

void report(Vm& vm, std::string_view message) {
  if (vm.state<Errors>().are_listed) {
    add_to_list(vm, own_error(vm.heap, message));
  } else {
    raise_in_callers_name(vm, level::warning, message);
  }
}

void raise_in_callers_name(Vm& vm, int level, std::string_view message) {
  vm.settle();
  const Function* const running = vm.frame != nullptr ? vm.frame->function : nullptr;
  const bool is_named = running != nullptr && running->code->kind != FunctionCode::Kind::Script;
  vm.raise(level, {is_named ? running->qualified_name() : "main", "(): ", message});
}

}  // namespace minphp::libxml
