#include "stdlib/php/libxml/scope.h"

#include <libxml/parser.h>
#include <libxml/relaxng.h>
#include <libxml/xmlschemastypes.h>

#include <cstring>

#include "stdlib/php/libxml/errors.h"
#include "stdlib/php/libxml/io.h"

namespace minphp::libxml {
namespace {

// Each of the library's variables is a call to find, so a thread finds them once.
struct ThreadAddresses {
  xmlError* last_error = nullptr;
  xmlGenericErrorFunc* report_text = nullptr;
  xmlStructuredErrorFunc* report_error = nullptr;
  xmlParserInputBufferCreateFilenameFunc* open_input = nullptr;
  xmlOutputBufferCreateFilenameFunc* open_output = nullptr;
  xmlRegisterNodeFunc* node_made = nullptr;
  xmlDeregisterNodeFunc* node_freed = nullptr;
  const char** indentation = nullptr;
  int* indents = nullptr;
  int* spells_out_empty_tags = nullptr;
  int* substitutes_entities = nullptr;
  int* validates = nullptr;
  int* loads_dtd = nullptr;
  int* keeps_blanks = nullptr;
  int* is_pedantic = nullptr;
  int* warns = nullptr;
};

[[gnu::tls_model("initial-exec")]] constinit thread_local QuietScope* innermost = nullptr;
constinit thread_local ThreadAddresses addresses;

void* allocate(std::size_t bytes) {
  return innermost == nullptr || innermost->admits(bytes) ? library_malloc(bytes) : nullptr;
}

void* reallocate(void* block, std::size_t bytes) {
  const std::size_t growth = bytes - std::min(bytes, library_block_size(block));
  return innermost == nullptr || innermost->admits(growth) ? library_realloc(block, bytes) : nullptr;
}

// The allocator and the entity loader are the whole process's. Outside a scope both do as they did before.
bool set_up_process() {
  xmlInitParser();
  xmlFreeFunc present_free = nullptr;
  xmlMemGet(&present_free, nullptr, nullptr, nullptr);
  // A host's own allocator may have given out blocks that free() cannot take.
  if (present_free == &std::free) xmlMemSetup(library_free, allocate, reallocate, library_strdup);
  install_entity_loader();
  return true;
}

[[gnu::cold]] void find_addresses() {
  [[maybe_unused]] static const bool is_set_up = set_up_process();
  addresses = {&xmlLastError,
               &xmlGenericError,
               &xmlStructuredError,
               &xmlParserInputBufferCreateFilenameValue,
               &xmlOutputBufferCreateFilenameValue,
               &xmlRegisterNodeDefaultValue,
               &xmlDeregisterNodeDefaultValue,
               &xmlTreeIndentString,
               &xmlIndentTreeOutput,
               &xmlSaveNoEmptyTags,
               &xmlSubstituteEntitiesDefaultValue,
               &xmlDoValidityCheckingDefaultValue,
               &xmlLoadExtDtdDefaultValue,
               &xmlKeepBlanksDefaultValue,
               &xmlPedanticParserDefaultValue,
               &xmlGetWarningsDefaultValue};
}

void swap_variables(const ThreadAddresses& thread, ThreadVariables& other) {
  std::swap(*thread.report_text, other.report_text);
  std::swap(*thread.report_error, other.report_error);
  std::swap(*thread.open_input, other.open_input);
  std::swap(*thread.open_output, other.open_output);
  std::swap(*thread.node_made, other.node_made);
  std::swap(*thread.node_freed, other.node_freed);
  std::swap(*thread.indentation, other.indentation);
  std::swap(*thread.indents, other.indents);
  std::swap(*thread.spells_out_empty_tags, other.spells_out_empty_tags);
  std::swap(*thread.substitutes_entities, other.substitutes_entities);
  std::swap(*thread.validates, other.validates);
  std::swap(*thread.loads_dtd, other.loads_dtd);
  std::swap(*thread.keeps_blanks, other.keeps_blanks);
  std::swap(*thread.is_pedantic, other.is_pedantic);
  std::swap(*thread.warns, other.warns);
}

}  // namespace

QuietScope::QuietScope(Vm& vm) : vm_(vm) {
  if (innermost != nullptr && &innermost->vm_ == &vm) return;
  outer_variables_.report_text = report_text;
  outer_variables_.open_input = open_input;
  outer_variables_.open_output = open_output;
  install();
  // The library's code for a failed allocation is not to be trusted, so a small one succeeds; see check_limits().
  memory_.emplace(vm, LibraryScope::Excess::Granted);
}

QuietScope* QuietScope::current() { return innermost; }

// Not inlined, since a coroutine that was paused on one thread may go on on another.
[[gnu::noinline]] void QuietScope::install() {
  const ThreadAddresses& thread = addresses;
  if (thread.last_error == nullptr) find_addresses();
  if (thread.last_error->code != XML_ERR_OK) xmlResetError(thread.last_error);
  const Errors* const errors = vm_.states.find<Errors>();
  outer_variables_.report_error = errors != nullptr && errors->are_listed ? list_error : nullptr;
  swap_variables(thread, outer_variables_);
  outer_ = std::exchange(innermost, this);
}

[[gnu::noinline]] void QuietScope::uninstall() {
  const ThreadAddresses& thread = addresses;
  if (thread.last_error->code != XML_ERR_OK) {
    if (vm_.failures.kind != Failure::Fatal) vm_.state<Errors>().last = ErrorRecord::of(vm_.heap, *thread.last_error);
    xmlResetError(thread.last_error);
  }
  swap_variables(thread, outer_variables_);
  innermost = outer_;
}

void QuietScope::close() {
  if (!memory_) return;
  uninstall();
  memory_.reset();
}

void QuietScope::postpone_warning(int level, std::string_view message) {
  if (vm_.failed() || !vm_.heap.admit(message.size()) || !vm_.tick()) return;
  reports().warnings.emplace_back(level, String(vm_.heap, message));
}

void QuietScope::raise_warnings() {
  if (!reports_) return;
  for (const auto& [level, message] : std::exchange(reports_->warnings, {})) {
    if (vm_.failed()) return;
    raise_in_callers_name(vm_, level, message);
  }
}

// Once a limit has ended the script, the callbacks stop the library. Where none is called, it goes on until it has
// twice the memory that was allowed, and only then is refused everything.
bool QuietScope::check_limits(std::size_t bytes) {
  Heap& heap = vm_.heap;
  allocations_left_ = allocations_between_checks;
  if (heap.used() > heap.limit()) vm_.limits.end_budget();
  const bool fits = bytes < large_block || heap.has_plenty_for(bytes) || heap.admit(bytes);
  if (fits && vm_.tick(allocations_between_checks / 4) && !vm_.failed()) return true;
  if (stop_flag != nullptr) *stop_flag = 1;
  if (fits && heap.used() / 2 <= heap.limit()) return true;
  allocations_left_ = 0;
  return false;
}

namespace {

QuietScope* stepped_out_of(QuietScope* scope, void (QuietScope::*uninstall)()) {
  if (scope != nullptr) (scope->*uninstall)();
  return scope;
}

}  // namespace

Pause::Pause() : paused_(stepped_out_of(innermost, &QuietScope::uninstall)) {
  if (paused_ != nullptr) paused_->raise_warnings();
}

Pause::~Pause() {
  if (paused_ != nullptr) paused_->install();
}

void prepare_schema_types() {
  [[maybe_unused]] static const int status = (xmlInitParser(), xmlSchemaInitTypes(), xmlRelaxNGInitTypes());
}

bool has_stack_for(Vm& vm, std::size_t bytes) {
  constexpr std::size_t for_any_parse = std::size_t{64} << 10;
  if (!vm.stack_guard.is_low(bytes + for_any_parse)) return true;
  vm.throw_error("Maximum call stack size reached. Is the XML nested too deeply?");
  return false;
}

}  // namespace minphp::libxml
