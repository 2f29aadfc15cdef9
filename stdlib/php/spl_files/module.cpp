// SPL's classes for files and folders, and the list of all its classes.
#include <algorithm>
#include <vector>

#include "vm/sdk/builtin.h"
#include "vm/sdk/scripts.h"

namespace minphp {

extern const Builtins spl_file_info_builtins, spl_folder_iterator_builtins, spl_file_object_builtins;

namespace {

Array spl_classes(Call& call) {
  std::vector<std::string_view> names;
  for (const Module* module : modules_in_use(call.vm())) {
    if (module->extension != "SPL") continue;
    for (const Builtins* part : module->parts) {
      for (const BuiltinClass& klass : part->classes) names.push_back(klass.name);
    }
  }
  std::ranges::sort(names);
  Array listed = Array::hash(call.heap());
  for (const std::string_view name : names) listed->set_text(name, call.string(name));
  return listed;
}

constexpr auto functions = builtin_table(builtin<spl_classes>("spl_classes(): array"));
constexpr Builtins listing{.functions = functions};
constexpr std::array parts{&listing, &spl_file_info_builtins, &spl_folder_iterator_builtins, &spl_file_object_builtins};

}  // namespace

extern constexpr Module spl_files_module{"SPL", parts};

}  // namespace minphp
