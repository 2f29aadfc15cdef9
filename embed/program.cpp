// Running a script as the `php` program does.

#include <tuple>

#include "embed/core.h"
#include "embed/script.h"
#include "embed/script_start.h"
#include "stdlib/php/core/reference.h"
#include "stdlib/support/request.h"
#include "vm/engine/code_store.h"
#include "vm/loading/scripts.h"

namespace minphp::api {
namespace {

using detail::Core;

constexpr int status_of_failure = 255;

void define_request(Vm& vm, const std::vector<std::string>& arguments, bool is_file) {
  Heap& heap = vm.heap;
  Array argv(heap, arguments.size());
  for (const std::string& argument : arguments) argv->append(String(heap, argument));
  define_global(vm, "argv", argv);
  define_global(vm, "argc", argv.size());
  for (const std::string_view name : {"_GET", "_POST", "_COOKIE", "_FILES"}) define_global(vm, name, Array());

  const Array environment = environment_of(vm);
  Array server = environment;
  server.edit(heap);
  const String name(heap, arguments.empty() ? "" : arguments[0]);
  server->set_text("PHP_SELF", name);
  server->set_text("SCRIPT_NAME", name);
  server->set_text("SCRIPT_FILENAME", is_file ? name : String::empty_string());
  server->set_text("PATH_TRANSLATED", is_file ? name : String::empty_string());
  server->set_text("DOCUMENT_ROOT", String::empty_string());
  note_request_time(vm, *server);
  server->set_text("argv", argv);
  server->set_text("argc", argv.size());
  define_global(vm, "_SERVER", server);
  define_global(vm, "_ENV", environment);
  define_global(vm, "_REQUEST", Array());
  vm.state<RequestVariables>().server = server;
  vm.state<RequestVariables>().environment = environment;
  obey_start_settings(vm);
}

}  // namespace

int Engine::run_program(const Source& source, const std::vector<std::string>& arguments) {
  int status = status_of_failure;
  std::ignore = detail::enter(link_, [&](Core& core) {
    Vm& vm = core.vm;
    core.prints_fatal_errors = true;
    const bool is_file = source.name.starts_with('/');
    define_request(vm, arguments, is_file);
    if (is_file) vm.registry.note_included(source.name);
    const bool has_companions = source.kind == Source::Kind::File;
    if (has_companions) run_automatic_file(vm, "auto_prepend_file");
    if (!vm.failed()) php::run_file(vm, vm.registry.retain(compile_source(vm, source)));
    if (has_companions) run_automatic_file(vm, "auto_append_file");
    core.end_script();
    status = vm.failures.exit_status;
    return php::Value();
  });
  return status;
}

bool Engine::check(const Source& source) {
  bool is_sound = false;
  std::ignore = detail::enter(link_, [&](Core& core) {
    const bool printed = std::exchange(core.prints_fatal_errors, true);
    is_sound = load_file(core.vm, core.vm.registry.code().take(compile_source(core.vm, source)));
    if (core.vm.failed()) settle_failure(core.vm);
    core.prints_fatal_errors = printed;
    return php::Value();
  });
  return is_sound;
}

std::optional<std::string> Engine::describe_function(std::string_view name) {
  std::optional<std::string> description;
  std::ignore = detail::enter(link_, [&](Core& core) {
    description = php::describe_function(core.vm, name);
    return php::Value();
  });
  return description;
}

}  // namespace minphp::api
