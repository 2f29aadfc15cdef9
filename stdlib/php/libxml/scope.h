// Calling libxml2
//
// The library keeps its error handlers, its ways to open files and its parser's defaults in variables of the thread,
// which the host and other engines share. So every call that may allocate, free or report is made inside a scope, which
// swaps those variables for the engine's and puts them back. Meanwhile the memory is charged to the engine, files and
// addresses are opened as its streams (io.h), and errors become warnings or join its list (errors.h).
//
// No PHP code may run in a scope, since it could switch coroutines. That rules out a warning, and releasing a value
// that may be an object. A callback that needs such things holds a Pause. The library's own warnings wait for the next
// Pause, or the end of the scope, so an error handler never sees a tree that is half changed.
#pragma once

#include <libxml/globals.h>

#include <optional>
#include <string>
#include <vector>

#include "stdlib/support/library_memory.h"
#include "vm/sdk/builtin.h"

namespace minphp::libxml {

// The library's variables for one thread.
struct ThreadVariables {
  xmlGenericErrorFunc report_text = nullptr;
  xmlStructuredErrorFunc report_error = nullptr;
  xmlParserInputBufferCreateFilenameFunc open_input = nullptr;
  xmlOutputBufferCreateFilenameFunc open_output = nullptr;
  xmlRegisterNodeFunc node_made = nullptr;
  xmlDeregisterNodeFunc node_freed = nullptr;
  const char* indentation = "  ";
  int indents = 1;
  int spells_out_empty_tags = 0;
  int substitutes_entities = 0;
  int validates = 0;
  int loads_dtd = 0;
  int keeps_blanks = 1;
  int is_pedantic = 0;
  int warns = 1;
};

// A scope whose end runs no PHP code, as a destructor needs. Its warnings are dropped, unless it is inside an XmlScope.
class QuietScope {
 public:
  explicit QuietScope(Vm& vm);
  QuietScope(const QuietScope&) = delete;
  QuietScope& operator=(const QuietScope&) = delete;
  ~QuietScope() { close(); }

  // The one that the library is running in, or null if the call is the host's own.
  static QuietScope* current();
  [[nodiscard]] Vm& vm() const { return vm_; }

  // For errors.cpp. The library gives a message in pieces.
  std::string& unfinished_message() { return reports().unfinished; }
  void postpone_warning(int level, std::string_view message);

  // Whether the library may have so much more. It is also where a long call meets the engine's limits.
  bool admits(std::size_t bytes) { return (bytes < large_block && --allocations_left_ > 0) || check_limits(bytes); }
  // If it is set, it becomes 1 when a limit ends the script. It is meant for the `opLimit` of an XPath context.
  unsigned long* stop_flag = nullptr;

 protected:
  void close();
  void raise_warnings();

 private:
  friend class Pause;

  static constexpr std::size_t large_block = std::size_t{256} << 10;
  static constexpr int allocations_between_checks = 512;

  struct Reports {
    std::string unfinished;
    std::vector<std::pair<int, String>> warnings;
  };

  Reports& reports() { return reports_ ? *reports_ : reports_.emplace(); }
  bool check_limits(std::size_t bytes);
  void install();
  void uninstall();

  Vm& vm_;
  std::optional<LibraryScope> memory_;  // nothing if this scope is merely inside another
  QuietScope* outer_ = nullptr;
  ThreadVariables outer_variables_;
  std::optional<Reports> reports_;
  int allocations_left_ = allocations_between_checks;
};

// Its end raises the warnings, in the name of the running built-in. So it can run PHP code, and fail.
class XmlScope : public QuietScope {
 public:
  using QuietScope::QuietScope;
  ~XmlScope() {
    close();
    raise_warnings();
  }
};

// Steps out of the current scope, if there is one, and raises its warnings. Declare it before the callback's values.
class Pause {
 public:
  Pause();
  Pause(const Pause&) = delete;
  Pause& operator=(const Pause&) = delete;
  ~Pause();

 private:
  QuietScope* paused_;
  LibraryScope::Pause memory_;
};

// Outside a scope, before a schema is parsed: makes the built-in types, which the whole process shares.
void prepare_schema_types();

// The library recurses without asking how much stack is left. False, with an Error, unless `bytes` are, besides what
// any parse may need.
bool has_stack_for(Vm& vm, std::size_t bytes = 0);

}  // namespace minphp::libxml
