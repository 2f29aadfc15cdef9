// What surrounds the script: environment variables, clocks, the process and the system.
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>

#include "vm/sdk/builtin.h"
#include "vm/sdk/scripts.h"
#include "vm/sdk/sources.h"

namespace minphp {
namespace {

constexpr std::int64_t nanoseconds_per_second = 1'000'000'000;

System::Variables::iterator find_variable(System::Variables& variables, std::string_view name) {
  return std::find_if(variables.begin(), variables.end(), [name](const auto& entry) { return entry.first == name; });
}

Value get_variable(Call& call, std::optional<std::string_view> name, bool /*local_only*/) {
  System::Variables& variables = call.vm().system.environment();
  if (name) {
    const auto found = find_variable(variables, *name);
    return found == variables.end() ? Value(false) : call.string(found->second);
  }
  Array all = Array::hash(call.heap(), variables.size());
  for (const auto& [key, value] : variables) all->set_text(key, call.string(value));
  return all;
}

Result<bool> put_variable(Call& call, const String& given) {
  const std::string_view assignment = given.c_str();
  if (assignment.empty() || assignment[0] == '=') return call.value_error(1, "must have a valid syntax");
  const std::size_t equals = assignment.find('=');
  const std::string_view name = assignment.substr(0, equals);
  System::Variables& variables = call.vm().system.environment();
  const auto found = find_variable(variables, name);
  if (equals == std::string_view::npos) {
    if (found != variables.end()) variables.erase(found);
    return true;
  }
  // The variables lie outside the heap, so together they must fit in what the memory limit leaves.
  std::size_t bytes = assignment.size();
  for (const auto& [key, value] : variables) bytes += sizeof(variables[0]) + key.size() + value.size();
  if (!call.heap().admit(bytes)) return Failed{};
  if (found == variables.end()) {
    variables.emplace_back(name, assignment.substr(equals + 1));
  } else {
    found->second = assignment.substr(equals + 1);
  }
  return true;
}

std::int64_t unix_time(Call& call) { return time_of_day(call.vm()).seconds; }

Value microtime(Call& call, bool as_float) {
  const TimeOfDay now = time_of_day(call.vm());
  if (as_float) return now.as_float();
  return call.string(concat("0.", concat(1'000'000 + now.microseconds).substr(1), "00 ", now.seconds));
}

Value get_time_of_day(Call& call, bool as_float) {
  const TimeOfDay now = time_of_day(call.vm());
  if (as_float) return now.as_float();
  // Only the date extension knows the script's time zone. Without it that is UTC.
  const auto zone_field = [&](char format) -> std::int64_t {
    if (find_module(call.vm(), "date") == nullptr) return 0;
    return Callable(builtin_function(call.vm(), "idate"))
        .call(call.vm(), {String::of_byte(format), now.seconds})
        .as_int();
  };
  Array fields = Array::hash(call.heap(), 4);
  fields->set_text("sec", now.seconds);
  fields->set_text("usec", now.microseconds);
  fields->set_text("minuteswest", -zone_field('Z') / 60);
  fields->set_text("dsttime", zone_field('I'));
  return fields;
}

Value hrtime(Call& call, bool as_number) {
  const auto* clock = hosts_clock(call.vm());
  const std::int64_t now = clock != nullptr ? (*clock)() : monotonic_nanoseconds();
  if (as_number) return now;
  const Value pair[] = {now / nanoseconds_per_second, now % nanoseconds_per_second};
  return Array::list(call.heap(), pair);
}

std::int64_t getmypid(Call& /*call*/) { return getpid(); }

Result<String> php_uname(Call& call, std::string_view mode) {
  if (mode.size() != 1) return call.value_error(1, "must be a single character");
  utsname system{};
  uname(&system);
  // The machine's name is part of the environment, which the host may keep to itself.
  const char* node = call.vm().system.grants().environment ? system.nodename : "localhost";
  const std::array<const char*, 5> fields{system.sysname, node, system.release, system.version, system.machine};
  const std::size_t index = std::string_view("snrvm").find(mode);
  if (index != std::string_view::npos) return call.string(fields[index]);
  if (mode != "a") return call.value_error(1, R"(must be one of "a", "m", "n", "r", "s", or "v")");
  return call.string(concat(fields[0], " ", fields[1], " ", fields[2], " ", fields[3], " ", fields[4]));
}

constexpr auto functions = builtin_table(
    builtin<get_variable>("getenv(?string $name = null, bool $local_only = false): array|string|false"),
    builtin<put_variable>("putenv(string $assignment): bool"), builtin<unix_time>("time(): int"),
    builtin<microtime>("microtime(bool $as_float = false): string|float"),
    builtin<get_time_of_day>("gettimeofday(bool $as_float = false): array|float"),
    builtin<hrtime>("hrtime(bool $as_number = false): array|int|float|false"),
    builtin<getmypid>("getmypid(): int|false"), builtin<php_uname>(R"(php_uname(string $mode = "a"): string)"));

}  // namespace

extern constexpr Builtins environment_builtins{.functions = functions};

}  // namespace minphp
