// Applies a host's options to its engine.
#include <arpa/inet.h>
#include <netinet/in.h>
#include <sys/un.h>

#include <cerrno>
#include <climits>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "embed/core.h"
#include "embed/modules.h"
#include "embed/settings.h"
#include "vm/engine/disabled_functions.h"
#include "vm/engine/host_sources.h"
#include "vm/engine/host_stack.h"
#include "vm/engine/output_limit.h"
#include "vm/gc/collector.h"
#include "vm/scheduling/timers.h"

namespace minphp::api {
namespace {

std::string numeric_host(int family, const void* bytes) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  inet_ntop(family, bytes, text.data(), text.size());
  return text.data();
}

std::optional<Address> describe(const sockaddr& address) {
  if (address.sa_family == AF_INET) {
    const auto& v4 = reinterpret_cast<const sockaddr_in&>(address);
    return Address{Address::Family::IPv4, numeric_host(AF_INET, &v4.sin_addr), ntohs(v4.sin_port)};
  }
  if (address.sa_family == AF_INET6) {
    const auto& v6 = reinterpret_cast<const sockaddr_in6&>(address);
    // ::ffff:10.0.0.1 reaches 10.0.0.1, so a filter must see it as that.
    if (IN6_IS_ADDR_V4MAPPED(&v6.sin6_addr)) {
      return Address{Address::Family::IPv4, numeric_host(AF_INET, v6.sin6_addr.s6_addr + 12), ntohs(v6.sin6_port)};
    }
    return Address{Address::Family::IPv6, numeric_host(AF_INET6, &v6.sin6_addr), ntohs(v6.sin6_port)};
  }
  if (address.sa_family != AF_UNIX) return std::nullopt;
  const auto& path = reinterpret_cast<const sockaddr_un&>(address).sun_path;
  // An abstract name starts with a NUL.
  return Address{Address::Family::Unix, {path, 1 + strnlen(path + 1, sizeof(path) - 1)}};
}

class HostFilter final : public AddressFilter {
 public:
  explicit HostFilter(detail::Core& core) : core_(core) {}

  [[nodiscard]] bool allows(const sockaddr& address) const override {
    const std::optional<Address> described = describe(address);
    try {
      return described && core_.options.grants.network(*described);
    } catch (...) {
      core_.postpone_unwinding();
      return false;
    }
  }

 private:
  detail::Core& core_;
};

bool any_address(const Address& /*address*/) { return true; }

SystemGrants for_system(detail::Core& core) {
  const Grants& grants = core.options.grants;
  SystemGrants system{.all_files = grants.all_files,
                      .network = static_cast<bool>(grants.network),
                      .processes = grants.processes,
                      .environment = grants.environment,
                      .standard_streams = grants.standard_streams,
                      .signals = grants.signals};
  for (const std::string& folder : grants.read) system.folders.push_back({folder, FileAccess::Read});
  for (const std::string& folder : grants.write) system.folders.push_back({folder, FileAccess::Write});
  const auto* plain = grants.network.target<bool (*)(const Address&)>();
  if (grants.network && (plain == nullptr || *plain != any_address)) {
    system.address_filter = std::make_shared<HostFilter>(core);
  }
  return system;
}

bool limit_memory(Vm& vm, std::size_t bytes) {
  if (bytes != no_memory_limit && bytes < vm.heap.used()) return false;
  constexpr std::size_t megabyte = 1 << 20;
  const bool is_limited = bytes != no_memory_limit && bytes < Heap::unlimited;
  const std::string text = !is_limited ? "-1" : bytes % megabyte == 0 ? concat(bytes / megabyte, "M") : concat(bytes);
  return vm.settings.set("memory_limit", text, Settings::Origin::Host);
}

void limit_time(Vm& vm, Seconds limit) {
  constexpr double longest = 1e9;
  // A budget that the host has overspent must not read as no limit.
  const double seconds = limit == no_time_limit ? 0 : std::fmin(std::fmax(limit.count(), 1e-9), longest);
  vm.settings.set("max_execution_time", concat(static_cast<std::int64_t>(std::ceil(seconds))), Settings::Origin::Host);
  vm.limits.time.limit_processor_time(0, true);  // The setting only shows the limit.
  vm.limits.set_time_limit(seconds);
}

NameChoice choice_of(const BuiltinNames& names) { return {names.removed, names.allowed ? &*names.allowed : nullptr}; }

std::int64_t read_hosts_clock(detail::Core& core) {
  std::chrono::nanoseconds now{0};
  core.run_host_code(core.unwatched_calls, [&] { now = core.options.clock().time_since_epoch(); });
  return now.count();
}

// The low byte of each number comes first, on any machine.
void fill_from_host(detail::Core& core, std::span<char> bytes) {
  core.run_host_code(core.unwatched_calls, [&] {
    std::uint64_t number = 0;
    for (std::size_t index = 0; index < bytes.size(); ++index, number >>= 8) {
      if (index % sizeof(number) == 0) number = core.options.random();
      bytes[index] = static_cast<char>(number);
    }
  });
}

void take_hosts_sources(detail::Core& core) {
  if (core.options.clock) core.vm.state<HostSources>().clock = [&core] { return read_hosts_clock(core); };
  if (core.options.random) {
    core.vm.state<HostSources>().fill_randomly = [&core](std::span<char> bytes) { fill_from_host(core, bytes); };
  }
}

}  // namespace

Grants Grants::everything() {
  return {.all_files = true,
          .network = any_address,
          .processes = true,
          .environment = true,
          .standard_streams = true,
          .signals = true,
          .raise_limits = true};
}

Result<void> detail::configure(Core& core) {
  Vm& vm = core.vm;
  const Options& options = core.options;
  if (const std::string problem = take_in_modules(vm, options.modules, core.modules); !problem.empty()) {
    return usage_error(problem);
  }
  if (std::string problem = choose_builtins(vm, choice_of(options.functions), choice_of(options.classes));
      !problem.empty()) {
    return usage_error(std::move(problem));
  }
  take_hosts_sources(core);
  vm.system.grant(for_system(core));
  vm.settings.script_may_raise_limits = options.grants.raise_limits;
  if (!options.working_folder.empty()) {
    std::array<char, PATH_MAX> real;
    if (realpath(options.working_folder.c_str(), real.data()) == nullptr) {
      return usage_error(concat("Cannot work in ", options.working_folder, ": ", std::strerror(errno)));
    }
    vm.system.set_working_folder(real.data());
  }
  limit_time(vm, options.time_limit);
  // What the setting says until it is changed needs no record.
  if (constexpr std::size_t default_of_setting = std::size_t{128} << 20; options.memory_limit == default_of_setting) {
    vm.heap.set_limit(default_of_setting);
  } else if (!limit_memory(vm, options.memory_limit)) {
    return usage_error("The memory limit is too low");
  }
  if (options.jit != Jit::Auto) {
    vm.settings.set("minphp.jit", options.jit == Jit::Off ? "off" : "always", Settings::Origin::Host);
  }
  for (const Setting& setting : options.settings) {
    if (Result<void> applied = apply_setting(vm, setting); !applied) return applied;
  }
  if (options.output_limit != no_output_limit) limit_output(vm, options.output_limit);
  if (options.postpones_collection) postpone_collections(vm);
  return {};
}

void Engine::set_time_limit(Seconds limit) {
  if (link_ == nullptr) return;
  link_->core->options.time_limit = limit;
  limit_time(link_->core->vm, limit);
  link_->core->note_time_limits();
}

bool Engine::set_memory_limit(std::size_t bytes) {
  if (link_ == nullptr || !limit_memory(link_->core->vm, bytes)) return false;
  link_->core->note_memory_limit();
  return true;
}

std::size_t Engine::memory_used() const { return link_ != nullptr ? link_->core->vm.heap.used() : 0; }

Result<std::size_t> Engine::collect_garbage(Seconds budget) {
  // A budget that the host has overspent must not read as none.
  const Deadline deadline = budget == no_time_limit ? never : deadline_after(std::fmax(budget.count(), 0));
  return detail::from_result<std::size_t>(detail::enter(link_, [deadline](detail::Core& core) -> php::Value {
    return static_cast<std::int64_t>(collect_until(core.vm, deadline));
  }));
}

void Engine::set_stack(void* lowest, std::size_t bytes) {
  if (link_ != nullptr) state_host_stack(link_->core->vm, {static_cast<char*>(lowest), lowest != nullptr ? bytes : 0});
}

void Engine::interrupt() {
  if (link_ != nullptr) link_->core->vm.limits.interrupted = true;
}

void Engine::surrender_output(void (*heir)(std::string_view bytes)) {
  if (link_ == nullptr) return heir({});
  link_->core->vm.output.pending.surrender(heir);
}

}  // namespace minphp::api
