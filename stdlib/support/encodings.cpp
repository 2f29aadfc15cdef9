#include "stdlib/support/encodings.h"

namespace minphp {
namespace {

std::string_view first_given(std::string_view specific, std::string_view general) {
  if (!specific.empty()) return specific;
  return general.empty() ? "UTF-8" : general;
}

std::string_view charset_for(Vm& vm, std::string_view setting) {
  return first_given(*vm.settings.get(setting), *vm.settings.get("default_charset"));
}

void note_internal(Vm& vm, std::string_view specific, std::string_view general) {
  vm.state<CharsetSettings>().is_utf8 = equals_ignoring_case(first_given(specific, general), "UTF-8");
}

bool set_default_charset(Vm& vm, std::string_view name) {
  if (name.find_first_of(std::string_view("\r\n\0", 3)) != std::string_view::npos) return false;
  note_internal(vm, *vm.settings.get("internal_encoding"), name);
  return true;
}

bool set_internal_encoding(Vm& vm, std::string_view name) {
  note_internal(vm, name, *vm.settings.get("default_charset"));
  return true;
}

constexpr auto settings = builtin_table(setting("default_charset", "UTF-8", set_default_charset),
                                        setting("internal_encoding", "", set_internal_encoding),
                                        setting("input_encoding", ""), setting("output_encoding", ""));

}  // namespace

std::string_view internal_charset(Vm& vm) {
  return vm.states.find<CharsetSettings>() == nullptr ? "UTF-8" : charset_for(vm, "internal_encoding");
}
std::string_view input_charset(Vm& vm) { return charset_for(vm, "input_encoding"); }
std::string_view output_charset(Vm& vm) { return charset_for(vm, "output_encoding"); }

bool is_among_names(std::string_view name, std::string_view names) {
  while (!names.empty()) {
    const std::string_view known = names.substr(0, names.find(' '));
    if (equals_ignoring_case(known, name)) return true;
    names.remove_prefix(std::min(known.size() + 1, names.size()));
  }
  return false;
}

constexpr Builtins charset_setting_builtins{.settings = settings};

}  // namespace minphp
