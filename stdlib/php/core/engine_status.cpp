// The engine's settings, memory, collector, extensions and resources.
#include "stdlib/php/core/reference.h"
#include "stdlib/support/host_configuration.h"
#include "stdlib/support/php_version.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/names.h"
#include "vm/sdk/scripts.h"

namespace minphp {
namespace {

Value setting_value(Call& call, std::string_view name) {
  const std::optional<std::string_view> value = call.vm().settings.get(name);
  return value ? call.string(*value) : Value(false);
}

Value ini_get(Call& call, const String& name) {
  constexpr std::size_t longest_remembered = 200;
  NameCache<Value>& answers = call.vm().state<SettingAnswers>().by_name;
  if (const Value* answer = answers.find(name)) return *answer;
  Value value = setting_value(call, name);
  if (!value.is_string() || value.as_string().size() <= longest_remembered) answers.remember(name, value);
  return value;
}

// Gives the value before, or false.
Value change_setting(Call& call, std::string_view name, std::string_view value) {
  Value before = setting_value(call, name);
  return call.vm().settings.set(name, value, Settings::Origin::Script) ? before : Value(false);
}

Result<Value> ini_set(Call& call, std::string_view name, const Value& value) {
  if (value.is_set() && !value.is_scalar()) return call.type_error(2, "must be of type string|int|float|bool|null");
  return change_setting(call, name, to_string(call.vm(), value));
}

void ini_restore(Call& call, std::string_view name) { call.vm().settings.restore(name); }

std::int64_t ini_parse_quantity(Call& call, std::string_view shorthand) {
  std::string problem;
  const std::int64_t quantity = parse_quantity(shorthand, &problem);
  if (!problem.empty()) call.vm().warning(problem);
  return quantity;
}

template <const std::string_view& entry>
Value ini_files(Call& call) {
  const std::optional<std::string_view> paths = configured_value(call.vm(), entry);
  return paths ? call.string(*paths) : Value(false);
}

Value get_include_path(Call& call) { return setting_value(call, "include_path"); }

Result<Value> set_include_path(Call& call, std::string_view path) {
  if (path.find('\0') != std::string_view::npos) return call.value_error(1, "must not contain any null bytes");
  return path.empty() ? Value(false) : change_setting(call, "include_path", path);
}

bool set_time_limit(Call& call, std::int64_t seconds) {
  return !change_setting(call, "max_execution_time", concat(seconds)).is_false();
}

std::size_t memory_get_usage(Call& call, bool real_usage) {
  // Without machine code, the figure is the same in every mode of the JIT.
  return real_usage ? call.heap().reserved() : call.heap().used() - machine_code_bytes(call.vm());
}

std::size_t memory_get_peak_usage(Call& call, bool real_usage) {
  const std::size_t now = memory_get_usage(call, real_usage);
  return call.heap().peak() > now ? call.heap().peak() : now;
}

void memory_reset_peak_usage(Call& call) { call.heap().reset_peak(); }

std::size_t gc_collect_cycles(Call& call) { return collect_cycles(call.vm()); }
std::size_t gc_mem_caches(Call& call) {
  const std::size_t before = call.heap().reserved();
  call.heap().reclaim();
  return before - call.heap().reserved();
}
bool gc_enabled(Call& call) { return call.vm().collector.enabled; }
void gc_enable(Call& call) { change_setting(call, "zend.enable_gc", "1"); }
void gc_disable(Call& call) { change_setting(call, "zend.enable_gc", "0"); }

// The collector goes by the growth of the heap and reads no clock, so the figures of a threshold and of times are 0.
Array gc_status(Call& call) {
  const CollectorStatus& collector = call.vm().collector;
  Array status = Array::hash(call.heap(), 12);
  status->set_text("running", collector.running);
  for (const char* name : {"protected", "full"}) status->set_text(name, false);
  status->set_text("runs", collector.runs);
  status->set_text("collected", collector.collected);
  for (const char* name : {"threshold", "buffer_size"}) status->set_text(name, 0);
  status->set_text("roots", count_suspects(call.vm()));
  for (const char* name : {"application_time", "collector_time", "destructor_time", "free_time"}) {
    status->set_text(name, 0.0);
  }
  return status;
}

Array get_included_files(Call& call) {
  Array paths(call.heap());
  for (const auto& [path, is_included] : call.vm().registry.included_files) {
    if (is_included) paths->append(call.string(path));
  }
  return paths;
}

bool extension_loaded(Call& call, std::string_view name) { return find_extension(call.vm(), name) != nullptr; }

Array get_loaded_extensions(Call& call, bool zend_extensions) {
  if (zend_extensions) return {};
  Array names(call.heap());
  for (const std::string_view name : extension_names(call.vm())) names->append(call.string(name));
  return names;
}

Value phpversion(Call& call, std::optional<std::string_view> extension) {
  return !extension || extension_loaded(call, *extension) ? call.string(php_version) : Value(false);
}

String php_sapi_name(Call& call) { return call.string(sapi_name(call.vm())); }

String get_resource_type(Call& call, Resource& resource) { return call.string(resource.type_name()); }
std::int64_t get_resource_id(Call& /*call*/, Resource& resource) { return resource.id(); }

constexpr auto constants = builtin_table(constant("INI_USER", 1), constant("INI_PERDIR", 2), constant("INI_SYSTEM", 4),
                                         constant("INI_ALL", 7));

constexpr auto functions =
    builtin_table(builtin<ini_get>("ini_get(string $option): string|false"),
                  builtin<ini_set>("ini_set(string $option, $value): string|false"),
                  builtin<ini_set>("ini_alter(string $option, $value): string|false"),
                  builtin<ini_restore>("ini_restore(string $option): void"),
                  builtin<ini_parse_quantity>("ini_parse_quantity(string $shorthand): int"),
                  builtin<ini_files<loaded_ini_entry>>("php_ini_loaded_file(): string|false"),
                  builtin<ini_files<scanned_ini_entry>>("php_ini_scanned_files(): string|false"),
                  builtin<get_include_path>("get_include_path(): string|false"),
                  builtin<set_include_path>("set_include_path(string $include_path): string|false"),
                  builtin<set_time_limit>("set_time_limit(int $seconds): bool"),
                  builtin<memory_get_usage>("memory_get_usage(bool $real_usage = false): int"),
                  builtin<memory_get_peak_usage>("memory_get_peak_usage(bool $real_usage = false): int"),
                  builtin<memory_reset_peak_usage>("memory_reset_peak_usage(): void"),
                  builtin<gc_collect_cycles>("gc_collect_cycles(): int"), builtin<gc_enabled>("gc_enabled(): bool"),
                  builtin<gc_mem_caches>("gc_mem_caches(): int"), builtin<gc_enable>("gc_enable(): void"),
                  builtin<gc_disable>("gc_disable(): void"), builtin<gc_status>("gc_status(): array"),
                  builtin<get_included_files>("get_included_files(): array"),
                  builtin<get_included_files>("get_required_files(): array"),
                  builtin<extension_loaded>("extension_loaded(string $extension): bool"),
                  builtin<get_loaded_extensions>("get_loaded_extensions(bool $zend_extensions = false): array"),
                  builtin<phpversion>("phpversion(?string $extension = null): string|false"),
                  builtin<php_sapi_name>("php_sapi_name(): string|false"),
                  builtin<get_resource_type>("get_resource_type(resource $resource): string"),
                  builtin<get_resource_id>("get_resource_id(resource $resource): int"));

}  // namespace

extern constexpr Builtins engine_status_builtins{.functions = functions, .constants = constants};

}  // namespace minphp
