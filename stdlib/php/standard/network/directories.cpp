// What the system knows by name: services, protocols, the hosts at addresses, and its own interfaces.
#include <arpa/inet.h>
#include <netdb.h>

#include <cstring>

#include "base/platform/interfaces.h"
#include "stdlib/io/socket_address.h"
#include "stdlib/support/arguments.h"
#include "stdlib/support/records.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

// Calls one of the C library's reentrant look-ups, which may ask a server and so needs the network's grant. The entry
// is valid as long as this lives.
template <typename Entry>
struct Found {
  template <typename Find, typename... Keys>
  Found(const Call& call, Find find, Keys... keys) {
    if (call.vm().system.grants().network) find(keys..., &storage, text.data(), text.size(), &entry);
  }

  Entry storage{};
  std::array<char, 2048> text{};
  Entry* entry = nullptr;
};

Result<Value> service_by_name(Call& call, const String& service, const String& protocol) {
  if (!path_argument(call, 1, service) || !path_argument(call, 2, protocol)) return Failed{};
  const Found<servent> found(call, getservbyname_r, service.c_str(), protocol.c_str());
  return found.entry != nullptr ? Value(ntohs(static_cast<std::uint16_t>(found.entry->s_port))) : Value(false);
}

Result<Value> service_by_port(Call& call, std::int64_t port, const String& protocol) {
  if (!path_argument(call, 2, protocol)) return Failed{};
  const Found<servent> found(call, getservbyport_r, htons(static_cast<std::uint16_t>(port)), protocol.c_str());
  return found.entry != nullptr ? Value(call.string(found.entry->s_name)) : Value(false);
}

Result<Value> protocol_by_name(Call& call, const String& name) {
  if (!path_argument(call, 1, name)) return Failed{};
  const Found<protoent> found(call, getprotobyname_r, name.c_str());
  return found.entry != nullptr ? Value(found.entry->p_proto) : Value(false);
}

Value protocol_by_number(Call& call, std::int64_t number) {
  const Found<protoent> found(call, getprotobynumber_r, static_cast<int>(number));
  return found.entry != nullptr ? Value(call.string(found.entry->p_name)) : Value(false);
}

struct ReverseLookup final : PoolJob {
  void run() override {
    is_found = getnameinfo(address.get(), address.size, name.data(), name.size(), nullptr, 0, NI_NAMEREQD) == 0;
  }

  SocketAddress address;
  std::array<char, NI_MAXHOST> name{};
  bool is_found = false;
};

Result<Value> host_by_address(Call& call, const String& text) {
  if (!path_argument(call, 1, text)) return Failed{};
  Vm& vm = call.vm();
  in6_addr bytes{};
  if (inet_pton(AF_INET, text.c_str(), &bytes) != 1 && inet_pton(AF_INET6, text.c_str(), &bytes) != 1) {
    call.warning("Address is not a valid IPv4 or IPv6 address");
    return false;
  }
  const Resolution numeric = resolve_host(vm, text, 0);
  if (numeric.addresses.empty() || !vm.system.allows(*numeric.addresses[0].get())) return text;
  const auto lookup = std::make_shared<ReverseLookup>();
  lookup->address = numeric.addresses[0];
  const HookedWait hooked(vm, hook::blocking_function);
  return run_on_pool(vm, lookup) == Wake::Ready && lookup->is_found ? call.string(lookup->name.data()) : text;
}

Array describe_address(Heap& heap, const platform::InterfaceAddress& given) {
  Array entry = Array::hash(heap);
  const auto add = [&](std::string_view name, const sockaddr_storage& address) {
    if (address.ss_family != AF_UNSPEC) entry->set_text(name, String(heap, host_text({address, sizeof address})));
  };
  entry->set_text("flags", given.flags);
  if (given.family) entry->set_text("family", *given.family);
  add("address", given.address);
  add("netmask", given.netmask);
  add("broadcast", given.broadcast);
  add("ptp", given.peer);
  return entry;
}

Value interfaces(Call& call) {
  Heap& heap = call.heap();
  const SystemGrants& grants = call.vm().system.grants();
  errno = EACCES;
  // A host that filters addresses does not want the script to know its networks.
  const auto found = grants.network && !grants.address_filter ? platform::list_interfaces() : std::nullopt;
  if (!found) {
    call.warning("getifaddrs failed ", errno, ": ", std::strerror(errno));
    return false;
  }
  Array all = Array::hash(heap);
  for (const platform::InterfaceAddress& each : *found) {
    Value& known = all->find_or_add(call.string(each.name));
    if (known.is_null()) known = make_record(heap, {{"unicast", Array()}, {"up", each.is_up}});
    known.edit_array(heap).find_text("unicast")->edit_array(heap).append(describe_address(heap, each));
  }
  return all;
}

constexpr auto functions =
    builtin_table(builtin<service_by_name>("getservbyname(string $service, string $protocol): int|false"),
                  builtin<service_by_port>("getservbyport(int $port, string $protocol): string|false"),
                  builtin<protocol_by_name>("getprotobyname(string $protocol): int|false"),
                  builtin<protocol_by_number>("getprotobynumber(int $protocol): string|false"),
                  builtin<host_by_address>("gethostbyaddr(string $ip): string|false"),
                  builtin<interfaces>("net_get_interfaces(): array|false"));

}  // namespace

extern constexpr Builtins directory_builtins{.functions = functions};

}  // namespace minphp
