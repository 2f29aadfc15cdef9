#include "stdlib/php/standard/configuration/setting_list.h"

#include <algorithm>

#include "stdlib/support/host_configuration.h"
#include "vm/sdk/scripts.h"

namespace minphp {
namespace {

ListedSetting listed(Vm& vm, const BuiltinSetting& row, std::string_view extension) {
  ListedSetting setting{&row, extension};
  const std::string_view global = vm.settings.from_host(row.name).value_or(row.default_value);
  const std::string_view local = *vm.settings.get(row.name);
  if (global.data() != nullptr) setting.global = global;
  if (local.data() != nullptr) setting.local = local;
  return setting;
}

Value or_null(Call& call, const std::optional<std::string>& text) {
  return text ? Value(call.string(*text)) : Value(nullptr);
}

Value ini_get_all(Call& call, std::optional<std::string_view> extension, bool details) {
  if (extension && (find_extension(call.vm(), *extension) == nullptr || lowercase(*extension) != *extension)) {
    call.warning("Extension \"", *extension, "\" cannot be found");
    return false;
  }
  Array all = Array::hash(call.heap());
  for (const ListedSetting& setting : list_settings(call.vm())) {
    // As in PHP, "core" stands for all of them.
    if (extension && extension != "core" && !equals_ignoring_case(*extension, setting.extension)) continue;
    Value entry = or_null(call, setting.local);
    if (details) {
      Array fields = Array::hash(call.heap(), 3);
      fields->set_text("global_value", or_null(call, setting.global));
      fields->set_text("local_value", std::move(entry));
      fields->set_text("access", std::int64_t{setting.row->access});
      entry = std::move(fields);
    }
    all->set_text(setting.row->name, std::move(entry));
  }
  return all;
}

Value get_cfg_var(Call& call, std::string_view name) {
  if (const auto value = configured_value(call.vm(), name)) return call.string(*value);
  Array elements(call.heap());
  const std::string opening = concat(name, "[");
  for (const auto& [key, value] : call.vm().state<OtherEntries>().all) {
    if (!key.starts_with(opening) || !key.ends_with(']')) continue;
    const std::string offset = key.substr(opening.size(), key.size() - opening.size() - 1);
    if (offset.empty()) {
      elements->append(call.string(value));
    } else {
      elements->set_text(offset, call.string(value));
    }
  }
  return elements.empty() ? Value(false) : Value(elements);
}

constexpr auto functions =
    builtin_table(builtin<ini_get_all>("ini_get_all(?string $extension = null, bool $details = true): array|false"),
                  builtin<get_cfg_var>("get_cfg_var(string $option): array|string|false"));

}  // namespace

std::vector<ListedSetting> list_settings(Vm& vm) {
  std::vector<ListedSetting> all;
  for (const Module* module : every_module(vm)) {
    for (const Builtins* part : module->parts) {
      for (const BuiltinSetting& row : part->settings) all.push_back(listed(vm, row, module->extension));
    }
  }
  std::ranges::sort(all, {}, [](const ListedSetting& setting) { return setting.row->name; });
  return all;
}

extern constexpr Builtins setting_list_builtins{.functions = functions};

}  // namespace minphp
