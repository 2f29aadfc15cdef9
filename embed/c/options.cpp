#include "embed/c/options.h"

#include "base/text.h"

namespace minphp::api::c {
namespace {

static_assert(MINPHP_JIT_OFF == int(Jit::Off) && MINPHP_JIT_AUTO == int(Jit::Auto) &&
              MINPHP_JIT_ALWAYS == int(Jit::Always));
static_assert(MINPHP_IPV4 == int(Address::Family::IPv4) && MINPHP_IPV6 == int(Address::Family::IPv6) &&
              MINPHP_UNIX == int(Address::Family::Unix));

std::function<void(std::string_view)> as_function(minphp_writer writer, void* data) {
  required(writer, "writer");
  return [=](std::string_view bytes) { writer(data, bytes.data(), bytes.size()); };
}

void add_grants(Grants& grants, int added) {
  if (added < 0 || added >= 2 * MINPHP_GRANT_RAISE_LIMITS) refuse(concat("The grants ", added, " are unknown"));
  grants.all_files |= (added & MINPHP_GRANT_ALL_FILES) != 0;
  grants.processes |= (added & MINPHP_GRANT_PROCESSES) != 0;
  grants.environment |= (added & MINPHP_GRANT_ENVIRONMENT) != 0;
  grants.standard_streams |= (added & MINPHP_GRANT_STANDARD_STREAMS) != 0;
  grants.signals |= (added & MINPHP_GRANT_SIGNALS) != 0;
  grants.raise_limits |= (added & MINPHP_GRANT_RAISE_LIMITS) != 0;
  if ((added & MINPHP_GRANT_ALL_NETWORK) != 0) grants.network = Grants::everything().network;
}

}  // namespace

constinit SharedTable<std::unique_ptr<Options>> option_sets;

Seconds checked_seconds(double seconds) {
  if (!(seconds >= 0)) refuse("The argument `seconds` must be 0 or more");
  return Seconds(seconds);
}

extern "C" {

minphp_options minphp_new_options() {
  return made_by([] {
    auto options = std::make_unique<Options>();
    const auto lock = lock_shared_tables();
    auto& entry = new_entry(option_sets.table);
    entry.item = std::move(options);
    return handle_of(entry);
  });
}

minphp_status minphp_free_options(minphp_options options) {
  return guarded([&] {
    const auto lock = lock_shared_tables();
    option_sets.table.remove(entry_of(option_sets.table, options, "options"));
  });
}

minphp_status minphp_options_memory_limit(minphp_options options, std::size_t bytes) {
  return with_options(options, [&](Options& set) { set.memory_limit = bytes; });
}

minphp_status minphp_options_time_limit(minphp_options options, double seconds) {
  return with_options(options, [&](Options& set) { set.time_limit = checked_seconds(seconds); });
}

minphp_status minphp_options_jit(minphp_options options, int mode) {
  return with_options(options, [&](Options& set) {
    if (mode < MINPHP_JIT_OFF || mode > MINPHP_JIT_ALWAYS) refuse(concat("The JIT has no mode ", mode));
    set.jit = static_cast<Jit>(mode);
  });
}

minphp_status minphp_options_setting(minphp_options options, const char* name, const char* value) {
  return with_options(
      options, [&](Options& set) { set.settings.push_back({required(name, "name"), required(value, "value")}); });
}

minphp_status minphp_options_working_folder(minphp_options options, const char* path) {
  return with_options(options, [&](Options& set) { set.working_folder = required(path, "path"); });
}

minphp_status minphp_options_add_module(minphp_options options, const void* module) {
  return with_options(
      options, [&](Options& set) { set.modules.push_back(static_cast<const Module*>(required(module, "module"))); });
}

minphp_status minphp_options_grant(minphp_options options, int grants) {
  return with_options(options, [&](Options& set) { add_grants(set.grants, grants); });
}

minphp_status minphp_options_grant_read(minphp_options options, const char* folder) {
  return with_options(options, [&](Options& set) { set.grants.read.emplace_back(required(folder, "folder")); });
}

minphp_status minphp_options_grant_write(minphp_options options, const char* folder) {
  return with_options(options, [&](Options& set) { set.grants.write.emplace_back(required(folder, "folder")); });
}

minphp_status minphp_options_grant_network(minphp_options options, minphp_address_filter filter, void* data) {
  return with_options(options, [&](Options& set) {
    required(filter, "filter");
    set.grants.network = [=](const Address& to) {
      return filter(data, static_cast<int>(to.family), to.host.c_str(), to.host.size(), to.port) != 0;
    };
  });
}

minphp_status minphp_options_on_output(minphp_options options, minphp_writer writer, void* data) {
  return with_options(options, [&](Options& set) { set.on_output = as_function(writer, data); });
}

minphp_status minphp_options_on_log(minphp_options options, minphp_writer writer, void* data) {
  return with_options(options, [&](Options& set) { set.on_log = as_function(writer, data); });
}

minphp_status minphp_options_on_diagnostic(minphp_options options, minphp_reporter reporter, void* data) {
  return with_options(options, [&](Options& set) {
    required(reporter, "reporter");
    set.on_diagnostic = [=](const Diagnostic& raised) {
      reporter(data, raised.level, raised.message.c_str(), raised.file.c_str(), raised.line);
    };
  });
}

minphp_status minphp_options_on_include(minphp_options options, minphp_source_finder finder, void* data) {
  return with_options(options, [&](Options& set) {
    required(finder, "finder");
    set.on_include = [=](std::string_view path) -> std::optional<std::string> {
      if (!is_whole_in_c(path)) return std::nullopt;
      std::size_t size = SIZE_MAX;
      const char* text = finder(data, std::string(path).c_str(), &size);
      if (text == nullptr) return std::nullopt;
      if (size == SIZE_MAX) refuse("The host's source finder did not set the size");
      return std::string(text, size);
    };
  });
}

}  // extern "C"
}  // namespace minphp::api::c
