#include "embed/script_start.h"

#include "stdlib/support/arguments.h"
#include "vm/engine/host_sources.h"

namespace minphp {

void define_global(Vm& vm, std::string_view name, Value value) {
  vm.globals.find_or_add(String(vm.heap, name)) = std::move(value);
}

Array environment_of(Vm& vm) {
  const System::Variables& variables = vm.system.environment();
  Array array = Array::hash(vm.heap, variables.size());
  for (const auto& [name, value] : variables) array->set_text(name, String(vm.heap, value));
  return array;
}

void note_request_time(Vm& vm, ArrayData& server) {
  const TimeOfDay now = time_of_day(vm);
  server.set_text("REQUEST_TIME_FLOAT", now.as_float());
  server.set_text("REQUEST_TIME", now.seconds);
}

// Unlike Settings::get(), from_host() loads no module.
void obey_start_settings(Vm& vm) {
  const std::string_view handler = vm.settings.from_host("output_handler").value_or("");
  const std::string_view buffering = vm.settings.from_host("output_buffering").value_or("");
  if (!handler.empty()) {
    call_function(vm, "ob_start", {String(vm.heap, handler)});
  } else if (setting_is_on(buffering)) {
    const std::int64_t size = parse_quantity(buffering);
    call_function(vm, "ob_start", {nullptr, size > 1 ? size : 0});
  }
  // To apply it again opens its buffer.
  if (const std::string compression(vm.settings.from_host("zlib.output_compression").value_or(""));
      setting_is_on(compression))
    vm.settings.set("zlib.output_compression", compression, Settings::Origin::Script);
  if (setting_is_on(vm.settings.from_host("session.auto_start").value_or(""))) call_function(vm, "session_start", {});
}

}  // namespace minphp
