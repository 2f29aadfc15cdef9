// Lists of what an engine has: its resources, and an extension's functions.
#include <algorithm>

#include "vm/sdk/builtin.h"
#include "vm/sdk/scripts.h"

namespace minphp {
namespace {

Result<Array> get_resources(Call& call, std::optional<std::string_view> type) {
  static constexpr std::string_view known_types[] = {"Unknown",
                                                     "stream",
                                                     "persistent stream",
                                                     "stream-context",
                                                     "stream filter",
                                                     "stream-factory",
                                                     "userfilter.filter",
                                                     "userfilter.bucket",
                                                     "userfilter.bucket brigade",
                                                     "process"};
  if (type && std::ranges::find(known_types, *type) == std::end(known_types))
    return call.value_error(1, "must be a valid resource type");
  std::vector<Ref<Resource>> resources;
  for (Managed* each = call.heap().newest_managed(); each != nullptr; each = each->older()) {
    auto* const resource = dynamic_cast<Resource*>(each);
    // One without a count is being freed.
    if (resource != nullptr && resource->count > 0 && (!type || resource->type_name() == *type))
      resources.emplace_back(resource);
  }
  std::ranges::sort(resources, {}, [](const Ref<Resource>& resource) { return resource->id(); });
  Array by_id = Array::hash(call.heap());
  for (const Ref<Resource>& resource : resources) by_id->set(resource->id(), resource);
  return by_id;
}

Value get_extension_funcs(Call& call, std::string_view extension) {
  Array names(call.heap());
  const auto add = [&](std::string_view name) {
    if (!is_disabled(call.vm(), name)) names->append(call.string(name));
  };
  for (const Module* module :
       modules_of_extension(call.vm(), equals_ignoring_case(extension, "zend") ? "Core" : extension)) {
    for (const Builtins* part : module->parts) {
      for (const Builtin& function : part->functions) add(function.name());
      for (const BuiltinAlias& alias : part->function_aliases) {
        if (!alias.is_short_name) add(alias.name);
      }
    }
  }
  return names.empty() ? Value(false) : Value(names);
}

constexpr auto functions =
    builtin_table(builtin<get_resources>("get_resources(?string $type = null): array"),
                  builtin<get_extension_funcs>("get_extension_funcs(string $extension): array|false"));

}  // namespace

extern constexpr Builtins inventory_builtins{.functions = functions};

}  // namespace minphp
