// Defining and finding constants at run time, and those that describe PHP and the platform.
#include <sys/select.h>

#include <cfloat>
#include <climits>

#include "base/platform/processes.h"
#include "stdlib/support/php_version.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/names.h"
#include "vm/sdk/objects.h"
#include "vm/sdk/scripts.h"
#include "vm/sdk/system.h"

namespace minphp {
namespace {

// A constant must not change, so it keeps no reference. Undefined on failure.
Value without_references(Call& call, const Value& given) {
  const Value& value = given.dereferenced();
  if (!value.is_array() || !value.is_counted()) return value;
  if (call.vm().stack_guard.overflows()) return {};
  const Array& array = value.as_array();
  const RecursionGuard guard(*array);
  if (guard.is_recursive()) {
    call.value_error(2, "cannot be a recursive array");
    return {};
  }
  Array result = array;
  for (const auto [key, element] : array) {
    if (!element.is_reference() && !element.is_array()) continue;
    Value plain = without_references(call, element);
    if (!call.vm().tick() || call.failed()) return {};
    if (element.is_reference() || plain.counted() != element.counted())
      result.edit(call.heap()).set(key, std::move(plain));
  }
  return result;
}

constexpr std::string_view halt_offset_name = "__COMPILER_HALT_OFFSET__";

// The last "::". Unlike rfind(), this makes no call for each byte.
std::size_t find_colons(std::string_view name) {
  for (std::size_t end = name.size(); end >= 2; --end) {
    if (name[end - 1] == ':' && name[end - 2] == ':') return end - 2;
  }
  return std::string_view::npos;
}

// __COMPILER_HALT_OFFSET__ belongs to the running file, not to the registry. Undefined for any other name.
Value file_constant(Vm& vm, std::string_view name) {
  const Frame* frame = name == halt_offset_name ? vm.user_frame() : nullptr;
  if (frame == nullptr || frame->function->code->file->halt_offset < 0) return {};
  return frame->function->code->file->halt_offset;
}

Result<bool> define(Call& call, std::string_view name, const Value& value, bool case_insensitive) {
  if (name.find("::") != std::string_view::npos) return call.value_error(1, "cannot be a class constant");
  if (case_insensitive) {
    call.warning(
        "Argument #3 ($case_insensitive) is ignored since declaration of case-insensitive constants is no longer "
        "supported");
  }
  Value plain = without_references(call, value);
  if (call.failed()) return Failed{};
  if (call.vm().registry.add_constant(name, std::move(plain))) return true;
  call.vm().warning("Constant ", name, " already defined, this will be an error in PHP 9");
  return false;
}

// Null for an unknown class, and with an Error for a keyword that has no meaning here.
Class* class_before_colons(Call& call, std::string_view name) {
  const std::optional<RelativeClass> relative = relative_class_named(name);
  if (!relative) return call.vm().registry.find_class(name);
  const Frame* caller = call.vm().user_frame();
  return relative_class(call.vm(), caller != nullptr ? *caller : call.frame(), *relative);
}

struct KnownConstants final : ScratchState {
  std::string_view prepare_for_reload() override {
    by_name.clear();
    return {};
  }

  NameCache<Existence> by_name;  // only those of the registry
};

bool is_defined(Call& call, const String& given) {
  Vm& vm = call.vm();
  NameCache<Existence>& known = vm.state<KnownConstants>().by_name;
  if (const Existence* last = known.find(given); last != nullptr && last->holds(vm.registry.constants().size())) {
    return last->exists;
  }
  const std::string_view name = without_leading_backslash(given);
  if (name == halt_offset_name) return !file_constant(vm, name).is_undefined();
  const std::size_t colons = find_colons(name);
  if (colons == std::string_view::npos) {
    const bool exists = vm.registry.find_constant(name) != nullptr;
    known.remember(given, {exists, vm.registry.constants().size()});
    return exists;
  }
  const Class* klass = class_before_colons(call, name.substr(0, colons));
  if (klass == nullptr || klass->is(modifier::is_trait)) return false;
  ClassConstant* constant = klass->constants.find(name.substr(colons + 2));
  return constant != nullptr && is_accessible(*constant, call.caller_scope()) &&
         !constant_value(vm, *constant).is_undefined();
}

Result<Value> constant_named(Call& call, std::string_view name) {
  Vm& vm = call.vm();
  name = without_leading_backslash(name);
  if (const std::size_t colons = find_colons(name); colons != std::string_view::npos) {
    Class* klass = class_before_colons(call, name.substr(0, colons));
    if (call.failed()) return Failed{};
    if (klass == nullptr) return vm.throw_error("Class \"", name.substr(0, colons), "\" not found");
    return read_class_constant(vm, *klass, name.substr(colons + 2), call.caller_scope());
  }
  if (const Constant* constant = vm.registry.find_constant(name)) return read_constant(vm, *constant);
  Value offset = file_constant(vm, name);
  if (offset.is_undefined()) return vm.throw_error("Undefined constant \"", name, "\"");
  return offset;
}

Array get_defined_constants(Call& call, bool categorize) {
  Registry& registry = call.vm().registry;
  Array all = Array::hash(call.heap());
  const auto add = [&](std::string_view category, const Constant& constant) {
    ArrayData* list = all.get();
    if (categorize) {
      Value& slot = all->find_or_add(call.string(category));
      if (slot.is_null()) slot = Array::hash(call.heap());
      list = slot.as_array().get();
    }
    list->set(constant.name, constant.value);
  };
  for (const Module* module : every_module(call.vm())) {
    for (const Builtins* part : module->parts) {
      for (const BuiltinConstant& entry : part->constants) {
        if (const Constant* constant = registry.find_constant(entry.name)) add(module->extension, *constant);
      }
    }
  }
  if (HostApi* api = call.vm().host.api) api->load_all();
  for (const auto& [name, constant] : registry.constants()) {
    if (constant->builtin == nullptr) add("user", *constant);
    if (constant->builtin != nullptr && name == "SID") add("session", *constant);  // a session defines it as it starts
  }
  return all;
}

Value sapi(Vm& vm) { return String(vm.heap, sapi_name(vm)); }

// Only of use to a script that may start a process.
Value own_program(Vm& vm) {
  if (!vm.system.grants().standard_streams || !vm.system.grants().processes) return String::empty_string();
  return String(vm.heap, platform::program_path());
}

constexpr auto functions =
    builtin_table(builtin<define>("define(string $constant_name, mixed $value, bool $case_insensitive = false): bool"),
                  builtin<is_defined>("defined(string $constant_name): bool").is(Intrinsic::Defined).php_inlines(1, 1),
                  builtin<constant_named>("constant(string $name): mixed"),
                  builtin<get_defined_constants>("get_defined_constants(bool $categorize = false): array"));

constexpr auto constants = builtin_table(
    constant("PHP_EOL", "\n").folded(), constant("PHP_INT_MAX", INT64_MAX).folded(),
    constant("PHP_INT_MIN", INT64_MIN).folded(), constant("PHP_INT_SIZE", 8), constant("PHP_FLOAT_DIG", DBL_DIG),
    constant("PHP_FLOAT_EPSILON", DBL_EPSILON), constant("PHP_FLOAT_MAX", DBL_MAX), constant("PHP_FLOAT_MIN", DBL_MIN),
    constant("PHP_VERSION", php_version), constant("PHP_MAJOR_VERSION", php_version_id / 10000),
    constant("PHP_MINOR_VERSION", php_version_id / 100 % 100), constant("PHP_RELEASE_VERSION", php_version_id % 100),
    constant("PHP_EXTRA_VERSION", ""), constant("PHP_VERSION_ID", php_version_id),
    constant("MINPHP_VERSION", MINPHP_VERSION), constant("PHP_ZTS", false), constant("PHP_DEBUG", false),
    constant("ZEND_THREAD_SAFE", false), constant("ZEND_DEBUG_BUILD", false), constant("PHP_OS", "Linux"),
    constant("PHP_OS_FAMILY", "Linux"), constant("PHP_SAPI", sapi), constant("PHP_BINARY", own_program),
    constant("PHP_SHLIB_SUFFIX", "so"), constant("PHP_MAXPATHLEN", PATH_MAX), constant("PHP_FD_SETSIZE", FD_SETSIZE),
    constant("DEFAULT_INCLUDE_PATH", ".:/usr/share/php"),
    // PSR-7 libraries describe uploads with these.
    constant("UPLOAD_ERR_OK", 0), constant("UPLOAD_ERR_INI_SIZE", 1), constant("UPLOAD_ERR_FORM_SIZE", 2),
    constant("UPLOAD_ERR_PARTIAL", 3), constant("UPLOAD_ERR_NO_FILE", 4), constant("UPLOAD_ERR_NO_TMP_DIR", 6),
    constant("UPLOAD_ERR_CANT_WRITE", 7), constant("UPLOAD_ERR_EXTENSION", 8));

}  // namespace

extern constexpr Builtins core_constant_builtins{.functions = functions, .constants = constants};

}  // namespace minphp
